// Package writer builds class files. It checks nothing.
package writer

import (
	"encoding/binary"
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// File is a class file under construction.
type File struct {
	Minor, Major uint16
	Access       cf.Access
	This, Super  cf.Index
	Interfaces   []cf.Index
	Attributes   [][]byte // from [File.Attribute]

	pool            []byte
	indices         map[string]cf.Index
	next            cf.Index
	fields, methods [][]byte
}

// New starts a public class.
func New(major uint16, name, super string) *File {
	c := &File{Major: major, Access: cf.AccPublic | cf.AccSuper, indices: map[string]cf.Index{}, next: 1}
	c.This, c.Super = c.Class(name), c.Class(super)
	return c
}

// U2 encodes each value as two bytes.
func U2[T ~int | ~uint16](values ...T) []byte {
	var b []byte
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

// U4 encodes a value as four bytes.
func U4(v int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(v)) }

// List encodes items after their count.
func List(items [][]byte) []byte { return append(U2(len(items)), slices.Concat(items...)...) }

// Constant returns the entry with the given tag and contents, adding it if it is new.
func (c *File) Constant(tag cf.Tag, contents []byte) cf.Index {
	entry := append([]byte{byte(tag)}, contents...)
	i, ok := c.indices[string(entry)]
	if !ok {
		i = c.next
		c.indices[string(entry)], c.pool = i, append(c.pool, entry...)
		if c.next++; tag == cf.TagLong || tag == cf.TagDouble {
			c.next++
		}
	}
	return i
}

// UTF8 returns a Utf8 entry.
func (c *File) UTF8(s string) cf.Index { return c.Constant(cf.TagUtf8, append(U2(len(s)), s...)) }

// Class returns a Class entry.
func (c *File) Class(name string) cf.Index { return c.Constant(cf.TagClass, U2(c.UTF8(name))) }

// Member returns a Fieldref, Methodref or InterfaceMethodref entry.
func (c *File) Member(tag cf.Tag, class, name, descriptor string) cf.Index {
	return c.Constant(tag, U2(c.Class(class), c.Constant(cf.TagNameAndType, U2(c.UTF8(name), c.UTF8(descriptor)))))
}

// Attribute encodes an attribute.
func (c *File) Attribute(name string, body []byte) []byte {
	return slices.Concat(U2(c.UTF8(name)), U4(len(body)), body)
}

// CodeAttribute encodes the code of a method that has no handlers and no stack map frames.
func (c *File) CodeAttribute(maxStack, maxLocals int, bytecode []byte) []byte {
	return c.Attribute(cf.AttrCode, slices.Concat(U2(maxStack, maxLocals), U4(len(bytecode)), bytecode, U2(0, 0)))
}

// Field adds a field.
func (c *File) Field(access cf.Access, name, descriptor string, attributes ...[]byte) {
	c.fields = append(c.fields, c.member(access, name, descriptor, attributes))
}

// Method adds a method.
func (c *File) Method(access cf.Access, name, descriptor string, attributes ...[]byte) {
	c.methods = append(c.methods, c.member(access, name, descriptor, attributes))
}

func (c *File) member(access cf.Access, name, descriptor string, attributes [][]byte) []byte {
	return slices.Concat(U2(access), U2(c.UTF8(name), c.UTF8(descriptor)), List(attributes))
}

// Bytes returns the class file.
func (c *File) Bytes() []byte {
	return slices.Concat(U4(0xcafebabe), U2(c.Minor, c.Major), U2(c.next), c.pool, U2(c.Access), U2(c.This, c.Super),
		U2(len(c.Interfaces)), U2(c.Interfaces...), List(c.fields), List(c.methods), List(c.Attributes))
}
