package verify

import (
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// step applies the instruction at m.bci to the frame. Its operands have passed
// checkOperands. Where control goes next, and jsr and ret, are up to the driver.
func (m *machine) step(in cf.Instruction) {
	info := in.Op.Info()
	switch op := in.Op; {
	case op == cf.OpIinc:
		m.requireLocal(in.Local(), intType)
	case info.Flags&cf.FlagLoads != 0:
		m.load(in.Local(), info.Kind)
	case info.Flags&cf.FlagStores != 0:
		m.store(in.Local(), m.popStorable(info.Kind))
	case info.Flags&cf.FlagInvokes != 0:
		m.invoke(in)
	case info.Flags&cf.FlagShuffles != 0:
		m.shuffle(info)
	case info.Flags&cf.FlagReturns != 0:
		m.leave(info.Kind)
	case cf.OpGetstatic <= op && op <= cf.OpPutfield:
		m.accessField(in)
	case cf.OpIaload <= op && op <= cf.OpSaload:
		m.pop(intType)
		m.push(m.popArray(op))
	case cf.OpIastore <= op && op <= cf.OpSastore:
		m.popKind(info.Kind)
		m.pop(intType)
		m.popArray(op)
	default:
		m.stepOther(in, info)
	}
	m.usage.widest = max(m.usage.widest, len(m.locals)+len(m.stack))
}

func (m *machine) stepOther(in cf.Instruction, info *cf.OpcodeInfo) {
	switch in.Op {
	case cf.OpAconstNull:
		m.push(null)
	case cf.OpLdc, cf.OpLdcW, cf.OpLdc2W:
		m.push(m.constant(in.Index()))
	case cf.OpNew:
		m.create()
	case cf.OpNewarray:
		m.pop(intType)
		m.pushArray(primitiveArray(cf.NewArrayKind(in.Value()), 1))
	case cf.OpAnewarray:
		m.pop(intType)
		m.pushArray(m.types.classAt(in.Index()) + dimension)
	case cf.OpMultianewarray:
		for range in.Value() {
			m.pop(intType)
		}
		m.pushArray(m.types.classAt(in.Index()))
	case cf.OpArraylength:
		if array := m.popPresumedArray(); array != null && !array.isArray() {
			m.reject("Bad type on operand stack in arraylength", "Expecting to find array on stack")
		}
		m.push(intType)
	case cf.OpAthrow:
		m.pop(m.types.named("java/lang/Throwable"))
	case cf.OpCheckcast:
		m.pop(object)
		m.push(m.types.classAt(in.Index()))
	case cf.OpInstanceof:
		m.pop(object)
		m.push(intType)
	case cf.OpIfnull, cf.OpIfnonnull:
		if got := m.popSlot(); !got.isReference() {
			m.badOperand(got, object)
		}
	case cf.OpJsr, cf.OpJsrW:
	default:
		// The opcode table says all that there is to say about the rest.
		for i := len(info.Pops) - 1; i >= 0; i-- {
			if kind := cf.Kind(info.Pops[i]); kind == cf.Reference {
				m.popReference()
			} else {
				m.pop(primitiveType(kind))
			}
		}
		if info.Pushes != "" {
			m.push(primitiveType(cf.Kind(info.Pushes[0])))
		}
	}
}

// popKind pops a primitive of the given kind, or an initialised reference.
func (m *machine) popKind(kind cf.Kind) vtype {
	if kind == cf.Reference {
		return m.pop(object)
	}
	return m.pop(primitiveType(kind))
}

// popStorable pops the operand of a store to a local.
func (m *machine) popStorable(kind cf.Kind) vtype {
	if kind != cf.Reference {
		m.pop(primitiveType(kind))
		return primitiveType(kind)
	}
	got := m.popSlot()
	if !got.isReference() && got.tag() != tagReturnAddress {
		m.badOperand(got, object)
		return top
	}
	return got
}

func (m *machine) constant(i cf.Index) vtype {
	switch m.Pool.Tag(i) {
	case cf.TagString:
		return m.types.named("java/lang/String")
	case cf.TagClass:
		return m.types.named("java/lang/Class")
	case cf.TagMethodHandle:
		return m.types.named("java/lang/invoke/MethodHandle")
	case cf.TagMethodType:
		return m.types.named("java/lang/invoke/MethodType")
	case cf.TagDynamic:
		return m.types.described(m.Pool.Descriptor(i))
	}
	return primitiveType(m.Pool.ConstantKind(i))
}

func (m *machine) create() {
	if m.types == nil {
		m.push(null)
		return
	}
	created := tagged(tagUninitialised, m.bci)
	if m.inferring() {
		// A subroutine can run this instruction again while an earlier object is
		// still about, and one constructor call must not vouch for both.
		if slices.Contains(m.stack, created) {
			m.reject("", "Uninitialized object on stack at creating point")
		}
		m.replace(created, top)
	}
	m.push(created)
}

func (m *machine) pushArray(t vtype) {
	if m.types == nil {
		t = null
	}
	m.push(t)
}

// popPresumedArray pops a value that the caller will check to be an array.
func (m *machine) popPresumedArray() vtype {
	if m.inferring() {
		return m.popSlot()
	}
	return m.popReference()
}

// popArray pops the array that an element load or store uses, and returns its element type.
func (m *machine) popArray(op cf.Opcode) vtype {
	array, kind := m.popPresumedArray(), op.Kind()
	switch {
	case kind == cf.Reference && array == null:
		return null
	case kind == cf.Reference && array.holdsReferences():
		return array - dimension
	case array == null, array == primitiveArray(kind, 1), kind == cf.Byte && array == primitiveArray(cf.Boolean, 1):
		return primitiveType(kind)
	}
	elements := kind.String() + "s"
	switch kind {
	case cf.Reference:
		elements = "objects or arrays"
	case cf.Byte:
		elements = "bytes or Booleans"
	}
	m.reject("Bad type on operand stack in "+op.String(), "Expecting to find array of "+elements+" on stack")
	return top
}

// shuffle applies pop, dup, swap and their kin.
func (m *machine) shuffle(info *cf.OpcodeInfo) {
	base := len(m.stack) - len(info.Pops)
	if base < 0 {
		m.underflow()
		return
	}
	var taken [4]vtype
	copy(taken[:], m.stack[base:])
	// The stack is cut below what is taken and below what is copied or moved, and
	// neither cut may pass through a long or a double.
	splits := taken[0].isHigh() || info.Pushes != "" && taken[info.Pushes[0]-'a'].isHigh()
	if splits || slices.Contains(m.stack[base:], top) {
		m.reject("Bad type on operand stack", "Attempt to split long or double on the stack")
	}
	m.stack = m.stack[:base]
	for i := range len(info.Pushes) {
		m.stack = append(m.stack, taken[info.Pushes[i]-'a'])
	}
	if len(m.stack) > m.Code.MaxStack {
		m.reject("Operand stack overflow", "Stack size too large")
	}
}

// leave applies a return instruction.
func (m *machine) leave(kind cf.Kind) {
	const inferred = "Wrong return type in function"
	var got vtype
	switch kind {
	case cf.Void:
		if m.result != top {
			m.reject("Method expects a return value", inferred)
		} else if m.thisPending && m.name == "<init>" {
			m.reject("Constructor must call super() or this() before return", "Constructor must call super() or this()")
		}
		return
	case cf.Reference:
		got = m.popReference()
	default:
		got = m.popKind(kind)
	}
	if m.result == top {
		m.reject("Method does not expect a return value", inferred)
	} else if !m.types.assignable(got, m.result) {
		m.mismatch("Bad return type", inferred, got, m.result)
	}
}
