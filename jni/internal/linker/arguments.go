package linker

import (
	"math"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/native"
	"github.com/cortadovm/cortado/internal/region"
)

// arguments reads the arguments that C passes for a Java method: first from the saved
// registers of their class, then from memory.
type arguments struct {
	ints, floats []uint64
	floatStride  int
	memory       uintptr
	promoted     bool // a float comes as a double
}

// argumentForm finds the arguments that start at the i-th of a call's own.
type argumentForm func(c call, i int) arguments

func variadicArguments(c call, i int) arguments {
	overflow := region.AddressOf(c.frame) + uintptr(abi.CFrameOverflow)
	return arguments{c.frame.Ints[i:], c.frame.Floats[:], 1, overflow, true}
}

// vaList is the System V ABI's va_list (its section 3.5.7).
type vaList struct {
	nextInt, nextFloat uint32 // in bytes from saved
	overflow           uintptr
	saved              uintptr
}

// listedArguments leaves the caller's va_list as it is.
func listedArguments(c call, i int) arguments {
	const intWords, floatWords = 6, 8 * 2
	list := region.Absolute[vaList](c.pointer(i))
	saved := region.AbsoluteSlice[uint64](list.saved, intWords+floatWords)
	return arguments{saved[min(list.nextInt/8, intWords):intWords], saved[min(list.nextFloat/8, intWords+floatWords):], 2, list.overflow, true}
}

// arrayArguments reads an array of jvalue.
func arrayArguments(c call, i int) arguments { return arguments{memory: c.pointer(i)} }

func (a *arguments) take(isFloat bool) (word uint64) {
	switch {
	case isFloat && len(a.floats) > 0:
		word, a.floats = a.floats[0], a.floats[a.floatStride:]
	case !isFloat && len(a.ints) > 0:
		word, a.ints = a.ints[0], a.ints[1:]
	default:
		word = *region.Absolute[uint64](a.memory)
		a.memory += 8
	}
	return word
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
