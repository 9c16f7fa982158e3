package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// reductionOf returns the associative operation by which a value takes in a running total, or OpInvalid.
func reductionOf(v, total *ir.Value) ir.Op {
	switch v.Op {
	case ir.OpMin, ir.OpMax:
		return v.Op
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		if v.Type.IsInteger() { // sums of floats depend on their order
			return v.Op
		}
	case ir.OpSub:
		if v.Type.IsInteger() && v.Args[0] == total {
			return ir.OpAdd
		}
	}
	return ir.OpInvalid
}

// planReduction accepts a phi that a chain of one associative operation feeds, and that nothing else in the loop sees.
func (v *vectoriser) planReduction(phi *ir.Value, values []*ir.Value) bool {
	for link := phi; ; {
		var users []*ir.Value
		for _, user := range slices.Concat(values, v.c.Header.Phis) {
			for _, arg := range user.Args {
				if arg == link {
					users = append(users, user)
				}
			}
		}
		if len(users) != 1 {
			return false
		}
		if users[0] == phi {
			return link != phi && v.want(link)
		}
		op := reductionOf(users[0], link)
		if op == ir.OpInvalid || link != phi && op != v.reductions[phi] {
			return false
		}
		v.reductions[phi], link = op, users[0]
	}
}

// startTotals returns the values of the loop's phis, with a vector in place of each total.
func (v *vectoriser) startTotals(b *ir.Block, values []*ir.Value) []*ir.Value {
	values = v.f.CloneList(values)
	for i, phi := range v.c.Header.Phis {
		switch v.reductions[phi] {
		case ir.OpInvalid:
			continue
		case ir.OpAdd, ir.OpXor:
			values[i] = v.f.Const(phi.Type, 0)
		case ir.OpMul:
			values[i] = v.f.Const(phi.Type, 1)
		}
		values[i] = v.addVector(b, ir.OpBroadcast, v.laneOf(phi), values[i])
	}
	return values
}

func (v *vectoriser) finish(b *ir.Block, before, after []*ir.Value) []*ir.Value {
	results := v.f.CloneList(after)
	for i, phi := range v.c.Header.Phis {
		if op, isReduction := v.reductions[phi]; isReduction {
			total := v.add(b, ir.OpReduce, phi.Type, after[i])
			total.Aux = int64(op)
			results[i] = v.add(b, op, phi.Type, before[i], total)
		}
	}
	v.add(b, ir.OpEndVectors, ir.Void)
	return results
}
