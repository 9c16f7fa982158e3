package host

import "sync"

// objectTable numbers the Go objects, such as inflaters, that Java holds as a long.
type objectTable struct {
	mu      sync.RWMutex
	objects []any // the object with id n is at n-1
	free    []int64
}

// AddObject keeps a Go object for Java and returns its id, which is never zero.
func (h *Host) AddObject(object any) int64 {
	t := &h.objects
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		id := t.free[last]
		t.free, t.objects[id-1] = t.free[:last], object
		return id
	}
	t.objects = append(t.objects, object)
	return int64(len(t.objects))
}

// Object returns the object with an id, or nil if there is no such T.
func Object[T any](h *Host, id int64) *T {
	h.objects.mu.RLock()
	defer h.objects.mu.RUnlock()
	return find[T](&h.objects, id)
}

// RemoveObject is [Object], and frees the id.
func RemoveObject[T any](h *Host, id int64) *T {
	t := &h.objects
	t.mu.Lock()
	defer t.mu.Unlock()
	object := find[T](t, id)
	if object != nil {
		t.objects[id-1], t.free = nil, append(t.free, id)
	}
	return object
}

func find[T any](t *objectTable, id int64) *T {
	if id < 1 || id > int64(len(t.objects)) {
		return nil
	}
	object, _ := t.objects[id-1].(*T)
	return object
}

func (t *objectTable) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.objects, t.free = nil, nil
}
