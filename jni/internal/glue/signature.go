package glue

import (
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm"
)

// Role says what a parameter on the Java side is to C.
type Role uint8

// The roles.
const (
	InRegister Role = iota
	OnStack
	Target        // the function's address
	ReturnBuffer  // the address where a result in several registers is put together
	CapturedState // the address where errno is copied
	// HeapOffset follows a reference, which may be null. Their sum is the address to pass.
	HeapOffset
)

// Place is where C has a value.
type Place struct {
	Role     Role
	Register asm.Reg
	Offset   int32 // from the first argument on the stack
}

// Parameter is a parameter on the Java side.
type Parameter struct {
	Kind classfile.Kind
	Place
}

// Signature describes a call between Java and C, in either direction.
type Signature struct {
	Parameters []Parameter
	Result     classfile.Kind
	// Returned has the registers of a result that goes through a return buffer.
	Returned []asm.Reg
	// Critical calls are short and never call Java, so the thread stays running.
	Critical bool
}

// assigner places scalar parameters.
type assigner struct {
	ints, floats int
	stack        int32
}

func (a *assigner) next(kind classfile.Kind) Parameter {
	switch ints := intArgs(); {
	case isFloat(kind) && a.floats < floatArgs:
		a.floats++
		return Parameter{kind, Place{Register: asm.FirstVector + asm.Reg(a.floats-1)}}
	case !isFloat(kind) && a.ints < len(ints):
		a.ints++
		return Parameter{kind, Place{Register: ints[a.ints-1]}}
	}
	a.stack += 8
	return Parameter{kind, Place{Role: OnStack, Offset: a.stack - 8}}
}

func isFloat(kind classfile.Kind) bool { return kind == classfile.Float || kind == classfile.Double }

// signatureOf returns how JNI calls a method. The first parameter is its receiver or its class.
func signatureOf(m *vm.Method) Signature {
	places := assigner{ints: 1} // after the JNIEnv*
	s := Signature{Parameters: []Parameter{places.next(classfile.Reference)}, Result: m.Result}
	for parameter := range classfile.Params(m.Descriptor()) {
		s.Parameters = append(s.Parameters, places.next(classfile.KindOf(parameter)))
	}
	return s
}

// WordSignature takes a function's address and a number of words, and returns a word.
func WordSignature(words int) Signature {
	s := Signature{Parameters: []Parameter{{classfile.Long, Place{Role: Target}}}, Result: classfile.Long}
	var places assigner
	for range words {
		s.Parameters = append(s.Parameters, places.next(classfile.Long))
	}
	return s
}

// find returns the index of the parameter with a role, or -1.
func (s *Signature) find(role Role) int {
	return slices.IndexFunc(s.Parameters, func(p Parameter) bool { return p.Role == role })
}

// eachReturned yields each register of a return buffer with its offset and its width there.
func (s *Signature) eachReturned(do func(r asm.Reg, offset int32, w asm.Width)) {
	var offset int32
	for _, r := range s.Returned {
		w := asm.W64
		if r.IsVector() {
			w = asm.W128
		}
		do(r, offset, w)
		offset += w.Bytes()
	}
}

// Key returns a string that only equal signatures share.
func (s *Signature) Key() string { return fmt.Sprint(*s) }
