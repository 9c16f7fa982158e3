package methodarea

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// Signature is a member's name and descriptor, hashed once for many lookups.
type Signature struct {
	Name, Descriptor string
	hash             uint32
}

// Sign returns the signature of a name and a descriptor.
func Sign(name, descriptor string) Signature {
	return Signature{name, descriptor, uint32(mix(mix(0, name), descriptor) >> 32)}
}

// HashName returns a hash of a name that is the same in every run.
func HashName(name string) uint32 { return uint32(mix(0, name) >> 32) }

// mix has no seed, because the tables that it indexes are saved.
func mix(h uint64, s string) uint64 {
	const odd = 0x9e3779b97f4a7c15
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	for ; len(b) >= 8; b = b[8:] {
		h = bits.RotateLeft64((h^binary.LittleEndian.Uint64(b))*odd, 29)
	}
	tail := uint64(len(s))
	for _, c := range b {
		tail = tail<<8 | uint64(c)
	}
	h = (h ^ tail) * odd
	return (h ^ h>>32) * odd
}

// Signature returns the method's name and descriptor.
func (m *Method) Signature() Signature {
	pool := m.Class().Pool()
	return Signature{pool.UTF8(m.name), pool.UTF8(m.descriptor), m.hash}
}

func (m *member) matches(c *Class, s Signature) bool {
	if m.hash != s.hash {
		return false
	}
	pool := c.Pool()
	return pool.UTF8(m.name) == s.Name && pool.UTF8(m.descriptor) == s.Descriptor
}

// A member index is an open-addressed table of member numbers, counted from one.

func indexSize(members int) uint32 { return 1 << bits.Len(uint(members+members/2)) }

func addToIndex(index []uint16, hash uint32, number int) {
	mask := uint32(len(index) - 1)
	for index[hash&mask] != 0 {
		hash++
	}
	index[hash&mask] = uint16(number + 1)
}

// DeclaredMethod returns the method that c itself declares with a signature, or nil.
func (c *Class) DeclaredMethod(s Signature) *Method {
	if c.methods.length == 0 {
		return nil
	}
	index, mask := values[uint16](c.base(), c.methodIndex), c.methodIndex.length-1
	for i := s.hash; index[i&mask] != 0; i++ {
		if m := &c.Methods()[index[i&mask]-1]; m.matches(c, s) {
			return m
		}
	}
	return nil
}

// DeclaredField returns the field that c itself declares with a signature, or nil.
func (c *Class) DeclaredField(s Signature) *Field {
	if c.fields.length == 0 {
		return nil
	}
	index, mask := values[uint16](c.base(), c.fieldIndex), c.fieldIndex.length-1
	for i := s.hash; index[i&mask] != 0; i++ {
		if f := &c.Fields()[index[i&mask]-1]; f.matches(c, s) {
			return f
		}
	}
	return nil
}

// FieldNamed returns the field of c or its nearest superclass with a name, or nil.
func (c *Class) FieldNamed(name string) *Field {
	for ; c != nil; c = c.Super() {
		pool, fields := c.Pool(), c.Fields()
		for i := range fields {
			if pool.UTF8(fields[i].name) == name {
				return &fields[i]
			}
		}
	}
	return nil
}

// LookupField is the field lookup of JVMS 5.4.3.2.
func (c *Class) LookupField(s Signature) *Field {
	for ; c != nil; c = c.Super() {
		if f := c.DeclaredField(s); f != nil {
			return f
		}
		for i := range c.Interfaces() {
			if f := i.LookupField(s); f != nil {
				return f
			}
		}
	}
	return nil
}

// InheritedMethod returns the method of c or its nearest superclass with a signature, or nil.
func (c *Class) InheritedMethod(s Signature) *Method {
	for ; c != nil; c = c.Super() {
		if m := c.DeclaredMethod(s); m != nil {
			return m
		}
	}
	return nil
}

// LookupMethod is the method lookup of JVMS 5.4.3.3 for a class, and of 5.4.3.4 for an interface.
func (c *Class) LookupMethod(s Signature) *Method {
	if c.IsInterface() {
		if m := c.DeclaredMethod(s); m != nil {
			return m
		}
		if m := c.Super().DeclaredMethod(s); m != nil && m.IsPublic() && !m.IsStatic() {
			return m
		}
	} else {
		if m := c.InheritedMethod(s); m != nil {
			return m
		}
		if m := c.polymorphicMethod(s.Name); m != nil {
			return m
		}
	}
	m, _ := c.SelectDefault(s)
	return m
}

// polymorphicMethod returns the signature polymorphic method that c has by a name, or nil.
func (c *Class) polymorphicMethod(name string) *Method {
	for ; c != nil; c = c.Super() {
		if c.Trusted && declaresPolymorphicMethods(c.Name()) {
			for i := range c.Methods() {
				if m := &c.Methods()[i]; m.Traits.Has(SignaturePolymorphic) && m.Name() == name {
					return m
				}
			}
		}
	}
	return nil
}

func declaresPolymorphicMethods(class string) bool {
	return class == "java/lang/invoke/MethodHandle" || class == "java/lang/invoke/VarHandle"
}

// MaximallySpecific returns the maximally-specific superinterface methods of JVMS 5.4.3.3.
func (c *Class) MaximallySpecific(s Signature) []*Method {
	var found []*Method
	for super := range c.AllInterfaces() {
		m := super.DeclaredMethod(s)
		if m == nil || m.Access&(classfile.AccStatic|classfile.AccPrivate) != 0 ||
			slices.ContainsFunc(found, func(f *Method) bool { return f.Class().IsSubtypeOf(super) }) {
			continue
		}
		found = slices.DeleteFunc(found, func(f *Method) bool { return super.IsSubtypeOf(f.Class()) })
		found = append(found, m)
	}
	return found
}

// SelectDefault returns the maximally-specific superinterface method that has a body,
// or else any of them, or nil. conflict reports that several have a body.
func (c *Class) SelectDefault(s Signature) (selected *Method, conflict bool) {
	for _, m := range c.MaximallySpecific(s) {
		switch {
		case selected == nil || selected.IsAbstract():
			selected = m
		case !m.IsAbstract():
			conflict = true
		}
	}
	return selected, conflict
}

// Select returns the method that a call of resolved runs on an instance of c (JVMS 5.4.6).
// It is nil if c does not implement resolved's interface or if selection fails, and may
// be abstract. c must be a subtype of a resolved method's class.
func (c *Class) Select(resolved *Method) *Method {
	table := c.Self
	switch resolved.Dispatch {
	case abi.DispatchDirect:
		return resolved
	case abi.DispatchInterface:
		entry := c.secondary(resolved.Class())
		if entry == nil || entry.Table == 0 {
			return nil
		}
		table = entry.Table
	case abi.DispatchVirtual:
	}
	return c.methodOfCells(*view[abi.Offset](c.base(), table+abi.Offset(resolved.Slot)))
}

func (c *Class) methodOfCells(cells abi.Offset) *Method {
	return view[Method](c.base(), view[abi.MethodCells](c.base(), cells).Method)
}
