package heap

import "github.com/cortadovm/cortado/internal/abi"

// Client is the VM, as the collector sees it. Every call comes from the goroutine that
// called [Heap.Collect], and the functions passed may be used only from it, during that
// call. They accept null and other references below abi.HeapStart, and leave them alone.
//
// A Collect calls RetireBuffers, then makes one or more collections:
//
//	young: RootsEnd, Roots(true), SweepWeak(true)
//	full:  Roots(false), MoreRoots until false, (again after finalisable objects are
//	       revived), MarkingDone, RootsEnd, Roots(false), SweepWeak(false)
//
// Verification adds calls of RootsEnd, Roots(false) and SweepWeak(false) that change nothing.
//
// Objects may be read only in MoreRoots and MarkingDone. In the other calls they may
// be half moved.
type Client interface {
	// RetireBuffers calls [Retire] on every thread's allocation buffer.
	RetireBuffers()

	// Roots visits the strong references held outside the heap and the abi.Roots area:
	// stacks, lock stacks, thread blocks, handles. It must visit a slot only once in a
	// call. The slot is up to date when visit returns, so it may be a temporary.
	//
	// If young is set, it may skip a stack that has not run since it was last visited, if
	// [Heap.IsYoung] was false of each of its slots just after that visit.
	Roots(young bool, visit func(*Ref))

	// RootsEnd returns the end of the used part of the abi.Roots area. A young collection
	// takes all of it as strong. A full one marks from none of it, but updates all of it.
	RootsEnd() abi.Offset

	// MoreRoots visits the slots of the abi.Roots area, and any others that Roots does not
	// name, that are now known to be strong: on its first call those that always are, and
	// then those of each loader that has become live or has a class with ClassCells.Reached
	// set. It reports whether it visited any; if so, they are traced and it is called
	// again. Here visit only marks, so a slot may be shown twice; one outside the area
	// must be updated by SweepWeak.
	MoreRoots(isLive func(Ref) bool, visit func(*Ref)) (found bool)

	// MarkingDone says that isLive is final; nothing has moved yet. The client must zero
	// the slots of the abi.Roots area that hold dead objects, and clear ClassCells.Reached.
	MarkingDone(isLive func(Ref) bool)

	// SweepWeak replaces each weak reference that the client holds by its survivor, once:
	// the object's new place, or null if it died. If young is set, it may skip entries
	// of which [Heap.IsYoung] is false.
	SweepWeak(young bool, survivor func(Ref) Ref)
}
