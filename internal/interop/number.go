package interop

import (
	"fmt"
	"math"
	"reflect"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm"
)

// scalar is a number or a bool of either language. Signed integers have their sign extended.
type scalar struct {
	kind reflect.Kind
	bits uint64
}

func isScalar(k reflect.Kind) bool   { return k >= reflect.Bool && k <= reflect.Float64 }
func isSigned(k reflect.Kind) bool   { return k >= reflect.Int && k <= reflect.Int64 }
func isUnsigned(k reflect.Kind) bool { return k >= reflect.Uint && k <= reflect.Uintptr }
func isFloat(k reflect.Kind) bool    { return k == reflect.Float32 || k == reflect.Float64 }

// goKinds has the Go kind that is the same as each Java primitive.
var goKinds = [...]reflect.Kind{
	'Z': reflect.Bool, 'B': reflect.Int8, 'C': reflect.Uint16, 'S': reflect.Int16,
	'I': reflect.Int32, 'J': reflect.Int64, 'F': reflect.Float32, 'D': reflect.Float64,
}

// javaKinds has the Java primitive that stands for each Go kind. An int is like a literal
// in Java: see [shape.wide].
var javaKinds = [...]classfile.Kind{
	reflect.Bool: 'Z', reflect.Int: 'I', reflect.Int8: 'B', reflect.Int16: 'S', reflect.Int32: 'I', reflect.Int64: 'J',
	reflect.Uint: 'J', reflect.Uint8: 'B', reflect.Uint16: 'C', reflect.Uint32: 'J', reflect.Uint64: 'J', reflect.Uintptr: 'J',
	reflect.Float32: 'F', reflect.Float64: 'D',
}

// spareBits has how many of 64 bits each kind leaves unused.
var spareBits = [reflect.Float64 + 1]uint8{
	reflect.Bool: 63, reflect.Int8: 56, reflect.Uint8: 56, reflect.Int16: 48, reflect.Uint16: 48,
	reflect.Int32: 32, reflect.Uint32: 32, reflect.Float32: 32,
}

// truncate keeps the bits that a kind has.
func truncate(kind reflect.Kind, bits uint64) uint64 {
	spare := spareBits[kind] & 63
	if isSigned(kind) {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

// bitRange is a range of a scalar's bits, taken as signed.
type bitRange struct{ low, high int64 }

var noBits = bitRange{0, -1}

func (r bitRange) has(bits uint64) bool { return int64(bits) >= r.low && int64(bits) <= r.high }

// sharedBits returns the bits that mean the same in two kinds.
func sharedBits(a, b reflect.Kind) bitRange {
	rangeOf := func(kind reflect.Kind) bitRange {
		if isSigned(kind) {
			return bitRange{math.MinInt64 >> spareBits[kind], math.MaxInt64 >> spareBits[kind]}
		}
		return bitRange{0, int64(min(uint64(math.MaxUint64)>>spareBits[kind], math.MaxInt64))}
	}
	switch {
	case a == b:
		return bitRange{math.MinInt64, math.MaxInt64}
	case isFloat(a) || isFloat(b) || a == reflect.Bool || b == reflect.Bool:
		return noBits
	}
	return bitRange{max(rangeOf(a).low, rangeOf(b).low), min(rangeOf(a).high, rangeOf(b).high)}
}

func scalarOfWord(kind classfile.Kind, word uint64) scalar {
	return scalar{goKinds[kind], truncate(goKinds[kind], word)}
}

func scalarOf(v reflect.Value) scalar {
	switch kind := v.Kind(); {
	case isSigned(kind):
		return scalar{kind, uint64(v.Int())}
	case isUnsigned(kind):
		return scalar{kind, v.Uint()}
	case kind == reflect.Float32:
		return scalar{kind, uint64(math.Float32bits(float32(v.Float())))}
	case kind == reflect.Float64:
		return scalar{kind, math.Float64bits(v.Float())}
	case v.Bool():
		return scalar{kind, 1}
	default:
		return scalar{kind, 0}
	}
}

func (n scalar) float() float64 {
	if n.kind == reflect.Float32 {
		return float64(math.Float32frombits(uint32(n.bits)))
	}
	return math.Float64frombits(n.bits)
}

// native returns n as a value of its own kind.
func (n scalar) native() any {
	switch n.kind {
	case reflect.Bool:
		return n.bits != 0
	case reflect.Int8:
		return int8(n.bits)
	case reflect.Int16:
		return int16(n.bits)
	case reflect.Uint16:
		return uint16(n.bits)
	case reflect.Int32:
		return int32(n.bits)
	case reflect.Float32:
		return float32(n.float())
	case reflect.Float64:
		return n.float()
	case reflect.Int, reflect.Int64:
		return int64(n.bits)
	default:
		return n.bits
	}
}

// as returns the bits of the same number in another kind, if that has it. Java's byte and
// Go's are the same eight bits.
func (n scalar) as(to reflect.Kind) (uint64, bool) {
	switch from := n.kind; {
	case from == to:
		return n.bits, true
	case from == reflect.Bool || to == reflect.Bool:
		return 0, false
	case isFloat(from):
		return floatAs(n.float(), to)
	case isFloat(to):
		f := float64(n.bits)
		if isSigned(from) {
			f = float64(int64(n.bits))
		}
		back, exact := floatAs(f, from)
		bits, ok := floatAs(f, to)
		return bits, ok && exact && back == n.bits
	case from == reflect.Uint8 && to == reflect.Int8, from == reflect.Int8 && to == reflect.Uint8:
		return truncate(to, n.bits), true
	default:
		return n.bits, truncate(to, n.bits) == n.bits && (isSigned(from) == isSigned(to) || int64(n.bits) >= 0)
	}
}

func floatAs(f float64, to reflect.Kind) (uint64, bool) {
	switch {
	case to == reflect.Float64:
		return math.Float64bits(f), true
	case to == reflect.Float32:
		return uint64(math.Float32bits(float32(f))), float64(float32(f)) == f || math.IsNaN(f)
	case f != math.Trunc(f) || f < -(1<<63) || f >= 1<<64:
		return 0, false
	case f < 0:
		return scalar{reflect.Int64, uint64(int64(f))}.as(to)
	}
	return scalar{reflect.Uint64, uint64(f)}.as(to)
}

func (n scalar) misfit(to fmt.Stringer) error {
	return fmt.Errorf("%v does not convert exactly to %s", n.native(), to)
}

// word returns n as a Java primitive.
func (n scalar) word(to classfile.Kind) (uint64, error) {
	bits, ok := n.as(goKinds[to])
	if !ok {
		return 0, n.misfit(to)
	}
	return wordOfBits(to, bits), nil
}

func wordOfBits(kind classfile.Kind, bits uint64) uint64 {
	if kind == classfile.Long || kind == classfile.Double {
		return bits
	}
	return uint64(uint32(bits))
}

// store sets a Go variable of a scalar kind.
func (n scalar) store(into reflect.Value) error {
	kind := into.Kind()
	bits, ok := n.as(kind)
	switch {
	case !ok:
		return n.misfit(into.Type())
	case isSigned(kind):
		into.SetInt(int64(bits))
	case isUnsigned(kind):
		into.SetUint(bits)
	case isFloat(kind):
		into.SetFloat(scalar{kind, bits}.float())
	default:
		into.SetBool(bits != 0)
	}
	return nil
}

// boxNames has the wrapper class of each primitive.
var boxNames = [...]string{
	'Z': "java/lang/Boolean", 'B': "java/lang/Byte", 'C': "java/lang/Character", 'S': "java/lang/Short",
	'I': "java/lang/Integer", 'J': "java/lang/Long", 'F': "java/lang/Float", 'D': "java/lang/Double",
}

// boxedKind returns the primitive that a class wraps, and Reference for any other class.
func boxedKind(c *vm.Class) classfile.Kind {
	name := c.Name()
	if !c.Trusted || len(name) > len("java/lang/Character") {
		return classfile.Reference
	}
	for _, kind := range [...]classfile.Kind{'I', 'J', 'D', 'Z', 'C', 'F', 'B', 'S'} {
		if name == boxNames[kind] {
			return kind
		}
	}
	return classfile.Reference
}

// box wraps a primitive as Java's boxing does, so that small values are the shared objects.
func (s *session) box(kind classfile.Kind, word uint64) (vm.Value, error) {
	valueOf := s.env.boxers[kind-'B'].Load()
	if valueOf == nil {
		c, err := s.t.InitialisedBootClass(boxNames[kind])
		if err == nil {
			valueOf, err = s.t.FindMethod(c, "valueOf", "("+string(rune(kind))+")"+c.Descriptor())
		}
		if err != nil {
			return vm.Value{}, err
		}
		s.env.boxers[kind-'B'].Store(valueOf)
	}
	return s.t.Call(valueOf, vm.Word(kind, word))
}
