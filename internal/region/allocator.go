package region

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// Extent is a run of bytes in a region.
type Extent struct{ Start, Size uint32 }

// End returns the position after the extent.
func (e Extent) End() uint32 { return e.Start + e.Size }

// Allocator hands out extents of one part of a region. It only keeps the books, and
// is not safe for concurrent use.
type Allocator struct {
	top, limit uint32
	free       []Extent // sorted, and never adjacent
	freeBytes  uint32
	aside      Extent // what is left of the slab that allocateAside is using
	tooLarge   uint32 // no free extent has this size; zero if unknown
}

// NewAllocator manages the positions from start up to limit.
func NewAllocator(start, limit uint32) Allocator { return Allocator{top: start, limit: limit} }

// Top returns the end of everything ever allocated.
func (a *Allocator) Top() uint32 { return a.top }

// FreeBytes returns how much below Top is free.
func (a *Allocator) FreeBytes() uint32 { return a.freeBytes }

// Allocate returns the start of size bytes, or false if there is no room. An
// allocator's sizes must all be multiples of the alignment that its user needs.
func (a *Allocator) Allocate(size uint32) (uint32, bool) {
	if a.tooLarge == 0 || size < a.tooLarge {
		for i := len(a.free) - 1; i >= 0; i-- {
			if hole := &a.free[i]; hole.Size >= size {
				start := hole.Start
				hole.Start += size
				hole.Size -= size
				a.freeBytes -= size
				if hole.Size == 0 {
					a.free = slices.Delete(a.free, i, i+1)
				}
				return start, true
			}
		}
		a.tooLarge = size
	}
	if size > a.limit-a.top {
		return 0, false
	}
	a.top += size
	return a.top - size, true
}

// allocateAside is Allocate from slabs that only it uses, so that what is seldom needed does not
// share pages with the rest.
func (a *Allocator) allocateAside(size uint32) (uint32, bool) {
	const slab = 256 << 10
	if size > slab/4 {
		return a.Allocate(size)
	}
	if size > a.aside.Size {
		start, ok := a.Allocate(slab)
		if !ok {
			return a.Allocate(size)
		}
		a.aside = Extent{start, slab}
	}
	a.aside = Extent{a.aside.Start + size, a.aside.Size - size}
	return a.aside.Start - size, true
}

// Placement says whether memory is being allocated aside. It is safe for concurrent use.
type Placement struct{ aside atomic.Int32 }

// Aside runs work, and has whatever any thread allocates meanwhile put aside.
func (p *Placement) Aside(work func()) {
	p.aside.Add(1)
	defer p.aside.Add(-1)
	work()
}

// Allocate allocates in the current way.
func (p *Placement) Allocate(a *Allocator, size uint32) (uint32, bool) {
	if p.aside.Load() > 0 {
		return a.allocateAside(size)
	}
	return a.Allocate(size)
}

// Free takes extents back. It sorts the free list, so callers free in batches.
func (a *Allocator) Free(extents ...Extent) {
	for _, e := range extents {
		a.freeBytes += e.Size
	}
	all := append(a.free, extents...)
	slices.SortFunc(all, func(x, y Extent) int { return cmp.Compare(x.Start, y.Start) })
	a.free, a.tooLarge = all[:0], 0
	for _, e := range all {
		if last := len(a.free) - 1; last >= 0 && a.free[last].End() == e.Start {
			a.free[last].Size += e.Size
		} else if e.Size > 0 {
			a.free = append(a.free, e)
		}
	}
}
