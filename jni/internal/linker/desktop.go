package linker

import (
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives"
	"github.com/cortadovm/cortado/internal/natives/misc"
	"github.com/cortadovm/cortado/internal/vm"
)

// The libraries of java.desktop can serve one VM of a process. The others make do with the
// natives that are written in Go, as in a program without package jni.

func isDesktop(name string) bool {
	return strings.HasPrefix(name, "java/awt/") || strings.HasPrefix(name, "sun/awt/") || strings.HasPrefix(name, "sun/java2d/")
}

//java:static jdk/internal/loader/NativeLibraries.findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;
func findBuiltInLibrary(t *vm.Thread, file heap.Ref) (heap.Ref, error) {
	held := t.Hold(file)
	if name := t.GoString(file); name == "libawt.so" || name == "liblcms.so" {
		l, err := linkerOf(t)
		if err != nil {
			return 0, err
		}
		if l.desktop.CompareAndSwap(nil, l.javaVM); l.desktop.Load() == l.javaVM {
			return 0, nil
		}
	}
	return misc.FindBuiltInLibrary(t, held.Ref())
}

func (l *linker) bindBuiltInDesktop(m *vm.Method) bool {
	if l.desktop.Load() == l.javaVM || !m.Class().Trusted || !isDesktop(m.Class().Name()) {
		return false
	}
	native := natives.LookupBuiltIn(m.String())
	if native != nil {
		l.vm.BindNative(m, native)
	}
	return native != nil
}
