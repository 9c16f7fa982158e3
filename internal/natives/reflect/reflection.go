package reflect

import (
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// isCallPlumbing reports whether a method only passes on a reflective or method handle call.
func isCallPlumbing(m *vm.Method) bool {
	if m.Traits.Has(methodarea.LambdaForm) {
		return true
	}
	c := m.Class().Original()
	if !c.Trusted {
		return false
	}
	if c.Name() == methodClass {
		return m.Name() == "invoke"
	}
	if strings.HasPrefix(c.Name(), "jdk/internal/reflect/") {
		for ; c != nil; c = c.Super() {
			if c.Name() == "jdk/internal/reflect/MethodAccessorImpl" {
				return true
			}
		}
	}
	return false
}

//java:static jdk/internal/reflect/Reflection.getCallerClass()Ljava/lang/Class;
func getCallerClass(t *vm.Thread) (heap.Ref, error) {
	depth := 0 // this native, then the method that asks, then its callers
	for f := range t.Frames {
		if depth == 1 && !f.Method.Traits.Has(methodarea.CallerSensitive) {
			return 0, t.Throw(vm.InternalError, "CallerSensitive annotation expected at frame 1")
		}
		if depth++; depth > 2 && !isCallPlumbing(f.Method) {
			return t.Mirror(f.Method.Class()), nil
		}
	}
	return t.OutermostCaller(), nil
}

//java:static jdk/internal/reflect/Reflection.areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z
func areNestMates(t *vm.Thread, first, second heap.Ref) (bool, error) {
	a, b := declared(t, first), declared(t, second)
	if a == nil || b == nil {
		return first == second, nil
	}
	return t.AreNestmates(a, b)
}
