package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
)

// Mirror returns a class's java.lang.Class.
func (t *Thread) Mirror(c *Class) heap.Ref { return t.heap.Root(c.Mirror) }

// MirroredClass returns the class of a java.lang.Class that is not null. The class is good
// while the mirror, an instance or its loader is reachable.
func (t *Thread) MirroredClass(mirror heap.Ref) *Class {
	return t.vm.area.Class(*heap.Field[abi.Offset](t.heap, mirror, t.vm.library.MirrorClass))
}

// makeMirror gives a class its java.lang.Class, or puts that off until there can be one.
func (t *Thread) makeMirror(c *Class, domain, classData Handle) error {
	known := &t.vm.known
	if known.class == nil {
		known.withoutMirror = append(known.withoutMirror, c)
		return nil
	}
	allocate := t.allocateOld
	if c.Flags&abi.ClassUnloadable != 0 {
		allocate = t.allocate
	}
	mirror, err := allocate(known.class, uint64(known.class.Size))
	if err != nil {
		return err
	}
	fields := &known.mirror
	*heap.Field[abi.Offset](t.heap, mirror, t.vm.library.MirrorClass) = c.Self
	*heap.Field[uint16](t.heap, mirror, fields.modifiers) = uint16(Modifiers(c))
	*heap.Field[bool](t.heap, mirror, fields.primitive) = c.IsPrimitive()
	t.heap.Store(mirror, fields.loader, t.LoaderObject(t.vm.DefiningLoader(c)))
	t.heap.Store(mirror, fields.module, t.ModuleObject(t.vm.ModuleOfClass(c)))
	t.heap.Store(mirror, fields.domain, domain.Ref())
	t.heap.Store(mirror, fields.classData, classData.Ref())
	if c.IsArray() {
		t.heap.Store(mirror, fields.component, t.Mirror(c.ComponentType()))
	}
	t.hashMirror(c, mirror)
	t.heap.SetRoot(c.Mirror, mirror)
	return nil
}

// Modifiers returns what Class.getModifiers does. Those of a nested class are in its
// InnerClasses attribute.
func Modifiers(c *Class) classfile.Access {
	const visibility = classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate
	const meaningful = 0x7fff &^ classfile.AccSuper
	switch {
	case c.IsArray():
		return Modifiers(c.Element())&visibility | classfile.AccAbstract | classfile.AccFinal
	case c.IsPrimitive():
		return c.Access
	}
	if entry, ok := OwnInnerClassEntry(c); ok {
		return entry.Access & meaningful
	}
	return c.Access & meaningful
}

// OwnInnerClassEntry returns what a class's InnerClasses attribute says of the class itself.
func OwnInnerClassEntry(c *Class) (classfile.InnerClass, bool) {
	if !c.IsArray() && !c.IsPrimitive() {
		pool := c.Pool()
		for entry := range pool.InnerClasses(c.Attributes) {
			if entry.Inner != 0 && pool.ClassName(entry.Inner) == c.Name() {
				return entry, true
			}
		}
	}
	return classfile.InnerClass{}, false
}
