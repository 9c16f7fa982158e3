package parse

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

// newInstance puts off the allocation until the constructor, so that the stores which follow it
// need no card marks, and the object is not kept while its arguments are worked out.
func (p *Parser) newInstance(index classfile.Index) {
	class := p.facts.ResolveClass(p.class, index)
	if class == nil || class.IsAbstract() || class.IsArray() || !p.isUsable(class) {
		p.deoptimise(abi.TrapUnlinked)
		return
	}
	v := p.NewValue(ir.OpVirtual, ir.Ref)
	v.Block, v.Class, v.Flags = p.Entry, class.Self, ir.Blank|ir.Exact|ir.NonNull
	p.push(v)
}

// construct allocates an object that newInstance put off.
func (p *Parser) construct(blank *ir.Value) *ir.Value {
	object := p.allocate(p.facts.Class(blank.Class))
	for slot, v := range p.values[:p.before] {
		if v == blank {
			p.values[slot] = object
		}
	}
	return object
}

func (p *Parser) allocate(class *facts.Class) *ir.Value {
	state := p.exactState()
	v := p.NewValue(ir.OpNew, ir.Ref)
	v.Class, v.Aux, v.Flags, v.State = class.Self, int64(class.Size), ir.Exact|ir.NonNull, state
	return p.Add(v)
}

// copySmallInstance clones an ordinary object whose class is known or has no subclass, or returns nil.
func (p *Parser) copySmallInstance(object *ir.Value) *ir.Value {
	const largest = 96 // bytes
	t := p.TypeOf(object)
	class := p.facts.Class(t.Class)
	if class == nil || class.Shape != abi.ShapeInstance || class.Size > largest ||
		class.Flags&(abi.ClassCloneable|abi.ClassFinalizable|abi.ClassInterface) != abi.ClassCloneable {
		return nil
	}
	for c := class; c != nil; c = c.Super() {
		if c.Injected != 0 {
			return nil
		}
	}
	if !t.Exact && !p.facts.IsLeaf(class) {
		return nil
	}
	copied := p.allocate(class)
	for c := class; c != nil; c = c.Super() {
		fields := c.Fields()
		for i := range fields {
			if field := &fields[i]; !field.IsStatic() {
				storage, alias, offset := ir.StorageOf(byte(field.Kind)), ir.Alias(field.Self), int64(field.Offset)
				p.write(p.access(ir.OpStore, storage, alias, offset, copied, p.Add(p.access(ir.OpLoad, storage, alias, offset, object))))
			}
		}
	}
	return copied
}

func (p *Parser) newReferenceArray(index classfile.Index) {
	var array *facts.Class
	if component := p.facts.ResolveClass(p.class, index); component != nil {
		array = p.facts.ArrayOf(component)
	}
	if array == nil {
		p.deoptimise(abi.TrapUnlinked)
		return
	}
	p.push(p.newArray(array, p.pop()))
}

func (p *Parser) newArray(class *facts.Class, length *ir.Value) *ir.Value {
	v := p.allocateArray(p.Class(class.Self), ir.StorageOf(byte(class.ComponentType().Kind)), length)
	v.Class = class.Self
	v.Flags |= ir.Exact
	return v
}

func (p *Parser) allocateArray(class *ir.Value, storage ir.Storage, length *ir.Value) *ir.Value {
	p.check(ir.GreaterEqual, length, p.Int(0), abi.TrapBounds, func() { p.raise(abi.ServiceNewArray, class, length) })
	state := p.exactState()
	v := p.NewValue(ir.OpNewArray, ir.Ref, class, length)
	v.Storage, v.Flags, v.State = storage, ir.NonNull, state
	return p.Add(v)
}

func (p *Parser) newMultiArray(index classfile.Index, dimensions int) {
	class := p.facts.ResolveClass(p.class, index)
	if class == nil {
		p.deoptimise(abi.TrapUnlinked)
		return
	}
	if dimensions == 2 && p.newFewRows(class) {
		return
	}
	v := p.NewValue(ir.OpService, ir.Ref, p.Class(class.Self), p.Int(int64(dimensions)))
	v.Aux, v.State = int64(abi.ServiceNewMultiArray), p.exactState()
	v.Class, v.Flags = class.Self, ir.Exact|ir.NonNull
	p.top -= dimensions
	for _, length := range p.values[p.top:p.before] {
		p.AddArg(v, length)
	}
	p.push(p.addCall(v))
}

// newFewRows allocates an array of arrays in line, if it has a small constant number of them.
func (p *Parser) newFewRows(class *facts.Class) bool {
	const most = 8
	count, length := p.values[p.top-2], p.values[p.top-1]
	if !count.IsConst() || uint64(count.Aux) > most || !p.mayAssumeUsual() {
		return false
	}
	p.guard(ir.GreaterEqual, length, p.Int(0), abi.TrapIntrinsic)
	rows := p.ValueList(int(count.Aux))
	for i := range rows {
		rows[i] = p.newArray(class.ComponentType(), length)
	}
	array := p.newArray(class, count)
	for i, row := range rows {
		p.write(p.elementAccess(ir.OpStore, ir.Reference, array, row, p.Int(int64(i))))
	}
	p.top -= 2
	p.push(array)
	return true
}

// registerFinalizer does the work of Object's constructor (JLS 12.6.1).
func (p *Parser) registerFinalizer(object *ir.Value) {
	var finalizable *ir.Value
	t := p.TypeOf(object)
	if t.Exact {
		finalizable = p.truth(p.facts.Class(t.Class).Flags&abi.ClassFinalizable != 0)
	} else {
		finalizable = p.With(ir.OpAnd, p.meta(p.classOf(object), abi.ClassFlagBits, ir.Uint16), int64(abi.ClassFinalizable))
	}
	if !t.Exact && p.traps(abi.TrapIntrinsic) == 0 {
		p.guard(ir.Equal, finalizable, p.Int(0), abi.TrapIntrinsic)
		return
	}
	ordinary := p.fork(ir.NotEqual, finalizable, p.Int(0), 0.1)
	if p.IsReachable() {
		v := p.NewValue(ir.OpService, ir.Void, object)
		v.Aux, v.State = int64(abi.ServiceRegisterFinalizer), p.stateAt(p.bci, p.top, abi.ResumeAfterCall)
		p.addCall(v)
	}
	p.join(ir.Void, ordinary, p.suspend(nil))
}

func (p *Parser) classOf(object *ir.Value) *ir.Value { return p.Op(ir.OpClassOf, ir.Int, object) }

func (p *Parser) isSubtype(class, super *ir.Value) *ir.Value {
	if !p.IsReachable() { // the classes may be dummies
		return p.Int(0)
	}
	return p.Op(ir.OpIsSubtype, ir.Int, class, super)
}

// speculateOnClass guards that an object which is not null has the one class that a type test saw.
func (p *Parser) speculateOnClass(object *ir.Value, seen profile.TypeSite) {
	if seen.Classes[0] != 0 && seen.Classes[1] == 0 && !seen.MoreClasses && !p.TypeOf(object).Exact && p.traps(abi.TrapClass) == 0 {
		class := p.Class(p.facts.Mention(seen.Classes[0]).Self)
		if p.Decide(ir.Equal, p.classOf(object), class) != fold.Never {
			p.guard(ir.Equal, p.classOf(object), class, abi.TrapClass)
		}
	}
}

// separateNull goes on where v is not null, and returns the path where it is.
func (p *Parser) separateNull(v *ir.Value, seen profile.TypeSite) path {
	if !seen.Null && seen.Classes[0] != 0 && !v.IsConst() && p.traps(abi.TrapSeenNull) == 0 {
		p.guard(ir.NotEqual, v, p.Null(), abi.TrapSeenNull)
	}
	return p.fork(ir.NotEqual, v, p.Null(), 0.9)
}

// requireInstance checks that v is null or an instance of a class.
func (p *Parser) requireInstance(v, class *ir.Value, seen profile.TypeSite, raise func(actual *ir.Value)) {
	if v.IsConst() || class.IsConst() && p.IsInstance(v, abi.Offset(class.Aux)) == fold.Always {
		return
	}
	p.checkpoint()
	null := p.separateNull(v, seen)
	if classfile.Opcode(p.code.Bytecode[p.bci]) == classfile.OpCheckcast && !seen.Failed {
		p.speculateOnClass(v, seen)
	}
	actual := p.classOf(v)
	p.check(ir.NotEqual, p.isSubtype(actual, class), p.Int(0), abi.TrapCast, func() { raise(actual) })
	if p.join(ir.Void, null, p.suspend(nil)); class.IsConst() && p.IsReachable() {
		p.AssumeInstance(v, abi.Offset(class.Aux))
	}
}

// testedClass returns the class of a type test. If that is not resolved, only null may go on.
func (p *Parser) testedClass(index classfile.Index, v *ir.Value) *facts.Class {
	class := p.facts.ResolveClass(p.class, index)
	if class == nil {
		p.guard(ir.Equal, v, p.Null(), abi.TrapUnlinked)
	}
	return class
}

func (p *Parser) checkCast(index classfile.Index) {
	v := p.constructed(p.values[p.top-1])
	if class := p.testedClass(index, v); class != nil {
		wanted := p.Class(class.Self)
		p.requireInstance(v, wanted, cells[profile.TypeSite](p, p.body, p.bci), func(actual *ir.Value) {
			p.raise(abi.ServiceThrowCast, actual, wanted)
		})
	}
}

func (p *Parser) instanceOf(index classfile.Index) {
	v := p.constructed(p.pop())
	class := p.testedClass(index, v)
	if class == nil || v.IsConst() || p.IsInstance(v, class.Self) == fold.Never {
		p.push(p.Int(0))
		return
	}
	p.checkpoint()
	if p.IsInstance(v, class.Self) == fold.Always {
		p.push(p.Test(ir.NotEqual, v, p.Null()))
		return
	}
	seen := cells[profile.TypeSite](p, p.body, p.bci)
	null := p.separateNull(v, seen)
	null.value = p.Int(0)
	p.speculateOnClass(v, seen)
	p.proceed(ir.Int, null, p.suspend(p.isSubtype(p.classOf(v), p.Class(class.Self))))
}
