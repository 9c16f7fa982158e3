// Package passes improves a graph and prepares it for register allocation.
package passes

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// Pipeline runs the passes, and keeps their memory from one function to the next.
type Pipeline struct {
	Target  asm.Target
	Classes fold.Hierarchy
	Folder  *fold.Folder
	// After, if set, is called after each pass that ran.
	After func(pass string)

	f *ir.Func
	// byValue and marks are indexed by value, and belong to the running pass.
	byValue []*ir.Value
	marks   []uint8
	escape  escapeAnalysis
}

// Run optimises a function that the parser has finished.
func (p *Pipeline) Run(f *ir.Func) {
	p.f = f
	p.tidy("parse")
	// The parser has folded all that it could see, which is all but what goes round loops.
	if len(f.Loops) > 0 {
		p.simplify()
	}
	// An outer loop becomes an inner one when those within it are gone. Constant indices then let arrays be replaced.
	for round := 0; round < 2 && p.flattenLoops(); round++ {
		p.simplify()
	}
	// Removing an object turns loads into the objects that were stored in it.
	for round := 0; round < 4 && p.replaceObjects(); round++ {
		p.simplify()
	}
	// Hoisting relies on checks being guards and branches, so selects come after it.
	changed := len(f.Loops) > 0 && p.hoist()
	if p.convertBranches() || changed {
		p.simplify()
	}
	// Stores can be combined only once the guards between them have gone.
	if p.combineBytes() {
		p.simplify()
	}
	// Strips come last, because only a loop without guards is worth vectors.
	if changed = p.stripLoops(); changed || p.hasConstantDivision() {
		p.expand()
	}
	p.lower()
}

// tidy brings the function back to its analysed form after a pass.
func (p *Pipeline) tidy(pass string) {
	p.f.Analyse()
	p.f.RemoveTrivialPhis()
	if p.mergeBlocks() {
		p.f.Analyse()
	}
	p.f.RemoveDeadValues()
	p.finished(pass)
}

func (p *Pipeline) finished(pass string) {
	if p.After != nil {
		p.After(pass)
	}
}

// mergeBlocks joins each block to a successor that has no other predecessor.
func (p *Pipeline) mergeBlocks() (changed bool) {
	for _, b := range p.f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 && b.Control.Op == ir.OpGoto {
			next := b.Succs[0]
			for _, v := range next.Values {
				p.f.Append(b, v)
			}
			p.f.End(b, next.Control)
			b.Succs, next.Succs = next.Succs, nil
			for _, succ := range b.Succs {
				succ.Preds[succ.PredIndex(next)] = b
			}
			changed = true
		}
	}
	return changed
}

// add appends an operation to a block as it is. A later simplify folds it.
func (p *Pipeline) add(b *ir.Block, op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return p.f.Append(b, p.f.NewValue(op, t, args...))
}

// addWith appends an operation of a value and a constant.
func (p *Pipeline) addWith(b *ir.Block, op ir.Op, v *ir.Value, n int64) *ir.Value {
	return p.add(b, op, v.Type, v, p.f.Const(v.Type, n))
}

// addSelect appends a choice between two values.
func (p *Pipeline) addSelect(b *ir.Block, cond ir.Cond, x, y, ifTrue, ifFalse *ir.Value) *ir.Value {
	v := p.add(b, ir.OpSelect, ifTrue.Type, x, y, ifTrue, ifFalse)
	v.Cond = cond
	return v
}

// addLong returns an integer as a long, in which sums of a few ints cannot overflow.
func (p *Pipeline) addLong(b *ir.Block, v *ir.Value) *ir.Value {
	if v.Type == ir.Long {
		return v
	}
	return p.add(b, ir.OpConvert, ir.Long, v)
}
