package vm

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// ResolveClass resolves a Class constant of from (JVMS 5.4.3.1).
func (t *Thread) ResolveClass(from *Class, index classfile.Index) (c *Class, err error) {
	cell := &from.ClassLink(index).Resolved
	if c = t.vm.area.Class(cell.Load()); c != nil {
		return c, nil
	}
	if err := t.repeatingFailure(from, uint32(index), func() error {
		if c, err = t.LoadClass(t.vm.DefiningLoader(from), from.Pool().ClassName(index)); err != nil {
			return err
		}
		return t.checkClassAccess(from, c)
	}); err != nil {
		return nil, err
	}
	cell.Store(c.Self)
	t.observeResolved(from, index)
	return c, nil
}

// ResolveField resolves a Fieldref of from (JVMS 5.4.3.2).
func (t *Thread) ResolveField(from *Class, index classfile.Index) (*Field, error) {
	cell := &from.FieldLink(index).Resolved
	if f := t.vm.area.Field(cell.Load()); f != nil {
		return f, nil
	}
	classIndex, name, descriptor := from.Pool().MemberRef(index)
	named, err := t.ResolveClass(from, classIndex)
	if err != nil {
		return nil, err
	}
	f, err := t.LinkField(from, named, methodarea.Sign(name, descriptor))
	if err == nil {
		cell.Store(f.Self)
		t.observeResolved(from, index)
	}
	return f, err
}

// LinkField finds a field through a class, for code in from. A nil from skips the access
// check and the loading constraints.
func (t *Thread) LinkField(from, named *Class, s methodarea.Signature) (*Field, error) {
	f := named.LookupField(s)
	if f == nil {
		return nil, t.Throwf(NoSuchFieldError, "Class %s does not have member field '%s %s'",
			named.ExternalName(), classfile.JavaType(s.Descriptor), s.Name)
	}
	if from == nil {
		return f, nil
	}
	from = from.Original()
	if err := t.checkFieldAccess(from, named, f); err != nil {
		return nil, err
	}
	return f, t.constrainField(from, f)
}

// ResolveMethod resolves a Methodref or an InterfaceMethodref of from (JVMS 5.4.3.3 and
// 5.4.3.4), and returns the class that it names too.
func (t *Thread) ResolveMethod(from *Class, index classfile.Index) (m *Method, named *Class, err error) {
	pool, cell := from.Pool(), &from.MethodLink(index).Resolved
	classIndex, name, descriptor := pool.MemberRef(index)
	if named, err = t.ResolveClass(from, classIndex); err != nil {
		return nil, nil, err
	}
	// The cell of a signature polymorphic method has its adapter, which another thread may have just linked.
	if m = t.vm.area.Method(cell.Load()); m != nil && profile.PolymorphismOf(&pool, index) == profile.NotPolymorphic {
		return m, named, nil
	}
	switch wantsInterface := pool.Tag(index) == classfile.TagInterfaceMethodref; {
	case named.IsInterface() && !wantsInterface:
		return nil, nil, t.Throwf(IncompatibleClassChangeError, "Found interface %s, but class was expected", named.ExternalName())
	case wantsInterface && !named.IsInterface():
		return nil, nil, t.Throwf(IncompatibleClassChangeError, "Found class %s, but interface was expected", named.ExternalName())
	}
	if m, err = t.LinkMethod(from, named, methodarea.Sign(name, descriptor)); err != nil {
		return nil, nil, err
	}
	if !m.Traits.Has(methodarea.SignaturePolymorphic) {
		cell.Store(m.Self)
		t.observeResolved(from, index)
	}
	return m, named, nil
}

// LinkMethod finds a method through a class or an interface, for code in from. A nil from
// skips the access check and the loading constraints.
func (t *Thread) LinkMethod(from, named *Class, s methodarea.Signature) (*Method, error) {
	m := named.LookupMethod(s)
	if m == nil {
		return nil, t.throwNoSuchMethod(named, s)
	}
	if s.Name == "<init>" && m.Class() != named {
		return nil, t.Throwf(NoSuchMethodError, "%s: method '%s' not found", named.ExternalName(), classfile.JavaMethod("", s.Name, s.Descriptor))
	}
	if from == nil {
		return m, nil
	}
	from = from.Original()
	if err := t.checkMethodAccess(from, named, m); err != nil {
		return nil, err
	}
	return m, t.constrainMethod(from, named, m)
}

// CheckStatic throws IncompatibleClassChangeError unless a method suits an invoke instruction.
func (t *Thread) CheckStatic(op classfile.Opcode, named *Class, m *Method) error {
	if m.IsStatic() == (op == classfile.OpInvokestatic) {
		return nil
	}
	expectation := "Expecting non-static"
	if op == classfile.OpInvokestatic {
		expectation = "Expected static"
	} else if named.IsInterface() {
		expectation = "Expected instance not static"
	}
	return t.Throwf(IncompatibleClassChangeError, "%s method '%s'", expectation, javaMethod(m))
}
