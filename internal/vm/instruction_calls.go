package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

func (t *Thread) resolveCall(from *Class, op classfile.Opcode, index classfile.Index) (m *Method, named *Class, err error) {
	if op == classfile.OpInvokestatic || op == classfile.OpInvokespecial {
		if err := t.checkDirectCallTag(from, index); err != nil {
			return nil, nil, err
		}
	}
	if m, named, err = t.ResolveMethod(from, index); err == nil {
		err = t.CheckStatic(op, named, m)
	}
	return m, named, err
}

func (t *Thread) linkCall(from *Class, op classfile.Opcode, index classfile.Index, cells func() abi.Offset) (abi.Offset, error) {
	link := from.MethodLink(index)
	if link.Appendix.Load() != 0 {
		return t.linkPolymorphicCall(from, index, cells())
	}
	m, named, err := t.resolveCall(from, op, index)
	switch {
	case err != nil:
		return 0, err
	case m.Traits.Has(methodarea.SignaturePolymorphic) && op != classfile.OpInvokespecial:
		return t.linkPolymorphicCall(from, index, cells())
	case op == classfile.OpInvokestatic:
		return m.Cells, t.initialiseAndFill(m.Class(), &link.Static, m.Cells)
	case op == classfile.OpInvokespecial:
		if m, err = t.SelectSpecial(from, named, m); err != nil {
			return 0, err
		}
		link.Special.Store(m.Cells)
		return m.Cells, nil
	}
	site := region.At[abi.CallSite](t.vm.space, cells())
	if op == classfile.OpInvokeinterface {
		site.Interface = named.Self
	}
	site.Method.Store(m.Self)
	return 0, nil
}

// checkDirectCallTag is ResolveMethod's check of the constant's kind, in the words that
// HotSpot has for the instructions that take either kind.
func (t *Thread) checkDirectCallTag(from *Class, index classfile.Index) error {
	class, name, descriptor := from.Pool().MemberRef(index)
	named, err := t.ResolveClass(from, class)
	if err != nil || from.Pool().Tag(index) == methodTag(named) {
		return err
	}
	return t.Throwf(IncompatibleClassChangeError, "Method '%s' must be %v constant",
		classfile.JavaMethod(named.ExternalName(), name, descriptor), methodTag(named))
}

// methodTag returns the kind of constant that names a class's methods.
func methodTag(c *Class) classfile.Tag {
	if c.IsInterface() {
		return classfile.TagInterfaceMethodref
	}
	return classfile.TagMethodref
}
