package vm

import (
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// newString makes a String of data that is outside the Java heap.
func (t *Thread) newString(d javastring.Contents, allocate func(*Class, uint64) (heap.Ref, error)) (heap.Ref, error) {
	s, room, err := t.newBlankString(len(d.Bytes), d.Coder, allocate)
	copy(room, d.Bytes)
	return s, err
}

// newBlankString makes a String, and returns its bytes for the caller to fill in.
func (t *Thread) newBlankString(size int, coder byte, allocate func(*Class, uint64) (heap.Ref, error)) (heap.Ref, []byte, error) {
	known := &t.vm.known
	if size > MaxArrayLength {
		return 0, nil, t.throwOutOfMemory("Requested array size exceeds VM limit")
	}
	array, err := allocate(known.byteArray, heap.ArraySize(uint64(size), 0))
	if err != nil {
		return 0, nil, err
	}
	t.heap.SetLength(array, size)
	mark := t.Mark()
	value := t.Hold(array)
	s, err := allocate(known.string, uint64(known.string.Size))
	array = value.Ref()
	if t.Release(mark); err != nil {
		return 0, nil, err
	}
	t.heap.Store(s, t.vm.strings.Value, array)
	*heap.Field[byte](t.heap, s, t.vm.strings.Coder) = coder
	return s, Elements[byte](t, array), nil
}

// newYoungString is newBlankString in the young generation, with a short cut if the thread's buffer has room.
func (t *Thread) newYoungString(size int, coder byte) (heap.Ref, []byte, error) {
	known, buffer := &t.vm.known, &t.block.Buffer
	arraySize := heap.ArraySize(uint64(size), 0)
	if arraySize+uint64(known.string.Size) > buffer.End-buffer.Top || t.vm.tools.memory.Load() != nil {
		return t.newBlankString(size, coder, t.allocate)
	}
	array := t.heap.Allocate(buffer, known.byteArray.Self, arraySize)
	t.heap.SetLength(array, size)
	s := t.heap.Allocate(buffer, known.string.Self, uint64(known.string.Size))
	*heap.Field[heap.Ref](t.heap, s, t.vm.strings.Value) = array // a young object needs no card marked
	*heap.Field[byte](t.heap, s, t.vm.strings.Coder) = coder
	return s, heap.Elements[byte](t.heap, array), nil
}

// NewString returns a Java string for UTF-8 text.
func (t *Thread) NewString(s string) (heap.Ref, error) {
	ref, _, err := t.NewCheckedString(s)
	return ref, err
}

// NewCheckedString is NewString, and reports whether the text was valid UTF-8.
func (t *Thread) NewCheckedString(s string) (ref heap.Ref, valid bool, err error) {
	if javastring.IsASCII(region.StringBytes(s)) {
		ref, room, err := t.newYoungString(len(s), javastring.Latin1)
		copy(room, s)
		return ref, true, err
	}
	if valid = utf8.ValidString(s); !valid {
		s = string([]rune(s))
	}
	units, coder := javastring.MeasureUTF8(s)
	ref, room, err := t.newYoungString(units<<coder, coder)
	if err == nil {
		javastring.Contents{Bytes: room, Coder: coder}.DecodeUTF8(s)
	}
	return ref, valid, err
}

// NewName returns a Java string for text in the class file's modified UTF-8.
func (t *Thread) NewName(s string) (heap.Ref, error) {
	return t.newString(javastring.OfName(s), t.allocate)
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

// StringLayout returns the offsets of a String's value and coder.
func (vm *VM) StringLayout() (value, coder int32) {
	return int32(vm.strings.Value), int32(vm.strings.Coder)
}

// NewStringUsing returns a Java string of UTF-16 code units. It may work in the buffer.
func (t *Thread) NewStringUsing(buffer []byte, units []uint16) (heap.Ref, error) {
	return t.newString(javastring.OfUnits(buffer, units), t.allocate)
}

// StringData views a String's contents, until objects next move: Latin-1, or UTF-16 if wide is set.
func (t *Thread) StringData(s heap.Ref) (data []byte, wide bool) {
	d := t.vm.strings.Contents(s)
	return d.Bytes, d.Coder == javastring.UTF16
}
