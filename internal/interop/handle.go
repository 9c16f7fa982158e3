package interop

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// Value is a Java value in Go's hands. The zero Value is null.
type Value struct {
	handle *handle
	word   uint64 // of a primitive
}

// handle keeps a Java object alive for as long as Go can reach the handle. Release empties
// its global, which is reused only once the handle is dead, so a stale Value finds null and
// never another object.
type handle struct {
	env    *Env
	global vm.Global
	kind   classfile.Kind
}

// Errors for values that cannot be used.
var (
	ErrReleased = errors.New("the Java object has been released")
	ErrForeign  = errors.New("the Java value belongs to another VM")
)

// A weak pointer costs as much as the rest of a call. So strings and boxes, which are
// small and refer to nothing else, share one: they are freed a slab at a time.
const (
	slabHandles  = 32
	longestSmall = 512 // bytes of a string
)

type slab struct {
	handles []handle
	used    int
}

// handleTable finds the globals whose handles have died. Only running threads take its lock,
// so it is free while the world is stopped.
type handleTable struct {
	mu      sync.Mutex
	entries []handleEntry
	spare   []vm.Global // null, and free for reuse
	// witness dies in Go's next collection. Until it has, no handle can have.
	witness weak.Pointer[handle]
	// sweepAt is the number of entries at which a thread next looks for dead ones.
	sweepAt int

	// floor is the least that the Java heap has held since Go was last made to collect.
	floor      uint64
	collecting atomic.Bool
}

type handleEntry struct {
	first  weak.Pointer[handle]
	global vm.Global
	others []vm.Global // of a slab
}

// register gives each of some new handles, which are one Go object, a global.
func (table *handleTable) register(s *session, handles []handle) error {
	entry := handleEntry{first: weak.Make(&handles[0]), others: make([]vm.Global, len(handles)-1)}
	table.mu.Lock()
	defer table.mu.Unlock()
	if len(table.entries) >= table.sweepAt {
		const leastGrowth = 1024
		table.sweep()
		table.sweepAt = len(table.entries) + max(leastGrowth, len(table.entries)/2)
	}
	for len(table.spare) < len(handles) {
		global, err := s.t.NewGlobal(0)
		if err != nil {
			return err
		}
		table.spare = append(table.spare, global)
	}
	left := len(table.spare) - len(handles)
	for i, global := range table.spare[left:] {
		handles[i] = handle{s.env, global, classfile.Reference}
	}
	entry.global = table.spare[left]
	copy(entry.others, table.spare[left+1:])
	table.spare, table.entries = table.spare[:left], append(table.entries, entry)
	return nil
}

func (table *handleTable) sweep() (found bool) {
	if table.witness.Value() != nil {
		return false
	}
	table.witness = weak.Make(new(handle))
	live, firstFreed := table.entries[:0], len(table.spare)
	for _, entry := range table.entries {
		if entry.first.Value() != nil {
			live = append(live, entry)
		} else {
			table.spare = append(append(table.spare, entry.global), entry.others...)
		}
	}
	clear(table.entries[len(live):])
	table.entries = live
	for _, global := range table.spare[firstFreed:] {
		global.Set(0)
	}
	return len(table.spare) > firstFreed
}

func (table *handleTable) dropDead(urgent bool) bool {
	table.mu.Lock()
	defer table.mu.Unlock()
	if len(table.entries) == 0 {
		return false
	}
	if urgent {
		runtime.GC()
	}
	return table.sweep()
}

// pace has Go collect when the Java heap has doubled. A few bytes of Go's garbage can hold
// any amount of Java's, so Go's own pacing may never ask.
func (table *handleTable) pace(javaHeap uint64) {
	const leastGrowth = 64 << 20
	table.mu.Lock()
	defer table.mu.Unlock()
	table.floor = min(table.floor, javaHeap)
	if javaHeap > 2*table.floor+leastGrowth && len(table.entries) > 0 && table.collecting.CompareAndSwap(false, true) {
		table.floor = javaHeap
		go func() {
			runtime.GC()
			table.collecting.Store(false)
		}()
	}
}

// value returns a Java value for Go to keep. It moves no objects.
func (s *session) value(kind classfile.Kind, word uint64) (Value, error) {
	if kind == classfile.Void || kind == classfile.Reference && heap.Ref(word) == 0 {
		return Value{}, nil
	} else if kind != classfile.Reference {
		return Value{&s.env.primitives[kind-'B'], word}, nil
	}
	h, err := s.newHandle(s.isSmall(heap.Ref(word)))
	if err != nil {
		return Value{}, err
	}
	h.global.Set(heap.Ref(word))
	return Value{handle: h}, nil
}

func (s *session) isSmall(object heap.Ref) bool {
	c := s.t.ClassOf(object)
	if c == s.env.vm.StringClass() {
		return s.t.Length(vm.Get[heap.Ref](s.t, object, "value")) <= longestSmall
	}
	return boxedKind(c) != classfile.Reference
}

func (s *session) newHandle(shared bool) (*handle, error) {
	if !shared {
		handles := make([]handle, 1)
		return &handles[0], s.env.handles.register(s, handles)
	}
	if s.slab == nil || s.slab.used == slabHandles {
		fresh := &slab{handles: make([]handle, slabHandles)}
		if err := s.env.handles.register(s, fresh.handles); err != nil {
			return nil, err
		}
		s.slab = fresh
	}
	s.slab.used++
	return &s.slab.handles[s.slab.used-1], nil
}

// open returns what a Value holds. It moves no objects.
func (s *session) open(v Value) (classfile.Kind, uint64, error) {
	h := v.handle
	switch {
	case h == nil:
		return classfile.Reference, 0, nil
	case h.env != s.env:
		return 0, 0, ErrForeign
	case h.kind != classfile.Reference:
		return h.kind, v.word, nil
	}
	object := h.global.Ref()
	if runtime.KeepAlive(h); object == 0 {
		return 0, 0, ErrReleased
	}
	return classfile.Reference, uint64(object), nil
}

// IsNull reports whether v is null, or the result of a void method.
func (v Value) IsNull() bool { return v.handle == nil }

// Release lets go of the object at once.
func (v Value) Release() {
	if h := v.handle; h != nil && h.kind == classfile.Reference {
		_ = h.env.do(context.Background(), func(*session) error { // a VM that has ended holds nothing
			h.global.Set(0)
			runtime.KeepAlive(h)
			return nil
		})
	}
}
