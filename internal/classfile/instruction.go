package classfile

// Instruction is a decoded instruction. It has four fields so that Go keeps it
// in registers. The opcode's [Form] says which accessors have meaning.
type Instruction struct {
	Op      Opcode // never OpWide
	Length  int32  // in bytes, with any wide prefix and switch padding
	operand int32
	value   int32
}

// Local returns the local variable that the instruction reads or writes.
func (in Instruction) Local() int { return int(in.operand) }

// Index returns the constant that the instruction refers to.
func (in Instruction) Index() Index { return Index(in.operand) }

// Target returns the bci that a branch goes to.
func (in Instruction) Target() int { return int(in.operand) }

// Value returns the constant pushed, the increment, or the count or array type.
func (in Instruction) Value() int { return int(in.value) }

// Decode returns the instruction at bci, which must be whole: see [LengthAt].
func Decode(code []byte, bci int) Instruction {
	op := Opcode(code[bci])
	info := &opcodes[op]
	in := Instruction{Op: op, Length: int32(info.Length)}
	at := uint32(bci) + 1
	switch info.Form {
	case FormImplicitValue:
		in.value = int32(info.Implicit)
	case FormImplicitLocal:
		in.operand = int32(info.Implicit)
	case FormByte, FormArrayType:
		in.value = int32(int8(code[at]))
	case FormShort:
		in.value = int32(int16(u2(code, at)))
	case FormLocal, FormPoolByte:
		in.operand = int32(code[at])
	case FormIncrement:
		in.operand, in.value = int32(code[at]), int32(int8(code[at+1]))
	case FormPool, FormCallSite:
		in.operand = int32(u2(code, at))
	case FormInterface, FormMultiArray:
		in.operand, in.value = int32(u2(code, at)), int32(code[at+2])
	case FormBranch:
		in.operand = int32(bci) + int32(int16(u2(code, at)))
	case FormFarBranch:
		in.operand = int32(bci) + int32(u4(code, at))
	case FormTableSwitch, FormLookupSwitch:
		in.Length = int32(LengthAt(code, bci))
	case FormWide:
		in.Op, in.Length, in.operand = Opcode(code[at]), 4, int32(u2(code, at+1))
		if in.Op == OpIinc {
			in.Length, in.value = 6, int32(int16(u2(code, at+3)))
		}
	}
	return in
}

// LengthAt returns the length of the instruction at bci, or 0 if the bytes there
// are not a whole instruction.
func LengthAt(code []byte, bci int) int {
	info := &opcodes[code[bci]]
	length, room := int64(info.Length), int64(len(code)-bci)
	operands := switchOperands(bci)
	header := int64(operands) - int64(bci)
	switch {
	case info.Form == FormWide && room > 1:
		switch opcodes[code[bci+1]].Form {
		case FormLocal:
			length = 4
		case FormIncrement:
			length = 6
		}
	case info.Form == FormTableSwitch && room >= header+12:
		if low, high := s4(code, operands+4), s4(code, operands+8); low <= high {
			length = header + 12 + 4*(int64(high)-int64(low)+1)
		}
	case info.Form == FormLookupSwitch && room >= header+8:
		if pairs := s4(code, operands+4); pairs >= 0 {
			length = header + 8 + 8*int64(pairs)
		}
	}
	if length > room {
		return 0
	}
	return int(length)
}

// switchOperands returns where a switch's operands start, after its padding.
func switchOperands(bci int) uint32 { return uint32(bci+4) &^ 3 }

func s4(b []byte, at uint32) int32 { return int32(u4(b, at)) }

// Switch is a view of a tableswitch or lookupswitch. Its keys ascend.
type Switch struct {
	Default int  // bci
	Dense   bool // a tableswitch: the keys are consecutive
	low     int32
	bci     int
	cases   []byte
}

// ReadSwitch returns the switch instruction at bci.
func ReadSwitch(code []byte, bci int) Switch {
	at := switchOperands(bci)
	s := Switch{Default: bci + int(s4(code, at)), bci: bci, cases: code[at+8 : bci+LengthAt(code, bci)]}
	if Opcode(code[bci]) == OpTableswitch {
		s.Dense, s.low, s.cases = true, s4(code, at+4), s.cases[4:]
	}
	return s
}

// Len returns the number of cases, without the default.
func (s Switch) Len() int {
	if s.Dense {
		return len(s.cases) / 4
	}
	return len(s.cases) / 8
}

// Case returns the i-th key and the bci that it goes to.
func (s Switch) Case(i int) (key int32, target int) {
	if s.Dense {
		return s.low + int32(i), s.bci + int(s4(s.cases, uint32(4*i)))
	}
	return s4(s.cases, uint32(8*i)), s.bci + int(s4(s.cases, uint32(8*i+4)))
}
