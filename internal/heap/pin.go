package heap

import (
	"cmp"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
)

// Place is memory that holds a live primitive array, or did when it was first pinned.
//
// A collection does not change a pinned place, apart from its header, or give it to other objects.
// An old array stays there, and so does every object below it. A young one moves as usual.
type Place struct{ Start, Size uint64 }

// pinnedSpans are in the order of their addresses.
type pinnedSpans []span

func spansOf(places []Place) (pinned pinnedSpans) {
	for _, p := range places {
		pinned = append(pinned, span{p.Start, p.Start + p.Size})
	}
	slices.SortFunc(pinned, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return pinned
}

// eachGap visits the parts of s that are not pinned.
func (pinned pinnedSpans) eachGap(s span, visit func(span)) {
	for _, p := range pinned {
		if p.start < s.end && p.end > s.start {
			visit(span{s.start, max(s.start, p.start)})
			s.start = min(p.end, s.end)
		}
	}
	visit(s)
}

// roomIn returns the first gap in s with the wanted size, or else the largest.
func (pinned pinnedSpans) roomIn(s span, wanted uint64) span {
	best := span{s.start, s.start}
	pinned.eachGap(s, func(gap span) {
		if best.size() < wanted && gap.size() > best.size() {
			best = gap
		}
	})
	return best
}

// endIn returns the end of the last pinned span that starts in s, or the start of s.
func (pinned pinnedSpans) endIn(s span) uint64 {
	end := s.start
	for _, p := range pinned {
		if p.start < s.end {
			end = max(end, p.end)
		}
	}
	return end
}

// fillHoles puts fillers in place of the dead objects among those that stay where they are.
func (c *compaction) fillHoles(s span) {
	for s.start < s.end {
		run := c.nextRun(s)
		if hole := (span{s.start, run.start}); hole.size() > 0 {
			c.fill(hole)
			recordStart(c.heap.starts, hole.start, hole.size())
		}
		s.start = run.end
	}
}

// place is target for any marked object of the spaces that are compacted.
func (f *forwarding) place(at uint64) uint64 {
	if ref := abi.RefAt(at); ref >= f.firstMoved {
		return f.target(ref).Distance()
	}
	return at
}
