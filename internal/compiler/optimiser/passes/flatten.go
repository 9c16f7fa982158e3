package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// Limits on the loops that are replaced with a copy of their body for each iteration.
const (
	mostFlatTrips = 16
	flatSize      = 320 // values in all the copies
)

// flattenLoops reports whether it removed a short inner loop whose number of iterations is constant.
func (p *Pipeline) flattenLoops() (changed bool) {
	for _, loop := range p.f.Loops {
		if !loop.IsLeaf || loop.Header.Frequency < 1 {
			continue
		}
		c, ok := findCounter(loop, ir.Int)
		if !ok || c.test != loop.Header || slices.ContainsFunc(c.Blocks, c.isSideExit) {
			continue
		}
		size, poll := measure(&c, func(v *ir.Value) bool { return !v.Op.IsCall() })
		trips := c.constantTrips()
		if poll == nil || trips > mostFlatTrips || trips*size > flatSize {
			continue
		}
		b, values := loop.Preheader(), p.f.ValueList(len(c.Header.Phis))
		b.Remove(func(v *ir.Value) bool { return v.Op == ir.OpLoopEntry })
		for i, phi := range c.Header.Phis {
			values[i] = phi.Args[0].Current()
		}
		b.Succs = nil
		b, values = (&unroller{Pipeline: p, c: &c, copies: trips}).pass(b, values, nil)
		p.f.End(b, p.f.NewValue(ir.OpGoto, ir.Void))
		b.Succs, c.Header.Preds[0] = append(b.Succs, c.Header), b
		for i, phi := range c.Header.Phis {
			phi.Args[0] = values[i]
		}
		p.keepSuccessor(c.Header, 1-slices.Index(c.Header.Succs, c.body))
		changed = true
	}
	if changed {
		p.tidy("flatten")
	}
	return changed
}

// constantTrips returns how often the body runs, or more than mostFlatTrips if that is not known.
func (c *counted) constantTrips() (trips int) {
	start := c.phi.Args[0].Current()
	if !start.IsConst() || !c.limit.IsConst() {
		return mostFlatTrips + 1
	}
	for at := start.Aux + c.offset; trips <= mostFlatTrips; at += c.stride {
		left := (c.limit.Aux - ir.Int.Wrap(at)) * c.direction()
		if left == 0 && !c.inclusive || left < 0 && !c.unequal {
			break
		}
		trips++
	}
	return trips
}
