package verify

import cf "github.com/cortadovm/cortado/internal/classfile"

// signatureAt returns the types in the descriptor of a member reference or call site.
func (m *machine) signatureAt(ref cf.Index) (s signature) {
	if m.types != nil {
		return m.types.signatureAt(ref)
	}
	s, m.params = m.types.parse(m.Pool.Descriptor(ref), m.params[:0])
	return s
}

// owner returns the class that a member reference names.
func (m *machine) owner(ref cf.Index) vtype {
	class, _ := m.Pool.Operands(ref)
	return m.types.classAt(class)
}

func (m *machine) memberName(ref cf.Index) string {
	_, nameAndType := m.Pool.Operands(ref)
	name, _ := m.Pool.Operands(nameAndType)
	return m.Pool.UTF8(name)
}

func (m *machine) accessField(in cf.Instruction) {
	ref := in.Index()
	field := m.signatureAt(ref).result
	switch in.Op {
	case cf.OpGetstatic:
		m.push(field)
	case cf.OpPutstatic:
		m.pop(field)
	case cf.OpGetfield:
		m.requireAccess(in, m.pop(m.owner(ref)))
		m.push(field)
	case cf.OpPutfield:
		m.pop(field)
		receiver, owner := m.popSlot(), m.owner(ref)
		if receiver == uninitialisedThis && owner == m.types.self && m.declaresField(ref) {
			// A constructor may set its own class's fields before it calls super.
			receiver = owner
		}
		if !m.types.assignable(receiver, owner) {
			m.badReceiver("Bad type on operand stack in putfield", "Incompatible type for getting or setting field", receiver, owner)
		}
		m.requireAccess(in, receiver)
	}
}

func (m *machine) declaresField(ref cf.Index) bool {
	_, name, descriptor := m.Pool.MemberRef(ref)
	_, ok := m.types.env.Declared(m.types.env.Self(), name, descriptor)
	return ok
}

func (m *machine) requireAccess(in cf.Instruction, receiver vtype) {
	if !m.failed() && !m.types.mayUse(in.Index(), receiver) {
		m.mismatch("Bad access to protected data in "+in.Op.String(), "Bad access to protected data", receiver, m.types.self)
	}
}

func (m *machine) badReceiver(checked, inferred string, got, want vtype) {
	if !got.isObject() {
		inferred = "Expecting to find object/array on stack"
	}
	m.mismatch(checked, inferred, got, want)
}

func (m *machine) invoke(in cf.Instruction) {
	ref := in.Index()
	s := m.signatureAt(ref)
	for i := len(s.params) - 1; i >= 0; i-- {
		m.pop(s.params[i])
	}
	switch {
	case in.Op == cf.OpInvokestatic || in.Op == cf.OpInvokedynamic:
	case m.types == nil:
		m.popSlot()
	case in.Op == cf.OpInvokevirtual:
		m.requireAccess(in, m.popReceiver(m.owner(ref), "Incompatible object argument for function call"))
	case in.Op == cf.OpInvokeinterface:
		m.popReceiver(m.owner(ref), "Incompatible object argument for function call")
	case m.memberName(ref) == "<init>":
		m.construct(ref)
	default:
		m.popReceiver(m.types.self, "Incompatible object argument for invokespecial")
	}
	if s.result != top {
		m.push(s.result)
	}
}

func (m *machine) popReceiver(want vtype, inferred string) vtype {
	got := m.popSlot()
	if !m.types.assignable(got, want) {
		m.badReceiver("Bad type on operand stack", inferred, got, want)
	}
	return got
}

// construct applies a call of a constructor, whose arguments have been popped.
func (m *machine) construct(ref cf.Index) {
	const wrongConstructor = "Call to wrong initialization method"
	ts, receiver, owner := m.types, m.popSlot(), m.owner(ref)
	switch {
	case receiver == uninitialisedThis:
		if owner != ts.self && owner != ts.classAt(ts.file.Super) {
			m.mismatch("Bad <init> method call", wrongConstructor, owner, ts.self)
		}
		m.replace(receiver, ts.self)
		m.thisPending, m.localsChanged = false, true
	case receiver.tag() == tagUninitialised:
		class := cf.Decode(m.Code.Bytecode, receiver.payload()).Index()
		if m.Pool.Tag(class) != cf.TagClass {
			// A stack map can name a new instruction that has not been checked yet.
			m.badConstant(class)
		} else if created := ts.classAt(class); created != owner {
			m.mismatch("Call to wrong <init> method", wrongConstructor, owner, created)
		} else if !ts.mayUse(ref, created) {
			m.mismatch("Bad access to protected <init> method", "Bad access to protected data", created, ts.self)
		}
		m.replace(receiver, owner)
	case receiver.isReference():
		m.reject("Bad operand type when invoking <init>", "Expecting to find uninitialized object on stack")
	default:
		m.reject("Bad type on operand stack", "Expecting to find uninitialized object on stack")
	}
}
