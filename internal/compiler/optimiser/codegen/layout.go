package codegen

import (
	"cmp"
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// A branch that is taken less often than these leads out of line, nearby or far away.
const (
	unlikely = 0.3
	rare     = 0.02
	farAway  = 100
)

// layOut orders the blocks so that likely paths fall through, and leaves out the empty ones.
func (g *Generator) layOut() {
	blocks := g.f.Blocks
	g.targets = ir.Zeroed(g.targets, len(blocks))
	for _, b := range slices.Backward(blocks) {
		// A loop is never empty, and its header is not passed over, since it has yet to be looked at.
		if g.targets[b.Index] = b; !b.IsHeader() && g.isEmpty(b) {
			g.targets[b.Index] = cmp.Or(g.targets[b.Succs[0].Index], b.Succs[0])
		}
	}
	remoteness := make([]int32, len(blocks))
	for _, b := range blocks[1:] {
		remoteness[b.Index] = remoteness[b.Preds[0].Index] + detour(b)
		for _, pred := range b.Preds[1:] {
			if pred.Index < b.Index {
				remoteness[b.Index] = min(remoteness[b.Index], remoteness[pred.Index])
			}
		}
	}
	g.order = append(g.order[:0], blocks...)
	slices.SortStableFunc(g.order, func(a, b *ir.Block) int { return cmp.Compare(remoteness[a.Index], remoteness[b.Index]) })
	// With its test at the bottom, a loop takes one jump for each iteration.
	for _, loop := range g.f.Loops {
		header, latch := loop.Header, loop.Latch()
		if header.Control.Op == ir.OpIf && loop.Contains(header.Succs[0]) != loop.Contains(header.Succs[1]) &&
			remoteness[latch.Index] == remoteness[header.Index] && loop.Trips > 2.5 {
			from, to := slices.Index(g.order, header), slices.Index(g.order, latch)
			copy(g.order[from:], g.order[from+1:to+1])
			g.order[to] = header
		}
	}
	g.order = slices.DeleteFunc(g.order, func(b *ir.Block) bool { return g.targets[b.Index] != b })
}

// detour says how much further from the main line a block is than its only predecessor.
func detour(b *ir.Block) int32 {
	pred := b.Preds[0]
	if len(pred.Succs) == 1 {
		return 0
	}
	// Every loop ends, so its exits are weighed against its entries.
	share := b.Chance
	for loop := pred.Loop; loop != nil && !loop.Contains(b); loop = loop.Outer {
		share = b.Frequency / loop.Preheader().Frequency
	}
	switch {
	case share < rare:
		return farAway
	case share < unlikely && pred.Control.Op != ir.OpSwitch:
		return 1
	}
	return 0
}
