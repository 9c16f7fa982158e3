package misc

import (
	"os"
	"path/filepath"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static jdk/internal/util/SystemProps$Raw.vmProperties()[Ljava/lang/String;
func vmProperties(t *vm.Thread) (heap.Ref, error) {
	options := t.VM().Options()
	libraryPath := "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	if own := t.VM().Host().Getenv("LD_LIBRARY_PATH"); own != "" {
		libraryPath = own + ":" + libraryPath
	}
	pairs := []string{
		"java.home", options.JDKHome,
		"java.class.path", "",
		"java.library.path", libraryPath,
		"sun.boot.library.path", filepath.Join(options.JDKHome, "lib"),
		"java.vm.name", "Cortado 64-Bit Server VM",
		"java.vm.vendor", "Cortado",
		"java.vm.version", "25",
		"java.vm.info", "compiled mode",
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", "25",
		"jdk.debug", "release",
		"sun.management.compiler", "Cortado Tiered Compilers",
	}
	for _, p := range options.Properties {
		pairs = append(pairs, p.Key, p.Value)
	}
	return t.NewStrings(pairs)
}

//java:static jdk/internal/misc/VM.getRuntimeArguments()[Ljava/lang/String;
func runtimeArguments(t *vm.Thread) (heap.Ref, error) {
	return t.NewStrings(t.VM().Options().Arguments)
}

//java:static jdk/internal/misc/PreviewFeatures.isPreviewEnabled()Z
func isPreviewEnabled(t *vm.Thread) bool { return t.VM().Options().Preview }

//java:static jdk/internal/misc/VM.latestUserDefinedLoader0()Ljava/lang/ClassLoader;
func latestUserDefinedLoader(t *vm.Thread) heap.Ref {
	for f := range t.Frames {
		if l := t.VM().DefiningLoader(f.Method.Class()); !l.IsTrusted() {
			return t.LoaderObject(l)
		}
	}
	return 0
}

//java:static jdk/internal/misc/VM.getuid()J
func userID() int64 { return int64(os.Getuid()) }

//java:static jdk/internal/misc/VM.geteuid()J
func effectiveUserID() int64 { return int64(os.Geteuid()) }

//java:static jdk/internal/misc/VM.getgid()J
func groupID() int64 { return int64(os.Getgid()) }

//java:static jdk/internal/misc/VM.getegid()J
func effectiveGroupID() int64 { return int64(os.Getegid()) }
