package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// longestReplacedArray bounds the arrays whose elements become separate values.
const longestReplacedArray = 32

// escapeAnalysis finds the objects that only this compilation's own loads, stores,
// locks and states ever see, and replaces their fields with SSA values.
type escapeAnalysis struct {
	candidates []candidate
	numbers    []int32 // by value: its index in candidates, plus one
	variables  []variable
	merging    []int32       // the variables that are stored to outside their object's block
	current    []*ir.Value   // by variable
	atExit     [][]*ir.Value // by block, and then as merging
	loopPhis   []loopPhi
	lists      ir.Pool[int32]
}

type candidate struct {
	object    *ir.Value
	escapes   bool
	variables []int32
	fields    []ir.Field
}

// variable is a field of a candidate.
type variable struct {
	owner          *candidate
	field          ir.Field
	merges, loaded bool
}

type loopPhi struct {
	phi      *ir.Value
	position int // in merging
}

// replaceObjects reports whether it removed any allocation.
func (p *Pipeline) replaceObjects() bool {
	e, copies := &p.escape, p.splitMerges()
	found := e.findCandidates(p.f) && e.findEscapes(p.f)
	if slices.ContainsFunc(copies, func(v *ir.Value) bool { return e.numbers[v.ID] != 0 && e.candidateOf(v) == nil }) {
		panic("passes: the copy of a merged object escapes")
	}
	if !found && copies == nil {
		return false
	}
	e.merging, e.loopPhis = e.merging[:0], e.loopPhis[:0]
	for i, v := range e.variables {
		if v.merges && !v.owner.escapes {
			e.merging = append(e.merging, int32(i))
		}
	}
	e.current = ir.Zeroed(e.current, len(e.variables))
	e.atExit = ir.Zeroed(e.atExit, int(p.f.BlockCount))
	for _, b := range p.f.Blocks {
		e.enter(p.f, b)
		b.Remove(func(v *ir.Value) bool { return e.rewrite(p.f, v) })
		e.rewrite(p.f, b.Control)
		e.atExit[b.ID] = p.f.ValueList(len(e.merging))
		for i, variable := range e.merging {
			e.atExit[b.ID][i] = e.current[variable]
		}
	}
	for _, open := range e.loopPhis {
		p.f.AddArg(open.phi, e.atExit[open.phi.Block.Preds[1].ID][open.position])
	}
	p.tidy("escape")
	return true
}

func (e *escapeAnalysis) findCandidates(f *ir.Func) bool {
	e.candidates, e.variables = e.candidates[:0], e.variables[:0]
	e.numbers = ir.Zeroed(e.numbers, int(f.ValueCount))
	e.lists.Reset()
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.OpNew || v.Op == ir.OpBox ||
				v.Op == ir.OpNewArray && v.Args[0].IsConst() && v.Args[1].IsConst() && uint64(v.Args[1].Aux) <= longestReplacedArray {
				e.candidates = append(e.candidates, candidate{object: v})
				e.numbers[v.ID] = int32(len(e.candidates))
			}
		}
	}
	return len(e.candidates) > 0
}

// candidateOf returns nil unless v is an object that is not known to escape.
func (e *escapeAnalysis) candidateOf(v *ir.Value) *candidate {
	if int(v.ID) < len(e.numbers) && e.numbers[v.ID] != 0 {
		if c := &e.candidates[e.numbers[v.ID]-1]; !c.escapes {
			return c
		}
	}
	return nil
}

func (e *escapeAnalysis) variableOf(c *candidate, access *ir.Value) int32 {
	for _, i := range c.variables {
		if int64(e.variables[i].field.Offset) == access.Aux {
			return i
		}
	}
	e.variables = append(e.variables, variable{owner: c, field: ir.Field{Offset: int32(access.Aux), Storage: access.Storage}})
	c.variables = e.lists.Append(c.variables, int32(len(e.variables)-1))
	return int32(len(e.variables) - 1)
}

// findEscapes reports whether any candidate is left.
func (e *escapeAnalysis) findEscapes(f *ir.Func) bool {
	var nested []*ir.Value // stores of one candidate in another
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			e.use(phi)
		}
		for _, v := range b.Values {
			if e.use(v) {
				nested = append(nested, v)
			}
		}
		e.use(b.Control)
	}
	// An object may hide in another only where no load or phi will bring it out. If
	// the outer one goes, a later round sees those uses directly.
	for changed := true; changed; {
		changed = false
		for _, store := range nested {
			inner, outer := e.candidateOf(store.Args[1]), e.candidateOf(store.Args[0])
			if inner == nil {
				continue
			}
			if outer != nil {
				if v := e.variables[e.variableOf(outer, store)]; !v.merges && !v.loaded {
					continue
				}
			}
			inner.escapes, changed = true, true
		}
	}
	return slices.ContainsFunc(e.candidates, func(c candidate) bool { return !c.escapes })
}

func isComparison(v *ir.Value) bool {
	return v.Op == ir.OpIf || v.Op == ir.OpGuard || v.Op == ir.OpTest
}

// use notes what v does with candidates, and reports whether it stores one in another.
func (e *escapeAnalysis) use(v *ir.Value) (nests bool) {
	for i, arg := range v.Args {
		c := e.candidateOf(arg)
		switch {
		case c == nil || v.Op == ir.OpKeepAlive:
		case arg.Op == ir.OpBox: // it may be the cache's, which others see
			c.escapes = c.escapes || v.Op != ir.OpStore || i != 1
			nests = !c.escapes
		case (v.Op == ir.OpLock || v.Op == ir.OpUnlock) && !v.Is(ir.Unchecked) || isComparison(v):
		case v.Op == ir.OpStore && i == 1:
			nests = true
		case (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Index() == nil && !v.Is(ir.Unchecked) && v.Aux < sizeOf(arg):
			variable := &e.variables[e.variableOf(c, v)]
			variable.loaded = variable.loaded || v.Op == ir.OpLoad
			variable.merges = variable.merges || v.Op == ir.OpStore && v.Block != arg.Block
			c.escapes = variable.field.Storage != v.Storage
		default:
			c.escapes = true
		}
	}
	return nests
}

func sizeOf(object *ir.Value) int64 {
	if object.Op == ir.OpNew {
		return object.Aux
	}
	return abi.ArrayData + object.Args[1].Aux<<object.Storage.Shift()
}

// enter sets the variables that differ between paths to what they hold at the start of b.
func (e *escapeAnalysis) enter(f *ir.Func, b *ir.Block) {
	if b == f.Entry {
		return
	}
	for i, variable := range e.merging {
		first, home := e.atExit[b.Preds[0].ID][i], e.variables[variable].owner.object.Block
		e.current[variable] = first
		switch {
		case len(b.Preds) == 1 || first == nil:
		case home == b || !home.Dominates(b):
			e.current[variable] = nil
		case b.IsHeader():
			e.current[variable] = f.NewPhi(b, first.Type, first)
			e.loopPhis = append(e.loopPhis, loopPhi{e.current[variable], i})
		case slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return e.atExit[pred.ID][i] != first }):
			e.current[variable] = f.NewPhi(b, first.Type)
			for _, pred := range b.Preds {
				f.AddArg(e.current[variable], e.atExit[pred.ID][i])
			}
		}
	}
}

// rewrite applies the replacement to one value, and reports whether it is to be removed.
func (e *escapeAnalysis) rewrite(f *ir.Func, v *ir.Value) bool {
	if c := e.candidateOf(v); c != nil {
		e.virtualise(f, c)
		return true
	}
	if isComparison(v) && (e.candidateOf(v.Args[0]) != nil || e.candidateOf(v.Args[1]) != nil) {
		other := int64(1)
		if v.Args[0] == v.Args[1] {
			other = 0
		}
		v.Args[0], v.Args[1] = f.Int(0), f.Int(other)
	}
	if len(v.Args) > 0 {
		if c := e.candidateOf(v.Args[0]); c != nil {
			return e.rewriteUse(c, v)
		}
	}
	for s := v.State; s != nil; s = s.Outer {
		e.describe(f, v, s.Values)
	}
	for _, object := range v.Objects {
		e.describe(f, v, object.Values)
	}
	return false
}

func (e *escapeAnalysis) virtualise(f *ir.Func, c *candidate) {
	v := c.object
	for _, i := range c.variables {
		field := e.variables[i].field
		c.fields = append(c.fields, field)
		e.current[i] = f.Const(field.Storage.Type(), 0)
	}
	switch v.Op {
	case ir.OpBox:
		v.Flags |= ir.Boxed
	case ir.OpNewArray:
		v.Class, v.Aux = abi.Offset(v.Args[0].Aux), v.Args[1].Aux
	}
	if v.Op != ir.OpBox {
		v.Args = nil
	}
	v.Op, v.State, v.Objects = ir.OpVirtual, nil, nil
}

func (e *escapeAnalysis) rewriteUse(c *candidate, v *ir.Value) (remove bool) {
	switch v.Op {
	case ir.OpStore:
		e.current[e.variableOf(c, v)] = v.Args[1].Current()
	case ir.OpLoad:
		value := e.current[e.variableOf(c, v)]
		if v.Storage < ir.Int32 {
			v.Op, v.Args[0], v.Aux, v.Flags = ir.OpNarrow, value, 0, 0
			return false
		}
		v.ReplaceWith(value)
	}
	return true
}

// describe gives a site the fields of the replaced objects among some values.
func (e *escapeAnalysis) describe(f *ir.Func, site *ir.Value, values []*ir.Value) {
	for _, v := range values {
		if v == nil {
			continue
		}
		c := e.candidateOf(v)
		if c == nil || slices.ContainsFunc(site.Objects, func(o ir.Object) bool { return o.Virtual == v }) {
			continue
		}
		object := ir.Object{Virtual: v, Fields: c.fields, Values: f.ValueList(len(c.variables))}
		for i, variable := range c.variables {
			object.Values[i] = e.current[variable]
		}
		if v.Is(ir.Boxed) {
			object.Values = f.CloneList(v.Args)
		}
		f.AddObject(site, object)
		e.describe(f, site, object.Values)
	}
}
