package lang

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// longestName is the most that a class file's constant can hold.
const longestName = 65535

func internalName(t *vm.Thread, binaryName heap.Ref) string {
	return strings.ReplaceAll(t.GoName(binaryName), ".", "/")
}

func mirrorOrNull(t *vm.Thread, c *vm.Class) heap.Ref {
	if c == nil {
		return 0
	}
	return t.Mirror(c)
}

// isClassName accepts the internal names of classes (JVMS 4.2.1) and of arrays.
func isClassName(name string) bool {
	if strings.HasPrefix(name, "[") {
		return classfile.FieldEnd(name, 0) == len(name)
	}
	return name != "" && len(name) <= longestName && !strings.ContainsAny(name, ";[") &&
		!strings.Contains(name, "//") && name[0] != '/' && name[len(name)-1] != '/'
}

//java:static java/lang/Class.forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;
func forName(t *vm.Thread, binaryName heap.Ref, initialise bool, loader, _ heap.Ref) (heap.Ref, error) {
	if binaryName.IsNull() {
		return 0, t.Throw(vm.NullPointerException, "")
	}
	if given := t.GoString(binaryName); strings.Contains(given, "/") {
		return 0, t.Throw(vm.ClassNotFoundException, given)
	}
	name := internalName(t, binaryName)
	l, err := t.LoaderOf(t.Hold(loader).Ref())
	if err != nil {
		return 0, err
	}
	var c *vm.Class
	if isClassName(name) {
		if c, err = t.FindClass(l, name); err != nil {
			return 0, err
		}
	}
	if c == nil {
		return 0, t.ThrowVerbatim(vm.ClassNotFoundException, name)
	}
	if initialise {
		err = t.Initialise(c)
	}
	return t.Mirror(c), err
}

//java:native java/lang/Class.isInstance(Ljava/lang/Object;)Z
func isInstance(t *vm.Thread, this, object heap.Ref) bool {
	return t.IsInstance(object, t.MirroredClass(this))
}

//java:native java/lang/Class.isAssignableFrom(Ljava/lang/Class;)Z
func isAssignableFrom(t *vm.Thread, this, from heap.Ref) (bool, error) {
	if from.IsNull() {
		return false, t.Throw(vm.NullPointerException, "")
	}
	return t.MirroredClass(from).IsSubtypeOf(t.MirroredClass(this)), nil
}

//java:native java/lang/Class.initClassName()Ljava/lang/String;
func initClassName(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	return className(t, t.MirroredClass(t.Hold(this).Ref()))
}

// className is Class.getName, for a class that the caller keeps loaded.
func className(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	if name := vm.Get[heap.Ref](t, t.Mirror(c), "name"); !name.IsNull() {
		return name, nil
	}
	name, err := t.InternName(c.ExternalName())
	if err == nil {
		vm.Set(t, t.Mirror(c), "name", name)
	}
	return name, err
}

//java:native java/lang/Class.getSuperclass()Ljava/lang/Class;
func getSuperclass(t *vm.Thread, this heap.Ref) heap.Ref {
	if c := t.MirroredClass(this); !c.IsInterface() {
		return mirrorOrNull(t, c.Super())
	}
	return 0
}

//java:native java/lang/Class.getInterfaces0()[Ljava/lang/Class;
func getInterfaces(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	return t.Mirrors(slices.Collect(t.MirroredClass(t.Hold(this).Ref()).Interfaces()))
}

//java:native java/lang/Class.isHidden()Z
func isHidden(t *vm.Thread, this heap.Ref) bool { return t.MirroredClass(this).IsHidden() }

//java:static java/lang/Class.getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;
func getPrimitiveClass(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	wanted := t.GoString(name)
	for _, kind := range []classfile.Kind("ZCFDBSIJV") {
		if kind.String() == wanted {
			return t.Mirror(t.VM().PrimitiveClass(kind)), nil
		}
	}
	return 0, t.Throw(vm.ClassNotFoundException, wanted)
}
