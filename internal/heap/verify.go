package heap

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// Verify checks the heap's invariants: that each space is a row of well-formed objects,
// that every reference and root names one of them, and that the cards and the table of
// starts are right. It returns the first fault. The world must be stopped.
func (h *Heap) Verify() error {
	v := &verifier{Heap: h}
	spans := h.occupied()
	for _, s := range spans {
		v.checkObjects(s)
		// The mark table is free between collections, and here holds each object's first word.
		defer h.eachMarkTable(s, region.PageSize, h.tables.Release)
	}
	if v.err != nil {
		return v.err
	}
	for _, s := range spans {
		h.eachObject(s, func(at uint64) {
			h.eachSlot(at, func(slot uint64) {
				if problem := v.slotProblem(slot); problem != "" {
					v.fail("offset %d of object %#x (class %#x) holds %#x, %s",
						slot-at, abi.RefAt(at), h.ClassOf(abi.RefAt(at)), *h.slot(slot), problem)
				}
			})
		})
	}
	h.rootArea().eachSlot(func(slot uint64) {
		if problem := v.slotProblem(slot); problem != "" {
			v.fail("root %#x holds %#x, %s", slot, *h.slot(slot), problem)
		}
	})
	h.visitStrongRoots(false, func(slot *Ref) { v.checkClientReference("strong", *slot) })
	h.client.SweepWeak(false, func(ref Ref) Ref {
		v.checkClientReference("weak", ref)
		return ref
	})
	return v.err
}

func (h *Heap) mustVerify(when string) {
	if h.config.Verify {
		if err := h.Verify(); err != nil {
			panic(fmt.Sprintf("heap: %s a collection: %v", when, err))
		}
	}
}

type verifier struct {
	*Heap
	err error
}

func (v *verifier) fail(format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}

func (v *verifier) checkObjects(s span) {
	const collectorBits = abi.HeaderForwarded | 3<<30
	for at := s.start; at < s.end && v.err == nil; {
		header := *v.word(at)
		size := fillerSize(header)
		if !isFiller(header) {
			class := v.class(header)
			if header&collectorBits != 0 || class.Self == 0 || uint64(class.Self) != header&abi.HeaderClassMask {
				v.fail("object %#x has the bad header %#x", abi.RefAt(at), header)
				return
			}
			size = v.size(at, class)
			*v.marks.at(at >> abi.CardShift) |= 1 << (at >> abi.RefShift & markMask)
		}
		if size == 0 || size%abi.ObjectAlignment != 0 || at+size > s.end {
			v.fail("object %#x of %d bytes does not fit its space", abi.RefAt(at), size)
			return
		}
		for card := region.AlignUp(at, abi.CardSize); card < min(at+size, v.oldTop); card += abi.CardSize {
			if v.objectCovering(card) != at {
				v.fail("the table of starts misses object %#x", abi.RefAt(at))
			}
		}
		at += size
	}
}

// isValid reports whether a slot may hold ref.
func (v *verifier) isValid(ref Ref) bool {
	if at := ref.Distance(); at < abi.HeapStart {
		return ref == 0 || at == abi.StaticsAnchor
	}
	return ref.Distance() < v.end() && isMarked(v.marks, ref)
}

func (v *verifier) slotProblem(slot uint64) string {
	ref := *v.slot(slot)
	switch dirty := *v.card(slot) == abi.CardDirty; {
	case !v.isValid(ref):
		return "which is no object"
	case dirty || slot >= v.largeArea.end:
		return ""
	case v.IsYoung(ref):
		return "which is young, on a clean card"
	case v.snapshot.objects.contains(slot) && ref.Distance() >= v.old.start &&
		(v.snapshot.changed == nil || !v.snapshot.changed[(slot-abi.HeapStart)>>abi.CardShift]):
		return "which is outside the snapshot, on a card that was never dirty"
	}
	return ""
}

func (v *verifier) checkClientReference(strength string, ref Ref) {
	if !v.isValid(ref) {
		v.fail("the client holds the %s reference %#x, which is no object", strength, ref)
	}
}
