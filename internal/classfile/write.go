package classfile

import (
	"encoding/binary"
	"slices"
)

// Writer builds the small classes that Cortado generates. It checks nothing.
type Writer struct {
	pool            []byte
	indices         map[string]Index
	fields, methods [][]byte
}

// Body is the code of a method that has no branches and no handlers.
type Body struct {
	MaxStack, MaxLocals uint16
	Bytecode            []byte
}

func appendU2[T ~uint16 | ~int](data []byte, values ...T) []byte {
	for _, v := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(v))
	}
	return data
}

func appendSized(data, contents []byte) []byte {
	return append(binary.BigEndian.AppendUint32(data, uint32(len(contents))), contents...)
}

func (w *Writer) constant(entry []byte) Index {
	index, ok := w.indices[string(entry)]
	if !ok {
		if w.indices == nil {
			w.indices = map[string]Index{}
		}
		index = Index(len(w.indices) + 1)
		w.indices[string(entry)], w.pool = index, append(w.pool, entry...)
	}
	return index
}

func (w *Writer) utf8(text string) Index {
	return w.constant(append(appendU2([]byte{byte(TagUtf8)}, len(text)), text...))
}

// ClassRef returns the Class constant for an internal name.
func (w *Writer) ClassRef(name string) Index {
	return w.constant(appendU2([]byte{byte(TagClass)}, w.utf8(name)))
}

func (w *Writer) member(access Access, name, descriptor string, attributes int) []byte {
	return appendU2(nil, Index(access), w.utf8(name), w.utf8(descriptor), Index(attributes))
}

// Field adds a field.
func (w *Writer) Field(access Access, name, descriptor string) {
	w.fields = append(w.fields, w.member(access, name, descriptor, 0))
}

// Method adds a method. A native or abstract one has no body.
func (w *Writer) Method(access Access, name, descriptor string, body *Body) {
	if body == nil {
		w.methods = append(w.methods, w.member(access, name, descriptor, 0))
		return
	}
	code := appendU2(appendSized(appendU2(nil, body.MaxStack, body.MaxLocals), body.Bytecode), 0, 0)
	w.methods = append(w.methods, appendSized(appendU2(w.member(access, name, descriptor, 1), w.utf8(AttrCode)), code))
}

// Class returns the class file.
func (w *Writer) Class(major uint16, access Access, name, super string, interfaces []string) []byte {
	types := appendU2(nil, Index(access), w.ClassRef(name), w.ClassRef(super), Index(len(interfaces)))
	for _, implemented := range interfaces {
		types = appendU2(types, w.ClassRef(implemented))
	}
	header := appendU2(nil, 0xcafe, 0xbabe, 0, int(major), len(w.indices)+1)
	return slices.Concat(header, w.pool, types,
		appendU2(nil, len(w.fields)), slices.Concat(w.fields...), appendU2(nil, len(w.methods)), slices.Concat(w.methods...), appendU2(nil, 0))
}
