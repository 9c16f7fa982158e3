package passes

import (
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// addMask appends the lanes in which a test's condition holds or, if inverted, fails.
func (v *vectoriser) addMask(b *ir.Block, test *ir.Value) (mask *ir.Value, inverted bool) {
	cond, x, y := test.Cond, test.Args[0], test.Args[1]
	if inverted = cond != ir.Equal && cond != ir.Less && cond != ir.Greater; inverted {
		cond = cond.Negate(x.Type)
	}
	if cond == ir.Less {
		cond, x, y = ir.Greater, y, x
	}
	mask = v.addVector(b, ir.OpMask, v.laneOf(x), v.vectors[x], v.vectors[y])
	mask.Cond = cond
	return mask, inverted
}

// addChoice appends the vector form of a choice between two values.
func (v *vectoriser) addChoice(b *ir.Block, choice, ifTrue, ifFalse *ir.Value) *ir.Value {
	mask, inverted := v.addMask(b, choice)
	if inverted {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	lane := v.laneOf(choice)
	return v.addVector(b, ir.OpBlend, lane, v.relane(b, mask, lane), v.vectors[ifTrue], v.vectors[ifFalse])
}

// addExit leaves for the vector's first iteration if any lane would exit, and returns the block that goes on.
func (v *vectoriser) addExit(b *ir.Block, test, first *ir.Value, exits *[]arrival) *ir.Block {
	const seldom = 0.01
	mask, inverted := v.addMask(b, test)
	staying := int64(0)
	if v.c.Contains(test.Block.Succs[0]) != inverted {
		staying = 1<<mask.Width().Bytes() - 1
	}
	exit, rest := v.f.Branch(b, ir.NotEqual, v.add(b, ir.OpSigns, ir.Int, mask), v.f.Int(staying), seldom)
	v.add(exit, ir.OpEndVectors, ir.Void)
	*exits = append(*exits, arrival{exit, []*ir.Value{first}})
	return rest
}
