package passes

import (
	"slices"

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
//
// A copy that comes to a side exit goes to the original loop, which does that iteration again.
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
		c, ok := findCounter(loop, ir.Int)
		// With an offset behind it, the counter could wrap before the test fails.
		if !ok || c.offset*c.stride < 0 || !c.canRepeatExits() {
			continue
		}
		size, poll := measure(&c, func(v *ir.Value) bool { return !v.Op.IsSafepoint() && v.Writes() != ir.AllAliases })
		if poll == nil || !pollSeesOnlyPhis(&c, poll) {
			continue
		}
		if c.gates = findGates(loop); !p.vectorise(&c, poll) {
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
		if b.Control.Op == ir.OpSwitch || b.Control.Op == ir.OpCatch {
			return 0, nil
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

// isSideExit reports whether a block can leave the loop other than by the counter's test.
func (c *counted) isSideExit(b *ir.Block) bool {
	return b != c.test && slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !c.Contains(succ) })
}

// canRepeatExits reports whether an iteration that comes to a side exit has yet to change anything.
func (c *counted) canRepeatExits() bool {
	wrote := false
	for _, b := range c.Blocks {
		if wrote = wrote || slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Writes() != 0 }); wrote && c.isSideExit(b) {
			return false
		}
	}
	return true
}

// arrival is an open block that is to go on with the original loop, with some values for its phis.
type arrival struct {
	from   *ir.Block
	values []*ir.Value
}

// stripBody makes the inner loop of a strip. Its lists of values match the original header's phis.
type stripBody interface {
	// iterations returns how many of the original's one pass stands for.
	iterations() int64
	// begin returns what the loop's phis start as.
	begin(b *ir.Block, values []*ir.Value) []*ir.Value
	// pass appends one pass, and returns its last block and the phis' next values.
	// It adds the side exits to a list.
	pass(b *ir.Block, phis []*ir.Value, exits *[]arrival) (*ir.Block, []*ir.Value)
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
	distance := p.addGates(outer, c, p.addDistance(outer, &exclusive, values[counter], limit))
	strip, done := f.Branch(outer, ir.GreaterEqual, distance, f.Const(ir.Long, reach), 0.5)
	arrivals := []arrival{{done, values}}
	length := p.add(strip, ir.OpConvert, ir.Int, p.addWith(strip, ir.OpMin, distance, stripPasses*reach))
	end := p.add(strip, ir.OpAdd, ir.Int, values[counter], p.addWith(strip, ir.OpMul, p.addWith(strip, ir.OpAdd, length, -reach), c.direction()))

	inner := f.NewBlock()
	innerPhis := newPhis(inner, body.begin(strip, values))
	f.Goto(strip, inner)
	last, next := body.pass(inner, innerPhis, &arrivals)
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
		arrivals = append(arrivals, arrival{after, results})
	} else {
		p.addPoll(after, c, poll, results)
		f.Goto(after, outer)
		for i, phi := range values {
			f.AddArg(phi, results[i])
		}
	}
	p.arrive(c, arrivals)
}

// arrive ends some blocks with jumps to a loop's preheader, which has no other predecessors.
func (p *Pipeline) arrive(c *counted, arrivals []arrival) {
	for _, phi := range c.Header.Phis {
		phi.Args[0] = p.f.NewPhi(c.Preheader(), phi.Type)
	}
	for _, a := range arrivals {
		p.f.Goto(a.from, c.Preheader())
		for i, phi := range c.Header.Phis {
			p.f.AddArg(phi.Args[0], a.values[i])
		}
	}
}

// pollSeesOnlyPhis reports whether all that a loop's poll needs follows from the phis' next values.
func pollSeesOnlyPhis(c *counted, poll *ir.Value) bool {
	given := []*ir.Value{c.phi}
	for _, phi := range c.Header.Phis {
		given = append(given, phi.Args[1])
	}
	return c.stateFollows(poll, given...)
}

// addPoll appends the poll of the iteration that gave the phis some values.
func (p *Pipeline) addPoll(b *ir.Block, c *counted, poll *ir.Value, next []*ir.Value) {
	last := p.addWith(b, ir.OpAdd, next[slices.Index(c.Header.Phis, c.phi)], -c.stride)
	copier := p.newCopier()
	copier.set(c.phi, last)
	for i, phi := range c.Header.Phis {
		copier.set(phi.Args[1].Current(), next[i])
	}
	p.f.Append(b, copier.copySite(b, c.Loop, poll)).Aux = stripFuel
}
