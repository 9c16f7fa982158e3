package host

import (
	"errors"
	"math/bits"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/region"
)

// Memory is a VM's malloc and mmap. Blocks of up to 4 MB come in size classes, four to each
// doubling, that are cut from larger mappings; bigger blocks are mappings of their own.
type Memory struct {
	mu        sync.Mutex
	mappings  map[uintptr][]byte
	next, end uintptr // what is left of the newest chunk
	classes   [classCount]sizeClass
}

// header lies before each block, which it keeps aligned as malloc's are.
type header struct {
	capacity uintptr
	nextFree uintptr
}

// sizeClass lists the free blocks of one size.
type sizeClass struct {
	warm      uintptr // blocks that still have their pages
	cold      uintptr // blocks whose pages went back to the system
	warmBytes uintptr
}

const (
	headerSize   = 16
	largestClass = 4 << 20
	classCount   = 68
	chunkSize    = 16 << 20
	// A class gives back the pages of free blocks beyond warmLimit, if the blocks are big
	// enough to have whole pages.
	warmLimit        = 4 << 20
	smallestReleased = 4 * region.PageSize
	largestRequest   = 1 << 47

	readWrite = unix.PROT_READ | unix.PROT_WRITE
	anonymous = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS
)

// classOf returns the smallest class that holds size bytes.
func classOf(size uintptr) (index int, capacity uintptr) {
	last := max(size, 1) - 1
	shift := max(bits.Len64(uint64(last))-3, 4)
	steps := last >> shift
	return (shift-4)*4 + int(steps), (steps + 1) << shift
}

func headerOf(address uintptr) *header { return region.Absolute[header](address - headerSize) }

// Allocate returns the address of size bytes of any content, or zero if there is no room.
func (m *Memory) Allocate(size uintptr) uintptr {
	if size > largestClass {
		return m.allocateMapping(size)
	}
	index, capacity := classOf(size)
	class := &m.classes[index]
	m.mu.Lock()
	defer m.mu.Unlock()
	if address := class.warm; address != 0 {
		class.warm, class.warmBytes = headerOf(address).nextFree, class.warmBytes-capacity
		return address
	}
	if address := class.cold; address != 0 {
		class.cold = headerOf(address).nextFree
		return address
	}
	if m.end-m.next < headerSize+capacity {
		chunk, err := m.mapChunk()
		if err != nil {
			return 0
		}
		m.next = m.keep(chunk)
		m.end = m.next + chunkSize
	}
	address := m.next + headerSize
	m.next = address + capacity
	headerOf(address).capacity = capacity
	return address
}

func (m *Memory) mapChunk() ([]byte, error) {
	if m.end != 0 {
		return mapAnonymous(chunkSize)
	}
	// The library cannot do without a few buffers, so the first chunk may come out of Go's share of
	// the address space. They should not pay for clearing a huge page.
	chunk, err := unix.Mmap(-1, 0, chunkSize, readWrite, anonymous)
	if err == nil {
		_ = unix.Madvise(chunk, unix.MADV_NOHUGEPAGE)
	}
	return chunk, err
}

func (m *Memory) allocateMapping(size uintptr) uintptr {
	if size > largestRequest {
		return 0
	}
	mapping, err := mapAnonymous(region.AlignUp(headerSize+size, region.PageSize))
	if err != nil {
		return 0
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	address := m.keep(mapping) + headerSize
	headerOf(address).capacity = uintptr(len(mapping)) - headerSize
	return address
}

// Reallocate is realloc: it returns a block of size bytes that starts with the content of
// the one at address, which may be zero. If there is no room, it returns zero and keeps the
// old block.
func (m *Memory) Reallocate(address, size uintptr) uintptr {
	if address == 0 {
		return m.Allocate(size)
	}
	capacity := headerOf(address).capacity
	if size <= capacity && size >= capacity/2 {
		return address
	}
	// Spare room keeps the copying of a block that grows in small steps linear.
	roomy := size
	if size > capacity && capacity >= largestClass {
		roomy = max(size, capacity+capacity/4)
	}
	moved := m.Allocate(roomy)
	if moved != 0 {
		kept := int(min(size, capacity))
		copy(region.AbsoluteSlice[byte](moved, kept), region.AbsoluteSlice[byte](address, kept))
		m.Free(address)
	}
	return moved
}

// Free ends the use of a block. It ignores a zero address.
func (m *Memory) Free(address uintptr) {
	if address == 0 {
		return
	}
	block := headerOf(address)
	if block.capacity > largestClass {
		_ = m.Unmap(address - headerSize) // it is a whole mapping of ours
		return
	}
	index, capacity := classOf(block.capacity)
	class := &m.classes[index]
	m.mu.Lock()
	defer m.mu.Unlock()
	if capacity < smallestReleased || class.warmBytes+capacity <= warmLimit {
		block.nextFree, class.warm, class.warmBytes = class.warm, address, class.warmBytes+capacity
		return
	}
	first, end := region.AlignUp(address, region.PageSize), (address+capacity)&^(region.PageSize-1)
	_ = unix.Madvise(region.AbsoluteSlice[byte](first, int(end-first)), unix.MADV_DONTNEED) // only a saving
	block.nextFree, class.cold = class.cold, address
}

// Map is mmap(2) of a kernel descriptor, at an address of the kernel's choice.
func (m *Memory) Map(fd int, offset int64, length, protection, flags int) (uintptr, error) {
	mapping, err := mmap(fd, offset, length, protection, flags)
	if err != nil {
		return 0, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.keep(mapping), nil
}

// Unmap removes the whole mapping that starts at an address.
func (m *Memory) Unmap(address uintptr) error {
	m.mu.Lock()
	mapping := m.mappings[address]
	delete(m.mappings, address)
	m.mu.Unlock()
	return unix.Munmap(mapping)
}

func mmap(fd int, offset int64, length, protection, flags int) ([]byte, error) {
	return region.Claim(uint64(length), func() ([]byte, error) { return unix.Mmap(fd, offset, length, protection, flags) })
}

func mapAnonymous(size uintptr) ([]byte, error) {
	return mmap(-1, 0, int(size), readWrite, anonymous)
}

// keep records a mapping and returns its address. The caller holds the lock.
func (m *Memory) keep(mapping []byte) uintptr {
	if m.mappings == nil {
		m.mappings = map[uintptr][]byte{}
	}
	address := region.AddressOf(&mapping[0])
	m.mappings[address] = mapping
	return address
}

func (m *Memory) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var failures []error
	for _, mapping := range m.mappings {
		failures = append(failures, unix.Munmap(mapping))
	}
	m.mappings, m.next, m.end, m.classes = nil, 0, 0, [classCount]sizeClass{}
	return errors.Join(failures...)
}
