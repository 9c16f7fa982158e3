package lang

import (
	"math"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/lang/Object.getClass()Ljava/lang/Class;
func getClass(t *vm.Thread, this heap.Ref) heap.Ref { return t.Mirror(t.ClassOf(this)) }

//java:native java/lang/Object.hashCode()I
//java:static java/lang/System.identityHashCode(Ljava/lang/Object;)I
func identityHash(t *vm.Thread, object heap.Ref) int32 {
	if object.IsNull() {
		return 0
	}
	return t.IdentityHash(object)
}

//java:native java/lang/Object.clone()Ljava/lang/Object;
func clone(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	if c := t.ClassOf(this); c.Flags&abi.ClassCloneable == 0 || c.Shape >= abi.ShapeSoftReference {
		return 0, t.Throw("java/lang/CloneNotSupportedException", c.ExternalName())
	}
	return t.Clone(this)
}

//java:native java/lang/Object.notify()V
func notify(t *vm.Thread, this heap.Ref) error { return t.Notify(this, false) }

//java:native java/lang/Object.notifyAll()V
func notifyAll(t *vm.Thread, this heap.Ref) error { return t.Notify(this, true) }

//java:native java/lang/Object.wait0(J)V
func wait(t *vm.Thread, this heap.Ref, milliseconds int64) error {
	switch {
	case milliseconds < 0:
		return t.Throw(vm.IllegalArgumentException, "timeout value is negative")
	case milliseconds == 0:
		return t.Wait(this, vm.Forever)
	}
	return t.Wait(this, time.Duration(min(milliseconds, math.MaxInt64/int64(time.Millisecond)))*time.Millisecond)
}
