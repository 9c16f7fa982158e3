package host

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// runtimeThreads are Go's own: its monitor, its poller, three for signals, and two to spare. Each
	// processor has two more, since Go replaces a thread that the kernel keeps waiting in even a short call.
	runtimeThreads = 7
	// mostThreads is below the 10,000 at which Go ends the process.
	mostThreads = 9000
	// With plentyOfThreads to spare, none is made before it is needed.
	plentyOfThreads = 256
	threadStep      = 16
	// patience is how long a system call waits for another to end before it takes a scarce thread.
	patience = 50 * time.Millisecond

	// maxVirtualCalls leaves threads to others when virtual threads wait for a slow disk.
	// HotSpot's scheduler stops at 256 carriers.
	maxVirtualCalls = 512
)

// threadBudget keeps Go from asking for an OS thread that the system would refuse, which ends the
// process. Go keeps the threads that it has made. So when they are scarce they are made early,
// before a child process can take their place, and what would need more waits or is refused.
type threadBudget struct {
	calls, ties quota
	queue       sync.Mutex    // its holder is the next call to get a thread
	freed       chan struct{} // a call has ended
	virtual     chan struct{} // has an element for each virtual thread in a call

	growing sync.Mutex
	scarce  atomic.Bool
}

// quota counts the threads for one purpose.
type quota struct{ taken, allowed atomic.Int32 }

func (q *quota) take() bool {
	for {
		taken := q.taken.Load()
		if taken >= q.allowed.Load() {
			return false
		}
		if q.taken.CompareAndSwap(taken, taken+1) {
			return true
		}
	}
}

func threadCount() int {
	count, _ := runtime.ThreadCreateProfile(nil)
	return count
}

// grow adds at least least threads to a quota, and makes sure of all that have been promised.
func (b *threadBudget) grow(q *quota, least int) error {
	b.growing.Lock()
	defer b.growing.Unlock()
	processors := runtime.GOMAXPROCS(0)
	wanted := 2*processors + runtimeThreads + int(b.calls.allowed.Load()+b.ties.allowed.Load()) + least
	if wanted > mostThreads {
		return fmt.Errorf("the limit of %d OS threads has been reached", mostThreads)
	}
	missing := max(wanted-threadCount(), 0)
	if missing > 0 {
		missing += processors - 1 // idle processors may start threads of their own meanwhile
	}
	spare, limit := spareThreads(uint64(missing + plentyOfThreads))
	b.scarce.Store(limit != "")
	switch {
	case limit == "":
		least *= threadStep
	case int(spare) < missing:
		return fmt.Errorf("the limit on %s leaves room for %d more OS threads, and the VM needs %d", limit, spare, missing)
	default:
		makeThreads(wanted)
	}
	q.allowed.Add(int32(least))
	return nil
}

// makeThreads keeps OS threads busy until Go has made so many.
func makeThreads(total int) {
	held, release := make(chan struct{}), make(chan struct{})
	var holders sync.WaitGroup
	for threadCount() < total {
		holders.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			held <- struct{}{}
			<-release
		})
		<-held
	}
	close(release)
	holders.Wait()
}

// secureThreads makes sure of the OS threads that a VM cannot do without. If the process is the
// VM's own, it uses fewer processors to stay within a limit, and fails if even one is too many.
func (h *Host) secureThreads() error {
	b := &h.threads
	for {
		switch err, processors := b.grow(&b.calls, 1), runtime.GOMAXPROCS(0); {
		case err == nil || !h.config.OwnsProcess:
			b.calls.allowed.CompareAndSwap(0, 1)
			return nil
		case processors == 1:
			return err
		default:
			runtime.GOMAXPROCS(processors / 2)
		}
	}
}

// BeforeChild makes sure that a new process does not take the place of a thread that has been promised.
func (h *Host) BeforeChild() {
	_ = h.threads.grow(&h.threads.calls, 0) // starting the child fails for the same reason
}

// BeginCall waits until there is an OS thread for system calls that may be slow. They must not wait
// for another thread of the VM. [Host.EndCall] must follow.
func (h *Host) BeginCall(virtual bool) {
	b := &h.threads
	if virtual {
		b.virtual <- struct{}{}
	}
	if b.calls.take() {
		return
	}
	b.queue.Lock()
	defer b.queue.Unlock()
	for !b.calls.take() {
		if !b.scarce.Load() && b.grow(&b.calls, 1) == nil {
			continue
		}
		select {
		case <-b.freed:
		case <-time.After(patience):
			_ = b.grow(&b.calls, 1) // or it goes on waiting
		}
	}
}

// EndCall gives back what [Host.BeginCall] took.
func (h *Host) EndCall(virtual bool) {
	b := &h.threads
	b.calls.taken.Add(-1)
	if len(b.freed) == 0 {
		select {
		case b.freed <- struct{}{}:
		default:
		}
	}
	if virtual {
		<-b.virtual
	}
}

// TakeThread finds an OS thread that the caller may lock its goroutine to, until [Host.GiveThread].
func (h *Host) TakeThread() error {
	for b := &h.threads; !b.ties.take(); {
		if err := b.grow(&b.ties, 1); err != nil {
			return err
		}
	}
	return nil
}

// TakeSpareThread is [Host.TakeThread] for a caller that can do without, and so gets none that is scarce.
func (h *Host) TakeSpareThread() bool { return !h.threads.scarce.Load() && h.TakeThread() == nil }

// GiveThread gives back what [Host.TakeThread] took.
func (h *Host) GiveThread() { h.threads.ties.taken.Add(-1) }
