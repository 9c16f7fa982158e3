package passes

import (
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// fewestPredicatedTrips is the least that repays the tests before a loop.
const fewestPredicatedTrips = 5

// span says that a guard holds if a linear index stays between two bounds.
type span struct {
	guard *ir.Value
	index linear
	// The index must be at least low and at most high+slack. Either may be nil.
	low, high *ir.Value
	slack     int64
}

// predicate replaces the guards on linear functions of a loop's counter with tests of
// its first and last values.
func (p *Pipeline) predicate(loop *ir.Loop) bool {
	entry := entryOf(loop)
	if entry.Aux != hoistLikelyGuards || loop.Trips < fewestPredicatedTrips {
		return false
	}
	c, ok := findCounter(loop)
	if !ok {
		return false
	}
	var early, late []span // before and after the loop's test
	for _, b := range loop.Blocks {
		for _, v := range b.Values {
			if v.Op != ir.OpGuard || b.Loop != loop || !isWorthMoving(loop, entry, v) || dependsOnCounter(&c, b) {
				continue
			}
			switch s, ok := p.readSpan(&c, v); {
			case !ok:
			case c.body.Dominates(b):
				late = append(late, s)
			default:
				early = append(early, s)
			}
		}
	}
	if len(early)+len(late) == 0 {
		return false
	}
	p.addPredicates(&c, entry, early, late)
	for _, s := range slices.Concat(early, late) {
		s.guard.Block.Remove(func(v *ir.Value) bool { return v == s.guard })
		// The index keeps what the guard taught, if it is never computed without being tested.
		if index := s.guard.Args[0]; s.guard.Cond == ir.Below && (c.body.Dominates(index.Block) || !c.body.Dominates(s.guard.Block)) {
			index.Range.Low = max(index.Range.Low, 0)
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
				if arg.Type == ir.Int && l.add(c, arg, 1) && l.scale != 0 {
					return true
				}
			}
		}
	}
	return false
}

func (p *Pipeline) readSpan(c *counted, guard *ir.Value) (span, bool) {
	s := span{guard: guard}
	cond, index, bound := guard.Cond, guard.Args[0], guard.Args[1]
	if cond&ir.Unsigned == 0 && isInvariant(c.Loop, index) {
		cond, index, bound = cond.Swap(), bound, index
	}
	if index.Type != ir.Int || !isInvariant(c.Loop, bound) || !s.index.add(c, index, 1) || s.index.scale == 0 {
		return s, false
	}
	if cond&ir.Equal == 0 {
		s.slack = -1
	}
	switch cond {
	case ir.Below, ir.BelowEqual:
		s.low, s.high = p.f.Int(0), bound
	case ir.Less, ir.LessEqual:
		s.low, s.high = p.f.Int(math.MinInt32), bound
	case ir.GreaterEqual:
		s.low, s.high = bound, p.f.Int(math.MaxInt32)
	default:
		return s, false
	}
	return s, true
}

func (p *Pipeline) addPredicates(c *counted, entry *ir.Value, early, late []span) {
	b := c.Preheader()
	guard := func(b *ir.Block, cond ir.Cond, x, y *ir.Value) {
		v := p.add(b, ir.OpGuard, ir.Void, x, y)
		v.Cond = cond
		blameLoop(v, entry)
	}
	require := func(b *ir.Block, spans []span, first, last *ir.Value) {
		for _, s := range spans {
			least, most := first, last
			if s.index.scale*c.stride < 0 {
				least, most = last, first
			}
			guard(b, ir.GreaterEqual, p.addLinear(b, &s.index, least), p.addLong(b, s.low))
			guard(b, ir.LessEqual, p.addWith(b, ir.OpAdd, p.addLinear(b, &s.index, most), -s.slack), p.addLong(b, s.high))
		}
	}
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
			guard(b, ir.GreaterEqual, v, p.f.Const(ir.Long, math.MinInt32))
			guard(b, ir.LessEqual, v, p.f.Const(ir.Long, math.MaxInt32))
		}
	}
	if c.unequal {
		guard(b, ir.GreaterEqual, distance, zero)
	}
	require(b, early, first, end)
	if len(late) == 0 {
		return
	}
	preheader := p.f.NewBlock()
	preheader.Succs, b.Succs = b.Succs, nil
	p.f.End(preheader, b.Control)
	c.Header.Preds[0] = preheader
	entered, skipped := p.f.Branch(b, ir.Greater, distance, zero, 0.95)
	require(entered, late, first, p.addWith(entered, ir.OpAdd, end, -c.stride))
	p.f.Goto(entered, preheader)
	p.f.Goto(skipped, preheader)
}
