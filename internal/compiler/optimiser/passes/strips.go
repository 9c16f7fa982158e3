package passes

import (
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// A long counted loop is preceded by faster copies of itself, each of which runs several
// iterations at a time for as long as there are that many left, and has no poll:
//
//	for enough iterations are left {
//		for the iterations of one strip, several at a time { ... }
//		poll
//	}
//	the original loop, for what is left
const (
	stripPasses = 256 // through the inner loop
	stripFuel   = 16

	fewestUnrolledTrips = 16
	// unrolledSize bounds the values in an unrolled body.
	unrolledSize = 64
	mostCopies   = 4
)

// stripLoops reports whether it found a loop to unroll or vectorise.
func (p *Pipeline) stripLoops() (changed bool) {
	for _, loop := range p.f.Loops {
		if !loop.IsLeaf || loop.Trips < fewestUnrolledTrips || loop.Header.Frequency < 1 {
			continue
		}
		c, ok := findCounter(loop)
		if !ok || c.test != loop.Header || c.offset != 0 {
			continue
		}
		size, poll := measure(&c, func(v *ir.Value) bool { return !v.Op.IsSafepoint() && v.Writes() != ir.AllAliases })
		if poll == nil || !pollSeesOnlyPhis(&c, poll) {
			continue
		}
		if !p.vectorise(&c, poll) {
			copies := min(mostCopies, unrolledSize/size) &^ 1
			if copies == 0 {
				continue
			}
			p.addStrips(&c, c.limit, poll, &unroller{Pipeline: p, c: &c, copies: copies})
		}
		for _, succ := range c.test.Succs {
			succ.Chance = 0.5
		}
		changed = true
	}
	if changed {
		p.tidy("strips")
	}
	return changed
}

// measure returns a loop's size and its poll, which is nil if the loop cannot be copied.
func measure(c *counted, isAllowed func(*ir.Value) bool) (size int, poll *ir.Value) {
	for _, b := range c.Blocks {
		for _, succ := range b.Succs {
			if b != c.test && !c.Contains(succ) || b.Control.Op == ir.OpSwitch {
				return 0, nil
			}
		}
		for _, v := range b.Values {
			if v.Op == ir.OpPoll {
				poll = v
			} else if !isAllowed(v) {
				return 0, nil
			}
		}
		size += len(b.Values) + len(b.Succs)
	}
	return size, poll
}

// stripBody makes the inner loop of a strip. Its lists of values match the original header's phis.
type stripBody interface {
	// iterations returns how many of the original's one pass stands for.
	iterations() int64
	// begin returns what the loop's phis start as.
	begin(b *ir.Block, values []*ir.Value) []*ir.Value
	// pass appends one pass, and returns its last block and the phis' next values.
	pass(b *ir.Block, phis []*ir.Value) (*ir.Block, []*ir.Value)
	// finish returns the original's values after the loop.
	finish(b *ir.Block, before, after []*ir.Value) []*ir.Value
}

// addStrips puts a faster loop before c. Without a poll, it makes one strip only.
func (p *Pipeline) addStrips(c *counted, limit, poll *ir.Value, body stripBody) {
	f, phis := p.f, c.Header.Phis
	before, outer, rest := c.Preheader(), f.NewBlock(), f.NewBlock()
	rest.Succs, before.Succs = before.Succs, nil
	f.End(rest, before.Control)
	c.Header.Preds[0] = rest
	f.Goto(before, outer)

	counter := 0
	newPhis := func(b *ir.Block, values []*ir.Value) []*ir.Value {
		for i, v := range values {
			phi := f.NewPhi(b, v.Type, v)
			phi.Storage, phi.Lanes = v.Storage, v.Lanes
			if v.Type != ir.Vector {
				phi.Range, phi.Class, phi.Flags = phis[i].Range, phis[i].Class, phis[i].Flags
			}
		}
		return b.Phis
	}
	entering := f.ValueList(len(phis))
	for i, phi := range phis {
		if entering[i] = phi.Args[0].Current(); phi == c.phi {
			counter = i
		}
	}
	values := newPhis(outer, entering)

	// The counter never passes the limit, so it cannot wrap.
	exclusive := *c
	exclusive.inclusive = false
	reach := body.iterations() * c.step()
	distance := p.addDistance(outer, &exclusive, values[counter], limit)
	strip, done := f.Branch(outer, ir.GreaterEqual, distance, f.Const(ir.Long, reach), 0.5)
	f.Goto(done, rest)
	length := p.add(strip, ir.OpConvert, ir.Int, p.addWith(strip, ir.OpMin, distance, stripPasses*reach))
	end := p.add(strip, ir.OpAdd, ir.Int, values[counter], p.addWith(strip, ir.OpMul, p.addWith(strip, ir.OpAdd, length, -reach), c.direction()))

	inner := f.NewBlock()
	innerPhis := newPhis(inner, body.begin(strip, values))
	f.Goto(strip, inner)
	last, next := body.pass(inner, innerPhis)
	cond := ir.LessEqual
	if c.stride < 0 {
		cond = ir.GreaterEqual
	}
	latch, after := f.Branch(last, cond, next[counter], end, 1-1/max(4, c.Trips/float32(body.iterations())))
	f.Goto(latch, inner)
	for i, phi := range innerPhis {
		f.AddArg(phi, next[i])
	}

	results := body.finish(after, values, next)
	if poll == nil {
		f.Goto(after, rest)
		for i, phi := range phis {
			phi.Args[0] = f.NewPhi(rest, phi.Type, values[i], results[i])
		}
		return
	}
	copier := p.newCopier()
	for i, phi := range phis {
		copier.set(phi.Args[1].Current(), results[i])
	}
	f.Append(after, copier.copy(poll)).Aux = stripFuel
	f.Goto(after, outer)
	for i, phi := range phis {
		f.AddArg(values[i], results[i])
		phi.Args[0] = values[i]
	}
}

// pollSeesOnlyPhis reports whether a loop's poll needs nothing of the loop but the phis' next values.
func pollSeesOnlyPhis(c *counted, poll *ir.Value) bool {
	ok := true
	poll.EachStateValue(func(v *ir.Value) {
		known := v.IsFloating() || isInvariant(c.Loop, v)
		for _, phi := range c.Header.Phis {
			known = known || phi.Args[1] == v
		}
		ok = ok && known
	})
	return ok
}
