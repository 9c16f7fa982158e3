package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// unroller is the stripBody that repeats the loop's blocks.
type unroller struct {
	*Pipeline
	c      *counted
	copies int
}

func (u *unroller) iterations() int64 { return int64(u.copies) }

func (u *unroller) begin(_ *ir.Block, values []*ir.Value) []*ir.Value { return values }

func (u *unroller) finish(_ *ir.Block, _, after []*ir.Value) []*ir.Value { return after }

func (u *unroller) pass(b *ir.Block, phis []*ir.Value, exits *[]arrival) (*ir.Block, []*ir.Value) {
	for range u.copies {
		b, phis = u.iteration(b, phis, exits)
	}
	return b, phis
}

// iteration appends one copy of the loop, without its test, and leaves its last block open.
func (u *unroller) iteration(start *ir.Block, values []*ir.Value, exits *[]arrival) (*ir.Block, []*ir.Value) {
	f, header, copier := u.f, u.c.Header, u.newCopier()
	for i, phi := range header.Phis {
		copier.set(phi, values[i])
	}
	blocks := make([]*ir.Block, len(u.c.Blocks))
	copyOf := func(b *ir.Block) *ir.Block {
		if blocks[b.Index-header.Index] == nil {
			blocks[b.Index-header.Index] = f.NewBlock()
		}
		return blocks[b.Index-header.Index]
	}
	blocks[0] = start
	for _, original := range u.c.Blocks {
		b := copyOf(original)
		if original != header {
			b.Chance = original.Chance
			for _, pred := range original.Preds {
				b.Preds = append(b.Preds, copyOf(pred))
			}
			for _, phi := range original.Phis {
				duplicate := copier.copy(phi)
				duplicate.Block, b.Phis = b, append(b.Phis, duplicate)
			}
		}
		for _, v := range original.Values {
			if v.Op != ir.OpPoll && !slices.Contains(u.c.gates, v) {
				f.Append(b, copier.copy(v))
			}
		}
		switch original {
		case u.c.test:
			f.End(b, f.NewValue(ir.OpGoto, ir.Void))
			b.Succs = append(b.Succs, copyOf(u.c.body))
		case u.c.Latch():
		default:
			f.End(b, copier.copy(original.Control))
			for _, succ := range original.Succs {
				if u.c.Contains(succ) {
					b.Succs = append(b.Succs, copyOf(succ))
				} else {
					*exits = append(*exits, arrival{f.Successor(b, succ.Chance), values})
				}
			}
		}
	}
	next := f.ValueList(len(values))
	for i, phi := range header.Phis {
		next[i] = copier.get(phi.Args[1])
	}
	return copyOf(u.c.Latch()), next
}
