package baseline

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
)

func isFloat(kind classfile.Kind) bool { return kind == classfile.Float || kind == classfile.Double }

// operationOf relies on the opcodes coming in fours up to dneg, and in pairs after it.
func operationOf(op classfile.Opcode) asm.Op {
	if op <= classfile.OpDneg {
		return [...]asm.Op{asm.Add, asm.Sub, asm.Mul, asm.Div, asm.Rem, asm.Neg}[(op-classfile.OpIadd)/4]
	}
	return [...]asm.Op{asm.Shl, asm.Sar, asm.Shr, asm.And, asm.Or, asm.Xor}[(op-classfile.OpIshl)/2]
}

func (c *Compiler) arithmetic(opcode classfile.Opcode) {
	op, kind := operationOf(opcode), opcode.Kind()
	if isFloat(kind) {
		c.floatArithmetic(op, kind)
		return
	}
	w, right := widthOf(kind), c.depth-kind.Slots()
	var b asm.Operand
	switch op {
	case asm.Neg:
		r := c.register(w, right)
		c.Unary(op, w, r, r)
		c.depth = right
		c.pushRegister(kind, r)
		return
	case asm.Shl, asm.Sar, asm.Shr:
		right = c.depth - 1
		b = c.storable(asm.W32, right, c.workRegister(right))
	case asm.Div, asm.Rem:
		b = asm.R(c.register(w, right))
		if v := c.value(right); v.place != isConstant || v.bits == 0 {
			c.Branch(asm.Equal, w, b, asm.Imm(0), c.slowCall(c.service(abi.ServiceThrowDivide), 0))
		}
	default:
		b = c.operand(w, right)
	}
	c.depth = right - kind.Slots()
	if left := c.depth; left < abi.RegisterArgs && c.values[left].place == inRegister { // as in any chain of operations
		c.Binary(op, w, c.Regs.Args[left], c.Regs.Args[left], b)
		c.values[left], c.depth = value{place: inRegister}, left+kind.Slots()
		return
	}
	a := c.register(w, c.depth)
	c.Binary(op, w, a, a, b)
	c.pushRegister(kind, a)
}

// float loads a slot into one of the two vector registers in use. Between instructions,
// floats stay in general registers like all other values.
func (c *Compiler) float(w asm.Width, which, slot int) asm.Reg {
	r := c.floats[which]
	if v := c.value(slot); v.place == isConstant {
		c.Const(r, v.bits)
	} else {
		c.Move(w, r, c.operand(w, slot))
	}
	return r
}

func (c *Compiler) pushFloat(kind classfile.Kind, src asm.Reg) {
	dst := c.workRegister(c.depth)
	c.Move(widthOf(kind), dst, asm.R(src))
	c.pushRegister(kind, dst)
}

func (c *Compiler) floatArithmetic(op asm.Op, kind classfile.Kind) {
	w := widthOf(kind)
	c.depth -= kind.Slots()
	b := c.float(w, 1, c.depth)
	if op == asm.Neg {
		c.FloatUnary(op, w, b, b)
		c.pushFloat(kind, b)
		return
	}
	c.depth -= kind.Slots()
	a := c.float(w, 0, c.depth)
	if op == asm.Rem {
		c.FloatRemainder(w, a, a, b)
	} else {
		c.Float(op, w, a, a, asm.R(b))
	}
	c.pushFloat(kind, a)
}

func (c *Compiler) convert(from, to classfile.Kind) {
	c.depth -= from.Slots()
	fromWidth, toWidth, r := widthOf(from), widthOf(to), c.workRegister(c.depth)
	switch {
	case isFloat(from) && isFloat(to):
		c.FloatToFloat(toWidth, c.floats[0], c.float(fromWidth, 0, c.depth))
		c.pushFloat(to, c.floats[0])
		return
	case isFloat(to):
		c.IntToFloat(toWidth, fromWidth, c.floats[0], c.register(fromWidth, c.depth))
		c.pushFloat(to, c.floats[0])
		return
	case isFloat(from):
		c.FloatToInt(toWidth, fromWidth, r, c.float(fromWidth, 0, c.depth))
	case to == classfile.Long:
		c.MoveSigned(asm.W64, asm.W32, r, asm.R(c.register(asm.W32, c.depth)))
	default:
		c.Extend(to, r, asm.R(c.register(fromWidth, c.depth)))
	}
	c.pushRegister(to, r)
}

// narrow reduces an int to a smaller type, as a return does (JVMS 6.5, ireturn).
func (c *Compiler) narrow(kind classfile.Kind, r asm.Reg) {
	if kind == classfile.Boolean {
		c.Binary(asm.And, asm.W32, r, r, asm.Imm(1))
	} else if kind.Size() < 4 {
		c.Extend(kind, r, asm.R(r))
	}
}

func (c *Compiler) compare(op classfile.Opcode) {
	kind := op.Kind()
	w, right := widthOf(kind), c.depth-kind.Slots()
	c.depth = right - kind.Slots()
	dst := c.workRegister(c.depth)
	switch op {
	case classfile.OpLcmp:
		c.CompareThreeWay(w, dst, c.register(w, c.depth), c.operand(w, right))
	case classfile.OpFcmpl, classfile.OpDcmpl:
		c.CompareFloatThreeWay(w, dst, c.float(w, 0, c.depth), c.float(w, 1, right), -1)
	default:
		c.CompareFloatThreeWay(w, dst, c.float(w, 0, c.depth), c.float(w, 1, right), 1)
	}
	c.pushRegister(classfile.Int, dst)
}
