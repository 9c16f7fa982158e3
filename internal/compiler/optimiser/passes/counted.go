package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// counted is a loop with an integer that moves by a constant towards a fixed limit. The loop
// goes on while phi+offset has not reached the limit, or has not passed it if inclusive.
type counted struct {
	*ir.Loop
	phi, limit     *ir.Value
	stride, offset int64
	inclusive      bool
	unequal        bool      // the test is !=, so it is only right if the phi starts before the limit
	test           *ir.Block // ends in the comparison
	body           *ir.Block // its successor in the loop
	// gates are guards that can only start to fail at a safepoint. Strips test them beforehand.
	gates []*ir.Value
}

// longestStride keeps the products of strides and counts far from overflow.
const longestStride = 1 << 12

func isShort(n int64) bool { return -longestStride <= n && n <= longestStride }

func isInvariant(loop *ir.Loop, v *ir.Value) bool { return !loop.Contains(v.Block) }

// follows reports whether v can be worked out, in a few harmless steps, from invariants and given values.
func (c *counted) follows(v *ir.Value, given ...*ir.Value) bool {
	const deepest = 8
	var within func(v *ir.Value, depth int) bool
	within = func(v *ir.Value, depth int) bool {
		return v.IsFloating() || isInvariant(c.Loop, v) || slices.Contains(given, v) ||
			depth > 0 && v.Op.IsTotal() && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !within(arg, depth-1) })
	}
	return within(v, deepest)
}

// stateFollows reports whether all that deoptimising at a site would read follows from given values.
func (c *counted) stateFollows(site *ir.Value, given ...*ir.Value) bool {
	ok := true
	site.EachStateValue(func(v *ir.Value) { ok = ok && c.follows(v, given...) })
	return ok
}

// findCounter looks for the test of a counter of some type, among the blocks that every iteration runs.
func findCounter(loop *ir.Loop, t ir.Type) (c counted, ok bool) {
	for body := loop.Latch(); body != loop.Header; body = body.Idom {
		if test := body.Idom; test.Loop == loop && test.Control.Op == ir.OpIf &&
			loop.Contains(test.Succs[0]) != loop.Contains(test.Succs[1]) {
			if found, isCounter := readCounter(loop, test); isCounter && found.phi.Type == t {
				c, ok = found, true
			}
		}
	}
	return c, ok
}

func readCounter(loop *ir.Loop, test *ir.Block) (counted, bool) {
	c := counted{Loop: loop, test: test, body: test.Succs[0]}
	cond, moving, limit := test.Control.Cond, test.Control.Args[0].Current(), test.Control.Args[1].Current()
	if !loop.Contains(c.body) {
		c.body, cond = test.Succs[1], cond.Negate(ir.Int)
	}
	if isInvariant(loop, moving) {
		cond, moving, limit = cond.Swap(), limit, moving
	}
	c.limit = limit
	c.phi, c.offset = moving.Offset()
	if !moving.Type.IsInteger() || cond&ir.Unsigned != 0 || !isInvariant(loop, limit) || c.phi.Op != ir.OpPhi || c.phi.Block != loop.Header {
		return c, false
	}
	from, stride := c.phi.Args[1].Current().Offset()
	if c.stride = stride; stride < 0 {
		cond = cond.Swap()
	}
	c.inclusive, c.unequal = cond == ir.LessEqual, cond == ir.NotEqual && c.step() == 1
	return c, from == c.phi && stride != 0 && isShort(stride) && isShort(c.offset) && (cond == ir.Less || c.inclusive || c.unequal)
}

// step returns the size of the stride.
func (c *counted) step() int64 { return max(c.stride, -c.stride) }

// direction returns the sign of the stride.
func (c *counted) direction() int64 { return c.stride / c.step() }

// addDistance appends, as a long, how far the phi may move from a value before the test fails.
// The test passes at that value if the distance is positive.
func (p *Pipeline) addDistance(b *ir.Block, c *counted, from, limit *ir.Value) *ir.Value {
	start, end := p.addWith(b, ir.OpAdd, p.addLong(b, from), c.offset), p.addLong(b, limit)
	if c.stride < 0 {
		start, end = end, start
	}
	distance := p.add(b, ir.OpSub, ir.Long, end, start)
	if c.inclusive {
		return p.addWith(b, ir.OpAdd, distance, 1)
	}
	return distance
}
