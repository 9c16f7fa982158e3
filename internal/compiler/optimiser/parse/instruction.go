package parse

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

func (p *Parser) instruction(in classfile.Instruction) {
	switch op := in.Op; {
	case op == classfile.OpNop:
	case op <= classfile.OpSipush:
		if t := typeOfKind(op.Kind()); t.IsFloating() {
			p.push(p.FloatConst(t, float64(in.Value())))
		} else {
			p.push(p.Const(t, int64(in.Value())))
		}
	case op <= classfile.OpLdc2W:
		p.loadConstant(in.Index())
	case op <= classfile.OpAload3:
		p.push(p.values[in.Local()])
	case op <= classfile.OpSaload:
		p.loadElement(ir.StorageOf(byte(op.Kind())))
	case op <= classfile.OpAstore3:
		p.store(in.Local(), p.pop())
	case op <= classfile.OpSastore:
		p.storeElement(ir.StorageOf(byte(op.Kind())))
	case op <= classfile.OpSwap:
		p.shuffle(op.Info())
	case op <= classfile.OpLxor:
		p.arithmetic(op)
	case op == classfile.OpIinc:
		p.store(in.Local(), p.With(ir.OpAdd, p.values[in.Local()], int64(in.Value())))
	case op <= classfile.OpD2f:
		p.push(p.Convert(p.pop(), typeOfKind(op.Kind())))
	case op <= classfile.OpI2s:
		p.push(p.Narrow(p.pop(), ir.StorageOf(byte(op.Kind()))))
	case op <= classfile.OpDcmpg:
		p.compare(op)
	case isConditional(op):
		p.branch(in)
	case op.Has(classfile.FlagReturns):
		p.leave(op)
	case op >= classfile.OpGetstatic && op <= classfile.OpPutfield:
		p.accessField(op, in.Index())
	case op.Has(classfile.FlagInvokes):
		p.invoke(op, in.Index())
	default:
		p.otherInstruction(in)
	}
}

func (p *Parser) otherInstruction(in classfile.Instruction) {
	switch in.Op {
	case classfile.OpGoto, classfile.OpGotoW:
		p.jump(p.node.successor(in.Target()))
	case classfile.OpTableswitch, classfile.OpLookupswitch:
		p.switchOn()
	case classfile.OpNew:
		p.newInstance(in.Index())
	case classfile.OpNewarray:
		p.push(p.newArray(p.facts.Class(p.facts.Library().PrimitiveArrays[in.Value()]), p.pop()))
	case classfile.OpAnewarray:
		p.newReferenceArray(in.Index())
	case classfile.OpMultianewarray:
		p.newMultiArray(in.Index(), in.Value())
	case classfile.OpArraylength:
		p.push(p.lengthOf(p.checkNull(p.pop())))
	case classfile.OpAthrow:
		p.throw(p.checkNull(p.pop()))
	case classfile.OpCheckcast:
		p.checkCast(in.Index())
	case classfile.OpInstanceof:
		p.instanceOf(in.Index())
	case classfile.OpMonitorenter:
		p.lock(p.checkNull(p.pop()), p.bci+1, abi.ResumeBefore)
	case classfile.OpMonitorexit:
		p.monitorExit()
	default:
		p.refuse("%s", in.Op)
	}
}

func (p *Parser) shuffle(info *classfile.OpcodeInfo) {
	var popped [4]*ir.Value
	p.top -= copy(popped[:len(info.Pops)], p.values[p.top-len(info.Pops):])
	for _, name := range []byte(info.Pushes) {
		p.values[p.top] = popped[name-'a']
		p.top++
	}
}

func (p *Parser) arithmetic(op classfile.Opcode) {
	var operation ir.Op
	if op < classfile.OpIshl {
		operation = [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpNeg}[(op-classfile.OpIadd)/4]
	} else {
		operation = [...]ir.Op{ir.OpShl, ir.OpSar, ir.OpShr, ir.OpAnd, ir.OpOr, ir.OpXor}[(op-classfile.OpIshl)/2]
	}
	b := p.pop()
	if operation == ir.OpNeg {
		p.push(p.Op(operation, b.Type, b))
		return
	}
	if (operation == ir.OpDiv || operation == ir.OpRem) && b.Type.IsInteger() {
		p.check(ir.NotEqual, b, p.Const(b.Type, 0), abi.TrapDivide, func() { p.raise(abi.ServiceThrowDivide) })
	}
	p.push(p.Binary(operation, p.pop(), b))
}

func (p *Parser) compare(op classfile.Opcode) {
	p.checkpoint() // a state that held the result would make the code compute it
	b := p.pop()
	v := p.NewValue(ir.OpCompare, ir.Int, p.pop(), b)
	if v.Aux = -1; op == classfile.OpFcmpg || op == classfile.OpDcmpg {
		v.Aux = 1
	}
	p.push(p.Add(v))
}

// leave parses a return.
func (p *Parser) leave(op classfile.Opcode) {
	var result *ir.Value
	if op != classfile.OpReturn {
		result = p.narrowTo(p.pop(), p.method.Result)
	}
	if !p.method.IsSynchronized() {
		p.requireLocks(nil)
	} else if p.requireLocks(p.locks[:1]); p.outer == nil {
		p.unlock(p.locks[0], p.leavingState())
	} else {
		p.unlock(p.locks[0], p.outer.stateAfterCall(p, result))
	}
	switch {
	case p.outer != nil:
		// A checkpoint in this method would keep its frame alive in the caller.
		if p.checkpointed != nil && p.checkpointed.Outer == p.caller {
			p.checkpointed = nil
		}
		p.returns = p.paths.Append(p.returns, p.suspend(result))
		p.abandon()
	case result == nil:
		p.end(p.NewValue(ir.OpReturn, ir.Void))
	default:
		exit := p.NewValue(ir.OpReturn, ir.Void, result)
		exit.Origin = p.origin(abi.TrapUnreached)
		p.end(exit)
	}
}

// narrowTo gives an int the range of a field's or a result's type (JVMS 6.5, ireturn).
func (p *Parser) narrowTo(v *ir.Value, kind classfile.Kind) *ir.Value {
	if kind == classfile.Boolean {
		return p.With(ir.OpAnd, v, 1)
	}
	return p.Narrow(v, ir.StorageOf(byte(kind)))
}

// stateAfterCall describes a scope that waits in a call, as it will be at its next instruction.
func (s *scope) stateAfterCall(p *Parser, result *ir.Value) *ir.State {
	inner, waiting := p.scope, s.frame
	p.scope = s
	p.frame = p.cloneFrame()
	p.push(result)
	state := p.stateAt(s.bci+classfile.LengthAt(s.code.Bytecode, s.bci), s.top, abi.ResumeBefore)
	p.scope, s.frame = inner, waiting
	return state
}

// leavingState is the state of a compiled method that has nothing left to do but return or throw.
func (p *Parser) leavingState() *ir.State {
	s := p.NewState(0)
	s.Method, s.BCI, s.Resume = p.method.Self, uint16(p.bci), abi.ResumeNever
	return s
}

// tracksLocks is false in OSR code, which does not know what blocks were entered before it.
func (p *Parser) tracksLocks() bool { return p.outer != nil || p.request.OSR == NoOSR }

// lock enters a monitor. The code may be invalidated while it waits, and then goes on at a bci.
func (p *Parser) lock(object *ir.Value, bci int, resume abi.Resume) {
	v := p.NewValue(ir.OpLock, ir.Void, p.constructed(object))
	if p.tracksLocks() {
		locks := p.ValueList(len(p.locks) + 1)
		locks[copy(locks, p.locks)], p.locks = object, locks
	} else {
		v.Flags = ir.Unchecked
	}
	v.State = p.stateAt(bci, p.top, resume)
	p.Add(v)
	p.changed()
}

func (p *Parser) unlock(object *ir.Value, after *ir.State) {
	v := p.NewValue(ir.OpUnlock, ir.Void, object)
	v.State = after
	p.Add(v)
	p.changed()
}

func (p *Parser) monitorExit() {
	object := p.checkNull(p.pop())
	if last := len(p.locks) - 1; p.tracksLocks() {
		if last < 0 || p.locks[last] != object || last == 0 && p.method.IsSynchronized() {
			p.refuse("monitors are not exited in order")
		}
		p.locks = p.locks[:last]
	}
	p.unlock(object, p.stateAt(p.bci+1, p.top, abi.ResumeBefore))
}

// constructed refuses the few uses that the verifier allows of an object before its constructor.
func (p *Parser) constructed(object *ir.Value) *ir.Value {
	if object.Op == ir.OpVirtual {
		p.refuse("an unconstructed object is used")
	}
	return object
}
