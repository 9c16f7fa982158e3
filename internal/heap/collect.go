package heap

import (
	"fmt"
	"time"
)

// Request asks for a collection.
type Request struct {
	Full      bool   // the heap may also choose a full collection itself
	ClearSoft bool   // implies Full; the heap does this itself before it reports failure
	Need      uint64 // the size of the allocation that failed, if one did
	Cause     string // copied to the Result
	Pinned    []Place
}

// Result describes what [Heap.Collect] did.
type Result struct {
	// Satisfied says that Allocate will now find Request.Need bytes. If not, the heap is
	// full, or so nearly that the program would do little but collect: throw OutOfMemoryError.
	Satisfied bool
	// Hindered says that a pinned array kept a full collection from freeing all that it could.
	Hindered bool

	Full          bool
	Cause         string
	Sequence      uint64 // counts calls of Collect from zero
	Before, After uint64 // bytes used
	Capacity      uint64
	Duration      time.Duration
}

// String describes the collection in the form of HotSpot's -verbose:gc.
func (r Result) String() string {
	kind := "Young"
	if r.Full {
		kind = "Full"
	}
	return fmt.Sprintf("GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms",
		r.Sequence, kind, r.Cause, r.Before/mb, r.After/mb, r.Capacity/mb, r.Duration.Seconds()*1000)
}

// Under stress, one collection in this many is full.
const stressFullInterval = 32

// Collect frees dead objects and moves live ones. It goes from a young collection to a
// full one, and then to clearing soft references, as far as the request needs. The world
// must be stopped.
func (h *Heap) Collect(request Request) Result {
	h.mu.Lock()
	defer h.mu.Unlock()
	start := time.Now()
	h.prefaulter.cancel()
	h.client.RetireBuffers()
	h.pinned = spansOf(request.Pinned)
	h.samplePools()
	h.snapshot.noteChanges(h.memory)
	h.mustVerify("before")
	result := Result{Cause: request.Cause, Sequence: h.totals.pauses, Before: h.used(), Satisfied: true}
	h.totals.pauses++

	asked := request.Full || request.ClearSoft
	result.Full = asked || h.policy.wantsFull(h.tenured()) ||
		h.config.Stress > 0 && h.totals.pauses%stressFullInterval == 0
	oldTop := h.oldTop
	if !result.Full {
		h.runYoung()
		result.Full = h.free() < request.Need+h.policy.leastFree()
	}
	if result.Full {
		exhausted := func() bool { return h.free() < request.Need || !asked && h.policy.isThrashing() }
		h.runFull(request.ClearSoft)
		if exhausted() && !request.ClearSoft {
			h.runFull(true)
		}
		if exhausted() {
			result.Satisfied, result.Hindered = false, h.pinned.endIn(h.old) > h.old.start
			h.policy.forgiveThrashing()
		}
	}

	h.reopenEden(request.Need)
	h.releaseUnused(asked)
	if !result.Full && h.config.Workers > 1 {
		h.prefault(h.oldTop - oldTop)
	}
	h.mustVerify("after")
	h.sampleAfterCollection(result.Full)
	end := time.Now()
	h.advanceSoftClock(end)
	h.policy.resume(end, h.free())
	result.After, result.Capacity, result.Duration = h.used(), h.usage().Committed, end.Sub(start)
	return result
}

func (h *Heap) runYoung() {
	start, allocated := time.Now(), h.edenUsed().size()+h.large.recent
	copied, scanned := h.collectYoung()
	pause := h.totals.young.record(start)
	h.policy.afterYoung(youngOutcome{start: start, pause: pause, allocated: allocated, copied: copied, scanned: scanned, tenured: h.tenured()})
	if h.config.Stress > 0 {
		h.policy.tenuringAge = h.totals.pauses % 4
	}
}

func (h *Heap) runFull(clearSoft bool) {
	start, before := time.Now(), h.tenured()
	h.collectFull(clearSoft)
	pause := h.totals.full.record(start)
	h.policy.afterFull(fullOutcome{start: start, pause: pause, tenured: before, live: h.used()})
}

// tenured returns the bytes that only a full collection can free.
func (h *Heap) tenured() uint64 { return h.oldUsed() - h.large.young }

// emptyYoung ends a collection, which has left only survivors in the young spaces.
func (h *Heap) emptyYoung(survivors span) {
	eden := h.edenUsed()
	h.totals.allocated += eden.size()
	h.resident.eden = max(h.resident.eden, eden.end)
	h.poison(eden)
	h.poison(h.survivors)
	h.edenBottom = eden.end
	h.survivors = survivors
}

func (h *Heap) reopenEden(need uint64) {
	if need >= 4*LargeSize {
		need = 0 // no instance is that big, so it is a large array
	}
	// Under stress eden moves on, so that a stale reference goes on meeting poison.
	if h.config.Stress > 0 && h.edenBottom-h.eden.start < edenLeadIn {
		h.openEden(h.edenBottom, need)
	} else {
		h.openEden(h.eden.start, need)
	}
}

// Poison is what freed memory is filled with under stress. As a header it names no class,
// and as a Ref it is past the end of any heap.
const Poison = 0xFFFF_FFFF

func (h *Heap) poison(s span) {
	if h.config.Stress > 0 {
		h.pinned.eachGap(s, func(gap span) { gap.eachSlot(func(slot uint64) { *h.slot(slot) = Poison }) })
	}
}
