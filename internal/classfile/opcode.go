package classfile

import "strconv"

// Opcode is the first byte of an instruction.
type Opcode uint8

// Form says how an instruction's operands are encoded, and so which fields of
// an [Instruction] they fill.
type Form uint8

// The forms of operand.
const (
	FormIllegal       Form = iota // not an opcode
	FormNone                      // no operand
	FormImplicitValue             // Value, from the opcode: iconst_2, dconst_1
	FormImplicitLocal             // Local, from the opcode: aload_0
	FormByte                      // Value
	FormShort                     // Value
	FormLocal                     // Local
	FormIncrement                 // Local and Value
	FormPoolByte                  // Index
	FormPool                      // Index
	FormInterface                 // Index, and the argument slots in Value
	FormCallSite                  // Index
	FormMultiArray                // Index, and the dimensions in Value
	FormArrayType                 // Value; see [NewArrayKind]
	FormBranch                    // Target
	FormFarBranch                 // Target
	FormTableSwitch               // see [ReadSwitch]
	FormLookupSwitch              // see [ReadSwitch]
	FormWide                      // a prefix; [Decode] returns the instruction that it widens
)

// HasConstant reports whether the operands include an Index.
func (f Form) HasConstant() bool { return f >= FormPoolByte && f <= FormMultiArray }

// Flags are the properties of an opcode.
type Flags uint16

// The properties of opcodes.
const (
	FlagBranches Flags = 1 << iota // may continue at Target
	FlagSwitches                   // continues at one of a switch's targets
	FlagStops                      // never continues directly at the next instruction
	FlagReturns                    // returns from the method
	FlagThrows                     // may throw, or call into the VM
	FlagInvokes                    // calls a method
	FlagLoads                      // reads Local
	FlagStores                     // writes Local
	FlagShuffles                   // rearranges stack slots of any kind
	FlagVariable                   // its stack effect depends on its operands
)

// OpcodeInfo is a row of the opcode table.
type OpcodeInfo struct {
	Name string
	// Pops and Pushes list the stack effect, deepest first, with a [Kind] letter
	// per value, or R for a return address. With FlagShuffles they name slots
	// instead, from 'a' up: dup_x1 pops "ab" and pushes "bab". With FlagVariable
	// they are empty; see [Pool.StackEffect].
	Pops, Pushes string
	Form         Form
	Length       uint8 // 0 if it varies
	Kind         Kind  // of the constant, local, element, operands or result; a conversion's target; else Void
	Implicit     int8  // the operand of the implicit forms
	Flags        Flags
}

// Info returns the opcode's row of the table. Callers must not change it.
func (op Opcode) Info() *OpcodeInfo { return &opcodes[op] }

// Length returns [OpcodeInfo.Length]. Scans wait for each length in turn, so it has a compact table.
func (op Opcode) Length() int { return int(lengths[op]) }

var lengths = func() (table [256]uint8) {
	for op := range table {
		table[op] = opcodes[op].Length
	}
	return table
}()

// Has reports whether the opcode has any of the given flags.
func (op Opcode) Has(flags Flags) bool { return opcodes[op].Flags&flags != 0 }

// Kind returns [OpcodeInfo.Kind].
func (op Opcode) Kind() Kind { return opcodes[op].Kind }

func (op Opcode) String() string {
	if opcodes[op].Form == FormIllegal {
		return "opcode " + strconv.Itoa(int(op))
	}
	return opcodes[op].Name
}

// StackEffect returns how many operand stack slots an instruction pops and pushes.
func (p Pool) StackEffect(in Instruction) (pops, pushes int) {
	switch in.Op {
	case OpLdc, OpLdcW:
		return 0, 1
	case OpLdc2W:
		return 0, 2
	case OpGetstatic:
		return 0, p.fieldSlots(in)
	case OpPutstatic:
		return p.fieldSlots(in), 0
	case OpGetfield:
		return 1, p.fieldSlots(in)
	case OpPutfield:
		return 1 + p.fieldSlots(in), 0
	case OpInvokevirtual, OpInvokespecial, OpInvokeinterface:
		params, result := Shape(p.Descriptor(in.Index()))
		return 1 + params, result.Slots()
	case OpInvokestatic, OpInvokedynamic:
		params, result := Shape(p.Descriptor(in.Index()))
		return params, result.Slots()
	case OpMultianewarray:
		return in.Value(), 1
	}
	return slotsOf(in.Op.Info().Pops), slotsOf(in.Op.Info().Pushes)
}

func (p Pool) fieldSlots(in Instruction) int { return KindOf(p.Descriptor(in.Index())).Slots() }

func slotsOf(kinds string) int {
	n := 0
	for i := range len(kinds) {
		n += Kind(kinds[i]).Slots()
	}
	return n
}
