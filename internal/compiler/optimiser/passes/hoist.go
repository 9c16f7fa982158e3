package passes

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// Marks on the values that a test which stays in the loop is about.
const (
	tested       uint8 = 1 << iota
	lengthTested       // of an array whose length is tested
)

// The number of failures of a loop's hoisted guards says how bold to be with it.
const (
	hoistLikelyGuards = iota
	hoistCertainGuards
	hoistNoGuards
)

// likelyShare is the least share of iterations that a guard must run in to be hoisted.
const likelyShare = 0.2

// hoist moves what does not change in a loop to its preheader, and replaces the bounds
// checks of counted loops with tests made there. A guard that moves may fail where the
// loop would not have reached it; the next compilation is then more careful.
func (p *Pipeline) hoist() (changed bool) {
	p.f.FindLoopWrites()
	p.marks = ir.Zeroed(p.marks, int(p.f.ValueCount))
	var marked []*ir.Value
	for _, loop := range p.f.Loops {
		h := hoister{Pipeline: p, loop: loop, entry: entryOf(loop), marked: marked[:0]}
		h.run()
		for _, v := range h.marked {
			p.marks[v.ID] = 0
		}
		marked, changed = h.marked, changed || h.changed
	}
	changed = p.narrowCounters() || changed
	changed = p.mergeCounters() || changed
	// This adds blocks that the loops do not list, so nothing can be hoisted afterwards.
	for _, loop := range p.f.Loops {
		changed = p.predicate(loop) || changed
	}
	for _, b := range p.f.Blocks {
		b.Remove(func(v *ir.Value) bool { return v.Op == ir.OpLoopEntry })
	}
	p.tidy("hoist")
	return changed
}

// entryOf returns a loop's OpLoopEntry.
func entryOf(loop *ir.Loop) *ir.Value {
	values := loop.Preheader().Values
	for i := len(values) - 1; ; i-- {
		if values[i].Op == ir.OpLoopEntry {
			return values[i]
		}
	}
}

type hoister struct {
	*Pipeline
	loop    *ir.Loop
	entry   *ir.Value
	marked  []*ir.Value
	changed bool
}

func (h *hoister) run() {
	preheader := h.loop.Preheader()
	for _, b := range h.loop.Blocks {
		worthwhile := b.Loop == h.loop && b.Frequency >= preheader.Frequency
		b.Remove(func(v *ir.Value) bool {
			if worthwhile && h.canMove(v) {
				if v.Is(ir.Fleeting) {
					v.Flags |= ir.Steady
					return false
				}
				if v.Op == ir.OpGuard {
					h.moveBlame(v)
				}
				v.Forget()
				h.f.Append(preheader, v)
				h.changed = true
				return true
			}
			if v.Op == ir.OpGuard {
				h.markOperands(v)
			}
			return false
		})
		h.markOperands(b.Control)
	}
}

// moveBlame prepares a guard to leave the loop. A guess that every iteration makes stays to blame if it
// fails, since the next compilation need only drop that guess.
func (h *hoister) moveBlame(guard *ir.Value) {
	own := guard.Origin
	blameLoop(guard, h.entry)
	if reason := own.Reason; guard.Block.Dominates(h.loop.Latch()) && (reason == abi.TrapUnreached || reason == abi.TrapClass || reason == abi.TrapSeenNull) {
		guard.Origin = own
	}
}

// blameLoop makes a guard deoptimise to the start of a loop.
func blameLoop(guard, entry *ir.Value) {
	guard.State, guard.Objects, guard.Origin = entry.State, entry.Objects, entry.Origin
}

// require appends a guard that deoptimises to the start of a loop.
func (p *Pipeline) require(b *ir.Block, entry *ir.Value, cond ir.Cond, x, y *ir.Value) {
	guard := p.add(b, ir.OpGuard, ir.Void, x, y)
	guard.Cond = cond
	blameLoop(guard, entry)
}

func (p *Pipeline) requireWithin(b *ir.Block, entry, v *ir.Value, r ir.Range) {
	p.require(b, entry, ir.GreaterEqual, v, p.f.Const(v.Type, r.Low))
	p.require(b, entry, ir.LessEqual, v, p.f.Const(v.Type, r.High))
}

func (h *hoister) markOperands(test *ir.Value) {
	if test.Op == ir.OpReturn {
		return
	}
	for _, arg := range test.Args {
		mark := tested
		if test.Op == ir.OpLength {
			mark = lengthTested
		}
		if h.marks[arg.ID]&mark == 0 && !arg.IsConst() {
			h.marks[arg.ID] |= mark
			h.marked = append(h.marked, arg)
			if arg.Op.IsPure() {
				h.markOperands(arg)
			}
		}
	}
}

// isTested reports whether a test in the loop may have taught something about v.
func (h *hoister) isTested(v *ir.Value, depth int) bool {
	if h.marks[v.ID]&tested != 0 || depth == 0 {
		return true
	}
	if v.Op.IsPure() {
		for _, arg := range v.Args {
			if h.isTested(arg, depth-1) {
				return true
			}
		}
	}
	return false
}

func (h *hoister) canMove(v *ir.Value) bool {
	const depth = 6
	if v.Op == ir.OpThreadLoad { // only a call changes the thread's objects
		return v.Type == ir.Ref && h.loop.Writes != ir.AllAliases
	}
	if !v.Op.IsPure() && v.Op != ir.OpGuard && v.Op != ir.OpLoad {
		return false
	}
	for _, arg := range v.Args {
		if !isInvariant(h.loop, arg) {
			return false
		}
	}
	switch base := v.Args[0]; v.Op {
	case ir.OpGuard:
		return isWorthMoving(h.loop, h.entry, v) &&
			(v.Block.Dominates(h.loop.Latch()) || !h.isTested(base, depth) && !h.isTested(v.Args[1], depth))
	case ir.OpLength, ir.OpClassOf, ir.OpMeta, ir.OpIsSubtype:
		return !h.isTested(base, depth) && !h.isTested(v.Args[len(v.Args)-1], depth)
	case ir.OpDiv, ir.OpRem, ir.OpUnsignedDiv, ir.OpUnsignedRem:
		return v.Type.IsFloating() || !h.isTested(v.Args[1], depth)
	case ir.OpLoad:
		if v.Is(ir.Volatile|ir.Unchecked) || v.Alias.Set()&h.loop.Writes != 0 || h.isTested(base, depth) {
			return false
		}
		return v.Alias > ir.AliasAny || h.marks[base.ID] == 0 && (v.Index() == nil || !h.isTested(v.Index(), depth)) &&
			(base.Op != ir.OpNewArray || !h.isTested(base.Args[1], depth))
	}
	return true
}

func isWorthMoving(loop *ir.Loop, entry, guard *ir.Value) bool {
	switch entry.Aux {
	case hoistLikelyGuards:
		return guard.Block.Frequency >= likelyShare*loop.Header.Frequency
	case hoistCertainGuards:
		return guard.Cond&ir.Unsigned == 0 && guard.Block.Dominates(loop.Latch())
	}
	return false
}
