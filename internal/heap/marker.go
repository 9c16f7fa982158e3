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
		n := 0
		for n < markBatch && len(m.stack) > 0 {
			t := m.stack[len(m.stack)-1]
			m.stack = m.stack[:len(m.stack)-1]
			if t.kind() != taskFields {
				m.reachSlots(m.firstPiece(t, slotsAtOnce))
				m.credit -= cardCost
				continue
			}
			batch[n] = t.at()
			n++
		}
		m.fetch(batch[:n])
		for _, at := range batch[:n] {
			m.scan(at)
		}
		if m.credit < 0 {
			m.check()
		}
	}
}

// fetch loads the marks of some objects, and the memory from each on, where copying has put what it refers to.
func (m *marker) fetch(objects []uint64) {
	mem, marks, sum := m.memory, m.marks, uint64(0)
	for _, at := range objects {
		lines := view[[4][cacheLine / 8]uint64](mem, at)
		sum += lines[0][0] + lines[1][0] + lines[2][0] + lines[3][0] + *marks.at(at >> abi.CardShift)
	}
	m.touched += sum
}

func (m *marker) reachSlots(s span) {
	for slot := s.end; slot > s.start; {
		slot -= abi.RefSize
		m.reach(*m.slot(slot))
	}
}

// scan marks an object and those that it leads to in the same card, as most of a small structure
// is. They need no tasks, and share one store to the mark table. Until that store another worker
// may scan them too, which only wastes time, except with the shapes that scanRest takes.
func (m *marker) scan(at uint64) {
	mem, card := m.memory, at>>abi.CardShift
	word := m.marks.at(card)
	marked := *word
	first := at >> abi.RefShift & markMask
	for waiting := uint64(1) << first &^ marked; waiting != 0; waiting &^= marked {
		// Most often the next object is the adjacent one, and the processor can go on to it at once.
		for first >= 64 || waiting>>(first&markMask)&1 == 0 {
			first = uint64(bits.TrailingZeros64(waiting))
		}
		at := card<<abi.CardShift + first<<abi.RefShift
		class := mem.class(*mem.word(at))
		size, slots, mask := uint64(class.Size), at+abi.HeaderSize, class.RefMask
		if !isPlain(class) {
			if length := mem.length(at); isArray(class) && length < 64 {
				size = ArraySize(length, class.ElementShift)
				if class.Shape == abi.ShapeRefArray {
					slots, mask = at+abi.ArrayData, 1<<(length&63)-1
				}
			} else {
				var isOurs bool
				if size, isOurs = m.scanRest(at, class); !isOurs {
					marked |= 1 << (first & markMask)
					continue
				}
			}
		}
		marked |= marksOf(at, size)
		if first += size >> abi.RefShift; first > 64 {
			m.markTail(span{at, at + size})
		}
		if class.Flags&abi.ClassUnloadable != 0 {
			if cells := view[abi.ClassCells](mem, uint64(class.Cells)); cells.Reached == 0 {
				cells.Reached = 1
			}
		}
		for ; mask != 0; mask &= mask - 1 {
			if ref := *mem.slot(slots + uint64(bits.TrailingZeros64(mask))*abi.RefSize); uint64(ref)>>markShift == card {
				waiting |= 1 << (ref & markMask)
			} else {
				m.reach(ref)
			}
		}
		m.credit--
	}
	if marked&^*word != 0 {
		m.claim(word, marked)
	}
}

// marksOf returns an object's bits in the mark word of its first card.
func marksOf(at, size uint64) uint64 {
	return ^uint64(0) >> ((64 - min(size>>abi.RefShift, 64)) & 63) << (at >> abi.RefShift & markMask)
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

// scanRest claims an object, reaches the slots that are not in its class's mask, and returns the
// size to mark. It does nothing if another worker has the object.
func (m *marker) scanRest(at uint64, class *abi.Class) (size uint64, isOurs bool) {
	if size = m.size(at, class); m.large.contains(at) {
		size = abi.ObjectAlignment // it will not move, so its size is not needed
	}
	switch {
	case class.Shape == abi.ShapePrimitiveArray:
	case !m.claim(m.marks.at(at>>abi.CardShift), marksOf(at, size)):
		return 0, false
	case class.Shape != abi.ShapeRefArray:
		m.eachDistantSlot(at, class, m.reachSlot)
		if references := &m.collection.references; isReference(class) && references.discover(&m.worker, at, class.Shape, m.floor) {
			m.reachSlot(references.referentOf(at))
		}
	case m.elementsOf(at).size() <= slotsAtOnce:
		m.reachSlots(m.elementsOf(at))
	default:
		m.pushSpan(taskSlots, m.elementsOf(at))
	}
	return size, true
}
