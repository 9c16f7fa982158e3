// Package instrument has the natives of java.lang.instrument. Each takes the number of its agent.
package instrument

import (
	"slices"

	"github.com/cortadovm/cortado/internal/agentjar"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

//java:static sun/instrument/InstrumentationImpl.loadAgent0(Ljava/lang/String;)V
func startLauncherAgent(t *vm.Thread, jar heap.Ref) error {
	agent, err := agentjar.ReadJar(t.GoString(jar), agentjar.ExecutableJar)
	if err != nil {
		return err
	}
	agent.Arguments = new("")
	return t.StartAgent(agent)
}

//java:native sun/instrument/InstrumentationImpl.jarFile(J)Ljava/lang/String;
func jarFile(t *vm.Thread, _ heap.Ref, agent int64) (heap.Ref, error) {
	return t.NewString(t.VM().Agent(agent).Jar)
}

//java:native sun/instrument/InstrumentationImpl.isModifiableClass0(JLjava/lang/Class;)Z
func isModifiableClass(t *vm.Thread, _ heap.Ref, _ int64, class heap.Ref) bool {
	return vm.IsModifiable(t.MirroredClass(class))
}

//java:native sun/instrument/InstrumentationImpl.isRetransformClassesSupported0(J)Z
func canRetransform(t *vm.Thread, _ heap.Ref, agent int64) bool {
	return t.VM().Agent(agent).CanRetransform
}

//java:native sun/instrument/InstrumentationImpl.setHasTransformers(JZ)V
func setHasTransformers(t *vm.Thread, _ heap.Ref, agent int64, has bool) {
	t.VM().Agent(agent).SetHasTransformers(false, has)
}

//java:native sun/instrument/InstrumentationImpl.setHasRetransformableTransformers(JZ)V
func setHasRetransformers(t *vm.Thread, _ heap.Ref, agent int64, has bool) {
	t.VM().Agent(agent).SetHasTransformers(true, has)
}

// redefine redefines a class for each element of an array.
func redefine(t *vm.Thread, array heap.Ref, retransformation bool, read func(element heap.Ref) (class heap.Ref, data []byte)) error {
	asked := make([]vm.Redefinition, t.Length(array))
	for i, element := range vm.Elements[heap.Ref](t, array) {
		if element.IsNull() {
			return t.Throw(vm.NullPointerException, "")
		}
		class, data := read(element)
		asked[i] = vm.Redefinition{Class: t.MirroredClass(t.Hold(class).Ref()), Data: data}
	}
	return t.Redefine(asked, retransformation)
}

//java:native sun/instrument/InstrumentationImpl.retransformClasses0(J[Ljava/lang/Class;)V
func retransformClasses(t *vm.Thread, _ heap.Ref, _ int64, classes heap.Ref) error {
	return redefine(t, classes, true, func(class heap.Ref) (heap.Ref, []byte) { return class, nil })
}

//java:native sun/instrument/InstrumentationImpl.redefineClasses0(J[Ljava/lang/instrument/ClassDefinition;)V
func redefineClasses(t *vm.Thread, _ heap.Ref, _ int64, definitions heap.Ref) error {
	return redefine(t, definitions, false, func(definition heap.Ref) (heap.Ref, []byte) {
		return vm.Get[heap.Ref](t, definition, "mClass"), slices.Clone(vm.Elements[byte](t, vm.Get[heap.Ref](t, definition, "mClassFile")))
	})
}

//java:native sun/instrument/InstrumentationImpl.getAllLoadedClasses0(J)[Ljava/lang/Class;
func getAllLoadedClasses(t *vm.Thread) (heap.Ref, error) { return t.LoadedClasses() }

//java:native sun/instrument/InstrumentationImpl.getInitiatedClasses0(JLjava/lang/ClassLoader;)[Ljava/lang/Class;
func getInitiatedClasses(t *vm.Thread, _ heap.Ref, _ int64, loader heap.Ref) (heap.Ref, error) {
	l, err := t.LoaderOf(t.Hold(loader).Ref())
	if err != nil {
		return 0, err
	}
	return t.InitiatedClasses(l)
}

//java:native sun/instrument/InstrumentationImpl.getObjectSize0(JLjava/lang/Object;)J
func getObjectSize(t *vm.Thread, _ heap.Ref, _ int64, object heap.Ref) int64 {
	return int64(t.VM().Heap().SizeOf(object))
}

//java:native sun/instrument/InstrumentationImpl.appendToClassLoaderSearch0(JLjava/lang/String;Z)V
func appendToSearch(t *vm.Thread, _ heap.Ref, _ int64, jar heap.Ref, boot bool) error {
	path := t.GoString(jar)
	if !boot {
		return t.AppendSystemClassPath(path)
	}
	if !t.VM().AppendBootClassPath(path) {
		return t.Throw(vm.IllegalArgumentException, "")
	}
	return nil
}

//java:native sun/instrument/InstrumentationImpl.setNativeMethodPrefixes(J[Ljava/lang/String;Z)V
func setNativeMethodPrefixes(t *vm.Thread, _ heap.Ref, agent int64, array heap.Ref, retransformers bool) {
	var prefixes []string
	for _, prefix := range vm.Elements[heap.Ref](t, array) {
		prefixes = append(prefixes, t.GoName(prefix))
	}
	t.VM().Agent(agent).SetNativePrefixes(retransformers, prefixes)
}
