package baseline

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// Allocation, type tests and locking call shared stubs. Inline, they would be three to five
// times the size, and most of them run a few times or never; the hot ones get optimised.

func (c *Compiler) newInstance(index classfile.Index) {
	if c.ownInstance(index) {
		c.Move(asm.W32, c.Regs.Result, emit.OffsetImm(c.class.Original().Self))
	} else {
		c.Load(asm.W32, c.Regs.Result, c.linkCell(index, abi.ClassLinkNew))
	}
	c.callStub(c.stubs.Instructions.New, 0)
	c.pushComputed(asm.W32, c.Regs.Result, value{notNull: true})
}

// newArray makes an array of the class in Result, which is zero if it is not linked.
func (c *Compiler) newArray() {
	array := value{notNull: true}
	if length := c.value(c.depth - 1); length.place == isConstant {
		array.bits = length.bits
	}
	c.copyTo(asm.W32, c.Regs.Scratch, c.depth-1)
	c.callStub(c.stubs.Instructions.NewArray, 0)
	c.depth--
	c.pushComputed(asm.W32, c.Regs.Result, array)
}

func (c *Compiler) newMultiArray(index classfile.Index, dimensions int) {
	c.linked(c.linkCell(index, abi.ClassLinkResolved))
	base := c.depth - dimensions
	for i := range dimensions {
		c.storeWord(c.Argument(i), base+i)
	}
	c.Const(c.Regs.Scratch, uint64(dimensions))
	c.callStub(c.service(abi.ServiceNewMultiArray), 0)
	c.depth = base
	c.pushComputed(asm.W32, c.Regs.Result, value{notNull: true})
}

func (c *Compiler) typeTest(stub abi.Offset, index classfile.Index) {
	c.copyTo(asm.W32, c.Regs.Scratch, c.depth-1)
	c.Load(asm.W32, c.Regs.Temps[0], c.linkCell(index, abi.ClassLinkResolved))
	c.Move(asm.W32, c.Regs.Result, emit.OffsetImm(c.cells()))
	c.callStub(stub, 0)
}

func (c *Compiler) monitor(stub abi.Offset) {
	c.copyTo(asm.W32, c.Regs.Result, c.depth-1)
	c.checkNull(c.depth-1, asm.R(c.Regs.Result))
	c.callStub(stub, 0)
	c.depth--
}
