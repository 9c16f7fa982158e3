// Package region reserves memory outside Go's heap and gives typed views of it.
//
// A view's type must hold no Go pointers: Go's collector does not see this memory.
package region

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Page sizes of linux/amd64.
const (
	PageSize     = 4 << 10
	HugePageSize = 2 << 20
)

// Region is a stretch of address space, readable and writable, that takes memory
// only where it is touched. It starts as zeros, on a huge page boundary.
type Region struct {
	base    unsafe.Pointer
	size    uint64
	mapping unsafe.Pointer
}

// Reserve makes a region of size bytes.
func Reserve(size uint64) (*Region, error) {
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	mapping, err := Claim(size+HugePageSize, func() (unsafe.Pointer, error) {
		return unix.MmapPtr(-1, 0, nil, uintptr(size+HugePageSize), unix.PROT_READ|unix.PROT_WRITE, flags)
	})
	if err != nil {
		return nil, fmt.Errorf("reserve %d MB of address space: %w", size>>20, blameLimit(err))
	}
	padding := -uintptr(mapping) & (HugePageSize - 1)
	return &Region{base: unsafe.Add(mapping, padding), size: size, mapping: mapping}, nil
}

// Close unmaps the region. Every view of it becomes invalid.
func (r *Region) Close() error {
	return unix.MunmapPtr(r.mapping, uintptr(r.size+HugePageSize))
}

// Base returns the region's address.
func (r *Region) Base() uintptr { return uintptr(r.base) }

// Size returns the region's length in bytes.
func (r *Region) Size() uint64 { return r.size }

// Position is a distance in bytes from the start of a region.
type Position interface {
	~uint32 | ~uint64 | ~uintptr | ~int
}

// At views the memory at a position as a T.
func At[T any, P Position](r *Region, at P) *T {
	return (*T)(unsafe.Add(r.base, at))
}

// Slice views the memory at a position as n values of T.
func Slice[T any, P Position](r *Region, at P, n int) []T {
	return unsafe.Slice(At[T](r, at), n)
}

// Absolute views the memory at an address as a T. The address must be outside Go's heap
// and stacks, or belong to an object that the caller keeps alive.
func Absolute[T any](address uintptr) *T {
	return *(**T)(unsafe.Pointer(&address))
}

// AbsoluteSlice views the memory at an address as n values of T. See [Absolute].
func AbsoluteSlice[T any](address uintptr, n int) []T {
	return unsafe.Slice(Absolute[T](address), n)
}

// AddressOf returns the address of a view.
func AddressOf[T any](view *T) uintptr { return uintptr(unsafe.Pointer(view)) }

// SizeOf returns the bytes that a T takes.
func SizeOf[T any]() uint32 {
	var value T
	return uint32(unsafe.Sizeof(value))
}

// AlignUp rounds n up to a multiple of alignment, a power of two.
func AlignUp[P Position](n, alignment P) P { return (n + alignment - 1) &^ (alignment - 1) }

// advise tells Go's scheduler only of long calls. For a short one it might start another OS thread to no purpose.
func (r *Region) advise(at, size uint64, advice int) error {
	if size > 2*HugePageSize && (advice == unix.MADV_DONTNEED || advice == unix.MADV_POPULATE_WRITE) {
		return unix.Madvise(Slice[byte](r, at, int(size)), advice)
	}
	if _, _, errno := unix.RawSyscall(unix.SYS_MADVISE, r.Base()+uintptr(at), uintptr(size), uintptr(advice)); errno != 0 {
		return errno
	}
	return nil
}

// Release gives whole pages back to the system. They read as zeros afterwards.
func (r *Region) Release(at, size uint64) {
	if err := r.advise(at, size, unix.MADV_DONTNEED); err != nil {
		clear(Slice[byte](r, at, int(size))) // locked memory cannot be dropped
	}
}

// Populate commits whole pages ahead of use, which is cheaper than a fault for each.
// It is only a hint, so failure is harmless.
func (r *Region) Populate(at, size uint64) { _ = r.advise(at, size, unix.MADV_POPULATE_WRITE) }

// PreferHugePages asks for huge pages. It is only a hint, so failure is harmless.
func (r *Region) PreferHugePages(at, size uint64) { _ = r.advise(at, size, unix.MADV_HUGEPAGE) }

// AvoidHugePages keeps sparsely used memory small on systems that default to huge pages.
func (r *Region) AvoidHugePages(at, size uint64) { _ = r.advise(at, size, unix.MADV_NOHUGEPAGE) }

// Guard makes whole pages inaccessible.
func (r *Region) Guard(at, size uint64) error {
	return unix.Mprotect(Slice[byte](r, at, int(size)), unix.PROT_NONE)
}

// MapFile puts part of a file in place of whole pages, with mmap's protection and flags.
func (r *Region) MapFile(at, size uint64, fd int, fileOffset int64, protection, flags int) error {
	_, err := unix.MmapPtr(fd, fileOffset, unsafe.Add(r.base, at), uintptr(size), protection, flags|unix.MAP_FIXED)
	return err
}

// ShareAsCode makes the region empty, and visible also at a place in another, where it can be run but not
// written. The memory is anonymous, because perf looks for no names of generated code in a file.
func (r *Region) ShareAsCode(other *Region, at uint64) error {
	const flags = unix.MAP_SHARED | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	if err := r.MapFile(0, r.size, -1, 0, unix.PROT_READ|unix.PROT_WRITE, flags); err != nil {
		return err
	}
	// With an old size of zero, mremap(2) maps the same pages again.
	if _, err := unix.MremapPtr(r.base, 0, unsafe.Add(other.base, at), uintptr(r.size), unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED); err != nil {
		return blameLimit(err)
	}
	return unix.Mprotect(Slice[byte](other, at, int(r.size)), unix.PROT_READ|unix.PROT_EXEC)
}

// Unmap drops a shared mapping's page table entries. Its file keeps the contents.
func (r *Region) Unmap(at, size uint64) { _ = r.advise(at, size, unix.MADV_DONTNEED) }

// Bytes views values that hold no pointers as their bytes.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(SizeOf[T]()))
}

// Values views bytes as the values, without pointers, that they hold.
func Values[T any](bytes []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/int(SizeOf[T]()))
}

// StringBytes views a string's bytes, which must not be changed.
func StringBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// BytesString views bytes as a string, for as long as they do not change.
func BytesString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Contains reports whether part is a view of memory inside whole.
func Contains(whole, part []byte) bool {
	distance := AddressOf(unsafe.SliceData(part)) - AddressOf(unsafe.SliceData(whole))
	return len(part) <= len(whole) && distance <= uintptr(len(whole)-len(part))
}

// OffsetOf returns the position of a view in its region.
func OffsetOf[P Position, T any](r *Region, view *T) P { return P(AddressOf(view) - r.Base()) }
