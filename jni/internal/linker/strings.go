package linker

import (
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

func stringFunctions(add map[string]function) {
	add["NewString"] = func(c call) (uint64, error) {
		if c.int(2) < 0 {
			return 0, c.t.Throwf(vm.NegativeArraySizeException, "%d", c.int(2))
		}
		return c.object(c.newString(region.AbsoluteSlice[uint16](c.pointer(1), int(c.int(2)))))
	}
	add["NewStringUTF"] = func(c call) (uint64, error) {
		if c.pointer(1) == 0 {
			return 0, nil
		}
		c.chars = classfile.AppendUTF16(c.charRoom(), cString(c.pointer(1)))
		return c.object(c.newString(c.chars))
	}
	getChars := func(c call) (uint64, error) {
		return c.copyOut(append(append(c.byteRoom(), region.Bytes(c.units(0, c.stringLength()))...), 0))
	}
	add["GetStringChars"], add["GetStringCritical"] = getChars, getChars
	add["GetStringUTFLength"] = func(c call) (uint64, error) { return uint64(min(len(c.utf()), math.MaxInt32-1)), nil }
	add["GetStringUTFLengthAsLong"] = func(c call) (uint64, error) { return uint64(len(c.utf())), nil }
	add["GetStringRegion"] = func(c call) (uint64, error) {
		units, err := c.stringRegion()
		copy(region.AbsoluteSlice[uint16](c.pointer(4), len(units)), units)
		return 0, err
	}
	add["GetStringUTFRegion"] = func(c call) (uint64, error) {
		units, err := c.stringRegion()
		if err == nil && c.pointer(4) != 0 {
			c.bytes = append(classfile.AppendUTF8(c.byteRoom(), units), 0)
			copy(region.AbsoluteSlice[byte](c.pointer(4), len(c.bytes)), c.bytes)
		}
		return 0, err
	}
}

// emptied returns a buffer to append to, and lets go of one that a long string has made large.
func emptied[T any](buffer []T) []T {
	const longestKept = 64 << 10
	if cap(buffer) > longestKept {
		return nil
	}
	return buffer[:0]
}

func (c *carrier) byteRoom() []byte   { return emptied(c.bytes) }
func (c *carrier) charRoom() []uint16 { return emptied(c.chars) }

func (c call) newString(units []uint16) (heap.Ref, error) {
	c.bytes = slices.Grow(c.byteRoom(), len(units))
	return c.t.NewStringUsing(c.bytes, units)
}

// copyOut returns a copy of data and a zero byte for C to release, and says so through the second argument.
func (c call) copyOut(data []byte) (uint64, error) {
	if isCopy := c.pointer(2); isCopy != 0 {
		*region.Absolute[bool](isCopy) = true
	}
	c.bytes = append(data, 0) // which keeps it alive, and gives it an address
	c.frame.Outcome, c.frame.Ints[3], c.frame.Ints[4] = glue.ReturnCopy, uint64(len(data)), uint64(region.AddressOf(&c.bytes[0]))
	return 0, nil
}

// utf returns the first argument, a string, in modified UTF-8.
func (c call) utf() []byte {
	units := c.units(0, c.stringLength())
	c.bytes = classfile.AppendUTF8(slices.Grow(c.byteRoom(), len(units)), units)
	return c.bytes
}

func (c call) stringLength() int {
	data, wide := c.t.StringData(c.ref(1))
	if wide {
		return len(data) / 2
	}
	return len(data)
}

// units returns part of the first argument, a string, until objects next move.
func (c call) units(start, count int) []uint16 {
	data, wide := c.t.StringData(c.ref(1))
	if wide {
		return region.Values[uint16](data)[start:][:count]
	}
	units := slices.Grow(c.charRoom(), count)[:count]
	for i, b := range data[start:][:count] {
		units[i] = uint16(b)
	}
	c.chars = units
	return units
}

func (c call) stringRegion() ([]uint16, error) {
	start, count := int(c.int(2)), int(c.int(3))
	if start < 0 || count < 0 || start+count > c.stringLength() {
		return nil, c.t.Throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	return c.units(start, count), nil
}
