package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

// Module is the VM's side of a java.lang.Module.
type Module = modules.Module

// Modules returns the VM's module graph.
func (vm *VM) Modules() *modules.Graph { return &vm.modules }

// ModuleOfClass returns the module of a class.
func (vm *VM) ModuleOfClass(c *Class) *Module { return vm.modules.At(c.State().Module) }

// bootModuleOf returns the name of the bootstrap loader's module with a package, or "".
func (vm *VM) bootModuleOf(pkg string) string {
	return vm.modules.Of(vm.loaders.boot.modules, pkg).Name
}

func (vm *VM) loaderOfModule(m *Module) *Loader { return vm.loaders.At(m.Namespace.Loader) }

// ModuleObject returns a module's java.lang.Module, which is null early in the boot.
func (t *Thread) ModuleObject(m *Module) heap.Ref {
	if m.Object != 0 {
		return t.heap.Root(m.Object)
	}
	if l := t.vm.loaderOfModule(m); !l.IsBoot() {
		return Get[heap.Ref](t, t.LoaderObject(l), "unnamedModule")
	}
	return 0
}

// moduleNumber views the ID that the VM keeps in a named java.lang.Module.
func (t *Thread) moduleNumber(object heap.Ref) *uint32 {
	return heap.Field[uint32](t.heap, object, t.ClassOf(object).Injected)
}

// ModuleOf returns the module of a java.lang.Module that is not null. Unless it fails, it
// moves no objects.
func (t *Thread) ModuleOf(object heap.Ref) (*Module, error) {
	if id := *t.moduleNumber(object); id != 0 {
		return t.vm.modules.At(id), nil
	}
	if Get[heap.Ref](t, object, "name") != 0 {
		return nil, t.Throw(IllegalArgumentException, "module is not valid")
	}
	l, err := t.LoaderOf(Get[heap.Ref](t, object, "loader"))
	if err != nil {
		return nil, err
	}
	return l.modules.Unnamed, nil
}

// DefineModule makes the VM's side of a named java.lang.Module.
func (t *Thread) DefineModule(object heap.Ref, d modules.Definition) error {
	namespace, root, err := t.adoptModule(object)
	if err != nil {
		return err
	}
	m, err := t.vm.modules.Define(namespace, root, d)
	if err != nil {
		return t.Throw(IllegalStateException, err.Error())
	}
	t.bindModule(m)
	return nil
}

// adoptModule makes a java.lang.Module last as long as its loader.
func (t *Thread) adoptModule(object heap.Ref) (*modules.Namespace, abi.Offset, error) {
	l, err := t.LoaderOf(Get[heap.Ref](t, object, "loader"))
	if err != nil {
		return nil, 0, err
	}
	root, err := t.newRoot(l.unit, object)
	return l.modules, root, err
}

// bindModule lets a new module's object find it. The classes loaded before java.base was
// defined get their module now.
func (t *Thread) bindModule(m *Module) {
	object := t.ModuleObject(m)
	if *t.moduleNumber(object) = m.ID; m != t.vm.modules.Base() {
		return
	}
	t.vm.loaders.mu.Lock()
	defer t.vm.loaders.mu.Unlock()
	for _, classes := range [][]*Class{t.vm.loaders.boot.unit.classes, t.vm.known.primitives[:]} {
		for _, c := range classes {
			if c != nil {
				t.heap.Store(t.Mirror(c), t.vm.known.mirror.module, object)
			}
		}
	}
}

// SetBootUnnamedModule gives the bootstrap loader its unnamed java.lang.Module.
func (t *Thread) SetBootUnnamedModule(object heap.Ref) (err error) {
	boot := t.vm.loaders.boot
	boot.modules.Unnamed.Object, err = t.newRoot(boot.unit, object)
	return err
}

// IsInternal reports whether a class is the library's, in a package that programs cannot use.
func (vm *VM) IsInternal(c *Class) bool {
	return vm.DefiningLoader(c).trusted && !vm.inExportedPackage(c)
}

// inExportedPackage reports whether a class's package is exported to code on the class path.
func (vm *VM) inExportedPackage(c *Class) bool {
	return vm.modules.Exports(vm.ModuleOfClass(c), c.Package(), vm.loaders.boot.modules.Unnamed)
}
