package vm

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
)

// boxes names the wrapper class of each primitive kind.
var boxes = [...]struct {
	kind classfile.Kind
	name string
}{
	{'I', "java/lang/Integer"}, {'J', "java/lang/Long"}, {'D', "java/lang/Double"}, {'Z', "java/lang/Boolean"},
	{'C', "java/lang/Character"}, {'F', "java/lang/Float"}, {'B', "java/lang/Byte"}, {'S', "java/lang/Short"},
}

// Box wraps a primitive value in a new object. A reference comes back as it is, and void as null.
func (t *Thread) Box(kind classfile.Kind, v Value) (heap.Ref, error) {
	for i := range boxes {
		if boxes[i].kind != kind {
			continue
		}
		c, err := t.boxClass(i)
		if err != nil {
			return 0, err
		}
		object, err := t.New(c)
		if err == nil {
			t.Store(kind, object.Distance()+uint64(t.FieldOffset(object, "value")), v)
		}
		return object, err
	}
	if kind == 'V' {
		return 0, nil
	}
	return v.Ref(), nil
}

func (t *Thread) boxClass(i int) (c *Class, err error) {
	if c = t.vm.boxClasses[i].Load(); c == nil {
		c, err = t.BootClass(boxes[i].name)
		t.vm.boxClasses[i].Store(c)
	}
	return c, err
}

// Unbox returns what a wrapper object holds. For any other reference the kind is 'L'.
func (t *Thread) Unbox(object heap.Ref) (classfile.Kind, Value) {
	if object != 0 {
		name := t.ClassOf(object).Name()
		for _, box := range &boxes {
			if box.name == name {
				return box.kind, t.Load(box.kind, object.Distance()+uint64(t.FieldOffset(object, "value")))
			}
		}
	}
	return 'L', Object(object)
}
