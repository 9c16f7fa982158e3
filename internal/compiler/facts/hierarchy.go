package facts

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// The answers in this file follow from class structures alone.

// IsSubtype applies the rules of checkcast.
func (r *Recorder) IsSubtype(sub, super abi.Offset) bool {
	return r.Class(sub).IsSubtypeOf(r.Class(super))
}

// IsInterface reports whether a class is an interface.
func (r *Recorder) IsInterface(class abi.Offset) bool { return r.Class(class).IsInterface() }

// IsPrimary reports whether a test against the class is one comparison.
func (r *Recorder) IsPrimary(class abi.Offset) bool { return r.Class(class).IsPrimary() }

// IsFinal reports whether a class can have no proper subtype.
func (r *Recorder) IsFinal(class abi.Offset) bool {
	element := r.Class(class).Element()
	return element.IsPrimitive() || element.Access.Has(classfile.AccFinal)
}

// AreDisjoint reports whether no object can be an instance of both.
func (r *Recorder) AreDisjoint(a, b abi.Offset) bool {
	x, y := r.Class(a), r.Class(b)
	return !x.IsSubtypeOf(y) && !y.IsSubtypeOf(x) && !x.Element().IsInterface() && !y.Element().IsInterface()
}

// CommonSuper returns a supertype of both, or zero if it finds none below Object.
func (r *Recorder) CommonSuper(a, b abi.Offset) abi.Offset {
	if r.IsSubtype(a, b) {
		return b
	}
	for c := r.Class(a); c != nil && c.Super() != nil; c = c.Super() {
		if r.Class(b).IsSubtypeOf(c) {
			return c.Self
		}
	}
	return 0
}
