package launcher

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// mainMethod is one of the forms of JLS 12.1.4.
type mainMethod struct {
	class                    *vm.Class
	isStatic, takesArguments bool
}

// invoke initialises the class and calls main, on a new instance if it is not static.
func (m mainMethod) invoke(t *vm.Thread, arguments []string, newString func(*vm.Thread, string) (heap.Ref, error)) error {
	defer t.Release(t.Mark())
	if err := t.Initialise(m.class); err != nil {
		return err
	}
	descriptor := "()V"
	var held []vm.Handle
	if !m.isStatic {
		constructor, err := t.FindMethod(m.class, "<init>", "()V")
		if err != nil {
			return err
		}
		if constructor.Class() != m.class {
			return t.Throw("java/lang/NoSuchMethodError", m.class.ExternalName()+".<init>()")
		}
		instance, err := t.ConstructWith(constructor)
		if err != nil {
			return err
		}
		held = append(held, t.Hold(instance))
	}
	if m.takesArguments {
		descriptor = "([Ljava/lang/String;)V"
		stringClass, err := t.BootClass("java/lang/String")
		if err != nil {
			return err
		}
		array, err := t.NewArrayWith(stringClass, len(arguments), func(i int) (heap.Ref, error) { return newString(t, arguments[i]) })
		if err != nil {
			return err
		}
		held = append(held, t.Hold(array))
	}
	method, err := t.FindMethod(m.class, "main", descriptor)
	if err != nil {
		return err
	}
	var values []vm.Value
	for _, handle := range held {
		values = append(values, vm.Object(handle.Ref()))
	}
	_, err = t.Call(method, values...)
	return err
}

// CallMain runs the main method of a class on the class path. Unlike
// [Command.Run], it throws where the launcher would end the VM.
func CallMain(t *vm.Thread, class string, arguments []string) error {
	defer t.Release(t.Mark())
	loader, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return err
	}
	heldLoader := t.Hold(loader.Ref())
	name, err := t.NewString(class)
	if err != nil {
		return err
	}
	mirror, err := t.CallStatic("java/lang/Class", "forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
		vm.Object(name), vm.Bool(false), vm.Object(heldLoader.Ref()))
	if err != nil {
		return err
	}
	main := mainMethod{class: t.MirroredClass(mirror.Ref())}
	found, err := t.CallStatic("jdk/internal/misc/MethodFinder", "findMainMethod", "(Ljava/lang/Class;)Ljava/lang/reflect/Method;", mirror)
	if err != nil {
		return err
	}
	if found.Ref() == 0 {
		return t.Throw("java/lang/NoSuchMethodError", class+" has no main method")
	}
	main.isStatic = vm.Get[int32](t, found.Ref(), "modifiers")&int32(classfile.AccStatic) != 0
	main.takesArguments = t.Length(vm.Get[heap.Ref](t, found.Ref(), "parameterTypes")) > 0
	return main.invoke(t, arguments, (*vm.Thread).NewString)
}
