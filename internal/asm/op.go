package asm

// Op is an arithmetic operation. Each method that takes one lists those it accepts.
type Op uint8

// Operations on two values. They follow Java: scalar shifts and rotations take their count
// modulo the width, the least integer divided by -1 is itself, and the float Min and Max
// propagate NaN and put -0 below +0. Integer divisors must not be zero.
const (
	Add Op = iota
	Sub
	Mul
	And
	Or
	Xor
	AndNot // a &^ b
	Shl
	Shr // fills with zeros
	Sar // fills with the sign
	RotateLeft
	RotateRight
	Min
	Max
	MinUnsigned
	MaxUnsigned
	Div
	Rem
	DivUnsigned
	RemUnsigned
	MulHigh
	MulHighUnsigned
	Compress     // gathers the bits of a that b selects at the low end
	Expand       // undoes that
	AddCarry     // a + b + the carry of the last addition
	SubBorrow    // a - b - the borrow of the last subtraction
	LanesEqual   // all ones in the lanes where a == b
	LanesGreater // all ones in the lanes where a > b, with sign
	LanesGreaterEqual

	// Operations on one value.
	Neg
	Not
	Abs
	PopCount
	LeadingZeros
	TrailingZeros
	ByteSwap
	Sqrt
	Floor
	Ceil
	RoundEven
	FromHalf // the binary16 in the low bits of a float's register to a float
	ToHalf

	// FusedMulAdd has methods of its own; it is an Op so that its support can be asked for.
	FusedMulAdd
)

// Lane is the element type of a vector.
type Lane uint8

// The lane types.
const (
	I8 Lane = iota
	I16
	I32
	I64
	F32
	F64
)

// IsFloat reports whether the lanes hold floats.
func (l Lane) IsFloat() bool { return l >= F32 }

// Width returns the size of one lane.
func (l Lane) Width() Width {
	if l.IsFloat() {
		return Width(l-F32) + W32
	}
	return Width(l)
}

// Barrier names the reorderings of memory accesses that a fence forbids.
type Barrier uint8

// The barriers.
const (
	Acquire Barrier = iota // earlier loads stay before later accesses
	Release                // earlier accesses stay before later stores
	Full
)
