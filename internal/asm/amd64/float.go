package amd64

import "github.com/cortadovm/cortado/internal/asm"

// Opcodes that the scalar and packed forms share.
const (
	floatSqrt   opcode = 0x51
	floatAnd           = map0F | 0x54
	floatAndNot        = map0F | 0x55
	floatOr            = map0F | 0x56
	floatXor           = map0F | 0x57
	floatAdd    opcode = 0x58
	floatMul    opcode = 0x59
	floatSub    opcode = 0x5C
	floatMin    opcode = 0x5D
	floatDiv    opcode = 0x5E
	floatMax    opcode = 0x5F
)

func scalar(op opcode, w asm.Width) opcode {
	if w == asm.W32 {
		return preF3 | map0F | op
	}
	return preF2 | map0F | op
}

func packed(op opcode, w asm.Width) opcode {
	if w == asm.W32 {
		return map0F | op
	}
	return packed66 | op
}

func length(w asm.Width) opcode {
	if w == asm.W256 {
		return long
	}
	return 0
}

// signBits returns the sign bit of each float of a width in 64 bits.
func signBits(w asm.Width) uint64 {
	if w == asm.W32 {
		return 1<<63 | 1<<31
	}
	return 1 << 63
}

// sse emits an instruction with one source, in VEX form if there is one: mixing the
// two encodings is slow.
func (a *Assembler) sse(op opcode, reg asm.Reg, rm asm.Operand) {
	switch {
	case a.v3:
		a.vex(op, reg, 0, rm)
	case op&long != 0:
		panic("amd64: 256-bit vectors need AVX")
	default:
		a.encode(op, reg, rm)
	}
}

// sse3 emits dst = x op y.
func (a *Assembler) sse3(op opcode, dst, x asm.Reg, y asm.Operand) {
	if a.v3 {
		a.vex(op, dst, x, y)
		return
	}
	if dst != x && y == asm.R(dst) {
		a.copy(asm.W128, vectorTemp, dst)
		y = asm.R(vectorTemp)
	}
	a.copy(asm.W128, dst, x)
	a.encode(op, dst, y)
}

func floatOpcode(op asm.Op) opcode {
	switch op {
	case asm.Add:
		return floatAdd
	case asm.Sub:
		return floatSub
	case asm.Mul:
		return floatMul
	case asm.Div:
		return floatDiv
	}
	panic(unsupported(op))
}

// Float implements [asm.Floats].
func (a *Assembler) Float(op asm.Op, w asm.Width, dst, x asm.Reg, y asm.Operand) {
	if op != asm.Min && op != asm.Max {
		a.sse3(scalar(floatOpcode(op), w), dst, x, y)
		return
	}
	a.floatMinMax(op, scalar(0, w), w, asm.W128, dst, x, y)
}

// floatMinMax gives Java's minimum or maximum without branches. The instructions return
// their second operand for NaNs and for two zeros, so it runs them both ways round. The
// OR of two minimums is then right, as it keeps a NaN and prefers -0. The maximums
// need the AND of their signs, so the sign is flipped back where the two differ.
func (a *Assembler) floatMinMax(op asm.Op, form opcode, lane, w asm.Width, dst, x asm.Reg, y asm.Operand) {
	size := w
	if form&preF3 != 0 { // set in both scalar prefixes
		size = lane
	}
	instruction, l := form|floatMin, length(w)
	if op == asm.Max {
		instruction = form | floatMax
	}
	a.Move(size, vectorTemp2, y)
	a.sse3(instruction|l, vectorTemp, vectorTemp2, asm.R(x))
	a.sse3(instruction|l, dst, x, asm.R(vectorTemp2))
	if op == asm.Min {
		a.sse3(floatOr|l, dst, dst, asm.R(vectorTemp))
		return
	}
	a.sse3(floatXor|l, vectorTemp, vectorTemp, asm.R(dst))
	a.sse3(floatOr|l, dst, dst, asm.R(vectorTemp))
	a.Load(w, vectorTemp2, a.repeated(signBits(lane), w.Bytes()))
	a.sse3(floatAnd|l, vectorTemp, vectorTemp, asm.R(vectorTemp2))
	a.sse3(floatXor|l, dst, dst, asm.R(vectorTemp))
}

// roundingMode returns the immediate of roundsd, with the inexact exception suppressed.
func roundingMode(op asm.Op) byte { return [...]byte{9, 10, 8}[op-asm.Floor] }

// FloatUnary implements [asm.Floats].
func (a *Assembler) FloatUnary(op asm.Op, w asm.Width, dst, src asm.Reg) {
	switch {
	case op == asm.Neg || op == asm.Abs:
		a.changeSigns(op, w, asm.W128, dst, src)
	case op == asm.Sqrt:
		a.sse3(scalar(floatSqrt, w), dst, src, asm.R(src))
	case op >= asm.Floor && op <= asm.RoundEven && a.v3:
		a.vexImm8(pre66|map0F3A|0x0A+opcode(w-asm.W32), dst, src, asm.R(src), roundingMode(op))
	case op == asm.FromHalf && a.v3:
		a.vex(packed38|0x13, dst, 0, asm.R(src))
	case op == asm.ToHalf && a.v3:
		a.vexImm8(packed3A|0x1D, src, 0, asm.R(dst), 0) // to the nearest
	default:
		panic(unsupported(op))
	}
}

func (a *Assembler) changeSigns(op asm.Op, lane, w asm.Width, dst, src asm.Reg) {
	instruction, pattern := floatXor, signBits(lane)
	if op == asm.Abs {
		instruction, pattern = floatAnd, ^pattern
	}
	mask := asm.M(a.repeated(pattern, w.Bytes()))
	if !a.v3 { // the legacy form needs aligned memory
		a.Move(w, vectorTemp, mask)
		mask = asm.R(vectorTemp)
	}
	a.sse3(instruction|length(w), dst, src, mask)
}

// FloatRemainder implements [asm.Floats] with the x87's fprem, which is exact.
func (a *Assembler) FloatRemainder(w asm.Width, dst, x, y asm.Reg) {
	const load, storeAndPop, incomplete = 0, 3, 1 << 10
	transfer, slot := 0xD9+4*opcode(w-asm.W32), asm.At(RSP, -8)
	for _, source := range [...]asm.Reg{y, x} {
		a.Store(w, slot, asm.R(source))
		a.encode(transfer, load, asm.M(slot))
	}
	again := a.NewLabel()
	a.Bind(again)
	a.emit2(0xD9, 0xF8) // fprem
	a.emit2(0xDF, 0xE0) // fnstsw ax
	a.Test(asm.W32, asm.R(RAX), asm.Imm(incomplete))
	a.JumpIf(asm.NotZero, again)
	a.encode(transfer, storeAndPop, asm.M(slot))
	a.emit2(0xDD, 0xD8) // fstp st0
	a.Load(w, dst, slot)
}

// FusedMulAdd implements [asm.Floats].
func (a *Assembler) FusedMulAdd(w asm.Width, dst, x, y, z asm.Reg) {
	a.fusedMulAdd(sized(1, w), asm.W128, dst, x, y, z)
}

func (a *Assembler) fusedMulAdd(form opcode, w asm.Width, dst, x, y, z asm.Reg) {
	const order213, order231 = pre66 | map0F38 | 0xA8, pre66 | map0F38 | 0xB8
	switch {
	case !a.v3:
		panic(unsupported(asm.FusedMulAdd))
	case dst == x:
		a.vex(order213|form, dst, y, asm.R(z))
	case dst == y:
		a.vex(order213|form, dst, x, asm.R(z))
	default:
		a.copy(w, dst, z)
		a.vex(order231|form, dst, x, asm.R(y))
	}
}

// compareUnordered sets the flags as an unsigned comparison does, or all of ZF, PF and CF for NaN.
func (a *Assembler) compareUnordered(w asm.Width, x asm.Reg, y asm.Operand) {
	a.sse(packed(0x2E, w), x, y)
}

// CompareFloat implements [asm.Floats].
func (a *Assembler) CompareFloat(cond asm.Cond, ifNaN bool, w asm.Width, x asm.Reg, y asm.Operand) asm.Cond {
	if ifNaN {
		return a.CompareFloat(cond.Negate(), false, w, x, y).Negate()
	}
	if cond == asm.Less || cond == asm.LessEqual {
		if y.IsMem() {
			a.Move(w, vectorTemp, y)
			y = asm.R(vectorTemp)
		}
		cond, x, y = cond.Swap(), y.Reg(), asm.R(x)
	}
	a.compareUnordered(w, x, y)
	return [...]asm.Cond{
		asm.Equal: asm.OrderedEqual, asm.NotEqual: asm.NotEqual,
		asm.Greater: asm.Above, asm.GreaterEqual: asm.AboveEqual,
	}[cond]
}

// CompareFloatThreeWay implements [asm.Floats].
func (a *Assembler) CompareFloatThreeWay(w asm.Width, dst, x, y asm.Reg, ifNaN int32) {
	if ifNaN > 0 {
		x, y = y, x
	}
	a.compareUnordered(w, x, asm.R(y))
	a.SetIf(asm.Above, dst)
	a.alu(aluSubBorrow, asm.W32, asm.R(dst), asm.Imm(0))
	if ifNaN > 0 {
		a.group(groupNeg, asm.W32, asm.R(dst))
	}
}

// IntToFloat implements [asm.Floats].
func (a *Assembler) IntToFloat(to, from asm.Width, dst, src asm.Reg) {
	a.VectorZero(dst) // the conversion would wait for the register's last value
	a.sse3(sized(scalar(0x2A, to), from), dst, dst, asm.R(src))
}

// FloatToInt implements [asm.Floats].
func (a *Assembler) FloatToInt(to, from asm.Width, dst, src asm.Reg) {
	// The instruction gives the least integer for anything out of range, and only that
	// overflows when decremented.
	done := a.NewNearLabel()
	a.sse(sized(scalar(0x2C, from), to), dst, asm.R(src))
	a.Branch(asm.NoOverflow, to, asm.R(dst), asm.Imm(1), done)
	a.VectorZero(vectorTemp)
	a.compareUnordered(from, vectorTemp, asm.R(src))
	a.JumpIf(asm.Above, done)
	a.group(groupNot, to, asm.R(dst))
	a.jump(noParity, done)
	a.Const(dst, 0)
	a.Bind(done)
}

// FloatToFloat implements [asm.Floats].
func (a *Assembler) FloatToFloat(to asm.Width, dst, src asm.Reg) {
	a.sse3(scalar(0x5A, asm.W32+asm.W64-to), dst, src, asm.R(src))
}
