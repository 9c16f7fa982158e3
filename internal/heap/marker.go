package heap

import (
	"math/bits"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
)

// A Ref counts words, so it is also an index of a bit in the mark table, each word of
// which covers one card.
const (
	markShift = 6
	markMask  = 1<<markShift - 1
)

// markBatch is how many objects are fetched together, so that their cache misses overlap.
const markBatch = 16

// marker is one worker of a full collection's trace. The order of marking does not
// matter, since objects slide.
type marker struct {
	worker
	memory
	marks      table[uint64]
	floor      Ref // objects below it are never freed
	large      span
	collection *fullCollection
	_          [cacheLine]byte // keeps the next worker out of this one's cache lines
}

func newMarker(f *fullCollection) *marker {
	m := &marker{memory: f.memory, marks: f.marks, floor: abi.RefAt(f.old.start), large: f.largeArea, collection: f}
	f.crew.enrol(&m.worker, m.run)
	return m
}

func isMarked(marks table[uint64], ref Ref) bool {
	return *marks.at(uint64(ref) >> markShift)>>(ref&markMask)&1 != 0
}

// reach adds a task for an object that may not be marked yet.
func (m *marker) reach(ref Ref) {
	if ref >= m.floor && !isMarked(m.marks, ref) {
		m.push(newTask(taskFields, ref.Distance(), 0))
	}
}

func (m *marker) reachSlot(slot uint64) { m.reach(*m.slot(slot)) }

func (m *marker) run() {
	var batch [markBatch]uint64
	for len(m.stack) > 0 {
		n, sum := 0, uint64(0)
		for n < markBatch && len(m.stack) > 0 {
			t := m.stack[len(m.stack)-1]
			m.stack = m.stack[:len(m.stack)-1]
			if t.kind() != taskFields {
				m.reachSlots(m.firstPiece(t, slotsAtOnce))
				m.credit -= cardCost
				continue
			}
			batch[n] = t.at()
			sum += *m.word(t.at())
			n++
		}
		m.touched += sum
		for _, at := range batch[:n] {
			m.scan(at)
		}
		if m.credit -= n; m.credit < 0 {
			m.check()
		}
	}
}

func (m *marker) reachSlots(s span) {
	for slot := s.end; slot > s.start; {
		slot -= abi.RefSize
		m.reach(*m.slot(slot))
	}
}

// scan marks an object and reaches what it refers to, unless it is marked already.
func (m *marker) scan(at uint64) {
	class := m.class(*m.word(at))
	words := m.size(at, class) >> abi.RefShift
	if m.large.contains(at) {
		words = 1 // it will not move, so its size is not needed
	}
	first := at >> abi.RefShift & markMask
	if !m.claim(m.marks.at(at>>abi.CardShift), ^uint64(0)>>((64-min(words, 64))&63)<<first) {
		return
	}
	if first+words > 64 {
		m.markTail(span{at, at + words<<abi.RefShift})
	}
	if class.Flags&abi.ClassUnloadable != 0 {
		if cells := view[abi.ClassCells](m.memory, uint64(class.Cells)); cells.Reached == 0 {
			cells.Reached = 1
		}
	}
	for mask := class.RefMask; mask != 0; mask &= mask - 1 {
		m.reach(*m.slot(at + abi.HeaderSize + uint64(bits.TrailingZeros64(mask))*abi.RefSize))
	}
	if !isPlain(class) && class.Shape != abi.ShapePrimitiveArray {
		m.scanRest(at, class)
	}
}

// claim sets some bits of the mark table, and reports whether they were clear.
func (m *marker) claim(word *uint64, bits uint64) bool {
	if m.crew.pool != nil {
		return atomic.OrUint64(word, bits)&bits == 0
	}
	before := *word
	*word = before | bits
	return before&bits == 0
}

// markTail marks the part of an object that lies past its first card.
func (m *marker) markTail(object span) {
	first, last := object.start>>abi.CardShift, (object.end-1)>>abi.CardShift
	for card := first + 1; card < last; card++ {
		*m.marks.at(card) = ^uint64(0)
	}
	m.claim(m.marks.at(last), ^uint64(0)>>(-(object.end>>abi.RefShift)&markMask))
	for stripe := object.start>>stripeShift + 1; stripe<<stripeShift < object.end; stripe++ {
		*m.collection.overhangs.at(stripe) = abi.RefAt(object.end)
	}
}

// scanRest reaches the slots that are not in the class's mask.
func (m *marker) scanRest(at uint64, class *abi.Class) {
	if class.Shape == abi.ShapeRefArray {
		if elements := m.elementsOf(at); elements.size() <= slotsAtOnce {
			m.reachSlots(elements)
		} else {
			m.pushSpan(taskSlots, elements)
		}
		return
	}
	m.eachDistantSlot(at, class, m.reachSlot)
	if references := &m.collection.references; isReference(class) && references.discover(&m.worker, at, class.Shape, m.floor) {
		m.reachSlot(references.referentOf(at))
	}
}
