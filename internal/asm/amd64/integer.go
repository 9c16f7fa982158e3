package amd64

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/asm"
)

// The opcode extensions of the instructions that share one form.
const (
	aluAdd asm.Reg = iota
	aluOr
	aluAddCarry
	aluSubBorrow
	aluAnd
	aluSub
	aluXor
	aluCompare
)

// The extensions of opcode F7.
const (
	groupTest asm.Reg = iota
	_
	groupNot
	groupNeg
	groupMulUnsigned
	groupMul
	groupDivUnsigned
	groupDiv
)

func unsupported(op asm.Op) string { return fmt.Sprintf("amd64: operation %d has no such form", op) }

func aluExtension(op asm.Op) asm.Reg {
	switch op {
	case asm.Add:
		return aluAdd
	case asm.Sub:
		return aluSub
	case asm.And:
		return aluAnd
	case asm.Or:
		return aluOr
	case asm.Xor:
		return aluXor
	case asm.AddCarry:
		return aluAddCarry
	case asm.SubBorrow:
		return aluSubBorrow
	}
	panic(unsupported(op))
}

// alu emits the two-address form dst = dst op src.
func (a *Assembler) alu(extension asm.Reg, w asm.Width, dst, src asm.Operand) {
	switch {
	case src.IsImm() && w != asm.W8 && fitsByte(src.Imm()):
		a.encodeImm8(sized(0x83, w), extension, dst, byte(src.Imm()))
	case src.IsImm():
		a.encodeImm(0x81, w, extension, dst, src.Imm())
	case dst.IsReg():
		a.encode(sized(opcode(extension)<<3|3, w), dst.Reg(), src)
	case src.IsReg():
		a.encode(sized(opcode(extension)<<3|1, w), src.Reg(), dst)
	default:
		panic("amd64: two memory operands")
	}
}

func (a *Assembler) group(extension asm.Reg, w asm.Width, rm asm.Operand) {
	a.encode(sized(0xF7, w), extension, rm)
}

// commute puts one source of a commutative operation in dst, and returns the other.
func (a *Assembler) commute(w asm.Width, dst, x asm.Reg, y asm.Operand) asm.Operand {
	if dst == x || !y.Uses(dst) {
		a.copy(w, dst, x)
		return y
	}
	if y.IsMem() {
		a.Move(w, dst, y)
	}
	return asm.R(x)
}

// Binary implements [asm.Integers].
func (a *Assembler) Binary(op asm.Op, w asm.Width, dst, x asm.Reg, y asm.Operand) {
	switch {
	case op == asm.Add && dst != x && y.IsImm():
		a.LoadAddress(w, dst, asm.At(x, y.Imm()))
	case op == asm.Add && dst != x && y.IsReg() && y.Reg() != dst && y.Reg() != RSP:
		a.LoadAddress(w, dst, asm.Indexed(x, y.Reg(), 1, 0))
	case op == asm.Mul && (y == asm.Imm(3) || y == asm.Imm(5) || y == asm.Imm(9)):
		a.LoadAddress(w, dst, asm.Indexed(x, x, uint8(y.Imm()-1), 0))
	case op <= asm.Xor:
		a.BinaryFlags(op, w, dst, x, y)
	case op == asm.AndNot:
		a.andNot(w, dst, x, y)
	case op <= asm.RotateRight:
		a.shift(op, w, dst, x, y)
	case op <= asm.MaxUnsigned:
		other := a.commute(w, dst, x, y)
		a.Compare(w, asm.R(dst), other)
		replace := [...]asm.Cond{asm.Greater, asm.Less, asm.Above, asm.Below}[op-asm.Min]
		a.moveIf(conditionCodes[replace], w, dst, other)
	case op <= asm.MulHighUnsigned:
		a.usingScratchPair(op, w, dst, x, y)
	case op == asm.Compress && a.v3:
		a.vex(sized(preF3|map0F38|0xF5, w), dst, x, y)
	case op == asm.Expand && a.v3:
		a.vex(sized(preF2|map0F38|0xF5, w), dst, x, y)
	default:
		panic(unsupported(op))
	}
}

// BinaryFlags implements [asm.Integers].
func (a *Assembler) BinaryFlags(op asm.Op, w asm.Width, dst, x asm.Reg, y asm.Operand) {
	switch {
	case op == asm.Mul && y.IsImm() && fitsByte(y.Imm()):
		a.encodeImm8(sized(0x6B, w), dst, asm.R(x), byte(y.Imm()))
	case op == asm.Mul && y.IsImm():
		a.encodeImm(0x69, w, dst, asm.R(x), y.Imm())
	case op == asm.Mul:
		a.encode(sized(map0F|0xAF, w), dst, a.commute(w, dst, x, y))
	case op == asm.Sub && dst != x && y.Uses(dst):
		// x - y is x + ^y + 1, and neither not nor lea disturbs the comparison's flags.
		if y.IsMem() {
			a.Move(w, dst, y)
		}
		a.alu(aluCompare, w, asm.R(x), asm.R(dst))
		a.group(groupNot, w, asm.R(dst))
		a.LoadAddress(w, dst, asm.Indexed(x, dst, 1, 1))
	default:
		a.alu(aluExtension(op), w, asm.R(dst), a.commute(w, dst, x, y))
	}
}

func (a *Assembler) andNot(w asm.Width, dst, x asm.Reg, y asm.Operand) {
	switch {
	case y.IsImm():
		a.BinaryFlags(asm.And, w, dst, x, asm.Imm(^y.Imm()))
	case a.v3 && y.IsReg():
		a.vex(sized(map0F38|0xF2, w), dst, y.Reg(), asm.R(x))
	case dst != x:
		a.Move(w, dst, y)
		a.group(groupNot, w, asm.R(dst))
		a.alu(aluAnd, w, asm.R(dst), asm.R(x))
	default:
		a.Move(w, vectorTemp, y)
		a.Move(w, vectorTemp2, asm.R(x))
		a.sse3(map0F|0x55, vectorTemp, vectorTemp, asm.R(vectorTemp2))
		a.Move(w, dst, asm.R(vectorTemp))
	}
}

func (a *Assembler) shift(op asm.Op, w asm.Width, dst, x asm.Reg, count asm.Operand) {
	extension := [...]asm.Reg{4, 5, 7, 0, 1}[op-asm.Shl]
	mask := 8*w.Bytes() - 1
	switch {
	case count.IsMem():
		panic(unsupported(op))
	case count.IsImm() && a.v3 && op >= asm.RotateLeft:
		right := count.Imm()
		if op == asm.RotateLeft {
			right = -right
		}
		a.vexImm8(sized(preF2|map0F3A|0xF0, w), dst, 0, asm.R(x), byte(right&mask))
	case count.IsImm():
		a.copy(w, dst, x)
		a.encodeImm8(sized(0xC1, w), extension, asm.R(dst), byte(count.Imm()&mask))
	case a.v3 && op < asm.RotateLeft:
		prefix := [...]opcode{pre66, preF2, preF3}[op-asm.Shl]
		a.vex(sized(prefix|map0F38|0xF7, w), dst, count.Reg(), asm.R(x))
	default:
		a.shiftByCL(extension, w, dst, x, count.Reg())
	}
}

// shiftByCL emits a shift whose count must be in CL. A borrowed register waits in a
// vector temporary.
func (a *Assembler) shiftByCL(extension asm.Reg, w asm.Width, dst, x, count asm.Reg) {
	work, borrowed := dst, RCX
	switch {
	case dst == RCX && count == RAX:
		work, borrowed = RDX, RDX
	case dst == RCX:
		work, borrowed = RAX, RAX
	case count == RCX:
		borrowed = asm.NoReg
	}
	if borrowed != asm.NoReg {
		a.Move(asm.W64, vectorTemp, asm.R(borrowed))
	}
	switch {
	case work != count:
		a.copy(w, work, x)
		a.copy(asm.W32, RCX, count)
	case x == RCX:
		a.Swap(RCX, work)
	default:
		a.copy(asm.W32, RCX, count)
		a.copy(w, work, x)
	}
	a.encode(sized(0xD3, w), extension, asm.R(work))
	a.copy(w, dst, work)
	if borrowed != asm.NoReg {
		a.Move(asm.W64, borrowed, asm.R(vectorTemp))
	}
}

// usingScratchPair emits the operations that work in RDX:RAX.
func (a *Assembler) usingScratchPair(op asm.Op, w asm.Width, dst, x asm.Reg, y asm.Operand) {
	if y.Uses(RAX) || y.Uses(RDX) {
		panic("amd64: the second source uses a register that the operation destroys")
	}
	a.copy(w, RAX, x)
	switch op {
	case asm.MulHigh:
		a.group(groupMul, w, y)
	case asm.MulHighUnsigned:
		a.group(groupMulUnsigned, w, y)
	case asm.DivUnsigned, asm.RemUnsigned:
		a.Const(RDX, 0)
		a.group(groupDivUnsigned, w, y)
	default:
		// idiv traps on the least integer divided by -1.
		divide, done := a.NewNearLabel(), a.NewNearLabel()
		a.Branch(asm.NotEqual, w, y, asm.Imm(-1), divide)
		a.group(groupNeg, w, asm.R(RAX))
		a.Const(RDX, 0)
		a.Jump(done)
		a.Bind(divide)
		a.encodeShort(sized(0x99, w), 0)
		a.group(groupDiv, w, y)
		a.Bind(done)
	}
	if op == asm.Div || op == asm.DivUnsigned {
		a.copy(w, dst, RAX)
	} else {
		a.copy(w, dst, RDX)
	}
}

// MultiplyWide implements [asm.Integers].
func (a *Assembler) MultiplyWide(x asm.Reg, y asm.Operand) {
	a.copy(asm.W64, RAX, x)
	a.group(groupMulUnsigned, asm.W64, y)
}

// Unary implements [asm.Integers].
func (a *Assembler) Unary(op asm.Op, w asm.Width, dst, src asm.Reg) {
	switch {
	case op == asm.Neg:
		a.copy(w, dst, src)
		a.group(groupNeg, w, asm.R(dst))
	case op == asm.Not:
		a.copy(w, dst, src)
		a.group(groupNot, w, asm.R(dst))
	case op == asm.ByteSwap:
		a.copy(w, dst, src)
		a.encodeShort(sized(map0F|0xC8, w), dst)
	case op == asm.Abs:
		if dst == src { // the stack has slack, and this keeps the operation free of branches
			a.Store(w, asm.At(RSP, -8), asm.R(src))
			a.group(groupNeg, w, asm.R(dst))
			a.moveIf(conditionCodes[asm.Negative], w, dst, asm.M(asm.At(RSP, -8)))
			return
		}
		a.Unary(asm.Neg, w, dst, src)
		a.moveIf(conditionCodes[asm.Negative], w, dst, asm.R(src))
	case op >= asm.PopCount && op <= asm.TrailingZeros && a.v3:
		a.encode(sized(preF3|map0F|[...]opcode{0xB8, 0xBD, 0xBC}[op-asm.PopCount], w), dst, asm.R(src))
	case op == asm.LeadingZeros:
		top := 8*w.Bytes() - 1
		a.scanBits(0xBD, w, dst, src, 2*top+1)
		a.alu(aluXor, asm.W32, asm.R(dst), asm.Imm(top))
	case op == asm.TrailingZeros:
		a.scanBits(0xBC, w, dst, src, 8*w.Bytes())
	default:
		panic(unsupported(op))
	}
}

// scanBits emits bsf or bsr, which leave the result for zero undefined.
func (a *Assembler) scanBits(op opcode, w asm.Width, dst, src asm.Reg, ifZero int32) {
	done := a.NewNearLabel()
	a.encode(sized(map0F|op, w), dst, asm.R(src))
	a.JumpIf(asm.NotZero, done)
	a.Move(asm.W32, dst, asm.Imm(ifZero))
	a.Bind(done)
}

// Modify implements [asm.Integers].
func (a *Assembler) Modify(op asm.Op, w asm.Width, dst asm.Mem, src asm.Operand) {
	a.alu(aluExtension(op), w, asm.M(dst), src)
}

// Increment implements [asm.Integers].
func (a *Assembler) Increment(counter asm.Mem) { a.encode(0xFF, 0, asm.M(counter)) }

// Compare implements [asm.Integers].
func (a *Assembler) Compare(w asm.Width, x, y asm.Operand) {
	if y == asm.Imm(0) && x.IsReg() {
		a.encode(sized(0x85, w), x.Reg(), x)
	} else {
		a.alu(aluCompare, w, x, y)
	}
}

// Test implements [asm.Integers].
func (a *Assembler) Test(w asm.Width, x, y asm.Operand) {
	switch {
	case y.IsImm() && uint32(y.Imm()) < 0x80:
		a.encodeImm(0xF7, asm.W8, groupTest, x, y.Imm())
	case y.IsImm():
		a.encodeImm(0xF7, w, groupTest, x, y.Imm())
	case y.IsReg():
		a.encode(sized(0x85, w), y.Reg(), x)
	case x.IsReg():
		a.encode(sized(0x85, w), x.Reg(), y)
	default:
		panic("amd64: two memory operands")
	}
}

// SetIf implements [asm.Integers].
func (a *Assembler) SetIf(cond asm.Cond, dst asm.Reg) {
	if cond < asm.OrderedEqual {
		a.encode(map0F|byteRM|0x90|opcode(conditionCodes[cond]), 0, asm.R(dst))
		a.Move(asm.W8, dst, asm.R(dst))
		return
	}
	done := a.NewNearLabel()
	a.SetIf(cond&1, dst)
	a.jump(noParity, done)
	a.Move(asm.W32, dst, asm.Imm(int32(cond&1)))
	a.Bind(done)
}

func (a *Assembler) moveIf(code byte, w asm.Width, dst asm.Reg, src asm.Operand) {
	a.encode(sized(map0F|0x40|opcode(code), w), dst, src)
}

// Select implements [asm.Integers].
func (a *Assembler) Select(cond asm.Cond, w asm.Width, dst, ifTrue, ifFalse asm.Reg) {
	if dst == ifTrue {
		cond, ifTrue, ifFalse = cond.Negate(), ifFalse, ifTrue
	}
	a.copy(w, dst, ifFalse)
	if !dst.IsVector() && cond < asm.OrderedEqual {
		a.moveIf(conditionCodes[cond], w, dst, asm.R(ifTrue))
		return
	}
	done := a.NewNearLabel()
	a.JumpIf(cond.Negate(), done)
	a.copy(w, dst, ifTrue)
	a.Bind(done)
}

// CompareThreeWay implements [asm.Integers].
func (a *Assembler) CompareThreeWay(w asm.Width, dst, x asm.Reg, y asm.Operand) {
	a.Compare(w, asm.R(x), y)
	a.SetIf(asm.Greater, dst)
	a.moveIf(conditionCodes[asm.Less], asm.W32, dst, asm.M(a.repeated(^uint64(0), 4)))
}
