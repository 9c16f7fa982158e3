package vm

import (
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

// Some initialisers of the library skip their work if a static field already has its result.
// They ask for it with CDS.initializeFromArchive.
type archivedField struct{ class, field string }

var (
	// commonArchive is the same whatever the options.
	commonArchive = [...]archivedField{
		{"java/util/ImmutableCollections", "archivedObjects"},
		{"java/lang/Integer$IntegerCache", "archivedCache"},
		{"java/lang/Long$LongCache", "archivedCache"},
		{"java/lang/Character$CharacterCache", "archivedCache"},
		{"java/lang/Module$ArchivedData", "archivedData"},
		{"java/lang/module/Configuration", "EMPTY_CONFIGURATION"},
		{"java/lang/ModuleLayer", "EMPTY_LAYER"},
		{"java/util/jar/Attributes$Name", "KNOWN_NAMES"},
		{"sun/util/locale/BaseLocale", "constantBaseLocales"},
	}
	// moduleArchive is the boot layer and the built-in loaders.
	moduleArchive = [...]archivedField{
		{"jdk/internal/loader/ArchivedClassLoaders", "archivedClassLoaders"},
		{archivedBootLayer, "archivedBootLayer"},
	}
)

const archivedBootLayer = "jdk/internal/module/ArchivedBootLayer"

// archiveEntry is one step in restoring an archive.
type archiveEntry struct {
	Step  archiveStep
	Class abi.Offset
	savedStore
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

func (vm *VM) readArchives() (a archives) {
	l := vm.saved.layer
	a.common = region.Values[archiveEntry](l.First(recordArchive, 0))
	if key := vm.moduleKey(); key != 0 {
		a.modules, a.moduleTable = region.Values[archiveEntry](l.First(recordArchive, key)), l.First(recordModules, key)
	}
	return a
}

func (vm *VM) restoreArchives(a archives) {
	vm.saved.archives = a
	for _, entries := range [][]archiveEntry{a.common, a.modules} {
		for _, e := range entries {
			switch e.Step {
			case stepStore:
				vm.store([]savedStore{e.savedStore})
			case stepInitialised:
				vm.area.Class(e.Class).SetStage(methodarea.Initialised)
				vm.storeWhatAwaited(vm.area.Class(e.Class))
			case stepNeeds:
			}
		}
	}
}

// InitialiseArchivedClasses readies the objects that a class has been given from the cache.
func (t *Thread) InitialiseArchivedClasses(c *Class) error {
	for _, entries := range [][]archiveEntry{t.vm.saved.archives.common, t.vm.saved.archives.modules} {
		for _, e := range entries {
			if e.Step == stepNeeds && e.Class == c.Self {
				if err := t.Initialise(t.vm.area.Class(abi.Offset(e.Value))); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// archiveLibraryObjects saves the archives that the layer lacks. The module system has just
// started, and no code but the library's has run.
func (t *Thread) archiveLibraryObjects() error {
	vm, key := t.vm, t.vm.moduleKey()
	if !vm.saved.recording.Load() || !vm.mayRecordStart() {
		return nil
	}
	var common, bootLayer []*Field
	var err error
	// This option marks the module that stands for all unnamed ones, which the common archive has.
	_, enablesNativeAccess := vm.options.Property("jdk.module.enable.native.access.0")
	if len(vm.saved.archives.common) == 0 && !enablesNativeAccess {
		common, err = t.archivedFields(commonArchive[:])
	}
	if err == nil && len(vm.saved.archives.modules) == 0 && key != 0 && !vm.hasIncubatingModules() {
		if bootLayer, err = t.archivedFields(moduleArchive[:]); err == nil {
			err = t.archiveBootLayer()
		}
	}
	if err != nil || common == nil && bootLayer == nil {
		return err
	}
	t.StopTheWorld(func() {
		if l := vm.saved.layer; l == nil || l.Intact(layer.Heap, abi.HeapStart, l.Size(layer.Heap)) {
			t.recordArchives(common, bootLayer, key)
		}
	})
	return nil
}

func (t *Thread) archivedFields(names []archivedField) (fields []*Field, err error) {
	for _, name := range names {
		c, err := t.InitialisedBootClass(name.class)
		if err != nil {
			return nil, err
		}
		fields = append(fields, c.LibraryField(name.field))
	}
	return fields, nil
}

func (t *Thread) archiveBootLayer() error {
	bootLayer, err := t.CallStatic("java/lang/ModuleLayer", "boot", "()Ljava/lang/ModuleLayer;")
	if err == nil {
		_, err = t.CallStatic(archivedBootLayer, "archive", "(Ljava/lang/ModuleLayer;)V", bootLayer)
	}
	return err
}

// archiver gathers archives that share their objects.
type archiver struct {
	*Thread
	// roots are the values of reference stores, which have their numbers until they are placed.
	roots   []heap.Ref
	entries []archiveEntry
	refs    []int // the entries that store a root
	enums   map[*Class]bool
}

func (t *Thread) recordArchives(common, bootLayer []*Field, key uint32) {
	a := &archiver{Thread: t, enums: map[*Class]bool{}}
	for _, f := range common {
		a.addField(f)
	}
	commonEntries := len(a.entries)
	for _, f := range bootLayer {
		a.addField(f)
	}
	named, firstModule := t.vm.modules.Named(), len(a.roots)
	if bootLayer != nil {
		for _, m := range named {
			a.roots = append(a.roots, t.ModuleObject(m))
		}
	}
	places := t.vm.snapshot(a.roots, heap.SnapshotEditor{Field: a.savedField, Object: a.forgetNumber})
	for _, i := range a.refs {
		a.entries[i].Value = uint32(places[a.entries[i].Value])
	}
	const worth = 2_000_000
	if common != nil {
		record(&t.vm.saved, recordArchive, 0, 0, worth, a.entries[:commonEntries]...)
	}
	if bootLayer != nil {
		record(&t.vm.saved, recordModules, key, 0, 0, modules.Encode(named, places[firstModule:])...)
		record(&t.vm.saved, recordArchive, key, 0, worth, a.entries[commonEntries:]...)
	}
}

func (a *archiver) addStatic(f *Field) (object heap.Ref) {
	value := a.Load(f.Kind, uint64(f.Offset))
	if f.Kind != classfile.Reference {
		for _, s := range primitiveStores(f, value.word) {
			a.entries = append(a.entries, archiveEntry{savedStore: s})
		}
		return 0
	}
	a.refs = append(a.refs, len(a.entries))
	a.entries = append(a.entries, archiveEntry{savedStore: savedStore{abi.Offset(f.Offset), uint32(len(a.roots))}})
	a.roots = append(a.roots, value.Ref())
	return value.Ref()
}

// addField adds a static field, and what its objects need: their classes, the other constants
// of their enums, and their strings' places in the table of interned ones.
func (a *archiver) addField(field *Field) {
	vm := a.vm
	vm.saved.objects.classes = append(vm.saved.objects.classes, field.Class())
	seen, needed := map[heap.Ref]bool{0: true}, map[*Class]bool{}
	for pending := []heap.Ref{a.addStatic(field)}; len(pending) > 0; {
		object := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[object] {
			continue
		}
		seen[object] = true
		c := a.ClassOf(object)
		if c == vm.known.class || !c.Element().IsPrimitive() && !vm.isBaseClass(c.Element()) {
			panic(fmt.Sprintf("vm: the class library's %s.%s reaches a %s", field.Class().Name(), field.Name(), c.Name()))
		}
		if !needed[c] {
			needed[c], vm.saved.objects.classes = true, append(vm.saved.objects.classes, c)
			a.entries = append(a.entries, archiveEntry{stepNeeds, field.Class().Self, savedStore{Value: uint32(c.Self)}})
		}
		if vm.strings.Has(object) {
			a.roots = append(a.roots, object)
		}
		if c.Access.Has(classfile.AccEnum) && !a.enums[c] && !vm.isSnapshot(object) {
			pending = append(pending, a.addEnum(c)...)
		}
		a.heap.WalkReferences(object, func(offset uint64) {
			value, _ := a.savedField(object, offset, a.heap.Load(object, uint32(offset)))
			pending = append(pending, value)
		})
	}
}

func (a *archiver) addEnum(c *Class) (objects []heap.Ref) {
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
	isOwn := func(name string) bool { return uint64(a.FieldOffset(holder, name)) == offset }
	if super := a.ClassOf(holder).Super(); super != nil && super.Name() == "jdk/internal/loader/BuiltinClassLoader" &&
		slices.ContainsFunc([]string{"ucp", "resourceCache", "classLoaderValueMap"}, isOwn) {
		return 0, nil
	}
	return value, nil
}

// forgetNumber clears the VM's number for a loader or a module.
func (a *archiver) forgetNumber(original heap.Ref, saved []byte) error {
	if at := a.ClassOf(original).Injected; at != 0 {
		clear(saved[at:][:4])
	}
	return nil
}
