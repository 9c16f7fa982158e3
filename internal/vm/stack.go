package vm

import (
	"errors"
	"sync"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

const (
	// frameSizeAllowance scales -Xss. A deep recursion is compiled by HotSpot on its way
	// down, so that its frames can be smaller than our baseline ones.
	frameSizeAllowance = 2

	// reservedStack is kept below the limit for @ReservedStackAccess methods, so that an
	// overflow does not leave a lock half taken.
	reservedStack = 16 << 10
	stackMargin   = reservedStack + 2*abi.StackSlack

	smallestStack = 128 << 10
	largestStack  = 4 << 30
	// chunkBytes bounds a reservation that stacks are carved from. Linux allows a process
	// 65,530 mappings, so stacks cannot have one each.
	chunkBytes = 256 << 20
	// warmStacks of a size keep their memory when they are free.
	warmStacks = 32
)

// javaStack is a thread's frames, with its thread block at the top.
type javaStack struct {
	chunk       *region.Region
	start, size uint64
}

func (s javaStack) top() uintptr {
	return (s.chunk.Base() + uintptr(s.start+s.size) - abi.ThreadSize) &^ 63
}

func (s javaStack) block() *abi.Thread { return region.Absolute[abi.Thread](s.top()) }
func (s javaStack) limit() uintptr     { return s.chunk.Base() + uintptr(s.start) + stackMargin }

// stackPool carves Java stacks from large reservations, and reuses them.
type stackPool struct {
	mu     sync.Mutex
	chunks []*region.Region
	free   map[uint64][]javaStack // by size
}

func (p *stackPool) take(size uint64) (javaStack, error) {
	size = region.AlignUp(min(max(size, smallestStack), largestStack), smallestStack)
	p.mu.Lock()
	defer p.mu.Unlock()
	free := p.free[size]
	if len(free) == 0 {
		count := max(1, min(chunkBytes/size, 8<<min(len(p.chunks), 8)))
		chunk, err := region.Reserve(count * size)
		if err != nil {
			return javaStack{}, err
		}
		chunk.AvoidHugePages(0, chunk.Size())
		p.chunks = append(p.chunks, chunk)
		for i := range count {
			free = append(free, javaStack{chunk, i * size, size})
		}
	}
	if p.free == nil {
		p.free = map[uint64][]javaStack{}
	}
	p.free[size] = free[:len(free)-1]
	return free[len(free)-1], nil
}

func (p *stackPool) give(s javaStack) {
	p.mu.Lock()
	defer p.mu.Unlock()
	free := append(p.free[s.size], s)
	p.free[s.size] = free
	if cold := len(free) - 1 - warmStacks; cold >= 0 && free[cold].block().Base != 0 {
		free[cold].chunk.Release(free[cold].start, s.size)
	}
}

func (p *stackPool) close() error {
	var failures []error
	for _, chunk := range p.chunks {
		failures = append(failures, chunk.Close())
	}
	return errors.Join(failures...)
}
