package jimage

import (
	"encoding/binary"
	"errors"
	"math"
)

// jlink's compact-cp plugin moves the Utf8 constants of class files into the
// image's string table, and leaves entries with one of two tags of its own.
const (
	tagUtf8             = 1
	tagLong             = 5
	tagDouble           = 6
	tagSharedString     = 23
	tagSharedDescriptor = 25 // a skeleton such as (L;I)V, then a package and a class for each L
)

// constantSizes gives the bytes after the tag of fixed-size constants (JVMS 4.4).
var constantSizes = [256]uint8{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

var errCompactPool = errors.New("malformed compact-cp constant pool")

// cursor reads from a slice. Reading past the end yields nothing and sets overrun.
type cursor struct {
	rest    []byte
	overrun bool
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.rest, c.overrun = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

// bigEndian appends the next n bytes to the number high.
func (c *cursor) bigEndian(high, n uint64) uint64 {
	for _, b := range c.take(n) {
		high = high<<8 | uint64(b)
	}
	return high
}

// packed reads a number of four bytes or, if its top bit is set, of as many
// as the next two bits say.
func (c *cursor) packed() uint64 {
	first := c.bigEndian(0, 1)
	if first&0x80 == 0 {
		return c.bigEndian(first, 3)
	}
	return c.bigEndian(first&0x1F, first>>5&3-1)
}

// restoreConstantPool rebuilds the class file of the given size.
func (im *Image) restoreConstantPool(payload []byte, size uint64) ([]byte, error) {
	in := cursor{rest: payload}
	out := make([]byte, 0, min(size, 16*uint64(len(payload))))
	out = append(out, in.take(8)...) // magic and version
	count := in.bigEndian(0, 2)
	out = binary.BigEndian.AppendUint16(out, uint16(count))
	for index := uint64(1); index < count; index++ {
		tag := byte(in.bigEndian(0, 1))
		if fixed := constantSizes[tag]; fixed != 0 {
			out = append(append(out, tag), in.take(uint64(fixed))...)
			if tag == tagLong || tag == tagDouble {
				index++
			}
			continue
		}
		out = append(out, tagUtf8, 0, 0)
		start := len(out)
		switch tag {
		case tagUtf8:
			out = append(out, in.take(in.bigEndian(0, 2))...)
		case tagSharedString:
			out = append(out, im.text(in.packed())...)
		case tagSharedDescriptor:
			out = im.appendDescriptor(out, &in)
		default:
			return nil, errCompactPool
		}
		if len(out)-start > math.MaxUint16 || uint64(len(out)) > size {
			return nil, errCompactPool
		}
		binary.BigEndian.PutUint16(out[start-2:], uint16(len(out)-start))
	}
	if in.overrun {
		return nil, errCompactPool
	}
	return append(out, in.rest...), nil
}

func (im *Image) appendDescriptor(out []byte, in *cursor) []byte {
	skeleton := im.text(in.packed())
	names := cursor{rest: in.take(in.packed())}
	limit := len(out) + math.MaxUint16
	for _, b := range skeleton {
		if out = append(out, b); len(out) > limit {
			break
		}
		if b != 'L' {
			continue
		}
		if pkg := im.text(names.packed()); len(pkg) > 0 {
			out = append(append(out, pkg...), '/')
		}
		out = append(out, im.text(names.packed())...)
	}
	in.overrun = in.overrun || names.overrun
	return out
}
