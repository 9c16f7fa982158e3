package vm

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// linkInstruction links the instruction that a baseline frame is at, fills its cells if
// later executions may skip this, and returns the value that it is to use.
func (t *Thread) linkInstruction(f machineFrame) (uint64, error) {
	m, site := t.vm.area.Method(f.blob.Method), f.site()
	from, in := m.Class(), classfile.Decode(m.Code().Bytecode, int(site.BCI))
	var value abi.Offset
	var err error
	switch index := in.Index(); in.Op {
	case classfile.OpLdc, classfile.OpLdcW, classfile.OpLdc2W:
		constant, err := t.Constant(from, index)
		if err == nil {
			t.observeResolved(from, index)
		}
		return constant.word, err
	case classfile.OpGetfield, classfile.OpPutfield, classfile.OpGetstatic, classfile.OpPutstatic:
		value, err = t.linkFieldAccess(m, in.Op, index)
	case classfile.OpInvokedynamic:
		if value, err = t.linkDynamicCall(from, index, t.siteCells(f, m, site)); err == nil {
			t.observeResolved(from, index)
		}
	case classfile.OpInvokestatic, classfile.OpInvokespecial, classfile.OpInvokevirtual, classfile.OpInvokeinterface:
		value, err = t.linkCall(from, in.Op, index, func() abi.Offset { return t.siteCells(f, m, site) })
	default:
		value, err = t.linkClassUse(from, in.Op, index)
	}
	return uint64(value), err
}

// siteCells returns the offset of an instruction's own cells.
func (t *Thread) siteCells(f machineFrame, m *Method, site *code.Site) abi.Offset {
	if site.Cells != code.FarCells {
		return f.blob.Profile + 4*abi.Offset(site.Cells)
	}
	if epoch := t.vm.collections.count.Load(); t.far == nil || t.far.method != m || t.far.epoch != epoch {
		t.far = &farCells{m, epoch, map[int]abi.Offset{}}
		pool := m.Class().Pool()
		for far := range profile.Sites(&pool, m.Code().Bytecode) {
			t.far.at[far.BCI] = far.At
		}
	}
	return f.blob.Profile + t.far.at[int(site.BCI)]
}

// farCells is the layout of one huge method's profile, so that its thousands of sites do not
// each search for their place. A collection may unload the method, and so ends it.
type farCells struct {
	method *Method
	epoch  uint64
	at     map[int]abi.Offset // by bytecode index
}

func (t *Thread) resolveClassUse(from *Class, op classfile.Opcode, index classfile.Index) (*Class, error) {
	c, err := t.ResolveClass(from, index)
	if err == nil && op == classfile.OpNew && c.IsAbstract() {
		err = t.Throw(InstantiationError, c.ExternalName())
	}
	return c, err
}

func (t *Thread) linkClassUse(from *Class, op classfile.Opcode, index classfile.Index) (abi.Offset, error) {
	c, err := t.resolveClassUse(from, op, index)
	if err != nil {
		return 0, err
	}
	switch link := from.ClassLink(index); op {
	case classfile.OpNew:
		return c.Self, t.initialiseAndFill(c, &link.New, c.Self)
	case classfile.OpAnewarray:
		if c, err = t.ArrayOf(c); err != nil {
			return 0, err
		}
		link.Array.Store(c.Self)
	default:
	}
	return c.Self, nil
}

// initialiseAndFill initialises a class, and fills a cell once no thread needs to wait for that.
func (t *Thread) initialiseAndFill(c *Class, cell *abi.Offset, value abi.Offset) error {
	if err := t.Initialise(c); err != nil {
		return err
	}
	if cell != nil && c.Stage() == methodarea.Initialised {
		cell.Store(value)
	}
	return nil
}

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
