package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// A branch that goes one way more often than this is left for the processor to predict.
const predictable = 0.85

// mostSpeculated bounds the operations, selects included, that replace a branch.
const mostSpeculated = 5

// mostFixed does so for a predictable branch that goes one way throughout a loop.
const mostFixed = 3

// convertBranches replaces branches around a few cheap operations with selects.
func (p *Pipeline) convertBranches() (changed bool) {
	for _, b := range slices.Backward(p.f.Blocks) {
		if b.Control.Op == ir.OpIf && p.convertDiamond(b) {
			changed = true
		}
	}
	if changed {
		p.tidy("selects")
	}
	return changed
}

func isCheap(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpShr, ir.OpSar, ir.OpNeg, ir.OpNarrow,
		ir.OpZeroExtend, ir.OpByteSwap, ir.OpTest, ir.OpSelect, ir.OpMin, ir.OpMax:
		return !v.Type.IsFloating()
	}
	return false
}

func (p *Pipeline) convertDiamond(b *ir.Block) bool {
	yes, no, test := b.Succs[0], b.Succs[1], b.Control
	if yes.Control.Op != ir.OpGoto || no.Control.Op != ir.OpGoto || yes.Succs[0] != no.Succs[0] {
		return false
	}
	join := yes.Succs[0]
	i, j := join.PredIndex(yes), join.PredIndex(no)
	cost, free := len(yes.Values)+len(no.Values), true
	for _, phi := range join.Phis {
		if x, y := phi.Args[i], phi.Args[j]; x != y {
			if phi.Type.IsFloating() {
				return false
			}
			cost++
			free = free && x.IsConst() && y.IsConst() && x.Aux+y.Aux == 1 && x.Aux*y.Aux == 0
		}
	}
	// A choice that is the same throughout a loop, such as that of a byte order, should not keep it from vectors.
	fixed := b.Loop != nil && b.Loop.IsLeaf && cost <= mostFixed && isInvariant(b.Loop, test.Args[0]) && isInvariant(b.Loop, test.Args[1])
	expensive := func(v *ir.Value) bool { return !isCheap(v) }
	if cost > mostSpeculated || slices.ContainsFunc(yes.Values, expensive) || slices.ContainsFunc(no.Values, expensive) ||
		max(yes.Chance, no.Chance) > predictable && !fixed && (!free || len(yes.Values)+len(no.Values) > 0) {
		return false
	}
	for _, arm := range b.Succs {
		for _, v := range arm.Values {
			v.Forget()
			p.f.Append(b, v)
		}
	}
	for _, phi := range join.Phis {
		if x, y := phi.Args[i], phi.Args[j]; x != y {
			choice := p.addSelect(b, test.Cond, test.Args[0], test.Args[1], x, y)
			choice.Range, choice.Class, choice.Flags = phi.Range, phi.Class, phi.Flags
			phi.Args[i] = choice
		}
	}
	join.Preds[i] = b
	join.RemovePred(j)
	b.Succs = append(b.Succs[:0], join)
	p.f.End(b, p.f.NewValue(ir.OpGoto, ir.Void))
	return true
}
