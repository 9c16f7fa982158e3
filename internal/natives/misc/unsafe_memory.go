package misc

import (
	"runtime/debug"
	"slices"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native jdk/internal/misc/Unsafe.allocateMemory0(J)J
func allocateMemory(t *vm.Thread, _ heap.Ref, size int64) int64 {
	return int64(t.VM().Host().Memory().Allocate(uintptr(size)))
}

//java:native jdk/internal/misc/Unsafe.reallocateMemory0(JJ)J
func reallocateMemory(t *vm.Thread, _ heap.Ref, address, size int64) int64 {
	return int64(t.VM().Host().Memory().Reallocate(uintptr(address), uintptr(size)))
}

//java:native jdk/internal/misc/Unsafe.freeMemory0(J)V
func freeMemory(t *vm.Thread, _ heap.Ref, address int64) {
	t.VM().Host().Memory().Free(uintptr(address))
}

func bytesAt(t *vm.Thread, base heap.Ref, offset, size int64) []byte {
	return region.AbsoluteSlice[byte](address(t, base, offset), int(size))
}

// guarded turns a fault, as on a mapped file that was truncated, into InternalError.
func guarded(t *vm.Thread, access func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch failure := recover(); failure.(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = t.Throw(vm.InternalError, "a fault occurred in an unsafe memory access operation")
		default:
			panic(failure)
		}
	}()
	access()
	return nil
}

//java:native jdk/internal/misc/Unsafe.setMemory0(Ljava/lang/Object;JJB)V
func setMemory(t *vm.Thread, _, base heap.Ref, offset, size int64, value int8) error {
	return guarded(t, func() {
		bytes := bytesAt(t, base, offset, size)
		if value == 0 || size == 0 {
			clear(bytes)
			return
		}
		bytes[0] = byte(value)
		for filled := 1; filled < len(bytes); filled *= 2 {
			copy(bytes[filled:], bytes[:filled])
		}
	})
}

//java:native jdk/internal/misc/Unsafe.copyMemory0(Ljava/lang/Object;JLjava/lang/Object;JJ)V
func copyMemory(t *vm.Thread, _, source heap.Ref, from int64, destination heap.Ref, to, size int64) error {
	return guarded(t, func() { copy(bytesAt(t, destination, to, size), bytesAt(t, source, from, size)) })
}

//java:native jdk/internal/misc/Unsafe.copySwapMemory0(Ljava/lang/Object;JLjava/lang/Object;JJJ)V
func copySwapMemory(t *vm.Thread, _, source heap.Ref, from int64, destination heap.Ref, to, size, elementSize int64) error {
	return guarded(t, func() {
		bytes := bytesAt(t, destination, to, size)
		copy(bytes, bytesAt(t, source, from, size))
		for element := range slices.Chunk(bytes, int(elementSize)) {
			slices.Reverse(element)
		}
	})
}

//java:unsupported jdk/internal/misc/Unsafe.getUncompressedObject(J)Ljava/lang/Object; it reads HotSpot's own structures
//java:unsupported jdk/internal/misc/Unsafe.writeback0(J)V cache line write-back is reported as absent
//java:unsupported jdk/internal/misc/Unsafe.writebackPreSync0()V cache line write-back is reported as absent
//java:unsupported jdk/internal/misc/Unsafe.writebackPostSync0()V cache line write-back is reported as absent

// closeScope returns once no other thread can be using a session that is marked closed.
//
//java:native jdk/internal/misc/ScopedMemoryAccess.closeScope0(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V
func closeScope(t *vm.Thread) error { return t.AwaitScopedAccesses() }
