package heap

import (
	"math/bits"
	"sync"

	"github.com/cortadovm/cortado/internal/abi"
)

// Compaction works on stripes, which fit in the cache.
const (
	stripeShift = 18
	stripeSize  = 1 << stripeShift

	// stripesPerWorker is the least work that is worth another goroutine.
	stripesPerWorker = 4
)

// forwarding gives the new place of each marked object: the target of its card, plus
// the live words before it in that card. It reads no object, so objects may be updated
// and moved in one pass.
type forwarding struct {
	memory
	marks      table[uint64]
	targets    table[Ref]
	firstMoved Ref
	large      Ref // the large space lies between this and the next
	largeWords Ref
}

func (f *forwarding) moves(ref Ref) bool { return ref >= f.firstMoved && ref-f.large >= f.largeWords }

func (f *forwarding) target(ref Ref) Ref {
	card := uint64(ref) >> markShift
	return *f.targets.at(card) + Ref(bits.OnesCount64(*f.marks.at(card)&(1<<(ref&markMask)-1)))
}

func (f *forwarding) update(slot *Ref) {
	if ref := *slot; f.moves(ref) {
		*slot = f.target(ref)
	}
}

func (f *forwarding) updateSlot(slot uint64) { f.update(f.slot(slot)) }

func (f *forwarding) updateSlots(s span) {
	for at := s.start; at < s.end; at += abi.RefSize {
		if slot := f.slot(at); f.moves(*slot) {
			*slot = f.target(*slot)
		}
	}
}

// nextRun returns the first stretch of live words in s, or an empty span.
func (f *forwarding) nextRun(s span) span {
	start := f.nextMark(s, 0)
	return span{start, f.nextMark(span{start, s.end}, ^uint64(0))}
}

// nextMark returns the first word of s whose mark differs from the bits of skip, or s.end.
func (f *forwarding) nextMark(s span, skip uint64) uint64 {
	for at := s.start; at < s.end; at = at&^(abi.CardSize-1) + abi.CardSize {
		if rest := (*f.marks.at(at >> abi.CardShift) ^ skip) >> (at >> abi.RefShift & markMask); rest != 0 {
			return min(at+uint64(bits.TrailingZeros64(rest))<<abi.RefShift, s.end)
		}
	}
	return s.end
}

// compaction slides the marked objects. Workers update the references in stripes in any
// order. A stripe may land on earlier ones, so the stripes then move in order, by
// whichever worker finds the next one ready.
type compaction struct {
	forwarding
	heap    *Heap
	stripes []span // each starts between objects

	mu      sync.Mutex
	updated []bool
	moved   int
	moving  bool
}

// compact moves the live objects of sources, the first of which is the old space, and
// returns that space's new top.
func (h *Heap) compact(sources []span) uint64 {
	c := &compaction{heap: h, forwarding: forwarding{
		memory: h.memory, marks: h.marks, targets: h.targets,
		large: abi.RefAt(h.largeArea.start), largeWords: abi.RefAt(h.largeArea.size()),
	}}
	fixed := span{h.old.start, h.pinned.endIn(h.old)}
	c.firstMoved = abi.RefAt(c.nextMark(span{fixed.end, sources[0].end}, ^uint64(0)))
	top := c.plan(sources, fixed.end)
	c.fillHoles(fixed)

	arrays := h.rootArea().pieces(nil, stripeSize)
	for _, array := range h.large.arrays {
		if array.references {
			arrays = h.elementsOf(array.start).pieces(arrays, stripeSize)
		}
	}
	c.updated = make([]bool, len(c.stripes))
	jobs := len(c.stripes) + len(arrays)
	inParallel(min(h.config.Workers, jobs/stripesPerWorker), jobs, func(job int) {
		if job < len(c.stripes) {
			c.updateStripe(c.stripes[job])
			c.moveReadyStripes(job)
		} else {
			c.updateSlots(arrays[job-len(c.stripes)])
		}
	})

	h.eachChangedSnapshotSlot(c.updateSlot)
	h.visitStrongRoots(false, c.update)
	h.client.SweepWeak(false, func(ref Ref) Ref {
		if ref.Distance() >= h.old.start && !isMarked(h.marks, ref) {
			return 0
		}
		c.update(&ref)
		return ref
	})
	return top
}

// pieces appends the parts of s that lie between multiples of size.
func (s span) pieces(pieces []span, size uint64) []span {
	for s.start < s.end {
		end := min(s.start&^(size-1)+size, s.end)
		pieces = append(pieces, span{s.start, end})
		s.start = end
	}
	return pieces
}

// plan fills in targets and stripes, and returns where the live objects will end. Those below
// fixedEnd stay where they are.
func (c *compaction) plan(sources []span, fixedEnd uint64) uint64 {
	lastFixed := uint64(abi.RefAt(fixedEnd) - 1)
	next := abi.RefAt(sources[0].start)
	for _, source := range sources {
		for _, piece := range source.pieces(nil, stripeSize) {
			before := next
			for card := piece.start >> abi.CardShift; card<<abi.CardShift < piece.end; card++ {
				if marks := *c.marks.at(card); marks != 0 {
					if card == lastFixed>>markShift {
						next = abi.RefAt(fixedEnd) - Ref(bits.OnesCount64(marks<<(markMask-lastFixed&markMask)))
					}
					*c.targets.at(card) = next
					next += Ref(bits.OnesCount64(marks))
				}
			}
			if next == before {
				continue
			}
			// An object belongs whole to the stripe that it starts in.
			if overhang := c.heap.overhangs.at(piece.start >> stripeShift); *overhang != 0 {
				piece.start = overhang.Distance()
				c.stripes[len(c.stripes)-1].end = piece.start
				*overhang = 0
			}
			if piece.start < piece.end {
				c.stripes = append(c.stripes, piece)
			}
		}
	}
	return next.Distance()
}

func (c *compaction) updateStripe(stripe span) {
	for run := c.nextRun(stripe); run.start < run.end; run = c.nextRun(span{run.end, stripe.end}) {
		c.updateRun(run, run.start-c.place(run.start))
	}
}

// updateRun updates the references in consecutive objects that will move down by shift.
func (c *compaction) updateRun(run span, shift uint64) {
	m := c.memory
	for at := run.start; at < run.end; {
		class := m.class(*m.word(at))
		size := m.size(at, class)
		recordStart(c.heap.starts, at-shift, size)
		switch {
		case isPlain(class):
			for mask := class.RefMask; mask != 0; mask &= mask - 1 {
				if slot := m.slot(at + abi.HeaderSize + uint64(bits.TrailingZeros64(mask))*abi.RefSize); c.moves(*slot) {
					*slot = c.target(*slot)
				}
			}
		case class.Shape == abi.ShapeRefArray:
			c.updateSlots(m.elementsOf(at))
		case class.Shape != abi.ShapePrimitiveArray:
			c.heap.eachSlot(at, c.updateSlot)
		}
		at += size
	}
}

func (c *compaction) moveReadyStripes(justUpdated int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.updated[justUpdated] = true
	if c.moving {
		return
	}
	c.moving = true
	for ; c.moved < len(c.stripes) && c.updated[c.moved]; c.moved++ {
		stripe := c.stripes[c.moved]
		c.mu.Unlock()
		c.moveStripe(stripe)
		c.mu.Lock()
	}
	c.moving = false
}

func (c *compaction) moveStripe(stripe span) {
	for run := c.nextRun(stripe); run.start < run.end; run = c.nextRun(span{run.end, stripe.end}) {
		if to := c.place(run.start); to != run.start {
			copy(c.bytes(to, run.size()), c.bytes(run.start, run.size()))
		}
	}
}
