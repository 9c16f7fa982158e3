package natives

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/native"
)

// wholeModules must have every native implemented or listed as unsupported.
var wholeModules = []string{"java.base", "java.management", "jdk.management", "jdk.net", "java.instrument", "jdk.attach", "java.prefs", "java.rmi", "jdk.security.auth"}

// inSomeUpdates came or went between updates of JDK 25.
var inSomeUpdates = []string{"java/io/Console.istty()Z", "java/io/Console.ttyStatus()I"}

func declarations(t *testing.T) map[string]native.Declaration {
	all := map[string]native.Declaration{}
	for _, area := range areas {
		for _, d := range area.declarations() {
			if _, seen := all[d.Name]; seen {
				t.Errorf("%s is in two packages", d.Name)
			}
			all[d.Name] = d
		}
	}
	return all
}

// The VM links signature polymorphic methods itself. See JVMS 2.9.3.
func isSignaturePolymorphic(class string, method classfile.Member) bool {
	return (class == "java/lang/invoke/MethodHandle" || class == "java/lang/invoke/VarHandle") && method.Access.Has(classfile.AccVarargs)
}

func TestDeclarationsMatchTheLibrary(t *testing.T) {
	image, unmatched := jdktest.Image(t), declarations(t)
	modules := map[string]bool{}
	for name := range unmatched {
		class, _, _ := strings.Cut(name, ".")
		if module, found := image.ModuleOfPackage(path.Dir(class)); found {
			modules[module] = true
		}
	}
	for resource := range image.Resources() {
		isWhole := slices.Contains(wholeModules, resource.Module())
		if !resource.IsClass() || !isWhole && !modules[resource.Module()] {
			continue
		}
		data, err := image.Read(resource)
		if err != nil {
			t.Fatal(err)
		}
		if path.Base(resource.Name()) == "module-info.class" {
			continue
		}
		class, err := classfile.Parse(data, classfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, method := range class.Methods {
			// A declaration may also replace bytecode, for speed.
			isNeeded := isWhole && method.Access.Has(classfile.AccNative) && !isSignaturePolymorphic(class.Name(), method)
			name := class.Name() + "." + class.Pool.UTF8(method.Name) + class.Pool.UTF8(method.Descriptor)
			switch d := unmatched[name]; {
			case isNeeded && Lookup(name) == nil:
				t.Errorf("%s is neither implemented nor listed as unsupported", name)
			case d.Name != "" && d.Unsupported == "" && d.Static != method.Access.Has(classfile.AccStatic):
				t.Errorf("%s confuses //java:static and //java:native", name)
			}
			delete(unmatched, name)
		}
	}
	for name := range unmatched {
		if !slices.Contains(inSomeUpdates, name) {
			t.Errorf("%s is not a method of the library", name)
		}
	}
}
