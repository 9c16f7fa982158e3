// Package classtest builds class files for tests, valid or not. It checks
// nothing, and panics on a description that it cannot read.
package classtest

import "github.com/cortadovm/cortado/internal/classfile/writer"

// Class is a class file under construction.
type Class struct{ *writer.File }

// New starts a public class.
func New(major uint16, name, super string) *Class { return &Class{writer.New(major, name, super)} }

// U2 encodes each value as two bytes.
func U2[T ~int | ~uint16](values ...T) []byte { return writer.U2(values...) }
