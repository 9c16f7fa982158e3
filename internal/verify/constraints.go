package verify

import (
	"fmt"
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// This file holds the static constraints of JVMS 4.9.1: those that need no frame.

// mark says what is at a bci.
type mark uint8

const (
	markInstruction  mark = 1 << iota
	markHandlerStart      // a handler's range starts here
)

// markInstructions finds where instructions start, and returns their number.
func (m *machine) markInstructions() (count int) {
	code := m.Code.Bytecode
	m.marks = append(m.marks[:0], make([]mark, len(code))...)
	for bci, marks := 0, m.marks; bci < len(code); count++ {
		length := cf.Opcode(code[bci]).Length()
		if length == 0 || bci+length > len(code) {
			if length = cf.LengthAt(code, bci); length == 0 {
				m.bci = bci
				m.badInstruction()
				return count
			}
		}
		marks[bci] = markInstruction
		bci += length
	}
	return count
}

func (m *machine) badInstruction() {
	inferred := fmt.Sprintf("Illegal instruction found at offset %d", m.bci)
	if cf.Opcode(m.Code.Bytecode[m.bci]).Info().Length != 0 {
		inferred = fmt.Sprintf("Code stops in the middle of instruction  starting at offset %d", m.bci)
	}
	m.reject("Bad instruction", inferred)
}

func (m *machine) isInstruction(bci int) bool {
	return 0 <= bci && bci < len(m.marks) && m.marks[bci] != 0
}

func (m *machine) isBoundary(bci int) bool { return bci == len(m.marks) || m.isInstruction(bci) }

func (m *machine) checkHandlerTable() {
	for i := 0; i < m.Code.Handlers.Len() && !m.failed(); i++ {
		h := m.Code.Handlers.At(i)
		switch {
		case !m.isInstruction(h.Start):
			m.badHandler("start_pc", h.Start, "Illegal exception table range")
		case !m.isBoundary(h.End):
			m.badHandler("end_pc", h.End, "Illegal exception table range")
		case !m.isInstruction(h.Target):
			m.badHandler("handler_pc", h.Target, "Illegal exception table handler")
		default:
			m.marks[h.Start] |= markHandlerStart
			caught, throwable := m.types.caught(h), m.types.named("java/lang/Throwable")
			if !m.types.assignable(caught, throwable) {
				m.bci = h.Target
				m.mismatch(fmt.Sprintf("Catch type is not a subclass of Throwable in exception handler %d", h.Target),
					"catch_type not a subclass of Throwable", caught, throwable)
			}
		}
	}
}

func (m *machine) badHandler(column string, bci int, inferred string) {
	m.malformed(fmt.Sprintf("Illegal exception table %s %d", column, bci), inferred)
}

func (m *machine) checkLocalVariableTable() {
	for v := range m.Pool.LocalVariables(m.Code) {
		if !m.isInstruction(v.Start) {
			m.malformed(fmt.Sprintf("Illegal local variable table start_pc %d", v.Start), "")
			return
		}
		if !m.isBoundary(v.End) {
			m.malformed(fmt.Sprintf("Illegal local variable table length %d", v.End-v.Start), "")
			return
		}
	}
}

// checkOperands checks the operands of the instruction at m.bci, apart from
// branch targets and locals, which each driver checks in its own way.
func (m *machine) checkOperands(in cf.Instruction) {
	switch in.Op {
	case cf.OpLdc, cf.OpLdcW, cf.OpLdc2W:
		m.checkConstant(in)
	case cf.OpGetstatic, cf.OpPutstatic:
		m.requireTag(in.Index(), cf.TagFieldref)
	case cf.OpGetfield, cf.OpPutfield:
		if m.requireTag(in.Index(), cf.TagFieldref) && !m.inferring() && m.owner(in.Index()).isArray() {
			m.reject(fmt.Sprintf("Expecting reference to class in class %s at constant pool index %d",
				cf.JavaName(m.types.file.Name()), in.Index()), "")
		}
	case cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokestatic, cf.OpInvokeinterface, cf.OpInvokedynamic:
		m.checkCall(in)
	case cf.OpNew, cf.OpAnewarray, cf.OpMultianewarray, cf.OpCheckcast, cf.OpInstanceof:
		if m.requireTag(in.Index(), cf.TagClass) {
			m.checkClassOperand(in)
		}
	case cf.OpNewarray:
		if cf.NewArrayKind(in.Value()) == cf.Void {
			m.reject("Illegal newarray instruction", "Bad type passed to newarray")
		}
	case cf.OpTableswitch, cf.OpLookupswitch:
		m.checkSwitch()
	}
}

func (m *machine) requireTag(i cf.Index, tag cf.Tag) bool {
	if m.Pool.Tag(i) != tag {
		m.badConstant(i)
		return false
	}
	return true
}

func (m *machine) badConstant(i cf.Index) {
	class := cf.JavaName(m.types.file.Name())
	if i == 0 || int(i) >= m.Pool.Len() {
		m.reject(fmt.Sprintf("Illegal constant pool index %d in class %s", i, class), "Illegal constant pool index")
	} else {
		m.reject(fmt.Sprintf("Illegal type at constant pool entry %d in class %s", i, class), "Illegal type in constant pool")
	}
}

func (m *machine) checkConstant(in cf.Instruction) {
	const classLiteralsSince = 49
	slots := 1
	if in.Op == cf.OpLdc2W {
		slots = 2
	}
	i := in.Index()
	if m.Pool.ConstantKind(i).Slots() != slots || m.types.file.Major < classLiteralsSince && m.Pool.Tag(i) == cf.TagClass {
		m.badConstant(i)
	}
}

func (m *machine) checkClassOperand(in cf.Instruction) {
	switch class := m.types.classAt(in.Index()); {
	case in.Op == cf.OpNew && class.isArray():
		m.reject("Illegal new instruction", "Illegal creation of multi-dimensional array")
	case in.Op == cf.OpAnewarray && class.dimensions() == maxDimensions:
		m.reject("Illegal anewarray instruction, array has more than 255 dimensions", "Array with too many dimensions")
	case in.Op != cf.OpMultianewarray:
	case !class.isArray():
		m.reject("Illegal constant pool index in multianewarray instruction", "Illegal dimension argument")
	case in.Value() == 0 || in.Value() > class.dimensions():
		m.reject(fmt.Sprintf("Illegal dimension in multianewarray instruction: %d", in.Value()), "Illegal dimension argument")
	}
}

func (m *machine) checkCall(in cf.Instruction) {
	const interfaceCodeSince = 52
	ref, tag := in.Index(), cf.TagMethodref
	switch {
	case in.Op == cf.OpInvokedynamic && m.inferring():
		m.reject("", "invokedynamic bytecode is not supported in this class file version")
		return
	case in.Op == cf.OpInvokedynamic:
		tag = cf.TagInvokeDynamic
	case in.Op == cf.OpInvokeinterface,
		in.Op != cf.OpInvokevirtual && m.types.file.Major >= interfaceCodeSince && m.Pool.Tag(ref) == cf.TagInterfaceMethodref:
		tag = cf.TagInterfaceMethodref
	}
	if !m.requireTag(ref, tag) {
		return
	}
	const internalCall, fourthByte = "Illegal call to internal method", "Fourth operand byte of invokeinterface must be zero"
	operands := m.Code.Bytecode[m.bci+1:]
	switch name := m.memberName(ref); {
	case in.Op == cf.OpInvokeinterface && in.Value() != 1+cf.ParamSlots(m.Pool.Descriptor(ref)):
		m.reject("Inconsistent args count operand in invokeinterface", "Inconsistent args_size for invokeinterface")
	case in.Op == cf.OpInvokeinterface && operands[3] != 0:
		m.reject(fourthByte, fourthByte)
	case in.Op == cf.OpInvokedynamic && operands[2]|operands[3] != 0:
		m.reject("Third and fourth operand bytes of invokedynamic must be zero", "")
	case name == "<init>":
		if in.Op != cf.OpInvokespecial {
			m.reject(internalCall, "Must call initializers using invokespecial")
		}
	case name[0] == '<':
		m.reject(internalCall, internalCall)
	case in.Op == cf.OpInvokespecial:
		m.checkSuperCall(m.owner(ref), tag)
	}
}

// checkSuperCall checks the class that an invokespecial of an ordinary method names.
func (m *machine) checkSuperCall(owner vtype, tag cf.Tag) {
	ts := m.types
	isOwner := func(i cf.Index) bool { return i != 0 && ts.classAt(i) == owner }
	switch {
	case owner == ts.self || isOwner(ts.file.Super):
	case ts.inferring:
		if !ts.isSuperclassName(owner) {
			m.reject("", "Illegal use of nonvirtual function call")
		}
	case slices.ContainsFunc(ts.file.Interfaces, isOwner):
	case !ts.assignable(ts.self, owner):
		m.reject("Bad invokespecial instruction: current class isn't assignable to reference class.", "")
	case tag == cf.TagInterfaceMethodref:
		m.reject("Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.", "")
	}
}

func (m *machine) checkSwitch() {
	const anyPaddingSince = 51
	for at := m.bci + 1; at%4 != 0 && m.types.file.Major < anyPaddingSince; at++ {
		if m.Code.Bytecode[at] != 0 {
			m.reject("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch")
		}
	}
	s := cf.ReadSwitch(m.Code.Bytecode, m.bci)
	for i := 1; i < s.Len() && !s.Dense; i++ {
		previous, _ := s.Case(i - 1)
		if key, _ := s.Case(i); key <= previous {
			m.reject("Bad lookupswitch instruction", "Unsorted lookup switch")
		}
	}
}
