package ir

import "github.com/cortadovm/cortado/internal/asm"

// MachineOp returns the assembler's name for the arithmetic of an operation, if it has one.
// aux is the value's Aux.
func MachineOp(op Op, aux int64) (asm.Op, bool) {
	switch {
	case op >= OpAdd && op <= OpMax:
		return [...]asm.Op{
			asm.Add, asm.Sub, asm.Mul, asm.Div, asm.Rem, asm.DivUnsigned, asm.RemUnsigned, asm.MulHigh, asm.MulHighUnsigned,
			asm.Compress, asm.Expand, asm.And, asm.Or, asm.Xor, asm.Shl, asm.Shr, asm.Sar, asm.RotateLeft, asm.Min, asm.Max,
		}[op-OpAdd], true
	case op == OpRound:
		return [...]asm.Op{RoundToEven: asm.RoundEven, RoundDown: asm.Floor, RoundUp: asm.Ceil}[aux], true
	case op >= OpNeg && op <= OpByteSwap:
		return [...]asm.Op{
			asm.Neg, asm.Abs, asm.Sqrt, 0, asm.FromHalf, asm.ToHalf, asm.PopCount, asm.LeadingZeros, asm.TrailingZeros, asm.ByteSwap,
		}[op-OpNeg], true
	}
	return asm.FusedMulAdd, op == OpMulAdd
}

// IsShift reports whether the operation's second argument is a count of bits.
func (op Op) IsShift() bool { return op >= OpShl && op <= OpRotateLeft }

// Width returns the size of a scalar type.
func (t Type) Width() asm.Width {
	if t == Long || t == Double || t == Pointer {
		return asm.W64
	}
	return asm.W32
}

// Storage returns the form in which all of a scalar type's value is kept.
func (t Type) Storage() Storage {
	return [...]Storage{Int: Int32, Long: Int64, Float: Float32, Double: Float64, Ref: Reference}[t]
}

// Width returns the size of s.
func (s Storage) Width() asm.Width { return asm.Width(s.Shift()) }

// IsSigned reports whether a narrow integer is extended with its sign.
func (s Storage) IsSigned() bool { return s != Uint8 && s != Uint16 }

// Lane returns the assembler's name for lanes of s.
func (s Storage) Lane() asm.Lane {
	switch s {
	case Float32:
		return asm.F32
	case Float64:
		return asm.F64
	}
	return asm.Lane(s.Shift())
}

// Width returns the size of the value.
func (v *Value) Width() asm.Width {
	if v.Type == Vector {
		return v.Storage.Width() + asm.Width(v.Lanes)
	}
	return v.Type.Width()
}

// InVectorRegister reports whether values of the type live in the vector registers.
func (t Type) InVectorRegister() bool { return t.IsFloating() || t == Vector }
