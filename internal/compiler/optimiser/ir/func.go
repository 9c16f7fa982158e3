package ir

import (
	"math"
	"slices"
)

// Block is a basic block.
type Block struct {
	ID      int32
	Phis    []*Value
	Values  []*Value
	Control *Value
	Preds   []*Block
	Succs   []*Block
	// Chance is the probability that the only predecessor goes on to this block.
	Chance float32

	// The rest is set by [Func.Analyse].
	Index     int32   // in Func.Blocks
	Frequency float32 // executions for each entry to the function
	Idom      *Block
	Depth     int32 // in the dominator tree
	Loop      *Loop // the innermost

	mark uint32
}

// Func is the graph of one compilation. It owns the memory of all its parts.
type Func struct {
	Entry  *Block
	Blocks []*Block // after Analyse: in an order in which only back edges go backwards
	Loops  []*Loop  // after Analyse: inner loops before outer ones
	Calls  []Call
	Boxes  []Box
	Tables [][]int32 // of switches: each entry is an index of a successor

	ValueCount, BlockCount, StateCount int32

	constants map[constantKey]*Value
	epoch     uint32
	order     []*Block
	work      []*Value

	values     Pool[Value]
	blocks     Pool[Block]
	states     Pool[State]
	loops      Pool[Loop]
	objects    Pool[Object]
	valueLists Pool[*Value]
	blockLists Pool[*Block]
}

type constantKey struct {
	bits int64
	kind int64 // the operation and the type
}

// Reset empties the function, leaving an entry block.
func (f *Func) Reset() {
	f.values.Reset()
	f.blocks.Reset()
	f.states.Reset()
	f.loops.Reset()
	f.objects.Reset()
	f.valueLists.Reset()
	f.blockLists.Reset()
	if f.constants == nil {
		f.constants = map[constantKey]*Value{}
	}
	clear(f.constants)
	f.Blocks, f.Loops, f.Calls, f.Boxes, f.Tables = f.Blocks[:0], f.Loops[:0], f.Calls[:0], f.Boxes[:0], f.Tables[:0]
	f.ValueCount, f.BlockCount, f.StateCount = 0, 0, 0
	f.Entry = f.NewBlock()
}

// NewBlock makes an empty block. It joins Blocks when Analyse finds it reachable.
func (f *Func) NewBlock() *Block {
	b := f.blocks.New()
	b.ID, b.Chance = f.BlockCount, 1
	f.BlockCount++
	return b
}

// NewValue makes a value that is in no block yet.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	v := f.values.New()
	v.ID, v.Op, v.Type, v.Range = f.ValueCount, op, t, t.Range()
	f.ValueCount++
	v.Args = f.valueLists.Clone(args)
	return v
}

// CloneValue makes a value like v, with arguments of its own, that is in no block yet.
func (f *Func) CloneValue(v *Value) *Value {
	c := f.values.New()
	*c = *v
	c.ID, c.Args, c.Block, c.forward = f.ValueCount, f.valueLists.Clone(v.Args), nil, nil
	f.ValueCount++
	return c
}

// NewState makes a state with room for n values.
func (f *Func) NewState(n int) *State {
	s := f.states.New()
	s.ID, s.Values = f.StateCount, f.valueLists.Slice(n)
	f.StateCount++
	return s
}

// ValueList returns n nil values, which live as long as the function.
func (f *Func) ValueList(n int) []*Value { return f.valueLists.Slice(n) }

// CloneList returns a copy of some values that lives as long as the function.
func (f *Func) CloneList(values []*Value) []*Value { return f.valueLists.Clone(values) }

// AddArg gives v one more argument.
func (f *Func) AddArg(v, arg *Value) { v.Args = f.valueLists.Append(v.Args, arg) }

// AddObject adds a virtual object to those that v's state can reach.
func (f *Func) AddObject(v *Value, object Object) {
	v.Objects = f.objects.Append(slices.Clip(v.Objects), object)
}

func (f *Func) floating(op Op, t Type, aux int64) *Value {
	key := constantKey{aux, int64(op)<<8 | int64(t)}
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(op, t)
		v.Aux, v.Block, v.Range = aux, f.Entry, Range{aux, aux}
		f.constants[key] = v
	}
	return v
}

// Const returns the constant of a type that has the given bits.
func (f *Func) Const(t Type, bits int64) *Value {
	if t == Float {
		bits = int64(uint32(bits))
	}
	return f.floating(OpConst, t, t.Wrap(bits))
}

// Int returns an int constant.
func (f *Func) Int(n int64) *Value { return f.Const(Int, n) }

// Null returns the null reference.
func (f *Func) Null() *Value { return f.Const(Ref, 0) }

// FloatConst returns a constant of type Float or Double.
func (f *Func) FloatConst(t Type, x float64) *Value {
	if t == Float {
		return f.Const(t, int64(math.Float32bits(float32(x))))
	}
	return f.Const(t, int64(math.Float64bits(x)))
}

// Object returns the value of a numbered constant object.
func (f *Func) Object(number int64) *Value { return f.floating(OpObject, Ref, number) }

// Append puts v at the end of b, and returns it.
func (f *Func) Append(b *Block, v *Value) *Value {
	v.Block = b
	b.Values = f.valueLists.Append(b.Values, v)
	return v
}

// NewPhi adds a phi to b.
func (f *Func) NewPhi(b *Block, t Type, args ...*Value) *Value {
	v := f.NewValue(OpPhi, t, args...)
	v.Block = b
	b.Phis = f.valueLists.Append(b.Phis, v)
	return v
}

// End gives b its control value.
func (f *Func) End(b *Block, control *Value) {
	control.Block, b.Control = b, control
}

// Link adds an edge.
func (f *Func) Link(from, to *Block) {
	from.Succs = f.blockLists.Append(from.Succs, to)
	to.Preds = f.blockLists.Append(to.Preds, from)
}

// Goto ends a block with a jump to another.
func (f *Func) Goto(from, to *Block) {
	f.End(from, f.NewValue(OpGoto, Void))
	f.Link(from, to)
}

// Successor adds a new block to the successors of one that branches.
func (f *Func) Successor(from *Block, chance float32) *Block {
	b := f.NewBlock()
	b.Chance = chance
	f.Link(from, b)
	return b
}

// Branch ends a block with an [OpIf], and returns the new blocks for either outcome.
func (f *Func) Branch(from *Block, cond Cond, a, b *Value, chance float32) (yes, no *Block) {
	control := f.NewValue(OpIf, Void, a, b)
	control.Cond = cond
	f.End(from, control)
	return f.Successor(from, chance), f.Successor(from, 1-chance)
}

// PredIndex returns the position of pred among b's predecessors, and so among its phis' arguments.
func (b *Block) PredIndex(pred *Block) int { return slices.Index(b.Preds, pred) }

// RemovePred forgets b's i'th predecessor.
func (b *Block) RemovePred(i int) {
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// Unlink removes every edge out of b.
func (b *Block) Unlink() {
	for _, succ := range b.Succs {
		succ.RemovePred(succ.PredIndex(b))
	}
	b.Succs = b.Succs[:0]
}

// Remove takes out of b the values for which drop reports true.
func (b *Block) Remove(drop func(*Value) bool) { b.Values = slices.DeleteFunc(b.Values, drop) }

// Dominates reports whether every path to other passes through b.
func (b *Block) Dominates(other *Block) bool {
	for other.Depth > b.Depth {
		other = other.Idom
	}
	return other == b
}

// CommonDominator returns the last block that dominates both a and b.
func CommonDominator(a, b *Block) *Block {
	for a != b {
		if a.Depth > b.Depth {
			a = a.Idom
		} else {
			b = b.Idom
		}
	}
	return a
}

// IsHeader reports whether b is the header of a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }
