package baseline

import (
	"math"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
)

// literal pushes a constant that is part of its instruction.
func (c *Compiler) literal(kind classfile.Kind, n int) {
	bits := uint64(uint32(n))
	switch kind {
	case classfile.Float:
		bits = uint64(math.Float32bits(float32(n)))
	case classfile.Double:
		bits = math.Float64bits(float64(n))
	}
	c.pushConstant(kind, bits)
}

func (c *Compiler) loadConstant(index classfile.Index) {
	kind, dynamic := c.pool.ConstantKind(index), c.pool.Tag(index) == classfile.TagDynamic
	switch {
	case kind == classfile.Reference:
		c.linked(c.Global(c.class.Link(index).Root))
		c.pushComputed(asm.W32, c.Regs.Result, value{notNull: !dynamic})
	case dynamic:
		unresolved := c.slowCall(c.service(abi.ServiceLink), 0)
		c.Branch(asm.Equal, asm.W32, asm.M(c.linkCell(index, abi.ValueLinkResolved)), asm.Imm(0), unresolved)
		c.Fence(asm.Acquire)
		c.Load(asm.W64, c.Regs.Result, c.linkCell(index, 0))
		c.rejoin()
		c.pushRegister(kind, c.Regs.Result)
	case kind.Slots() == 2:
		c.pushConstant(kind, uint64(c.pool.Long(index)))
	default:
		c.pushConstant(kind, uint64(uint32(c.pool.Int(index))))
	}
}
