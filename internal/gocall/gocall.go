// Package gocall makes and calls Go functions whose types are known only at run time, in a
// few nanoseconds and without allocating. Package reflect takes well over a hundred, and
// allocates for each argument.
//
// It passes values in registers as Go's compiler does (src/cmd/compile/abi-internal.md).
// That convention may change, so [LayoutOf] accepts nothing on a release that the tests
// have not been run on, and callers then use reflect.
package gocall

import (
	"reflect"
	"unsafe"
)

const (
	wordRegisters  = 9
	floatRegisters = 8 // of Go's 15
)

// Registers holds the arguments or the results of a call. It must be on the stack, since
// assembly stores pointers in it without a write barrier.
type Registers struct {
	// Each register's value is in words or, if it is a pointer, in pointers.
	words    [wordRegisters]uint64
	pointers [wordRegisters]unsafe.Pointer
	floats   [floatRegisters]uint64
}

// Slot is where one argument or result is.
type Slot struct {
	Kind  reflect.Kind
	index uint8 // of its first register
	spare uint8 // bits of the register that the value does not fill
}

// masks has all bits set for each register that holds a pointer.
type masks [wordRegisters]uint64

// Layout is how a type of function passes its values.
type Layout struct {
	In, Out                 []Slot
	inPointers, outPointers masks
}

// LayoutOf returns nil unless every value of a function type is in registers that [Registers]
// has. Arrays, complex numbers and structs, other than those of a pointer and a word, are not.
func LayoutOf(function reflect.Type) *Layout {
	l := &Layout{}
	var in, out assigner
	for t := range function.Ins() {
		l.In = append(l.In, in.assign(t))
	}
	for t := range function.Outs() {
		l.Out = append(l.Out, out.assign(t))
	}
	if !conventionIsKnown || in.failed || out.failed {
		return nil
	}
	l.inPointers, l.outPointers = in.pointers, out.pointers
	return l
}

type assigner struct {
	words, floats uint8
	pointers      masks
	failed        bool
}

func (a *assigner) assign(t reflect.Type) Slot {
	const pointer, word = ^uint64(0), uint64(0)
	slot := Slot{Kind: t.Kind(), index: a.words}
	for t.Kind() == reflect.Struct && t.NumField() == 1 {
		t = t.Field(0).Type
	}
	var parts []uint64
	switch kind := t.Kind(); {
	case kind >= reflect.Bool && kind <= reflect.Uintptr:
		parts, slot.spare = []uint64{word}, uint8(64-8*t.Size())
	case kind == reflect.Float32 || kind == reflect.Float64:
		slot.index, slot.spare = a.floats, uint8(64-8*t.Size())
		a.floats++
	case kind == reflect.Pointer:
		parts = []uint64{pointer}
	case kind == reflect.Interface:
		parts = []uint64{pointer, pointer}
	case kind == reflect.Slice:
		parts = []uint64{pointer, word, word}
	case kind == reflect.String,
		kind == reflect.Struct && t.NumField() == 2 && t.Field(0).Type.Kind() == reflect.Pointer && t.Field(1).Type.Kind() == reflect.Uint64:
		parts = []uint64{pointer, word}
	default:
		a.failed = true
	}
	if a.failed = a.failed || int(a.words)+len(parts) > wordRegisters || a.floats > floatRegisters; !a.failed {
		a.words += uint8(copy(a.pointers[a.words:], parts))
	}
	return slot
}

// String returns a string.
func (r *Registers) String(s Slot) string {
	return unsafe.String((*byte)(r.pointers[s.index]), r.words[s.index+1])
}

// SetString sets a string.
func (r *Registers) SetString(s Slot, text string) {
	SetPair(r, s, unsafe.StringData(text), uint64(len(text)))
}

// Bytes returns a slice of bytes.
func (r *Registers) Bytes(s Slot) []byte {
	return unsafe.Slice((*byte)(r.pointers[s.index]), r.words[s.index+2])[:r.words[s.index+1]]
}

// SetBytes sets a slice of bytes.
func (r *Registers) SetBytes(s Slot, data []byte) {
	SetPair(r, s, unsafe.SliceData(data), uint64(len(data)))
	r.words[s.index+2], r.pointers[s.index+2] = uint64(cap(data)), nil
}

// SetPointer sets a pointer.
func (r *Registers) SetPointer(s Slot, pointer reflect.Value) {
	r.words[s.index], r.pointers[s.index] = 0, pointer.UnsafePointer()
}

// Pointer returns a *T.
func Pointer[T any](r *Registers, s Slot) *T { return (*T)(r.pointers[s.index]) }

// Bits returns a number or a bool, with the sign of a signed integer extended.
func (r *Registers) Bits(s Slot) uint64 {
	switch {
	case s.Kind >= reflect.Float32:
		return r.floats[s.index] << (s.spare & 63) >> (s.spare & 63)
	case s.Kind >= reflect.Int && s.Kind <= reflect.Int64:
		return uint64(int64(r.words[s.index]<<(s.spare&63)) >> (s.spare & 63))
	}
	return r.words[s.index] << (s.spare & 63) >> (s.spare & 63)
}

// SetBits sets a number or a bool.
func (r *Registers) SetBits(s Slot, bits uint64) {
	if s.Kind >= reflect.Float32 {
		r.floats[s.index] = bits
	} else {
		r.words[s.index], r.pointers[s.index] = bits, nil
	}
}

// Pair returns the fields of a struct of a *T and a uint64.
func Pair[T any](r *Registers, s Slot) (*T, uint64) {
	return (*T)(r.pointers[s.index]), r.words[s.index+1]
}

// SetPair sets a struct of a *T and a uint64.
func SetPair[T any](r *Registers, s Slot, pointer *T, word uint64) {
	r.words[s.index], r.pointers[s.index] = 0, unsafe.Pointer(pointer)
	r.words[s.index+1], r.pointers[s.index+1] = word, nil
}

// interfaceWords are moved one by one. A load of both would stall on the stores that have just written them.
type interfaceWords struct{ table, data unsafe.Pointer }

// Interface returns a value of exactly the interface type T.
func Interface[T any](r *Registers, s Slot) T {
	return *(*T)(unsafe.Pointer(&interfaceWords{r.pointers[s.index], r.pointers[s.index+1]}))
}

// SetInterface sets a value of exactly the interface type T.
func SetInterface[T any](r *Registers, s Slot, value T) {
	r.words[s.index], r.words[s.index+1] = 0, 0
	words := (*interfaceWords)(unsafe.Pointer(&value))
	r.pointers[s.index], r.pointers[s.index+1] = words.table, words.data
}
