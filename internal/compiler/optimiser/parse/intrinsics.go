package parse

import (
	"cmp"

	"github.com/cortadovm/cortado/internal/abi"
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
		return p.classIntrinsic(c, target, name)
	case "java/lang/reflect/Array":
		return p.arrayIntrinsic(c, target, name)
	case "java/lang/Thread":
		result = p.threadIntrinsic(name)
	case "java/lang/StringUTF16":
		result = p.charIntrinsic(name, c.args)
	case "jdk/internal/foreign/MemorySessionImpl":
		return name == "checkValidStateRaw" && p.checkSession(c, class)
	case "java/lang/ref/Reference", "java/lang/ref/PhantomReference":
		result = p.referenceIntrinsic(class, name, c.args)
	case "jdk/internal/util/Preconditions", "jdk/internal/reflect/Reflection", "java/lang/invoke/MethodHandleImpl":
		result = p.otherIntrinsic(name, c.args)
	}
	if result != nil {
		p.returned(c, result)
	}
	return result != nil
}

func (p *Parser) mayAssumeUsual() bool { return p.traps(abi.TrapIntrinsic) == 0 }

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
	case "arraycopy":
		return p.copyFewElements(c)
	case "clone":
		t := p.TypeOf(c.args[0])
		if copied := cmp.Or(p.copyShortArray(c.args[0]), p.copySmallInstance(c.args[0])); copied != nil {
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
	case "isCompileConstant":
		return p.truth(args[0].Op == ir.OpObject)
	case "profileBoolean":
		return args[0]
	case "getCallerClass":
		return p.callerClass()
	}
	return nil
}
