package vm

import (
	"strings"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

func loadCell(cell *abi.Offset) abi.Offset { return abi.Offset(atomic.LoadUint32((*uint32)(cell))) }

func storeCell(cell *abi.Offset, value abi.Offset) {
	atomic.StoreUint32((*uint32)(cell), uint32(value))
}

// ResolveClass resolves a Class constant of from (JVMS 5.4.3.1).
func (t *Thread) ResolveClass(from *Class, index classfile.Index) (c *Class, err error) {
	cell := &from.ClassLink(index).Resolved
	if c = t.vm.area.Class(loadCell(cell)); c != nil {
		return c, nil
	}
	if err := t.repeatingFailure(from, uint32(index), func() error {
		if c, err = t.LoadClass(t.vm.DefiningLoader(from), from.Pool().ClassName(index)); err != nil {
			return err
		}
		return t.CheckClassAccess(from, c)
	}); err != nil {
		return nil, err
	}
	storeCell(cell, c.Self)
	return c, nil
}

// ResolveField resolves a Fieldref of from (JVMS 5.4.3.2).
func (t *Thread) ResolveField(from *Class, index classfile.Index) (*Field, error) {
	cell := &from.FieldLink(index).Resolved
	if f := t.vm.area.Field(loadCell(cell)); f != nil {
		return f, nil
	}
	classIndex, name, descriptor := from.Pool().MemberRef(index)
	named, err := t.ResolveClass(from, classIndex)
	if err != nil {
		return nil, err
	}
	f, err := t.LinkField(from, named, methodarea.Sign(name, descriptor))
	if err == nil {
		storeCell(cell, f.Self)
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
	if m = t.vm.area.Method(loadCell(cell)); m != nil {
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
		storeCell(cell, m.Self)
	}
	return m, named, nil
}

// LinkMethod finds a method through a class or an interface, for code in from. A nil from
// skips the access check and the loading constraints.
func (t *Thread) LinkMethod(from, named *Class, s methodarea.Signature) (*Method, error) {
	m := named.LookupMethod(s)
	if m == nil || s.Name == "<init>" && m.Class() != named {
		return nil, t.throwNoSuchMethod(named, s)
	}
	if from == nil {
		return m, nil
	}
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
	expectation := "Expected instance not static"
	switch op {
	case classfile.OpInvokestatic:
		expectation = "Expected static"
	case classfile.OpInvokevirtual:
		expectation = "Expecting non-static"
	default:
	}
	return t.Throwf(IncompatibleClassChangeError, "%s method '%s'", expectation,
		classfile.JavaMethod(named.ExternalName(), m.Name(), m.Descriptor()))
}

// SelectSpecial returns the method that an invokespecial in from runs (JVMS 6.5).
func (t *Thread) SelectSpecial(from, named *Class, resolved *Method) (*Method, error) {
	if resolved.IsConstructor() {
		return resolved, nil
	}
	selected := resolved
	if !named.IsInterface() && from != named && from.IsSubtypeOf(named) {
		named = from.Super()
		selected = named.LookupMethod(resolved.Signature())
		if err := t.CheckStatic(classfile.OpInvokespecial, named, selected); err != nil {
			return nil, err
		}
	}
	if selected.Class().IsInterface() && selected.Class() != named {
		if _, conflict := named.SelectDefault(resolved.Signature()); conflict {
			return nil, t.throwConflict(named, resolved)
		}
	}
	if selected.IsAbstract() {
		return nil, t.Throwf(AbstractMethodError, "'%s'", classfile.JavaMethod(named.ExternalName(), selected.Name(), selected.Descriptor()))
	}
	return selected, nil
}

// Select returns the method that a virtual or interface call runs on a class, or throws
// what JVMS 6.5 says.
func (t *Thread) Select(receiver *Class, resolved *Method) (*Method, error) {
	selected := receiver.Select(resolved)
	if selected == nil {
		if !receiver.IsSubtypeOf(resolved.Class()) {
			return nil, t.throwNotImplemented(receiver, resolved.Class())
		}
		m, conflict := receiver.SelectForInterface(resolved)
		if conflict {
			return nil, t.throwConflict(receiver, resolved)
		}
		return nil, t.Throwf(IllegalAccessError, "'%s'", classfile.JavaMethod(receiver.ExternalName(), m.Name(), m.Descriptor()))
	}
	if selected.IsAbstract() {
		return nil, t.throwAbstractMethod(receiver, resolved, selected)
	}
	return selected, nil
}

func (t *Thread) throwConflict(c *Class, resolved *Method) error {
	var candidates []string
	for _, m := range c.MaximallySpecific(resolved.Signature()) {
		candidates = append(candidates, m.Class().Name()+"."+m.Name())
	}
	return t.Throw(IncompatibleClassChangeError, "Conflicting default methods: "+strings.Join(candidates, " "))
}

// throwFailedCall explains a call that reached an abstract method or, with nil, a slot
// whose selection failed. The receiver is still in the thread block.
func (t *Thread) throwFailedCall(reached *Method) error {
	receiver, resolved := t.ClassOf(abi.Ref(t.block.Args[0])), reached
	if caller, ok := t.innermost(); ok {
		c, in := caller.Method.Class(), classfile.Decode(caller.Method.Code().Bytecode, caller.BCI)
		if in.Op == classfile.OpInvokevirtual || in.Op == classfile.OpInvokeinterface {
			named := t.vm.area.Method(c.MethodLink(in.Index()).Resolved)
			if named != nil && !named.IsStatic() && receiver.IsSubtypeOf(named.Class()) && receiver.Select(named) == reached {
				resolved = named
			}
		}
	}
	if resolved == nil {
		return t.Throwf(IncompatibleClassChangeError, "Class %s has no method that this call can select", receiver.ExternalName())
	}
	if _, err := t.Select(receiver, resolved); err != nil {
		return err
	}
	return t.throwAbstractMethod(nil, resolved, resolved)
}
