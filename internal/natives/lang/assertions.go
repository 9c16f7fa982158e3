package lang

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

const packageTree = "..."

// desiredAssertionStatus applies the last option that names the class, or else the last
// that names its nearest package, or else the default.
//
//java:static java/lang/Class.desiredAssertionStatus0(Ljava/lang/Class;)Z
func desiredAssertionStatus(t *vm.Thread, mirror heap.Ref) bool {
	c, options := t.MirroredClass(mirror), t.VM().Options()
	if c.IsArray() || c.IsPrimitive() {
		return false
	}
	if len(options.Assertions) > 0 {
		names := []string{c.ExternalName(), classfile.JavaName(c.Package()) + packageTree}
		for pkg := methodarea.PackageOf(c.Package()); pkg != ""; pkg = methodarea.PackageOf(pkg) {
			names = append(names, classfile.JavaName(pkg)+packageTree)
		}
		for _, name := range names {
			for _, option := range slices.Backward(options.Assertions) {
				if option.Name == name {
					return option.Enable
				}
			}
		}
	}
	if t.VM().DefiningLoader(c).IsBoot() {
		return options.SystemAssertions
	}
	return options.UserAssertions
}

//java:static java/lang/ClassLoader.retrieveDirectives()Ljava/lang/AssertionStatusDirectives;
func retrieveDirectives(t *vm.Thread) (heap.Ref, error) {
	object, err := t.Construct("java/lang/AssertionStatusDirectives", "()V")
	if err != nil {
		return 0, err
	}
	directives := t.Hold(object)
	vm.Set(t, object, "deflt", t.VM().Options().UserAssertions)
	for _, list := range []struct {
		names, switches string
		packages        bool
	}{{"classes", "classEnabled", false}, {"packages", "packageEnabled", true}} {
		var names []string
		var switches []bool
		for _, option := range t.VM().Options().Assertions {
			if name, isPackage := strings.CutSuffix(option.Name, packageTree); isPackage == list.packages {
				names, switches = append(names, name), append(switches, option.Enable)
			}
		}
		if object, err = t.NewStrings(names); err != nil {
			return 0, err
		}
		vm.Set(t, directives.Ref(), list.names, object)
		if object, err = vm.NewArrayOf(t, switches); err != nil {
			return 0, err
		}
		vm.Set(t, directives.Ref(), list.switches, object)
	}
	return directives.Ref(), nil
}
