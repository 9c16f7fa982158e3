package vm

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// savedObjects is the next run's heap snapshot: the layer's as it was in the file, and what this
// run adds. It holds mirrors, the library's string literals, and objects that the library made
// before the program began. Nothing that the program could have changed goes into it.
type savedObjects struct {
	extended heap.Image // empty until something is added
	// These say what this run has added.
	strings map[stringKey]heap.Ref // the interned ones
	mirrors map[abi.Offset]heap.Ref
	classes []*Class // that have instances
}

type stringKey struct {
	bytes string
	coder byte
}

func stringKeyOf(d javastring.Contents) stringKey { return stringKey{string(d.Bytes), d.Coder} }

// savedImage returns the snapshot so far. The layer must have been verified.
func (vm *VM) savedImage() heap.Image {
	if l := vm.saved.layer; vm.saved.objects.extended.Bytes == nil && l != nil {
		return heap.Image{Bytes: l.Bytes(layer.Heap), ObjectBytes: l.HeapObjects}
	}
	return vm.saved.objects.extended
}

// snapshot adds objects to the image, and returns their places. It notes those of them that
// are interned strings or mirrors.
func (vm *VM) snapshot(roots []heap.Ref, edit heap.SnapshotEditor) []heap.Ref {
	o := &vm.saved.objects
	image, places, err := vm.heap.Snapshot(vm.savedImage(), roots, edit)
	if err != nil {
		panic(fmt.Sprintf("vm: the library's constants do not fit in a snapshot: %v", err))
	}
	if o.extended = image; o.strings == nil {
		o.strings, o.mirrors = map[stringKey]heap.Ref{}, map[abi.Offset]heap.Ref{}
	}
	for i, root := range roots {
		switch {
		case root == 0 || vm.isSnapshot(root):
		case vm.heap.ClassOf(root) == vm.known.class.Self:
			o.mirrors[vm.mirroredOffset(root)] = places[i]
		case vm.strings.Has(root):
			o.strings[stringKeyOf(vm.strings.Contents(root))] = places[i]
		}
	}
	return places
}

func (vm *VM) mirroredOffset(mirror heap.Ref) abi.Offset {
	return *heap.Field[abi.Offset](vm.heap, mirror, vm.library.MirrorClass)
}

// snapshotConstants returns the places of mirrors and interned strings, and adds those that
// have none. A mirror is saved as it was when it was made.
func (vm *VM) snapshotConstants(originals []heap.Ref) []heap.Ref {
	o := &vm.saved.objects
	isMirror := func(object heap.Ref) bool { return vm.heap.ClassOf(object) == vm.known.class.Self }
	placeOf := func(object heap.Ref) heap.Ref {
		switch {
		case vm.isSnapshot(object):
			return object
		case isMirror(object):
			return o.mirrors[vm.mirroredOffset(object)]
		}
		return o.strings[stringKeyOf(vm.strings.Contents(object))]
	}
	fresh := slices.DeleteFunc(slices.Clone(originals), func(object heap.Ref) bool { return placeOf(object) != 0 })
	vm.snapshot(fresh, heap.SnapshotEditor{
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

// savedStrings returns the table of the snapshot's interned strings.
func (vm *VM) savedStrings() (entries []javastring.Entry) {
	if vm.saved.start.classes != nil {
		entries = slices.Clone(region.Values[javastring.Entry](vm.saved.layer.First(recordStartStrings, 0)))
	}
	for key, place := range vm.saved.objects.strings {
		entries = append(entries, javastring.NewEntry(javastring.Contents{Bytes: region.StringBytes(key.bytes), Coder: key.coder}, place))
	}
	return javastring.Pack(entries)
}
