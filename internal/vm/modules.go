package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm/registry"
)

// Module is the VM's side of a run-time module (JVMS 5.3.6): what access control needs.
type Module struct {
	id     uint32
	loader *Loader
	object abi.Offset // the root of a named module's java.lang.Module

	// Name is empty for an unnamed module.
	Name, Version, Location string

	open         bool
	readsUnnamed bool
	reads        []*Module
	readsAgents  atomic.Bool
}

// modulePackage is a package of a named module.
type modulePackage struct {
	module             *Module
	toAll, toUnnamed   bool
	qualifiedExportees []*Module
}

type moduleRegistry struct {
	mu sync.RWMutex // guards modules, and the packages of loaders
	registry.Table[Module]
	boot    *Loader
	base    *Module
	started atomic.Bool // until then every class is in java.base and may use any other
}

const javaBase = "java.base"

func (r *moduleRegistry) open(boot *Loader) { r.boot, r.base = boot, r.newModule(boot, javaBase) }

func (r *moduleRegistry) newModule(l *Loader, name string) *Module {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := &Module{loader: l, Name: name}
	m.id = r.Add(m)
	return m
}

// moduleOf returns the module that a loader's classes in a package belong to.
func (r *moduleRegistry) moduleOf(l *Loader, pkg string) *Module {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if p := l.packages[pkg]; p != nil {
		return p.module
	}
	if l == r.boot && r.base.object == 0 {
		return r.base
	}
	return l.unnamed
}

// bootModuleOf returns the name of the bootstrap loader's module with a package, or "".
func (r *moduleRegistry) bootModuleOf(pkg string) string { return r.moduleOf(r.boot, pkg).Name }

func (r *moduleRegistry) forgetDead() {
	isDead := func(m *Module) bool { return m.loader.dead }
	for m := range r.All {
		if m.loader.dead {
			r.Remove(m.id)
			continue
		}
		m.reads = slices.DeleteFunc(m.reads, isDead)
		if m == m.loader.unnamed {
			for _, p := range m.loader.packages {
				p.qualifiedExportees = slices.DeleteFunc(p.qualifiedExportees, isDead)
			}
		}
	}
}

// ModuleOfClass returns the module of a class.
func (vm *VM) ModuleOfClass(c *Class) *Module { return vm.modules.At(c.State().Module) }

// IsNamed reports whether the module has a name.
func (m *Module) IsNamed() bool { return m.Name != "" }

// ModuleObject returns a module's java.lang.Module, which is null early in the boot.
func (t *Thread) ModuleObject(m *Module) heap.Ref {
	switch {
	case m.object != 0:
		return t.heap.Root(m.object)
	case m.loader.IsBoot():
		return 0
	}
	return Get[heap.Ref](t, t.LoaderObject(m.loader), "unnamedModule")
}

// ModuleOf returns the module of a java.lang.Module that is not null. Unless it fails, it
// moves no objects.
func (t *Thread) ModuleOf(object heap.Ref) (*Module, error) {
	if id := *heap.Field[uint32](t.heap, object, t.ClassOf(object).Injected); id != 0 {
		return t.vm.modules.At(id), nil
	}
	if Get[heap.Ref](t, object, "name") != 0 {
		return nil, t.Throw(IllegalArgumentException, "module is not valid")
	}
	l, err := t.LoaderOf(Get[heap.Ref](t, object, "loader"))
	if err != nil {
		return nil, err
	}
	return l.unnamed, nil
}

// ModuleDefinition describes a named module. Packages have internal names.
type ModuleDefinition struct {
	Open              bool
	Version, Location string
	Packages          []string
}

// DefineModule makes the VM's side of a named java.lang.Module.
func (t *Thread) DefineModule(object heap.Ref, d ModuleDefinition) error {
	r, name := &t.vm.modules, t.GoName(Get[heap.Ref](t, object, "name"))
	l, err := t.LoaderOf(Get[heap.Ref](t, object, "loader"))
	if err != nil {
		return err
	}
	if err := t.checkPackagesAreFree(l, name, d.Packages); err != nil {
		return err
	}
	root, err := t.newRoot(l.unit, object)
	if err != nil {
		return err
	}
	m := r.base
	if name != javaBase || !l.IsBoot() {
		m = r.newModule(l, name)
	}
	r.mu.Lock()
	m.object, m.open, m.Version, m.Location = root, d.Open, d.Version, d.Location
	packages := make([]modulePackage, len(d.Packages))
	for i, pkg := range d.Packages {
		packages[i].module, l.packages[pkg] = m, &packages[i]
	}
	r.mu.Unlock()
	*heap.Field[uint32](t.heap, object, t.ClassOf(object).Injected) = m.id
	if m == r.base {
		t.moveEarlyClassesInto(object)
	}
	return nil
}

func (t *Thread) checkPackagesAreFree(l *Loader, module string, packages []string) error {
	for _, pkg := range packages {
		if other := t.vm.modules.moduleOf(l, pkg); other.object != 0 && other.IsNamed() {
			return t.Throwf(IllegalStateException, "Package %s for module %s is already in another module, %s, defined to the class loader",
				classfile.JavaName(pkg), module, other.Name)
		}
	}
	return nil
}

// moveEarlyClassesInto gives the classes loaded before java.base was defined their module.
func (t *Thread) moveEarlyClassesInto(base heap.Ref) {
	t.vm.loaders.mu.Lock()
	defer t.vm.loaders.mu.Unlock()
	for _, classes := range [][]*Class{t.vm.loaders.boot.unit.classes, t.vm.known.primitives[:]} {
		for _, c := range classes {
			if c != nil {
				t.heap.Store(t.Mirror(c), t.vm.known.mirror.module, base)
			}
		}
	}
}

// SetBootUnnamedModule gives the bootstrap loader its unnamed java.lang.Module.
func (t *Thread) SetBootUnnamedModule(object heap.Ref) (err error) {
	boot := t.vm.loaders.boot
	boot.unnamed.object, err = t.newRoot(boot.unit, object)
	return err
}

// AddReads makes one module read another or, if to is nil, every unnamed one.
func (vm *VM) AddReads(from, to *Module) {
	vm.modules.mu.Lock()
	defer vm.modules.mu.Unlock()
	switch {
	case to == nil:
		from.readsUnnamed = true
	case !slices.Contains(from.reads, to):
		from.reads = append(from.reads, to)
	}
}

// Audience says who an export is for, when that is not one module.
type Audience int

// The audiences.
const (
	OneModule Audience = iota
	AllModules
	UnnamedModules
)

// AddExports exports a package, by its internal name. to is used only for OneModule.
func (t *Thread) AddExports(from *Module, pkg string, audience Audience, to *Module) error {
	if !from.IsNamed() || from.open {
		return nil
	}
	r := &t.vm.modules
	r.mu.Lock()
	p := from.loader.packages[pkg]
	found := p != nil && p.module == from
	switch {
	case !found:
	case audience == AllModules:
		p.toAll = true
	case audience == UnnamedModules:
		p.toUnnamed = true
	case !slices.Contains(p.qualifiedExportees, to):
		p.qualifiedExportees = append(p.qualifiedExportees, to)
	}
	r.mu.Unlock()
	if !found {
		return t.Throwf(IllegalArgumentException, "Package %s not found in from_module %s", classfile.JavaName(pkg), from.Name)
	}
	return nil
}

// canRead reports whether one module reads another.
func (r *moduleRegistry) canRead(from, to *Module) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return !from.IsNamed() || to == r.base || slices.Contains(from.reads, to) || from.readsUnnamed && !to.IsNamed()
}

// exports reports whether a module exports a package to another.
func (r *moduleRegistry) exports(from *Module, pkg string, to *Module) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if !from.IsNamed() || from.open {
		return true
	}
	p := from.loader.packages[pkg]
	return p != nil && (p.toAll || p.toUnnamed && !to.IsNamed() || slices.Contains(p.qualifiedExportees, to))
}

// IsInternal reports whether a class is the library's, in a package that programs cannot use.
func (vm *VM) IsInternal(c *Class) bool {
	return vm.DefiningLoader(c).trusted && !vm.modules.exports(vm.ModuleOfClass(c), c.Package(), vm.loaders.boot.unnamed)
}
