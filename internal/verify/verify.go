// Package verify works out what bytecode does to the types in its frame.
//
// One abstract interpreter, the machine, gives each instruction its effect on a
// frame of verification types. Two drivers run it: the type checker, which takes
// one pass guided by a StackMapTable (JVMS 4.10.1), and type inference, which
// iterates to a fixed point (JVMS 4.10.2). [Class] uses them to verify. Run with
// no class hierarchy, the machine checks nothing and all references look alike,
// which is how [MapReferences] and [InlineSubroutines] use it.
//
// Inference analyses a subroutine once for each chain of calls that reaches it.
// Those are exactly the copies that InlineSubroutines writes out, so the code
// that is compiled is the code that was verified.
package verify

import "github.com/cortadovm/cortado/internal/classfile"

// ClassID identifies a loaded class to a [Hierarchy]. Zero means no class.
// Classes of one name from different loaders have different IDs.
type ClassID uint64

// Hierarchy answers questions about the classes that one class mentions.
type Hierarchy interface {
	// Self returns the class being verified.
	Self() ClassID
	// Load loads a class or interface, never an array, through Self's loader,
	// without linking it. [Class] returns its errors untouched.
	Load(name string) (ClassID, error)
	// Name returns a class's internal name. A hidden class's differs from the one in its file.
	Name(class ClassID) string
	// Super returns a class's superclass, or 0 for java/lang/Object.
	Super(class ClassID) ClassID
	// IsInterface reports whether a class is an interface.
	IsInterface(class ClassID) bool
	// Declared returns the flags of a field or method that the class itself
	// declares. A method's descriptor starts with a parenthesis.
	Declared(class ClassID, name, descriptor string) (classfile.Access, bool)
	// SamePackage reports whether a class is in Self's run-time package.
	SamePackage(class ClassID) bool
}

// Witness is a [Hierarchy] that wants to know where a value is used as an interface, which
// verification allows without looking. Methods are numbered as in the class file.
type Witness interface {
	Trusts(method, bci int, from, to string)
}

// Method is the code of a method and what is needed to interpret it.
type Method struct {
	Pool       classfile.Pool
	Code       classfile.Code
	Descriptor string
	Static     bool
}

// typeCheckedSince is the first version with stack maps, and the only one that
// may fall back on inference (JVMS 4.10).
const typeCheckedSince = 50

// Class verifies the methods of a class that has passed the format checks. An
// error is a [*classfile.Error], unless it came from env.
func Class(file *classfile.File, env Hierarchy) error {
	ts := newTypes(file, env, file.Major < typeCheckedSince)
	verifyMethods(ts)
	if file.Major != typeCheckedSince || ts.fault == nil || ts.final {
		return ts.err
	}
	retry := newTypes(file, env, true)
	if verifyMethods(retry); retry.fault != nil {
		// When both refuse the class, HotSpot gives the type checker's reason.
		retry.fault.Message = ts.fault.Message
	}
	return retry.err
}

// verifyMethods leaves the first fault in ts.err.
func verifyMethods(ts *types) {
	m := &machine{types: ts}
	file := ts.file
	var checker typeChecker
	witness, _ := ts.env.(Witness)
	for number, member := range file.Methods {
		if member.Code == 0 {
			continue
		}
		if witness != nil {
			ts.witness = func(from, to string) { witness.Trusts(number, m.bci, from, to) }
		}
		m.start(file.Pool.UTF8(member.Name), Method{
			Pool:       file.Pool,
			Code:       classfile.ReadCode(file.Data, member.Code),
			Descriptor: file.Pool.UTF8(member.Descriptor),
			Static:     member.Access.Has(classfile.AccStatic),
		})
		if ts.inferring {
			m.verifyByInference()
		} else {
			checker.check(m)
		}
		if m.failed() {
			return
		}
	}
}
