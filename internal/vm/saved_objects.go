package vm

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/region"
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

func (d stringData) key() stringKey { return stringKey{string(d.bytes), d.coder} }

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
		case vm.isInterned(root):
			o.strings[vm.dataOf(root).key()] = places[i]
		}
	}
	return places
}

func (vm *VM) mirroredOffset(mirror heap.Ref) abi.Offset {
	return *heap.Field[abi.Offset](vm.heap, mirror, vm.library.MirrorClass)
}

func (vm *VM) isInterned(object heap.Ref) bool {
	if vm.heap.ClassOf(object) != vm.known.string.Self {
		return false
	}
	d := vm.dataOf(object)
	return vm.intern(d, d.hash(), 0) == object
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
		return o.strings[vm.dataOf(object).key()]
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
func (vm *VM) savedStrings() []internEntry {
	var table internTable
	if vm.saved.start.classes != nil {
		table.entries = slices.Clone(region.Values[internEntry](vm.saved.layer.First(recordStartStrings, 0)))
	}
	for key, place := range maps.All(vm.saved.objects.strings) {
		table.entries = append(table.entries, internEntry{stringData{region.StringBytes(key.bytes), key.coder}.hash(), place})
	}
	table.rebuild(2)
	return table.entries
}

// adopt starts an empty table as a copy of a saved one.
func (table *internTable) adopt(entries []internEntry) {
	table.entries = slices.Clone(entries)
	for _, e := range entries {
		if e.hash != 0 {
			table.used++
		}
	}
}
