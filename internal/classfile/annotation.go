package classfile

import "iter"

// Annotation is one annotation on a class or member.
type Annotation struct {
	Type     string // a field descriptor, such as "Ljdk/internal/vm/annotation/Stable;"
	Elements []byte // num_element_value_pairs and the pairs
}

// Annotations yields the annotations in the body of a RuntimeVisibleAnnotations
// attribute. Format checks do not cover that body (JVMS 4.8), so the sequence
// ends where it is malformed.
func (p Pool) Annotations(body []byte) iter.Seq[Annotation] {
	return func(yield func(Annotation) bool) {
		if len(body) < 2 {
			return
		}
		rest := body[2:]
		for range u2(body, 0) {
			after := skipAnnotation(rest, 0)
			if after == nil || p.Tag(indexAt(rest, 0)) != TagUtf8 {
				return
			}
			if !yield(Annotation{p.UTF8(indexAt(rest, 0)), rest[2 : len(rest)-len(after)]}) {
				return
			}
			rest = after
		}
	}
}

// AnnotationTypes yields the type descriptors of the run-time visible annotations in a list of attributes.
func (p Pool) AnnotationTypes(a Attributes) iter.Seq[string] {
	return func(yield func(string) bool) {
		body, _ := p.Attribute(a, AttrRuntimeVisibleAnnotations)
		for annotation := range p.Annotations(body) {
			if !yield(annotation.Type) {
				return
			}
		}
	}
}

// maxAnnotationDepth bounds recursion. Source nests as deep as its annotation types do: a few levels.
const maxAnnotationDepth = 256

// skipAnnotation returns what follows the annotation at the start of b, or nil if it is malformed.
func skipAnnotation(b []byte, depth int) []byte {
	if len(b) < 4 {
		return nil
	}
	pairs := u2(b, 2)
	for b = b[4:]; pairs > 0 && b != nil; pairs-- {
		b = skipElementValue(drop(b, 2), depth+1)
	}
	return b
}

func skipElementValue(b []byte, depth int) []byte {
	if len(b) < 3 || depth > maxAnnotationDepth {
		return nil
	}
	switch b[0] {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		return b[3:]
	case 'e':
		return drop(b, 5)
	case '@':
		return skipAnnotation(b[1:], depth)
	case '[':
		values := u2(b, 1)
		for b = b[3:]; values > 0 && b != nil; values-- {
			b = skipElementValue(b, depth+1)
		}
		return b
	}
	return nil
}

func drop(b []byte, n int) []byte {
	if len(b) < n {
		return nil
	}
	return b[n:]
}
