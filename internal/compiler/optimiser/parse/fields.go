package parse

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// access makes a memory operation that is in no block yet.
func (p *Parser) access(op ir.Op, storage ir.Storage, alias ir.Alias, offset int64, args ...*ir.Value) *ir.Value {
	t := storage.Type()
	if op == ir.OpStore {
		t = ir.Void
	}
	v := p.NewValue(op, t, args...)
	v.Storage, v.Alias, v.Aux = storage, alias, offset
	return v
}

// write adds an access that changes memory.
func (p *Parser) write(v *ir.Value) *ir.Value {
	// Nobody has seen an object made since the checkpoint, so making it again does no harm.
	if base := v.Args[0]; !base.IsAllocation() || base.ID < p.since {
		p.changed()
	}
	return p.Add(v)
}

// isUsable reports whether a class needs no initialisation from here. A static method can only be
// running if its class has been initialised, or is being initialised by this thread.
func (p *Parser) isUsable(class *facts.Class) bool {
	for s := p.scope; s != nil; s = s.outer {
		if s.class.Original() == class && s.method.IsStatic() {
			return true
		}
	}
	return p.facts.IsInitialised(class)
}

// mayAssign applies the rule of JVMS 6.5, putfield, on final fields.
func (p *Parser) mayAssign(field *facts.Field) bool {
	const firstWithStrictFinals = 53
	if !field.IsFinal() || field.Class() != p.class.Original() {
		return !field.IsFinal()
	}
	name := p.method.Name()
	return p.class.Major < firstWithStrictFinals || field.IsStatic() && name == "<clinit>" || !field.IsStatic() && name == "<init>"
}

func (p *Parser) accessField(op classfile.Opcode, index classfile.Index) {
	static := op == classfile.OpGetstatic || op == classfile.OpPutstatic
	put := op == classfile.OpPutstatic || op == classfile.OpPutfield
	field := p.facts.ResolveField(p.class, index)
	if field == nil || field.IsStatic() != static || put && !p.mayAssign(field) || static && !p.isUsable(field.Class()) {
		p.deoptimise(abi.TrapUnlinked)
		return
	}
	var value *ir.Value
	if put {
		value = p.pop()
	}
	base := p.Int(0)
	if !static {
		base = p.checkNull(p.constructed(p.pop()))
	}
	if !put {
		p.push(p.loadField(base, field))
		return
	}
	if field.Kind == classfile.Boolean {
		value = p.narrowTo(value, field.Kind)
	}
	v := p.fieldAccess(ir.OpStore, field, base, value)
	if base.Op == ir.OpNew && p.facts.IsTrustedFinal(field) && p.assignsOnce(index) {
		v.Flags |= ir.Final
	}
	p.write(v)
}

func (p *Parser) fieldAccess(op ir.Op, field *facts.Field, args ...*ir.Value) *ir.Value {
	v := p.access(op, ir.StorageOf(byte(field.Kind)), ir.Alias(field.Self), int64(field.Offset), args...)
	if field.IsVolatile() {
		v.Flags = ir.Volatile
	} else if op == ir.OpLoad && changesAtSafepoints(field) {
		v.Flags = ir.Fleeting
	} else if op == ir.OpLoad && isSegmentsSession(field) {
		v.Flags = ir.NonNull
	}
	return v
}

// changesAtSafepoints reports whether a plain field must be read afresh after any safepoint: the
// collector clears referents, and closing a shared arena only waits for accesses that are under way.
func changesAtSafepoints(field *facts.Field) bool {
	switch class := field.Class(); {
	case !class.Trusted:
	case class.Name() == "java/lang/ref/Reference":
		return field.Name() == "referent"
	case class.Name() == "jdk/internal/foreign/MemorySessionImpl":
		return field.Name() == "state"
	}
	return false
}

// isSegmentsSession recognises a field that is never null. The code that tests it also serves
// buffers, which mostly have no session, so its profile would not tell.
func isSegmentsSession(field *facts.Field) bool {
	return field.Class().Trusted && field.Name() == "scope" && field.Class().Name() == "jdk/internal/foreign/AbstractMemorySegmentImpl"
}

func (p *Parser) loadField(base *ir.Value, field *facts.Field) *ir.Value {
	var c facts.Constant
	known := false
	if field.IsStatic() {
		c, known = p.facts.StaticValue(field)
	} else if base.Op == ir.OpObject {
		c, known = p.facts.FieldValue(int(base.Aux), field)
	}
	if !known {
		return p.Add(p.declare(p.fieldAccess(ir.OpLoad, field, base), field.Descriptor()))
	}
	v := p.constant(c)
	if field.Traits.Has(methodarea.Stable) && v.Op == ir.OpObject {
		v.Flags |= ir.Stable
	}
	return v
}
