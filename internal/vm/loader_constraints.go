package vm

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm/constraints"
)

// violatedBy imposes the constraints of a descriptor shared by two classes, and returns
// a type that their loaders cannot agree on, as a Class constant would name it, or "".
func (vm *VM) violatedBy(descriptor string, a, b *Class) string {
	if a.State().Loader == b.State().Loader {
		return ""
	}
	for name, part := range constraints.Classes(descriptor) {
		if !vm.impose(name, vm.DefiningLoader(a), vm.DefiningLoader(b)) {
			return classfile.ClassNameOf(part)
		}
	}
	return ""
}

func (vm *VM) impose(name string, a, b *Loader) bool {
	vm.loaders.mu.Lock()
	defer vm.loaders.mu.Unlock()
	return vm.constraints.Impose(name, constraints.Party{Loader: a.id, Loaded: a.classes[name]}, constraints.Party{Loader: b.id, Loaded: b.classes[name]})
}

func (t *Thread) loaderNameOf(c *Class) string { return t.LoaderName(t.vm.DefiningLoader(c)) }

func (t *Thread) throwConstraintOnLoad(l *Loader, c, other *Class) error {
	return t.Throwf(LinkageError, "loader constraint violation: loader %s wants to load %s %s. "+
		"A different %s with the same name was previously loaded by %s. (%s)",
		t.LoaderName(l), kindName(c), c.ExternalName(), kindName(other), t.loaderNameOf(other), t.whereaboutsWithParent(other))
}

func (t *Thread) constrainField(from *Class, f *Field) error {
	holder := f.Class()
	name := classfile.JavaName(t.vm.violatedBy(f.Descriptor(), from, holder))
	if name == "" {
		return nil
	}
	return t.Throwf(LinkageError, "loader constraint violation: when resolving field \"%s\" of type %s, "+
		"the class loader %s of the current class, %s, and the class loader %s for the field's defining %s, %s, "+
		"have different Class objects for type %s (%s; %s)",
		f.Name(), name, t.loaderNameOf(from), from.ExternalName(), t.loaderNameOf(holder), kindName(holder),
		holder.ExternalName(), name, t.whereaboutsWithParent(from), t.whereaboutsWithParent(holder))
}

func (t *Thread) constrainMethod(from, named *Class, m *Method) error {
	holder := m.Class()
	name := t.vm.violatedBy(m.Descriptor(), from, holder)
	if name == "" {
		return nil
	}
	kind := "method"
	if named.IsInterface() {
		kind = "interface method"
	}
	return t.Throwf(LinkageError, "loader constraint violation: when resolving %s '%s' "+
		"the class loader %s of the current class, %s, and the class loader %s for the method's defining class, %s, "+
		"have different Class objects for the type %s used in the signature (%s; %s)",
		kind, classfile.JavaMethod(named.ExternalName(), m.Name(), m.Descriptor()), t.loaderNameOf(from), from.Name(),
		t.loaderNameOf(holder), holder.Name(), name,
		t.whereaboutsWithParent(from), t.whereaboutsWithParent(holder))
}

// constrainOverrides imposes the constraints of JVMS 5.4.2 on the methods that c selects.
func (t *Thread) constrainOverrides(c *Class) error {
	if c.IsInterface() || c.Super() == nil || t.vm.DefiningLoader(c).IsBoot() {
		return nil
	}
	for slot, cells := range c.Super().VTable() {
		if own := c.VTable()[slot]; own != cells {
			if err := t.constrainOverride(c, t.vm.area.MethodOfCells(own), t.vm.area.MethodOfCells(cells)); err != nil {
				return err
			}
		}
	}
	for super := range c.AllInterfaces() {
		for i := range super.Methods() {
			if above := &super.Methods()[i]; c.Select(above) != nil {
				if err := t.constrainOverride(c, c.Select(above), above); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (t *Thread) constrainOverride(c *Class, selected, above *Method) error {
	own, super := selected.Class(), above.Class()
	name := classfile.JavaName(t.vm.violatedBy(above.Descriptor(), own, super))
	switch {
	case name == "":
		return nil
	case super.IsInterface():
		return t.Throwf(LinkageError, "loader constraint violation in interface itable initialization for class %s: "+
			"when selecting method '%s' the class loader %s for super interface %s, and the class loader %s of the "+
			"selected method's %s, %s have different Class objects for the type %s used in the signature (%s; %s)",
			c.ExternalName(), javaMethod(above), t.loaderNameOf(super), super.ExternalName(), t.loaderNameOf(own),
			kindName(own), own.ExternalName(), name, t.whereaboutsWithParent(super), t.whereaboutsWithParent(own))
	}
	return t.Throwf(LinkageError, "loader constraint violation for class %s: when selecting overriding method '%s' "+
		"the class loader %s of the selected method's type %s, and the class loader %s for its super type %s "+
		"have different Class objects for the type %s used in the signature (%s; %s)",
		c.ExternalName(), javaMethod(selected), t.loaderNameOf(own), own.ExternalName(), t.loaderNameOf(super),
		super.ExternalName(), name, t.whereaboutsWithParent(own), t.whereaboutsWithParent(super))
}
