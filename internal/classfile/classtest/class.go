// Package classtest builds class files for tests, valid or not. It checks
// nothing, and panics on a description that it cannot read.
package classtest

import (
	"math/rand/v2"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile/writer"
)

// Class is a class file under construction.
type Class struct{ *writer.File }

// New starts a public class.
func New(major uint16, name, super string) *Class { return &Class{writer.New(major, name, super)} }

// U2 encodes each value as two bytes.
func U2[T ~int | ~uint16](values ...T) []byte { return writer.U2(values...) }

// Mutate returns a copy of data with one byte of data[from:to] changed, in one of
// the ways that tend to give a class that is nearly right.
func Mutate(r *rand.Rand, data []byte, from, to int) []byte {
	data = slices.Clone(data)
	switch b := &data[from+r.IntN(to-from)]; r.IntN(5) {
	case 0:
		*b++
	case 1:
		*b--
	case 2:
		*b ^= 1 << r.IntN(8)
	case 3:
		*b = data[from+r.IntN(to-from)]
	default:
		*b = byte(r.Uint32())
	}
	return data
}
