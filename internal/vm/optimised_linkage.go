package vm

import (
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/constraints"
)

// These methods tell the optimiser what linking would give, where that would load nothing, run
// no Java code and not fail. The hierarchy lock is held.

func (h *tierHost) Mapped(from *Class, name string) *Class {
	if !strings.HasPrefix(name, "[") {
		l := (*VM)(h).DefiningLoader(from)
		c := l.classes[name]
		if c == nil && (*VM)(h).delegatesToBoot(l, name) {
			c = h.loaders.boot.classes[name]
		}
		return c
	}
	component := (*VM)(h).PrimitiveClass(classfile.KindOf(name[1:]))
	if component == nil {
		component = h.Mapped(from, classfile.ClassNameOf(name[1:]))
	}
	if component == nil {
		return nil
	}
	return component.ArrayType()
}

func (h *tierHost) IsAccessible(from, to *Class) bool {
	return (*VM)(h).classAccess(from, to) == accessible
}

func (h *tierHost) IsBoot(c *Class) bool { return c.State().Loader == h.loaders.boot.id }

func (h *tierHost) StringClass() *Class { return h.known.string }

func (h *tierHost) Field(from, named *Class, s methodarea.Signature) *Field {
	if f := named.LookupField(s); f != nil && h.links(from, named, f.Class(), f.Access, s.Descriptor) {
		return f
	}
	return nil
}

func (h *tierHost) Method(from, named *Class, s methodarea.Signature) *Method {
	m := named.LookupMethod(s)
	if m == nil || m.Traits.Has(methodarea.SignaturePolymorphic) || s.Name == "<init>" && m.Class() != named ||
		!h.links(from, named, m.Class(), m.Access, s.Descriptor) {
		return nil
	}
	return m
}

func (h *tierHost) links(from, named, holder *Class, access classfile.Access, descriptor string) bool {
	if from = from.Original(); access.Has(classfile.AccPrivate) && from != holder {
		if host := h.nestHost(from); host == nil || host != h.nestHost(holder) {
			return false
		}
	} else if !from.CanAccessUnlessPrivate(named, holder, access) {
		return false
	}
	// The built-in loaders have one class for a name between them, so no constraint can fail.
	a, b := (*VM)(h).DefiningLoader(from), (*VM)(h).DefiningLoader(holder)
	if a == b || a.unit.permanent && b.unit.permanent {
		return true
	}
	for name := range constraints.Classes(descriptor) {
		if c := h.Mapped(from, name); c == nil || c != h.Mapped(holder, name) {
			return false
		}
	}
	return true
}

// nestHost returns the host of a class's nest, or nil if finding it would take loading.
func (h *tierHost) nestHost(c *Class) *Class {
	if known := h.area.Class(c.State().NestHost.Load()); known != nil {
		return known
	}
	index := c.Pool().NestHost(c.Attributes)
	if index == 0 {
		return c
	}
	if host := h.Mapped(c, c.Pool().ClassName(index)); host != nil && host.Hosts(c) {
		return host
	}
	return nil
}
