package asm

import "math/bits"

// Reg is a machine register. General registers are numbered from zero, and the number
// indexes the area in which slow-path stubs save them. Vector registers, which also
// hold scalar floats, are numbered from [FirstVector].
type Reg uint8

// The register numbers with a meaning of their own.
const (
	FirstVector Reg = 32
	// CodeBase is the base of a [Mem] made by [AtLabel].
	CodeBase Reg = 0xFE
	NoReg    Reg = 0xFF
)

// IsVector reports whether r holds floats and vectors.
func (r Reg) IsVector() bool { return r&^31 == FirstVector }

// RegSet is a set of registers.
type RegSet uint64

// SetOf returns the set of the given registers.
func SetOf(regs ...Reg) RegSet {
	var set RegSet
	for _, r := range regs {
		set |= 1 << r
	}
	return set
}

// Has reports whether r is in the set.
func (s RegSet) Has(r Reg) bool { return s>>r&1 != 0 }

// Len returns the number of registers in the set.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros64(uint64(s))) }

// All iterates over the set in ascending order.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0 && yield(s.First()); s &= s - 1 {
	}
}

// Width is the size of an operation, as log2 of its bytes.
type Width uint8

// The widths. For floats, W32 is single precision and W64 double.
const (
	W8 Width = iota
	W16
	W32
	W64
	W128
	W256
)

// Bytes returns the width in bytes.
func (w Width) Bytes() int32 { return 1 << w }

// Mem is the address Base + Index*Scale + Disp, computed in 64 bits.
type Mem struct {
	Base  Reg   // NoReg for none, which needs an index
	Index Reg   // not the stack pointer
	Scale uint8 // 1, 2, 4 or 8; zero for no index
	Disp  int32
}

// At returns the address base + disp.
func At(base Reg, disp int32) Mem { return Mem{Base: base, Disp: disp} }

// Indexed returns the address base + index*scale + disp.
func Indexed(base, index Reg, scale uint8, disp int32) Mem { return Mem{base, index, scale, disp} }

// AtLabel returns the address of a label. It takes no index, and no [Mem.Plus].
func AtLabel(label Label) Mem { return Mem{Base: CodeBase, Disp: int32(label)} }

// Plus returns the address disp bytes further on.
func (m Mem) Plus(disp int32) Mem {
	m.Disp += disp
	return m
}

// Operand is a register, an immediate or a memory address, packed into a word so that
// it travels in one Go register.
type Operand uint64

const (
	kindReg = iota
	kindImm
	kindMem
)

// R returns a register operand.
func R(r Reg) Operand { return Operand(r) << 8 }

// Imm returns an immediate operand. It is sign-extended to the operation's width.
func Imm(value int32) Operand { return kindImm | Operand(uint32(value))<<32 }

// M returns a memory operand.
func M(m Mem) Operand {
	return kindMem | Operand(m.Base)<<8 | Operand(m.Index)<<16 | Operand(m.Scale)<<24 | Operand(uint32(m.Disp))<<32
}

// IsReg reports whether o was made by [R].
func (o Operand) IsReg() bool { return uint8(o) == kindReg }

// IsImm reports whether o was made by [Imm].
func (o Operand) IsImm() bool { return uint8(o) == kindImm }

// IsMem reports whether o was made by [M].
func (o Operand) IsMem() bool { return uint8(o) == kindMem }

// Reg returns the register of a register operand.
func (o Operand) Reg() Reg { return Reg(o >> 8) }

// Imm returns the value of an immediate operand.
func (o Operand) Imm() int32 { return int32(o >> 32) }

// Mem returns the address of a memory operand.
func (o Operand) Mem() Mem { return Mem{Reg(o >> 8), Reg(o >> 16), uint8(o >> 24), int32(o >> 32)} }

// Uses reports whether reading o reads r.
func (o Operand) Uses(r Reg) bool {
	m := o.Mem()
	return !o.IsImm() && (m.Base == r || m.Scale != 0 && m.Index == r)
}

// Label names a position in the code. Zero is no label.
type Label int32

// Cond is a condition on the last comparison.
type Cond uint8

// The conditions, in pairs of opposites. Below and Above compare without sign.
const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterEqual
	Greater
	LessEqual
	Below
	AboveEqual
	Above
	BelowEqual
	Overflow
	NoOverflow
	Negative
	NotNegative
	Carry // out of an addition
	NoCarry
	// OrderedEqual and its opposite come only from [Floats.CompareFloat].
	OrderedEqual
	UnorderedOrNotEqual

	Zero    = Equal
	NotZero = NotEqual
)

// Negate returns the condition that holds when c does not.
func (c Cond) Negate() Cond { return c ^ 1 }

// Swap returns the condition that holds with the compared operands exchanged.
func (c Cond) Swap() Cond {
	if c < Less || c > BelowEqual {
		return c
	}
	return (c - Less) ^ 2 + Less
}
