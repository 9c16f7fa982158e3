package heap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// snapshotArea holds the objects of an adopted image. They count as live for ever, and
// at first refer only to each other, so a collection reads only the cards that have changed.
//
// An image is its objects, then for each of their cards the Ref of the object that covers
// the card's first byte.
type snapshotArea struct {
	objects span
	starts  []Ref
	changed []bool // by card: whether it has ever been dirty
}

// SnapshotEditor lets the VM adjust what [Heap.Snapshot] saves. Either function may be
// nil. An error from one ends the snapshot.
type SnapshotEditor struct {
	// Field returns what to save in place of a non-null reference, which is at a byte
	// offset in holder. Referents are included.
	Field func(holder Ref, offset uint64, value Ref) (Ref, error)
	// Object is shown each object with its finished copy, whose primitive fields it may change.
	Object func(original Ref, saved []byte) error
}

// Image is a graph of objects, laid out for the snapshot area.
type Image struct {
	Bytes []byte
	// ObjectBytes is how many of them are objects, which [Heap.Adopt] must be told.
	ObjectBytes uint64
}

// Snapshot returns base, extended with copies of the objects that roots reach, and the roots'
// places in it. Base starts with the image that the heap has adopted, if any, whose objects are
// not copied again. Hashes are kept and lock state is dropped. The heap is not changed. The
// world must be stopped.
func (h *Heap) Snapshot(base Image, roots []Ref, edit SnapshotEditor) (Image, []Ref, error) {
	s := &snapshotter{
		Heap: h, edit: edit, placed: map[Ref]Ref{},
		image: slices.Clone(base.Bytes[:base.ObjectBytes]), starts: slices.Clone(base.Bytes[base.ObjectBytes:]),
	}
	newRoots := make([]Ref, len(roots))
	for i, root := range roots {
		newRoots[i] = s.place(root)
		for len(s.unscanned) > 0 && s.err == nil {
			original := s.unscanned[len(s.unscanned)-1]
			s.unscanned = s.unscanned[:len(s.unscanned)-1]
			s.finishCopy(original)
		}
	}
	if s.err != nil {
		return Image{}, nil, s.err
	}
	return Image{Bytes: append(s.image, s.starts...), ObjectBytes: uint64(len(s.image))}, newRoots, nil
}

type snapshotter struct {
	*Heap
	edit          SnapshotEditor
	placed        map[Ref]Ref
	unscanned     []Ref
	image, starts []byte
	err           error
}

// place returns an object's Ref in the image, and appends it if it is not yet there.
func (s *snapshotter) place(original Ref) Ref {
	if original.Distance() < max(abi.HeapStart, s.snapshot.objects.end) {
		return original
	}
	if saved, ok := s.placed[original]; ok {
		return saved
	}
	at, size := uint64(len(s.image)), s.SizeOf(original)
	if at+size+(at+size+abi.CardSize)/abi.CardSize*abi.RefSize > LargestSnapshot {
		s.err = fmt.Errorf("a heap snapshot would be over the limit of %d MB", LargestSnapshot/mb)
		return 0
	}
	saved := abi.RefAt(abi.HeapStart + at)
	s.placed[original] = saved
	s.unscanned = append(s.unscanned, original)
	s.image = append(s.image, s.bytes(original.Distance(), size)...)
	binary.NativeEndian.PutUint32(s.image[at:], uint32(s.ClassOf(original)))
	for len(s.starts)/abi.RefSize*abi.CardSize < len(s.image) {
		s.starts = binary.NativeEndian.AppendUint32(s.starts, uint32(saved))
	}
	return saved
}

func (s *snapshotter) finishCopy(original Ref) {
	at := s.placed[original].Distance() - abi.HeapStart
	s.WalkReferences(original, func(offset uint64) {
		value := *s.slot(original.Distance() + offset)
		if value != 0 && s.edit.Field != nil && s.err == nil {
			value, s.err = s.edit.Field(original, offset, value)
		}
		if s.err == nil {
			value = s.place(value)
			binary.NativeEndian.PutUint32(s.image[at+offset:], uint32(value))
		}
	})
	if s.edit.Object != nil && s.err == nil {
		s.err = s.edit.Object(original, s.image[at:at+s.SizeOf(original)])
	}
}

// Adopt makes objects of an [Image] that the caller has put at abi.HeapStart, most cheaply
// by a private mapping of a file. It touches none of the image. Their classes must be where
// they were when it was made, and must never be unloaded. A heap adopts at most one image.
func (h *Heap) Adopt(objectBytes uint64) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	cards := region.AlignUp(objectBytes, abi.CardSize) >> abi.CardShift
	switch room := h.old.start - abi.HeapStart; {
	case h.snapshot.objects.size() != 0:
		return errors.New("adopt a heap snapshot: the heap already has one")
	case objectBytes%abi.ObjectAlignment != 0:
		return fmt.Errorf("adopt a heap snapshot: %d bytes is not a whole number of words", objectBytes)
	case objectBytes > room || objectBytes+cards*abi.RefSize > room:
		return fmt.Errorf("adopt a heap snapshot: %d bytes of objects do not fit in the %d kept for it", objectBytes, room)
	}
	end := abi.HeapStart + objectBytes
	h.snapshot = snapshotArea{objects: span{abi.HeapStart, end}, starts: region.Slice[Ref](h.space, end, int(cards))}
	return nil
}

// noteChanges remembers the dirty cards, before a collection cleans them.
func (s *snapshotArea) noteChanges(m memory) {
	if s.changed == nil {
		s.changed = make([]bool, len(s.starts))
	}
	for i, card := range m.cards(s.objects) {
		if card != 0 {
			s.changed[i] = true
		}
	}
}

// eachChangedSnapshotSlot visits every slot of the snapshot that may refer outside it.
func (h *Heap) eachChangedSnapshotSlot(visit func(slot uint64)) {
	for i, changed := range h.snapshot.changed {
		if !changed {
			continue
		}
		start := abi.HeapStart + uint64(i)*abi.CardSize
		card := span{start, start + abi.CardSize}.within(h.snapshot.objects)
		h.eachObject(span{h.objectCovering(start), card.end}, func(at uint64) {
			if h.class(*h.word(at)).Shape == abi.ShapeRefArray {
				h.elementsOf(at).within(card).eachSlot(visit)
				return
			}
			h.eachSlot(at, func(slot uint64) {
				if card.contains(slot) {
					visit(slot)
				}
			})
		})
	}
}
