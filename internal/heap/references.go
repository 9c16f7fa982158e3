package heap

import (
	"slices"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
)

// softLifetime is how long an unused soft reference is kept for each megabyte that the
// last collection left free. HotSpot has the same default.
const softLifetime = time.Second

// referencesAtOnce is how many referents are fetched together, so that their cache misses overlap.
const referencesAtOnce = 32

// discoveredReferences has, by strength, the places of the Reference objects that a
// worker has met and whose referents it has not followed.
type discoveredReferences [abi.ShapePhantomReference - abi.ShapeSoftReference + 1][]Ref

// tracer is what reference processing needs of a collector.
type tracer interface {
	isLive(Ref) bool
	// keep treats a slot as strong from the next call of finish.
	keep(slot uint64)
	finish()
}

// referenceProcessor applies the rules of java.lang.ref for one collection.
type referenceProcessor struct {
	memory
	ReferenceLayout
	heap *Heap
	// Soft references that were last used before this clock reading are treated as weak.
	softDeadline int64
	// closed is set once finalisable objects are being revived. What only they reach is
	// left as it is for the finaliser to see.
	closed bool
}

func (h *Heap) newReferenceProcessor(clearSoft bool) referenceProcessor {
	p := referenceProcessor{memory: h.memory, ReferenceLayout: h.references, heap: h}
	if clearSoft {
		p.softDeadline = 1<<63 - 1
	} else if p.Clock != 0 {
		p.softDeadline = *view[int64](h.memory, uint64(p.Clock)) - int64(h.policy.lastFree/mb)*softLifetime.Milliseconds()
	}
	return p
}

// advanceSoftClock tells SoftReference the time, in milliseconds.
func (h *Heap) advanceSoftClock(now time.Time) {
	if h.references.Clock != 0 {
		*view[int64](h.memory, uint64(h.references.Clock)) = now.Sub(h.created).Milliseconds()
	}
}

func (p *referenceProcessor) referentOf(at uint64) uint64 { return at + uint64(p.Referent) }

// discover puts a Reference aside, or reports that its referent must be followed as a
// strong one. A referent below floor is not being collected.
func (p *referenceProcessor) discover(w *worker, at uint64, shape abi.Shape, floor Ref) (strong bool) {
	if p.Referent == 0 {
		panic("heap: a collection met a Reference before SetReferenceLayout")
	}
	switch {
	case *p.slot(p.referentOf(at)) < floor:
		return false
	case p.closed,
		shape == abi.ShapeFinalReference && *p.slot(at + uint64(p.Next)) != 0, // no longer active
		shape == abi.ShapeSoftReference && p.timestampOf(at) >= p.softDeadline:
		return true
	}
	list := &w.discovered[shape-abi.ShapeSoftReference]
	*list = append(*list, abi.RefAt(at))
	return false
}

func (p *referenceProcessor) timestampOf(at uint64) int64 {
	if p.Clock == 0 {
		return 0
	}
	return *view[int64](p.memory, at+uint64(p.Timestamp))
}

// process decides the discovered references, once everything strongly reachable is traced.
func (p *referenceProcessor) process(c *crew, t tracer) {
	p.closed = true
	p.decide(c, t, abi.ShapeSoftReference)
	p.decide(c, t, abi.ShapeWeakReference)
	p.decide(c, t, abi.ShapeFinalReference)
	t.finish()
	p.decide(c, t, abi.ShapePhantomReference)
	c.trace()
}

func (p *referenceProcessor) decide(c *crew, t tracer, shape abi.Shape) {
	pending := Ref(p.heap.pending.Load())
	for _, w := range c.workers {
		for batch := range slices.Chunk(w.discovered[shape-abi.ShapeSoftReference], referencesAtOnce) {
			for _, reference := range batch {
				w.touched += *p.word(p.Load(reference, p.Referent).Distance())
			}
			for _, reference := range batch {
				if t.isLive(p.Load(reference, p.Referent)) {
					t.keep(p.referentOf(reference.Distance()))
				} else {
					p.notify(t, reference, shape, pending)
					pending = reference
				}
			}
		}
	}
	p.heap.pending.Store(uint32(pending))
}

// notify makes a Reference pending, ahead of next.
func (p *referenceProcessor) notify(t tracer, reference Ref, shape abi.Shape, next Ref) {
	if referent := p.referentOf(reference.Distance()); shape == abi.ShapeFinalReference {
		t.keep(referent)
		p.Store(reference, p.Next, reference)
	} else {
		*p.slot(referent) = 0
	}
	p.Store(reference, p.Discovered, next)
}

// visitStrongRoots shows visit the roots outside the abi.Roots area.
func (h *Heap) visitStrongRoots(young bool, visit func(*Ref)) {
	pending := Ref(h.pending.Load())
	visit(&pending)
	h.pending.Store(uint32(pending))
	h.client.Roots(young, visit)
}
