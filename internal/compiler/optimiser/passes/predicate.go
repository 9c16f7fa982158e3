package passes

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// fewestPredicatedTrips is the least that repays the tests before a loop.
const fewestPredicatedTrips = 5

// span says that a guard holds if a linear index stays between two bounds.
type span struct {
	index     linear
	low, high *ir.Value
	belowHigh ir.Cond // Less or LessEqual
	mayWrap   bool    // the index is a long, so it has no wider type to be worked out in
	// natural is a value that the span keeps between zero and the greatest int, or nil.
	natural *ir.Value
}

// demands is what some guards need of all the iterations that reach them.
type demands struct {
	spans  []span
	steady []*ir.Value // guards that hold in every iteration if they do in the first
}

// predicate replaces the guards on linear functions of a loop's counter with tests of
// its first and last values.
func (p *Pipeline) predicate(loop *ir.Loop) (changed bool) {
	entry := entryOf(loop)
	if entry.Aux != hoistLikelyGuards || loop.Trips < fewestPredicatedTrips {
		return false
	}
	c, ok := findCounter(loop, ir.Int)
	if !ok {
		return false
	}
	var early, late demands // before and after the loop's test
	for _, b := range loop.Blocks {
		d := &early
		if c.body.Dominates(b) {
			d = &late
		}
		b.Remove(func(v *ir.Value) bool {
			taken := v.Op == ir.OpGuard && b.Loop == loop && isWorthMoving(loop, entry, v) && !dependsOnCounter(&c, b) && p.takeGuard(d, &c, v)
			changed = changed || taken
			return taken
		})
	}
	if !changed {
		return false
	}
	p.addPredicates(&c, entry, &early, &late)
	// An index keeps what its guard taught, if it is never computed without being tested.
	for i, s := range slices.Concat(early.spans, late.spans) {
		if v := s.natural; v != nil && (i < len(early.spans) || c.body.Dominates(v.Block)) {
			v.Range = v.Range.Intersect(ir.Range{High: math.MaxInt32})
		}
	}
	return true
}

// dependsOnCounter reports whether a branch on the counter, other than the loop's own, leads to b.
func dependsOnCounter(c *counted, b *ir.Block) bool {
	for ; b != c.Header; b = b.Idom {
		if test := b.Idom; len(b.Preds) == 1 && test != c.test && test.Control.Op == ir.OpIf {
			for _, arg := range test.Control.Args {
				var l linear
				if arg.Type.IsInteger() && l.add(c, arg, 1) && l.scale != 0 {
					return true
				}
			}
		}
	}
	return false
}

// takeGuard reports whether it has added demands that imply a guard.
func (p *Pipeline) takeGuard(d *demands, c *counted, guard *ir.Value) bool {
	if c.testsSteadyBits(guard) {
		d.steady = append(d.steady, guard)
		return true
	}
	s, ok := p.readSpan(c, guard)
	if !ok {
		return false
	}
	spans := []span{s}
	for _, extension := range s.index.extensions {
		inner := span{low: p.f.Int(0), high: p.f.Int(math.MaxInt32), belowHigh: ir.LessEqual, natural: extension}
		if !inner.index.add(c, extension.Args[0], 1) {
			return false
		}
		if extension.Op == ir.OpConvert && guard.Cond&ir.Unsigned == 0 { // nothing suggests that it is not negative
			inner.low, inner.natural = p.f.Int(math.MinInt32), nil
		}
		spans = append(spans, inner)
	}
	d.spans = append(d.spans, spans...)
	return true
}

// testsSteadyBits recognises such guards as that of an address's alignment.
func (c *counted) testsSteadyBits(guard *ir.Value) bool {
	const depth = 8
	masked := guard.Args[0]
	return masked.Op == ir.OpAnd && masked.Args[1].IsConst() && guard.Args[1].IsConst() && c.follows(masked, c.phi) &&
		bits.Len64(uint64(masked.Args[1].Aux)) <= c.steadyBits(masked.Args[0], depth)
}

func (p *Pipeline) readSpan(c *counted, guard *ir.Value) (s span, ok bool) {
	cond, index, bound := guard.Cond, guard.Args[0], guard.Args[1]
	if cond&ir.Unsigned == 0 && isInvariant(c.Loop, index) {
		cond, index, bound = cond.Swap(), bound, index
	}
	if !index.Type.IsInteger() || !isInvariant(c.Loop, bound) || !s.index.add(c, index, 1) || s.index.scale == 0 {
		return s, false
	}
	all := index.Type.Range()
	s.high, s.belowHigh, s.mayWrap = bound, cond&^ir.Unsigned, index.Type == ir.Long
	switch cond {
	case ir.Below, ir.BelowEqual:
		if s.low = p.f.Int(0); !s.mayWrap {
			s.natural = index
		}
	case ir.Less, ir.LessEqual:
		s.low = p.f.Const(index.Type, all.Low)
	case ir.GreaterEqual:
		s.low, s.high, s.belowHigh = bound, p.f.Const(index.Type, all.High), ir.LessEqual
	default:
		return s, false
	}
	return s, true
}

// addDemands appends the tests for the iterations in which the counter goes from first to last, which are longs.
func (p *Pipeline) addDemands(b *ir.Block, c *counted, entry *ir.Value, d *demands, first, last *ir.Value) {
	for _, s := range d.spans {
		least, most := p.addLinear(b, &s.index, first), p.addLinear(b, &s.index, last)
		if s.index.scale*c.stride < 0 {
			least, most = most, least
		}
		p.require(b, entry, ir.GreaterEqual, least, p.addLong(b, s.low))
		p.require(b, entry, s.belowHigh, most, p.addLong(b, s.high))
		if s.mayWrap {
			p.require(b, entry, ir.LessEqual, least, most)
		}
	}
	for _, guard := range d.steady {
		p.require(b, entry, guard.Cond, p.addAt(b, c, guard.Args[0], c.phi.Args[0].Current()), guard.Args[1])
	}
}

func (p *Pipeline) addPredicates(c *counted, entry *ir.Value, early, late *demands) {
	b := c.Preheader()
	start, zero := c.phi.Args[0].Current(), p.f.Const(ir.Long, 0)
	first, distance := p.addLong(b, start), p.addDistance(b, c, start, c.limit)
	// end is the phi's value when the test fails. Neither it nor the tested sums may wrap.
	moved := p.add(b, ir.OpMax, ir.Long, distance, zero)
	if c.step() > 1 {
		moved = p.addWith(b, ir.OpMul, p.addWith(b, ir.OpDiv, p.addWith(b, ir.OpAdd, moved, c.step()-1), c.step()), c.step())
	}
	end := p.add(b, ir.OpAdd, ir.Long, first, p.addWith(b, ir.OpMul, moved, c.direction()))
	if c.offset != 0 || !c.phi.Args[1].Current().Is(ir.NoWrap) {
		for _, v := range [...]*ir.Value{end, p.addWith(b, ir.OpAdd, first, c.offset), p.addWith(b, ir.OpAdd, end, c.offset)} {
			p.requireWithin(b, entry, v, ir.Int.Range())
		}
	}
	if c.unequal {
		p.require(b, entry, ir.GreaterEqual, distance, zero)
	}
	p.addDemands(b, c, entry, early, first, end)
	if len(late.spans)+len(late.steady) == 0 {
		return
	}
	preheader := p.f.NewBlock()
	preheader.Succs, b.Succs = b.Succs, nil
	p.f.End(preheader, b.Control)
	c.Header.Preds[0] = preheader
	entered, skipped := p.f.Branch(b, ir.Greater, distance, zero, 0.95)
	p.addDemands(entered, c, entry, late, first, p.addWith(entered, ir.OpAdd, end, -c.stride))
	p.f.Goto(entered, preheader)
	p.f.Goto(skipped, preheader)
}
