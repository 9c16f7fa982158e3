// Package fold simplifies values as they are appended to a graph: constant folding,
// algebra, value numbering, and the removal of checks and loads whose outcome is known.
//
// The parser and the passes share it. Either visits each block after its predecessors,
// back edges apart, and all that a [Folder] learns in a block holds wherever that block dominates.
package fold

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// Hierarchy answers the questions about classes whose answers never change.
type Hierarchy interface {
	IsSubtype(sub, super abi.Offset) bool
	// AreDisjoint reports whether no object can be an instance of both.
	AreDisjoint(a, b abi.Offset) bool
	// CommonSuper returns a supertype of both, or zero.
	CommonSuper(a, b abi.Offset) abi.Offset
	// IsFinal reports whether the class can have no proper subtype.
	IsFinal(class abi.Offset) bool
	IsInterface(class abi.Offset) bool
	// IsPrimary reports whether a test against the class is one comparison.
	IsPrimary(class abi.Offset) bool
}

const buckets = 2048

// Folder appends simplified values to a current block.
type Folder struct {
	*ir.Func
	Block *ir.Block

	classes Hierarchy
	path    []*ir.Block // the dominators of Block, by depth

	table    [buckets]*numbered
	numbered ir.Pool[numbered]

	known []*knowledge // by value
	notes ir.Pool[knowledge]

	memory   []content
	atExit   [][]content // by block
	contents ir.Pool[content]

	merged []merged
}

// numbered is an entry of the value numbering table.
type numbered struct {
	value *ir.Value
	next  *numbered
}

// Reset forgets everything, ahead of a walk over a function.
func (f *Folder) Reset(fn *ir.Func, classes Hierarchy) {
	f.Func, f.classes, f.Block = fn, classes, nil
	clear(f.table[:])
	f.numbered.Reset()
	f.notes.Reset()
	f.contents.Reset()
	f.path, f.known, f.memory, f.atExit = f.path[:0], f.known[:0], f.memory[:0], f.atExit[:0]
}

// Enter starts on a block that is no loop header. Its predecessors must be complete.
func (f *Folder) Enter(b *ir.Block) {
	f.leave()
	f.refinePhis(b)
	f.start(b, b.Preds)
	if len(b.Preds) != 1 {
		return
	}
	if pred := b.Preds[0]; pred.Control.Op == ir.OpIf {
		cond, x, y := pred.Control.Cond, pred.Control.Args[0], pred.Control.Args[1]
		if pred.Succs[1] == b {
			cond = cond.Negate(x.Type)
		}
		f.Assume(cond, x, y)
	}
}

// EnterLoop starts on the header of a loop that may write some memory.
func (f *Folder) EnterLoop(header *ir.Block, writes ir.AliasSet) {
	f.leave()
	if len(header.Preds) == 2 {
		f.refineLoopPhis(header)
	}
	f.start(header, header.Preds[:1])
	f.forgetMemory(writes)
}

// Resume goes back to the end of a block that was entered before.
func (f *Folder) Resume(b *ir.Block) {
	if b != f.Block {
		f.leave()
		f.moveTo(b)
		f.memory = append(f.memory[:0], f.atExit[b.ID]...)
	}
}

func (f *Folder) leave() {
	if f.Block == nil {
		return
	}
	for int(f.Block.ID) >= len(f.atExit) {
		f.atExit = append(f.atExit, nil)
	}
	// Most blocks leave memory as they found it, and can share one record of it.
	if preds := f.Block.Preds; len(preds) > 0 && int(preds[0].ID) < len(f.atExit) && slices.Equal(f.atExit[preds[0].ID], f.memory) {
		f.atExit[f.Block.ID] = f.atExit[preds[0].ID]
	} else {
		f.atExit[f.Block.ID] = f.contents.Clone(f.memory)
	}
}

func (f *Folder) start(b *ir.Block, preds []*ir.Block) {
	b.Idom, b.Depth, f.memory = nil, 0, f.memory[:0]
	if len(preds) > 0 {
		b.Idom = preds[0]
		f.memory = append(f.memory, f.atExit[preds[0].ID]...)
		for _, pred := range preds[1:] {
			b.Idom = ir.CommonDominator(b.Idom, pred)
			f.intersectMemory(f.atExit[pred.ID])
		}
		b.Depth = b.Idom.Depth + 1
	}
	f.moveTo(b)
}

func (f *Folder) moveTo(b *ir.Block) {
	f.Block = b
	valid := len(f.path)
	f.path = slices.Grow(f.path, max(0, int(b.Depth)+1-valid))[:b.Depth+1]
	for ; b != nil && (int(b.Depth) >= valid || f.path[b.Depth] != b); b = b.Idom {
		f.path[b.Depth] = b
	}
}

// IsReachable reports whether the current block descends from the entry.
func (f *Folder) IsReachable() bool { return f.path[0] == f.Entry }

// dominates reports whether b dominates the current block.
func (f *Folder) dominates(b *ir.Block) bool {
	return int(b.Depth) < len(f.path) && f.path[b.Depth] == b
}

// Add appends v to the current block, unless something simpler does its job. It returns
// what stands for v, which is nil if v has no result and need not run.
func (f *Folder) Add(v *ir.Value) *ir.Value {
	switch {
	case v.Op.IsPure():
		return f.addPure(v)
	case v.Op == ir.OpGuard:
		return f.addGuard(v)
	case v.Op == ir.OpLoad && !v.Is(ir.Volatile|ir.Fleeting):
		return f.addLoad(v)
	case v.Op == ir.OpStore && !v.Is(ir.Volatile):
		return f.addStore(v)
	}
	f.forgetMemory(v.Writes())
	return f.Append(f.Block, v)
}

func (f *Folder) addPure(v *ir.Value) *ir.Value {
	if v.Op.IsCommutative() && (v.Args[0].IsConst() || !v.Args[1].IsConst() && v.Args[1].ID < v.Args[0].ID) {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	if simpler := f.simplify(v); simpler != nil {
		return simpler
	}
	if v.Type.IsInteger() {
		v.Range = v.Range.Intersect(f.computeRange(v))
		if v.Range.Low == v.Range.High {
			return f.Const(v.Type, v.Range.Low)
		}
	}
	hash := uint32(v.Op) + uint32(v.Aux)*31
	for _, arg := range v.Args {
		hash = hash*0x9e3779b1 + uint32(arg.ID)
	}
	bucket := &f.table[hash*0x9e3779b1>>16%buckets]
	for entry := *bucket; entry != nil; entry = entry.next {
		if w := entry.value; w.Op == v.Op && w.Aux == v.Aux && w.Type == v.Type && w.Cond == v.Cond &&
			w.Storage == v.Storage && slices.Equal(w.Args, v.Args) && f.dominates(w.Block) {
			// What is known here may say more of the value than was known where it stands.
			if v.Type.IsInteger() && !w.Range.Within(v.Range) {
				f.learnRange(w, v.Range)
			}
			return w
		}
	}
	entry := f.numbered.New()
	entry.value, entry.next = v, *bucket
	*bucket = entry
	return f.Append(f.Block, v)
}

func (f *Folder) addGuard(v *ir.Value) *ir.Value {
	v.Cond, v.Args[0], v.Args[1] = f.Canonical(v.Cond, v.Args[0], v.Args[1])
	if f.Decide(v.Cond, v.Args[0], v.Args[1]) == Always {
		return nil
	}
	f.Assume(v.Cond, v.Args[0], v.Args[1])
	return f.Append(f.Block, v)
}

// Op adds an operation that needs nothing but its arguments.
func (f *Folder) Op(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return f.Add(f.NewValue(op, t, args...))
}

// Binary adds an operation whose result has the type of its first argument.
func (f *Folder) Binary(op ir.Op, a, b *ir.Value) *ir.Value { return f.Op(op, a.Type, a, b) }

// With adds an operation of a and an integer constant.
func (f *Folder) With(op ir.Op, a *ir.Value, n int64) *ir.Value {
	if op.IsShift() {
		return f.Binary(op, a, f.Int(n))
	}
	return f.Binary(op, a, f.Const(a.Type, n))
}

// Convert adds a cast.
func (f *Folder) Convert(v *ir.Value, to ir.Type) *ir.Value {
	if v.Type == to {
		return v
	}
	return f.Op(ir.OpConvert, to, v)
}

// Narrow returns what is read back after v is stored as s.
func (f *Folder) Narrow(v *ir.Value, s ir.Storage) *ir.Value {
	if s >= ir.Int32 || f.RangeOf(v).Within(s.Range()) {
		return v
	}
	narrow := f.NewValue(ir.OpNarrow, ir.Int, v)
	narrow.Storage = s
	return f.Add(narrow)
}

// Test adds the truth of a condition, as 1 or 0.
func (f *Folder) Test(cond ir.Cond, a, b *ir.Value) *ir.Value {
	v := f.NewValue(ir.OpTest, ir.Int, a, b)
	v.Cond = cond
	return f.Add(v)
}

// Select adds a choice between two values.
func (f *Folder) Select(cond ir.Cond, a, b, ifTrue, ifFalse *ir.Value) *ir.Value {
	v := f.NewValue(ir.OpSelect, ifTrue.Type, a, b, ifTrue, ifFalse)
	v.Cond = cond
	return f.Add(v)
}

// Class returns the constant that stands for a class.
func (f *Folder) Class(class abi.Offset) *ir.Value { return f.Int(int64(class)) }
