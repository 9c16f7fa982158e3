package facts

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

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
	case f.Kind == Member && w.Area.Class(before[f.Subject].Answer).Name() != "java/lang/invoke/MemberName":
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

func (r *Recorder) profileOf(m *Method) []byte {
	cells, known := r.profiles[m.Self]
	if !known {
		cells = r.Profile(m)
		r.profiles[m.Self] = cells
	}
	return cells
}
