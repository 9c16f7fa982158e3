package vm

import (
	"fmt"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// The functions here word the details of errors as HotSpot does, since programs and
// people search for those words.

func kindName(c *Class) string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.IsAbstract() && !c.IsArray():
		return "abstract class"
	}
	return "class"
}

func javaMethod(m *Method) string {
	return classfile.JavaMethod(m.Class().ExternalName(), m.Name(), m.Descriptor())
}

func (t *Thread) loaderObjectName(object heap.Ref) string {
	if object == 0 {
		return "'bootstrap'"
	}
	return t.GoString(Get[heap.Ref](t, object, "nameAndId"))
}

// LoaderName returns a loader's name as error messages give it.
func (t *Thread) LoaderName(l *Loader) string { return t.loaderObjectName(t.LoaderObject(l)) }

// home returns "module m@1 of loader 'app'".
func (t *Thread) home(c *Class) string {
	module, l := t.vm.ModuleOfClass(c), t.vm.DefiningLoader(c)
	switch {
	case !module.IsNamed():
		return "unnamed module of loader " + t.LoaderName(l)
	case module.Version != "" && !strings.HasPrefix(module.Location, "jrt:/"):
		return fmt.Sprintf("module %s@%s of loader %s", module.Name, module.Version, t.LoaderName(l))
	}
	return fmt.Sprintf("module %s of loader %s", module.Name, t.LoaderName(l))
}

func (t *Thread) parentNote(c *Class) string {
	if l := t.vm.DefiningLoader(c); !l.unit.permanent {
		return ", parent loader " + t.loaderObjectName(Get[heap.Ref](t, t.LoaderObject(l), "parent"))
	}
	return ""
}

func (t *Thread) whereabouts(c *Class) string { return c.ExternalName() + " is in " + t.home(c) }

func (t *Thread) whereaboutsWithParent(c *Class) string { return t.whereabouts(c) + t.parentNote(c) }

func (t *Thread) whereaboutsOfBoth(a, b *Class) string {
	if a.State().Module == b.State().Module {
		return fmt.Sprintf("%s and %s are in %s", a.ExternalName(), b.ExternalName(), t.home(a))
	}
	return t.whereabouts(a) + "; " + t.whereabouts(b)
}

// moduleName returns "module m" or "unnamed module @0x1234abcd".
func (t *Thread) moduleName(m *Module) string {
	if m.IsNamed() {
		return "module " + m.Name
	}
	return fmt.Sprintf("unnamed module @0x%08x", t.IdentityHash(t.ModuleObject(m)))
}

// throwCast throws the ClassCastException of a failed checkcast.
func (t *Thread) throwCast(from, to *Class) error {
	return t.Throwf(ClassCastException, "class %s cannot be cast to class %s (%s)",
		from.ExternalName(), to.ExternalName(), t.whereaboutsOfBoth(from, to))
}

// ThrowNotImplemented throws the error of an interface call on a class that lacks the interface.
func (t *Thread) ThrowNotImplemented(c, wanted *Class) error {
	if op, _ := t.currentCall(); op == classfile.OpInvokespecial {
		return t.Throwf(IllegalAccessError, "Receiver class %s must be the current class or a subtype of interface %s",
			c.ExternalName(), wanted.ExternalName())
	}
	return t.Throwf(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s",
		c.ExternalName(), wanted.ExternalName())
}

func (t *Thread) throwNoSuchMethod(c *Class, s methodarea.Signature) error {
	return t.Throwf(NoSuchMethodError, "'%s'", classfile.JavaMethod(c.ExternalName(), s.Name, s.Descriptor))
}

func abstractWord(m *Method) string {
	if m.IsAbstract() {
		return "abstract "
	}
	return ""
}

func accessWord(access classfile.Access) string {
	switch {
	case access.Has(classfile.AccProtected):
		return "protected "
	case access.Has(classfile.AccPrivate):
		return "private "
	}
	return ""
}

// throwAbstractMethod reports that a receiver, which may be nil, has no body for a method.
func (t *Thread) throwAbstractMethod(receiver *Class, resolved, selected *Method) error {
	text := "Missing implementation of"
	if receiver != nil {
		text = fmt.Sprintf("Receiver class %s does not define or inherit an implementation of the", receiver.ExternalName())
	}
	descriptor := resolved.Descriptor()
	text += fmt.Sprintf(" resolved method '%s%s %s(%s)' of %s %s.", abstractWord(resolved),
		classfile.JavaType(classfile.Result(descriptor)), resolved.Name(), classfile.JavaParams(descriptor),
		kindName(resolved.Class()), resolved.Class().ExternalName())
	if selected != resolved {
		text += fmt.Sprintf(" Selected method is '%s%s'.", abstractWord(selected), javaMethod(selected))
	}
	return t.Throw(AbstractMethodError, text)
}
