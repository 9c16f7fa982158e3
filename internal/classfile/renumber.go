package classfile

import (
	"encoding/binary"
	"slices"
)

// RenumberAnnotations returns a copy of the body of an attribute that holds annotations, with each
// constant's index replaced. Where the body is malformed, the rest is left for its reader to refuse.
func RenumberAnnotations(attribute string, body []byte, renumber func(Index) Index) []byte {
	copied := slices.Clone(body)
	r := renumberer{copied, renumber}
	switch attribute {
	case AttrAnnotationDefault:
		r.elementValue(0)
	case AttrRuntimeVisibleParameterAnnotations:
		r.repeat(r.take(1), func() { r.repeat(r.take(2), func() { r.annotation(0) }) })
	case AttrRuntimeVisibleTypeAnnotations:
		r.repeat(r.take(2), func() {
			r.skipTarget()
			r.annotation(0)
		})
	default:
		r.repeat(r.take(2), func() { r.annotation(0) })
	}
	return copied
}

type renumberer struct {
	rest     []byte // empty after a fault
	renumber func(Index) Index
}

// take reads a number of one or two bytes.
func (r *renumberer) take(size int) (n int) {
	for _, b := range r.rest[:min(size, len(r.rest))] {
		n = n<<8 | int(b)
	}
	r.rest = drop(r.rest, size)
	return n
}

func (r *renumberer) repeat(count int, read func()) {
	for ; count > 0 && len(r.rest) > 0; count-- {
		read()
	}
}

func (r *renumberer) constant() {
	if len(r.rest) >= 2 {
		binary.BigEndian.PutUint16(r.rest, uint16(r.renumber(indexAt(r.rest, 0))))
	}
	r.rest = drop(r.rest, 2)
}

func (r *renumberer) annotation(depth int) {
	r.constant()
	r.repeat(r.take(2), func() {
		r.constant()
		r.elementValue(depth + 1)
	})
}

func (r *renumberer) elementValue(depth int) {
	if depth > maxAnnotationDepth {
		r.rest = nil
	}
	switch r.take(1) {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		r.constant()
	case 'e':
		r.constant()
		r.constant()
	case '@':
		r.annotation(depth)
	case '[':
		r.repeat(r.take(2), func() { r.elementValue(depth + 1) })
	default:
		r.rest = nil
	}
}

// skipTarget passes over a type annotation's target_info and type_path (JVMS 4.7.20).
func (r *renumberer) skipTarget() {
	var size int
	switch target := r.take(1); {
	case target == 0x00, target == 0x01, target == 0x16:
		size = 1
	case target >= 0x13 && target <= 0x15:
	case target == 0x40, target == 0x41:
		size = 6 * r.take(2)
	case target >= 0x47:
		size = 3
	default:
		size = 2
	}
	r.rest = drop(r.rest, size)
	steps := r.take(1)
	r.rest = drop(r.rest, 2*steps)
}
