package vm

import "sync/atomic"

// registry numbers Go objects, so that cells and Java objects can name them. Lookups take
// no lock; changes need one of the owner's. Numbers start at one and are reused.
type registry[T any] struct {
	slots atomic.Pointer[[]atomic.Pointer[T]]
	last  uint32
	free  []uint32
}

func (r *registry[T]) table() []atomic.Pointer[T] {
	if slots := r.slots.Load(); slots != nil {
		return *slots
	}
	return nil
}

func (r *registry[T]) add(value *T) (number uint32) {
	if n := len(r.free) - 1; n >= 0 {
		number, r.free = r.free[n], r.free[:n]
	} else {
		r.last++
		number = r.last
	}
	if slots := r.table(); int(number) >= len(slots) {
		grown := make([]atomic.Pointer[T], max(16, 2*len(slots)))
		for i := range slots {
			grown[i].Store(slots[i].Load())
		}
		r.slots.Store(&grown)
	}
	r.table()[number].Store(value)
	return number
}

// at returns the object with a number that add gave, or nil if it was removed.
func (r *registry[T]) at(number uint32) *T { return r.table()[number].Load() }

func (r *registry[T]) remove(number uint32) {
	r.table()[number].Store(nil)
	r.free = append(r.free, number)
}

func (r *registry[T]) all(yield func(*T) bool) {
	slots := r.table()
	for i := range slots {
		if value := slots[i].Load(); value != nil && !yield(value) {
			return
		}
	}
}
