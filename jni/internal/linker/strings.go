package linker

import (
	"math"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

func stringFunctions(add map[string]function) {
	add["NewString"] = func(c call) (uint64, error) {
		if c.int(2) < 0 {
			return 0, c.t.Throwf(vm.NegativeArraySizeException, "%d", c.int(2))
		}
		return c.object(c.t.NewStringOfUnits(region.AbsoluteSlice[uint16](c.pointer(1), int(c.int(2)))))
	}
	add["NewStringUTF"] = func(c call) (uint64, error) {
		if c.pointer(1) == 0 {
			return 0, nil
		}
		return c.object(c.t.NewName(cString(c.pointer(1))))
	}
	getChars := func(c call) (uint64, error) { return c.copyOut(region.Bytes(c.units(0, c.stringLength()))), nil }
	add["GetStringChars"], add["GetStringCritical"] = getChars, getChars
	add["GetStringUTFChars"] = func(c call) (uint64, error) { return c.copyOut(region.StringBytes(c.t.GoName(c.ref(1)))), nil }
	add["GetStringUTFLength"] = func(c call) (uint64, error) { return uint64(min(len(c.t.GoName(c.ref(1))), math.MaxInt32-1)), nil }
	add["GetStringUTFLengthAsLong"] = func(c call) (uint64, error) { return uint64(len(c.t.GoName(c.ref(1)))), nil }
	add["GetStringRegion"] = func(c call) (uint64, error) {
		units, err := c.stringRegion()
		copy(region.AbsoluteSlice[uint16](c.pointer(4), len(units)), units)
		return 0, err
	}
	add["GetStringUTFRegion"] = func(c call) (uint64, error) {
		units, err := c.stringRegion()
		if err == nil && c.pointer(4) != 0 {
			text := classfile.EncodeUTF16(units)
			buffer := region.AbsoluteSlice[byte](c.pointer(4), len(text)+1)
			buffer[copy(buffer, text)] = 0
		}
		return 0, err
	}
}

// copyOut returns memory for C to release, and reports the copy through the second argument.
func (c call) copyOut(data []byte) uint64 {
	if isCopy := c.pointer(2); isCopy != 0 {
		*region.Absolute[bool](isCopy) = true
	}
	return uint64(c.terminated(data))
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
	units := make([]uint16, 0, count)
	for _, b := range data[start:][:count] {
		units = append(units, uint16(b))
	}
	return units
}

func (c call) stringRegion() ([]uint16, error) {
	start, count := int(c.int(2)), int(c.int(3))
	if start < 0 || count < 0 || start+count > c.stringLength() {
		return nil, c.t.Throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	return c.units(start, count), nil
}
