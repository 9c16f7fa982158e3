package misc

import (
	"maps"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static jdk/internal/loader/BootLoader.setBootLoaderUnnamedModule0(Ljava/lang/Module;)V
func setBootUnnamedModule(t *vm.Thread, module heap.Ref) error { return t.SetBootUnnamedModule(module) }

//java:static jdk/internal/loader/BootLoader.getSystemPackageNames()[Ljava/lang/String;
func systemPackageNames(t *vm.Thread) (heap.Ref, error) {
	return t.NewStrings(slices.Sorted(maps.Keys(t.VM().BootPackages())))
}

//java:static jdk/internal/loader/BootLoader.getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;
func systemPackageLocation(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	if location, ok := t.VM().BootPackages()[t.GoName(name)]; ok {
		return t.NewString(location)
	}
	return 0, nil
}

// FindBuiltInLibrary knows the JDK's libraries whose natives are written in Go.
//
//java:static jdk/internal/loader/NativeLibraries.findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;
func FindBuiltInLibrary(t *vm.Thread, file heap.Ref) (heap.Ref, error) {
	switch name := strings.TrimSuffix(strings.TrimPrefix(t.GoString(file), "lib"), ".so"); name {
	case "java", "zip", "nio", "net", "extnet", "jimage", "management", "management_ext", "prefs", "rmi", "jaas", "lcms", "sctp", "instrument", "attach", "awt":
		return t.NewString(name)
	}
	return 0, nil
}

// BuiltInHandle is the handle of every built-in library.
const BuiltInHandle = 1

// LoadLibrary loads only built-in libraries. Package jni loads the others.
//
//java:static jdk/internal/loader/NativeLibraries.load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z
func LoadLibrary(t *vm.Thread, library, name heap.Ref, builtIn, mustLoad bool) (bool, error) {
	switch {
	case builtIn:
		const jniVersion = 0x10008
		vm.Set(t, library, "handle", int64(BuiltInHandle))
		vm.Set(t, library, "jniVersion", int32(jniVersion))
	case mustLoad:
		return false, t.Throwf(vm.UnsatisfiedLinkError, "%s: %s", t.GoString(name), withoutJNI)
	}
	return builtIn, nil
}

// A built-in library has nothing to unload and no symbols.
//
//java:static jdk/internal/loader/NativeLibraries.unload(Ljava/lang/String;ZJ)V
func unloadLibrary() {}

//java:static jdk/internal/loader/NativeLibrary.findEntry0(JLjava/lang/String;)J
func findEntry() int64 { return 0 }

const withoutJNI = "this build of Cortado cannot load native libraries; use the cortado command, which is built " +
	`without the nojni tag, give cortado bundle --libc=yes or, in a Go program, import _ "github.com/cortadovm/cortado/jni"`

//java:static jdk/internal/loader/RawNativeLibraries.load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z
func loadRawLibrary(t *vm.Thread, library, name heap.Ref) (bool, error) {
	return LoadLibrary(t, library, name, false, true)
}

//java:unsupported jdk/internal/loader/RawNativeLibraries.unload0(Ljava/lang/String;J)V native libraries cannot be loaded
