package vm

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// SelectSpecial returns the method that an invokespecial in from runs (JVMS 6.5).
func (t *Thread) SelectSpecial(from, named *Class, resolved *Method) (*Method, error) {
	if resolved.IsConstructor() {
		return resolved, nil
	}
	selected, from := resolved, from.Original()
	if !named.IsInterface() && !resolved.Traits.Has(methodarea.SignaturePolymorphic) && from != named && from.IsSubtypeOf(named) {
		named = from.Super()
		selected = inheritedInstanceMethod(named, resolved.Signature())
	}
	if selected.Class().IsInterface() && selected.Class() != named {
		if _, conflict := named.SelectDefault(resolved.Signature()); conflict {
			return nil, t.throwConflict(named, resolved)
		}
	}
	if selected.IsAbstract() {
		return nil, t.Throwf(AbstractMethodError, "'%s'", javaMethod(selected))
	}
	return selected, nil
}

// inheritedInstanceMethod finds a method that c is known to have, passing over static ones.
func inheritedInstanceMethod(c *Class, s methodarea.Signature) *Method {
	for holder := c; holder != nil; holder = holder.Super() {
		if m := holder.DeclaredMethod(s); m != nil && !m.IsStatic() {
			return m
		}
	}
	m, _ := c.SelectDefault(s)
	return m
}

// Select returns the method that a virtual or interface call runs on a class, or throws
// what JVMS 6.5 says.
func (t *Thread) Select(receiver *Class, resolved *Method) (*Method, error) {
	selected := receiver.Select(resolved)
	if selected == nil {
		if !receiver.IsSubtypeOf(resolved.Class()) {
			return nil, t.ThrowNotImplemented(receiver, resolved.Class())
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
//
// One such call is sound, and is sent on instead: an invokevirtual that resolved to an
// interface's method may select one that is not public, which interface tables leave out.
func (t *Thread) throwFailedCall(reached *Method) error {
	receiver, resolved := t.ClassOf(abi.Ref(t.block.Args[0])), reached
	op, named := t.currentCall()
	if named != nil && receiver.IsSubtypeOf(named.Class()) && receiver.Select(named) == reached {
		resolved = named
	}
	if resolved == nil {
		// The call came through a method handle.
		if resolved = unselectable(receiver); resolved == nil {
			return t.Throwf(IncompatibleClassChangeError, "Class %s has no method that this call can select", receiver.ExternalName())
		}
	}
	if reached == nil && op == classfile.OpInvokevirtual {
		if m, conflict := receiver.SelectForInterface(resolved); m.IsAbstract() {
			return t.throwAbstractMethod(receiver, resolved, m)
		} else if !conflict {
			t.block.Callee = m.Cells
			return nil
		}
	}
	if _, err := t.Select(receiver, resolved); err != nil {
		return err
	}
	return t.throwAbstractMethod(nil, resolved, resolved)
}

// currentCall returns the innermost frame's opcode, and the method that it resolved if it dispatches on a receiver.
func (t *Thread) currentCall() (classfile.Opcode, *Method) {
	caller, ok := t.innermost()
	if !ok || !caller.Method.HasCode() {
		return classfile.OpNop, nil
	}
	in := classfile.Decode(caller.Method.Code().Bytecode, caller.BCI)
	if in.Op == classfile.OpInvokestatic && caller.Method.Class().Trusted {
		if _, name, _ := caller.Method.Class().Pool().MemberRef(in.Index()); name == "linkToVirtual" {
			return classfile.OpInvokevirtual, nil // on behalf of a method handle
		}
	}
	if in.Op == classfile.OpInvokevirtual || in.Op == classfile.OpInvokeinterface {
		if m := t.vm.area.Method(caller.Method.Class().MethodLink(in.Index()).Resolved); m != nil && !m.IsStatic() {
			return in.Op, m
		}
	}
	return in.Op, nil
}

// unselectable returns the interface method for which selection fails on c, or nil if methods of several signatures do.
func unselectable(c *Class) (found *Method) {
	for super := range c.AllInterfaces() {
		for i := range super.Methods() {
			if m := &super.Methods()[i]; c.Select(m) == nil {
				if found != nil && found.Signature() != m.Signature() {
					return nil
				}
				found = m
			}
		}
	}
	return found
}
