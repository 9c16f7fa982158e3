package vm

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/stacks"
)

// A virtual thread that has been started is only an entry in a queue, until a worker takes it
// and runs it to its end. A worker is a [Thread], with a goroutine and a stack, that serves one
// java.lang.Thread after another. Most virtual threads are short, and making a worker costs
// several times as much as running one.
//
// While the queue is not empty, one worker is on its way to it. That one summons the next
// before it runs anything, so a thread that blocks or spins holds up no other.

// Values of a virtual thread's number while it is in the queue.
const (
	waitingToStart    = -1
	waitingWithPermit = -2
)

const (
	// idleWorkers wait for more to do. So do more, up to mostIdleWorkers, until workerRest has passed.
	idleWorkers     = 64
	mostIdleWorkers = 8192
	workerRest      = time.Second
	// Go runs a summoned worker before the threads that have yielded, so each of those would come to
	// need its own. They get their turn now and then; not always, for beside busy threads a turn is long.
	summonsPerPause = idleWorkers / 2
)

// virtualQueue has the virtual threads that no worker has taken. Only running threads change waiting.
type virtualQueue struct {
	mu         sync.Mutex
	waiting    []queuedThread // from first on
	first      int
	summoned   bool
	summons    uint32
	yielded    atomic.Bool
	idle       []*Thread
	dismissing bool // a timer is set
	// stacks has one for each that waits, so that a thread whose start succeeded is sure to run.
	stacks []stacks.Stack
}

type queuedThread struct {
	object heap.Ref
	id     int64
}

func (q *virtualQueue) visitRoots(visit func(*heap.Ref)) {
	for i := q.first; i < len(q.waiting); i++ {
		visit(&q.waiting[i].object)
	}
}

func (t *Thread) startVirtual(object heap.Ref) error {
	q := &t.vm.threads.virtual
	*t.statusOf(object) = int32(StatusRunnable)
	queued := queuedThread{object, t.vm.threads.lastID.Add(1)}
	q.mu.Lock()
	if len(q.stacks) <= len(q.waiting)-q.first {
		stack, err := t.vm.stacks.Take(t.vm.options.StackSize)
		if err != nil {
			q.mu.Unlock()
			*t.statusOf(object) = int32(StatusNew)
			return err
		}
		q.stacks = append(q.stacks, stack)
	}
	*t.numberOf(object) = waitingToStart
	q.waiting = append(q.waiting, queued)
	q.summonAndUnlock(t.vm)
	return nil
}

// summonAndUnlock sends for a worker, if a thread waits and none is on its way.
func (q *virtualQueue) summonAndUnlock(vm *VM) {
	if q.summoned || q.first == len(q.waiting) {
		q.mu.Unlock()
		return
	}
	q.summoned, q.summons = true, q.summons+1
	if last := len(q.idle) - 1; last >= 0 {
		worker := q.idle[last]
		q.idle = q.idle[:last]
		q.mu.Unlock()
		worker.give(orderWork)
		return
	}
	last := len(q.stacks) - 1
	stack := q.stacks[last]
	q.stacks = q.stacks[:last]
	q.mu.Unlock()
	vm.threads.alive.Add(1) // the caller keeps the count above zero
	go vm.work(stack)
}

// work is the life of a worker.
func (vm *VM) work(stack stacks.Stack) {
	t, err := vm.newThreadOn(stack, true, true)
	if vm.threads.alive.Done(); err != nil {
		return // the VM has ended
	}
	defer func() {
		if bug := recover(); bug != nil {
			panic(bug)
		}
		if t.Object() != 0 { // Go code that the thread called used runtime.Goexit
			t.finish(nil)
		}
		t.leave()
		t.retire()
	}()
	t.enter()
	var run *Method
	for summoned := true; t.takeVirtual(summoned); summoned = false {
		if run == nil {
			run = t.ClassOf(t.Object()).DeclaredMethod(methodarea.Sign("run", "()V"))
		}
		_, err := t.Call(run, Object(t.Object()))
		t.finish(err)
		t.Release(0)
		t.block.Current, t.block.Carrier, t.block.ScopedValueCache = 0, 0, 0
		t.permit.Store(false)
	}
}

// takeVirtual makes the worker the next virtual thread, and reports false if it should retire instead.
func (t *Thread) takeVirtual(summoned bool) bool {
	q := &t.vm.threads.virtual
	for ; t.Poll() == nil; summoned = true {
		if summoned && q.summons%summonsPerPause == 0 && q.yielded.Swap(false) {
			t.Blocking(runtime.Gosched)
		}
		q.mu.Lock()
		if q.summoned = q.summoned && !summoned; q.first < len(q.waiting) {
			next := q.pop()
			q.summonAndUnlock(t.vm)
			t.setID(next.id)
			t.bind(t, next.object)
			return true
		}
		for len(q.stacks) > idleWorkers {
			last := len(q.stacks) - 1
			t.vm.stacks.Give(q.stacks[last])
			q.stacks = q.stacks[:last]
		}
		if !t.idleAndUnlock(q) {
			break
		}
	}
	return false
}

// Values of Thread.order.
const (
	orderWait = iota
	orderWork
	orderRetire
)

func (t *Thread) give(order uint32) {
	t.order.Store(order)
	t.Wake()
}

// idleAndUnlock waits until the worker is summoned, and reports false if it is to retire.
func (t *Thread) idleAndUnlock(q *virtualQueue) bool {
	if len(q.idle) == mostIdleWorkers {
		q.mu.Unlock()
		return false
	}
	if q.idle = append(q.idle, t); len(q.idle) > idleWorkers && !q.dismissing {
		q.dismissing = true
		time.AfterFunc(workerRest, q.dismissExcess)
	}
	q.mu.Unlock()
	err := t.Await(Forever, func() bool { return t.order.Load() != orderWait })
	t.permit.Store(false) // one meant for the last thread may have come late
	return err == nil && t.order.Swap(orderWait) == orderWork
}

func (q *virtualQueue) dismissExcess() {
	q.mu.Lock()
	excess := q.idle[:max(len(q.idle)-idleWorkers, 0)]
	q.idle, q.dismissing = slices.Clone(q.idle[len(excess):]), false
	q.mu.Unlock()
	for _, worker := range excess {
		worker.give(orderRetire)
	}
}

func (q *virtualQueue) pop() queuedThread {
	next := q.waiting[q.first]
	if q.first++; 2*q.first >= len(q.waiting) {
		q.waiting, q.first = q.waiting[:copy(q.waiting, q.waiting[q.first:])], 0
	}
	return next
}

// Yield is Thread.yield.
func (t *Thread) Yield() {
	if yielded := &t.vm.threads.virtual.yielded; t.virtual && !yielded.Load() {
		yielded.Store(true)
	}
	t.Blocking(runtime.Gosched)
}
