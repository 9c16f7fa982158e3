package verify

import (
	"fmt"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
)

// types names the reference types that one class's methods use. A nil *types
// knows no classes: it calls every reference null, which is assignable to all.
type types struct {
	file      *classfile.File
	env       Hierarchy
	inferring bool                  // the rules and wording for class files without stack maps apply
	witness   func(from, to string) // nil unless env is a Witness

	classes []class
	byName  map[string]vtype
	// byIndex caches by pool index: a Class entry's type, or for a member
	// reference one more than its position in signatures.
	byIndex    []vtype
	signatures []signature
	params     []vtype
	self       vtype
	superNames []string // of self, once needed

	err   error            // the first error; once it is set, nothing more is loaded
	fault *classfile.Error // err, unless that came from env
	final bool             // err rules out a second try by inference
}

type class struct {
	name string
	id   ClassID // 0 until loaded
}

// object is java/lang/Object, the first class of every table.
const object = tagClass

// signature is a descriptor as types. A field has only a result.
type signature struct {
	params []vtype // one for each parameter, however wide
	result vtype   // top for void
}

func newTypes(file *classfile.File, env Hierarchy, inferring bool) *types {
	expected := file.Pool.Len()/12 + 4
	ts := &types{
		file:       file,
		env:        env,
		inferring:  inferring,
		classes:    make([]class, 0, expected),
		byName:     make(map[string]vtype, expected),
		byIndex:    make([]vtype, file.Pool.Len()),
		signatures: make([]signature, 0, 2*expected),
		params:     make([]vtype, 0, 4*expected),
	}
	ts.named("java/lang/Object")
	if name := env.Name(env.Self()); name == file.Name() {
		ts.self = ts.named(name)
	} else {
		// Only this_class means a hidden class. Anywhere else, its name means some other class.
		ts.self = ts.add(class{name: name})
	}
	ts.classes[ts.self.payload()].id, ts.byIndex[file.This] = env.Self(), ts.self
	return ts
}

// named returns the type of a class or interface.
func (ts *types) named(name string) vtype {
	if ts == nil {
		return null
	}
	t, ok := ts.byName[name]
	if !ok {
		t = ts.add(class{name: name})
		ts.byName[name] = t
	}
	return t
}

func (ts *types) add(c class) vtype {
	if len(ts.classes) > maxPayload {
		ts.fail(classfile.VerifyError, fmt.Sprintf("Class %s mentions more than %d classes", ts.file.Name(), maxPayload))
		return object
	}
	ts.classes = append(ts.classes, c)
	return tagged(tagClass, len(ts.classes)-1)
}

func (ts *types) fail(errorClass, message string) {
	if ts.err == nil {
		ts.fault = &classfile.Error{Class: errorClass, Message: message}
		ts.err = ts.fault
	}
}

// described returns the type that a field or return descriptor has in a frame.
func (ts *types) described(descriptor string) vtype {
	if kind := classfile.KindOf(descriptor); kind != classfile.Reference {
		return primitiveType(kind)
	}
	if ts == nil {
		return null
	}
	dimensions := classfile.Dimensions(descriptor)
	element := descriptor[dimensions:]
	if element[0] != 'L' {
		return primitiveArray(classfile.KindOf(element), dimensions)
	}
	return ts.named(classfile.ClassNameOf(element)) + vtype(dimensions)*dimension
}

// classAt returns the type that a Class entry names.
func (ts *types) classAt(i classfile.Index) vtype {
	if ts == nil {
		return null
	}
	if ts.byIndex[i] == top {
		if name := ts.file.Pool.ClassName(i); name[0] == '[' {
			ts.byIndex[i] = ts.described(name)
		} else {
			ts.byIndex[i] = ts.named(name)
		}
	}
	return ts.byIndex[i]
}

// caught returns the type of the exception that a handler starts with.
func (ts *types) caught(h classfile.Handler) vtype {
	if h.CatchType == 0 {
		return ts.named("java/lang/Throwable")
	}
	return ts.classAt(h.CatchType)
}

// parse returns the types in a field or method descriptor, appending the parameters to buffer.
func (ts *types) parse(descriptor string, buffer []vtype) (signature, []vtype) {
	first, at := len(buffer), 0
	if descriptor[0] == '(' {
		for at = 1; descriptor[at] != ')'; {
			end := classfile.FieldEnd(descriptor, at)
			buffer = append(buffer, ts.described(descriptor[at:end]))
			at = end
		}
		at++
	}
	return signature{buffer[first:], ts.described(descriptor[at:])}, buffer
}

// signatureAt returns the types in the descriptor of a member reference or call site.
func (ts *types) signatureAt(i classfile.Index) signature {
	if ts.byIndex[i] == 0 {
		var s signature
		s, ts.params = ts.parse(ts.file.Pool.Descriptor(i), ts.params)
		ts.signatures = append(ts.signatures, s)
		ts.byIndex[i] = vtype(len(ts.signatures))
	}
	return ts.signatures[ts.byIndex[i]-1]
}

// name returns the name of a class type, or of an array type's element class.
func (ts *types) name(t vtype) string { return ts.classes[t.payload()].name }

// spell returns a type as the details of a VerifyError show it.
func (ts *types) spell(t vtype) string {
	brackets := strings.Repeat("[", t.dimensions())
	switch t.tag() {
	case tagUninitialised:
		return fmt.Sprintf("uninitialized %d", t.payload())
	case tagPrimitiveArray:
		return fmt.Sprintf("'%s%c'", brackets, t.payload())
	case tagClass:
		if t.isArray() {
			return "'" + brackets + "L" + ts.name(t) + ";'"
		}
		return "'" + ts.name(t) + "'"
	}
	return [...]string{
		top: "top", intType: "integer", floatType: "float", longType: "long", longHigh: "long_2nd",
		doubleType: "double", doubleHigh: "double_2nd", tagReturnAddress: "returnAddress",
		uninitialisedThis: "uninitializedThis", null: "null",
	}[t.tag()]
}
