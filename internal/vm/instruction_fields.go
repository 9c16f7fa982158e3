package vm

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

func (t *Thread) resolveFieldAccess(m *Method, op classfile.Opcode, index classfile.Index) (*Field, error) {
	from := m.Class()
	f, err := t.ResolveField(from, index)
	if err != nil {
		return nil, err
	}
	static := op == classfile.OpGetstatic || op == classfile.OpPutstatic
	if f.IsStatic() != static {
		return f, t.Throwf(IncompatibleClassChangeError, "Expected %s field %s.%s",
			staticWord(static), classfile.JavaName(namedClass(from, index)), f.Name())
	}
	if f.IsFinal() && (op == classfile.OpPutfield || op == classfile.OpPutstatic) {
		err = t.checkFinalStore(m, f, index)
	}
	return f, err
}

func (t *Thread) linkFieldAccess(m *Method, op classfile.Opcode, index classfile.Index) (abi.Offset, error) {
	f, err := t.resolveFieldAccess(m, op, index)
	if err != nil {
		return 0, err
	}
	from := m.Class()
	link, value := from.FieldLink(index), abi.Offset(f.Offset)
	cell := &link.GetStatic
	switch op {
	case classfile.OpGetfield:
		cell = (*abi.Offset)(&link.Get)
	case classfile.OpPutfield:
		cell = (*abi.Offset)(&link.Put)
	case classfile.OpPutstatic:
		cell = &link.PutStatic
	default:
	}
	if op == classfile.OpPutfield || op == classfile.OpPutstatic {
		if f.IsVolatile() {
			value |= abi.PutVolatile
		}
		if f.IsFinal() && from.Major >= strictFinalVersion {
			cell = nil // the right to store belongs to the method, not to the constant
		}
	}
	if f.IsStatic() {
		return value, t.initialiseAndFill(f.Class(), cell, value)
	}
	if cell != nil {
		cell.Store(value)
	}
	return value, nil
}

// strictFinalVersion is the first class file version that stores to final fields only in initialisers.
const strictFinalVersion = 53

func staticWord(static bool) string {
	if static {
		return "static"
	}
	return "non-static"
}

func namedClass(from *Class, member classfile.Index) string {
	class, _, _ := from.Pool().MemberRef(member)
	return from.Pool().ClassName(class)
}

func (t *Thread) checkFinalStore(m *Method, f *Field, index classfile.Index) error {
	from, initialiser := m.Class(), "<init>"
	if f.IsStatic() {
		initialiser = "<clinit>"
	}
	var reason string
	switch {
	case f.Class() != from.Original():
		reason = fmt.Sprintf("class (%s) than the field's declaring class", from.ExternalName())
	case from.Major >= strictFinalVersion && m.Name() != initialiser:
		reason = fmt.Sprintf("method (%s) than the initializer method %s ", m.Name(), initialiser)
	default:
		return nil
	}
	return t.Throwf(IllegalAccessError, "Update to %s final field %s.%s attempted from a different %s",
		staticWord(f.IsStatic()), classfile.JavaName(namedClass(from, index)), f.Name(), reason)
}
