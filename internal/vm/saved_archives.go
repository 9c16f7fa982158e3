package vm

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm/modules"
	"github.com/cortadovm/cortado/internal/vm/saved"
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

// InitialiseArchivedClasses readies the objects that a class has been given from the cache.
func (t *Thread) InitialiseArchivedClasses(c *Class) error {
	for needed := range t.vm.saved.NeededBy(c) {
		if err := t.Initialise(needed); err != nil {
			return err
		}
	}
	return nil
}

// archiveLibraryObjects saves the archives that the layer lacks. The module system has just
// started, and no code but the library's has run.
func (t *Thread) archiveLibraryObjects() (err error) {
	var a saved.Archives
	wantsCommon, wantsModules := t.vm.saved.WantsArchives()
	if wantsCommon && t.vm.options.changesCommonArchive() {
		return nil // the boot layer shares its objects
	}
	if wantsCommon {
		a.Common, err = t.archivedFields(commonArchive[:])
	}
	if err == nil && wantsModules && !t.vm.hasIncubatingModules() {
		if a.BootLayer, err = t.archivedFields(moduleArchive[:]); err == nil {
			err = t.archiveBootLayer()
		}
	}
	if err != nil || a.Common == nil && a.BootLayer == nil {
		return err
	}
	t.StopTheWorld(func() {
		named := t.vm.modules.Named()
		for _, m := range named {
			a.Modules = append(a.Modules, t.ModuleObject(m))
		}
		a.EncodeModules = func(places []heap.Ref) []byte { return modules.Encode(named, places) }
		t.vm.saved.RecordArchives(a)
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

// hasIncubatingModules reports whether making the boot layer printed a warning.
func (vm *VM) hasIncubatingModules() bool {
	return slices.ContainsFunc(vm.modules.Named(), func(m *Module) bool { return strings.HasPrefix(m.Name, "jdk.incubator.") })
}

// DefineArchivedModules makes the VM's side of the boot layer that came with the cache.
func (t *Thread) DefineArchivedModules() error {
	restored, err := t.vm.modules.Restore(t.vm.saved.ModuleTable(), t.adoptModule)
	if err != nil {
		return err
	}
	for _, m := range restored {
		t.bindModule(m)
	}
	return t.consumeModuleProperties()
}

// consumeModuleProperties removes what the library does when it makes the boot layer itself.
func (t *Thread) consumeModuleProperties() error {
	if _, given := t.vm.options.Property(addedModulesProperty); !given {
		return nil
	}
	name, err := t.NewString(addedModulesProperty)
	if err == nil {
		_, err = t.CallStatic("java/lang/System", "clearProperty", "(Ljava/lang/String;)Ljava/lang/String;", Object(name))
	}
	return err
}
