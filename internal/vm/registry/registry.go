// Package registry numbers Go objects, so that cells and Java objects, which may not point into
// Go's heap, can name them.
package registry

import "sync/atomic"

// Table starts empty. Lookups take no lock; changes need one of the owner's.
type Table[T any] struct {
	slots atomic.Pointer[[]atomic.Pointer[T]]
	last  uint32
	free  []uint32
}

func (r *Table[T]) table() []atomic.Pointer[T] {
	if slots := r.slots.Load(); slots != nil {
		return *slots
	}
	return nil
}

// Add returns a number for an object. Numbers start at one and are reused.
func (r *Table[T]) Add(value *T) (number uint32) {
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

// At returns the object with a number that Add gave, or nil if it was removed.
func (r *Table[T]) At(number uint32) *T { return r.table()[number].Load() }

// Find is At for any number.
func (r *Table[T]) Find(number uint32) *T {
	if slots := r.table(); int(number) < len(slots) {
		return slots[number].Load()
	}
	return nil
}

// Remove frees a number.
func (r *Table[T]) Remove(number uint32) {
	r.table()[number].Store(nil)
	r.free = append(r.free, number)
}

// All yields the objects, by number.
func (r *Table[T]) All(yield func(*T) bool) {
	slots := r.table()
	for i := range slots {
		if value := slots[i].Load(); value != nil && !yield(value) {
			return
		}
	}
}
