package misc

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// Generated code has its own versions of the accessors here, and these are their oracle.

// address is where Unsafe's pair of a base object, which may be null, and an offset points.
func address(t *vm.Thread, base heap.Ref, offset int64) uintptr {
	if base.IsNull() {
		return uintptr(offset)
	}
	return t.VM().Space().Base() + uintptr(distance(t, base, offset))
}

// distance is address for a base that is not null, from the start of the VM's address space.
func distance(t *vm.Thread, base heap.Ref, offset int64) uint64 {
	if offset >= abi.LeastStaticOffset && t.ClassOf(base).Flags&abi.ClassOfMirrors != 0 {
		base = abi.RefAt(abi.StaticsAnchor)
	}
	return base.Distance() + uint64(offset)
}

func variable[T any](t *vm.Thread, base heap.Ref, offset int64) *T {
	return region.Absolute[T](address(t, base, offset))
}

func markCard(t *vm.Thread, base heap.Ref, offset int64) {
	if !base.IsNull() {
		t.Heap().MarkCards(distance(t, base, offset), abi.RefSize)
	}
}

// fullFence orders a store before later loads, which amd64 does for any atomic update.
// Every accessor may be the volatile one, so every store ends with it.
//
//java:native jdk/internal/misc/Unsafe.fullFence()V
func fullFence(t *vm.Thread) { atomic.AddUint32(&t.Block().HashState, 0) }

func put[T any](t *vm.Thread, base heap.Ref, offset int64, value T) {
	*variable[T](t, base, offset) = value
	fullFence(t)
}

func compareAndExchange[T comparable](load func(*T) T, swap func(*T, T, T) bool, at *T, expected, value T) T {
	for {
		if found := load(at); found != expected || swap(at, expected, value) {
			return found
		}
	}
}

//java:native jdk/internal/misc/Unsafe.getBoolean(Ljava/lang/Object;J)Z
//java:native jdk/internal/misc/Unsafe.getBooleanVolatile(Ljava/lang/Object;J)Z
func getBoolean(t *vm.Thread, _, base heap.Ref, offset int64) bool {
	return *variable[byte](t, base, offset) != 0
}

//java:native jdk/internal/misc/Unsafe.putBoolean(Ljava/lang/Object;JZ)V
//java:native jdk/internal/misc/Unsafe.putBooleanVolatile(Ljava/lang/Object;JZ)V
func putBoolean(t *vm.Thread, _, base heap.Ref, offset int64, value bool) {
	put(t, base, offset, value)
}

//java:native jdk/internal/misc/Unsafe.getByte(Ljava/lang/Object;J)B
//java:native jdk/internal/misc/Unsafe.getByteVolatile(Ljava/lang/Object;J)B
func getByte(t *vm.Thread, _, base heap.Ref, offset int64) int8 {
	return *variable[int8](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putByte(Ljava/lang/Object;JB)V
//java:native jdk/internal/misc/Unsafe.putByteVolatile(Ljava/lang/Object;JB)V
func putByte(t *vm.Thread, _, base heap.Ref, offset int64, value int8) { put(t, base, offset, value) }

//java:native jdk/internal/misc/Unsafe.getShort(Ljava/lang/Object;J)S
//java:native jdk/internal/misc/Unsafe.getShortVolatile(Ljava/lang/Object;J)S
func getShort(t *vm.Thread, _, base heap.Ref, offset int64) int16 {
	return *variable[int16](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putShort(Ljava/lang/Object;JS)V
//java:native jdk/internal/misc/Unsafe.putShortVolatile(Ljava/lang/Object;JS)V
func putShort(t *vm.Thread, _, base heap.Ref, offset int64, value int16) { put(t, base, offset, value) }

//java:native jdk/internal/misc/Unsafe.getChar(Ljava/lang/Object;J)C
//java:native jdk/internal/misc/Unsafe.getCharVolatile(Ljava/lang/Object;J)C
func getChar(t *vm.Thread, _, base heap.Ref, offset int64) uint16 {
	return *variable[uint16](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putChar(Ljava/lang/Object;JC)V
//java:native jdk/internal/misc/Unsafe.putCharVolatile(Ljava/lang/Object;JC)V
func putChar(t *vm.Thread, _, base heap.Ref, offset int64, value uint16) { put(t, base, offset, value) }

//java:native jdk/internal/misc/Unsafe.getInt(Ljava/lang/Object;J)I
//java:native jdk/internal/misc/Unsafe.getIntVolatile(Ljava/lang/Object;J)I
func getInt(t *vm.Thread, _, base heap.Ref, offset int64) int32 {
	return *variable[int32](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putInt(Ljava/lang/Object;JI)V
//java:native jdk/internal/misc/Unsafe.putIntVolatile(Ljava/lang/Object;JI)V
func putInt(t *vm.Thread, _, base heap.Ref, offset int64, value int32) { put(t, base, offset, value) }

//java:native jdk/internal/misc/Unsafe.getLong(Ljava/lang/Object;J)J
//java:native jdk/internal/misc/Unsafe.getLongVolatile(Ljava/lang/Object;J)J
func getLong(t *vm.Thread, _, base heap.Ref, offset int64) int64 {
	return *variable[int64](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putLong(Ljava/lang/Object;JJ)V
//java:native jdk/internal/misc/Unsafe.putLongVolatile(Ljava/lang/Object;JJ)V
func putLong(t *vm.Thread, _, base heap.Ref, offset int64, value int64) { put(t, base, offset, value) }

//java:native jdk/internal/misc/Unsafe.getFloat(Ljava/lang/Object;J)F
//java:native jdk/internal/misc/Unsafe.getFloatVolatile(Ljava/lang/Object;J)F
func getFloat(t *vm.Thread, _, base heap.Ref, offset int64) float32 {
	return *variable[float32](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putFloat(Ljava/lang/Object;JF)V
//java:native jdk/internal/misc/Unsafe.putFloatVolatile(Ljava/lang/Object;JF)V
func putFloat(t *vm.Thread, _, base heap.Ref, offset int64, value float32) {
	put(t, base, offset, value)
}

//java:native jdk/internal/misc/Unsafe.getDouble(Ljava/lang/Object;J)D
//java:native jdk/internal/misc/Unsafe.getDoubleVolatile(Ljava/lang/Object;J)D
func getDouble(t *vm.Thread, _, base heap.Ref, offset int64) float64 {
	return *variable[float64](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putDouble(Ljava/lang/Object;JD)V
//java:native jdk/internal/misc/Unsafe.putDoubleVolatile(Ljava/lang/Object;JD)V
func putDouble(t *vm.Thread, _, base heap.Ref, offset int64, value float64) {
	put(t, base, offset, value)
}

//java:native jdk/internal/misc/Unsafe.getReference(Ljava/lang/Object;J)Ljava/lang/Object;
//java:native jdk/internal/misc/Unsafe.getReferenceVolatile(Ljava/lang/Object;J)Ljava/lang/Object;
func getReference(t *vm.Thread, _, base heap.Ref, offset int64) heap.Ref {
	return *variable[heap.Ref](t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.putReference(Ljava/lang/Object;JLjava/lang/Object;)V
//java:native jdk/internal/misc/Unsafe.putReferenceVolatile(Ljava/lang/Object;JLjava/lang/Object;)V
func putReference(t *vm.Thread, _, base heap.Ref, offset int64, value heap.Ref) {
	put(t, base, offset, value)
	markCard(t, base, offset)
}

//java:native jdk/internal/misc/Unsafe.compareAndExchangeInt(Ljava/lang/Object;JII)I
func compareAndExchangeInt(t *vm.Thread, _, base heap.Ref, offset int64, expected, value int32) int32 {
	return compareAndExchange(atomic.LoadInt32, atomic.CompareAndSwapInt32, variable[int32](t, base, offset), expected, value)
}

//java:native jdk/internal/misc/Unsafe.compareAndSetInt(Ljava/lang/Object;JII)Z
func compareAndSetInt(t *vm.Thread, _, base heap.Ref, offset int64, expected, value int32) bool {
	return compareAndExchangeInt(t, 0, base, offset, expected, value) == expected
}

//java:native jdk/internal/misc/Unsafe.compareAndExchangeLong(Ljava/lang/Object;JJJ)J
func compareAndExchangeLong(t *vm.Thread, _, base heap.Ref, offset int64, expected, value int64) int64 {
	return compareAndExchange(atomic.LoadInt64, atomic.CompareAndSwapInt64, variable[int64](t, base, offset), expected, value)
}

//java:native jdk/internal/misc/Unsafe.compareAndSetLong(Ljava/lang/Object;JJJ)Z
func compareAndSetLong(t *vm.Thread, _, base heap.Ref, offset int64, expected, value int64) bool {
	return compareAndExchangeLong(t, 0, base, offset, expected, value) == expected
}

//java:native jdk/internal/misc/Unsafe.compareAndExchangeReference(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
func compareAndExchangeReference(t *vm.Thread, _, base heap.Ref, offset int64, expected, value heap.Ref) heap.Ref {
	markCard(t, base, offset)
	return heap.Ref(compareAndExchangeInt(t, 0, base, offset, int32(expected), int32(value)))
}

//java:native jdk/internal/misc/Unsafe.compareAndSetReference(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z
func compareAndSetReference(t *vm.Thread, _, base heap.Ref, offset int64, expected, value heap.Ref) bool {
	return compareAndExchangeReference(t, 0, base, offset, expected, value) == expected
}
