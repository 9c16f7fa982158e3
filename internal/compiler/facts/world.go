package facts

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// The structures of the method area.
type (
	// Class is a class structure.
	Class = methodarea.Class
	// Method is a method structure.
	Method = methodarea.Method
	// Field is a field structure.
	Field = methodarea.Field
)

// Loaders answers for a VM's class loaders, without loading anything. All but IsBoot
// are called only while facts may be tested.
type Loaders interface {
	// Mapped returns the class, or array class, that from's loader already has for a name, or nil.
	Mapped(from *Class, name string) *Class
	// IsAccessible applies JVMS 5.4.4.
	IsAccessible(from, to *Class) bool
	// Field and Method return the member that resolution through named would find, or nil if
	// it might fail or have an effect.
	Field(from, named *Class, s methodarea.Signature) *Field
	Method(from, named *Class, s methodarea.Signature) *Method
	StringClass() *Class
	// IsBoot reports whether the bootstrap loader defined a class.
	IsBoot(c *Class) bool
}

// World is the state of a VM that facts are about.
//
// Whoever tests facts must hold off safepoints and keep classes from joining the hierarchy.
type World struct {
	Space   *region.Region
	Area    *methodarea.Area
	Library *abi.Library
	Loaders Loaders
	// Redefinable says that an agent may replace methods, so code must record those that it is made of.
	Redefinable atomic.Bool
}

// Check tests the i'th of a compilation's facts, all those before which hold. It has no effects.
func (w *World) Check(all []Fact, i int) Verdict {
	f := &all[i]
	switch f.Kind {
	case Mentions:
		return Holds
	case Loaded:
		return holdsOnce(w.Area.Class(f.Subject).State().Published || w.Area.Class(f.Subject).IsPrimitive())
	case Initialised:
		stage := w.Area.Class(f.Subject).Stage()
		return max(holdsOnce(stage == methodarea.Initialised), holdsIf(stage != methodarea.Erroneous))
	case Resolves:
		return agrees(w.resolution(w.Area.Class(f.Subject), classfile.Index(f.Detail)), f.Answer)
	case Names:
		return agrees(w.mapping(w.Area.Class(f.Subject), w.Area.Class(f.Answer).Name()), f.Answer)
	case Links:
		return holdsOnce(w.links(w.Area.Class(f.Subject), classfile.Index(f.Detail)))
	case Leaf:
		return holdsIf(isLeaf(w.Area.Class(f.Subject)))
	case Unique:
		only, several := selection(w.Area.Class(f.Subject), w.Area.Method(abi.Offset(f.Detail)))
		return holdsIf(!several && (only == nil || only.Self == f.Answer))
	case Current:
		m := w.Area.Method(f.Subject)
		return holdsIf(m.Current() == m)
	case SiteTarget:
		return agrees(w.siteTarget(w.Area.Method(f.Subject), f.Detail), f.Answer)
	case Same, Distinct:
		return holdsIf((w.object(all, int(f.Subject)) == w.object(all, int(f.Detail))) == (f.Kind == Same))
	}
	bits, ready := w.read(all, f)
	expected := f.Bits
	if f.Type == classfile.Reference {
		bits, expected = uint64(w.classOf(abi.Ref(bits))), uint64(f.Answer)
	}
	switch {
	case ready && bits == expected:
		return Holds
	case !ready || bits == 0: // a stable field may be set later
		return Pending
	}
	return False
}

func holdsIf(ok bool) Verdict {
	if ok {
		return Holds
	}
	return False
}

func holdsOnce(ok bool) Verdict { return min(holdsIf(ok), Pending) }

func agrees(found, expected abi.Offset) Verdict {
	if found == 0 {
		return Pending
	}
	return holdsIf(found == expected)
}

// Bind tests a compilation's facts in order, and returns the first that does not hold. If they
// all do, it gives store each root to fill.
func (w *World) Bind(all []Fact, store func(root abi.Offset, object abi.Ref)) (verdict Verdict, failed int) {
	for i := range all {
		if verdict = w.Check(all, i); verdict != Holds {
			return verdict, i
		}
	}
	for i := range all {
		if all[i].Root != 0 {
			store(all[i].Root, w.object(all, i))
		}
	}
	// A call site that changed in between may have put another class in the roots.
	for i := range all {
		if all[i].Kind == Target && (w.Check(all, i) != Holds || w.HasChanged(all, i)) {
			return False, i
		}
	}
	return Holds, 0
}

// HasChanged reports whether the call site of a bound Target fact has been given another target.
func (w *World) HasChanged(all []Fact, i int) bool {
	return w.object(all, i) != *region.At[abi.Ref](w.Space, all[i].Root)
}

// IsBrokenBy reports whether a new subtype of its subject makes a Leaf or a Unique fact false.
func (w *World) IsBrokenBy(f *Fact, subtype *Class) bool {
	if f.Kind == Leaf {
		return true
	}
	return !subtype.IsAbstract() && subtype.Select(w.Area.Method(abi.Offset(f.Detail))) != w.Area.Method(f.Answer)
}

// Involves reports whether a fact names a class for which dead is true, or a member of one.
func (w *World) Involves(f *Fact, dead func(*Class) bool) bool {
	class := func(at abi.Offset) bool { return at != 0 && dead(w.Area.Class(at)) }
	method := func(at abi.Offset) bool { return dead(w.Area.Method(at).Class()) }
	switch f.Kind {
	case Member, Target, Same, Distinct:
		return class(f.Answer)
	case Static:
		return dead(w.Area.Field(f.Subject).Class()) || class(f.Answer)
	case Appendix, Current:
		return method(f.Subject) || class(f.Answer)
	case SiteTarget:
		return method(f.Subject) || method(f.Answer)
	case Unique:
		return class(f.Subject) || method(f.Answer)
	}
	return class(f.Subject) || class(f.Answer)
}

// Members returns the methods and the field that a fact names, or zeros.
func (f *Fact) Members() [2]abi.Offset {
	switch f.Kind {
	case Static, Appendix:
		return [2]abi.Offset{f.Subject}
	case SiteTarget:
		return [2]abi.Offset{f.Subject, f.Answer}
	case Unique:
		return [2]abi.Offset{abi.Offset(f.Detail), f.Answer}
	}
	return [2]abi.Offset{}
}

func load(cell *abi.Offset) abi.Offset { return abi.Offset(atomic.LoadUint32((*uint32)(cell))) }

func (w *World) mapping(from *Class, name string) abi.Offset {
	if from.Stage() != methodarea.Dormant {
		if c := w.Loaders.Mapped(from, name); c != nil {
			return c.Self
		}
	}
	return 0
}

func (w *World) resolution(from *Class, index classfile.Index) abi.Offset {
	if from.Stage() == methodarea.Dormant {
		return 0
	}
	if index == from.This {
		return from.Original().Self
	}
	if resolved := load(&from.ClassLink(index).Resolved); resolved != 0 {
		return resolved
	}
	if c := w.mapping(from, from.Pool().ClassName(index)); c != 0 && w.Loaders.IsAccessible(from, w.Area.Class(c)) {
		return c
	}
	return 0
}

func isLeaf(c *Class) bool {
	for range c.Subclasses() {
		return false
	}
	return true
}

// mostSubclasses bounds the search for overrides.
const mostSubclasses = 256

// selection returns the method that a call selects on all that a class's loaded subtypes can make.
func selection(c *Class, resolved *Method) (only *Method, several bool) {
	budget := mostSubclasses
	var agree func(c *Class) bool
	agree = func(c *Class) bool {
		if !c.IsAbstract() {
			selected := c.Select(resolved)
			if selected == nil || only != nil && selected != only {
				return false
			}
			only = selected
		}
		for sub := range c.Subclasses() {
			if budget--; budget < 0 || !agree(sub) {
				return false
			}
		}
		return true
	}
	several = !agree(c)
	return only, several
}

func (w *World) site(m *Method, at uint32) *abi.DynamicSite {
	if profile := load(&m.State().Profile); profile != 0 {
		return region.At[abi.DynamicSite](w.Space, profile+abi.Offset(at))
	}
	return nil
}

func (w *World) siteTarget(m *Method, at uint32) abi.Offset {
	if site := w.site(m, at); site != nil && load(&site.Target) != 0 {
		return w.Area.MethodOfCells(site.Target).Self
	}
	return 0
}
