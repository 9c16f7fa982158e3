package vm

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// newString makes a String of data that is outside the Java heap.
func (t *Thread) newString(d javastring.Contents, allocate func(*Class, uint64) (heap.Ref, error)) (heap.Ref, error) {
	known := &t.vm.known
	if len(d.Bytes) > MaxArrayLength {
		return 0, t.throwOutOfMemory("Requested array size exceeds VM limit")
	}
	array, err := allocate(known.byteArray, heap.ArraySize(uint64(len(d.Bytes)), 0))
	if err != nil {
		return 0, err
	}
	t.heap.SetLength(array, len(d.Bytes))
	copy(Elements[byte](t, array), d.Bytes)
	mark := t.Mark()
	value := t.Hold(array)
	s, err := allocate(known.string, uint64(known.string.Size))
	if err == nil {
		t.heap.Store(s, t.vm.strings.Value, value.Ref())
		*heap.Field[byte](t.heap, s, t.vm.strings.Coder) = d.Coder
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
	*heap.Field[heap.Ref](t.heap, s, t.vm.strings.Value) = array // a young object needs no card marked
	return s
}

// NewString returns a Java string for UTF-8 text.
func (t *Thread) NewString(s string) (heap.Ref, error) {
	ref, _, err := t.NewCheckedString(s)
	return ref, err
}

// NewCheckedString is NewString, and reports whether the text was valid UTF-8.
func (t *Thread) NewCheckedString(s string) (ref heap.Ref, valid bool, err error) {
	if data := region.StringBytes(s); javastring.IsASCII(data) {
		if ref = t.newShortString(data); ref != 0 {
			return ref, true, nil
		}
		ref, err = t.newString(javastring.Contents{Bytes: data, Coder: javastring.Latin1}, t.allocate)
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
	return t.newString(javastring.OfName(s), t.allocate)
}

// NewStringOfUnits returns a Java string of UTF-16 code units.
func (t *Thread) NewStringOfUnits(units []uint16) (heap.Ref, error) {
	return t.newString(javastring.OfUnits(nil, units), t.allocate)
}

// NewStrings returns a String[].
func (t *Thread) NewStrings(values []string) (heap.Ref, error) {
	return t.NewArrayWith(t.vm.known.string, len(values), func(i int) (heap.Ref, error) { return t.NewString(values[i]) })
}

// GoString returns a Java string as UTF-8, and null as "".
func (t *Thread) GoString(s heap.Ref) string {
	if s == 0 {
		return ""
	}
	return t.StringContents(s).String()
}

// GoName returns a Java string in the class file's modified UTF-8, and null as "".
func (t *Thread) GoName(s heap.Ref) string {
	if s == 0 {
		return ""
	}
	return t.StringContents(s).Name()
}

// StringContents views a Java string that is not null, until objects next move.
func (t *Thread) StringContents(s heap.Ref) javastring.Contents { return t.vm.strings.Contents(s) }

// StringUnits returns the UTF-16 code units of a Java string that is not null.
func (t *Thread) StringUnits(s heap.Ref) []uint16 { return t.StringContents(s).Units() }

// GoStrings returns the elements of a String[] as UTF-8.
func (t *Thread) GoStrings(array heap.Ref) []string {
	values := make([]string, t.Length(array))
	for i, s := range Elements[abi.Ref](t, array) {
		values[i] = t.GoString(s)
	}
	return values
}

// Intern is String.intern.
func (t *Thread) Intern(s heap.Ref) heap.Ref { return t.vm.strings.Intern(s) }

// InternName returns the interned string for text in modified UTF-8.
func (t *Thread) InternName(text string) (heap.Ref, error) { return t.internName(text, t.allocateOld) }

func (t *Thread) internName(text string, allocate func(*Class, uint64) (heap.Ref, error)) (heap.Ref, error) {
	contents := javastring.OfName(text)
	if s := t.vm.strings.Find(contents); s != 0 {
		return s, nil
	}
	s, err := t.newString(contents, allocate)
	if err != nil {
		return 0, err
	}
	return t.Intern(s), nil
}
