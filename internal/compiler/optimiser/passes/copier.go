package passes

import "github.com/cortadovm/cortado/internal/compiler/optimiser/ir"

// copier copies values, and the states that they use, in terms of earlier copies.
type copier struct {
	*Pipeline
	states map[*ir.State]*ir.State
}

// newCopier ends the life of the last one.
func (p *Pipeline) newCopier() *copier {
	p.byValue = ir.Zeroed(p.byValue, int(p.f.ValueCount))
	return &copier{p, map[*ir.State]*ir.State{}}
}

func (c *copier) set(original, duplicate *ir.Value) {
	if !original.IsFloating() {
		c.byValue[original.ID] = duplicate
	}
}

func (c *copier) get(v *ir.Value) *ir.Value {
	if v != nil && int(v.ID) < len(c.byValue) && c.byValue[v.ID] != nil {
		return c.byValue[v.ID]
	}
	return v
}

func (c *copier) getAll(values []*ir.Value) []*ir.Value {
	copies := c.f.ValueList(len(values))
	for i, v := range values {
		copies[i] = c.get(v)
	}
	return copies
}

func (c *copier) state(s *ir.State) *ir.State {
	if s != nil && c.states[s] == nil {
		duplicate := c.f.NewState(0)
		id := duplicate.ID
		*duplicate = *s
		duplicate.ID, duplicate.Outer, duplicate.Values = id, c.state(s.Outer), c.getAll(s.Values)
		c.states[s] = duplicate
	}
	return c.states[s]
}

func (c *copier) copy(v *ir.Value) *ir.Value {
	duplicate := c.f.CloneValue(v)
	duplicate.Args, duplicate.State, duplicate.Objects = c.getAll(v.Args), c.state(v.State), nil
	for _, object := range v.Objects {
		object.Values = c.getAll(object.Values)
		c.f.AddObject(duplicate, object)
	}
	c.set(v, duplicate)
	return duplicate
}

// recompute appends what it takes to have v, which follows from a loop's invariants and the values that have been set.
func (c *copier) recompute(b *ir.Block, loop *ir.Loop, v *ir.Value) *ir.Value {
	if !v.IsFloating() && !isInvariant(loop, v) && c.get(v) == v {
		for _, arg := range v.Args {
			c.recompute(b, loop, arg)
		}
		c.f.Append(b, c.copy(v)).Forget()
	}
	return c.get(v)
}

// copySite returns a copy, in no block, of a value whose state it recomputes.
func (c *copier) copySite(b *ir.Block, loop *ir.Loop, site *ir.Value) *ir.Value {
	site.EachStateValue(func(v *ir.Value) { c.recompute(b, loop, v) })
	return c.copy(site)
}

// addAt appends what v, which follows from a loop's counter, is when that has some value.
func (p *Pipeline) addAt(b *ir.Block, c *counted, v, counter *ir.Value) *ir.Value {
	copier := p.newCopier()
	copier.set(c.phi, counter)
	return copier.recompute(b, c.Loop, v)
}
