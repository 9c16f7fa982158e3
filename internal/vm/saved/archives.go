package saved

import (
	"fmt"
	"iter"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// Some initialisers of the library skip their work if a static field already has its result. An
// archive is the steps that give such fields objects of the snapshot.

// archiveEntry is one step in restoring an archive.
type archiveEntry struct {
	Step  archiveStep
	Class abi.Offset
	store
}

type archiveStep uint32

const (
	stepStore archiveStep = iota
	// stepInitialised: Class is an enum whose statics are all in the archive.
	stepInitialised
	// stepNeeds: what Class gets from the archive has instances of the class Value. Code takes
	// an instance as proof that its class is initialised, so it must be before they are used.
	stepNeeds
)

// archives is what a run has of them.
type archives struct {
	common, modules []archiveEntry
	moduleTable     []byte
}

func (s *Store) readArchives() (a archives) {
	l := s.layer
	a.common = region.Values[archiveEntry](l.First(recordArchive, 0))
	if key := s.policy.ModuleKey; key != 0 {
		a.modules, a.moduleTable = region.Values[archiveEntry](l.First(recordArchive, key)), l.First(recordModules, key)
	}
	return a
}

func (s *Store) restoreArchives(a archives) {
	s.archives = a
	for _, entries := range [][]archiveEntry{a.common, a.modules} {
		for _, e := range entries {
			switch e.Step {
			case stepStore:
				s.apply([]store{e.store})
			case stepInitialised:
				s.vm.Area.Class(e.Class).SetStage(methodarea.Initialised)
				s.ClassInitialised(s.vm.Area.Class(e.Class))
			case stepNeeds:
			}
		}
	}
}

// NeededBy yields the classes that must be initialised before a class uses what the archives have given it.
func (s *Store) NeededBy(c *methodarea.Class) iter.Seq[*methodarea.Class] {
	return func(yield func(*methodarea.Class) bool) {
		for _, entries := range [][]archiveEntry{s.archives.common, s.archives.modules} {
			for _, e := range entries {
				if e.Step == stepNeeds && e.Class == c.Self && !yield(s.vm.Area.Class(abi.Offset(e.Value))) {
					return
				}
			}
		}
	}
}

// ModuleTable returns the Archives.EncodeModules of the boot layer that the run started with.
func (s *Store) ModuleTable() []byte { return s.archives.moduleTable }

// LacksModules reports whether the library must make a boot layer that an archive could have had.
func (s *Store) LacksModules() bool { return len(s.archives.modules) == 0 && s.policy.ModuleKey != 0 }

// WantsArchives reports which archives the run could add.
func (s *Store) WantsArchives() (common, modules bool) {
	may := s.IsRecording() && s.mayRecordStart()
	return may && len(s.archives.common) == 0, may && s.LacksModules()
}

// Archives are static fields of the library whose objects later runs can start with. Either list may be nil.
type Archives struct {
	// Common are the same whatever the options, and BootLayer for one Policy.ModuleKey.
	Common, BootLayer []*methodarea.Field
	// Modules are the objects of the boot layer's modules, and EncodeModules returns the VM's side of
	// them, given their places in the snapshot.
	Modules       []heap.Ref
	EncodeModules func(places []heap.Ref) []byte
}

// archiver gathers archives that share their objects.
type archiver struct {
	*Store
	heap *heap.Heap
	// roots are the values of reference stores, which have their numbers until they are placed.
	roots   []heap.Ref
	entries []archiveEntry
	refs    []int // the entries that store a root
	enums   map[*methodarea.Class]bool
}

// RecordArchives copies objects to the snapshot. The world is stopped, and no code but the library's has run.
func (s *Store) RecordArchives(wanted Archives) {
	if l := s.layer; l != nil && !l.Intact(layer.Heap, abi.HeapStart, l.Size(layer.Heap)) {
		return
	}
	a := &archiver{Store: s, heap: s.vm.Heap(), enums: map[*methodarea.Class]bool{}}
	for _, f := range wanted.Common {
		a.addField(f)
	}
	commonEntries := len(a.entries)
	for _, f := range wanted.BootLayer {
		a.addField(f)
	}
	firstModule := len(a.roots)
	if wanted.BootLayer != nil {
		a.roots = append(a.roots, wanted.Modules...)
	}
	places := s.snapshot(a.roots, heap.SnapshotEditor{Field: a.savedField, Object: a.forgetNumber})
	for _, i := range a.refs {
		a.entries[i].Value = uint32(places[a.entries[i].Value])
	}
	const worth = 2_000_000
	if wanted.Common != nil {
		record(s, recordArchive, 0, 0, worth, a.entries[:commonEntries]...)
	}
	if key := s.policy.ModuleKey; wanted.BootLayer != nil {
		record(s, recordModules, key, 0, 0, wanted.EncodeModules(places[firstModule:])...)
		record(s, recordArchive, key, 0, worth, a.entries[commonEntries:]...)
	}
}

func (a *archiver) classOf(object heap.Ref) *methodarea.Class {
	return a.vm.Area.Class(a.heap.ClassOf(object))
}

func (a *archiver) addStatic(f *methodarea.Field) (object heap.Ref) {
	if f.Kind != classfile.Reference {
		var bits [1]uint64
		copy(region.Bytes(bits[:]), region.Slice[byte](a.vm.Space, f.Offset, f.Kind.Size()))
		for _, each := range primitiveStores(f, bits[0]) {
			a.entries = append(a.entries, archiveEntry{store: each})
		}
		return 0
	}
	object = a.heap.Root(abi.Offset(f.Offset))
	a.refs = append(a.refs, len(a.entries))
	a.entries = append(a.entries, archiveEntry{store: store{abi.Offset(f.Offset), uint32(len(a.roots))}})
	a.roots = append(a.roots, object)
	return object
}

// addField adds a static field, and what its objects need: their classes, the other constants
// of their enums, and their strings' places in the table of interned ones.
func (a *archiver) addField(field *methodarea.Field) {
	a.objects.classes = append(a.objects.classes, field.Class())
	seen, needed := map[heap.Ref]bool{0: true}, map[*methodarea.Class]bool{}
	for pending := []heap.Ref{a.addStatic(field)}; len(pending) > 0; {
		object := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[object] {
			continue
		}
		seen[object] = true
		c := a.classOf(object)
		if a.vm.MirroredClass(object) != nil || !c.Element().IsPrimitive() && !a.vm.IsInBase(c.Element()) {
			panic(fmt.Sprintf("saved: the class library's %s.%s reaches a %s", field.Class().Name(), field.Name(), c.Name()))
		}
		if !needed[c] {
			needed[c], a.objects.classes = true, append(a.objects.classes, c)
			a.entries = append(a.entries, archiveEntry{stepNeeds, field.Class().Self, store{Value: uint32(c.Self)}})
		}
		if a.vm.Strings.Has(object) {
			a.roots = append(a.roots, object)
		}
		if c.Access.Has(classfile.AccEnum) && !a.enums[c] && !a.isSnapshot(object) {
			pending = append(pending, a.addEnum(c)...)
		}
		a.heap.WalkReferences(object, func(offset uint64) {
			value, _ := a.savedField(object, offset, a.heap.Load(object, uint32(offset)))
			pending = append(pending, value)
		})
	}
}

func (a *archiver) addEnum(c *methodarea.Class) (objects []heap.Ref) {
	a.enums[c] = true
	for i := range c.Fields() {
		if f := &c.Fields()[i]; f.IsStatic() {
			objects = append(objects, a.addStatic(f))
		}
	}
	a.entries = append(a.entries, archiveEntry{Step: stepInitialised, Class: c.Self})
	return objects
}

// savedField leaves out what the built-in loaders have of this run, and are given again.
func (a *archiver) savedField(holder heap.Ref, offset uint64, value heap.Ref) (heap.Ref, error) {
	isOwn := func(name string) bool { return uint64(a.classOf(holder).LibraryField(name).Offset) == offset }
	if super := a.classOf(holder).Super(); super != nil && super.Name() == "jdk/internal/loader/BuiltinClassLoader" &&
		slices.ContainsFunc([]string{"ucp", "resourceCache", "classLoaderValueMap"}, isOwn) {
		return 0, nil
	}
	return value, nil
}

// forgetNumber clears the VM's number for a loader or a module.
func (a *archiver) forgetNumber(original heap.Ref, saved []byte) error {
	if at := a.classOf(original).Injected; at != 0 {
		clear(saved[at:][:4])
	}
	return nil
}
