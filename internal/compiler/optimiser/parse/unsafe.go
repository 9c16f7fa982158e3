package parse

import (
	"math"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/intrinsics"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

func (p *Parser) unsafeIntrinsic(c *call, name string) bool {
	switch name {
	case "allocateInstance":
		class := p.mirrored(c.args[1])
		if class == nil || class.IsAbstract() || class.IsArray() || class.Name() == "java/lang/Class" || !p.facts.IsInitialised(class) {
			return false
		}
		p.returned(c, p.allocate(class))
		return true
	case "fullFence", "loadFence", "storeFence", "storeStoreFence":
		p.fence(name == "fullFence")
		p.returned(c, nil)
		return true
	}
	access, ok := intrinsics.AccessNamed(name)
	op := [...]ir.Op{
		intrinsics.Get: ir.OpLoad, intrinsics.Put: ir.OpStore, intrinsics.GetAndAdd: ir.OpFetchAdd, intrinsics.GetAndSet: ir.OpExchange,
		intrinsics.CompareAndSet: ir.OpCompareExchange, intrinsics.CompareAndExchange: ir.OpCompareExchange,
	}[access.Verb]
	return ok && p.unsafeAccess(c, op, ir.StorageOf(byte(access.Kind)), access.Mode)
}

func (p *Parser) fence(full bool) {
	v := p.NewValue(ir.OpFence, ir.Void)
	if full {
		v.Flags = ir.Volatile
	}
	p.Add(v)
}

// unsafeAccess takes the receiver, an object or null, an offset, and any values.
func (p *Parser) unsafeAccess(c *call, op ir.Op, storage ir.Storage, order string) bool {
	object, offset, values := c.args[1], c.args[2], c.args[3:]
	field := p.fieldAt(object, offset, storage)
	if field == nil && !p.excludeMirror(c.args[0], object, offset) {
		return false
	}
	if storage == ir.Reference || field != nil {
		if !p.TypeOf(object).NonNull && !p.mayAssumeUsual() {
			return false
		}
		p.guard(ir.NotEqual, object, p.Null(), abi.TrapIntrinsic)
	}
	if storage == ir.Uint8 && op == ir.OpStore {
		values = []*ir.Value{p.With(ir.OpAnd, values[0], 1)}
	}
	var v *ir.Value
	if field != nil {
		v = p.access(op, storage, ir.Alias(field.Self), offset.Aux, append([]*ir.Value{object}, values...)...)
	} else {
		v = p.uncheckedAccess(op, storage, object, offset, values)
	}
	switch ordered := order != "" && order != "Unaligned"; {
	case ordered && op == ir.OpStore && order != "Volatile":
		p.fence(false)
	case ordered || op > ir.OpStore:
		v.Flags |= ir.Volatile
	}
	if op != ir.OpLoad {
		p.changed()
	}
	result := p.Add(v)
	switch {
	case op == ir.OpCompareExchange && c.result == "Z":
		result = p.Test(ir.Equal, result, p.Narrow(values[0], storage))
	case c.result == "Z":
		result = p.Test(ir.NotEqual, result, p.Int(0))
	}
	p.returned(c, result)
	return true
}

// excludeMirror makes sure that an access does not name a static field by a mirror, or reports that it must
// be left to its routine. See abi.LeastStaticOffset. The library itself always asks for a field's base.
func (p *Parser) excludeMirror(receiver, object, offset *ir.Value) bool {
	if p.class.Trusted && p.class.Name() != "sun/misc/Unsafe" || object.IsConst() || offset.IsConst() && offset.Aux < abi.LeastStaticOffset {
		return true
	}
	if class := p.facts.Class(p.TypeOf(object).Class); class != nil && class.Super() != nil && !class.IsInterface() {
		return class.Flags&abi.ClassOfMirrors == 0
	}
	if !p.mayAssumeUsual() {
		return false
	}
	flags := p.meta(p.classOf(p.Select(ir.Equal, object, p.Null(), receiver, object)), abi.ClassFlagBits, ir.Uint16)
	p.guard(ir.Equal, p.With(ir.OpAnd, flags, int64(abi.ClassOfMirrors)), p.Int(0), abi.TrapIntrinsic)
	return true
}

// fieldAt returns the field that an Unsafe access is known to be of, or nil.
func (p *Parser) fieldAt(object, offset *ir.Value, storage ir.Storage) *facts.Field {
	if !offset.IsConst() {
		return nil
	}
	for class := p.facts.Class(p.TypeOf(object).Class); class != nil; class = class.Super() {
		fields := class.Fields()
		for i := range fields {
			if f := &fields[i]; int64(f.Offset) == offset.Aux && !f.IsStatic() && ir.StorageOf(byte(f.Kind)) == storage {
				return f
			}
		}
	}
	return nil
}

func (p *Parser) uncheckedAccess(op ir.Op, storage ir.Storage, object, offset *ir.Value, values []*ir.Value) *ir.Value {
	alias, base, t := ir.AliasAny, object, p.TypeOf(object)
	if class := p.facts.Class(t.Class); object.IsConst() || class != nil && class.Shape == abi.ShapePrimitiveArray {
		alias = ir.AliasBytes
		if !object.IsConst() && p.traps(abi.TrapSeenNull) == 0 {
			p.guard(ir.NotEqual, object, p.Null(), abi.TrapSeenNull)
			t.NonNull = true
		}
	}
	index, displacement := offset, int64(0)
	switch {
	case object.IsConst():
		base, index = offset, nil
	case !t.NonNull:
		base = p.Op(ir.OpDecodeOrZero, ir.Pointer, object)
	case offset.IsConst() && uint64(offset.Aux) < math.MaxInt32:
		index, displacement = nil, offset.Aux
	}
	v := p.access(op, storage, alias, displacement, append([]*ir.Value{base}, values...)...)
	if v.Flags = ir.Unchecked; index != nil {
		p.AddArg(v, index)
	}
	// Memory outside the heap may fault. Baseline code then does the access again, and throws.
	if !t.NonNull {
		v.State, v.Origin = p.checkpoint(), p.origin(abi.TrapIntrinsic)
	}
	return v
}

// checkSession guards that a memory session is open to this thread. It has no branch for
// sessions without an owner, so that it can leave a loop whichever kinds the program uses.
func (p *Parser) checkSession(c *call, class *facts.Class) bool {
	if !p.mayAssumeUsual() {
		return false
	}
	owner, thread := p.loadField(c.args[0], class.FieldNamed("owner")), p.threadIntrinsic("currentThread")
	p.guard(ir.Equal, p.Select(ir.Equal, owner, p.Null(), thread, owner), thread, abi.TrapIntrinsic)
	p.guard(ir.GreaterEqual, p.loadField(c.args[0], class.FieldNamed("state")), p.Int(0), abi.TrapIntrinsic)
	p.returned(c, nil)
	return true
}
