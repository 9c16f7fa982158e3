package verify

import (
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
)

// machine interprets one method at a time over verification types.
//
// A fault does not unwind. It is recorded, the rest of the instruction runs
// harmlessly, and drivers ask failed between instructions.
type machine struct {
	Method
	frame
	types  *types // nil for code that is known to be valid
	name   string
	result vtype // top for void
	bci    int

	// localsChanged tells drivers that exception handlers must see the locals again.
	localsChanged bool
	marks         []mark // by bci
	params        []vtype
	usage         usage
}

// start sets the machine to a method's initial frame (JVMS 4.10.1.6).
func (m *machine) start(name string, method Method) {
	m.Method, m.name, m.bci, m.usage = method, name, 0, usage{}
	m.locals = slices.Grow(m.locals[:0], min(method.Code.MaxLocals, 256))
	m.stack = slices.Grow(m.stack[:0], min(method.Code.MaxStack, 256))
	m.thisPending, m.localsChanged = false, true
	switch {
	case method.Static:
	case m.types == nil:
		m.locals = append(m.locals, null)
	case name == "<init>" && m.types.self != object:
		m.locals, m.thisPending = append(m.locals, uninitialisedThis), true
	default:
		m.locals = append(m.locals, m.types.self)
	}
	var s signature
	s, m.params = m.types.parse(method.Descriptor, m.params[:0])
	for _, param := range s.params {
		m.locals = appendValue(m.locals, param)
	}
	m.result = s.result
}

// enter replaces the current frame with a copy of f.
func (m *machine) enter(f *frame) {
	m.locals, m.stack = append(m.locals[:0], f.locals...), append(m.stack[:0], f.stack...)
	m.thisPending, m.localsChanged = f.thisPending, true
	m.spend(len(f.locals) + len(f.stack))
}

func (m *machine) push(t vtype) {
	m.stack = appendValue(m.stack, t)
	if len(m.stack) > m.Code.MaxStack {
		m.reject("Operand stack overflow", "Stack size too large")
	}
}

// popSlot pops one slot of any type.
func (m *machine) popSlot() vtype {
	last := len(m.stack) - 1
	if last < 0 {
		m.underflow()
		return top
	}
	t := m.stack[last]
	m.stack = m.stack[:last]
	return t
}

func (m *machine) underflow() {
	m.reject("Operand stack underflow", "Unable to pop operand off an empty stack")
}

// pop pops a value that must be assignable to want, and returns its own type.
func (m *machine) pop(want vtype) vtype {
	if want.isWide() {
		if got := m.popSlot(); got != want.high() {
			m.badOperand(got, want.high())
		}
	}
	got := m.popSlot()
	if got != want && !m.types.assignable(got, want) {
		m.badOperand(got, want)
	}
	return got
}

// popReference pops a reference of any class. Only the type checker lets it be uninitialised.
func (m *machine) popReference() vtype {
	got := m.popSlot()
	if !got.isObject() && (!got.isReference() || m.inferring()) {
		m.badOperand(got, object)
	}
	return got
}

func (m *machine) load(i int, kind classfile.Kind) {
	got, want := m.local(i), primitiveType(kind)
	switch {
	case kind != classfile.Reference:
		m.requireLocal(i, want)
	case got.isReference():
		want = got
	default:
		m.badLocal(i, object)
		want = null
	}
	m.push(want)
}

func (m *machine) requireLocal(i int, want vtype) {
	if m.local(i) != want || want.isWide() && m.local(i+1) != want.high() {
		m.badLocal(i, want)
	}
}

func (m *machine) store(i int, t vtype) {
	if i < len(m.locals) && m.locals[i] == t {
		return
	}
	end := i + 1
	if t.isWide() {
		end++
	}
	if end > m.Code.MaxLocals {
		m.reject("Local variable table overflow", "Illegal local variable number")
		return
	}
	if missing := end - len(m.locals); missing > 0 {
		m.locals = append(m.locals, make([]vtype, missing)...)
		m.spend(missing)
	}
	// Overwriting half of a long or double destroys the other half.
	if m.locals[i].isHigh() {
		m.locals[i-1] = top
	}
	if m.locals[end-1].isWide() && end < len(m.locals) {
		m.locals[end] = top
	}
	appendValue(m.locals[:i], t)
	m.localsChanged = true
}

// replace substitutes one type for another throughout the frame.
func (m *machine) replace(old, with vtype) {
	for i, t := range m.locals {
		if t == old {
			m.locals[i], m.localsChanged = with, true
		}
	}
	for i, t := range m.stack {
		if t == old {
			m.stack[i] = with
		}
	}
	m.spend(len(m.locals) + len(m.stack))
}

func (m *machine) badLocal(i int, want vtype) {
	if m.types == nil {
		return
	}
	got := m.local(i)
	inferred := fmt.Sprintf("Register %d contains wrong type", i)
	switch {
	case want.isWide() && i+1 >= len(m.locals):
		inferred = fmt.Sprintf("Accessing value from uninitialized register pair %d/%d", i, i+1)
	case want.isWide():
		inferred = fmt.Sprintf("Register pair %d/%d contains wrong type", i, i+1)
	case i >= len(m.locals):
		inferred = fmt.Sprintf("Accessing value from uninitialized register %d", i)
	case got.tag() == tagReturnAddress:
		inferred = fmt.Sprintf("Cannot load return address from register %d", i)
	}
	checked := "Bad local variable type"
	if want.isWide() && i+1 >= len(m.locals) {
		checked = "get long/double overflows locals"
	} else if i >= m.Code.MaxLocals {
		checked = "Local variable table overflow"
	}
	m.mismatch(checked, inferred, got, want)
}

func (m *machine) badOperand(got, want vtype) {
	inferred := "Expecting to find object/array on stack"
	switch op := classfile.Opcode(m.Code.Bytecode[m.bci]); {
	case want == intType:
		inferred = "Expecting to find integer on stack"
	case want == floatType:
		inferred = "Expecting to find float on stack"
	case want == longType || want == longHigh:
		inferred = "Expecting to find long on stack"
	case want == doubleType || want == doubleHigh:
		inferred = "Expecting to find double on stack"
	case op == classfile.OpAthrow && (!got.isObject() || got.isArray()):
		inferred = "Expecting to find object on stack"
	case !got.isObject():
	case op == classfile.OpAthrow:
		inferred = "Can only throw Throwable objects"
	case op == classfile.OpGetfield:
		inferred = "Incompatible type for getting or setting field"
	case op == classfile.OpPutfield || op == classfile.OpPutstatic:
		inferred = "Bad type in putfield/putstatic"
	default:
		inferred = "Incompatible argument to function"
	}
	m.mismatch("Bad type on operand stack", inferred, got, want)
}
