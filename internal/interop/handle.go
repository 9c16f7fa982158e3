package interop

import (
	"context"
	"errors"
	"runtime"
	"slices"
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

// Handles are made in batches, because a weak pointer costs more than the rest of a call.
const (
	// Strings and boxes, which are small and refer to nothing else, share one weak pointer
	// for a batch, and are freed together.
	sharedBatch  = 32
	longestSmall = 512 // bytes of a string
	// Other batches grow to what Go keeps in one span of its heap.
	firstBatch, largestBatch = 4, 256
)

// supply is a session's handles that are ready for use.
type supply struct {
	shared []handle
	single []*[1]handle
	batch  int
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
	others []vm.Global // of a shared batch
}

// register gives each handle of some entries a global. The entry at i is for the handles that of(i) returns.
func (table *handleTable) register(s *session, entries []handleEntry, of func(i int) []handle) error {
	table.mu.Lock()
	defer table.mu.Unlock()
	if len(table.entries) >= table.sweepAt {
		const leastGrowth = 1024
		table.sweep()
		table.sweepAt = len(table.entries) + max(leastGrowth, len(table.entries)/2)
	}
	for len(table.spare) < max(len(entries), sharedBatch) {
		global, err := s.t.NewGlobal(0)
		if err != nil {
			return err
		}
		table.spare = append(table.spare, global)
	}
	for i := range entries {
		handles := of(i)
		left := len(table.spare) - len(handles)
		for j, global := range table.spare[left:] {
			handles[j] = handle{s.env, global, classfile.Reference}
		}
		entries[i].global, entries[i].others = table.spare[left], append([]vm.Global(nil), table.spare[left+1:]...)
		table.spare = table.spare[:left]
	}
	table.entries = append(table.entries, entries...)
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
	take := (*session).singleHandle
	if s.isSmall(heap.Ref(word)) {
		take = (*session).sharedHandle
	}
	h, err := take(s)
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

func (s *session) sharedHandle() (*handle, error) {
	if len(s.supply.shared) == 0 {
		handles := make([]handle, sharedBatch)
		if err := s.env.handles.register(s, []handleEntry{{first: weak.Make(&handles[0])}}, func(int) []handle { return handles }); err != nil {
			return nil, err
		}
		s.supply.shared = handles
	}
	h := &s.supply.shared[0]
	s.supply.shared = s.supply.shared[1:]
	return h, nil
}

func (s *session) singleHandle() (*handle, error) {
	if len(s.supply.single) == 0 {
		if err := s.refill(); err != nil {
			return nil, err
		}
	}
	last := len(s.supply.single) - 1
	h := &s.supply.single[last][0]
	s.supply.single[last], s.supply.single = nil, s.supply.single[:last]
	return h, nil
}

func (s *session) refill() error {
	s.supply.batch = min(max(2*s.supply.batch, firstBatch), largestBatch)
	var room [largestBatch]handleEntry
	entries, handles := room[:s.supply.batch], s.supply.single
	for range entries {
		handles = append(handles, new([1]handle))
	}
	// Go keeps a span's weak pointers in a list by address, which is quick to add to only at the front.
	for i, h := range slices.Backward(handles) {
		entries[i].first = weak.Make(&h[0])
	}
	err := s.env.handles.register(s, entries, func(i int) []handle { return handles[i][:] })
	if err == nil {
		s.supply.single = handles
	}
	return err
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
