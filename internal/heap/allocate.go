package heap

import (
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// A thread's buffers double from the smallest to the largest, so that it never wastes
// more than it has used. The largest is still in the cache when it has been zeroed.
const (
	smallestBuffer = 256
	largestBuffer  = 32 * kb
	stressBuffer   = 64

	// populateStep is how much of eden's lead-in is committed at a time.
	populateStep = 64 * kb
)

// Allocate returns a zeroed object of size bytes, a multiple of abi.ObjectAlignment, with
// its header set. The caller sets an array's length before any collection. It never
// collects: null means that a collection is needed.
//
// Until the next collection, references may be stored in the object without marking cards.
func (h *Heap) Allocate(buf *abi.AllocationBuffer, class abi.Offset, size uint64) Ref {
	at := buf.Top
	if size <= buf.End-at {
		buf.Top = at + size
	} else if at = h.allocateOutside(buf, class, size); at == 0 {
		return 0
	} else {
		buf.Claimed += size
	}
	*h.word(at) = uint64(class)
	return abi.RefAt(at)
}

// Retire empties a buffer. What was left of it is zeros, which walks pass over.
func Retire(buf *abi.AllocationBuffer) {
	*buf = abi.AllocationBuffer{Refill: buf.Refill / 4, Claimed: buf.Allocated()}
}

func (h *Heap) allocateOutside(buf *abi.AllocationBuffer, class abi.Offset, size uint64) uint64 {
	refill := min(max(2*buf.Refill, smallestBuffer), largestBuffer)
	if h.config.Stress > 0 {
		if h.slowPaths.Add(1) > int64(h.config.Stress) {
			return 0
		}
		refill = stressBuffer
	}
	if size >= LargeSize && isArray(h.class(uint64(class))) {
		return h.allocateLarge(class, size)
	}
	if buf.End-buf.Top > refill/16 { // too much to throw away
		return h.claimEden(size, size).start
	}
	claimed := h.claimEden(size, size+refill)
	if claimed.start != 0 {
		*buf = abi.AllocationBuffer{Top: claimed.start + size, End: claimed.end, Refill: refill, Claimed: buf.Allocated() + claimed.size() - size}
	}
	return claimed.start
}

// claimEden returns a zeroed part of eden, or the zero span if less than least is left.
func (h *Heap) claimEden(least, most uint64) span {
	for {
		top, limit := h.edenTop.Load(), h.edenLimit.Load()
		if top+least > limit {
			return span{}
		}
		claimed := span{top, min(top+most, limit)}
		if h.edenTop.CompareAndSwap(top, claimed.end) {
			h.prepareEden(claimed)
			return claimed
		}
	}
}

func (h *Heap) prepareEden(claimed span) {
	if leadInEnd := h.eden.start + edenLeadIn; claimed.end > leadInEnd {
		h.hugePages.Do(h.preferHugePages)
	} else if h.totals.collections() == 0 {
		from, to := region.AlignUp(claimed.start, populateStep), region.AlignUp(claimed.end, populateStep)
		if from < to {
			h.space.Populate(from, to-from)
		}
		return // never used, so still zero
	}
	clear(h.bytes(claimed.start, claimed.size()))
}

// preferHugePages is for a program that has shown that it allocates. The first part of
// each space that a small program uses only a little keeps its small pages.
func (h *Heap) preferHugePages() {
	for _, s := range [...]span{h.old, h.largeArea, h.survivor[0], h.survivor[1]} {
		if s.size() > region.HugePageSize {
			h.space.PreferHugePages(s.start+region.HugePageSize, s.size()-region.HugePageSize)
		}
	}
	h.space.PreferHugePages(h.eden.start+edenLeadIn, h.eden.size()-edenLeadIn)
}

// openEden starts an empty eden at bottom, with room for need bytes if the heap has it.
func (h *Heap) openEden(bottom, need uint64) {
	wanted := max(h.policy.eden, need)
	room := h.pinned.roomIn(span{bottom, h.eden.end}, wanted)
	h.edenBottom = room.start
	h.edenTop.Store(room.start)
	h.edenLimit.Store(min(room.start+min(wanted, h.free()), room.end))
	h.slowPaths.Store(0)
}

// trimEden takes from eden's allowance what another space has just used.
func (h *Heap) trimEden() {
	h.edenLimit.Store(min(h.edenLimit.Load(), h.edenTop.Load()+h.free()))
}

// AllocateOld is like [Heap.Allocate], for an object that is known to live long. Every
// reference stored in it needs its card marked. Null means that the heap is full.
func (h *Heap) AllocateOld(class abi.Offset, size uint64) Ref {
	h.mu.Lock()
	defer h.mu.Unlock()
	if size > h.free() {
		return 0
	}
	at := h.claimOld(size)
	h.totals.allocated += size
	h.trimEden()
	clear(h.bytes(at, size))
	*h.word(at) = uint64(class)
	return abi.RefAt(at)
}

// claimOld takes room for one object from the old space. The caller holds h.mu.
func (h *Heap) claimOld(size uint64) uint64 {
	at := h.oldTop
	h.oldTop += size
	recordStart(h.starts, at, size)
	return at
}

// recordStart enters an object in starts, for each card whose first byte it covers.
func recordStart(starts table[Ref], at, size uint64) {
	for card := (at + size - 1) >> abi.CardShift; card<<abi.CardShift >= at; card-- {
		*(*Ref)(unsafe.Add(unsafe.Pointer(starts.first), card*abi.RefSize)) = Ref(at >> abi.RefShift)
	}
}
