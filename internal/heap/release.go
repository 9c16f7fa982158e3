package heap

import "github.com/cortadovm/cortado/internal/region"

// resident has the end of the part of each space that may hold memory.
type resident struct {
	old, eden uint64
	survivor  [2]uint64
}

// releaseUnused gives back the memory that the program is not expected to use before the
// next collection. When the program itself asked for the collection, it expects less.
func (h *Heap) releaseUnused(asked bool) {
	r := &h.resident
	h.releaseAbove(&r.eden, h.edenLimit.Load())
	for i, s := range h.survivor {
		if s.contains(h.survivors.start) {
			r.survivor[i] = max(r.survivor[i], h.survivors.end)
		}
		h.releaseAbove(&r.survivor[i], max(s.start+2*h.survivors.size()+region.HugePageSize, h.survivors.within(s).end))
	}
	spareOld, spareLarge := h.policy.oldLimit-min(h.policy.oldLimit, h.tenured()), 2*max(h.policy.largeAllowance(), h.large.freed)
	if asked {
		spareOld, spareLarge = 0, 0
	}
	// The spaces must not between them hold much more than the heap's limit.
	spareLarge = min(spareLarge, h.free())
	h.releaseLarge(spareLarge)
	h.releaseAbove(&r.old, h.oldTop+min(spareOld, h.free()-min(h.free(), h.large.written-h.large.used)))
}

// releaseAbove gives back a space's whole huge pages above keep.
func (h *Heap) releaseAbove(end *uint64, keep uint64) {
	if keep = region.AlignUp(h.pinned.endIn(span{keep, *end}), region.HugePageSize); *end > keep {
		h.space.Release(keep, region.AlignUp(*end, region.PageSize)-keep)
		*end = keep
	}
}

// releaseLarge gives back free granules, from the highest, until no more than spare bytes
// of them hold memory.
func (h *Heap) releaseLarge(spare uint64) {
	l := &h.large
	release := func(free span) {
		start := free.end
		for ; start > free.start && l.written-l.used > spare; start -= granuleSize {
			if g := l.granules.at(start>>granuleShift - 1); g.written {
				g.written = false
				l.written -= granuleSize
			}
		}
		if start < free.end {
			h.space.Release(start, free.end-start)
		}
		if free.end == l.highWater {
			l.highWater = start
		}
	}
	release(span{l.top, l.highWater})
	for i := len(l.gaps) - 1; i >= 0; i-- {
		release(l.gaps[i])
	}
}
