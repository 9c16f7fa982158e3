package vmoptions

import (
	"math/bits"
	"strconv"
	"strings"
)

const (
	smallestStack = 136 << 10
	largestStack  = 1 << 30
)

// bytesOf reads a decimal or hexadecimal number with an optional k, m, g or t.
func bytesOf(text string) (uint64, bool) {
	shift := 0
	if text != "" {
		if unit := strings.IndexByte("kKmMgGtT", text[len(text)-1]); unit >= 0 {
			text, shift = text[:len(text)-1], 10*(unit/2+1)
		}
	}
	base := 10
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		text, base = text[2:], 16
	}
	number, err := strconv.ParseUint(text, base, 64)
	return number << shift, err == nil && bits.LeadingZeros64(number) >= shift
}

// parseSize handles -Xmx, -Xms, -Xmn and -Xss. Messages quote option.
func (p *parser) parseSize(name, value, option string) (handled bool, err error) {
	size, ok := bytesOf(value)
	switch name {
	case "-Xmx":
		if p.VM.Heap.Max = size; !ok || size == 0 {
			err = invalid("Invalid maximum heap size: ", option)
		}
	case "-Xms":
		if p.VM.Heap.Initial = size; !ok {
			err = invalid("Invalid initial heap size: ", option)
		}
	case "-Xmn":
		if p.VM.Heap.Young = size; !ok || size == 0 {
			err = invalid("Invalid initial young generation size: ", option)
		}
	case "-Xss":
		if !ok {
			return true, invalid("Invalid thread stack size: ", option)
		}
		err = p.setStackSize(size, option)
	default:
		return false, nil
	}
	return true, err
}

func (p *parser) setStackSize(size uint64, option string) error {
	switch {
	case size > largestStack:
		return invalid("Invalid thread stack size: ", option, "\nThe specified size exceeds the maximum representable size.")
	case size != 0 && size < smallestStack:
		return invalid("The Java thread stack size specified is too small. Specify at least 136k")
	}
	p.VM.StackSize = size
	return nil
}
