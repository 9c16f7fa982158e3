package linker

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/natives/reflect"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

func classFunctions(add map[string]function) {
	add["DefineClass"] = call.defineClass
	add["FindClass"] = func(c call) (uint64, error) { return c.mirror(c.findClass(c.text(1))) }
	add["GetSuperclass"] = func(c call) (uint64, error) {
		if class := c.class(1); !class.IsInterface() {
			return c.mirror(class.Super(), nil)
		}
		return 0, nil
	}
	add["GetModule"] = func(c call) (uint64, error) {
		if c.ref(1) == 0 {
			return 0, c.t.Throw(vm.NullPointerException, "class is null")
		} else if !c.t.IsInstance(c.ref(1), c.vm.ClassClass()) {
			return 0, c.t.Throw(vm.IllegalArgumentException, "Invalid class")
		}
		return c.object(c.t.ModuleObject(c.vm.ModuleOfClass(c.class(1))), nil)
	}
	for infix, static := range map[string]bool{"": false, "Static": true} {
		add["Get"+infix+"MethodID"] = func(c call) (uint64, error) {
			return methodID(c.findMethod(c.class(1), cString(c.pointer(2)), cString(c.pointer(3)), static))
		}
		add["Get"+infix+"FieldID"] = func(c call) (uint64, error) {
			return fieldID(c.findField(c.class(1), cString(c.pointer(2)), cString(c.pointer(3)), static))
		}
	}
	add["FromReflectedMethod"] = func(c call) (uint64, error) {
		m := reflect.MethodOf(c.t, c.ref(1))
		return methodID(m, c.t.Initialise(m.Class()))
	}
	add["FromReflectedField"] = func(c call) (uint64, error) {
		f := reflect.FieldOf(c.t, c.ref(1))
		return fieldID(f, c.t.Initialise(f.Class()))
	}
	add["ToReflectedMethod"] = func(c call) (uint64, error) { return c.object(reflect.NewMethod(c.t, c.method(2))) }
	add["ToReflectedField"] = func(c call) (uint64, error) {
		return c.object(reflect.NewField(c.t, c.vm.Area().Field(glue.FieldOf(c.word(2)))))
	}
}

func methodID(m *vm.Method, err error) (uint64, error) {
	if err != nil {
		return 0, err
	}
	return uint64(m.Self), nil
}

// method returns the method of a jmethodID.
func (c call) method(i int) *vm.Method { return c.vm.Area().Method(abi.Offset(c.word(i))) }

func fieldID(f *vm.Field, err error) (uint64, error) {
	if err != nil {
		return 0, err
	}
	return glue.FieldID(f), nil
}

func (c call) defineClass() (uint64, error) {
	source := vm.ClassSource{
		Name: c.text(1), Origin: vm.NoOrigin,
		Data: slices.Clone(region.AbsoluteSlice[byte](c.pointer(3), max(int(c.int(4)), 0))),
	}
	var err error
	if source.Loader, err = c.t.LoaderOf(c.ref(2)); err != nil {
		return 0, err
	}
	return c.mirror(c.t.Define(source))
}

// findClass loads and initialises a class for the caller. Like HotSpot, it also takes a descriptor.
func (c call) findClass(name string) (*vm.Class, error) {
	if name == "" {
		return nil, c.t.Throw(vm.NoClassDefFoundError, "No class name given")
	}
	if inner, ok := strings.CutSuffix(name, ";"); ok && name[0] == 'L' {
		name = inner[1:]
	}
	loader, err := c.callersLoader()
	if err != nil {
		return nil, err
	}
	class, err := c.t.LoadClass(loader, name)
	if err != nil {
		return nil, err
	}
	return class, c.t.Initialise(class)
}

// callersLoader returns the loader of the native method's class, or of the class whose library is
// being loaded. A thread without Java frames has the system class loader.
func (c call) callersLoader() (*vm.Loader, error) {
	const libraries = "jdk/internal/loader/NativeLibraries"
	var caller *vm.Class
	for f := range c.t.Frames {
		if !f.Method.Traits.Has(methodarea.Hidden) {
			caller = f.Method.Class()
			break
		}
	}
	if caller != nil && caller.Trusted && caller.Name() == libraries {
		mirror, err := c.t.CallStatic(libraries, "getFromClass", "()Ljava/lang/Class;")
		if caller = nil; err != nil {
			return nil, err
		} else if mirror.Ref() != 0 {
			caller = c.t.MirroredClass(mirror.Ref())
		}
	}
	if caller != nil {
		return c.vm.DefiningLoader(caller), nil
	}
	system, err := c.t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return nil, err
	}
	return c.t.LoaderOf(system.Ref())
}

func (c call) findMethod(class *vm.Class, name, descriptor string, static bool) (*vm.Method, error) {
	if err := c.t.Initialise(class); err != nil {
		return nil, err
	}
	signature := methodarea.Sign(name, descriptor)
	m := class.DeclaredMethod(signature)
	if m == nil && !strings.HasPrefix(name, "<") && !class.IsPrimitive() {
		m = class.LookupMethod(signature)
	}
	if m != nil && m.IsStatic() == static && m.Descriptor() == descriptor {
		return m, nil
	}
	prefix := ""
	if static {
		prefix = "static "
	}
	return nil, c.t.Throwf(vm.NoSuchMethodError, "%s%s.%s%s", prefix, class.Descriptor(), name, descriptor)
}

func (c call) findField(class *vm.Class, name, descriptor string, static bool) (*vm.Field, error) {
	if err := c.t.Initialise(class); err != nil {
		return nil, err
	}
	signature := methodarea.Sign(name, descriptor)
	if static {
		f := class.LookupField(signature)
		if f == nil || !f.IsStatic() {
			return nil, c.t.Throw(vm.NoSuchFieldError, name)
		}
		return f, c.t.Initialise(f.Class())
	}
	for holder := class; holder != nil; holder = holder.Super() {
		if f := holder.DeclaredField(signature); f != nil && !f.IsStatic() {
			return f, nil
		}
	}
	return nil, c.t.Throwf(vm.NoSuchFieldError, "%s.%s %s", class.ExternalName(), name, descriptor)
}
