package vm

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/heap"
)

// Start has a java.lang.Thread run.
func (t *Thread) Start(object heap.Ref) (err error) {
	if atomic.LoadInt64(t.numberOf(object)) != 0 {
		return t.Throw("java/lang/IllegalThreadStateException", "")
	}
	if t.ClassOf(object).Name() == "java/lang/ThreadBuilders$BoundVirtualThread" {
		err = t.startVirtual(object)
	} else {
		err = t.startPlatform(object)
	}
	if err == nil || errors.Is(err, ErrHalted) {
		return err
	}
	return t.Throw(OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
}

func (t *Thread) startPlatform(object heap.Ref) (err error) {
	held, holder := t.Hold(object), t.heap.Load(object, t.vm.known.threadHolder)
	daemon, size := Get[bool](t, holder, "daemon"), t.vm.options.StackSize
	if asked := Get[int64](t, holder, "stackSize"); asked > 0 {
		size = uint64(asked)
	}
	var started *Thread
	if t.Blocking(func() { started, err = t.vm.newThread(size*frameSizeAllowance, daemon) }); err != nil {
		return err
	}
	t.bind(started, held.Ref())
	t.vm.threads.unstarted.launch(started)
	return nil
}

// startQueue makes threads begin in the order that they were started, and after those that
// were ready before. Programs count on that, though they should not, and Go runs its
// newest goroutine first.
type startQueue struct {
	mu      sync.Mutex
	threads []*Thread
}

func (q *startQueue) launch(t *Thread) {
	q.mu.Lock()
	q.threads = append(q.threads, t)
	q.mu.Unlock()
	go q.runOldest()
}

func (q *startQueue) runOldest() {
	bridge.GrowStack()
	runtime.Gosched()
	q.mu.Lock()
	t := q.threads[0]
	q.threads[0], q.threads = nil, q.threads[1:]
	q.mu.Unlock()
	t.ownsGoroutine = true
	t.enter()
	var err error
	defer func() { // Go code that the thread calls may use runtime.Goexit
		if bug := recover(); bug != nil {
			panic(bug)
		}
		t.Detach(err)
	}()
	_, err = t.CallMethod(t.Object(), "run", "()V")
}
