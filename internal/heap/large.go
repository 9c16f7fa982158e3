package heap

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// LargeSize is the size in bytes from which an array is allocated where it is not copied.
const LargeSize = 256 * kb

// The large space is handed out in granules.
const (
	granuleShift = 14
	granuleSize  = 1 << granuleShift
)

type granule struct {
	state   atomic.Uint32 // of the array that starts here
	written bool          // the memory may not be zero
}

// Bits of granule.state.
const (
	largeYoung   = 1 << iota
	largeReached // by the young collection in progress
)

type largeArray struct {
	span
	age        int
	references bool
}

// largeSpace holds arrays that never move. Each is young at first, so that a
// short-lived buffer costs no full collection.
type largeSpace struct {
	granules  table[granule]
	arrays    []largeArray
	gaps      []span // below top, in address order
	firstGap  int    // those before it are too small for any array
	top       uint64
	highWater uint64 // no granule above it or top holds memory
	used      uint64
	young     uint64 // bytes of young arrays
	freed     uint64 // by the last collection
	recent    uint64 // bytes allocated since the last collection
	written   uint64 // bytes of granules that hold memory, used or not
}

func (l *largeSpace) stateOf(ref Ref) *atomic.Uint32 {
	return &l.granules.at(ref.Distance() >> granuleShift).state
}

// allocateLarge returns the place of a zeroed array, or zero if a collection is due.
func (h *Heap) allocateLarge(class abi.Offset, size uint64) uint64 {
	h.hugePages.Do(h.preferHugePages)
	references := h.class(uint64(class)).Shape == abi.ShapeRefArray
	at, stale := h.claimLarge(size, references)
	if at == 0 {
		return 0
	}
	for _, s := range stale {
		clear(h.bytes(s.start, s.size()))
	}
	if references {
		h.MarkCards(at, size) // the caller may fill it without a barrier
	}
	return at
}

// claimLarge finds room for an array, and says which parts of it the caller must zero.
func (h *Heap) claimLarge(size uint64, references bool) (at uint64, stale []span) {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := &h.large
	if size > h.free() || l.recent > 0 && l.recent+size > h.policy.largeAllowance() {
		return 0, nil
	}
	defer h.trimEden()
	h.totals.allocated += size
	l.recent += size

	rounded := region.AlignUp(size, granuleSize)
	if at = l.firstFit(rounded, h.largeArea.end); at == 0 {
		at = h.claimOld(size)
		return at, []span{{at, at + size}}
	}
	l.arrays = append(l.arrays, largeArray{span: span{at, at + rounded}, references: references})
	l.young += rounded
	l.used += rounded
	l.stateOf(abi.RefAt(at)).Store(largeYoung)
	for next := at; next < at+rounded; next += granuleSize {
		switch g := l.granules.at(next >> granuleShift); {
		case !g.written:
			g.written = true
			l.written += granuleSize
		case len(stale) > 0 && stale[len(stale)-1].end == next:
			stale[len(stale)-1].end += granuleSize
		default:
			stale = append(stale, span{next, next + granuleSize})
		}
	}
	return at, stale
}

func (l *largeSpace) firstFit(size, limit uint64) uint64 {
	for l.firstGap < len(l.gaps) && l.gaps[l.firstGap].size() < LargeSize {
		l.firstGap++
	}
	for i := l.firstGap; i < len(l.gaps); i++ {
		if gap := &l.gaps[i]; gap.size() >= size {
			gap.start += size
			return gap.start - size
		}
	}
	if l.top+size > limit {
		return 0
	}
	l.top += size
	return l.top - size
}

// A young array is tenured after surviving this many collections, so that the cards and
// stacks that refer to it need not be scanned for ever.
const largeTenuringAge = 8

// sweepLarge frees the arrays that a collection did not reach.
func (h *Heap) sweepLarge(full bool) {
	l := &h.large
	l.highWater = max(l.highWater, l.top)
	l.recent, l.young, l.freed = 0, 0, 0
	live := l.arrays[:0]
	for _, array := range l.arrays {
		ref := abi.RefAt(array.start)
		state := l.stateOf(ref)
		was := state.Swap(0)
		if full && !isMarked(h.marks, ref) || !full && was == largeYoung {
			l.freed += array.size()
			h.poison(array.span)
			continue
		}
		if array.age++; !full && was != 0 && array.age < largeTenuringAge {
			state.Store(largeYoung)
			l.young += array.size()
		}
		if full && array.references {
			clear(h.cards(array.span))
		}
		live = append(live, array)
	}
	l.arrays = live
	l.used -= l.freed
	if l.freed == 0 {
		return
	}

	slices.SortFunc(live, func(a, b largeArray) int { return cmp.Compare(a.start, b.start) })
	l.gaps, l.firstGap, l.top = l.gaps[:0], 0, h.largeArea.start
	for _, array := range live {
		if l.top < array.start {
			l.gaps = append(l.gaps, span{l.top, array.start})
		}
		l.top = array.end
	}
}
