package classfile

import (
	"math"
	"strconv"
	"unsafe"
)

// Index is a position in a constant pool. Zero means "none".
type Index uint16

// Tag is the kind of a constant pool entry.
type Tag uint8

// The tags of JVMS 4.4. TagNone stands for an index that names no entry.
const (
	TagNone               Tag = 0
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// tags gives each tag's name, the bytes that follow it (for Utf8, before the
// text), and the first major version that has it.
var tags = [...]struct {
	name        string
	size, since uint8
}{
	TagUtf8:               {"Utf8", 2, 45},
	TagInteger:            {"Integer", 4, 45},
	TagFloat:              {"Float", 4, 45},
	TagLong:               {"Long", 8, 45},
	TagDouble:             {"Double", 8, 45},
	TagClass:              {"Class", 2, 45},
	TagString:             {"String", 2, 45},
	TagFieldref:           {"Fieldref", 4, 45},
	TagMethodref:          {"Methodref", 4, 45},
	TagInterfaceMethodref: {"InterfaceMethodref", 4, 45},
	TagNameAndType:        {"NameAndType", 4, 45},
	TagMethodHandle:       {"MethodHandle", 3, 51},
	TagMethodType:         {"MethodType", 2, 51},
	TagDynamic:            {"Dynamic", 4, 55},
	TagInvokeDynamic:      {"InvokeDynamic", 4, 51},
	TagModule:             {"Module", 2, 53},
	TagPackage:            {"Package", 2, 53},
}

func (t Tag) known() bool { return int(t) < len(tags) && tags[t].size != 0 }

func (t Tag) String() string {
	if t.known() {
		return tags[t].name
	}
	return "Tag(" + strconv.Itoa(int(t)) + ")"
}

// RefKind says what a method handle does with the member it names.
type RefKind uint8

// The reference kinds of JVMS 5.4.3.5.
const (
	RefGetField RefKind = 1 + iota
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// Opcode returns the instruction that a handle behaves as. RefNewInvokeSpecial does a new first.
func (k RefKind) Opcode() Opcode {
	return [...]Opcode{
		RefGetField: OpGetfield, RefGetStatic: OpGetstatic, RefPutField: OpPutfield, RefPutStatic: OpPutstatic,
		RefInvokeVirtual: OpInvokevirtual, RefInvokeStatic: OpInvokestatic, RefInvokeSpecial: OpInvokespecial,
		RefNewInvokeSpecial: OpInvokespecial, RefInvokeInterface: OpInvokeinterface,
	}[k]
}

// Pool is a view of a constant pool. It is two slices without their capacities, because Go keeps
// four words in registers, and would copy six through memory at every call.
type Pool struct {
	data    *byte
	size    int
	offsets *uint32
	count   int
}

// NewPool returns the view that has the given [Pool.Data] and [Pool.Offsets].
func NewPool(data []byte, offsets []uint32) Pool {
	return Pool{unsafe.SliceData(data), len(data), unsafe.SliceData(offsets), len(offsets)}
}

// Data returns the whole class file.
func (p Pool) Data() []byte { return unsafe.Slice(p.data, p.size) }

// Offsets returns where each entry's tag is in Data; 0 for slot 0 and the second slots of longs and doubles.
func (p Pool) Offsets() []uint32 { return unsafe.Slice(p.offsets, p.count) }

// Len returns constant_pool_count: one more than the highest index.
func (p Pool) Len() int { return p.count }

// Tag returns the kind of entry i, or TagNone if i is out of range or unusable.
func (p Pool) Tag(i Index) Tag {
	if int(i) >= p.count || p.Offsets()[i] == 0 {
		return TagNone
	}
	return Tag(p.Data()[p.Offsets()[i]])
}

// UTF8 returns a Utf8 entry. The string shares the class bytes.
func (p Pool) UTF8(i Index) string {
	entry := p.Data()[p.Offsets()[i]:]
	text := entry[3:][:u2(entry, 1)]
	// Class bytes never change, which is all that a string requires.
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Operands returns the one or two indices that entry i is made of. For Dynamic
// and InvokeDynamic, the first is a position in the BootstrapMethods attribute.
func (p Pool) Operands(i Index) (first, second Index) {
	switch p.Tag(i) {
	case TagClass, TagString, TagMethodType, TagModule, TagPackage:
		return p.first(i), 0
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagNameAndType, TagDynamic, TagInvokeDynamic:
		return p.first(i), p.second(i)
	case TagMethodHandle:
		_, member := p.MethodHandle(i)
		return member, 0
	}
	return 0, 0
}

func (p Pool) first(i Index) Index  { return indexAt(p.Data(), p.Offsets()[i]+1) }
func (p Pool) second(i Index) Index { return indexAt(p.Data(), p.Offsets()[i]+3) }

// ClassName returns the internal name or array descriptor in a Class entry.
func (p Pool) ClassName(i Index) string { return p.UTF8(p.first(i)) }

// StringValue returns the text of a String entry.
func (p Pool) StringValue(i Index) string { return p.UTF8(p.first(i)) }

// Int returns an Integer entry, or the bits of a Float entry.
func (p Pool) Int(i Index) int32 { return int32(u4(p.Data(), p.Offsets()[i]+1)) }

// Float returns a Float entry.
func (p Pool) Float(i Index) float32 { return math.Float32frombits(uint32(p.Int(i))) }

// Long returns a Long entry, or the bits of a Double entry.
func (p Pool) Long(i Index) int64 {
	at := p.Offsets()[i]
	return int64(u4(p.Data(), at+1))<<32 | int64(u4(p.Data(), at+5))
}

// Double returns a Double entry.
func (p Pool) Double(i Index) float64 { return math.Float64frombits(uint64(p.Long(i))) }

// NameAndType returns a NameAndType entry.
func (p Pool) NameAndType(i Index) (name, descriptor string) {
	return p.UTF8(p.first(i)), p.UTF8(p.second(i))
}

// MemberRef returns a Fieldref, Methodref or InterfaceMethodref entry.
func (p Pool) MemberRef(i Index) (class Index, name, descriptor string) {
	name, descriptor = p.NameAndType(p.second(i))
	return p.first(i), name, descriptor
}

// Descriptor returns the descriptor of a member reference, Dynamic or InvokeDynamic entry.
func (p Pool) Descriptor(i Index) string { return p.UTF8(p.second(p.second(i))) }

// MethodHandle returns a MethodHandle entry's kind and member reference.
func (p Pool) MethodHandle(i Index) (RefKind, Index) {
	at := p.Offsets()[i]
	return RefKind(p.Data()[at+1]), indexAt(p.Data(), at+2)
}

// MethodType returns the descriptor in a MethodType entry.
func (p Pool) MethodType(i Index) string { return p.UTF8(p.first(i)) }

// Dynamic returns a Dynamic or InvokeDynamic entry. See [Pool.Bootstrap].
func (p Pool) Dynamic(i Index) (bootstrap int, name, descriptor string) {
	name, descriptor = p.NameAndType(p.second(i))
	return int(p.first(i)), name, descriptor
}

// ConstantKind returns the kind of value that ldc pushes for entry i, or Void
// if the entry is not loadable.
func (p Pool) ConstantKind(i Index) Kind {
	switch p.Tag(i) {
	case TagInteger:
		return Int
	case TagFloat:
		return Float
	case TagLong:
		return Long
	case TagDouble:
		return Double
	case TagClass, TagString, TagMethodHandle, TagMethodType:
		return Reference
	case TagDynamic:
		return KindOf(p.Descriptor(i))
	}
	return Void
}

// NumberBits returns the bits of an Integer, Float, Long or Double entry, and whether it is one.
func (p Pool) NumberBits(i Index) (bits uint64, isNumber bool) {
	switch p.Tag(i) {
	case TagInteger:
		return uint64(uint32(p.Int(i))), true
	case TagFloat:
		return uint64(math.Float32bits(p.Float(i))), true
	case TagLong:
		return uint64(p.Long(i)), true
	case TagDouble:
		return math.Float64bits(p.Double(i)), true
	default:
		return 0, false
	}
}
