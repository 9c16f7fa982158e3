package verify

import "github.com/cortadovm/cortado/internal/classfile"

// vtype is a verification type (JVMS 4.10.1.2): a tag in the low 4 bits, array
// dimensions in the next 8, and above them a payload that depends on the tag.
type vtype uint32

// The tags. Those up to uninitialisedThis are whole types.
const (
	top vtype = iota
	intType
	floatType
	longType
	longHigh // the second slot of a long
	doubleType
	doubleHigh
	tagReturnAddress // payload: a call context
	uninitialisedThis
	tagUninitialised // payload: the bci of the new instruction
	null
	tagClass          // a class, or an array of classes; payload: an entry of types.classes
	tagPrimitiveArray // payload: the element's classfile.Kind
)

const (
	tagMask       vtype = 0xf
	dimension     vtype = 1 << 4
	payloadShift        = 12
	maxPayload          = 1<<(32-payloadShift) - 1
	maxDimensions       = 255
)

func tagged(tag vtype, payload int) vtype { return tag | vtype(payload)<<payloadShift }

func primitiveArray(element classfile.Kind, dimensions int) vtype {
	return tagged(tagPrimitiveArray, int(element)) + vtype(dimensions)*dimension
}

func (t vtype) tag() vtype      { return t & tagMask }
func (t vtype) payload() int    { return int(t >> payloadShift) }
func (t vtype) dimensions() int { return int(t / dimension & maxDimensions) }
func (t vtype) isArray() bool   { return t.dimensions() != 0 }
func (t vtype) isWide() bool    { return t == longType || t == doubleType }
func (t vtype) isHigh() bool    { return t == longHigh || t == doubleHigh }

// high returns the type of a wide value's second slot.
func (t vtype) high() vtype { return t + 1 }

// isReference includes null and objects that are not yet initialised.
func (t vtype) isReference() bool { return t.tag() >= uninitialisedThis }

// isObject reports whether t is null or an initialised object or array.
func (t vtype) isObject() bool { return t.tag() >= null }

// holdsReferences reports whether t is an array of objects or of arrays.
func (t vtype) holdsReferences() bool {
	return t.dimensions() > 1 || t.isArray() && t.tag() == tagClass
}

// primitiveType returns the type that a primitive kind has in a frame, and top for other kinds.
func primitiveType(k classfile.Kind) vtype {
	switch k {
	case classfile.Int, classfile.Boolean, classfile.Byte, classfile.Char, classfile.Short:
		return intType
	case classfile.Float:
		return floatType
	case classfile.Long:
		return longType
	case classfile.Double:
		return doubleType
	}
	return top
}

// frame is the types in a method's locals and operand stack.
type frame struct {
	locals []vtype // those past the end are top
	stack  []vtype
	// thisPending is set while a constructor has yet to call another one.
	thisPending bool
}

func (f *frame) local(i int) vtype {
	if i < len(f.locals) {
		return f.locals[i]
	}
	return top
}

// appendValue appends the one or two slots of a value.
func appendValue(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t.high())
	}
	return append(slots, t)
}
