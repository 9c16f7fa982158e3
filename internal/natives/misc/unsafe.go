package misc

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/natives/reflect"
	"github.com/cortadovm/cortado/internal/vm"
)

// fieldOffset takes a java.lang.reflect.Field, which must be static or not.
func fieldOffset(t *vm.Thread, field heap.Ref, static bool) (int64, error) {
	if f := reflect.FieldOf(t, field); f.IsStatic() == static {
		return f.UnsafeOffset(), nil
	}
	return 0, t.Throw(vm.IllegalArgumentException, "")
}

//java:native jdk/internal/misc/Unsafe.objectFieldOffset0(Ljava/lang/reflect/Field;)J
func objectFieldOffset(t *vm.Thread, _, field heap.Ref) (int64, error) {
	return fieldOffset(t, field, false)
}

//java:native jdk/internal/misc/Unsafe.staticFieldOffset0(Ljava/lang/reflect/Field;)J
func staticFieldOffset(t *vm.Thread, _, field heap.Ref) (int64, error) {
	return fieldOffset(t, field, true)
}

//java:native jdk/internal/misc/Unsafe.staticFieldBase0(Ljava/lang/reflect/Field;)Ljava/lang/Object;
func staticFieldBase(t *vm.Thread, _, field heap.Ref) (heap.Ref, error) {
	_, err := fieldOffset(t, field, true)
	return abi.RefAt(abi.StaticsAnchor), err
}

//java:native jdk/internal/misc/Unsafe.objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J
func namedFieldOffset(t *vm.Thread, _, mirror, name heap.Ref) (int64, error) {
	c := t.MirroredClass(mirror)
	if f := c.FieldNamed(t.GoName(name)); f != nil && f.Class() == c {
		return f.UnsafeOffset(), nil
	}
	return 0, t.Throw(vm.InternalError, t.GoString(name))
}

//java:native jdk/internal/misc/Unsafe.shouldBeInitialized0(Ljava/lang/Class;)Z
func shouldBeInitialised(t *vm.Thread, _, mirror heap.Ref) bool {
	return t.MirroredClass(mirror).Stage() != methodarea.Initialised
}

//java:native jdk/internal/misc/Unsafe.ensureClassInitialized0(Ljava/lang/Class;)V
func ensureInitialised(t *vm.Thread, _, mirror heap.Ref) error {
	return t.Initialise(t.MirroredClass(t.Hold(mirror).Ref()))
}

func arrayClass(t *vm.Thread, mirror heap.Ref) (*vm.Class, error) {
	if c := t.MirroredClass(mirror); c.IsArray() {
		return c, nil
	}
	return nil, t.Throw(vm.NoClassDefFoundError, "java/lang/InvalidClassException") // as HotSpot does
}

//java:native jdk/internal/misc/Unsafe.arrayBaseOffset0(Ljava/lang/Class;)I
func arrayBaseOffset(t *vm.Thread, _, mirror heap.Ref) (int32, error) {
	_, err := arrayClass(t, mirror)
	return abi.ArrayData, err
}

//java:native jdk/internal/misc/Unsafe.arrayIndexScale0(Ljava/lang/Class;)I
func arrayIndexScale(t *vm.Thread, _, mirror heap.Ref) (int32, error) {
	c, err := arrayClass(t, mirror)
	if err != nil {
		return 0, err
	}
	return 1 << c.ElementShift, nil
}

//java:native jdk/internal/misc/Unsafe.allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;
func allocateInstance(t *vm.Thread, _, mirror heap.Ref) (heap.Ref, error) {
	if mirror.IsNull() {
		return 0, t.Throw(vm.NullPointerException, "")
	}
	switch c := t.MirroredClass(t.Hold(mirror).Ref()); {
	case c.IsAbstract():
		return 0, t.Throw("java/lang/InstantiationException", c.ExternalName())
	case c == t.VM().ClassClass():
		return 0, t.Throw("java/lang/IllegalAccessException", c.ExternalName())
	default:
		return t.New(c)
	}
}

//java:native jdk/internal/misc/Unsafe.throwException(Ljava/lang/Throwable;)V
func throwException(t *vm.Thread, _, exception heap.Ref) error {
	if exception.IsNull() {
		return t.Throw(vm.NullPointerException, "")
	}
	return t.ThrowObject(exception)
}

//java:native jdk/internal/misc/Unsafe.park(ZJ)V
func park(t *vm.Thread, _ heap.Ref, absolute bool, when int64) error {
	switch {
	case absolute:
		left := min(max(when, 0)-time.Now().UnixMilli(), math.MaxInt64/int64(time.Millisecond))
		return t.Park(time.Duration(max(left, 0)) * time.Millisecond)
	case when == 0:
		return t.Park(vm.Forever)
	}
	return t.Park(time.Duration(max(when, 0)))
}

//java:native jdk/internal/misc/Unsafe.unpark(Ljava/lang/Object;)V
func unpark(t *vm.Thread, _, thread heap.Ref) {
	if thread.IsNull() {
		return
	}
	t.Unpark(thread)
}

//java:native jdk/internal/misc/Unsafe.getLoadAverage0([DI)I
func loadAverage(t *vm.Thread, _, averages heap.Ref, count int32) int32 {
	const fixedPointOne = 1 << 16
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return -1
	}
	for i := range count {
		vm.Elements[float64](t, averages)[i] = float64(info.Loads[i]) / fixedPointOne
	}
	return count
}
