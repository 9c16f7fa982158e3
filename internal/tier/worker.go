package tier

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/parse"
)

// job is a compilation that is waiting.
type job struct {
	method *method
	entry  int
}

// worker is the state of compiling, which one goroutine does at a time.
type worker struct {
	running sync.WaitGroup
	started bool // guarded by Manager.mu
	turn    sync.Mutex
	// busy is held while class structures are being read, but not while waiting for the host,
	// so unloading can wait for it with the world stopped.
	busy     sync.Mutex
	unloaded bool // classes have gone since the compiler last looked
	compiler *optimiser.Compiler
}

func (m *Manager) enqueue(record *method, entry int) {
	kind := isLoop(entry)
	if record.queued[kind] || slices.Contains(record.refused, entry) || m.closed {
		return
	}
	record.queued[kind], m.queue = true, append(m.queue, job{record, entry})
	if !m.worker.started && !m.config.Eager {
		m.worker.started = true
		m.worker.running.Go(m.drain)
	}
}

// drain compiles until the queue is empty.
func (m *Manager) drain() {
	w := &m.worker
	w.turn.Lock()
	defer w.turn.Unlock()
	w.busy.Lock()
	defer w.busy.Unlock()
	if w.compiler == nil {
		w.compiler = optimiser.New(m.config.NewAssembler(), m.config.Stubs, facts.NewRecorder(m.config.World, (*runtime)(m), m.config.Memory))
	}
	for {
		m.hold(func() {}) // waits out any unloading
		if w.unloaded {
			w.compiler.Forget()
			w.unloaded = false
		}
		next, request, ok := m.take()
		if !ok {
			return
		}
		m.finish(next, m.compile(request))
	}
}

func (m *Manager) hold(work func()) {
	m.worker.busy.Unlock()
	m.config.Host.Hold(func() {
		m.worker.busy.Lock()
		work()
	})
}

// take removes the hottest job. Methods go on counting while they wait.
func (m *Manager) take() (next job, request optimiser.Request, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.queue) == 0 {
		m.worker.started = false
		return next, request, false
	}
	best := 0
	for i, other := range m.queue {
		if other.method.State().Carries > m.queue[best].method.State().Carries {
			best = i
		}
	}
	next = m.queue[best]
	m.queue = slices.Delete(m.queue, best, best+1)
	request.Request = parse.Request{Method: next.method.Method, OSR: next.entry, Cautious: next.method.discards >= cautiousAfter}
	if request.Check = m.config.Check; m.config.RandomExits {
		request.RandomExits = rand.Uint32() | 1
	}
	if m.config.Dump != "" && strings.Contains(next.method.String(), m.config.Dump) {
		request.Dump = m.config.Output
	}
	return next, request, true
}

// errStale says that the VM changed under a compilation, which is worth trying again.
const errStale = facts.Interruption("its facts changed while it was being compiled")

func (m *Manager) compile(request optimiser.Request) error {
	started := time.Now()
	defer m.config.Host.CountCompilation(started)
	draft, err := m.worker.compiler.Compile(request)
	if err != nil {
		return err
	}
	blob, err := m.config.Code.Install(draft)
	if err != nil {
		return err
	}
	verdict := facts.False
	m.hold(func() {
		if !m.worker.unloaded {
			verdict = m.offerNew(blob)
		}
	})
	if verdict == facts.False {
		m.config.Code.Free(blob)
		return errStale
	}
	m.log("compiled %s at %d: %d bytes into %d, with %d of tables, in %d µs", request.Method, request.OSR,
		m.worker.compiler.Bytes(), blob.CodeSize, blob.Size-blob.CodeSize, time.Since(started).Microseconds())
	return nil
}

// offerNew installs code that has just been compiled. If it has a string that is yet to be
// interned, a Java thread must do that.
func (m *Manager) offerNew(blob *code.Blob) facts.Verdict {
	m.mu.Lock()
	defer m.mu.Unlock()
	verdict, _ := m.adopt(blob)
	if verdict == facts.Pending {
		record := m.methodOf(m.config.World.Area.Method(blob.Method))
		record.offers = slices.Insert(record.offers, 0, newOffer(blob, false))
	}
	if verdict != facts.False {
		m.config.Memory.Compiled(blob)
	}
	return verdict
}

func (m *Manager) finish(done job, err error) {
	if errors.Is(err, optimiser.ErrBug) && m.config.Check {
		panic(err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	record, kind := done.method, isLoop(done.entry)
	record.queued[kind] = false
	switch {
	case m.worker.unloaded: // the method may be gone
	case errors.Is(err, errStale):
		m.log("dropped %s: %v", record, err)
		m.coolDown(record)
	case err != nil:
		m.log("refused %s: %v", record, err)
		record.refused = append(record.refused, done.entry)
	case done.entry != optimiser.NoOSR:
		record.loopWait = 0
	}
}

// runtime is the manager, as the compiler sees it.
type runtime Manager

func (r *runtime) Hold(work func()) {
	(*Manager)(r).hold(func() {
		if r.worker.unloaded {
			panic(errStale)
		}
		work()
	})
}

func (r *runtime) NewRoot(m *facts.Method) (root abi.Offset) {
	r.Hold(func() { root = r.config.Host.NewRoot(m) })
	return root
}

func (r *runtime) Traps(m *facts.Method, bci int, reason abi.Trap) int {
	return (*Manager)(r).traps(m, bci, reason)
}

func (r *runtime) OptimisedSize(m *facts.Method) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if record := r.methods[m.Self]; record != nil && record.code != nil {
		return int(record.code.blob.CodeSize)
	}
	return 0
}
