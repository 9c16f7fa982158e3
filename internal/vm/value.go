package vm

import (
	"math"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
)

// Value is an argument or a result of a Java method. A reference in it is raw.
type Value struct {
	word  uint64
	isRef bool
}

// Int returns an int, short, char or byte value.
func Int(v int32) Value { return Value{word: uint64(uint32(v))} }

// Long returns a long value.
func Long(v int64) Value { return Value{word: uint64(v)} }

// Float returns a float value.
func Float(v float32) Value { return Value{word: uint64(math.Float32bits(v))} }

// Double returns a double value.
func Double(v float64) Value { return Value{word: math.Float64bits(v)} }

// Object returns a reference value.
func Object(v heap.Ref) Value { return Value{word: uint64(v), isRef: true} }

// Bool returns a boolean value.
func Bool(v bool) Value {
	if v {
		return Int(1)
	}
	return Int(0)
}

// Word returns the value of a kind that a word of the calling convention holds.
func Word(kind classfile.Kind, word uint64) Value { return Value{word, kind == 'L'} }

// Word returns the value as the calling convention passes it.
func (v Value) Word() uint64 { return v.word }

// Int returns an int, short, char or byte.
func (v Value) Int() int32 { return int32(v.word) }

// Long returns a long.
func (v Value) Long() int64 { return int64(v.word) }

// Bool returns a boolean.
func (v Value) Bool() bool { return v.word&1 != 0 }

// Float returns a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v.word)) }

// Double returns a double.
func (v Value) Double() float64 { return math.Float64frombits(v.word) }

// Ref returns a reference.
func (v Value) Ref() heap.Ref { return heap.Ref(v.word) }

// keeping runs work, which may move objects, and updates the references among values.
func (t *Thread) keeping(values []Value, work func() error) error {
	mark := t.Mark()
	for _, v := range values {
		if v.isRef {
			t.Hold(v.Ref())
		}
	}
	err := work()
	held := t.handles[mark:]
	for i := range values {
		if values[i].isRef {
			values[i], held = Object(held[0]), held[1:]
		}
	}
	t.Release(mark)
	return err
}
