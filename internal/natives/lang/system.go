package lang

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

func setStream(t *vm.Thread, name string, stream heap.Ref) {
	vm.SetStatic(t, t.VM().FindLoaded(t.VM().BootLoader(), "java/lang/System"), name, stream)
}

//java:static java/lang/System.setIn0(Ljava/io/InputStream;)V
func setIn(t *vm.Thread, stream heap.Ref) { setStream(t, "in", stream) }

//java:static java/lang/System.setOut0(Ljava/io/PrintStream;)V
func setOut(t *vm.Thread, stream heap.Ref) { setStream(t, "out", stream) }

//java:static java/lang/System.setErr0(Ljava/io/PrintStream;)V
func setErr(t *vm.Thread, stream heap.Ref) { setStream(t, "err", stream) }

//java:static java/lang/System.mapLibraryName(Ljava/lang/String;)Ljava/lang/String;
func mapLibraryName(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	if name.IsNull() {
		return 0, t.Throw(vm.NullPointerException, "")
	}
	return t.NewString("lib" + t.GoString(name) + ".so")
}
