package interop

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm"
)

// Go tells that a handle has died through a weak pointer, which costs more than the rest of a
// call. Most handles die young, so they are made in broods with one weak pointer for all: each
// points at its brood, and the brood at each. A brood that survives a collection of Go's is
// split up, and from then on each of its handles lives or dies by itself.
type brood struct {
	env     *Env
	members []*handle
}

// handleTable finds the globals whose handles have died. Nobody waits for a safepoint while
// holding its lock.
type handleTable struct {
	vm     *vm.VM
	mu     sync.Mutex
	broods []broodEntry
	loners []lonerEntry
	spare  []abi.Offset // the roots of globals that are null, and free for reuse
	// witness dies in Go's next collection. Until it has, no handle can have.
	witness weak.Pointer[handle]
	// older is how many of the broods were made before the witness.
	older int
	// untilSweep is how many more handles are made before the next look for dead ones.
	untilSweep int

	// floor is the least that the Java heap has held since Go was last made to collect.
	floor      uint64
	collecting atomic.Bool
}

type broodEntry struct {
	brood weak.Pointer[brood]
	roots []abi.Offset
}

type lonerEntry struct {
	handle weak.Pointer[handle]
	root   abi.Offset
}

// newBrood appends handles whose globals are null.
func (table *handleTable) newBrood(s *session, supply []*handle, size int) ([]*handle, error) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.untilSweep -= size; table.untilSweep < 0 {
		const least = 1024
		table.sweep()
		table.untilSweep = max(least, len(table.loners)/2)
	}
	for len(table.spare) < size {
		global, err := s.t.NewGlobal(0)
		if err != nil {
			return nil, err
		}
		table.spare = append(table.spare, global.Root())
	}
	b, left := &brood{s.env, make([]*handle, size)}, len(table.spare)-size
	for i, root := range table.spare[left:] {
		b.members[i] = &handle{b, root, classfile.Reference}
	}
	table.broods = append(table.broods, broodEntry{weak.Make(b), slices.Clone(table.spare[left:])})
	table.spare = table.spare[:left]
	return append(supply, b.members...), nil
}

// sweep frees the globals of dead handles, and reports whether there were any.
func (table *handleTable) sweep() (found bool) {
	if table.witness.Value() != nil {
		return false
	}
	firstFreed := len(table.spare)
	table.loners = slices.DeleteFunc(table.loners, func(entry lonerEntry) bool {
		isDead := entry.handle.Value() == nil
		if isDead {
			table.spare = append(table.spare, entry.root)
		}
		return isDead
	})
	table.splitSurvivors(table.older)
	table.broods = slices.DeleteFunc(table.broods, func(entry broodEntry) bool {
		isDead := entry.brood.Value() == nil
		if isDead {
			table.spare = append(table.spare, entry.roots...)
		}
		return isDead
	})
	table.older, table.witness = len(table.broods), weak.Make(new(handle))
	for _, root := range table.spare[firstFreed:] {
		table.vm.GlobalIn(root).Set(0)
	}
	return len(table.spare) > firstFreed
}

// splitSurvivors splits those of the first broods that are alive.
func (table *handleTable) splitSurvivors(first int) {
	for i := range table.broods[:first] {
		if b := table.broods[i].brood.Value(); b != nil {
			// Go keeps a span's weak pointers in a list by address, which is quick to add to only at the front.
			for _, h := range slices.Backward(b.members) {
				table.loners = append(table.loners, lonerEntry{weak.Make(h), h.root})
			}
			b.members, table.broods[i] = nil, broodEntry{}
		}
	}
}

func (table *handleTable) isEmpty() bool { return len(table.broods)+len(table.loners) == 0 }

// collect has Go find every dead handle. The caller does not hold the lock.
func (table *handleTable) collect() {
	runtime.GC()
	table.mu.Lock()
	table.splitSurvivors(len(table.broods))
	table.mu.Unlock()
	runtime.GC()
}

func (table *handleTable) dropDead(urgent bool) bool {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.isEmpty() {
		return false
	} else if urgent {
		table.mu.Unlock()
		table.collect()
		table.mu.Lock()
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
	if javaHeap > 2*table.floor+leastGrowth && !table.isEmpty() && table.collecting.CompareAndSwap(false, true) {
		table.floor = javaHeap
		go func() {
			table.collect()
			table.collecting.Store(false)
		}()
	}
}
