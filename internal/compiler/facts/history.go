package facts

import (
	"math/bits"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

const memberName = "java/lang/invoke/MemberName"

// History is what is known of earlier runs.
type History interface {
	// Profile returns a copy of a method's profile, with that of earlier runs added, or nil if it
	// has never run. A run that starts on optimised code has little profile of its own.
	Profile(m *Method) []byte
	// Varies reports whether a variable has been seen to have another value in another run.
	Varies(v Variable) bool
}

// Variable is a static field, or a field in all the instances of a class.
type Variable uint32

// VariableOf returns the primitive variable that a fact reads, or zero. before has the facts
// that come before it.
func (w *World) VariableOf(before []Fact, f *Fact) Variable {
	switch {
	case f.Type == classfile.Reference:
	case f.Kind == Static:
		return Variable(f.Subject)
	case f.Kind == Member && w.Area.Class(before[f.Subject].Answer).Name() != memberName:
		return Variable(before[f.Subject].Answer) + Variable(min(f.Detail, abi.ClassVTable))
	}
	return 0
}

// mayRecord reports whether code that has a constant's value is fit to be saved. The value must
// be likely to recur, and must not be part of a string.
func (r *Recorder) mayRecord(f *Fact) bool {
	if f.Kind == Member && f.Detail >= abi.ArrayData && r.Class(r.facts[f.Subject].Answer).Name() == "[B" {
		return false
	}
	v := r.world.VariableOf(r.facts, f)
	return v == 0 || !r.Varies(v)
}

// isProgramsData reports whether a number that a program keeps in a static field, or in an object
// reached from one, could be a key or the like. Code is saved, so it loads those. It still has
// flags, sizes and masks as constants, which are the ones that pay.
func (r *Recorder) isProgramsData(f *Fact) bool {
	const small, fewEdges = 1 << 20, 6
	if f.Bits < small || bits.OnesCount64(f.Bits^f.Bits>>1) <= fewEdges {
		return false
	}
	if f.Kind == Member {
		holder := r.Class(r.facts[f.Subject].Answer)
		if holder.IsArray() && f.Detail < abi.ArrayData || holder.Name() == memberName {
			return false
		}
	}
	for f.Kind == Member || f.Kind == Target {
		f = &r.facts[f.Subject]
	}
	return f.Kind == Static && !r.Field(f.Subject).Class().Trusted
}

func (r *Recorder) profileOf(m *Method) []byte {
	cells, known := r.profiles[m.Self]
	if !known {
		cells = r.Profile(m)
		r.profiles[m.Self] = cells
	}
	return cells
}
