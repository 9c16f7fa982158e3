package vm

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/modules"
	"github.com/cortadovm/cortado/internal/vm/registry"
)

// Loader is the VM's side of a class loader. It is good while its ClassLoader is reachable.
type Loader struct {
	id      uint32
	unit    *unit
	trusted bool                                         // the bootstrap or the platform loader
	search  func(t *Thread, name string) (*Class, error) // see ReplaceSearch
	// classes are those that the loader has initiated the loading of, without arrays.
	// The registry's lock guards it.
	classes map[string]*Class
	modules *modules.Namespace
}

type loaderRegistry struct {
	// mu guards every loader's classes, every unit and the class hierarchy.
	mu sync.RWMutex
	registry.Table[Loader]
	units       registry.Table[unit]
	unitCount   atomic.Int64
	boot        *Loader
	application atomic.Uint32 // the number of the application class loader
	anyMortal   bool
	dead        []*unit
	counts      ClassCounts
}

// ClassCounts say how many classes have ever been loaded and unloaded.
type ClassCounts struct{ Loaded, Unloaded int64 }

// ClassCounts returns the VM's counts. The caller is a running thread.
func (vm *VM) ClassCounts() ClassCounts {
	vm.loaders.mu.RLock()
	defer vm.loaders.mu.RUnlock()
	return vm.loaders.counts
}

func (r *loaderRegistry) open(vm *VM) {
	r.boot = vm.newLoader(true, true)
	r.boot.classes = make(map[string]*Class, 512)
}

func (vm *VM) newLoader(trusted, permanent bool) *Loader {
	l := &Loader{trusted: trusted, classes: map[string]*Class{}}
	l.id, l.unit = vm.loaders.Add(l), vm.newUnit(l, permanent)
	l.modules = vm.modules.NewNamespace(l.id)
	vm.loaders.anyMortal = vm.loaders.anyMortal || !permanent
	return l
}

// isGone reports whether the loader with a number has just been unloaded, before the number is reused.
func (r *loaderRegistry) isGone(number uint32) bool { return r.At(number) == nil }

// BootLoader returns the bootstrap class loader.
func (vm *VM) BootLoader() *Loader { return vm.loaders.boot }

// IsBoot reports whether l is the bootstrap class loader.
func (l *Loader) IsBoot() bool { return l.unit.keeper == 0 }

// IsTrusted reports whether l is the bootstrap or the platform class loader.
func (l *Loader) IsTrusted() bool { return l.trusted }

// DefiningLoader returns the loader that defined a class.
func (vm *VM) DefiningLoader(c *Class) *Loader { return vm.loaders.At(c.State().Loader) }

// LoaderObject returns a loader's java.lang.ClassLoader, which is null for the bootstrap loader.
func (t *Thread) LoaderObject(l *Loader) heap.Ref {
	if l.IsBoot() {
		return 0
	}
	return t.heap.Root(l.unit.keeper)
}

// LoaderOf returns the loader of a java.lang.ClassLoader, or the bootstrap loader for
// null. Unless it fails, it moves no objects.
func (t *Thread) LoaderOf(object heap.Ref) (*Loader, error) {
	r := &t.vm.loaders
	if object == 0 {
		return r.boot, nil
	}
	c := t.ClassOf(object)
	number := heap.Field[uint32](t.heap, object, c.Injected)
	if id := atomic.LoadUint32(number); id != 0 {
		return r.At(id), nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if *number != 0 {
		return r.At(*number), nil
	}
	builtIn := func(name string) bool { return c.Trusted && c.Name() == "jdk/internal/loader/ClassLoaders$"+name }
	platform, application := builtIn("PlatformClassLoader"), builtIn("AppClassLoader")
	l := t.vm.newLoader(platform, platform || application)
	var err error
	if l.unit.keeper, err = t.newRoot(l.unit, object); err != nil {
		return nil, err
	}
	if application {
		r.application.CompareAndSwap(0, l.id)
	}
	atomic.StoreUint32(number, l.id)
	return l, nil
}

// FindLoaded returns the class that a loader has been recorded as initiating, or nil.
// The caller is a running thread.
func (vm *VM) FindLoaded(l *Loader, name string) *Class {
	vm.loaders.mu.RLock()
	defer vm.loaders.mu.RUnlock()
	return l.classes[name]
}

// BootClass loads a class or an array class with the bootstrap loader.
func (t *Thread) BootClass(name string) (*Class, error) { return t.LoadClass(t.vm.loaders.boot, name) }

// InitialisedBootClass is BootClass followed by Initialise.
func (t *Thread) InitialisedBootClass(name string) (*Class, error) {
	c, err := t.BootClass(name)
	if err != nil {
		return nil, err
	}
	return c, t.Initialise(c)
}

// LoadClass loads a class or an array class by its internal name (JVMS 5.3). A missing
// one is a NoClassDefFoundError.
func (t *Thread) LoadClass(l *Loader, name string) (*Class, error) {
	c, err := t.FindClass(l, name)
	switch {
	case t.Threw(err, ClassNotFoundException):
		return nil, t.ThrowCaused(NoClassDefFoundError, name, t.Catch())
	case err == nil && c == nil:
		return nil, t.Throw(NoClassDefFoundError, name)
	}
	return c, err
}

// FindClass is LoadClass that passes on a loader's ClassNotFoundException, and returns
// nil if the loader only has no answer. The caller keeps the loader alive.
func (t *Thread) FindClass(l *Loader, name string) (*Class, error) {
	if strings.HasPrefix(name, "[") {
		return t.findArrayClass(l, name)
	}
	if c := t.vm.FindLoaded(l, name); c != nil {
		return c, nil
	}
	for _, d := range t.defining {
		if d.loader == l && d.name == name && d.resolvingSupertypes {
			return nil, t.Throw(ClassCircularityError, name)
		}
	}
	if l.IsBoot() {
		return t.loadBootClass(name)
	}
	if l.search != nil {
		return l.search(t, name)
	}
	if t.vm.delegatesToBoot(l, name) {
		if c, err := t.FindClass(t.vm.loaders.boot, name); err != nil {
			return nil, err
		} else if c != nil {
			return t.recordInitiated(l, c)
		}
	}
	return t.askLoader(l, name)
}

// delegatesToBoot reports whether a loader is sure to pass a name straight to the bootstrap
// loader, as the built-in ones do with the packages of its modules.
func (vm *VM) delegatesToBoot(l *Loader, name string) bool {
	return l.unit.permanent && vm.modules.Started.Load() && vm.bootModuleOf(methodarea.PackageOf(name)) != ""
}

func (t *Thread) findArrayClass(l *Loader, name string) (*Class, error) {
	if classfile.FieldEnd(name, 0) != len(name) || classfile.Dimensions(name) > classfile.MaxDimensions {
		return nil, nil
	}
	element := name[classfile.Dimensions(name):]
	c := t.vm.PrimitiveClass(classfile.KindOf(element))
	var err error
	if c == nil {
		c, err = t.FindClass(l, classfile.ClassNameOf(element))
	}
	for i := 0; i < classfile.Dimensions(name) && c != nil && err == nil; i++ {
		c, err = t.ArrayOf(c)
	}
	return c, err
}

// LoadType loads the type that a field descriptor, or V, names.
func (t *Thread) LoadType(l *Loader, descriptor string) (*Class, error) {
	switch descriptor[0] {
	case 'L':
		return t.LoadClass(l, descriptor[1:len(descriptor)-1])
	case '[':
		return t.LoadClass(l, descriptor)
	}
	return t.vm.PrimitiveClass(classfile.Kind(descriptor[0])), nil
}

// askLoader is JVMS 5.3.2. A loader that is not parallel capable is asked under its own monitor.
func (t *Thread) askLoader(l *Loader, name string) (c *Class, err error) {
	if Get[heap.Ref](t, t.LoaderObject(l), "parallelLockMap") == 0 {
		if err := t.MonitorEnter(t.LoaderObject(l)); err != nil {
			return nil, err
		}
		defer func() {
			if exitErr := t.MonitorExit(t.LoaderObject(l)); exitErr != nil {
				c, err = nil, exitErr
			}
		}()
		if c := t.vm.FindLoaded(l, name); c != nil {
			return c, nil
		}
	}
	binaryName, err := t.NewName(strings.ReplaceAll(name, "/", "."))
	if err != nil {
		return nil, err
	}
	mirror, err := t.CallVirtual(t.vm.known.loadClass, Object(t.LoaderObject(l)), Object(binaryName))
	if err != nil || mirror.Ref() == 0 {
		return nil, err
	}
	if c = t.MirroredClass(mirror.Ref()); c.Name() != name || c.IsHidden() || c.IsPrimitive() {
		return nil, nil
	}
	return t.recordInitiated(l, c)
}

// recordInitiated records l as an initiating loader of c, and returns the class that l
// has by that name: the first answer stands.
func (t *Thread) recordInitiated(l *Loader, c *Class) (*Class, error) {
	r := &t.vm.loaders
	r.mu.Lock()
	if known := l.classes[c.Name()]; known != nil {
		r.mu.Unlock()
		return known, nil
	}
	var err error
	other := t.vm.constraints.Admit(l.id, c)
	if other == nil {
		if err = t.keepAlive(l.unit, c); err == nil {
			l.classes[c.Name()] = c
		}
	}
	r.mu.Unlock()
	if other != nil {
		return nil, t.throwConstraintOnLoad(l, c, other)
	}
	return c, err
}
