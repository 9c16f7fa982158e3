package passes

import "github.com/cortadovm/cortado/internal/compiler/optimiser/ir"

// counted is a loop with an int that moves by a constant towards a fixed limit. The loop
// goes on while phi+offset has not reached the limit, or has not passed it if inclusive.
type counted struct {
	*ir.Loop
	phi, limit     *ir.Value
	stride, offset int64
	inclusive      bool
	unequal        bool      // the test is !=, so it is only right if the phi starts before the limit
	test           *ir.Block // ends in the comparison
	body           *ir.Block // its successor in the loop
}

// longestStride keeps the products of strides and counts far from overflow.
const longestStride = 1 << 12

func isInvariant(loop *ir.Loop, v *ir.Value) bool { return !loop.Contains(v.Block) }

// findCounter looks for the test among the blocks that every iteration runs.
func findCounter(loop *ir.Loop) (c counted, ok bool) {
	for body := loop.Latch(); body != loop.Header; body = body.Idom {
		if test := body.Idom; test.Loop == loop && test.Control.Op == ir.OpIf &&
			loop.Contains(test.Succs[0]) != loop.Contains(test.Succs[1]) {
			if found, isCounter := readCounter(loop, test); isCounter {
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
	if moving.Type != ir.Int || cond&ir.Unsigned != 0 || !isInvariant(loop, limit) || c.phi.Op != ir.OpPhi || c.phi.Block != loop.Header {
		return c, false
	}
	from, stride := c.phi.Args[1].Current().Offset()
	if c.stride = stride; stride < 0 {
		cond = cond.Swap()
	}
	c.inclusive, c.unequal = cond == ir.LessEqual, cond == ir.NotEqual && c.step() == 1
	return c, from == c.phi && stride != 0 && c.step() <= longestStride && max(c.offset, -c.offset) <= longestStride &&
		(cond == ir.Less || c.inclusive || c.unequal)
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

// linear is scale*phi + the sum of some invariants + constant.
type linear struct {
	scale, constant int64
	terms           [3]term
	count           int
}

type term struct {
	value *ir.Value
	scale int64
}

// largestScale keeps sums of scaled ints within a long.
const largestScale = 1 << 16

// add adds a multiple of v, and reports whether the result is still linear. Since ints
// wrap, it equals v only modulo 2³².
func (l *linear) add(c *counted, v *ir.Value, scale int64) bool {
	switch v = v.Current(); {
	case max(scale, -scale) > largestScale:
		return false
	case v == c.phi:
		l.scale += scale
	case v.IsConst():
		l.constant += scale * v.Aux
	case isInvariant(c.Loop, v):
		if l.count == len(l.terms) {
			return false
		}
		l.terms[l.count] = term{v, scale}
		l.count++
	case !v.Op.IsPure() || len(v.Args) != 2 || v.Args[0] == v.Args[1]:
		return false
	case v.Op == ir.OpAdd:
		return l.add(c, v.Args[0], scale) && l.add(c, v.Args[1], scale)
	case v.Op == ir.OpSub:
		return l.add(c, v.Args[0], scale) && l.add(c, v.Args[1], -scale)
	case v.Op == ir.OpMul && v.Args[1].IsConst():
		return l.add(c, v.Args[0], scale*v.Args[1].Aux)
	case v.Op == ir.OpShl && v.Args[1].IsConst():
		return l.add(c, v.Args[0], scale<<(v.Args[1].Aux&31))
	default:
		return false
	}
	return true
}

// addLinear appends the value of l, in the type of at, when the phi has that value.
func (p *Pipeline) addLinear(b *ir.Block, l *linear, at *ir.Value) *ir.Value {
	sum := p.addWith(b, ir.OpMul, at, l.scale)
	for _, t := range l.terms[:l.count] {
		v := t.value
		if at.Type == ir.Long {
			v = p.addLong(b, v)
		}
		sum = p.add(b, ir.OpAdd, at.Type, sum, p.addWith(b, ir.OpMul, v, t.scale))
	}
	return p.addWith(b, ir.OpAdd, sum, l.constant)
}
