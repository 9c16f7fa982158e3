package intrinsics

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

func (g *Generator) arraycopy() {
	src, srcPos, dst, dstPos, count := g.p[0], g.p[1], g.p[2], g.p[3], g.p[4]
	srcClass, dstClass, shift := g.t[0], g.t[1], g.p[5]
	differ, references, elementwise := g.NewLabel(), g.NewLabel(), g.NewLabel()
	shapeOf := func(class asm.Reg) asm.Operand { return asm.M(g.Within(class, abi.ClassShape)) }
	checkRanges := func() {
		g.checkRange(src, srcPos, count, 0)
		g.checkRange(dst, dstPos, count, 0)
	}

	g.declineNull(src, dst)
	g.LoadClass(srcClass, src)
	g.LoadClass(dstClass, dst)
	g.Branch(asm.NotEqual, asm.W8, shapeOf(srcClass), asm.Imm(int32(abi.ShapePrimitiveArray)), references)
	g.Branch(asm.NotEqual, asm.W32, asm.R(srcClass), asm.R(dstClass), g.decline())
	checkRanges()
	compatible := g.here()
	g.Load(asm.W8, shift, g.Within(srcClass, abi.ClassElementShift))
	for _, r := range [...]asm.Reg{srcPos, dstPos, count} {
		g.Binary(asm.Shl, asm.W64, r, r, asm.R(shift))
	}
	g.pointAt(src, srcPos, asm.W8)
	g.pointAt(dst, dstPos, asm.W8)
	g.moveBytes(dst, src, count, g.Return)

	g.Bind(references)
	for _, class := range [...]asm.Reg{srcClass, dstClass} {
		g.Branch(asm.NotEqual, asm.W8, shapeOf(class), asm.Imm(int32(abi.ShapeRefArray)), g.decline())
	}
	checkRanges()
	g.BranchIfZero(count, compatible)
	g.markCards(dst, dstPos, count)
	g.Branch(asm.NotEqual, asm.W32, asm.R(srcClass), asm.R(dstClass), differ)
	g.Jump(compatible)
	g.Bind(differ)
	g.CheckSubtype(srcClass, dstClass, g.result, g.scratch, elementwise)
	g.Jump(compatible)

	g.Bind(elementwise)
	g.copyChecked(dstClass)
}

// markCards marks the cards of some elements, at least one. No collection can come between
// it and the stores, so it may go first.
func (g *Generator) markCards(array, first, count asm.Reg) {
	card, last := g.result, g.scratch
	g.LoadAddress(asm.W64, card, asm.Indexed(asm.NoReg, array, abi.ObjectAlignment, abi.ArrayData))
	g.LoadAddress(asm.W64, card, asm.Indexed(card, first, abi.RefSize, 0))
	g.LoadAddress(asm.W64, last, asm.Indexed(card, count, abi.RefSize, -1))
	g.MarkCard(card)
	g.Binary(asm.Shr, asm.W64, last, last, asm.Imm(abi.CardShift))
	again := g.here()
	g.Store(asm.W8, g.Within(last, abi.CardsStart), asm.Imm(abi.CardDirty))
	g.add(last, -1)
	g.compare(last, asm.Above, asm.R(card), again)
}

// copyChecked copies references that may not fit the destination. At one that does not, the
// native starts again, which does no harm, since the two arrays differ.
func (g *Generator) copyChecked(dstClass asm.Reg) {
	src, srcPos, dst, dstPos, count := g.p[0], g.p[1], g.p[2], g.p[3], g.p[4]
	done, component, value, class := g.p[5], g.t[0], g.t[2], g.t[3]
	slot := func(array, position asm.Reg) asm.Mem {
		g.loadElements(g.result, array)
		g.Binary(asm.Add, asm.W32, g.scratch, position, asm.R(done))
		return element(g.result, g.scratch, asm.W32)
	}
	fits := g.NewLabel()
	g.Load(asm.W32, component, g.Within(dstClass, abi.ClassComponent))
	g.Const(done, 0)
	again := g.here()
	g.Load(asm.W32, value, slot(src, srcPos))
	g.BranchIfZero(value, fits)
	g.LoadClass(class, value)
	g.CheckSubtype(class, component, g.result, g.scratch, g.decline())
	g.Bind(fits)
	g.Store(asm.W32, slot(dst, dstPos), asm.R(value))
	g.add(done, 1)
	g.compare(done, asm.Below, asm.R(count), again)
	g.Return()
}
