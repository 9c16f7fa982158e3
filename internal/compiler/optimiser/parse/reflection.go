package parse

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/methodarea"
)

func (p *Parser) classIntrinsic(c *call, target *facts.Method, name string) bool {
	switch {
	case name == "isInstance":
		null := p.fork(ir.NotEqual, c.args[1], p.Null(), 0.99)
		p.returned(c, p.isSubtype(p.classOf(c.args[1]), p.classOfMirror(c.args[0])))
		p.resume(null)
		p.returned(c, p.Int(0))
	case name == "isAssignableFrom" && p.mayAssumeUsual():
		p.guard(ir.NotEqual, c.args[1], p.Null(), abi.TrapIntrinsic)
		p.returned(c, p.isSubtype(p.classOfMirror(c.args[1]), p.classOfMirror(c.args[0])))
	case name == "cast" && p.mayAssumeUsual():
		class, v := p.classOfMirror(c.args[0]), c.args[1]
		p.checkpoint()
		null := p.fork(ir.NotEqual, v, p.Null(), 0.99)
		p.guard(ir.NotEqual, p.isSubtype(p.classOf(v), class), p.Int(0), abi.TrapIntrinsic)
		if p.join(ir.Void, null, p.suspend(nil)); class.IsConst() && p.IsReachable() {
			p.AssumeInstance(v, abi.Offset(class.Aux))
		}
		p.returned(c, v)
	case name == "getSuperclass":
		p.superclass(c, target)
	default:
		return false
	}
	return true
}

// loadCell reads a cell that the VM fills once, when it is first needed.
func (p *Parser) loadCell(cells *ir.Value, field int32, storage ir.Storage) *ir.Value {
	v := p.access(ir.OpLoad, storage, ir.AliasAny, int64(field), cells)
	v.Flags = ir.Unchecked
	return p.Add(v)
}

// superclass leaves it to the native to make a mirror that is missing.
func (p *Parser) superclass(c *call, target *facts.Method) {
	class := p.classOfMirror(c.args[0])
	face := p.fork(ir.Equal, p.With(ir.OpAnd, p.meta(class, abi.ClassFlagBits, ir.Uint16), int64(abi.ClassInterface)), p.Int(0), 0.9)
	super := p.meta(class, abi.ClassSuperclass, ir.Int32)
	top := p.fork(ir.NotEqual, super, p.Int(0), 0.8)
	mirror := p.loadCell(p.meta(super, abi.ClassMirror, ir.Int32), 0, ir.Reference)
	missing := p.fork(ir.NotEqual, mirror, p.Null(), 1-rare)
	p.returned(c, mirror)
	p.join(ir.Void, face, top)
	p.returned(c, p.Null())
	p.resume(missing)
	p.emitDirectCall(c, target)
}

// arrayIntrinsic parses the natives of java.lang.reflect.Array.
func (p *Parser) arrayIntrinsic(c *call, target *facts.Method, name string) bool {
	switch {
	case name == "getLength" && p.mayAssumeUsual():
		p.guard(ir.NotEqual, c.args[0], p.Null(), abi.TrapIntrinsic)
		p.guard(ir.NotEqual, p.meta(p.classOf(c.args[0]), abi.ClassComponent, ir.Int32), p.Int(0), abi.TrapIntrinsic)
		p.returned(c, p.lengthOf(c.args[0]))
	case name == "newArray":
		p.newArrayOfMirror(c, target)
	default:
		return false
	}
	return true
}

// newArrayOfMirror allocates in line if the class is known, or turns out to be one of arrays of references.
func (p *Parser) newArrayOfMirror(c *call, target *facts.Method) {
	mirror, length := c.args[0], c.args[1]
	if component := p.mirrored(mirror); component != nil && p.mayAssumeUsual() {
		if class := p.facts.ArrayOf(component); class != nil {
			p.guard(ir.GreaterEqual, length, p.Int(0), abi.TrapIntrinsic)
			p.returned(c, p.newArray(class, length))
			return
		}
	}
	null := p.fork(ir.NotEqual, mirror, p.Null(), 1-rare)
	negative := p.fork(ir.GreaterEqual, length, p.Int(0), 1-rare)
	class := p.loadCell(p.meta(p.classOfMirror(mirror), abi.ClassCellsOffset, ir.Int32), abi.ClassCellsArray, ir.Int32)
	missing := p.fork(ir.NotEqual, class, p.Int(0), 1-rare)
	primitive := p.fork(ir.Equal, p.meta(class, abi.ClassShape, ir.Uint8), p.Int(int64(abi.ShapeRefArray)), 0.95)
	p.returned(c, p.allocateArray(class, ir.Reference, length))
	p.join(ir.Void, null, negative, missing, primitive)
	p.emitDirectCall(c, target)
}

// callerClass returns the class of the method that the current one is inlined into, unless
// that is one of those that a search for the caller passes over.
func (p *Parser) callerClass() *ir.Value {
	caller := p.outer
	if caller == nil || !p.method.Traits.Has(methodarea.CallerSensitive) || caller.class.IsHidden() ||
		caller.method.Traits.Has(methodarea.Hidden|methodarea.LambdaForm) {
		return nil
	}
	switch caller.class.Package() {
	case "java/lang/reflect", "jdk/internal/reflect", "java/lang/invoke":
		return nil
	}
	return p.mirrorOf(p.Class(caller.class.Self))
}
