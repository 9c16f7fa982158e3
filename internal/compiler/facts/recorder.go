package facts

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// Runtime is what a [Recorder] needs of a running VM, from a goroutine that is not a Java thread.
type Runtime interface {
	// Hold runs a short function while no object moves and no class joins the hierarchy.
	Hold(func())
	// NewRoot returns a root that lives as long as a method's class, or zero if there is no room.
	NewRoot(m *Method) abi.Offset
	// Traps returns how often code has been discarded for a speculation at an instruction. For
	// abi.TrapHandler it says whether the handler that starts there has been entered.
	Traps(m *Method, bci int, reason abi.Trap) int
	// OptimisedSize returns the bytes of instructions in a method's optimised code, or zero.
	OptimisedSize(m *Method) int
}

// Recorder answers the questions of one compilation at a time.
type Recorder struct {
	Runtime
	History
	profiles map[abi.Offset][]byte // by method
	world    *World
	method   *Method
	facts    []Fact
	numbers  map[Fact]int
}

// NewRecorder returns a recorder for a VM.
func NewRecorder(world *World, runtime Runtime, history History) *Recorder {
	return &Recorder{Runtime: runtime, History: history, profiles: map[abi.Offset][]byte{}, world: world, numbers: map[Fact]int{}}
}

// Begin starts on a method.
func (r *Recorder) Begin(m *Method) {
	r.method, r.facts = m, r.facts[:0]
	clear(r.numbers)
	clear(r.profiles)
	if r.world.Redefinable.Load() {
		r.record(Fact{Kind: Current, Subject: m.Self})
	}
}

// Facts returns what has been recorded since Begin.
func (r *Recorder) Facts() []Fact { return r.facts }

func (r *Recorder) record(f Fact) int {
	number, known := r.numbers[f]
	if !known {
		number, r.facts = len(r.facts), append(r.facts, f)
		r.numbers[f] = number
	}
	return number
}

// Library returns the VM's knowledge of the class library, which is the same in every run.
func (r *Recorder) Library() *abi.Library { return r.world.Library }

// Class views a class structure; zero gives nil.
func (r *Recorder) Class(at abi.Offset) *Class { return r.world.Area.Class(at) }

// Method views a method structure; zero gives nil.
func (r *Recorder) Method(at abi.Offset) *Method { return r.world.Area.Method(at) }

// Field views a field structure; zero gives nil.
func (r *Recorder) Field(at abi.Offset) *Field { return r.world.Area.Field(at) }

// Mention views a class that a profile gave, and notes that the code may refer to it.
func (r *Recorder) Mention(at abi.Offset) *Class {
	c := r.Class(at)
	if c != nil && c.Element().Flags&abi.ClassUnloadable != 0 {
		r.record(Fact{Kind: Mentions, Subject: at})
	}
	return c
}

// Cells views the cells at a place in a method's profile, or returns nil if it has never run.
func Cells[T any](r *Recorder, m *Method, at abi.Offset) *T {
	if cells := r.profileOf(m); cells != nil {
		return &region.Values[T](cells[at:])[0]
	}
	return nil
}

// HasRun reports whether a method has had baseline code, and so has a profile.
func (r *Recorder) HasRun(m *Method) bool { return r.profileOf(m) != nil }

// IsInitialised reports whether a class's initialisation has succeeded.
func (r *Recorder) IsInitialised(c *Class) bool {
	if c.Stage() != methodarea.Initialised {
		return false
	}
	if loaded, known := r.numbers[Fact{Kind: Loaded, Subject: c.Self}]; known {
		r.facts[loaded].Kind = Initialised // which says more
	} else {
		r.numbers[Fact{Kind: Loaded, Subject: c.Self}] = r.record(Fact{Kind: Initialised, Subject: c.Self})
	}
	return true
}

// recordName records that a name in one class means another. Within the bootstrap loader it can mean nothing else.
func (r *Recorder) recordName(from, to *Class, f Fact) {
	if loaders := r.world.Loaders; loaders.IsBoot(from) && loaders.IsBoot(to) {
		f = Fact{Kind: Loaded, Subject: to.Self}
	}
	if from != to {
		r.record(f)
	}
}

// ResolveClass returns what a Class constant resolves to, or nil if that would take loading.
func (r *Recorder) ResolveClass(from *Class, index classfile.Index) *Class {
	c := r.Class(load(&from.ClassLink(index).Resolved))
	if c == nil {
		r.Hold(func() { c = r.Class(r.world.resolution(from, index)) })
	}
	if c != nil {
		r.recordName(from, c, Fact{Kind: Resolves, Subject: from.Self, Detail: uint32(index), Answer: c.Self})
	}
	return c
}

// Named returns the class that a name, such as one in a descriptor, means in a class, or nil.
func (r *Recorder) Named(from *Class, name string) (c *Class) {
	if r.Hold(func() { c = r.world.Loaders.Mapped(from, name) }); c != nil {
		r.recordName(from, c, Fact{Kind: Names, Subject: from.Self, Answer: c.Self})
	}
	return c
}

// ArrayOf returns the class of arrays of c, or nil if it has not been made.
func (r *Recorder) ArrayOf(c *Class) *Class {
	array := c.ArrayType()
	if array != nil {
		r.record(Fact{Kind: Loaded, Subject: array.Self})
	}
	return array
}

func signatureOf(from *Class, member classfile.Index) methodarea.Signature {
	_, name, descriptor := from.Pool().MemberRef(member)
	return methodarea.Sign(name, descriptor)
}

// resolveHolder records the class of a member reference. Lookup in that class always finds the same member.
func (r *Recorder) resolveHolder(from *Class, index classfile.Index) *Class {
	class, _ := from.Pool().Operands(index)
	return r.ResolveClass(from, class)
}

// ResolveField returns the field that a Fieldref resolves to, or nil if that is not known.
func (r *Recorder) ResolveField(from *Class, index classfile.Index) *Field {
	field, named := r.Field(load(&from.FieldLink(index).Resolved)), r.resolveHolder(from, index)
	if named == nil {
		return nil
	}
	if field == nil {
		r.Hold(func() { field = r.world.Loaders.Field(from, named, signatureOf(from, index)) })
	}
	if field != nil {
		r.recordLink(from, index, field.Class(), field.Access)
	}
	return field
}

// ResolveMethod returns the method that a reference resolves to, and the class that it names; or nils.
func (r *Recorder) ResolveMethod(from *Class, index classfile.Index) (*Method, *Class) {
	m, named := r.Method(load(&from.MethodLink(index).Resolved)), r.resolveHolder(from, index)
	if named == nil || (from.Pool().Tag(index) == classfile.TagInterfaceMethodref) != named.IsInterface() {
		return nil, nil
	}
	if m == nil {
		r.Hold(func() { m = r.world.Loaders.Method(from, named, signatureOf(from, index)) })
	}
	if m != nil {
		r.recordLink(from, index, m.Class(), m.Access)
	}
	return m, named
}

// ResolveSpecial returns the method that invokespecial runs, or nil if that is not known.
func (r *Recorder) ResolveSpecial(from *Class, index classfile.Index) *Method {
	resolved, named := r.ResolveMethod(from, index)
	if resolved == nil {
		return nil
	}
	if cells := load(&from.MethodLink(index).Special); cells != 0 {
		return r.world.Area.MethodOfCells(cells)
	}
	// In these cases the selection of JVMS 6.5 finds what resolution did.
	plain := resolved.Class() == named && named == from.Original() || resolved.IsConstructor() ||
		named == from.Super() && !resolved.Class().IsInterface()
	if plain && !resolved.IsStatic() && !resolved.IsAbstract() {
		return resolved
	}
	return nil
}

// IsLeaf reports whether a class has no subclass.
func (r *Recorder) IsLeaf(c *Class) (leaf bool) {
	if c.IsAbstract() || c.IsArray() || c.Super() == nil {
		return false
	}
	if r.Hold(func() { leaf = isLeaf(c) }); leaf {
		r.record(Fact{Kind: Leaf, Subject: c.Self})
	}
	return leaf
}

// UniqueMethod returns the one method that a call can select on an instance of a class, or nil.
// The class is a subtype of the resolved method's.
func (r *Recorder) UniqueMethod(c *Class, resolved *Method) (only *Method) {
	several := c.IsInterface() || c.IsArray() || c.Super() == nil
	if !several {
		r.Hold(func() { only, several = selection(c, resolved) })
	}
	if several || only == nil || only.IsAbstract() {
		return nil
	}
	r.record(Fact{Kind: Unique, Subject: c.Self, Detail: uint32(resolved.Self), Answer: only.Self})
	return only
}

// Implementor returns the class that so far every implementor of an interface extends, or nil.
// It is only a guess, which the code must test.
func (r *Recorder) Implementor(face *Class) (only *Class) {
	if r.Hold(func() { only, _ = face.Implementor() }); only != nil {
		r.Mention(only.Self)
	}
	return only
}

// SiteTarget returns the method that a dynamic call site is linked to, or nil.
func (r *Recorder) SiteTarget(m *Method, at abi.Offset) *Method {
	target := r.world.siteTarget(m, uint32(at))
	if target != 0 {
		r.record(Fact{Kind: SiteTarget, Subject: m.Self, Detail: uint32(at), Answer: target})
	}
	return r.Method(target)
}

// Interruption is what [Runtime.Hold] may panic with, to abandon a compilation whose answers have gone stale.
type Interruption string

func (i Interruption) Error() string { return string(i) }
