package methodarea

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

// Redefinition never changes a structure. It makes a version: another [Class], with its own file,
// run-time constant pool and members, that shares the state, the mirror and the variables of the
// original. Members are in the original's order.
//
// The original stays the type: objects, dispatch tables and resolved constants name only it and
// its members. A version is met as the class of a running method, and as [Class.Latest].

// versions is the part of a class's state that redefinition sets.
type versions struct{ original, latest abi.Offset }

// Original returns the type that c is, or is a version of.
func (c *Class) Original() *Class {
	if at := abi.Offset(atomic.LoadUint32((*uint32)(&c.State().original))); at != 0 {
		return view[Class](c.base(), at)
	}
	return c
}

// Latest returns the version that is in force, or the original if there is none.
func (c *Class) Latest() *Class {
	if at := abi.Offset(atomic.LoadUint32((*uint32)(&c.State().latest))); at != 0 {
		return view[Class](c.base(), at)
	}
	return c
}

// Original returns the method that callers name.
func (m *Method) Original() *Method { return &m.Class().Original().Methods()[m.Index] }

// Latest returns the method as the latest version declares it.
func (m *Method) Latest() *Method { return &m.Class().Latest().Methods()[m.Index] }

// Current returns the method that a call now runs: the latest, or an earlier one that does the same.
func (m *Method) Current() *Method {
	if atomic.LoadUint32((*uint32)(&m.Class().State().latest)) == 0 {
		return m
	}
	return m.Class().methodOfCells(m.Latest().Cells)
}

// DefineVersion makes a version of an original from a verified file that declares the same members.
// It has no effect until it is published. Calls of its methods go to entry at first.
func (n *Arena) DefineVersion(c *Class, file *classfile.File, entry uintptr) (*Class, error) {
	p := plan{abi.ClassVTable}
	var (
		methods     = p.add(len(file.Methods), region.SizeOf[Method]())
		fields      = p.add(len(file.Fields), region.SizeOf[Field]())
		poolOffsets = p.add(len(file.Pool.Offsets()), 4)
		links       = p.add(linkTableLength(file.Pool), 4)
		data        = span{length: uint32(len(file.Data))}
	)
	at, err := n.Allocate(Meta, p.size)
	if err == nil {
		data.start, err = n.Allocate(Cells, data.length) // which are never saved
	}
	if err != nil {
		return nil, err
	}
	v := n.area.Class(at)
	*v = *c
	v.Self, v.extent, v.vtableSize = at, region.Extent{Start: uint32(at), Size: p.size}, 0
	v.methods, v.fields, v.poolOffsets, v.links, v.file = methods.in(at), fields.in(at), poolOffsets.in(at), links.in(at).start, data
	v.Attributes, v.Major, v.Minor, v.This = file.Attributes, file.Major, file.Minor, file.This
	copy(v.File(), file.Data)
	copy(v.Pool().Offsets(), file.Pool.Offsets())
	v.redeclareMembers(c, file)
	if err := v.placeCells(n); err != nil {
		return nil, err
	}
	v.Cells, v.Mirror = c.Cells, c.Mirror
	// Both are set now, so that the version finds the original and not itself.
	atomic.CompareAndSwapUint32((*uint32)(&c.State().latest), 0, uint32(c.Self))
	atomic.StoreUint32((*uint32)(&c.State().original), uint32(c.Self))
	for i := range v.Fields() {
		v.Fields()[i].Offset = c.Fields()[i].Offset
	}
	for i := range v.Methods() {
		m := &v.Methods()[i]
		*m.State() = abi.MethodCells{Entry: entry, Method: m.Self}
	}
	v.Trusted = false // what the compilers know of the library's methods is not true of new bodies
	return v, v.InlineSubroutines(n)
}

func (c *Class) redeclareMembers(original *Class, file *classfile.File) {
	redeclare := func(old *member, m classfile.Member) member {
		traits := c.traitsOf(m.Attributes) &^ IntrinsicCandidate
		return member{old.hash, m.Attributes, m.Name, m.Descriptor, m.Access, traits}
	}
	for i, declared := range file.Fields {
		f := &c.Fields()[i]
		*f = original.Fields()[i]
		f.Self, f.holder = c.fields.start+abi.Offset(uint32(i)*region.SizeOf[Field]()), c.Self
		f.member = redeclare(&f.member, declared)
	}
	for _, declared := range file.Methods {
		old := original.DeclaredMethod(Sign(file.Pool.UTF8(declared.Name), file.Pool.UTF8(declared.Descriptor)))
		m := &c.Methods()[old.Index]
		*m = *old
		m.Self, m.Holder = c.methods.start+abi.Offset(uint32(old.Index)*region.SizeOf[Method]()), c.Self
		m.member, m.code, m.rewritten = redeclare(&old.member, declared), declared.Code, span{}
	}
}

// KeepUnchanged makes each method of a new version share the cells, and so the code and the profile,
// of the current or the original method if it does the same. The world is stopped.
func (c *Class) KeepUnchanged() {
	for i := range c.Methods() {
		m := &c.Methods()[i]
		switch original := m.Original(); {
		case m.doesTheSameAs(original.Current()):
			m.Cells = original.Current().Cells
		case m.doesTheSameAs(original):
			m.Cells = original.Cells
		case c.Super() == nil && m.IsConstructor():
			m.Traits |= DontInline // its own code does more than its bytecode says
		}
	}
}

// Publish puts a version, new or earlier, or the original in force, and returns the methods that
// are no longer current. The world is stopped.
func (c *Class) Publish() (replaced []*Method) {
	for i := range c.Methods() {
		if current := c.Methods()[i].Current(); current.Cells != c.Methods()[i].Cells {
			replaced = append(replaced, current)
		}
	}
	atomic.StoreUint32((*uint32)(&c.State().latest), uint32(c.Self))
	return replaced
}

func (m *Method) doesTheSameAs(other *Method) bool {
	if !m.HasCode() || !other.HasCode() {
		return m.HasCode() == other.HasCode()
	}
	a, b := m.Class(), other.Class()
	aSource, _ := a.Pool().SourceFile(a.Attributes)
	bSource, _ := b.Pool().SourceFile(b.Attributes)
	return aSource == bSource && a.Major == b.Major && (m.Traits^other.Traits)&^(IntrinsicCandidate|DontInline) == 0 &&
		classfile.SameCode(a.Pool(), m.DeclaredCode(), b.Pool(), other.DeclaredCode())
}
