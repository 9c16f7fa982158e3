package passes

import (
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// simplify puts every value through the folder again, and removes the paths that cannot be taken.
func (p *Pipeline) simplify() {
	p.refold(p.Folder.Add)
	p.tidy("simplify")
}

func (p *Pipeline) refold(add func(*ir.Value) *ir.Value) {
	p.f.FindLoopWrites()
	p.Folder.Reset(p.f, p.Classes)
	for _, b := range p.f.Blocks {
		switch {
		case b != p.f.Entry && (len(b.Preds) == 0 || b.Preds[0].Index >= b.Index):
			b.Unlink()
			continue
		case b.IsHeader():
			p.Folder.EnterLoop(b, b.Loop.Writes)
		default:
			b.RemoveTrivialPhis()
			p.Folder.Enter(b)
		}
		if p.refoldValues(b, add) {
			p.refoldControl(b)
		}
	}
}

// refoldValues reports whether the end of the block can be reached.
func (p *Pipeline) refoldValues(b *ir.Block, add func(*ir.Value) *ir.Value) bool {
	values := b.Values
	b.Values = p.f.ValueList(len(values))[:0]
	for _, v := range values {
		v.UpdateArgs()
		if v.Op == ir.OpGuard && p.decide(v) == fold.Never {
			v.Op, v.Cond, v.Args = ir.OpDeoptimise, 0, nil
			b.Unlink()
			p.f.End(b, v)
			return false
		}
		if simpler := add(v); simpler != v && simpler != nil {
			v.ReplaceWith(simpler)
		}
	}
	return true
}

func (p *Pipeline) decide(test *ir.Value) fold.Verdict {
	test.Cond, test.Args[0], test.Args[1] = p.Folder.Canonical(test.Cond, test.Args[0], test.Args[1])
	return p.Folder.Decide(test.Cond, test.Args[0], test.Args[1])
}

func (p *Pipeline) refoldControl(b *ir.Block) {
	control := b.Control
	control.UpdateArgs()
	switch control.Op {
	case ir.OpIf:
		switch p.decide(control) {
		case fold.Always:
			p.keepSuccessor(b, 0)
		case fold.Never:
			p.keepSuccessor(b, 1)
		}
	case ir.OpSwitch:
		if index, table := control.Args[0], p.f.Tables[control.Aux]; index.IsConst() && uint64(index.Aux) < uint64(len(table)) {
			p.keepSuccessor(b, int(table[index.Aux]))
		}
	}
}

func (p *Pipeline) keepSuccessor(b *ir.Block, i int) {
	kept := b.Succs[i]
	b.Unlink()
	p.f.Goto(b, kept)
}
