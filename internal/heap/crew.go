package heap

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// checkInterval is the work, roughly in objects, between two looks at the rest of the crew.
	checkInterval = 512
	// checksAlone is how long the leader works alone. Waking another CPU takes about as long.
	checksAlone = 16
	// leastToShare keeps a list, which cannot be traced in parallel, from bouncing between workers.
	leastToShare = 4
	// idleSpins is how often an idle worker looks for work before it sleeps.
	idleSpins = 200
)

// worker is one goroutine's part in a trace.
type worker struct {
	stack  []task
	credit int // work left until the next check
	crew   *crew
	drain  func() // runs tasks until the stack is empty

	discovered discoveredReferences
	// touched sums words that are loaded only to overlap their cache misses, since Go
	// has no prefetch instruction.
	touched uint64
}

func (w *worker) push(t task) { w.stack = append(w.stack, t) }

// crew is the workers of one collection. The first, the leader, starts each trace alone
// and without atomic instructions, and calls in the others once that has taken a while.
type crew struct {
	workers     []*worker
	checksAlone int
	pool        *workPool // nil while the leader is alone
}

func (c *crew) enrol(w *worker, drain func()) {
	w.crew, w.drain, w.credit = c, drain, checkInterval
	c.workers = append(c.workers, w)
}

// trace runs the leader's tasks and all that follow from them.
func (c *crew) trace() {
	leader := c.workers[0]
	leader.drain()
	if c.pool != nil {
		c.pool.serve(leader)
		c.pool = nil
	}
}

// check is called when a worker's credit runs out, to share its work if that would help.
func (w *worker) check() {
	w.credit = checkInterval
	c := w.crew
	if c.pool == nil {
		if c.checksAlone--; c.checksAlone > 0 || len(c.workers) == 1 || len(w.stack) < leastToShare {
			return
		}
		pool := &workPool{busy: 1}
		pool.changed.L = &pool.mu
		c.pool = pool
		pool.share(w)
		for _, helper := range c.workers[1:] {
			go pool.help(helper)
		}
	} else if len(w.stack) >= leastToShare && c.pool.idle.Load() > c.pool.offered.Load() {
		c.pool.share(w)
	}
}

// workPool passes tasks between workers for one trace. The trace ends when no worker is
// busy, so it never waits for a helper that the system was slow to start.
type workPool struct {
	idle, offered atomic.Int32
	finished      atomic.Bool

	mu      sync.Mutex
	changed sync.Cond
	batches [][]task
	busy    int
}

// share gives away the older half of a worker's tasks, which tend to be the larger.
func (p *workPool) share(w *worker) {
	half := len(w.stack) / 2
	batch := slices.Clone(w.stack[:half])
	w.stack = slices.Delete(w.stack, 0, half)
	p.mu.Lock()
	p.batches = append(p.batches, batch)
	p.offered.Add(1)
	p.mu.Unlock()
	p.changed.Signal()
}

func (p *workPool) help(w *worker) {
	p.mu.Lock()
	p.busy++
	p.mu.Unlock()
	p.serve(w)
}

// serve runs shared tasks until the trace ends. The worker counts as busy on entry.
func (p *workPool) serve(w *worker) {
	for batch := p.next(); batch != nil; batch = p.next() {
		w.stack = append(w.stack, batch...)
		w.drain()
	}
}

func (p *workPool) next() []task {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy--; p.busy == 0 && len(p.batches) == 0 {
		p.finished.Store(true)
		p.changed.Broadcast()
	}
	p.idle.Add(1)
	p.mu.Unlock()
	for spins := 0; spins < idleSpins && p.offered.Load() == 0 && !p.finished.Load(); spins++ {
		runtime.Gosched()
	}
	p.mu.Lock()
	for len(p.batches) == 0 {
		if p.finished.Load() {
			return nil
		}
		p.changed.Wait()
	}
	batch := p.batches[len(p.batches)-1]
	p.batches = p.batches[:len(p.batches)-1]
	p.offered.Add(-1)
	p.idle.Add(-1)
	p.busy++
	return batch
}

// inParallel runs jobs numbered from zero, starting them in order, on some goroutines
// that include the caller's.
func inParallel(goroutines, jobs int, run func(job int)) {
	var next atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(jobs)
	work := func() {
		for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
			run(job)
			unfinished.Done()
		}
	}
	for range goroutines - 1 {
		go work()
	}
	work()
	unfinished.Wait()
}
