package lang

import (
	"runtime"

	"github.com/cortadovm/cortado/internal/vm"
)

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
