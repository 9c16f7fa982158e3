package linker

import (
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

func objectFunctions(add map[string]function) {
	add["AllocObject"] = func(c call) (uint64, error) { return c.object(c.allocate(c.class(1))) }
	add["MonitorEnter"] = func(c call) (uint64, error) { return c.withMonitor(c.t.MonitorEnter) }
	add["MonitorExit"] = func(c call) (uint64, error) { return c.withMonitor(c.t.MonitorExit) }
	add["IsVirtualThread"] = func(c call) (uint64, error) {
		virtual, err := c.t.BootClass("java/lang/BaseVirtualThread")
		if err != nil {
			return 0, err
		}
		return boolean(c.t.IsInstance(c.ref(1), virtual))
	}
	add["NewDirectByteBuffer"] = func(c call) (uint64, error) {
		return c.object(c.t.Construct("java/nio/DirectByteBuffer", "(JJ)V", vm.Long(int64(c.word(1))), vm.Long(int64(c.word(2)))))
	}

	add["Throw"] = func(c call) (uint64, error) {
		c.pending.Set(c.ref(1))
		return glue.OK, nil
	}
	add["ThrowNew"] = func(c call) (uint64, error) { return glue.OK, c.throwNew(c.class(1), c.pointer(2) != 0, c.text(2)) }
	add["ExceptionDescribe"] = call.describeException
	add["FatalError"] = func(c call) (uint64, error) { return 0, c.fatal(c.text(1)) }

	// Generated code leaves these to Go when they need more memory, or throw.
	add["NewObjectArray"] = call.newObjectArray
	add["GetObjectArrayElement"], add["SetObjectArrayElement"] = call.refuseElement, call.refuseElement
	for _, t := range glue.Primitives() {
		add["New"+t.Name+"Array"] = func(c call) (uint64, error) {
			return c.object(c.t.NewArray(c.vm.PrimitiveClass(classfile.Kind(t.Kind)), int(c.int(1))))
		}
		add["Get"+t.Name+"ArrayRegion"], add["Set"+t.Name+"ArrayRegion"] = call.refuseRegion, call.refuseRegion
	}
}

func (c call) withMonitor(operation func(heap.Ref) error) (uint64, error) {
	if c.ref(1) == 0 {
		return statusOf(c.t.Throw(vm.NullPointerException, ""))
	}
	return statusOf(operation(c.ref(1)))
}

// throwNew throws an exception of any loader's class. The message is in modified UTF-8.
func (c call) throwNew(class *vm.Class, hasMessage bool, message string) error {
	descriptor, args := "()V", []vm.Value(nil)
	if hasMessage {
		text, err := c.t.NewName(message)
		if err != nil {
			return err
		}
		descriptor, args = "(Ljava/lang/String;)V", []vm.Value{vm.Object(text)}
	}
	constructor := class.DeclaredMethod(methodarea.Sign("<init>", descriptor))
	if constructor == nil {
		return c.t.Throwf(vm.NoSuchMethodError, "%s: method '%s' not found", class.ExternalName(),
			"void <init>("+classfile.JavaParams(descriptor)+")")
	}
	object, err := c.t.ConstructWith(constructor, args...)
	if err != nil {
		return err
	}
	return c.t.ThrowObject(object)
}

func (c call) describeException() (uint64, error) {
	if c.pending.Ref() == 0 {
		return 0, nil
	}
	c.vm.Printf(2, "Exception in thread \"%s\" ", c.t.Name())
	_, err := c.t.CallMethod(c.pending.Ref(), "printStackTrace", "()V")
	if c.pending.Set(0); c.t.Threw(err, throwable) {
		c.t.Catch()
		return 0, nil
	}
	return 0, err
}

func (c call) newObjectArray() (uint64, error) {
	array, err := c.t.NewArray(c.class(2), int(c.int(1)))
	if initial := c.ref(3); err == nil && initial != 0 {
		for i := range c.t.Length(array) {
			c.t.SetElement(array, i, initial)
		}
	}
	return c.object(array, err)
}

func (c call) refuseElement() (uint64, error) {
	array, index := c.ref(1), int(c.int(2))
	if length := c.t.Length(array); index < 0 || index >= length {
		return 0, c.t.Throwf(vm.ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, length)
	}
	class := c.t.ClassOf(array)
	return 0, c.t.Throwf(vm.ArrayStoreException, "type mismatch: can not store %s to %s[%d]%s",
		c.t.ClassOf(c.ref(3)).ExternalName(), class.Element().ExternalName(), index, strings.Repeat("[]", int(class.Dimensions)-1))
}

func (c call) refuseRegion() (uint64, error) {
	start, count := int(c.int(2)), int(c.int(3))
	if count < 0 {
		return 0, c.t.Throwf(vm.ArrayIndexOutOfBoundsException, "Length %d is negative", count)
	}
	return 0, c.t.Throwf(vm.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d",
		start, start+count, c.t.Length(c.ref(1)))
}
