package facts

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Constant is a value that is known while compiling.
type Constant struct {
	Type   classfile.Kind
	Bits   uint64     // of a primitive, zero-extended
	Class  abi.Offset // of an object; zero for null
	Number int        // names an object
}

// constant reads and records a constant. With unlessZero, a zero or null is not one.
func (r *Recorder) constant(f Fact, unlessZero bool) (Constant, bool) {
	if !r.mayRecord(&f) {
		return Constant{}, false
	}
	var ready bool
	var mirrored uint64
	r.Hold(func() {
		if f.Bits, ready = r.world.read(r.facts, &f); f.Type != classfile.Reference || f.Bits == 0 {
			return
		}
		f.Answer, f.Bits = r.world.classOf(abi.Ref(f.Bits)), 0
		if f.Kind != Mirror && f.Kind != Target && r.Class(f.Answer).Name() == "java/lang/Class" {
			path := append(r.facts, f)
			mirrored, _ = r.world.read(path, &Fact{Kind: Member, Type: classfile.Int, Subject: abi.Offset(len(r.facts)), Detail: uint32(r.Library().MirrorClass)})
		}
	})
	if !ready || unlessZero && f.Bits == 0 && f.Answer == 0 || r.isProgramsData(&f) {
		return Constant{}, false
	}
	c := Constant{Type: f.Type, Bits: f.Bits, Class: f.Answer, Number: r.record(f)}
	if f.Kind == Target && r.Root(c.Number) == 0 {
		return c, false
	}
	// All the ways to a mirror give one constant, so that they can be told to be the same.
	if mirrored != 0 {
		if mirror, ok := r.Mirror(r.Mention(abi.Offset(mirrored))); ok {
			r.record(Fact{Kind: Same, Subject: abi.Offset(c.Number), Detail: uint32(mirror.Number)})
			return mirror, true
		}
	}
	return c, true
}

// Root returns where code can load a constant object from, or zero if there is no room for that.
func (r *Recorder) Root(number int) abi.Offset {
	f := &r.facts[number]
	if f.Kind < Appendix {
		return r.world.place(f)
	}
	if f.Root == 0 {
		f.Root = r.NewRoot(r.method)
	}
	return f.Root
}

// Mirror returns a class's java.lang.Class, if it has been made.
func (r *Recorder) Mirror(c *Class) (Constant, bool) {
	return r.constant(Fact{Kind: Mirror, Type: classfile.Reference, Subject: c.Self}, true)
}

// Mirrored returns the class that a constant object is the mirror of, or nil.
func (r *Recorder) Mirrored(number int) *Class {
	if f := &r.facts[number]; f.Kind == Mirror {
		return r.Class(f.Subject)
	}
	return nil
}

// Literal returns a string, method type, method handle or dynamic constant, if it has been resolved.
// A string need not have been.
func (r *Recorder) Literal(c *Class, index classfile.Index) (Constant, bool) {
	kind := c.Pool().ConstantKind(index).OnStack()
	if c.Pool().Tag(index) == classfile.TagString {
		class := r.world.Loaders.StringClass().Self
		number := r.record(Fact{Kind: Literal, Type: kind, Subject: c.Self, Detail: uint32(index), Answer: class})
		return Constant{Type: kind, Class: class, Number: number}, true
	}
	return r.constant(Fact{Kind: Literal, Type: kind, Subject: c.Self, Detail: uint32(index)}, kind == classfile.Reference)
}

// Appendix returns the extra argument of a linked dynamic call site.
func (r *Recorder) Appendix(m *Method, at abi.Offset) (Constant, bool) {
	return r.constant(Fact{Kind: Appendix, Type: classfile.Reference, Subject: m.Self, Detail: uint32(at)}, false)
}

// StaticValue returns the value of a static field, if it will never change.
func (r *Recorder) StaticValue(field *Field) (Constant, bool) {
	class, stable := field.Class(), field.Traits.Has(methodarea.Stable)
	// JLS 17.5.4: System.in, out and err are write-protected, not final.
	final := field.IsFinal() && class.Name() != "java/lang/System"
	if !final && !stable || !r.IsInitialised(class) {
		return Constant{}, false
	}
	return r.constant(Fact{Kind: Static, Type: field.Kind, Subject: field.Self}, !final)
}

// IsTrustedFinal reports whether nothing, not even reflection, changes an instance field after construction.
func (r *Recorder) IsTrustedFinal(field *Field) bool {
	class := field.Class()
	switch {
	case !field.IsFinal():
		return false
	case class.IsHidden() || class.Super() != nil && class.Super().Name() == "java/lang/Record":
		return true
	case !r.world.Loaders.IsBoot(class):
		return false
	}
	switch class.Package() {
	case "java/lang", "java/lang/invoke", "sun/invoke", "java/lang/reflect", "jdk/internal/reflect",
		"java/lang/foreign", "jdk/internal/foreign", "jdk/internal/foreign/layout":
		return !isCallSiteTarget(field)
	}
	return class.Package() == "java/util/concurrent/atomic" && strings.Contains(class.Name(), "FieldUpdater$")
}

func isCallSiteTarget(field *Field) bool {
	return field.Class().Name() == "java/lang/invoke/CallSite" && field.Name() == "target"
}

// FieldValue returns the value of a constant object's field, if it will never change without the code being discarded.
func (r *Recorder) FieldValue(object int, field *Field) (Constant, bool) {
	f := Fact{Kind: Member, Type: field.Kind, Subject: abi.Offset(object), Detail: field.Offset}
	switch {
	case !r.Class(r.facts[object].Answer).IsSubtypeOf(field.Class()):
		return Constant{}, false
	case isCallSiteTarget(field):
		f.Kind = Target
		return r.constant(f, true)
	case field.Traits.Has(methodarea.Stable):
		return r.constant(f, true)
	case r.IsTrustedFinal(field):
		return r.constant(f, false)
	}
	return Constant{}, false
}

// Member returns what a constant object holds at an offset, unless it is zero or null. The
// caller knows that any value that it has had will do.
func (r *Recorder) Member(object int, offset int32, kind classfile.Kind) (Constant, bool) {
	return r.constant(Fact{Kind: Member, Type: kind, Subject: abi.Offset(object), Detail: uint32(offset)}, true)
}

// AreSame reports whether two constant objects are one.
func (r *Recorder) AreSame(a, b int) (same bool) {
	x, y := &r.facts[a], &r.facts[b]
	if a == b || x.Answer != y.Answer || x.Kind == Mirror && y.Kind == Mirror {
		return a == b
	}
	f := Fact{Kind: Distinct, Subject: abi.Offset(min(a, b)), Detail: uint32(max(a, b))}
	if x.Kind == Literal && y.Kind == Literal && r.isString(x) && r.isString(y) {
		return r.stringOf(x) == r.stringOf(y)
	}
	if r.Hold(func() { same = r.world.object(r.facts, a) == r.world.object(r.facts, b) }); same {
		f.Kind = Same
	}
	r.record(f)
	return same
}

func (r *Recorder) isString(literal *Fact) bool {
	return r.Class(literal.Subject).Pool().Tag(classfile.Index(literal.Detail)) == classfile.TagString
}

func (r *Recorder) stringOf(literal *Fact) string {
	return r.Class(literal.Subject).Pool().StringValue(classfile.Index(literal.Detail))
}
