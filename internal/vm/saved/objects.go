package saved

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// objects is the next run's heap snapshot: the layer's as it was in the file, and what this
// run adds. It holds mirrors, the library's string literals, and objects that the library made
// before the program began. Nothing that the program could have changed goes into it.
type objects struct {
	extended heap.Image // empty until something is added
	// These say what this run has added.
	strings map[stringKey]heap.Ref // the interned ones
	mirrors map[*methodarea.Class]heap.Ref
	classes []*methodarea.Class // that have instances
}

type stringKey struct {
	bytes string
	coder byte
}

func stringKeyOf(d javastring.Contents) stringKey { return stringKey{string(d.Bytes), d.Coder} }

// image returns the snapshot so far. The layer must have been verified.
func (s *Store) image() heap.Image {
	if l := s.layer; s.objects.extended.Bytes == nil && l != nil {
		return heap.Image{Bytes: l.Bytes(layer.Heap), ObjectBytes: l.HeapObjects}
	}
	return s.objects.extended
}

// snapshot adds objects to the image, and returns their places. It notes those of them that
// are interned strings or mirrors.
func (s *Store) snapshot(roots []heap.Ref, edit heap.SnapshotEditor) []heap.Ref {
	o := &s.objects
	image, places, err := s.vm.Heap().Snapshot(s.image(), roots, edit)
	if err != nil {
		panic(fmt.Sprintf("saved: the library's constants do not fit in a snapshot: %v", err))
	}
	if o.extended = image; o.strings == nil {
		o.strings, o.mirrors = map[stringKey]heap.Ref{}, map[*methodarea.Class]heap.Ref{}
	}
	for i, root := range roots {
		switch {
		case root == 0 || s.isSnapshot(root):
		case s.vm.MirroredClass(root) != nil:
			o.mirrors[s.vm.MirroredClass(root)] = places[i]
		case s.vm.Strings.Has(root):
			o.strings[stringKeyOf(s.vm.Strings.Contents(root))] = places[i]
		}
	}
	return places
}

// snapshotConstants returns the places of mirrors and interned strings, and adds those that
// have none. A mirror is saved as it was when it was made.
func (s *Store) snapshotConstants(originals []heap.Ref) []heap.Ref {
	o := &s.objects
	isMirror := func(object heap.Ref) bool { return s.vm.MirroredClass(object) != nil }
	placeOf := func(object heap.Ref) heap.Ref {
		switch {
		case s.isSnapshot(object):
			return object
		case isMirror(object):
			return o.mirrors[s.vm.MirroredClass(object)]
		}
		return o.strings[stringKeyOf(s.vm.Strings.Contents(object))]
	}
	fresh := slices.DeleteFunc(slices.Clone(originals), func(object heap.Ref) bool { return placeOf(object) != 0 })
	s.snapshot(fresh, heap.SnapshotEditor{
		Field: func(holder heap.Ref, _ uint64, value heap.Ref) (heap.Ref, error) {
			if isMirror(holder) {
				return 0, nil
			}
			return value, nil
		},
		Object: func(original heap.Ref, saved []byte) error {
			if !isMirror(original) {
				binary.NativeEndian.PutUint32(saved[abi.HeaderHash:], 0)
			}
			return nil
		},
	})
	places := make([]heap.Ref, len(originals))
	for i, object := range originals {
		places[i] = placeOf(object)
	}
	return places
}

// packStrings returns the table of the snapshot's interned strings.
func (s *Store) packStrings() (entries []javastring.Entry) {
	if s.start.classes != nil {
		entries = slices.Clone(region.Values[javastring.Entry](s.layer.First(recordStartStrings, 0)))
	}
	for key, place := range s.objects.strings {
		entries = append(entries, javastring.NewEntry(javastring.Contents{Bytes: region.StringBytes(key.bytes), Coder: key.coder}, place))
	}
	return javastring.Pack(entries)
}
