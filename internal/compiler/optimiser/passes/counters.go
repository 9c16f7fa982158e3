package passes

import (
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// narrowRoom has the starts and limits from which a counter stays an int, stride and offset included.
func narrowRoom() ir.Range {
	return ir.Range{Low: math.MinInt32 + 4*longestStride, High: math.MaxInt32 - 4*longestStride}
}

// narrowCounters gives an int counter to each inner loop that counts with a long, on the guess that an int will do.
func (p *Pipeline) narrowCounters() (changed bool) {
	for _, loop := range p.f.Loops {
		if !loop.IsLeaf || loop.Trips < fewestUnrolledTrips || loop.Writes == ir.AllAliases || entryOf(loop).Aux != hoistLikelyGuards {
			continue
		}
		if _, ok := findCounter(loop, ir.Int); ok {
			continue
		}
		if c, ok := findCounter(loop, ir.Long); ok && p.narrowCounter(&c) {
			changed = true
		}
	}
	if changed {
		p.tidy("narrow")
		p.simplify() // which turns casts of the old counter into the new one
	}
	return changed
}

func (p *Pipeline) narrowCounter(c *counted) bool {
	b, entry, room := c.Preheader(), entryOf(c.Loop), narrowRoom()
	start, limit := c.phi.Args[0].Current(), c.limit
	for _, end := range [...]*ir.Value{start, limit} {
		if shared := end.Range.Intersect(room); shared.Low > shared.High {
			return false
		}
	}
	for _, end := range [...]*ir.Value{start, limit} {
		p.requireWithin(b, entry, end, room)
	}
	if c.unequal {
		p.require(b, entry, ir.GreaterEqual, p.addDistance(b, c, start, limit), p.f.Const(ir.Long, 0))
	}
	phi := p.f.NewPhi(c.Header, ir.Int, p.add(b, ir.OpConvert, ir.Int, start))
	next := p.addWith(c.Latch(), ir.OpAdd, phi, c.stride)
	next.Flags = ir.NoWrap
	p.f.AddArg(phi, next)

	test, moving := c.test.Control, 0
	if test.Args[0].Current() == limit {
		moving = 1
	}
	test.Args[moving], test.Args[1-moving] = phi, p.add(b, ir.OpConvert, ir.Int, limit)
	if c.offset != 0 {
		test.Args[moving] = p.addWith(c.test, ir.OpAdd, phi, c.offset)
	}
	extension := p.f.NewValue(ir.OpConvert, ir.Long, phi)
	extension.Block, c.Header.Values = c.Header, slices.Insert(slices.Clip(c.Header.Values), 0, extension)
	c.phi.ReplaceWith(extension)
	return true
}

// mergeCounters rewrites the ints that move in step with a loop's counter in terms of it, so that
// their bounds checks can leave the loop too.
func (p *Pipeline) mergeCounters() (changed bool) {
	for _, loop := range p.f.Loops {
		if loop.Trips < fewestPredicatedTrips || len(loop.Header.Phis) < 2 {
			continue
		}
		c, ok := findCounter(loop, ir.Int)
		if !ok {
			continue
		}
		header, preheader := loop.Header, loop.Preheader()
		for _, phi := range header.Phis {
			from, stride := phi.Args[1].Current().Offset()
			if phi == c.phi || phi.Type != ir.Int || from != phi || stride%c.stride != 0 {
				continue
			}
			ratio, own := stride/c.stride, header.Values
			lead := p.add(preheader, ir.OpSub, ir.Int, phi.Args[0], p.addWith(preheader, ir.OpMul, c.phi.Args[0], ratio))
			header.Values = nil
			phi.ReplaceWith(p.add(header, ir.OpAdd, ir.Int, p.addWith(header, ir.OpMul, c.phi, ratio), lead))
			header.Values, changed = append(header.Values, own...), true
		}
	}
	if changed {
		p.tidy("counters")
	}
	return changed
}
