package ir

// Op says what a value computes or does. Arithmetic takes its width from the value's
// [Type]; with type [Vector] it works on each lane of the value's [Storage].
type Op uint8

// The operations. The comments list the arguments.
const (
	OpInvalid Op = iota

	OpConst   // Aux has the bits; of references, only null
	OpObject  // a constant object; Aux is its number among the facts
	OpParam   // parameter number Aux
	OpOSRSlot // the Aux'th live slot of the baseline frame that is being replaced
	OpCaught  // the exception, first in the second successor of an OpCatch
	OpPhi

	OpAdd
	OpSub
	OpMul
	OpDiv // the divisor of an integer division is not zero
	OpRem
	OpUnsignedDiv
	OpUnsignedRem
	OpMulHigh
	OpUnsignedMulHigh
	OpCompress // as Integer's methods of these names
	OpExpand
	OpAnd
	OpOr
	OpXor
	OpShl
	OpShr
	OpSar
	OpRotateLeft
	OpMin
	OpMax
	OpCompare // -1, 0 or 1; Aux is the result if the arguments are unordered

	OpNeg
	OpAbs
	OpSqrt
	OpRound    // to an integral value; Aux is a Rounding
	OpFromHalf // a float whose low bits are a binary16: that number
	OpToHalf
	OpPopCount
	OpLeadingZeros
	OpTrailingZeros
	OpByteSwap
	OpConvert    // as Java's casts among int, long, float and double
	OpNarrow     // an int to the range of Storage
	OpZeroExtend // an int to a long
	OpBitcast

	OpMulAdd    // a, b, c: a*b+c, rounded once
	OpTest      // a, b: 1 if Cond holds, else 0
	OpSelect    // a, b, x, y: x if Cond holds, else y
	OpOverflows // a, b: 1 if the operation in Aux wraps, else 0

	OpLength       // array
	OpClassOf      // object: the Offset of its class
	OpIsSubtype    // class, class
	OpTable        // class of an object: the Offset of its table for the interface Aux, or zero
	OpMeta         // Offset: the immutable Storage that lies Aux bytes after it
	OpDecode       // reference: its address
	OpDecodeOrZero // reference: its address, or zero for null

	// A memory operation's first argument is its base, and its last an optional index,
	// scaled by Shift. Aux is a displacement. An Int base is an Offset, and a Long one
	// an address.
	OpLoad
	OpStore           // base, value
	OpExchange        // base, value
	OpFetchAdd        // base, value
	OpCompareExchange // base, expected, value: what was there
	OpFence           // orders the compiler's accesses; with Volatile, the processor's too
	OpThreadLoad      // the thread block's field at Aux

	OpGuard      // a, b: deoptimises unless Cond holds
	OpLoopEntry  // lends its State to guards moved out of the next loop; Aux counts their failures
	OpPoll       // burns Aux fuel
	OpEntryPoll  // also checks for stack room
	OpKeepAlive  // reference
	OpSpinWait   // tells the processor that this is a busy wait
	OpNew        // an instance of Class, Aux bytes long
	OpNewArray   // class, length; Storage is the element's
	OpBox        // primitive, cache: an instance of Class as valueOf gives it; Aux indexes Func.Boxes
	OpVirtual    // an allocation that happens only on deoptimisation
	OpLock       // object
	OpUnlock     // object
	OpCall       // parameters; Aux indexes Func.Calls
	OpService    // two operands, then any words for Thread.Args; Aux is an abi.Service
	OpBroadcast  // scalar: in each lane, plus Aux times the lane's number
	OpReduce     // vector: its lanes combined by the operation in Aux
	OpRelane     // vector: each lane converted to Storage
	OpMask       // a, b: all ones in the lanes where Cond, which is Equal or Greater, holds
	OpBlend      // mask, x, y: x in the lanes where the mask is set, else y
	OpSigns      // vector: an int with the top bit of each of its bytes
	OpEndVectors // no vector is live from here on

	// A block ends in one of these.
	OpGoto
	OpIf         // a, b: to the first successor if Cond holds
	OpSwitch     // index: through the table Func.Tables[Aux], which it lies within
	OpCatch      // to the second successor if the block's last value threw
	OpReturn     // optional result
	OpDeoptimise // leaves for baseline code
	OpUnreachable

	opCount
)

// Rounding is the direction of an [OpRound].
type Rounding int64

// The directions.
const (
	RoundToEven Rounding = iota
	RoundDown
	RoundUp
)

type opTraits uint8

const (
	pure        opTraits = 1 << iota // depends on its arguments alone
	commutative                      // of its two arguments
	effect                           // must run even if its result is unused
	clobbers                         // may write any memory, or see other threads' writes
	safepoint                        // objects may move
	call                             // no register survives
)

var opTable = [opCount]struct {
	name   string
	traits opTraits
}{
	OpInvalid: {"Invalid", 0}, OpConst: {"Const", 0}, OpObject: {"Object", 0}, OpParam: {"Param", 0},
	OpOSRSlot: {"OSRSlot", 0}, OpCaught: {"Caught", 0}, OpPhi: {"Phi", 0},

	OpAdd: {"Add", pure | commutative}, OpSub: {"Sub", pure}, OpMul: {"Mul", pure | commutative},
	OpDiv: {"Div", pure}, OpRem: {"Rem", pure},
	OpUnsignedDiv: {"UnsignedDiv", pure}, OpUnsignedRem: {"UnsignedRem", pure},
	OpMulHigh: {"MulHigh", pure | commutative}, OpUnsignedMulHigh: {"UnsignedMulHigh", pure | commutative},
	OpCompress: {"Compress", pure}, OpExpand: {"Expand", pure},
	OpAnd: {"And", pure | commutative}, OpOr: {"Or", pure | commutative}, OpXor: {"Xor", pure | commutative},
	OpShl: {"Shl", pure}, OpShr: {"Shr", pure}, OpSar: {"Sar", pure}, OpRotateLeft: {"RotateLeft", pure},
	OpMin: {"Min", pure | commutative}, OpMax: {"Max", pure | commutative}, OpCompare: {"Compare", pure},

	OpNeg: {"Neg", pure}, OpAbs: {"Abs", pure}, OpSqrt: {"Sqrt", pure}, OpRound: {"Round", pure},
	OpFromHalf: {"FromHalf", pure}, OpToHalf: {"ToHalf", pure},
	OpPopCount: {"PopCount", pure}, OpLeadingZeros: {"LeadingZeros", pure},
	OpTrailingZeros: {"TrailingZeros", pure}, OpByteSwap: {"ByteSwap", pure},
	OpConvert: {"Convert", pure}, OpNarrow: {"Narrow", pure}, OpZeroExtend: {"ZeroExtend", pure},
	OpBitcast: {"Bitcast", pure}, OpMulAdd: {"MulAdd", pure}, OpTest: {"Test", pure}, OpSelect: {"Select", pure},
	OpOverflows: {"Overflows", pure},

	OpLength: {"Length", pure}, OpClassOf: {"ClassOf", pure}, OpIsSubtype: {"IsSubtype", pure}, OpTable: {"Table", pure},
	OpMeta: {"Meta", pure}, OpDecode: {"Decode", pure}, OpDecodeOrZero: {"DecodeOrZero", pure},

	OpLoad: {"Load", 0}, OpStore: {"Store", effect},
	OpExchange: {"Exchange", effect | clobbers}, OpFetchAdd: {"FetchAdd", effect | clobbers},
	OpCompareExchange: {"CompareExchange", effect | clobbers}, OpFence: {"Fence", effect | clobbers},
	OpThreadLoad: {"ThreadLoad", 0},

	OpGuard: {"Guard", effect}, OpLoopEntry: {"LoopEntry", effect},
	OpPoll: {"Poll", effect | safepoint}, OpEntryPoll: {"EntryPoll", effect | safepoint},
	OpKeepAlive: {"KeepAlive", effect}, OpSpinWait: {"SpinWait", effect | clobbers},
	OpNew: {"New", safepoint}, OpNewArray: {"NewArray", safepoint}, OpBox: {"Box", safepoint},
	OpVirtual: {"Virtual", 0},
	OpLock:    {"Lock", effect | clobbers | safepoint}, OpUnlock: {"Unlock", effect | safepoint},
	OpCall:      {"Call", effect | clobbers | safepoint | call},
	OpService:   {"Service", effect | clobbers | safepoint | call},
	OpBroadcast: {"Broadcast", 0}, OpReduce: {"Reduce", 0}, OpRelane: {"Relane", 0},
	OpMask: {"Mask", 0}, OpBlend: {"Blend", 0}, OpSigns: {"Signs", 0}, OpEndVectors: {"EndVectors", effect},

	OpGoto: {"Goto", effect}, OpIf: {"If", effect}, OpSwitch: {"Switch", effect}, OpCatch: {"Catch", effect},
	OpReturn: {"Return", effect}, OpDeoptimise: {"Deoptimise", effect}, OpUnreachable: {"Unreachable", effect},
}

func (op Op) String() string { return opTable[op].name }

// IsPure reports whether the operation's result depends on its arguments alone.
func (op Op) IsPure() bool { return opTable[op].traits&pure != 0 }

// IsTotal reports whether the operation is arithmetic that no argument makes fault.
func (op Op) IsTotal() bool {
	return op >= OpAdd && op <= OpOverflows && (op < OpDiv || op > OpUnsignedRem)
}

// IsCommutative reports whether the operation's two arguments may be swapped.
func (op Op) IsCommutative() bool { return opTable[op].traits&commutative != 0 }

// IsSafepoint reports whether objects may move during the operation.
func (op Op) IsSafepoint() bool { return opTable[op].traits&safepoint != 0 }

// IsCall reports whether the operation destroys every register.
func (op Op) IsCall() bool { return opTable[op].traits&call != 0 }

// IsAccess reports whether the operation reads or writes memory at a base and an index.
func (op Op) IsAccess() bool { return op >= OpLoad && op <= OpCompareExchange }

// IsControl reports whether the operation ends a block.
func (op Op) IsControl() bool { return op >= OpGoto }
