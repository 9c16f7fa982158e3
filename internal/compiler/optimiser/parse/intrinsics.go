package parse

import (
	"math"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// intrinsic parses a call of a library method as the operations that it stands for, if it
// is one of those. The ones that need arguments to be usual leave the rest to baseline code.
func (p *Parser) intrinsic(c *call, target *facts.Method) bool {
	class := target.Class()
	if !class.Trusted {
		return false
	}
	var result *ir.Value
	switch name := target.Name(); class.Name() {
	case "jdk/internal/misc/Unsafe":
		return target.Traits.Has(methodarea.IntrinsicCandidate) && p.unsafeIntrinsic(c, name)
	case "java/lang/Math", "java/lang/StrictMath":
		result = p.mathIntrinsic(name, c.args)
	case "java/lang/Integer", "java/lang/Long", "java/lang/Short", "java/lang/Character", "java/lang/Float", "java/lang/Double":
		result = p.numberIntrinsic(target, name, c.args)
	case "java/lang/Object", "java/lang/System":
		return p.objectIntrinsic(c, target, name)
	case "java/lang/Class":
		return p.classIntrinsic(c, name)
	case "java/lang/Thread":
		result = p.threadIntrinsic(name)
	case "java/lang/StringUTF16":
		result = p.charIntrinsic(name, c.args)
	case "jdk/internal/foreign/MemorySessionImpl":
		return name == "checkValidStateRaw" && p.checkSession(c, class)
	case "java/lang/ref/Reference", "java/lang/ref/PhantomReference":
		result = p.referenceIntrinsic(class, name, c.args)
	case "java/lang/reflect/Array", "jdk/internal/util/Preconditions", "jdk/internal/reflect/Reflection", "java/lang/invoke/MethodHandleImpl":
		result = p.otherIntrinsic(name, c.args)
	}
	if result != nil {
		p.returned(c, result)
	}
	return result != nil
}

func (p *Parser) mayAssumeUsual() bool { return p.traps(abi.TrapIntrinsic) == 0 }

// machineOp adds an operation if the machine has it, and returns nil if not.
func (p *Parser) machineOp(op ir.Op, aux int64, t ir.Type, args ...*ir.Value) *ir.Value {
	if machine, _ := ir.MachineOp(op, aux); !p.target.Supports(machine) {
		return nil
	}
	v := p.NewValue(op, t, args...)
	v.Aux = aux
	return p.Add(v)
}

func (p *Parser) mathIntrinsic(name string, args []*ir.Value) *ir.Value {
	op, aux := ir.OpRound, ir.RoundToEven
	switch name {
	case "sqrt":
		op = ir.OpSqrt
	case "abs":
		op = ir.OpAbs
	case "min":
		op = ir.OpMin
	case "max":
		op = ir.OpMax
	case "fma":
		op = ir.OpMulAdd
	case "multiplyHigh":
		op = ir.OpMulHigh
	case "unsignedMultiplyHigh":
		op = ir.OpUnsignedMulHigh
	case "floor":
		aux = ir.RoundDown
	case "ceil":
		aux = ir.RoundUp
	case "rint":
	case "addExact":
		return p.exactly(ir.OpAdd, args[0], args[1])
	case "subtractExact":
		return p.exactly(ir.OpSub, args[0], args[1])
	case "multiplyExact":
		return p.exactly(ir.OpMul, args[0], p.Convert(args[1], args[0].Type))
	default:
		return nil
	}
	return p.machineOp(op, int64(aux), args[0].Type, args...)
}

// exactly adds an operation that must not overflow, or returns nil if it has done.
func (p *Parser) exactly(op ir.Op, a, b *ir.Value) *ir.Value {
	if !p.mayAssumeUsual() {
		return nil
	}
	overflows := p.NewValue(ir.OpOverflows, ir.Int, a, b)
	overflows.Aux = int64(op)
	p.guard(ir.Equal, p.Add(overflows), p.Int(0), abi.TrapIntrinsic)
	return p.Binary(op, a, b)
}

func (p *Parser) numberIntrinsic(target *facts.Method, name string, args []*ir.Value) *ir.Value {
	if !target.IsStatic() || len(args) == 0 || args[0].Type == ir.Ref {
		return nil
	}
	x, y, result := args[0], args[len(args)-1], ir.StorageOf(byte(target.Result))
	switch name {
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		return p.Op(ir.OpBitcast, result.Type(), x)
	case "bitCount":
		return p.machineOp(ir.OpPopCount, 0, ir.Int, x)
	case "numberOfLeadingZeros":
		return p.Op(ir.OpLeadingZeros, ir.Int, x)
	case "numberOfTrailingZeros":
		return p.Op(ir.OpTrailingZeros, ir.Int, x)
	case "rotateLeft":
		return p.Binary(ir.OpRotateLeft, x, y)
	case "rotateRight":
		return p.Binary(ir.OpRotateLeft, x, p.Op(ir.OpNeg, ir.Int, y))
	case "reverseBytes":
		swapped := p.Op(ir.OpByteSwap, x.Type, x)
		switch result {
		case ir.Int16:
			return p.With(ir.OpSar, swapped, 16)
		case ir.Uint16:
			return p.With(ir.OpShr, swapped, 16)
		}
		return swapped
	case "divideUnsigned", "remainderUnsigned":
		if !p.mayAssumeUsual() {
			return nil
		}
		if p.guard(ir.NotEqual, y, p.Const(y.Type, 0), abi.TrapIntrinsic); name == "divideUnsigned" {
			return p.Binary(ir.OpUnsignedDiv, x, y)
		}
		return p.Binary(ir.OpUnsignedRem, x, y)
	case "valueOf":
		if x.Type.IsInteger() {
			return p.box(target.Class(), x)
		}
	}
	return nil
}

// box is valueOf, as one operation, so that unboxing undoes it whether or not the cache had the value.
func (p *Parser) box(class *facts.Class, x *ir.Value) *ir.Value {
	holder := p.facts.Named(class, class.Name()+"$"+class.Name()[len("java/lang/"):]+"Cache")
	if holder == nil {
		return nil
	}
	found, ok := p.facts.StaticValue(holder.FieldNamed("cache"))
	if !ok || found.Class == 0 {
		return nil
	}
	cache, field := p.constant(found), class.FieldNamed("value")
	box := ir.Box{
		Field: ir.Field{Offset: int32(field.Offset), Storage: ir.StorageOf(byte(field.Kind))},
		Size:  int32(class.Size), Alias: ir.Alias(field.Self), Cached: ir.Range{Low: math.MinInt8},
	}
	if field.Kind == classfile.Char {
		box.Cached.Low = 0
	}
	box.Cached.High = box.Cached.Low + p.lengthOf(cache).Aux - 1
	state := p.exactState()
	v := p.NewValue(ir.OpBox, ir.Ref, x, cache)
	v.Aux, p.Boxes = int64(len(p.Boxes)), append(p.Boxes, box)
	v.Class, v.Flags, v.State = class.Self, ir.Exact|ir.NonNull, state
	return p.Add(v)
}

func (p *Parser) objectIntrinsic(c *call, target *facts.Method, name string) bool {
	switch name {
	case "<init>":
		p.registerFinalizer(c.args[0])
		p.returned(c, nil)
	case "getClass":
		p.returned(c, p.mirrorOf(p.classOf(c.args[0])))
	case "hashCode", "identityHashCode":
		null := p.fork(ir.NotEqual, c.args[0], p.Null(), 0.99)
		load := p.access(ir.OpLoad, ir.Int32, ir.AliasAny, abi.HeaderHash, c.args[0])
		load.Flags = ir.Unchecked
		hash := p.Add(load)
		unhashed := p.fork(ir.NotEqual, hash, p.Int(0), 0.95)
		p.returned(c, hash)
		p.join(ir.Void, null, unhashed)
		p.emitDirectCall(c, target)
	case "clone":
		t := p.TypeOf(c.args[0])
		if copied := p.copyShortArray(c.args[0]); copied != nil {
			p.returned(c, copied)
			break
		}
		p.emitDirectCall(c, target)
		clone := c.paths[len(c.paths)-1].value
		if clone.Class, clone.Flags = t.Class, ir.NonNull; t.Exact {
			clone.Flags |= ir.Exact
		}
	default:
		return false
	}
	return true
}

func (p *Parser) classIntrinsic(c *call, name string) bool {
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
	default:
		return false
	}
	return true
}

func (p *Parser) threadIntrinsic(name string) *ir.Value {
	v := p.NewValue(ir.OpThreadLoad, ir.Ref)
	switch name {
	case "currentThread":
		v.Aux = int64(abi.ThreadCurrent)
	case "currentCarrierThread":
		v.Aux = int64(abi.ThreadCarrier)
	case "scopedValueCache":
		v.Aux = int64(abi.ThreadScopedValueCache)
	case "onSpinWait":
		v.Op, v.Type = ir.OpSpinWait, ir.Void
	default:
		return nil
	}
	return p.Add(v)
}

// charIntrinsic accesses a char in a byte array. The library has checked the index.
func (p *Parser) charIntrinsic(name string, args []*ir.Value) *ir.Value {
	var v *ir.Value
	switch name {
	case "getChar":
		v = p.elementAccess(ir.OpLoad, ir.Uint16, p.checkNull(args[0]), args[1])
	case "putChar":
		v = p.elementAccess(ir.OpStore, ir.Uint16, p.checkNull(args[0]), args[2], args[1])
		p.changed()
	default:
		return nil
	}
	v.Alias, v.Flags = ir.ElementAlias(ir.Int8), ir.Unchecked
	return p.Add(v)
}

func (p *Parser) referenceIntrinsic(class *facts.Class, name string, args []*ir.Value) *ir.Value {
	switch name {
	case "refersTo0":
		return p.Test(ir.Equal, p.loadField(args[0], class.FieldNamed("referent")), args[1])
	case "reachabilityFence":
		return p.Op(ir.OpKeepAlive, ir.Void, args[0])
	}
	return nil
}

func (p *Parser) otherIntrinsic(name string, args []*ir.Value) *ir.Value {
	switch name {
	case "checkIndex":
		if index, length := args[0], args[1]; p.mayAssumeUsual() {
			p.guard(ir.GreaterEqual, length, p.Const(length.Type, 0), abi.TrapIntrinsic)
			p.guard(ir.Below, index, length, abi.TrapIntrinsic)
			return index
		}
	case "newArray":
		if component := p.mirrored(args[0]); component != nil && p.mayAssumeUsual() {
			if class := p.facts.ArrayOf(component); class != nil {
				p.guard(ir.GreaterEqual, args[1], p.Int(0), abi.TrapIntrinsic)
				return p.newArray(class, args[1])
			}
		}
	case "isCompileConstant":
		return p.truth(args[0].Op == ir.OpObject)
	case "profileBoolean":
		return args[0]
	case "getCallerClass":
		return p.callerClass()
	}
	return nil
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
