package lang

import (
	"runtime"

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

// AvailableProcessors is Runtime.availableProcessors.
//
//java:native java/lang/Runtime.availableProcessors()I
func AvailableProcessors(t *vm.Thread) int32 {
	if count := t.VM().Options().Processors; count > 0 {
		return int32(count)
	}
	// Go's limit follows the affinity mask and the container's quota.
	return int32(min(runtime.NumCPU(), runtime.GOMAXPROCS(0)))
}

//java:native java/lang/Runtime.freeMemory()J
func freeMemory(t *vm.Thread) int64 {
	stats := t.Heap().Stats()
	return int64(stats.Committed - stats.Used)
}

//java:native java/lang/Runtime.totalMemory()J
func totalMemory(t *vm.Thread) int64 { return int64(t.Heap().Stats().Committed) }

//java:native java/lang/Runtime.maxMemory()J
func maxMemory(t *vm.Thread) int64 { return int64(t.Heap().Max()) }

//java:native java/lang/Runtime.gc()V
func gc(t *vm.Thread) {
	if !t.VM().Options().DisableExplicitGC {
		t.Collect("System.gc()")
		yield(t) // to the reference handler: programs poll their queues straight away
	}
}

//java:static java/lang/Shutdown.halt0(I)V
func halt(t *vm.Thread, code int32) error { return t.Halt(int(code)) }
