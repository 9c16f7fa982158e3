package vm

import (
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/saved"
)

// ClassSource is a class file and the circumstances of its definition.
type ClassSource struct {
	Data   []byte // outside the Java heap
	Name   string // the internal name that it must have, or "" for any; of a hidden class, the one it gets
	Loader *Loader
	Origin string // for -verbose:class

	ProtectionDomain, ClassData heap.Ref

	// Injected says that Java code other than a built-in loader's supplied the file.
	Injected bool

	Hidden bool
	// The rest is for hidden classes.
	Lookup        *Class
	Nestmate      bool // of Lookup
	Strong        bool // lives as long as its loader
	VMAnnotations bool // are honoured

	began     time.Time
	fromImage bool
	firstWins bool // a racing definition is not an error
	id        saved.ClassID
}

// definition is a class that a thread is in the middle of defining.
type definition struct {
	loader              *Loader
	name                string
	resolvingSupertypes bool
}

// Define derives a class from a class file (JVMS 5.3.5). The caller keeps the loader alive.
func (t *Thread) Define(source ClassSource) (*Class, error) {
	defer t.Release(t.Mark())
	domain, classData := t.Hold(source.ProtectionDomain), t.Hold(source.ClassData)
	source.began = t.vm.observedStart()
	transformed, err := t.transformSource(&source, domain)
	if err != nil {
		return nil, err
	}
	c, u, err := t.structureOf(&source)
	if err != nil {
		return nil, err
	}
	t.vm.keepBase(c, transformed)
	c.State().Module = t.vm.modules.Of(source.Loader.modules, c.Package()).ID
	if source.Hidden {
		if err := t.adoptNest(c, &source); err != nil {
			return nil, err
		}
	}
	if err := t.checkSupertypes(c); err != nil {
		return nil, err
	}
	if err := t.makeMirror(c, domain, classData); err != nil {
		return nil, err
	}
	if t.vm.options.Verify == VerifyNone || t.vm.options.Verify == VerifyRemote && (source.isTrustedCode() || transformed == nil && t.vm.mayBeAnAgents(&source)) {
		c.State().Verified = true
	}
	t.noteSpun(c, &source, classData.Ref() != 0)
	return t.publish(c, u, &source)
}

// isTrustedCode reports whether the class comes from the JDK's image or its lambda forms.
func (s *ClassSource) isTrustedCode() bool {
	return s.fromImage || s.Hidden && s.VMAnnotations && s.Loader.IsBoot()
}

// isGenerated reports whether the class may hold a run's own data. Only the built-in loaders
// are known to read theirs from files.
func (s *ClassSource) isGenerated() bool {
	return !s.fromImage && (!s.Loader.unit.permanent || s.Lookup != nil || s.Injected || s.Origin == NoOrigin)
}

// NoOrigin is the Origin of a class whose loader did not say where it is from.
const NoOrigin = "__JVM_DefineClass__"

func (s *ClassSource) isMortal() bool { return !s.Loader.unit.permanent || s.Hidden && !s.Strong }

func (s *ClassSource) honoursAnnotations() bool { return s.Loader.trusted || s.VMAnnotations }

// structureOf returns an active class structure for a source: a saved one, or else a new one.
func (t *Thread) structureOf(source *ClassSource) (c *Class, u *unit, err error) {
	// Class files that the library's own loaders read from the image lie in its mapping.
	source.fromImage = source.fromImage || source.Name != "" && region.Contains(t.vm.image.Bytes(), source.Data)
	var d methodarea.Definition
	if c, err = t.findSaved(source); c == nil && err == nil {
		d, err = t.parse(source)
	}
	if err == nil {
		err = t.makeRoomForClass()
	}
	if err != nil {
		return nil, nil, err
	}
	u = t.vm.unitFor(source)
	activation := methodarea.Activation{Loader: source.Loader.id, Unit: u.id, Entry: t.vm.runtime.prepare}
	if c != nil {
		u.arena.Adopt(c, source.Data)
		c.Activate(activation)
	} else if c, err = u.arena.Define(d, activation); err == nil {
		t.vm.saved.RecordClass(c, source.id)
	}
	return c, u, err
}

func (t *Thread) parse(source *ClassSource) (d methodarea.Definition, err error) {
	options := classfile.Options{Trusted: source.isTrustedCode(), Preview: t.vm.options.Preview, Name: source.Name}
	if source.Hidden {
		options.Name = ""
	}
	file, err := classfile.Parse(source.Data, options)
	if err != nil {
		return d, err
	}
	if source.Name == "" {
		source.Name = file.Name()
	}
	var names supertypeNames
	for _, index := range file.Interfaces {
		names.interfaces = append(names.interfaces, file.Pool.ClassName(index))
	}
	if file.Super != 0 {
		names.super = file.SuperName()
	}
	d, err = t.resolveSupertypes(source, names)
	d.File, d.Transient = file, source.isGenerated()
	return d, err
}

type supertypeNames struct {
	super      string // empty for Object
	interfaces []string
}

func (t *Thread) resolveSupertypes(source *ClassSource, names supertypeNames) (d methodarea.Definition, err error) {
	l := source.Loader
	if !l.trusted && strings.HasPrefix(source.Name, "java/") {
		return d, t.Throwf("java/lang/SecurityException", "Class loader (instance of): %s tried to load prohibited package name: %s",
			t.LoaderName(l), classfile.JavaName(methodarea.PackageOf(source.Name)))
	}
	d = methodarea.Definition{
		Name: source.Name, Hidden: source.Hidden, Trusted: source.honoursAnnotations(), Unloadable: source.isMortal(),
		Inject: l.IsBoot() && hasInjectedField(source.Name),
	}
	t.defining = append(t.defining, definition{l, source.Name, !source.Hidden})
	defer func() { t.defining = t.defining[:len(t.defining)-1] }()
	for _, name := range names.interfaces {
		super, err := t.LoadClass(l, name)
		if err != nil {
			return d, err
		}
		if !super.IsInterface() {
			return d, t.Throwf(IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s)",
				classfile.JavaName(d.Name), super.ExternalName(), t.whereabouts(super))
		}
		d.Interfaces = append(d.Interfaces, super)
	}
	if names.super == "" {
		return d, nil
	}
	if d.Super, err = t.LoadClass(l, names.super); err != nil {
		return d, err
	}
	switch name := classfile.JavaName(d.Name); {
	case d.Super.IsInterface():
		err = t.Throwf(IncompatibleClassChangeError, "class %s has interface %s as super class", name, d.Super.ExternalName())
	case d.Super.Access.Has(classfile.AccFinal):
		err = t.Throwf(IncompatibleClassChangeError, "class %s cannot inherit from final class %s", name, d.Super.ExternalName())
	}
	return d, err
}

// hasInjectedField names the library classes in whose instances the VM keeps an int.
func hasInjectedField(name string) bool {
	switch name {
	case "java/lang/Class", "java/lang/ClassLoader", "java/lang/Module", "java/lang/invoke/MemberName", "java/lang/invoke/ResolvedMethodName":
		return true
	}
	return false
}

func (vm *VM) unitFor(source *ClassSource) *unit {
	if !source.Hidden || source.Strong {
		return source.Loader.unit
	}
	vm.loaders.mu.Lock()
	defer vm.loaders.mu.Unlock()
	vm.loaders.anyMortal = true
	return vm.newUnit(source.Loader, false)
}

// adoptNest settles a hidden class's nest, and makes its name in its own pool mean itself.
func (t *Thread) adoptNest(c *Class, source *ClassSource) error {
	c.ClassLink(c.This).Resolved, c.State().NestHost = c.Self, c.Self
	if !source.Nestmate {
		return nil
	}
	host, err := t.NestHost(source.Lookup)
	if err != nil {
		return err
	}
	c.State().NestHost = host.Self
	t.vm.loaders.mu.Lock()
	defer t.vm.loaders.mu.Unlock()
	return t.keepAlive(t.vm.unitOf(c), host)
}

// publish makes a class part of the hierarchy and of its loader's table.
func (t *Thread) publish(c *Class, u *unit, source *ClassSource) (*Class, error) {
	r, l := &t.vm.loaders, source.Loader
	if !l.IsBoot() && u == l.unit {
		if _, err := t.Call(t.vm.known.addClass, Object(t.LoaderObject(l)), Object(t.Mirror(c))); err != nil {
			return nil, err
		}
	}
	r.mu.Lock()
	var known, other *Class
	if !c.IsHidden() {
		if known = l.classes[c.Name()]; known == nil {
			other = t.vm.constraints.Admit(l.id, c)
		}
	}
	if known != nil || other != nil {
		r.mu.Unlock()
		return t.refuseDefinition(c, source, known, other)
	}
	u.classes = append(u.classes, c)
	if u != l.unit {
		u.keeper = c.Mirror
	}
	r.counts.Loaded++
	c.State().Published = true
	c.JoinHierarchy()
	finish := t.classLoaded(c)
	if !c.IsHidden() {
		l.classes[c.Name()] = c
	}
	r.mu.Unlock()
	if finish != nil {
		t.Hold(t.Mirror(c))
		finish()
	}
	t.vm.noteLibraryClass(c)
	t.vm.Observe(Event{Kind: ClassLoaded, Thread: t, Class: c, Start: source.began, Detail: source.Origin})
	if t.vm.options.VerboseClass {
		t.vm.log("class,load", c.ExternalName()+" source: "+source.Origin)
	}
	return c, nil
}

func (t *Thread) refuseDefinition(c *Class, source *ClassSource, known, other *Class) (*Class, error) {
	switch {
	case other != nil:
		return nil, t.throwConstraintOnLoad(source.Loader, c, other)
	case source.firstWins:
		return known, nil
	}
	return nil, t.Throwf(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
		t.LoaderName(source.Loader), kindName(c), c.ExternalName(), t.whereaboutsWithParent(known))
}
