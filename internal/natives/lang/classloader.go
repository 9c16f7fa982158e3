package lang

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// Flags of ClassLoader.defineClass0.
const (
	nestmateClass = 1 << iota
	hiddenClass
	strongLoaderLink
	accessVMAnnotations
)

// copyOfRange returns bytes of an array, copied out of the heap so that they stay put.
func copyOfRange(t *vm.Thread, array heap.Ref, offset, length int32) ([]byte, error) {
	if array.IsNull() {
		return nil, t.Throw(vm.NullPointerException, "")
	}
	if offset < 0 || length < 0 || int(offset)+int(length) > t.Length(array) {
		return nil, t.Throwf(vm.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d",
			offset, int(offset)+int(length), t.Length(array))
	}
	return slices.Clone(vm.Elements[byte](t, array)[offset:][:length]), nil
}

func define(t *vm.Thread, loader, name heap.Ref, source vm.ClassSource) (c *vm.Class, err error) {
	if source.Name = internalName(t, name); len(source.Name) > longestName {
		return nil, t.Throwf(vm.NoClassDefFoundError, "Class name exceeds maximum length of %d: %s", longestName, source.Name)
	}
	if source.Loader, err = t.LoaderOf(t.Hold(loader).Ref()); err != nil {
		return nil, err
	}
	if source.Origin == "" {
		source.Origin = vm.NoOrigin
	}
	source.Injected = !isBuiltInLoadersOwn(t)
	return t.Define(source)
}

// isBuiltInLoadersOwn reports whether a class is defined by the code that reads the class path
// and modules. Generators call the same loaders' defineClass, through reflection.
func isBuiltInLoadersOwn(t *vm.Thread) bool {
	for frame := range t.Frames {
		if m := frame.Method; !strings.HasPrefix(m.Name(), "defineClass") {
			break
		} else if m.Class().Name() == "jdk/internal/loader/BuiltinClassLoader" {
			return true
		}
	}
	return false
}

//java:static java/lang/ClassLoader.defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;
func defineFromArray(t *vm.Thread, loader, name, array heap.Ref, offset, length int32, domain, origin heap.Ref) (heap.Ref, error) {
	data, err := copyOfRange(t, array, offset, length)
	if err != nil {
		return 0, err
	}
	c, err := define(t, loader, name, vm.ClassSource{Data: data, ProtectionDomain: domain, Origin: t.GoString(origin)})
	return mirrorOrNull(t, c), err
}

//java:native jdk/internal/misc/Unsafe.defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;
func defineUnsafely(t *vm.Thread, _, name, array heap.Ref, offset, length int32, loader, domain heap.Ref) (heap.Ref, error) {
	return defineFromArray(t, loader, name, array, offset, length, domain, 0)
}

//java:static java/lang/ClassLoader.defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;
func defineFromBuffer(t *vm.Thread, loader, name, buffer heap.Ref, offset, length int32, domain, origin heap.Ref) (heap.Ref, error) {
	data := region.AbsoluteSlice[byte](uintptr(vm.Get[int64](t, t.Hold(buffer).Ref(), "address"))+uintptr(offset), int(length))
	if !region.Contains(t.VM().Image().Bytes(), data) {
		data = slices.Clone(data) // or another thread could change it after it is checked
	}
	c, err := define(t, loader, name, vm.ClassSource{Data: data, ProtectionDomain: domain, Origin: t.GoString(origin)})
	return mirrorOrNull(t, c), err
}

//java:static java/lang/ClassLoader.defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;
func defineThroughLookup(t *vm.Thread, loader, lookup, name, array heap.Ref, offset, length int32,
	domain heap.Ref, initialise bool, flags int32, classData heap.Ref,
) (heap.Ref, error) {
	data, err := copyOfRange(t, array, offset, length)
	if err != nil {
		return 0, err
	}
	host := t.MirroredClass(t.Hold(lookup).Ref())
	c, err := define(t, loader, name, vm.ClassSource{
		Data: data, ProtectionDomain: domain, ClassData: classData, Origin: host.ExternalName(), Lookup: host,
		Hidden: flags&hiddenClass != 0, Nestmate: flags&nestmateClass != 0,
		Strong: flags&strongLoaderLink != 0, VMAnnotations: flags&accessVMAnnotations != 0,
	})
	if err != nil {
		return 0, err
	}
	mirror := t.Hold(t.Mirror(c))
	if initialise {
		err = t.Initialise(c)
	} else {
		err = t.Link(c)
	}
	return mirror.Ref(), err
}

//java:static java/lang/ClassLoader.findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;
func findBootstrapClass(t *vm.Thread, binaryName heap.Ref) (heap.Ref, error) {
	name := internalName(t, binaryName)
	if !isClassName(name) {
		return 0, nil
	}
	c, err := t.FindClass(t.VM().BootLoader(), name)
	return mirrorOrNull(t, c), err
}

//java:native java/lang/ClassLoader.findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;
func findLoadedClass(t *vm.Thread, this, binaryName heap.Ref) (heap.Ref, error) {
	l, err := t.LoaderOf(this)
	if err != nil {
		return 0, err
	}
	return mirrorOrNull(t, t.VM().FindLoaded(l, internalName(t, binaryName))), nil
}
