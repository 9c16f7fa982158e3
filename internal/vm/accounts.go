package vm

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
)

// accounts are the figures that only the management interface asks for.
type accounts struct {
	compiling atomic.Int64  // nanoseconds
	retired   atomic.Uint64 // bytes that ended threads allocated
	timeWaits atomic.Bool
	latest    [2]atomic.Pointer[Collection] // young and full
	observer  atomic.Pointer[func(*Collection)]
}

// uptime is never zero, so that zero can mean "not begun".
func (vm *VM) uptime() time.Duration { return time.Since(vm.started) + 1 }

// countCompilation adds the time since start to [VM.CompilationTime].
func (vm *VM) countCompilation(start time.Time) { vm.accounts.compiling.Add(int64(time.Since(start))) }

// CompilationTime returns how long the compilers have worked.
func (vm *VM) CompilationTime() time.Duration { return time.Duration(vm.accounts.compiling.Load()) }

// MemoryUse describes the three regions at one moment.
type MemoryUse struct {
	Heap             heap.Stats
	MethodArea, Code uint64 // bytes used
}

// MemoryUse returns the present figures. The caller is a running thread.
func (vm *VM) MemoryUse() MemoryUse {
	return MemoryUse{vm.heap.Stats(), vm.area.Used(), vm.code.Used()}
}

// Collection describes a garbage collection that has ended.
type Collection struct {
	Full          bool
	Cause         string
	Start, End    time.Duration // since the VM was made
	Before, After MemoryUse
}

func (vm *VM) latestCollection(full bool) *atomic.Pointer[Collection] {
	if full {
		return &vm.accounts.latest[1]
	}
	return &vm.accounts.latest[0]
}

func (vm *VM) recordCollection(result heap.Result, before MemoryUse) {
	end := vm.uptime()
	c := &Collection{result.Full, result.Cause, end - result.Duration, end, before, vm.MemoryUse()}
	vm.latestCollection(c.Full).Store(c)
	vm.Observe(Event{Kind: HeapCollected, Collection: c})
	if observe := vm.accounts.observer.Load(); observe != nil {
		(*observe)(c)
	}
}

// LatestCollection returns the latest full or young collection, or nil.
func (vm *VM) LatestCollection(full bool) *Collection { return vm.latestCollection(full).Load() }

// ObserveCollections has a function called after each collection, while the world is still stopped.
func (vm *VM) ObserveCollections(observe func(*Collection)) { vm.accounts.observer.Store(&observe) }

// stopwatch sums intervals. Its thread begins and ends them while it is stopped, so others
// may read it at any time, and may miss one that is just ending.
type stopwatch struct{ total, since atomic.Int64 }

func (w *stopwatch) begin(now time.Duration) { w.since.Store(int64(now)) }

func (w *stopwatch) end(now time.Duration) { w.total.Add(int64(now) - w.since.Swap(0)) }

func (w *stopwatch) read(now time.Duration) time.Duration {
	total := w.total.Load()
	if since := w.since.Load(); since != 0 {
		total += max(int64(now)-since, 0)
	}
	return time.Duration(total)
}

// Stalls counts and times one kind of a thread's waits.
type Stalls struct {
	Count atomic.Int64
	watch stopwatch
}

// Time returns how long the stalls have lasted while [VM.TimeStalls] was on.
func (s *Stalls) Time(vm *VM) time.Duration { return s.watch.read(vm.uptime()) }

// ResetTime starts Time again from zero.
func (s *Stalls) ResetTime() { s.watch.total.Store(0) }

// TimeStalls switches the timing of stalls, which are always counted.
func (vm *VM) TimeStalls(on bool) { vm.accounts.timeWaits.Store(on) }

// TimesStalls reports whether stalls are being timed.
func (vm *VM) TimesStalls() bool { return vm.accounts.timeWaits.Load() }

// stall is Await, on the account of s.
func (t *Thread) stall(s *Stalls, timeout time.Duration, ready func() bool) error {
	s.Count.Add(1)
	if !t.vm.TimesStalls() {
		return t.Await(timeout, ready)
	}
	s.watch.begin(t.vm.uptime())
	defer func() { s.watch.end(t.vm.uptime()) }()
	return t.Await(timeout, ready)
}

// cpuAccount measures a thread's processor time. The kernel knows only its own threads, among
// which a goroutine wanders, so the time is taken to be all that the thread has not spent
// blocked. A thread that asks about itself is timing something: it is then tied to a
// kernel thread, and what it uses from there on is exact.
type cpuAccount struct {
	born time.Duration
	idle stopwatch
	// The rest changes only while the thread runs or the world is stopped.
	clock    int32         // of the kernel thread, once tied
	offset   time.Duration // from that clock
	reported time.Duration
}

// beginIdle spares a virtual thread the clock: Java gives no way to ask for its processor time.
func (t *Thread) beginIdle() {
	if !t.virtual {
		t.cpu.idle.begin(t.vm.uptime())
	}
}

func (t *Thread) endIdle() {
	if !t.virtual {
		t.cpu.idle.end(t.vm.uptime())
	}
}

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	if unix.ClockGettime(clock, &now) != nil {
		return 0 // its kernel thread has gone
	}
	return time.Duration(now.Nano())
}

// CPUTime returns the processor time that a thread has used. The world must be stopped.
func (t *Thread) CPUTime() time.Duration {
	a, now := &t.cpu, t.vm.uptime()
	if a.clock != 0 {
		a.reported = max(a.reported, readClock(a.clock)+a.offset)
	} else {
		a.reported = max(a.reported, min(now-a.born-a.idle.read(now), readClock(unix.CLOCK_PROCESS_CPUTIME_ID)))
	}
	return a.reported
}

// OwnCPUTime is CPUTime for the calling thread, which it ties to a kernel thread.
func (t *Thread) OwnCPUTime() time.Duration {
	if a := &t.cpu; a.clock == 0 && t.vm.Host().TakeSpareThread() {
		const perThreadSchedulerClock = 6 // the low bits of what pthread_getcpuclockid returns
		runtime.LockOSThread()
		clock := int32(^unix.Gettid()<<3 | perThreadSchedulerClock)
		a.offset = t.CPUTime() - readClock(clock)
		a.clock = clock
	}
	return t.CPUTime()
}

// closeAccounts runs on the goroutine of a thread that is ending.
func (t *Thread) closeAccounts() {
	t.vm.accounts.retired.Add(t.block.Buffer.Allocated())
	if t.cpu.clock != 0 {
		runtime.UnlockOSThread()
		t.vm.Host().GiveThread()
	}
}

// AllocatedBytes returns how much all threads have ever allocated. The world must be stopped.
func (vm *VM) AllocatedBytes() uint64 {
	total := vm.accounts.retired.Load()
	for t := range vm.threads.All {
		total += t.block.Buffer.Allocated()
	}
	return total
}
