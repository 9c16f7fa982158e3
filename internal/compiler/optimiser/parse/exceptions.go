package parse

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// rare is the chance given to a path that throws.
const rare = 0.002

// check makes sure of a condition that an instruction needs. It is a guard, until it has failed.
func (p *Parser) check(cond ir.Cond, a, b *ir.Value, reason abi.Trap, raise func()) {
	if cond, a, b = p.Canonical(cond, a, b); p.Decide(cond, a, b) == fold.Always {
		return
	}
	if p.traps(reason) == 0 {
		p.guard(cond, a, b, reason)
		return
	}
	failed := p.fork(cond, a, b, 1-rare)
	passed := p.suspend(nil)
	if p.resume(failed) {
		raise()
	}
	p.resume(passed)
}

func (p *Parser) checkNull(v *ir.Value) *ir.Value {
	if !v.Is(ir.NonNull) {
		p.check(ir.NotEqual, v, p.Null(), abi.TrapNull, func() { p.raise(abi.ServiceThrowNull) })
	}
	return v
}

// raise ends the path with a service that throws.
func (p *Parser) raise(service abi.Service, operands ...*ir.Value) {
	if p.throwUnseen(service) {
		return
	}
	v := p.NewValue(ir.OpService, ir.Void, operands...)
	v.Aux, v.State = int64(service), p.stateAt(p.bci, p.locals, abi.ResumeThrowing)
	p.addCall(v)
	p.end(p.NewValue(ir.OpUnreachable, ir.Void))
}

func (b *body) isHandler(bci int) bool {
	for i := range b.code.Handlers.Len() {
		if b.code.Handlers.At(i).Target == bci {
			return true
		}
	}
	return false
}

func (b *body) isCovered(bci int) bool {
	for i := range b.code.Handlers.Len() {
		if b.code.Handlers.At(i).Covers(bci) {
			return true
		}
	}
	return false
}

func (p *Parser) isEntered(s *scope, h classfile.Handler) bool {
	return p.facts.Traps(s.method, h.Target, abi.TrapHandler) > 0
}

// expectsExceptions reports whether a handler around the current instruction has ever been
// entered. If not, an exception that one would catch deoptimises the frame.
func (p *Parser) expectsExceptions() bool {
	for s := p.scope; s != nil; s = s.outer {
		for i := range s.code.Handlers.Len() {
			if h := s.code.Handlers.At(i); h.Covers(s.bci) && p.isEntered(s, h) {
				return true
			}
		}
	}
	return false
}

// addCall adds a value that may throw.
func (p *Parser) addCall(v *ir.Value) *ir.Value {
	p.Add(v)
	p.changed()
	if !p.IsReachable() || !p.expectsExceptions() {
		return v
	}
	from, progress := p.Block, p.progress
	p.End(from, p.NewValue(ir.OpCatch, ir.Void))
	normal, caught := p.Successor(from, 1-rare), p.Successor(from, rare)
	p.Enter(caught)
	exception := p.NewValue(ir.OpCaught, ir.Ref)
	exception.Flags = ir.NonNull
	p.frequency *= rare
	p.throw(p.Add(exception))
	p.Enter(normal)
	p.progress = progress
	return v
}

// throw ends the path by looking for an exception's handler, from the current scope outwards (JVMS 2.10).
func (p *Parser) throw(exception *ir.Value) {
	s, saved := p.scope, p.frame
	defer func() { p.scope, s.frame = s, saved }()
	p.holdOnly(exception)
	for i := 0; i < p.code.Handlers.Len() && p.IsReachable(); i++ {
		if h := p.code.Handlers.At(i); h.Covers(p.bci) {
			p.offer(exception, h)
		}
	}
	if !p.IsReachable() {
		return
	}
	if !p.method.IsSynchronized() {
		p.requireLocks(nil)
	} else {
		p.requireLocks(p.locks[:1])
		p.unlock(p.locks[0], p.unwoundState(exception))
	}
	if p.outer != nil {
		p.scope = p.outer
		p.throw(exception)
		return
	}
	v := p.NewValue(ir.OpService, ir.Void, exception)
	v.Aux, v.State = int64(abi.ServiceThrow), p.leavingState()
	p.Add(v)
	p.end(p.NewValue(ir.OpUnreachable, ir.Void))
}

// holdOnly gives the scope a copy of its frame, with an exception as the whole stack.
func (p *Parser) holdOnly(exception *ir.Value) {
	values := p.ValueList(max(len(p.values), p.locals+1))
	copy(values, p.values[:p.locals])
	p.values, p.top = values, p.locals
	p.push(exception)
}

// unwoundState is the state once an exception has left the current scope.
func (p *Parser) unwoundState(exception *ir.Value) *ir.State {
	inner := p.scope
	if inner.outer == nil {
		return p.leavingState()
	}
	p.scope = inner.outer
	waiting := p.frame
	p.holdOnly(exception)
	state := p.stateAt(p.bci, p.top, abi.ResumeThrowing)
	p.frame = waiting
	p.scope = inner
	return state
}

// offer sends an exception to a handler if it matches, and goes on where it does not.
func (p *Parser) offer(exception *ir.Value, h classfile.Handler) {
	p.checkpointed, p.since = p.stateAt(p.bci, p.top, abi.ResumeThrowing), p.ValueCount
	matches := p.Int(1)
	if h.CatchType != 0 {
		class := p.facts.ResolveClass(p.class, h.CatchType)
		if class == nil {
			p.deoptimise(abi.TrapUnlinked)
			return
		}
		matches = p.isSubtype(p.classOf(exception), p.Class(class.Self))
	}
	if !p.isEntered(p.scope, h) {
		p.guard(ir.Equal, matches, p.Int(0), abi.TrapUnreached)
		return
	}
	otherwise := p.fork(ir.NotEqual, matches, p.Int(0), 0.7)
	p.checkpointed = nil
	p.enqueue(p.node.successor(h.Target))
	p.resume(otherwise)
}
