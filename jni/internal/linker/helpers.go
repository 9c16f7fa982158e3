package linker

import (
	"cmp"
	"path"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// helperFunctions adds those of glue.Helpers.
func helperFunctions(add map[string]function) {
	for _, class := range []string{
		vm.ArrayIndexOutOfBoundsException, vm.ClassNotFoundException, vm.IllegalArgumentException,
		vm.InternalError, vm.IOException, vm.NullPointerException, vm.OutOfMemoryError,
	} {
		add["JNU_Throw"+path.Base(class)] = func(c call) (uint64, error) { return 0, c.t.Throw(class, c.text(1)) }
	}
	add["JNU_ThrowByName"] = func(c call) (uint64, error) { return c.throwByName(c.text(1), c.text(2)) }
	add["JNU_ThrowByNameWithLastError"] = func(c call) (uint64, error) {
		return c.throwByName(c.text(1), cmp.Or(c.lastError(), c.text(2)))
	}
	add["JNU_ThrowIOExceptionWithLastError"] = func(c call) (uint64, error) {
		return c.throwByName(vm.IOException, cmp.Or(c.lastError(), c.text(1)))
	}
	add["JNU_ThrowByNameWithMessageAndLastError"] = func(c call) (uint64, error) {
		return c.throwByName(c.text(1), c.lastErrorWith(c.text(2)))
	}
	add["JNU_ThrowIOExceptionWithMessageAndLastError"] = func(c call) (uint64, error) {
		return c.throwByName(vm.IOException, c.lastErrorWith(c.text(1)))
	}

	add["JNU_CallMethodByName"] = reporting(func(c call) (uint64, error) {
		return c.callByName(c.t.ClassOf(c.ref(2)), false)
	})
	add["JNU_CallStaticMethodByName"] = reporting(inClass(2, func(c call, class *vm.Class) (uint64, error) {
		return c.callByName(class, true)
	}))
	add["JNU_NewObjectByName"] = inClass(1, func(c call, class *vm.Class) (uint64, error) {
		constructor, err := c.findMethod(class, "<init>", c.text(2), false)
		if err != nil {
			return 0, err
		}
		return c.construct(class, constructor, source{variadic, 3})
	})
	add["JNU_IsInstanceOfByName"] = inClass(2, func(c call, class *vm.Class) (uint64, error) {
		return boolean(c.ref(1) == 0 || c.t.IsInstance(c.ref(1), class))
	})
	add["JNU_GetFieldByName"] = reporting(func(c call) (uint64, error) { return c.getByName(c.t.ClassOf(c.ref(2)), false) })
	add["JNU_GetStaticFieldByName"] = reporting(inClass(2, func(c call, class *vm.Class) (uint64, error) {
		return c.getByName(class, true)
	}))
	add["JNU_SetFieldByName"] = reporting(call.setByName)

	add["JNU_NewStringPlatform"] = func(c call) (uint64, error) { return c.object(posix.Decode(c.t, c.text(1))) }
	getChars := func(c call) (uint64, error) {
		text, err := posix.Encode(c.t, c.ref(1))
		if err != nil {
			return 0, err
		}
		return c.copyOut(append(c.byteRoom(), text...))
	}
	add["JNU_GetStringPlatformChars"], add["GetStringPlatformChars"] = getChars, getChars
}

// inClass finds the class that an argument names.
func inClass(name int, f func(call, *vm.Class) (uint64, error)) function {
	return func(c call) (uint64, error) {
		class, err := c.findClass(c.text(name))
		if err != nil {
			return 0, err
		}
		return f(c, class)
	}
}

// reporting is for a function whose first argument may point at a flag for an exception.
func reporting(f function) function {
	return func(c call) (uint64, error) {
		result, err := f(c)
		if flag := c.pointer(1); flag != 0 {
			*region.Absolute[bool](flag) = err != nil || c.pending.Ref() != 0
		}
		return result, err
	}
}

func (c call) throwByName(name, message string) (uint64, error) {
	class, err := c.findClass(name)
	if err != nil {
		return 0, err
	}
	return 0, c.throwNew(class, message != "", message)
}

func (c call) lastError() string {
	if errno := *region.Absolute[int32](c.env.Errno); errno != 0 {
		return posix.Message(unix.Errno(errno))
	}
	return ""
}

func (c call) lastErrorWith(message string) string {
	if failure := c.lastError(); failure != "" && message != "" {
		return failure + " (" + message + ")"
	}
	return cmp.Or(c.lastError(), message, "no further information")
}

// The functions below take a receiver or a class, a name and a descriptor as arguments 2 to 4.

func (c call) callByName(class *vm.Class, static bool) (uint64, error) {
	m, err := c.findMethod(class, c.text(3), c.text(4), static)
	if err != nil {
		return 0, err
	}
	args, isObject := source{variadic, 5}, m.Result == classfile.Reference
	if static {
		return c.invoke(m, 0, args, isObject)
	}
	return c.callVirtual(2, m, args, isObject)
}

func (c call) getByName(class *vm.Class, static bool) (uint64, error) {
	f, err := c.findField(class, c.text(3), c.text(4), static)
	if err != nil {
		return 0, err
	}
	var holder heap.Ref
	if !static {
		holder = c.ref(2)
	}
	value := c.t.Load(f.Kind, holder.Distance()+uint64(f.Offset))
	if f.Kind == classfile.Reference {
		return c.object(value.Ref(), nil)
	}
	return value.Word(), nil
}

func (c call) setByName() (uint64, error) {
	f, err := c.findField(c.t.ClassOf(c.ref(2)), c.text(3), c.text(4), false)
	if err == nil {
		var value arguments
		value.open(c.frame, source{variadic, 5})
		c.t.Store(f.Kind, c.ref(2).Distance()+uint64(f.Offset), vm.Word(f.Kind, value.next(f.Kind)))
	}
	return 0, err
}
