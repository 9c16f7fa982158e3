package host

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// descriptorTable has the VM's descriptors by number. Every transfer looks one up, so that takes no lock.
type descriptorTable struct {
	mu     sync.Mutex // guards changes
	slots  atomic.Pointer[[]atomic.Pointer[Descriptor]]
	closed bool
}

func (t *descriptorTable) all() []atomic.Pointer[Descriptor] {
	if slots := t.slots.Load(); slots != nil {
		return *slots
	}
	return nil
}

// acquire returns nil for a free number and, without the lock, may for one that is changing.
func (t *descriptorTable) acquire(number int32) *Descriptor {
	slots := t.all()
	if number < 0 || int(number) >= len(slots) {
		return nil
	}
	for d := slots[number].Load(); d != nil; {
		switch users := d.users.Load(); {
		case users == 0:
			return nil
		case d.users.CompareAndSwap(users, users+1):
			return d
		}
	}
	return nil
}

// swap needs the lock.
func (t *descriptorTable) swap(number int32, d *Descriptor) (old *Descriptor) {
	slots := t.all()
	if number < 0 || int(number) >= len(slots) {
		if d == nil {
			return nil
		}
		grown := make([]atomic.Pointer[Descriptor], max(2*int(number), 64))
		for i := range slots {
			grown[i].Store(slots[i].Load())
		}
		t.slots.Store(&grown)
		slots = grown
	}
	return slots[number].Swap(d)
}

// replace changes what a number stands for; a nil descriptor frees the number.
func (t *descriptorTable) replace(number int32, d *Descriptor) error {
	t.mu.Lock()
	old := d
	if !t.closed {
		old = t.swap(number, d)
	}
	t.mu.Unlock()
	switch {
	case old != nil:
		return old.release()
	case d == nil:
		return unix.EBADF
	}
	return nil
}

func (t *descriptorTable) closeAll() {
	t.mu.Lock()
	slots := t.all()
	t.slots.Store(nil)
	t.closed = true
	t.mu.Unlock()
	for i := range slots {
		if d := slots[i].Load(); d != nil {
			d.Release()
		}
	}
}
