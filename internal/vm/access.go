package vm

import (
	"errors"
	"fmt"
	"sync/atomic"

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
	if from.State().Module == to.State().Module || to.IsPrimitive() || !vm.modules.started.Load() {
		return accessible
	}
	switch user, provider := vm.ModuleOfClass(from), vm.ModuleOfClass(to); {
	case !vm.modules.canRead(user, provider):
		return notRead
	case !vm.modules.exports(provider, to.Package(), user):
		return notExported
	}
	return accessible
}

// CanAccessClass reports whether code in one class may name another.
func (vm *VM) CanAccessClass(from, to *Class) bool { return vm.classAccess(from, to) == accessible }

func (t *Thread) moduleRefusal(from, to *Class, verdict classAccess) string {
	user, provider := t.moduleName(t.vm.ModuleOfClass(from)), t.moduleName(t.vm.ModuleOfClass(to))
	reason := fmt.Sprintf("%s does not read %s", user, provider)
	if verdict == notExported {
		reason = fmt.Sprintf("%s does not export %s to %s", provider, classfile.JavaName(to.Package()), user)
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s",
		from.ExternalName(), user, to.ExternalName(), provider, reason)
}

// CheckClassAccess throws IllegalAccessError unless code in one class may name another.
func (t *Thread) CheckClassAccess(from, to *Class) error {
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
	if refusal := sealedRefusal(c, super); refusal != "" {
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
		return t.Throwf(IllegalAccessError, "%s check failed: %s", role, t.moduleRefusal(c, super, verdict))
	}
}

// sealedRefusal returns why a sealed supertype does not permit c, or "".
func sealedRefusal(c, super *Class) string {
	if super.Super() == nil {
		return ""
	}
	permitted, sealed := super.Pool().PermittedSubclasses(super.Attributes)
	if !sealed || c.State().Module == super.State().Module && lists(super, permitted, c) &&
		(c.Access.Has(classfile.AccPublic) || c.SamePackage(super)) {
		return ""
	}
	relation := "inherit from sealed class"
	if c.IsInterface() {
		relation = "extend sealed interface"
	} else if super.IsInterface() {
		relation = "implement sealed interface"
	}
	return fmt.Sprintf("class %s cannot %s %s", c.ExternalName(), relation, super.ExternalName())
}

// lists reports whether a list of Class constants in holder's pool names c.
func lists(holder *Class, constants classfile.IndexList, c *Class) bool {
	pool := holder.Pool()
	for index := range constants.All() {
		if pool.ClassName(index) == c.Name() {
			return true
		}
	}
	return false
}

// NestHost returns the host of a class's nest (JVMS 5.4.4). A class whose claim fails is its own.
func (t *Thread) NestHost(c *Class) (*Class, error) {
	cell := (*uint32)(&c.State().NestHost)
	if atomic.LoadUint32(cell) == 0 {
		host, err := t.claimedNestHost(c)
		if err != nil {
			if t.Threw(err, "java/lang/VirtualMachineError") || errors.Is(err, ErrHalted) {
				return nil, t.raise(err)
			}
			t.Catch()
			host = c
		}
		atomic.CompareAndSwapUint32(cell, 0, uint32(host.Self))
	}
	return t.vm.area.Class(c.State().NestHost), nil
}

func (t *Thread) claimedNestHost(c *Class) (*Class, error) {
	index := c.Pool().NestHost(c.Attributes)
	if index == 0 {
		return c, nil
	}
	host, err := t.ResolveClass(c, index)
	if err != nil || host.IsArray() || !host.SamePackage(c) || !lists(host, host.Pool().NestMembers(host.Attributes), c) {
		return c, err
	}
	return host, nil
}

// AreNestmates reports whether two classes have one nest host.
func (t *Thread) AreNestmates(a, b *Class) (bool, error) {
	first, err := t.NestHost(a)
	if err != nil {
		return false, err
	}
	second, err := t.NestHost(b)
	return first == second, err
}

// canAccessMember is JVMS 5.4.4 for a member of holder, which was named through named.
func (t *Thread) canAccessMember(from, named, holder *Class, access classfile.Access) (bool, error) {
	switch {
	case access.Has(classfile.AccPublic) || from == holder:
		return true, nil
	case access.Has(classfile.AccPrivate):
		return t.AreNestmates(from, holder)
	case access.Has(classfile.AccProtected) && !from.IsInterface() && from.IsSubtypeOf(holder) &&
		(access.Has(classfile.AccStatic) || named.IsSubtypeOf(from) || from.IsSubtypeOf(named)):
		return true, nil
	}
	return from.SamePackage(holder), nil
}

func (t *Thread) checkFieldAccess(from, named *Class, f *Field) error {
	if ok, err := t.canAccessMember(from, named, f.Class(), f.Access); ok || err != nil {
		return err
	}
	return t.Throwf(IllegalAccessError, "class %s tried to access %sfield %s.%s (%s)", from.ExternalName(),
		accessWord(f.Access), f.Class().ExternalName(), f.Name(), t.whereaboutsOfBoth(from, f.Class()))
}

func (t *Thread) checkMethodAccess(from, named *Class, m *Method) error {
	if named.IsArray() && m.Name() == "clone" {
		return nil // JLS 10.7 makes it public
	}
	if ok, err := t.canAccessMember(from, named, m.Class(), m.Access); ok || err != nil {
		return err
	}
	return t.Throwf(IllegalAccessError, "class %s tried to access %s%smethod '%s' (%s)", from.ExternalName(),
		abstractWord(m), accessWord(m.Access), javaMethod(m), t.whereaboutsOfBoth(from, m.Class()))
}
