package vm

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// Values of String.coder.
const (
	coderLatin1 = 0
	coderUTF16  = 1
)

// stringData is the contents of a java.lang.String. Like the library, the VM uses
// Latin-1 whenever it can, so equal strings have equal data.
type stringData struct {
	bytes []byte
	coder byte
}

func (d stringData) equals(other stringData) bool {
	return d.coder == other.coder && bytes.Equal(d.bytes, other.bytes)
}

func isASCII(data []byte) bool {
	const highBits = 0x8080808080808080
	var seen uint64
	for ; len(data) >= 64 && seen&highBits == 0; data = data[64:] {
		w := (*[8]uint64)(region.Values[uint64](data[:64]))
		seen = w[0] | w[1] | (w[2] | w[3]) | (w[4] | w[5] | (w[6] | w[7]))
	}
	for ; len(data) >= 8 && seen&highBits == 0; data = data[8:] {
		seen = binary.LittleEndian.Uint64(data)
	}
	for i := 0; i < len(data) && seen&highBits == 0; i++ {
		seen = uint64(data[i])
	}
	return seen&highBits == 0
}

func dataOfUnits(units []uint16) stringData { return dataUsing(nil, units) }

// dataUsing is dataOfUnits with a buffer for Latin-1, which it replaces if that is too small.
func dataUsing(buffer []byte, units []uint16) stringData {
	if slices.ContainsFunc(units, func(u uint16) bool { return u > 0xff }) {
		return stringData{region.Bytes(units), coderUTF16}
	}
	bytes := slices.Grow(buffer[:0], len(units))[:len(units)]
	for i, u := range units {
		bytes[i] = byte(u)
	}
	return stringData{bytes, coderLatin1}
}

func dataOfModifiedUTF8(s string) stringData {
	if isASCII(region.StringBytes(s)) {
		return stringData{region.StringBytes(s), coderLatin1}
	}
	return dataOfUnits(classfile.DecodeUTF16(s))
}

// dataOf views a String's contents, until objects next move.
func (vm *VM) dataOf(s heap.Ref) stringData {
	return stringData{
		heap.Elements[byte](vm.heap, vm.heap.Load(s, vm.known.stringValue)),
		*heap.Field[byte](vm.heap, s, vm.known.stringCoder),
	}
}

func (d stringData) units() []uint16 {
	if d.coder == coderUTF16 {
		return slices.Clone(region.Values[uint16](d.bytes))
	}
	units := make([]uint16, len(d.bytes))
	for i, b := range d.bytes {
		units[i] = uint16(b)
	}
	return units
}

// newString makes a String of data that is outside the Java heap.
func (t *Thread) newString(d stringData, allocate func(*Class, uint64) (heap.Ref, error)) (heap.Ref, error) {
	known := &t.vm.known
	if len(d.bytes) > MaxArrayLength {
		return 0, t.throwOutOfMemory("Requested array size exceeds VM limit")
	}
	array, err := allocate(known.byteArray, heap.ArraySize(uint64(len(d.bytes)), 0))
	if err != nil {
		return 0, err
	}
	t.heap.SetLength(array, len(d.bytes))
	copy(Elements[byte](t, array), d.bytes)
	mark := t.Mark()
	value := t.Hold(array)
	s, err := allocate(known.string, uint64(known.string.Size))
	if err == nil {
		t.heap.Store(s, known.stringValue, value.Ref())
		*heap.Field[byte](t.heap, s, known.stringCoder) = d.coder
	}
	t.Release(mark)
	return s, err
}

// newShortString makes a Latin-1 string if the thread's buffer has room for all of it, and returns null if not.
func (t *Thread) newShortString(data []byte) heap.Ref {
	known, buffer := &t.vm.known, &t.block.Buffer
	arraySize := heap.ArraySize(uint64(len(data)), 0)
	if arraySize+uint64(known.string.Size) > buffer.End-buffer.Top || t.vm.tools.memory.Load() != nil {
		return 0
	}
	array := t.heap.Allocate(buffer, known.byteArray.Self, arraySize)
	t.heap.SetLength(array, len(data))
	copy(heap.Elements[byte](t.heap, array), data)
	s := t.heap.Allocate(buffer, known.string.Self, uint64(known.string.Size))
	*heap.Field[heap.Ref](t.heap, s, known.stringValue) = array // a young object needs no card marked
	return s
}

// NewString returns a Java string for UTF-8 text.
func (t *Thread) NewString(s string) (heap.Ref, error) {
	ref, _, err := t.NewCheckedString(s)
	return ref, err
}

// NewCheckedString is NewString, and reports whether the text was valid UTF-8.
func (t *Thread) NewCheckedString(s string) (ref heap.Ref, valid bool, err error) {
	if data := region.StringBytes(s); isASCII(data) {
		if ref = t.newShortString(data); ref != 0 {
			return ref, true, nil
		}
		ref, err = t.newString(stringData{data, coderLatin1}, t.allocate)
		return ref, true, err
	}
	units := make([]uint16, 0, len(s))
	for _, r := range s {
		units = utf16.AppendRune(units, r)
	}
	ref, err = t.NewStringOfUnits(units)
	return ref, utf8.ValidString(s), err
}

// NewName returns a Java string for text in the class file's modified UTF-8.
func (t *Thread) NewName(s string) (heap.Ref, error) {
	return t.newString(dataOfModifiedUTF8(s), t.allocate)
}

// NewStringOfUnits returns a Java string of UTF-16 code units.
func (t *Thread) NewStringOfUnits(units []uint16) (heap.Ref, error) {
	return t.newString(dataOfUnits(units), t.allocate)
}

// NewStrings returns a String[].
func (t *Thread) NewStrings(values []string) (heap.Ref, error) {
	return t.NewArrayWith(t.vm.known.string, len(values), func(i int) (heap.Ref, error) { return t.NewString(values[i]) })
}

// GoString returns a Java string as UTF-8, and null as "".
func (t *Thread) GoString(s heap.Ref) string {
	return t.vm.decode(s, func(units []uint16) string { return string(utf16.Decode(units)) })
}

// GoName returns a Java string in the class file's modified UTF-8, and null as "".
func (t *Thread) GoName(s heap.Ref) string {
	if name := t.vm.decode(s, classfile.EncodeUTF16); !slices.Contains(region.StringBytes(name), 0) {
		return name
	}
	return classfile.EncodeUTF16(t.StringUnits(s))
}

func (vm *VM) decode(s heap.Ref, encode func([]uint16) string) string {
	if s == 0 {
		return ""
	}
	d := vm.dataOf(s)
	if d.coder == coderLatin1 && isASCII(d.bytes) {
		return string(d.bytes)
	}
	return encode(d.units())
}

// StringUnits returns the UTF-16 code units of a Java string that is not null.
func (t *Thread) StringUnits(s heap.Ref) []uint16 { return t.vm.dataOf(s).units() }

// GoStrings returns the elements of a String[] as UTF-8.
func (t *Thread) GoStrings(array heap.Ref) []string {
	values := make([]string, t.Length(array))
	for i, s := range Elements[abi.Ref](t, array) {
		values[i] = t.GoString(s)
	}
	return values
}
