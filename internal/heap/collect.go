package heap

import "time"

// Request asks for a collection.
type Request struct {
	Full      bool   // the heap may also choose a full collection itself
	ClearSoft bool   // implies Full; the heap does this itself before it reports failure
	Need      uint64 // the size of the allocation that failed, if one did
	Cause     string // copied to the Result
}

// Result describes what [Heap.Collect] did.
type Result struct {
	// Satisfied says that Allocate will now find Request.Need bytes. If not, the heap is
	// full, or so nearly that the program would do little but collect: throw OutOfMemoryError.
	Satisfied bool

	Full          bool
	Cause         string
	Sequence      uint64 // counts calls of Collect from zero
	Before, After uint64 // bytes used
	Capacity      uint64
	Duration      time.Duration
}

// Collect frees dead objects and moves live ones. The world must be stopped.
func (h *Heap) Collect(Request) Result { panic("heap: the collectors are not written yet") }

type snapshotArea struct{}

type policy struct{ eden, oldLimit uint64 }

func newPolicy(_ Config, eden uint64, _ time.Time) policy { return policy{eden: eden} }

func (p *policy) largeAllowance() uint64 { return p.eden }
