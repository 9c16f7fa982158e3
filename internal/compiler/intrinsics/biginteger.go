package intrinsics

import (
	"github.com/cortadovm/cortado/internal/asm"
)

// BigInteger keeps 32-bit digits, the most significant first, and checks the arguments of
// these methods itself. The routines copy them below the stack pointer as 64-bit limbs, the
// least significant first, and so need a quarter of the multiplications.
func bigIntegerRoutine(name string) builder {
	switch name {
	case "implMultiplyToLen":
		return func(g *Generator) { g.multiplyDigits(false) }
	case "implSquareToLen":
		return func(g *Generator) { g.multiplyDigits(true) }
	case "implMontgomeryMultiply":
		return func(g *Generator) { g.montgomery(false) }
	case "implMontgomerySquare":
		return func(g *Generator) { g.montgomery(true) }
	}
	return nil
}

const (
	limbSize = 8
	// notes is how many words just below the stack pointer hold values that lack a register.
	notes = 3
)

func (g *Generator) note(number int32) asm.Mem { return asm.At(g.Regs.SP, -limbSize*(number+1)) }

// reserve points dst at enough stack for five copies of some digits, or declines.
func (g *Generator) reserve(dst, digits asm.Reg) {
	g.Binary(asm.Mul, asm.W64, dst, digits, asm.Imm(-3*limbSize))
	g.LoadAddress(asm.W64, dst, asm.Indexed(g.Regs.SP, dst, 1, -notes*limbSize))
	g.CheckStack(dst, g.decline())
}

// convertDigits copies between an array's first digits and the limbs at a pointer, which it
// advances past them. It destroys the scratch registers.
func (g *Generator) convertDigits(limbs, array, digits asm.Reg, toLimbs bool) {
	left, value := g.scratch, g.result
	odd, done := g.NewNearLabel(), g.NewNearLabel()
	convert := func(w asm.Width) {
		from, to := element(array, left, asm.W32).Plus(-w.Bytes()), asm.At(limbs, 0)
		stored := asm.W64
		if !toLimbs {
			from, to, stored = to, from, w
		}
		g.Load(w, value, from)
		if w == asm.W64 {
			g.Binary(asm.RotateLeft, w, value, value, asm.Imm(32))
		}
		g.Store(stored, to, asm.R(value))
		g.add(limbs, limbSize)
	}
	g.loadElements(array, array)
	g.Move(asm.W32, left, asm.R(digits))
	again := g.here()
	g.compare(left, asm.Below, asm.Imm(2), odd)
	convert(asm.W64)
	g.add(left, -2)
	g.Jump(again)
	g.Bind(odd)
	g.BranchIfZero(left, done)
	convert(asm.W32)
	g.Bind(done)
}

// addRow adds k times the limbs that end at yEnd to those that end at zEnd, and leaves the
// carry. size is minus their size in bytes. It destroys index and the scratch registers.
func (g *Generator) addRow(carry, zEnd, yEnd, size, k, index asm.Reg) {
	low, high := g.result, g.scratch
	step := func(offset int32) {
		z := asm.Indexed(zEnd, index, 1, offset)
		g.MultiplyWide(k, asm.M(asm.Indexed(yEnd, index, 1, offset)))
		for _, addend := range [...]asm.Operand{asm.M(z), asm.R(carry)} {
			g.BinaryFlags(asm.Add, asm.W64, low, low, addend)
			g.BinaryFlags(asm.AddCarry, asm.W64, high, high, asm.Imm(0))
		}
		g.Store(asm.W64, z, asm.R(low))
		g.Move(asm.W64, carry, asm.R(high))
	}
	whole, done := g.NewNearLabel(), g.NewLabel()
	g.Const(carry, 0)
	g.Move(asm.W64, index, asm.R(size))
	single := g.here()
	g.Test(asm.W32, asm.R(index), asm.Imm(unroll*limbSize-1))
	g.JumpIf(asm.Zero, whole)
	step(0)
	g.add(index, limbSize)
	g.Jump(single)
	g.Bind(whole)
	g.compare(index, asm.Equal, asm.Imm(0), done)
	again := g.here()
	for i := range int32(unroll) {
		step(i * limbSize)
	}
	g.BinaryFlags(asm.Add, asm.W64, index, index, asm.Imm(unroll*limbSize))
	g.JumpIf(asm.NotZero, again)
	g.Bind(done)
}

// multiplyLimbs multiplies the limbs from x up to xEnd by those from there up to yEnd. The
// product starts at yEnd. It leaves minus the second's size in size, and destroys x and the temps.
// If the two are equal, the rows leave out the diagonal and what mirrors them below it.
func (g *Generator) multiplyLimbs(x, xEnd, yEnd, size asm.Reg, square bool) {
	zEnd, k, carry, index := g.t[0], g.t[1], g.t[2], g.t[3]
	g.Binary(asm.Sub, asm.W64, size, xEnd, asm.R(yEnd))
	g.Move(asm.W64, zEnd, asm.R(yEnd))
	g.Move(asm.W64, index, asm.R(size))
	again := g.here()
	g.Store(asm.W64, asm.At(zEnd, 0), asm.Imm(0))
	g.add(zEnd, limbSize)
	g.BinaryFlags(asm.Add, asm.W64, index, index, asm.Imm(limbSize))
	g.JumpIf(asm.NotZero, again)

	again = g.here()
	g.Load(asm.W64, k, asm.At(x, 0))
	if square {
		g.add(size, limbSize)
	}
	g.addRow(carry, zEnd, yEnd, size, k, index)
	g.Store(asm.W64, asm.At(zEnd, 0), asm.R(carry))
	g.add(zEnd, limbSize)
	g.add(x, limbSize)
	g.compare(x, asm.Below, asm.R(xEnd), again)
	if square {
		g.Binary(asm.Sub, asm.W64, size, xEnd, asm.R(yEnd))
		g.completeSquare(yEnd, size, x)
	}
}

// completeSquare doubles the product that starts at yEnd, and adds the square of each limb before it.
func (g *Generator) completeSquare(yEnd, size, index asm.Reg) {
	z, low, high, carry := g.t[0], g.t[1], g.t[2], g.t[3]
	addPair := func(low, high asm.Reg, toLow, toHigh asm.Operand) {
		g.BinaryFlags(asm.Add, asm.W64, low, low, toLow)
		g.BinaryFlags(asm.AddCarry, asm.W64, high, high, toHigh)
	}
	g.Move(asm.W64, z, asm.R(yEnd))
	g.Move(asm.W64, index, asm.R(size))
	g.Const(carry, 0)
	again := g.here()
	g.Load(asm.W64, low, asm.Indexed(yEnd, index, 1, 0))
	g.MultiplyWide(low, asm.R(low))
	addPair(g.result, g.scratch, asm.R(carry), asm.Imm(0))
	g.Const(carry, 0)
	g.Load(asm.W64, low, asm.At(z, 0))
	g.Load(asm.W64, high, asm.At(z, limbSize))
	for _, addend := range [...][2]asm.Reg{{low, high}, {g.result, g.scratch}} {
		addPair(low, high, asm.R(addend[0]), asm.R(addend[1]))
		g.BinaryFlags(asm.AddCarry, asm.W32, carry, carry, asm.Imm(0))
	}
	g.Store(asm.W64, asm.At(z, 0), asm.R(low))
	g.Store(asm.W64, asm.At(z, limbSize), asm.R(high))
	g.add(z, 2*limbSize)
	g.BinaryFlags(asm.Add, asm.W64, index, index, asm.Imm(limbSize))
	g.JumpIf(asm.NotZero, again)
}

// repeatFirst makes a squaring's parameters those of a multiplication, by repeating the first n.
func (g *Generator) repeatFirst(n int) {
	for i := len(g.p) - 1; i >= n; i-- {
		g.Move(asm.W64, g.p[i], asm.R(g.p[i-n]))
	}
}

func (g *Generator) multiplyDigits(square bool) {
	x, xDigits, y, yDigits, z, digits := g.p[0], g.p[1], g.p[2], g.p[3], g.p[4], g.p[5]
	start, limbs, ordered := g.t[0], g.t[1], g.NewNearLabel()
	other := yDigits
	if square {
		other = xDigits
	}
	g.declineNull(xDigits, other)
	g.Binary(asm.Add, asm.W32, digits, xDigits, asm.R(other))
	g.reserve(start, digits)
	g.Store(asm.W64, g.note(0), asm.R(digits))
	if square {
		g.repeatFirst(2)
	}
	g.compare(xDigits, asm.BelowEqual, asm.R(yDigits), ordered) // long rows are cheaper than many
	g.Swap(x, y)
	g.Swap(xDigits, yDigits)
	g.Bind(ordered)

	xEnd, yEnd := xDigits, yDigits
	g.Move(asm.W64, limbs, asm.R(start))
	g.convertDigits(limbs, x, xDigits, true)
	g.Move(asm.W64, xEnd, asm.R(limbs))
	g.convertDigits(limbs, y, yDigits, true)
	g.Move(asm.W64, yEnd, asm.R(limbs))
	g.Move(asm.W64, x, asm.R(start))
	g.multiplyLimbs(x, xEnd, yEnd, y, square)
	g.Load(asm.W64, digits, g.note(0))
	g.returnDigits(z, yEnd, digits)
}

func (g *Generator) returnDigits(array, limbs, digits asm.Reg) {
	g.Move(asm.W32, g.t[0], asm.R(array))
	g.convertDigits(limbs, g.t[0], digits, false)
	g.returnInt(asm.R(array))
}

// montgomery multiplies, and then divides by 2^(32 digits) modulo n. The result fits its
// digits but may exceed n, as HotSpot's may: the caller reduces it at the end.
func (g *Generator) montgomery(square bool) {
	const inverseNote, productNote, digitsNote = 0, 1, 2
	a, b, n, digits, inverse, product := g.p[0], g.p[1], g.p[2], g.p[3], g.p[4], g.p[5]
	limbs := g.t[0]
	if square {
		g.reserve(limbs, g.p[2])
		g.repeatFirst(1)
	} else {
		g.reserve(limbs, digits)
	}
	g.Store(asm.W64, g.note(inverseNote), asm.R(inverse))
	g.Store(asm.W64, g.note(productNote), asm.R(product))
	g.Store(asm.W64, g.note(digitsNote), asm.R(digits))
	for _, array := range [...]asm.Reg{n, a, b} { // each register becomes the end of its limbs
		g.convertDigits(limbs, array, digits, true)
		g.Move(asm.W64, array, asm.R(limbs))
	}
	size, low := digits, b
	g.Move(asm.W64, inverse, asm.R(n))
	g.multiplyLimbs(inverse, a, b, size, square)

	// Each row adds the multiple of n that clears the lowest limb left.
	zEnd, k, carry, index, over, rows := g.t[0], g.t[1], g.t[2], g.t[3], a, product
	g.Load(asm.W64, inverse, g.note(inverseNote))
	g.Binary(asm.Sub, asm.W64, zEnd, low, asm.R(size))
	g.Move(asm.W64, rows, asm.R(size))
	g.Const(over, 0)
	again := g.here()
	g.Binary(asm.Mul, asm.W64, k, inverse, asm.M(asm.Indexed(zEnd, size, 1, 0)))
	g.addRow(carry, zEnd, n, size, k, index)
	g.accumulate(asm.Add, asm.At(zEnd, 0), carry, over)
	g.add(zEnd, limbSize)
	g.BinaryFlags(asm.Add, asm.W64, rows, rows, asm.Imm(limbSize))
	g.JumpIf(asm.NotZero, again)

	fits := g.NewLabel()
	g.BranchIfZero(over, fits)
	g.Const(over, 0)
	g.Move(asm.W64, index, asm.R(size))
	again = g.here()
	g.Load(asm.W64, k, asm.Indexed(n, index, 1, 0))
	g.accumulate(asm.Sub, asm.Indexed(zEnd, index, 1, 0), k, over)
	g.BinaryFlags(asm.Add, asm.W64, index, index, asm.Imm(limbSize))
	g.JumpIf(asm.NotZero, again)
	g.Bind(fits)
	g.Binary(asm.Add, asm.W64, low, zEnd, asm.R(size))
	g.Load(asm.W64, product, g.note(productNote))
	g.Load(asm.W64, digits, g.note(digitsNote))
	g.returnDigits(product, low, digits)
}

// accumulate adds to a limb, or subtracts from it, a value and a carry of one or zero, which it
// renews. It destroys value.
func (g *Generator) accumulate(op asm.Op, limb asm.Mem, value, carry asm.Reg) {
	g.BinaryFlags(asm.Add, asm.W64, value, value, asm.R(carry))
	g.SetIf(asm.Carry, carry)
	g.Modify(op, asm.W64, limb, asm.R(value))
	if op == asm.Add {
		g.SetIf(asm.Carry, value)
	} else {
		g.SetIf(asm.Below, value)
	}
	g.Binary(asm.Or, asm.W32, carry, carry, asm.R(value))
}
