package heap

import "github.com/cortadovm/cortado/internal/abi"

// task is a piece of tracing, packed in a word: a place, a kind, and a mask or a count.
type task uint64

const (
	payloadBits = 29
	payloadMask = 1<<payloadBits - 1
	kindMask    = 3 << payloadBits
	placeShift  = payloadBits + 2
)

// The kinds of task. In all but the first, the payload counts reference-sized words.
const (
	taskFields       task = iota << payloadBits // the slots in a mask; to the marker, an object
	taskSlots                                   // consecutive slots
	taskDirtySlots                              // consecutive slots, where their cards are dirty
	taskDirtyObjects                            // the slots of objects, where their cards are dirty
)

func newTask(kind task, at, payload uint64) task {
	return task(at/abi.RefSize<<placeShift|payload) | kind
}

func (t task) kind() task      { return t & kindMask }
func (t task) at() uint64      { return uint64(t>>placeShift) * abi.RefSize }
func (t task) payload() uint64 { return uint64(t & payloadMask) }

// pushSpan adds the tasks for a span of any length. They part only between cards.
func (w *worker) pushSpan(kind task, s span) {
	for s.start < s.end {
		end := min(s.end, s.start&^(abi.CardSize-1)+payloadMask/2*abi.RefSize&^(abi.CardSize-1))
		w.push(newTask(kind, s.start, (end-s.start)/abi.RefSize))
		s.start = end
	}
}

// firstPiece returns at most limit bytes from the start of a task's span, and pushes the
// rest. It splits by halves, so that whoever takes a part has a fair share.
func (w *worker) firstPiece(t task, limit uint64) span {
	s := span{t.at(), t.at() + t.payload()*abi.RefSize}
	for s.size() > limit {
		middle := (s.start + s.size()/2 + abi.CardSize - 1) &^ (abi.CardSize - 1)
		w.push(newTask(t.kind(), middle, (s.end-middle)/abi.RefSize))
		s.end = middle
	}
	return s
}
