package host

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// poller parks goroutines until descriptors have events. It keeps an epoll instance of its
// own inside Go's, which would take only descriptors that an os.File owns, and only one
// waiter for each direction.
type poller struct {
	mu       sync.Mutex
	epoll    int
	file     *os.File      // owns epoll; nil until it is opened
	stopped  chan struct{} // nil until the first wait
	byFD     map[int32][]interest
	byThread map[int64]*waiter
	all      map[*waiter]struct{}
	spare    sync.Pool // of waiters
	closed   bool
	wakes    atomic.Uint32 // counts the waiters that events have woken
}

type interest struct {
	waiter *waiter
	events int16
}

type waiter struct{ outcome chan error }

func (w *waiter) wake(outcome error) {
	select {
	case w.outcome <- outcome:
	default:
	}
}

// wait returns nil when a descriptor may have one of its events, which the caller must
// check, and otherwise ETIMEDOUT, EINTR or ECANCELED.
func (p *poller) wait(c Caller, fds []unix.PollFd, expiry <-chan time.Time) error {
	w, outcome := p.add(c.ID, fds)
	if outcome == nil {
		c.idle(func() {
			select {
			case outcome = <-w.outcome:
			case <-expiry:
				outcome = unix.ETIMEDOUT
			case <-c.Done:
				outcome = unix.ECANCELED
			}
		})
	}
	p.remove(w, c.ID, fds)
	return outcome
}

// add returns a waiter, which must be removed even after an error.
func (p *poller) add(thread int64, fds []unix.PollFd) (*waiter, error) {
	w, _ := p.spare.Get().(*waiter)
	if w == nil {
		w = &waiter{outcome: make(chan error, 1)}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return w, p.register(w, thread, fds)
}

func (p *poller) register(w *waiter, thread int64, fds []unix.PollFd) error {
	if p.closed {
		return unix.ECANCELED
	}
	if p.stopped == nil {
		if err := p.start(); err != nil {
			return err
		}
	}
	p.all[w] = struct{}{}
	if thread != 0 {
		p.byThread[thread] = w
	}
	for _, fd := range fds {
		if fd.Fd < 0 {
			continue
		}
		p.byFD[fd.Fd] = append(p.byFD[fd.Fd], interest{w, fd.Events})
		if err := p.arm(fd.Fd); err != nil {
			return err
		}
	}
	return nil
}

func (p *poller) remove(w *waiter, thread int64, fds []unix.PollFd) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.all, w)
	delete(p.byThread, thread)
	for _, fd := range fds {
		if interests := p.byFD[fd.Fd]; len(interests) > 0 {
			p.byFD[fd.Fd] = slices.DeleteFunc(interests, func(i interest) bool { return i.waiter == w })
		}
	}
	if len(w.outcome) == 0 {
		p.spare.Put(w)
	}
}

// arm asks for one report on a descriptor. Its registration stays until the file closes.
// The event bits of poll and epoll are the same.
func (p *poller) arm(fd int32) error {
	event := unix.EpollEvent{Events: unix.EPOLLONESHOT, Fd: fd}
	for _, i := range p.byFD[fd] {
		event.Events |= uint32(i.events)
	}
	err := unix.EpollCtl(p.epoll, unix.EPOLL_CTL_MOD, int(fd), &event)
	if err == unix.ENOENT {
		err = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, int(fd), &event)
	}
	return err
}

func (p *poller) open() error {
	if p.file != nil {
		return nil
	}
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	// Go polls a file only if it is in non-blocking mode.
	if err := unix.SetNonblock(epoll, true); err != nil {
		_ = unix.Close(epoll)
		return err
	}
	p.epoll, p.file = epoll, os.NewFile(uintptr(epoll), "epoll")
	return nil
}

func (p *poller) start() error {
	if err := p.open(); err != nil {
		return err
	}
	raw, err := p.file.SyscallConn()
	if err != nil {
		return err
	}
	p.stopped = make(chan struct{})
	p.byFD, p.byThread, p.all = map[int32][]interest{}, map[int64]*waiter{}, map[*waiter]struct{}{}
	go func() {
		defer close(p.stopped)
		events := make([]unix.EpollEvent, 128)
		_ = raw.Read(func(uintptr) bool { // fails when the file closes
			p.dispatch(events)
			return false
		})
	}()
	return nil
}

// dispatch takes all pending events, because Go reports only the arrival of new ones.
func (p *poller) dispatch(events []unix.EpollEvent) {
	for n := len(events); n == len(events); {
		n, _ = Restart(func() (int, error) { return TakeEvents(p.epoll, events) })
		p.mu.Lock()
		for _, event := range events[:max(n, 0)] {
			p.deliver(event.Fd, int16(event.Events))
		}
		p.mu.Unlock()
	}
}

func (p *poller) deliver(fd int32, events int16) {
	p.byFD[fd] = slices.DeleteFunc(p.byFD[fd], func(i interest) bool {
		ready := events&(i.events|unix.POLLERR|unix.POLLHUP) != 0
		if ready {
			p.wakes.Add(1)
			i.waiter.wake(nil)
		}
		return ready
	})
	if len(p.byFD[fd]) > 0 && p.arm(fd) != nil {
		for _, i := range p.byFD[fd] {
			i.waiter.wake(nil) // each finds the error for itself
		}
	}
}

func (p *poller) signal(thread int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.byThread[thread]; w != nil {
		w.wake(unix.EINTR)
	}
}

func (p *poller) close() {
	p.mu.Lock()
	isOpen := p.file != nil && !p.closed
	p.closed = true
	for w := range p.all {
		w.wake(unix.ECANCELED)
	}
	p.mu.Unlock()
	if isOpen {
		_ = p.file.Close() // nothing is written to it
	}
	if p.stopped != nil {
		<-p.stopped
	}
}
