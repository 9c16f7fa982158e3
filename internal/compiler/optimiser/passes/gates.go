package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// findGates returns the guards whose operands change only at safepoints, which a strip has none of.
func findGates(loop *ir.Loop) (gates []*ir.Value) {
	// Any other use of the load would read again, and might see what another thread has stored since the gate.
	changes := func(v *ir.Value) bool { return !isInvariant(loop, v) && (!v.Is(ir.Steady) || v.Uses > 1) }
	for _, b := range loop.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.OpGuard && !slices.ContainsFunc(v.Args, changes) {
				gates = append(gates, v)
			}
		}
	}
	return gates
}

// addGates returns a distance, or zero if a gate is shut, so that the original loop comes to it.
func (p *Pipeline) addGates(b *ir.Block, c *counted, distance *ir.Value) *ir.Value {
	for _, gate := range c.gates {
		copier := p.newCopier()
		x, y := copier.recompute(b, c.Loop, gate.Args[0]), copier.recompute(b, c.Loop, gate.Args[1])
		distance = p.addSelect(b, gate.Cond, x, y, distance, p.f.Const(ir.Long, 0))
	}
	return distance
}
