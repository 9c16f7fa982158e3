package vm

import (
	"maps"
	"slices"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// mayBeAnAgents reports whether an agent may have given a class to the bootstrap loader. HotSpot does not
// verify those, so they get away with naming classes that the verifier could not load there.
func (vm *VM) mayBeAnAgents(source *ClassSource) bool {
	return source.Loader.IsBoot() && vm.hasAgents()
}

// AppendSystemClassPath makes the system class loader search another jar.
func (t *Thread) AppendSystemClassPath(jar string) error {
	defer t.Release(t.Mark())
	result, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return err
	}
	loader := t.Hold(result.Ref())
	m := t.ClassOf(loader.Ref()).LookupMethod(methodarea.Sign("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V"))
	if m == nil || m.IsStatic() {
		return t.Throw(UnsupportedOperationException, "Not supported")
	}
	path, err := t.NewString(jar)
	if err == nil {
		_, err = t.Call(m, Object(loader.Ref()), Object(path))
	}
	return err
}

// LoadedClasses returns a Class[] of every class, interface and array class that is loaded.
func (t *Thread) LoadedClasses() (heap.Ref, error) {
	return t.classArray(func() []*Class { return slices.Collect(t.vm.Classes) })
}

// InitiatedClasses returns a Class[] of what a loader can find by name, which the caller keeps alive.
func (t *Thread) InitiatedClasses(l *Loader) (heap.Ref, error) {
	return t.classArray(func() (classes []*Class) {
		for _, c := range slices.AppendSeq(slices.Clone(t.vm.known.primitives[:]), maps.Values(l.classes)) {
			for ; c != nil; c = c.ArrayType() {
				if !c.IsPrimitive() {
					classes = append(classes, c)
				}
			}
		}
		return classes
	})
}

func (t *Thread) classArray(list func() []*Class) (heap.Ref, error) {
	defer t.Release(t.Mark())
	var classes []*Class
	t.StopTheWorld(func() {
		classes = list()
		for _, c := range classes {
			t.Hold(t.Mirror(c))
		}
	})
	return t.Mirrors(classes)
}
