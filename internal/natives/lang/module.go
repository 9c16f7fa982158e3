package lang

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

//java:static java/lang/Module.defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V
func defineModule(t *vm.Thread, module heap.Ref, open bool, version, location, packages heap.Ref) error {
	d := modules.Definition{
		Name: t.GoName(vm.Get[heap.Ref](t, module, "name")), Open: open, Version: t.GoString(version), Location: t.GoString(location),
	}
	if !packages.IsNull() {
		d.Packages = make([]string, t.Length(packages))
		for i, name := range vm.Elements[heap.Ref](t, packages) {
			d.Packages[i] = internalName(t, name)
		}
	}
	return t.DefineModule(module, d)
}

// modulePair returns the VM's side of two modules, of which the second may be null.
func modulePair(t *vm.Thread, first, second heap.Ref) (from, to *vm.Module, err error) {
	if from, err = t.ModuleOf(first); err == nil && !second.IsNull() {
		to, err = t.ModuleOf(second)
	}
	return from, to, err
}

//java:static java/lang/Module.addReads0(Ljava/lang/Module;Ljava/lang/Module;)V
func addReads(t *vm.Thread, reader, read heap.Ref) error {
	from, to, err := modulePair(t, reader, read)
	if err == nil {
		t.VM().Modules().AddReads(from, to)
	}
	return err
}

func export(t *vm.Thread, exporter, pkg heap.Ref, audience modules.Audience, user heap.Ref) error {
	from, to, err := modulePair(t, exporter, user)
	if err == nil && !t.VM().Modules().AddExports(from, internalName(t, pkg), audience, to) {
		err = t.Throwf(vm.IllegalArgumentException, "Package %s not found in from_module %s", t.GoString(pkg), from.Name)
	}
	return err
}

//java:static java/lang/Module.addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V
func addExports(t *vm.Thread, from, pkg, to heap.Ref) error {
	return export(t, from, pkg, modules.ToOne, to)
}

//java:static java/lang/Module.addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V
func addExportsToAll(t *vm.Thread, from, pkg heap.Ref) error {
	return export(t, from, pkg, modules.ToAll, 0)
}

//java:static java/lang/Module.addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V
func addExportsToAllUnnamed(t *vm.Thread, from, pkg heap.Ref) error {
	return export(t, from, pkg, modules.ToUnnamed, 0)
}
