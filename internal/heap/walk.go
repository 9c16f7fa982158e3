package heap

import (
	"math/bits"

	"github.com/cortadovm/cortado/internal/abi"
)

// A filler takes up unused room between objects. Its header has no class, and has its
// length in words in place of a hash. A zero word is a filler too.

func (m memory) fill(s span) { *m.word(s.start) = s.size() / abi.ObjectAlignment << 32 }

func isFiller(header uint64) bool { return uint32(header) == 0 }

func fillerSize(header uint64) uint64 { return max(header>>32, 1) * abi.ObjectAlignment }

// Walk calls visit for every object, including dead ones that are not yet collected.
// The world must be stopped.
func (h *Heap) Walk(visit func(Ref)) {
	for _, s := range h.occupied() {
		h.eachObject(s, func(at uint64) { visit(abi.RefAt(at)) })
	}
}

// occupied returns the spans that hold objects.
func (h *Heap) occupied() []span {
	spans := []span{h.snapshot.objects, {h.old.start, h.oldTop}, h.survivors, h.edenUsed()}
	for _, array := range h.large.arrays {
		spans = append(spans, span{array.start, array.start + h.SizeOf(abi.RefAt(array.start))})
	}
	return spans
}

// eachObject visits the objects that start in s, which begins with one.
func (m memory) eachObject(s span, visit func(at uint64)) {
	for at := s.start; at < s.end; {
		header := *m.word(at)
		if isFiller(header) {
			at += fillerSize(header)
			continue
		}
		visit(at)
		at += m.size(at, m.class(header))
	}
}

// objectCovering returns the start of the old or snapshot object, or filler, that covers
// the first byte of a card.
func (h *Heap) objectCovering(at uint64) uint64 {
	if at < h.old.start {
		return h.snapshot.starts[(at-abi.HeapStart)>>abi.CardShift].Distance()
	}
	return h.starts.at(at >> abi.CardShift).Distance()
}

// WalkReferences calls visit with the byte offset of each reference slot of an object,
// the referent of a Reference included.
func (h *Heap) WalkReferences(ref Ref, visit func(offset uint64)) {
	at := ref.Distance()
	h.eachSlot(at, func(slot uint64) { visit(slot - at) })
}

// eachSlot visits every reference slot of an object. The collectors' own loops take
// the common shapes and leave the rest to it.
func (h *Heap) eachSlot(at uint64, visit func(slot uint64)) {
	class := h.class(*h.word(at))
	if class.Shape == abi.ShapeRefArray {
		h.elementsOf(at).eachSlot(visit)
		return
	}
	for mask := class.RefMask; mask != 0; mask &= mask - 1 {
		visit(at + abi.HeaderSize + uint64(bits.TrailingZeros64(mask))*abi.RefSize)
	}
	h.eachDistantSlot(at, class, visit)
	if isReference(class) {
		visit(at + uint64(h.references.Referent))
	}
}

// eachDistantSlot visits the slots that lie past the reach of the class's mask.
func (m memory) eachDistantSlot(at uint64, class *abi.Class, visit func(slot uint64)) {
	for entry := uint64(class.MoreRefs); entry != 0 && *view[uint32](m, entry) != 0; entry += 4 {
		visit(at + uint64(*view[uint32](m, entry)))
	}
}

func (s span) eachSlot(visit func(slot uint64)) {
	for slot := s.start; slot < s.end; slot += abi.RefSize {
		visit(slot)
	}
}

func (s span) within(bounds span) span {
	start := max(s.start, bounds.start)
	return span{start, max(start, min(s.end, bounds.end))}
}

// elementsOf returns the slots of a reference array.
func (m memory) elementsOf(at uint64) span {
	return span{at + abi.ArrayData, at + abi.ArrayData + m.length(at)*abi.RefSize}
}

func isReference(class *abi.Class) bool { return class.Shape >= abi.ShapeSoftReference }

// isPlain reports whether a class's mask has all the references of its instances.
func isPlain(class *abi.Class) bool {
	return uint32(class.Shape)|uint32(class.MoreRefs) == uint32(abi.ShapeInstance)
}

func (h *Heap) rootArea() span {
	return span{abi.RootsStart, max(uint64(h.client.RootsEnd()), abi.RootsStart)}
}
