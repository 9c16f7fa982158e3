package misc

import (
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// Performance counters work, but no other process can read them.

func counterBuffer(t *vm.Thread, initial []byte, size int32) (heap.Ref, error) {
	memory := t.VM().Host().Memory().Allocate(uintptr(max(size, 1)))
	if memory == 0 {
		return 0, t.Throw(vm.OutOfMemoryError, "")
	}
	bytes := region.AbsoluteSlice[byte](memory, int(size))
	clear(bytes[copy(bytes, initial):])
	return t.Construct("java/nio/DirectByteBuffer", "(JJ)V", vm.Long(int64(memory)), vm.Long(int64(size)))
}

//java:native jdk/internal/perf/Perf.createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;
func createLong(t *vm.Thread, _, _ heap.Ref, _, _ int32, value int64) (heap.Ref, error) {
	bytes := region.Bytes([]int64{value})
	return counterBuffer(t, bytes, int32(len(bytes)))
}

//java:native jdk/internal/perf/Perf.createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;
func createByteArray(t *vm.Thread, _, name heap.Ref, _, _ int32, value heap.Ref, size int32) (heap.Ref, error) {
	if name.IsNull() || value.IsNull() {
		return 0, t.Throw(vm.NullPointerException, "")
	}
	return counterBuffer(t, vm.Elements[byte](t, value), max(size, 0))
}

//java:native jdk/internal/perf/Perf.highResCounter()J
func highResCounter(t *vm.Thread) int64 { return int64(time.Since(t.VM().Started())) }

//java:native jdk/internal/perf/Perf.highResFrequency()J
func highResFrequency() int64 { return int64(time.Second) }

//java:unsupported jdk/internal/perf/Perf.attach0(I)Ljava/nio/ByteBuffer; it reads the counters of a HotSpot process
//java:unsupported jdk/internal/perf/Perf.detach(Ljava/nio/ByteBuffer;)V it reads the counters of a HotSpot process
