package baseline

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

const (
	booleanTypeCode = 4 // of newarray
	// smallIndex bounds the constant indices whose element's offset fits a displacement.
	smallIndex = 1 << 24
)

func (c *Compiler) arrayLength() {
	array := c.object(c.depth - 1)
	c.depth--
	c.pushLoaded(classfile.Int, c.Field(array, abi.ArrayLength))
}

// checkElement loads the array in a slot and the index above it, and checks both.
func (c *Compiler) checkElement(slot int) (array asm.Reg, index asm.Operand) {
	array = c.object(slot)
	length := asm.M(c.Field(array, abi.ArrayLength))
	if v := c.value(slot + 1); v.place == isConstant && v.bits < smallIndex {
		index = asm.Imm(int32(v.bits))
		if v.bits < c.value(slot).bits {
			return array, index
		}
	} else {
		index = asm.R(c.register(asm.W32, slot+1))
	}
	c.Branch(asm.BelowEqual, asm.W32, length, index, c.slowCall(c.service(abi.ServiceThrowIndex), 0, index, length))
	return array, index
}

// elementAddress may use the Result register.
func (c *Compiler) elementAddress(kind classfile.Kind, array asm.Reg, index asm.Operand) asm.Mem {
	if index.IsImm() {
		return c.Field(array, abi.ArrayData+index.Imm()*int32(kind.Size()))
	}
	c.LoadAddress(asm.W64, c.Regs.Result, c.Field(array, 0))
	return asm.Indexed(c.Regs.Result, index.Reg(), uint8(kind.Size()), abi.ArrayData)
}

func (c *Compiler) loadElement(kind classfile.Kind) {
	array, index := c.checkElement(c.depth - 2)
	c.depth -= 2
	c.pushLoaded(kind, c.elementAddress(kind, array, index))
}

func (c *Compiler) storeElement(kind classfile.Kind) {
	top := c.depth - kind.Slots()
	base := top - 2
	array, index := c.checkElement(base)
	switch stored := c.value(top); {
	case stored.place == isConstant && stored.bits <= 1: // null, or a fit for both bytes and booleans
	case kind == classfile.Reference:
		c.storeReference(array, index)
		c.depth = base
		return
	case kind == classfile.Byte:
		c.storeByteOrBoolean(array, index)
		c.depth = base
		return
	}
	c.storeTop(kind, c.elementAddress(kind, array, index))
	c.depth = base
}

func (c *Compiler) storeReference(array asm.Reg, index asm.Operand) {
	top := c.depth - 1
	c.copyTo(asm.W32, c.Regs.Scratch, top)
	c.Move(asm.W32, c.Regs.Temps[0], asm.R(array))
	c.Move(asm.W32, c.Regs.Result, emit.OffsetImm(c.cells()))
	c.callStub(c.stubs.Instructions.CheckStore, 0)
	if top > abi.RegisterArgs { // the stub moves no object, but it destroys the temps
		c.register(asm.W32, top-2)
		c.register(asm.W32, top-1)
	}
	element := c.elementAddress(classfile.Reference, array, index)
	c.storeTop(classfile.Reference, element)
	if index.IsImm() {
		c.MarkFieldCard(array, element.Disp, array)
	} else {
		c.MarkAddressCard(element, c.Regs.Result)
	}
}

// storeByteOrBoolean keeps only the lowest bit in an array of booleans (JVMS 6.5, bastore).
func (c *Compiler) storeByteOrBoolean(array asm.Reg, index asm.Operand) {
	stored, class, ready := c.register(asm.W32, c.depth-1), c.Regs.Result, c.NewNearLabel()
	c.LoadClass(class, array)
	c.Branch(asm.NotEqual, asm.W32, asm.R(class), emit.OffsetImm(c.library.PrimitiveArrays[booleanTypeCode]), ready)
	c.narrow(classfile.Boolean, stored)
	c.Bind(ready)
	c.Store(asm.W8, c.elementAddress(classfile.Byte, array, index), asm.R(stored))
}
