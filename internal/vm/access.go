package vm

import (
	"cmp"
	"fmt"

	"github.com/cortadovm/cortado/internal/classfile"
)

// classAccess is the verdict of JVMS 5.4.4 on a class.
type classAccess int

const (
	accessible classAccess = iota
	notPublic
	notRead
	notExported
)

func (vm *VM) classAccess(from, to *Class) classAccess {
	to = to.Element()
	if !to.Access.Has(classfile.AccPublic) {
		if from.SamePackage(to) {
			return accessible
		}
		return notPublic
	}
	if from.State().Module == to.State().Module || to.IsPrimitive() || !vm.modules.Started.Load() {
		return accessible
	}
	switch user, provider := vm.ModuleOfClass(from), vm.ModuleOfClass(to); {
	case !vm.modules.Reads(user, provider):
		return notRead
	case !vm.modules.Exports(provider, to.Package(), user):
		return notExported
	}
	return accessible
}

func (t *Thread) moduleRefusal(from, to *Class, verdict classAccess) string {
	user, provider := t.moduleName(t.vm.ModuleOfClass(from)), t.moduleName(t.vm.ModuleOfClass(to))
	reason := fmt.Sprintf("%s does not read %s", user, provider)
	if verdict == notExported {
		reason = fmt.Sprintf("%s does not export %s to %s", provider, classfile.JavaName(to.Package()), user)
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s",
		from.ExternalName(), user, to.ExternalName(), provider, reason)
}

// checkClassAccess throws IllegalAccessError unless code in one class may name another.
func (t *Thread) checkClassAccess(from, to *Class) error {
	switch verdict := t.vm.classAccess(from, to); verdict {
	case accessible:
		return nil
	case notPublic:
		to = to.Element()
		return t.Throwf(IllegalAccessError, "failed to access class %s from class %s (%s)",
			to.ExternalName(), from.ExternalName(), t.whereaboutsOfBoth(to, from))
	default:
		return t.Throw(IllegalAccessError, t.moduleRefusal(from, to.Element(), verdict))
	}
}

// checkSupertypes applies the rules of JVMS 5.3.5 that need the new class's package.
func (t *Thread) checkSupertypes(c *Class) error {
	if super := c.Super(); super != nil {
		if err := t.checkSupertype(c, super); err != nil {
			return err
		}
	}
	for super := range c.Interfaces() {
		if err := t.checkSupertype(c, super); err != nil {
			return err
		}
	}
	return nil
}

func (t *Thread) checkSupertype(c, super *Class) error {
	if refusal := t.sealedRefusal(c, super); refusal != "" {
		return t.Throw(IncompatibleClassChangeError, refusal)
	}
	role := "superclass"
	if super.IsInterface() {
		role = "superinterface"
	}
	switch verdict := t.vm.classAccess(c, super); verdict {
	case accessible:
		return nil
	case notPublic:
		if super.IsAbstract() && !super.IsInterface() {
			role = "abstract " + role
		}
		return t.Throwf(IllegalAccessError, "class %s cannot access its %s %s (%s)",
			c.ExternalName(), role, super.ExternalName(), t.whereaboutsOfBoth(c, super))
	default:
		if !super.IsInterface() {
			role += " access"
		}
		return t.Throwf(IllegalAccessError, "%s check failed: %s", role, t.moduleRefusal(c, super, verdict))
	}
}

// sealedRefusal returns why a sealed supertype does not permit c, or "".
func (t *Thread) sealedRefusal(c, super *Class) string {
	if super.Super() == nil {
		return ""
	}
	module := func(c *Class) string { return cmp.Or(t.vm.ModuleOfClass(c).Name, "unnamed module") }
	pkg := func(c *Class) string { return cmp.Or(classfile.JavaName(c.Package()), "unnamed") }
	switch permitted, sealed := super.Pool().PermittedSubclasses(super.Attributes); {
	case !sealed:
	case c.State().Module != super.State().Module:
		return fmt.Sprintf("Failed same module check: subclass %s is in module '%s' with loader %s, "+
			"and sealed class %s is in module '%s' with loader %s",
			c.ExternalName(), module(c), t.loaderNameOf(c), super.ExternalName(), module(super), t.loaderNameOf(super))
	case !c.Access.Has(classfile.AccPublic) && !c.SamePackage(super):
		return fmt.Sprintf("Failed same package check: non-public subclass %s is in package '%s' with classloader %s, "+
			"and sealed class %s is in package '%s' with classloader %s",
			c.ExternalName(), pkg(c), t.loaderNameOf(c), super.ExternalName(), pkg(super), t.loaderNameOf(super))
	case !super.Lists(permitted, c):
		return fmt.Sprintf("Failed listed permitted subclass check: class %s is not a permitted subclass of %s",
			c.ExternalName(), super.ExternalName())
	}
	return ""
}

// canAccessMember is JVMS 5.4.4 for a member of holder, which was named through named.
func (t *Thread) canAccessMember(from, named, holder *Class, access classfile.Access) (bool, error) {
	if access.Has(classfile.AccPrivate) && from != holder {
		return t.AreNestmates(from, holder)
	}
	return from.CanAccessUnlessPrivate(named, holder, access), nil
}

func (t *Thread) checkFieldAccess(from, named *Class, f *Field) error {
	if ok, err := t.canAccessMember(from, named, f.Class(), f.Access); ok || err != nil {
		return err
	}
	return t.Throwf(IllegalAccessError, "class %s tried to access %sfield %s.%s (%s)%s", from.ExternalName(),
		accessWord(f.Access), f.Class().ExternalName(), f.Name(), t.whereaboutsOfBoth(from, f.Class()),
		t.nestNote(f.Access, from, f.Class()))
}

func (t *Thread) checkMethodAccess(from, named *Class, m *Method) error {
	if named.IsArray() && m.Name() == "clone" {
		return nil // JLS 10.7 makes it public
	}
	if ok, err := t.canAccessMember(from, named, m.Class(), m.Access); ok || err != nil {
		return err
	}
	return t.Throwf(IllegalAccessError, "class %s tried to access %s%smethod '%s' (%s)%s", from.ExternalName(),
		abstractWord(m), accessWord(m.Access), javaMethod(m), t.whereaboutsOfBoth(from, m.Class()),
		t.nestNote(m.Access, from, m.Class()))
}
