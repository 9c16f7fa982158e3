package amd64

import (
	"math"

	"github.com/cortadovm/cortado/internal/asm"
)

const (
	packed38 = pre66 | map0F38
	packed3A = pre66 | map0F3A

	vectorAnd       = packed66 | 0xDB
	vectorXor       = packed66 | 0xEF
	shuffleBytes    = packed38
	shuffleWords    = packed66 | 0x70 // of 32 bits
	multiplyHalves  = packed66 | 0xF4 // the low 32 bits of each 64
	extractHighHalf = packed3A | long | 0x39
)

// integerOpcodes has the instruction for each operation and integer lane, or zero.
var integerOpcodes = [...][4]opcode{
	asm.Add:          {packed66 | 0xFC, packed66 | 0xFD, packed66 | 0xFE, packed66 | 0xD4},
	asm.Sub:          {packed66 | 0xF8, packed66 | 0xF9, packed66 | 0xFA, packed66 | 0xFB},
	asm.Mul:          {0, packed66 | 0xD5, packed38 | 0x40, 0},
	asm.And:          {vectorAnd, vectorAnd, vectorAnd, vectorAnd},
	asm.Or:           {packed66 | 0xEB, packed66 | 0xEB, packed66 | 0xEB, packed66 | 0xEB},
	asm.Xor:          {vectorXor, vectorXor, vectorXor, vectorXor},
	asm.Shl:          {0, 0, packed38 | 0x47, packed38 | wide | 0x47},
	asm.Shr:          {0, 0, packed38 | 0x45, packed38 | wide | 0x45},
	asm.Sar:          {0, 0, packed38 | 0x46, 0},
	asm.Min:          {packed38 | 0x38, packed66 | 0xEA, packed38 | 0x39, 0},
	asm.Max:          {packed38 | 0x3C, packed66 | 0xEE, packed38 | 0x3D, 0},
	asm.MinUnsigned:  {packed66 | 0xDA, packed38 | 0x3A, packed38 | 0x3B, 0},
	asm.MaxUnsigned:  {packed66 | 0xDE, packed38 | 0x3E, packed38 | 0x3F, 0},
	asm.LanesEqual:   {packed66 | 0x74, packed66 | 0x75, packed66 | 0x76, packed38 | 0x29},
	asm.LanesGreater: {packed66 | 0x64, packed66 | 0x65, packed66 | 0x66, packed38 | 0x37},
	asm.Abs:          {packed38 | 0x1C, packed38 | 0x1D, packed38 | 0x1E, 0},
	asm.FusedMulAdd:  {},
}

// SupportsVector implements [asm.Target].
func (a *Assembler) SupportsVector(op asm.Op, lane asm.Lane) bool {
	if !a.v3 {
		return false
	}
	switch op {
	case asm.Add, asm.Sub, asm.And, asm.Or, asm.Xor, asm.AndNot, asm.Neg, asm.Not,
		asm.Min, asm.Max, asm.LanesEqual, asm.LanesGreater:
		return true
	case asm.Mul:
		return lane != asm.I8
	case asm.Shl, asm.Shr:
		return lane != asm.I8 && !lane.IsFloat()
	case asm.Sar:
		return lane == asm.I16 || lane == asm.I32
	case asm.ByteSwap:
		return !lane.IsFloat()
	case asm.Abs:
		return lane != asm.I64
	case asm.Div, asm.LanesGreaterEqual, asm.Sqrt, asm.Floor, asm.Ceil, asm.RoundEven, asm.FusedMulAdd:
		return lane.IsFloat()
	}
	return !lane.IsFloat() && integerOpcodes[op][lane] != 0
}

func (a *Assembler) requireVector(op asm.Op, lane asm.Lane) {
	if !a.SupportsVector(op, lane) {
		panic(unsupported(op))
	}
}

// Vector implements [asm.Vectors].
func (a *Assembler) Vector(op asm.Op, lane asm.Lane, w asm.Width, dst, x asm.Reg, y asm.Operand) {
	a.requireVector(op, lane)
	l := length(w)
	switch {
	case op == asm.AndNot:
		a.vex(floatAndNot|l, dst, a.inRegister(w, y), asm.R(x))
	case op >= asm.And && op <= asm.Xor:
		a.vex(integerOpcodes[op][0]|l, dst, x, y)
	case lane.IsFloat() && (op == asm.Min || op == asm.Max):
		a.floatMinMax(op, packed(0, lane.Width()), lane.Width(), w, dst, x, y)
	case lane.IsFloat() && op >= asm.LanesEqual:
		predicate := [...]byte{0x00, 0x1E, 0x1D}[op-asm.LanesEqual] // ordered and quiet
		a.vexImm8(packed(0xC2, lane.Width())|l, dst, x, y, predicate)
	case lane.IsFloat():
		a.vex(packed(floatOpcode(op), lane.Width())|l, dst, x, y)
	case integerOpcodes[op][lane] != 0:
		a.vex(integerOpcodes[op][lane]|l, dst, x, y)
	case op == asm.Mul:
		a.multiplyLongs(w, dst, x, y)
	case op == asm.Min || op == asm.Max:
		greater, lesser := x, a.inRegister(w, y)
		a.Vector(asm.LanesGreater, lane, w, vectorTemp, greater, asm.R(lesser))
		if op == asm.Min {
			greater, lesser = lesser, greater
		}
		a.Blend(w, dst, vectorTemp, greater, lesser)
	default:
		panic(unsupported(op))
	}
}

func (a *Assembler) inRegister(w asm.Width, y asm.Operand) asm.Reg {
	if y.IsReg() {
		return y.Reg()
	}
	a.Move(w, vectorTemp2, y)
	return vectorTemp2
}

// multiplyLongs builds 64-bit products from 32-bit ones.
func (a *Assembler) multiplyLongs(w asm.Width, dst, x asm.Reg, y asm.Operand) {
	const swapHalves = 0b10_11_00_01
	l := length(w)
	a.vexImm8(shuffleWords|l, vectorTemp, 0, asm.R(x), swapHalves)
	a.vex(multiplyHalves|l, vectorTemp, vectorTemp, y)
	a.vexImm8(shuffleWords|l, vectorTemp2, 0, y, swapHalves)
	a.vex(multiplyHalves|l, vectorTemp2, vectorTemp2, asm.R(x))
	a.Vector(asm.Add, asm.I64, w, vectorTemp, vectorTemp, asm.R(vectorTemp2))
	a.VectorShift(asm.Shl, asm.I64, w, vectorTemp, vectorTemp, asm.Imm(32))
	a.vex(multiplyHalves|l, dst, x, y)
	a.Vector(asm.Add, asm.I64, w, dst, dst, asm.R(vectorTemp))
}

// VectorUnary implements [asm.Vectors].
func (a *Assembler) VectorUnary(op asm.Op, lane asm.Lane, w asm.Width, dst, src asm.Reg) {
	a.requireVector(op, lane)
	l := length(w)
	switch {
	case op == asm.Not:
		a.Vector(asm.LanesEqual, asm.I32, w, vectorTemp, vectorTemp, asm.R(vectorTemp))
		a.vex(vectorXor|l, dst, src, asm.R(vectorTemp))
	case op == asm.ByteSwap:
		var order [32]byte
		for i := range order {
			order[i] = byte(i&15) ^ byte(lane.Width().Bytes()-1)
		}
		a.vex(shuffleBytes|l, dst, src, asm.M(a.Literal(order[:w.Bytes()])))
	case op == asm.Sqrt:
		a.vex(packed(floatSqrt, lane.Width())|l, dst, 0, asm.R(src))
	case op >= asm.Floor:
		a.vexImm8(packed3A|l|0x08+opcode(lane-asm.F32), dst, 0, asm.R(src), roundingMode(op))
	case lane.IsFloat():
		a.changeSigns(op, lane.Width(), w, dst, src)
	case op == asm.Neg:
		a.VectorZero(vectorTemp)
		a.Vector(asm.Sub, lane, w, dst, vectorTemp, asm.R(src))
	default:
		a.vex(integerOpcodes[asm.Abs][lane]|l, dst, 0, asm.R(src))
	}
}

// VectorShift implements [asm.Vectors].
func (a *Assembler) VectorShift(op asm.Op, lane asm.Lane, w asm.Width, dst, src asm.Reg, count asm.Operand) {
	a.requireVector(op, lane)
	form := packed66 | length(w) | opcode(lane)
	if count.IsImm() {
		a.vexImm8(form|0x70, [...]asm.Reg{6, 2, 4}[op-asm.Shl], dst, asm.R(src), byte(count.Imm()))
		return
	}
	a.Move(asm.W32, vectorTemp, count)
	a.vex(form|[...]opcode{0xF0, 0xD0, 0xE0}[op-asm.Shl], dst, src, asm.R(vectorTemp))
}

// VectorFusedMulAdd implements [asm.Vectors].
func (a *Assembler) VectorFusedMulAdd(lane asm.Lane, w asm.Width, dst, x, y, z asm.Reg) {
	a.fusedMulAdd(sized(length(w), lane.Width()), w, dst, x, y, z)
}

// VectorZero implements [asm.Vectors].
func (a *Assembler) VectorZero(dst asm.Reg) { a.sse3(floatXor, dst, dst, asm.R(dst)) }

// Broadcast implements [asm.Vectors].
func (a *Assembler) Broadcast(lane asm.Lane, w asm.Width, dst asm.Reg, src asm.Operand) {
	if src.IsReg() && !src.Reg().IsVector() {
		a.Move(lane.Width(), dst, src)
		src = asm.R(dst)
	}
	a.vex(packed38|length(w)|[...]opcode{0x78, 0x79, 0x58, 0x59}[lane.Width()], dst, 0, src)
}

// Widen implements [asm.Vectors].
func (a *Assembler) Widen(to, from asm.Lane, signed bool, w asm.Width, dst asm.Reg, src asm.Operand) {
	op := [...]opcode{asm.I8: 0x30, asm.I16: 0x33, asm.I32: 0x35}[from] + opcode(to-from-1)
	if signed {
		op -= 0x10
	}
	a.vex(packed38|length(w)|op, dst, 0, src)
}

// Narrow implements [asm.Vectors].
func (a *Assembler) Narrow(to, from asm.Lane, w asm.Width, dst, src asm.Reg) {
	// A shuffle stays within each half, so the high half gathers its bytes at the place
	// they will have, with zeros around them, and the halves are then merged.
	const zero = 0x80
	var order [32]byte
	size, stride := int(to.Width().Bytes()), int(from.Width().Bytes())
	kept := 16 / stride * size
	for i := range order {
		order[i] = zero
	}
	for i := range kept {
		order[i] = byte(i/size*stride + i%size)
		order[16+kept+i] = order[i]
	}
	a.vex(shuffleBytes|length(w), dst, src, asm.M(a.Literal(order[:w.Bytes()])))
	if w == asm.W256 {
		a.vexImm8(extractHighHalf, dst, 0, asm.R(vectorTemp), 1)
		a.Vector(asm.Or, to, asm.W128, dst, dst, asm.R(vectorTemp))
	}
}

// VectorConvert implements [asm.Vectors].
func (a *Assembler) VectorConvert(to, from asm.Lane, w asm.Width, dst, src asm.Reg) {
	var op opcode
	switch {
	case from == asm.I32 && to == asm.F32:
		op = map0F | 0x5B
	case from == asm.I32 && to == asm.F64:
		op = preF3 | map0F | 0xE6
	case from.IsFloat() && to == asm.I32:
		a.truncateLanes(from, w, dst, src)
		return
	case from.IsFloat() && to.IsFloat() && from != to:
		op = packed(0x5A, from.Width())
	default:
		panic("amd64: no such vector conversion")
	}
	a.vex(op|length(w), dst, 0, asm.R(src))
}

// truncateLanes mends the instructions, which give the least int for NaN and for all that does not fit.
func (a *Assembler) truncateLanes(from asm.Lane, w asm.Width, dst, src asm.Reg) {
	filled := func(bits uint64) asm.Operand { return asm.M(a.repeated(bits, w.Bytes())) }
	a.Vector(asm.LanesEqual, from, w, vectorTemp, src, asm.R(src))
	a.Vector(asm.And, from, w, vectorTemp, vectorTemp, asm.R(src))
	if from == asm.F64 {
		a.vex(packed(floatMin, asm.W64)|length(w), vectorTemp, vectorTemp, filled(math.Float64bits(math.MaxInt32)))
		a.vex(packed66|length(w)|0xE6, dst, 0, asm.R(vectorTemp))
		return
	}
	tooLarge := uint64(math.Float32bits(1 << 31))
	a.vex(preF3|map0F|length(w)|0x5B, dst, 0, asm.R(vectorTemp))
	a.Vector(asm.LanesGreaterEqual, from, w, vectorTemp, vectorTemp, filled(tooLarge<<32|tooLarge))
	a.Vector(asm.Xor, from, w, dst, dst, asm.R(vectorTemp))
}

// Blend implements [asm.Vectors].
func (a *Assembler) Blend(w asm.Width, dst, mask, ifSet, ifClear asm.Reg) {
	a.vexImm8(packed3A|length(w)|0x4C, dst, ifClear, asm.R(ifSet), byte(mask<<4))
}

// Reduce implements [asm.Vectors].
func (a *Assembler) Reduce(op asm.Op, lane asm.Lane, w asm.Width, dst, src, temp asm.Reg) {
	const shiftBytes, right = packed66 | 0x73, 3
	for ; w > lane.Width(); w-- {
		if w == asm.W256 {
			a.vexImm8(extractHighHalf, src, 0, asm.R(temp), 1)
		} else {
			a.vexImm8(shiftBytes, right, temp, asm.R(src), byte(w.Bytes()/2))
		}
		a.Vector(op, lane, asm.W128, src, src, asm.R(temp))
	}
	a.Move(lane.Width(), dst, asm.R(src))
}

// ByteSigns implements [asm.Vectors].
func (a *Assembler) ByteSigns(w asm.Width, dst, src asm.Reg) {
	a.sse(packed66|length(w)|0xD7, dst, asm.R(src))
}

// VectorTest implements [asm.Vectors].
func (a *Assembler) VectorTest(w asm.Width, x asm.Reg, y asm.Operand) {
	a.vex(packed38|length(w)|0x17, x, 0, y)
}

// EndVectors implements [asm.Vectors] with vzeroupper.
func (a *Assembler) EndVectors() {
	if a.v3 {
		a.code = append(a.code, 0xC5, 0xF8, 0x77)
	}
}
