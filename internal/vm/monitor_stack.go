package vm

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// LockStack returns an entry for each monitor entry not yet exited, oldest first. Another
// thread may call it with the world stopped.
func (t *Thread) LockStack() []abi.Lock {
	return t.locks[1 : (t.block.LockTop-region.AddressOf(&t.locks[0]))/uintptr(abi.LockSize)]
}

func (t *Thread) setLockDepth(depth int) { t.block.LockTop = region.AddressOf(&t.locks[1+depth]) }

// growLockStack doubles the lock stack. Its first entry stays zero, and its last is
// never used, so that both ends have addresses.
func (t *Thread) growLockStack() {
	var held []abi.Lock
	if t.locks != nil {
		held = t.LockStack()
	}
	t.locks = make([]abi.Lock, max(16, 2*len(t.locks)))
	t.setLockDepth(copy(t.locks[1:], held))
	t.block.LockLimit = region.AddressOf(&t.locks[len(t.locks)-1])
}

func (t *Thread) pushLock(lock abi.Lock) {
	if t.block.LockTop == t.block.LockLimit {
		t.growLockStack()
	}
	depth := len(t.LockStack())
	t.locks[1+depth] = lock
	t.setLockDepth(depth + 1)
}

func (t *Thread) newestLockOn(object heap.Ref) int {
	for i, lock := range slices.Backward(t.LockStack()) {
		if lock.Object == object {
			return i
		}
	}
	return -1
}

// HoldsLock reports whether the thread owns an object's monitor. Another thread may call
// it with the world stopped.
func (t *Thread) HoldsLock(object heap.Ref) bool {
	return t.monitor != object && t.newestLockOn(object) >= 0
}

// LockedObjects returns the objects whose monitors the thread owns, oldest first.
// Another thread may call it with the world stopped.
func (t *Thread) LockedObjects() (objects []heap.Ref) {
	for _, lock := range t.LockStack() {
		if lock.Recursive == 0 && lock.Object != t.monitor {
			objects = append(objects, lock.Object)
		}
	}
	return objects
}
