package parse

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// frame is a method's slots. Popping leaves a slot's value in place, so that the state before
// an instruction can be had until it pushes.
type frame struct {
	values      []*ir.Value // the locals, then the operand stack
	locals, top int
	locks       []*ir.Value // never changed in place
}

func typeOfKind(kind classfile.Kind) ir.Type { return ir.StorageOf(byte(kind)).Type() }

func typeOf(descriptor string) ir.Type { return ir.StorageOf(descriptor[0]).Type() }

func slotsOf(t ir.Type) int {
	if t.IsWide() {
		return 2
	}
	return 1
}

// push does nothing with nil, the result of a void method.
func (f *frame) push(v *ir.Value) {
	if v != nil {
		f.store(f.top, v)
		f.top += slotsOf(v.Type)
	}
}

func (f *frame) pop() *ir.Value {
	if f.top--; f.values[f.top] == nil {
		f.top--
	}
	return f.values[f.top]
}

func (f *frame) store(slot int, v *ir.Value) {
	if f.values[slot] = v; v.Type.IsWide() {
		f.values[slot+1] = nil
	}
}

func (p *Parser) cloneFrame() frame {
	clone := p.frame
	clone.values = p.CloneList(p.values)
	return clone
}

// stateAt describes the current frame, with its stack up to top, as it would be at a bci.
func (p *Parser) stateAt(bci, top int, resume abi.Resume) *ir.State {
	s := p.NewState(top + len(p.locks))
	s.Outer, s.Method, s.BCI, s.Resume = p.caller, p.method.Self, uint16(bci), resume
	s.Locals, s.Stack = uint16(p.locals), uint16(top-p.locals)
	s.Guarded = len(p.locks) > 0 || p.caller != nil && p.caller.Guarded || p.isCovered(bci)
	for local, v := range p.values[:p.locals] {
		if v != nil && p.live.IsLive(bci, local) {
			s.Values[local] = v
		}
	}
	copy(s.Values[p.locals:], p.values[p.locals:top])
	copy(s.Values[top:], p.locks)
	return s
}

// exactState returns the state before the current instruction, and makes it the checkpoint.
func (p *Parser) exactState() *ir.State {
	p.checkpointed, p.since = p.stateAt(p.bci, p.before, abi.ResumeBefore), p.ValueCount
	return p.checkpointed
}

func (p *Parser) checkpoint() *ir.State {
	if p.checkpointed == nil {
		return p.exactState()
	}
	return p.checkpointed
}

// changed notes that something has happened which must not happen again.
func (p *Parser) changed() { p.checkpointed = nil }

func (p *Parser) traps(reason abi.Trap) int { return p.facts.Traps(p.method, p.bci, reason) }

func (p *Parser) origin(reason abi.Trap) ir.Origin {
	return ir.Origin{Method: p.method.Self, BCI: uint16(p.bci), Reason: reason}
}

// guard speculates that a condition holds.
func (p *Parser) guard(cond ir.Cond, a, b *ir.Value, reason abi.Trap) {
	switch cond, a, b = p.Canonical(cond, a, b); p.Decide(cond, a, b) {
	case fold.Always:
	case fold.Never:
		p.deoptimise(reason)
	default:
		v := p.NewValue(ir.OpGuard, ir.Void, a, b)
		v.Cond, v.State, v.Origin = cond, p.checkpoint(), p.origin(reason)
		p.Add(v)
	}
}

// deoptimise ends the path with an exit to baseline code.
func (p *Parser) deoptimise(reason abi.Trap) {
	v := p.NewValue(ir.OpDeoptimise, ir.Void)
	v.State, v.Origin = p.checkpoint(), p.origin(reason)
	p.end(v)
}

func (p *Parser) end(control *ir.Value) {
	p.End(p.Block, control)
	p.abandon()
}

// abandon leaves the current path.
func (p *Parser) abandon() {
	p.limbo.Values, p.limbo.Succs = nil, nil
	p.Enter(p.limbo)
}

// path is a way through the current instruction that has been put aside. Its block is nil if it cannot be taken.
type path struct {
	progress
	block *ir.Block
	value *ir.Value
}

// suspend puts the current path aside, with a result.
func (p *Parser) suspend(value *ir.Value) path {
	suspended := path{p.progress, p.Block, value}
	if !p.IsReachable() {
		suspended.block = nil
	}
	return suspended
}

// resume takes up a path, and reports whether it can be taken.
func (p *Parser) resume(suspended path) bool {
	if p.progress = suspended.progress; suspended.block == nil {
		p.abandon()
		return false
	}
	p.Resume(suspended.block)
	return true
}

// fork goes on where a condition holds, and returns the path where it does not.
func (p *Parser) fork(cond ir.Cond, a, b *ir.Value, chance float32) (otherwise path) {
	cond, a, b = p.Canonical(cond, a, b)
	switch verdict := p.Decide(cond, a, b); {
	case verdict == fold.Always || !p.IsReachable():
		return path{progress: p.progress}
	case verdict == fold.Never:
		otherwise = p.suspend(nil)
		p.abandon()
		return otherwise
	}
	yes, no := p.Branch(p.Block, cond, a, b, chance)
	p.Enter(no)
	otherwise = p.suspend(nil)
	otherwise.frequency *= 1 - chance
	p.frequency *= chance
	p.Enter(yes)
	return otherwise
}

// join goes on with all the paths, and returns their result. That is a dummy of type t if none can be taken.
func (p *Parser) join(t ir.Type, paths ...path) *ir.Value {
	paths = slices.DeleteFunc(paths, func(other path) bool { return other.block == nil })
	if len(paths) == 0 {
		if p.abandon(); t == ir.Void {
			return nil
		}
		return p.Const(t, 0)
	}
	if len(paths) == 1 {
		p.resume(paths[0])
		return paths[0].value
	}
	block, result := p.NewBlock(), paths[0].value
	if slices.ContainsFunc(paths, func(other path) bool { return other.value != result }) {
		result = p.NewPhi(block, t)
		for _, other := range paths {
			p.AddArg(result, other.value)
		}
	}
	for i, other := range paths {
		p.arrive(block, other, i == 0)
	}
	p.Enter(block)
	return result
}

// arrive ends a path with a jump to a block, and merges its progress into the parser's.
func (p *Parser) arrive(block *ir.Block, from path, first bool) {
	p.Goto(from.block, block)
	if first {
		p.progress = from.progress
		return
	}
	if p.frequency += from.frequency; p.checkpointed != from.checkpointed {
		p.checkpointed = nil
	}
}
