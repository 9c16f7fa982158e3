package linker

import (
	"math"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/native"
	"github.com/cortadovm/cortado/internal/region"
)

// argumentForm is a way for C to pass the arguments of a Java method.
type argumentForm uint8

const (
	variadic argumentForm = iota
	listed                // in a va_list
	inArray               // of jvalue
)

// source says where a call's arguments for Java are: from the i-th of its own on, or behind that one.
type source struct {
	form  argumentForm
	first int
}

// arguments reads from a source: first from the saved registers of a class, then from memory.
// Its fields are addresses.
type arguments struct {
	ints, intsEnd     uintptr
	floats, floatsEnd uintptr
	floatStep         uintptr
	memory            uintptr
	promoted          bool // a float comes as a double
}

// vaList is the System V ABI's va_list (its section 3.5.7).
type vaList struct {
	nextInt, nextFloat uint32 // in bytes from saved
	overflow           uintptr
	saved              uintptr
}

// open leaves a va_list as it is.
func (a *arguments) open(frame *abi.CFrame, from source) {
	const intBytes, floatRegisters = 6 * 8, 8
	switch a.promoted = from.form != inArray; from.form {
	case variadic:
		a.ints, a.intsEnd = region.AddressOf(&frame.Ints)+8*uintptr(from.first), region.AddressOf(&frame.Ints)+intBytes
		a.floats, a.floatStep = region.AddressOf(&frame.Floats), 8
		a.floatsEnd, a.memory = a.floats+8*floatRegisters, region.AddressOf(frame)+uintptr(abi.CFrameOverflow)
	case listed:
		list := region.Absolute[vaList](uintptr(frame.Ints[from.first]))
		a.ints, a.intsEnd = list.saved+uintptr(list.nextInt), list.saved+intBytes
		a.floats, a.floatStep = list.saved+uintptr(list.nextFloat), 16
		a.floatsEnd, a.memory = a.intsEnd+16*floatRegisters, list.overflow
	case inArray:
		a.memory = uintptr(frame.Ints[from.first])
	}
}

func (a *arguments) take(isFloat bool) uint64 {
	var at uintptr
	switch {
	case isFloat && a.floats < a.floatsEnd:
		at, a.floats = a.floats, a.floats+a.floatStep
	case !isFloat && a.ints < a.intsEnd:
		at, a.ints = a.ints, a.ints+8
	default:
		at, a.memory = a.memory, a.memory+8
	}
	return *region.Absolute[uint64](at)
}

// next returns an argument as Java's calling convention has it.
func (a *arguments) next(kind classfile.Kind) uint64 {
	switch word := a.take(kind == classfile.Float || kind == classfile.Double); kind {
	case classfile.Reference:
		return uint64(resolve(word))
	case classfile.Long, classfile.Double:
		return word
	case classfile.Boolean:
		return native.BoolWord(uint8(word) != 0)
	case classfile.Byte:
		return uint64(uint32(int8(word)))
	case classfile.Short:
		return uint64(uint32(int16(word)))
	case classfile.Char:
		return uint64(uint16(word))
	case classfile.Float:
		if a.promoted {
			return uint64(math.Float32bits(float32(math.Float64frombits(word))))
		}
		return uint64(uint32(word))
	default:
		return uint64(uint32(word))
	}
}
