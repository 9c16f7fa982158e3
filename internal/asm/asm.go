// Package asm is the instruction set that the compilers are written against. A package
// per architecture implements it, and package host picks the one for this machine.
//
// Operations are three-address, and a destination may be any of the sources or part of
// their addresses. An operation changes no register but its destination, the
// assembler's own vector temporaries and those that [Target.Clobbers] names. Writing 32
// bits or fewer of a general register clears the rest of it.
//
// There is one condition, set by the methods that say so. Move, MoveSigned, Load, Store,
// LoadAddress, Select, SetIf, Bind and the jumps keep it; assume that all else destroys it.
//
// Code is position independent, except that it reaches other code by distance:
// [Buffer.Link] fills those distances in once the place of installation is known.
//
// A misuse, such as an unbound label or an unsupported operation, is a bug and panics.
package asm

import "github.com/cortadovm/cortado/internal/abi"

// Assembler emits code for one routine at a time into a buffer that it reuses.
type Assembler interface {
	Target
	Buffer
	Moves
	Integers
	Floats
	Vectors
	Ciphers
	Atomics
	Control
}

// Convention gives the registers their roles.
type Convention struct {
	Base   Reg // of the VM's address space
	Thread Reg // the abi.Thread
	Fuel   Reg
	SP     Reg

	// Result carries a callee's cells in and its result out. With Scratch, it carries the
	// operands of slow-path services, and the two are all that stubs may destroy.
	Result, Scratch Reg

	Args [abi.RegisterArgs]Reg
	// CArgs carry the first two arguments of a C function, which keeps Base, Thread and Fuel.
	CArgs [2]Reg
	// Temps are four general registers that have no other role.
	Temps [4]Reg

	// General is every general register that may hold a value across a slow-path call:
	// Args, Temps and any more that the machine has. Vector is every vector register
	// that the assembler does not keep for itself.
	General, Vector RegSet
}

// Target describes the machine.
type Target interface {
	Convention() *Convention
	// Supports reports whether a scalar operation exists. Only Compress, Expand, PopCount, and
	// Floor to FusedMulAdd may be missing.
	Supports(op Op) bool
	// Clobbers returns the registers that an integer operation destroys: none, or some of
	// Result and Scratch. Its destination and first source may be among them, but its
	// second source may not use them.
	Clobbers(op Op) RegSet
	// VectorWidth returns the widest vector that can be moved.
	VectorWidth() Width
	// HasVectors reports whether the methods of [Vectors] may be used at all.
	HasVectors() bool
	// HasCiphers reports whether those of [Ciphers] may, which implies HasVectors.
	HasCiphers() bool
	// SupportsVector reports whether Vector, VectorUnary or VectorShift has an operation.
	SupportsVector(op Op, lane Lane) bool
}

// Buffer holds the code and its labels. Emitted code never moves, so positions are final.
type Buffer interface {
	// Reset starts a new routine and forgets all labels.
	Reset()
	// Reserve, just after Reset, makes room for about size bytes of code in one step.
	Reserve(size int)
	// Position returns the number of bytes emitted. After a call it is the return position.
	Position() int
	NewLabel() Label
	// NewLabels returns the first of n consecutive labels.
	NewLabels(n int) Label
	// NewNearLabel returns a label that will be bound within a dozen simple instructions
	// (127 bytes) of every jump to it, which makes those jumps shorter.
	NewNearLabel() Label
	Bind(label Label)
	// PositionOf returns where a label is bound, or -1.
	PositionOf(label Label) int
	// Align pads with instructions that do nothing.
	Align(boundary int)
	// Literal returns the address of a read-only copy of data, kept after the code.
	Literal(data []byte) Mem
	// Finish appends literals and jump tables, resolves labels and returns the total size.
	Finish() int
	// Link returns the finished code as it must be at an Offset. It may be called again
	// with another. The bytes are good until Reset.
	Link(at abi.Offset) []byte
}

// Moves copies values.
type Moves interface {
	// Move copies w's worth of bits between registers of either class, from memory, or
	// from an immediate into a general register.
	Move(w Width, dst Reg, src Operand)
	// MoveSigned sign-extends a register or memory to W32 or W64.
	MoveSigned(to, from Width, dst Reg, src Operand)
	// Const sets a general register, or the low 64 bits of a vector register.
	Const(dst Reg, bits uint64)
	// Load is Move from memory. Vectors need no alignment.
	Load(w Width, dst Reg, src Mem)
	// Store writes a register of either class, or an immediate.
	Store(w Width, dst Mem, src Operand)
	LoadAddress(w Width, dst Reg, src Mem)
	// Swap exchanges two general registers.
	Swap(a, b Reg)
	// Push and Pop move a 64-bit general register or memory word to and from the stack.
	Push(src Operand)
	Pop(dst Operand)
}

// Integers is arithmetic on general registers, at W32 or W64 unless stated.
type Integers interface {
	// Binary computes Add to Expand. Div to Expand and the Min and Max
	// family take no immediate, and shifts take no memory operand.
	Binary(op Op, w Width, dst, a Reg, b Operand)
	// BinaryFlags computes Add, Sub, And, Or, Xor, AddCarry, SubBorrow (dst = a only) or
	// Mul, and sets the condition. After Mul only Overflow has a meaning.
	BinaryFlags(op Op, w Width, dst, a Reg, b Operand)
	// Unary computes Neg to ByteSwap.
	Unary(op Op, w Width, dst, src Reg)
	// Modify applies Add, Sub, And, Or or Xor to memory of any width, not atomically,
	// and sets the condition.
	Modify(op Op, w Width, dst Mem, src Operand)
	// Increment adds one to a 32-bit counter, not atomically.
	Increment(counter Mem)
	// MultiplyWide leaves the 128-bit unsigned product in Result (low) and Scratch (high).
	// b may not use Result.
	MultiplyWide(a Reg, b Operand)

	// Compare sets the condition from a-b, at any width. a is no immediate, and at most
	// one operand is memory.
	Compare(w Width, a, b Operand)
	// Test sets Zero or NotZero from a&b, with operands as for Compare.
	Test(w Width, a, b Operand)
	// SetIf sets dst to 1 or 0.
	SetIf(cond Cond, dst Reg)
	// Select chooses between two general registers, or two scalar floats.
	Select(cond Cond, w Width, dst, ifTrue, ifFalse Reg)
	// CompareThreeWay sets dst to -1, 0 or 1, as lcmp does.
	CompareThreeWay(w Width, dst, a Reg, b Operand)
}

// Floats is scalar arithmetic on vector registers, at W32 or W64. A float's register has
// unspecified bits above it.
type Floats interface {
	// Float computes Add, Sub, Mul, Div, Min or Max; b is a register or memory.
	Float(op Op, w Width, dst, a Reg, b Operand)
	// FloatUnary computes Neg, Abs, or Sqrt to ToHalf.
	FloatUnary(op Op, w Width, dst, src Reg)
	// FloatRemainder computes frem or drem. It destroys Result, and is slow.
	FloatRemainder(w Width, dst, a, b Reg)
	// FusedMulAdd computes a*b + c with one rounding.
	FusedMulAdd(w Width, dst, a, b, c Reg)
	// CompareFloat compares by one of Equal to LessEqual, which is taken to give ifNaN when
	// either operand is NaN. It sets the condition, and returns the Cond to test.
	CompareFloat(cond Cond, ifNaN bool, w Width, a Reg, b Operand) Cond
	// CompareFloatThreeWay sets the general register dst to -1, 0, 1 or ifNaN (-1 or 1).
	CompareFloatThreeWay(w Width, dst, a, b Reg, ifNaN int32)
	IntToFloat(to, from Width, dst, src Reg)
	// FloatToInt rounds towards zero, saturates, and turns NaN into zero.
	FloatToInt(to, from Width, dst, src Reg)
	// FloatToFloat converts from the other precision.
	FloatToFloat(to Width, dst, src Reg)
}

// Vectors is lane-wise arithmetic, at W128 or W256. Second sources may be memory.
type Vectors interface {
	// Vector computes an operation on two values. Its shifts, of I32 and I64 only, take a
	// count from each lane of b, which must be less than the lane's bits.
	Vector(op Op, lane Lane, w Width, dst, a Reg, b Operand)
	// VectorUnary computes Neg, Not, Abs, ByteSwap, Sqrt, Floor, Ceil or RoundEven.
	VectorUnary(op Op, lane Lane, w Width, dst, src Reg)
	// VectorShift computes Shl, Shr or Sar by an immediate or a general register, which
	// must be less than the lane's bits.
	VectorShift(op Op, lane Lane, w Width, dst, src Reg, count Operand)
	VectorFusedMulAdd(lane Lane, w Width, dst, a, b, c Reg)
	VectorZero(dst Reg)
	// Broadcast fills every lane from a general register, memory, or a vector's first lane.
	Broadcast(lane Lane, w Width, dst Reg, src Operand)
	// Widen extends the first lanes of src to fill w with wider integers.
	Widen(to, from Lane, signed bool, w Width, dst Reg, src Operand)
	// Narrow truncates w's worth of integer lanes into the first lanes of dst.
	Narrow(to, from Lane, w Width, dst, src Reg)
	// VectorConvert converts among I32, F32 and F64 as Java's casts do. w is the size of the
	// larger side.
	VectorConvert(to, from Lane, w Width, dst, src Reg)
	// Blend takes each lane from ifSet where the mask's lane is all ones, and from ifClear
	// where it is zero.
	Blend(w Width, dst, mask, ifSet, ifClear Reg)
	// Reduce folds lanes with a commutative Vector operation into dst, which for integers is a
	// general register, zero-extended. It destroys src and temp.
	Reduce(op Op, lane Lane, w Width, dst, src, temp Reg)
	// ByteSigns gathers the top bit of each byte into the general register dst.
	ByteSigns(w Width, dst, src Reg)
	// VectorTest sets Zero or NotZero from a&b.
	VectorTest(w Width, a Reg, b Operand)
	// EndVectors must follow the use of W256, before a call or a return, for speed. It
	// keeps the low 128 bits of each register. It may be used without HasVectors.
	EndVectors()
}

// Ciphers are the steps of AES, GHASH and ChaCha, on 128-bit vectors unless stated.
type Ciphers interface {
	// AESRound does a round of FIPS 197's cipher, or of its equivalent inverse cipher, up to
	// and including the addition of the round key.
	AESRound(inverse, last bool, dst, state Reg, key Operand)
	// CarrylessMultiply multiplies one 64-bit lane (0 or 1) of each source as polynomials over GF(2).
	CarrylessMultiply(dst, a Reg, aLane int, b Operand, bLane int)
	// Shuffle sets each byte to the byte of src that the same byte of order numbers. At W256 it does so in each half.
	Shuffle(w Width, dst, src Reg, order Operand)
}

// Atomics are sequentially consistent operations on memory, at W8 to W64.
type Atomics interface {
	// CompareAndSwap stores value if the memory equals the Result register, which receives
	// the old contents. It sets Equal if it stored. The other operands may not use Result.
	CompareAndSwap(w Width, at Mem, value Reg)
	// Exchange swaps a register with memory.
	Exchange(w Width, at Mem, value Reg)
	// FetchAdd adds value to memory, and leaves the old contents in value.
	FetchAdd(w Width, at Mem, value Reg)
	Fence(barrier Barrier)
	// SpinHint tells the processor that this is a waiting loop.
	SpinHint()
}

// Control is jumps and calls. A call pushes its return address on the stack.
type Control interface {
	Jump(target Label)
	JumpIf(cond Cond, target Label)
	// Branch is Compare and JumpIf.
	Branch(cond Cond, w Width, a, b Operand, target Label)
	// JumpTable jumps to targets[index], destroying index, which must be in range and
	// zero-extended, and temp. It copies targets.
	JumpTable(index, temp Reg, targets []Label)
	// JumpIndirect and CallIndirect take an absolute address from a register or memory.
	JumpIndirect(target Operand)
	CallIndirect(target Operand)
	// JumpOffset, JumpOffsetIf and CallOffset go to installed code.
	JumpOffset(target abi.Offset)
	JumpOffsetIf(cond Cond, target abi.Offset)
	CallOffset(target abi.Offset)
	Call(target Label)
	Return()
	// Trap marks a place that is never reached.
	Trap()
}
