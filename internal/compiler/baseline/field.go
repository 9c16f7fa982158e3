package baseline

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/methodarea"
)

func (c *Compiler) accessField(op classfile.Opcode, index classfile.Index) {
	static := op == classfile.OpGetstatic || op == classfile.OpPutstatic
	put := op == classfile.OpPutstatic || op == classfile.OpPutfield
	kind, own := classfile.KindOf(c.pool.Descriptor(index)), c.ownField(index, static, put)
	if own == nil {
		cells := [...]int32{abi.FieldLinkGetStatic, abi.FieldLinkPutStatic, abi.FieldLinkGet, abi.FieldLinkPut}
		c.linked(c.linkCell(index, cells[op-classfile.OpGetstatic]))
	}
	base := c.depth
	if put {
		base -= kind.Slots()
	}
	object := asm.NoReg
	if !static {
		base--
		object = c.object(base)
	}
	switch {
	case !put:
		c.depth = base
		c.pushLoaded(kind, c.fieldAddress(own, object))
		c.Fence(asm.Acquire)
		return
	case own != nil:
		c.putOwn(own, object)
	default:
		c.putLinked(kind, object)
	}
	c.depth = base
}

// fieldAddress returns where a field is; object is NoReg for a static one. Unless it is the
// class's own, Result has its offset, and is left with its distance from the base.
func (c *Compiler) fieldAddress(own *methodarea.Field, object asm.Reg) asm.Mem {
	switch {
	case own != nil && object == asm.NoReg:
		return c.Global(abi.Offset(own.Offset))
	case own != nil:
		return c.Field(object, int32(own.Offset))
	case object != asm.NoReg:
		c.LoadAddress(asm.W64, c.Regs.Result, asm.Indexed(c.Regs.Result, object, abi.ObjectAlignment, 0))
	}
	return c.Within(c.Regs.Result, 0)
}

func (c *Compiler) pushLoaded(kind classfile.Kind, from asm.Mem) {
	dst := c.workRegister(c.depth)
	c.Extend(kind, dst, asm.M(from))
	c.pushRegister(kind, dst)
}

// storeTop stores the value on top of the stack in a field or an element, and reports
// whether a card must be marked.
func (c *Compiler) storeTop(kind classfile.Kind, to asm.Mem) (mayBeObject bool) {
	w, slot := emit.StoredWidth(kind), c.depth-kind.Slots()
	src := c.storable(w, slot, c.workRegister(slot))
	if kind == classfile.Boolean && src.IsImm() {
		src = asm.Imm(src.Imm() & 1)
	} else if kind == classfile.Boolean {
		c.narrow(kind, src.Reg())
	}
	c.Store(w, to, src)
	return kind == classfile.Reference && !src.IsImm()
}

func (c *Compiler) putOwn(field *methodarea.Field, object asm.Reg) {
	if field.IsVolatile() {
		c.Fence(asm.Release)
	}
	if c.storeTop(field.Kind, c.fieldAddress(field, object)) {
		if field.IsStatic() {
			c.MarkRootCard(abi.Offset(field.Offset))
		} else {
			c.MarkFieldCard(object, int32(field.Offset), object)
		}
	}
	if field.IsVolatile() {
		c.Fence(asm.Full)
	}
}

// putLinked stores to the field whose link cell is in Result.
func (c *Compiler) putLinked(kind classfile.Kind, object asm.Reg) {
	offset, cell, done := c.Regs.Result, c.Regs.Scratch, c.NewNearLabel()
	c.Move(asm.W32, cell, asm.R(offset))
	c.Binary(asm.And, asm.W32, offset, offset, asm.Imm(abi.PutVolatile-1))
	c.Fence(asm.Release)
	if c.storeTop(kind, c.fieldAddress(nil, object)) {
		c.MarkCard(offset)
	}
	c.Branch(asm.GreaterEqual, asm.W32, asm.R(cell), asm.Imm(0), done) // PutVolatile is the sign
	c.Fence(asm.Full)
	c.Bind(done)
}
