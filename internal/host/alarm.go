package host

import (
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// TimerGrain is the shortest time for which Go's idle scheduler can sleep, and so the least that
// its timers wait unless something else wakes it.
const TimerGrain = time.Millisecond

// alarm is that something: a timerfd in Go's poller, which nobody reads.
type alarm struct {
	mu     sync.Mutex
	file   *os.File // owns fd; nil until it is needed
	fd     int
	closed bool
	due    []time.Time // ascending; the timerfd is set for the first
}

// SetAlarm makes a Go timer that has just been started, for under [TimerGrain], fire on time. If the
// process is out of descriptors, the timer is only late. [Host.ClearAlarm] must follow.
func (h *Host) SetAlarm(after time.Duration) (due time.Time) {
	a := &h.alarm
	due = time.Now().Add(after)
	a.mu.Lock()
	defer a.mu.Unlock()
	i, _ := slices.BinarySearchFunc(a.due, due, time.Time.Compare)
	if a.due = slices.Insert(a.due, i, due); i == 0 {
		a.arm(after)
	}
	return due
}

// ClearAlarm ends what [Host.SetAlarm] began.
func (h *Host) ClearAlarm(due time.Time) {
	a := &h.alarm
	a.mu.Lock()
	defer a.mu.Unlock()
	i, _ := slices.BinarySearchFunc(a.due, due, time.Time.Compare)
	if a.due = slices.Delete(a.due, i, i+1); i == 0 && len(a.due) > 0 {
		a.arm(time.Until(a.due[0]))
	}
}

func (a *alarm) arm(after time.Duration) {
	if a.file == nil && !a.closed {
		if fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC); err == nil {
			a.file, a.fd = os.NewFile(uintptr(fd), "alarm"), fd
		}
	}
	if a.file != nil {
		once := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(max(after, 1)))} // zero would disarm it
		_ = unix.TimerfdSettime(a.fd, 0, &once, nil)                              // both are valid
	}
}

func (a *alarm) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed = true; a.file != nil {
		_ = a.file.Close() // nothing was written
		a.file = nil
	}
}
