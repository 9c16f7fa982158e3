package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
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
	*heap.Field[uint16](t.heap, mirror, fields.modifiers) = uint16(c.Modifiers())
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

// Mirrors returns a Class[] of classes that the caller keeps loaded.
func (t *Thread) Mirrors(classes []*Class) (heap.Ref, error) {
	return t.NewArrayWith(t.vm.known.class, len(classes), func(i int) (heap.Ref, error) { return t.Mirror(classes[i]), nil })
}

func (t *Thread) mirrorOf(c *Class, err error) (heap.Ref, error) {
	if err != nil {
		return 0, err
	}
	return t.Mirror(c), nil
}
