// Package javastring knows the inside of java.lang.String: it converts contents to and from
// Go's forms, and keeps the table of interned strings. It allocates no Java objects.
package javastring

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

// Values of String.coder.
const (
	Latin1 = 0
	UTF16  = 1
)

// Contents are the bytes and the coder of a string. As in the library, they are Latin-1
// whenever they can be, so equal strings have equal contents.
type Contents struct {
	Bytes []byte
	Coder byte
}

// OfUnits returns the contents for UTF-16 code units, which they may share. For Latin-1 it uses
// the buffer, unless that is too small.
func OfUnits(buffer []byte, units []uint16) Contents {
	if slices.ContainsFunc(units, func(u uint16) bool { return u > 0xff }) {
		return Contents{region.Bytes(units), UTF16}
	}
	bytes := slices.Grow(buffer[:0], len(units))[:len(units)]
	for i, u := range units {
		bytes[i] = byte(u)
	}
	return Contents{bytes, Latin1}
}

// OfName returns the contents for text in the class file's modified UTF-8, which they may share.
func OfName(text string) Contents {
	if IsASCII(region.StringBytes(text)) {
		return Contents{region.StringBytes(text), Latin1}
	}
	return OfUnits(nil, classfile.DecodeUTF16(text))
}

// Equals reports whether two contents are those of equal strings.
func (c Contents) Equals(other Contents) bool {
	return c.Coder == other.Coder && bytes.Equal(c.Bytes, other.Bytes)
}

// Units returns a copy as UTF-16 code units.
func (c Contents) Units() []uint16 {
	if c.Coder == UTF16 {
		return slices.Clone(region.Values[uint16](c.Bytes))
	}
	units := make([]uint16, len(c.Bytes))
	for i, b := range c.Bytes {
		units[i] = uint16(b)
	}
	return units
}

// Name returns a copy in the class file's modified UTF-8.
func (c Contents) Name() string {
	if c.Coder == Latin1 && IsASCII(c.Bytes) && bytes.IndexByte(c.Bytes, 0) < 0 {
		return string(c.Bytes)
	}
	return classfile.EncodeUTF16(c.Units())
}

// IsASCII reports whether bytes mean the same in Latin-1 and in UTF-8.
func IsASCII(data []byte) bool {
	const highBits = 0x8080808080808080
	var seen uint64
	for ; len(data) >= 64 && seen&highBits == 0; data = data[64:] {
		w := (*[8]uint64)(region.Values[uint64](data[:64]))
		seen = w[0] | w[1] | (w[2] | w[3]) | (w[4] | w[5] | (w[6] | w[7]))
	}
	for ; len(data) >= 8 && seen&highBits == 0; data = data[8:] {
		seen = binary.LittleEndian.Uint64(data)
	}
	for i := 0; i < len(data) && seen&highBits == 0; i++ {
		seen = uint64(data[i])
	}
	return seen&highBits == 0
}
