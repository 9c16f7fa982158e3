package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// Caller is the thread on whose behalf a call may wait.
type Caller struct {
	// ID lets [Host.Signal] end the wait with EINTR. With zero it cannot be interrupted.
	ID int64
	// Done ends the wait with ECANCELED when it is closed.
	Done <-chan struct{}
	// Idler, if there is one, is told of the wait.
	Idler Idler
}

// Idler accounts for the time that a thread does not use a processor.
type Idler interface {
	BeginIdle()
	EndIdle()
}

func (c Caller) idle(wait func()) {
	if c.Idler != nil {
		c.Idler.BeginIdle()
		defer c.Idler.EndIdle()
	}
	wait()
}

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

// Restart repeats a system call for as long as signals interrupt it.
func Restart[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); err != unix.EINTR {
			return result, err
		}
	}
}

// Poll is poll(2) on kernel descriptors.
func (h *Host) Poll(c Caller, fds []unix.PollFd, timeout time.Duration) (int, error) {
	return h.Await(c, fds, timeout, func() (int, error) { return pollBriefly(fds, 0) })
}

// Await repeats a check that never blocks until it finds something, fails or the timeout
// passes. In between it waits for events on kernel descriptors.
func (h *Host) Await(c Caller, fds []unix.PollFd, timeout time.Duration, check func() (int, error)) (int, error) {
	var expiry <-chan time.Time
	for {
		if n, err := Restart(check); n != 0 || err != nil || timeout == 0 {
			return n, err
		}
		if timeout > 0 && expiry == nil {
			expiry = time.After(timeout)
		}
		switch err := h.poller.wait(c, fds, expiry); err {
		case nil:
		case unix.ETIMEDOUT:
			timeout = 0
		default:
			return 0, err
		}
	}
}

// Retry repeats an attempt until it succeeds or fails, with growing pauses. It stands in
// for the few waits that have no descriptor to poll.
func (h *Host) Retry(c Caller, attempt func() (done bool, err error)) error {
	const firstPause, longestPause = time.Millisecond, 32 * time.Millisecond
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		if done, err := attempt(); done || err != nil {
			return err
		}
		if err := h.poller.wait(c, nil, time.After(pause)); err != unix.ETIMEDOUT {
			return err
		}
	}
}

// Signal interrupts the wait of a thread. Like a signal that arrives outside a system call,
// it has no effect on a thread that is not waiting.
func (h *Host) Signal(id int64) { h.poller.signal(id) }

// Poll waits for events on the descriptor and returns those that it has.
func (d *Descriptor) Poll(c Caller, events int16, timeout time.Duration) (int16, error) {
	if events == unix.POLLIN && timeout != 0 {
		d.linger(c)
	}
	fds := [1]unix.PollFd{{Fd: int32(d.fd), Events: events}}
	_, err := d.host.Poll(c, fds[:], timeout)
	return fds[0].Revents, err
}

// Input makes a system call that takes something from the descriptor, and waits as the
// descriptor's kind demands.
func (d *Descriptor) Input(c Caller, call func(fd int) (int, error)) (int, error) {
	if d.Kind() == Shared && d.writer == nil {
		if _, err := d.Poll(c, unix.POLLIN, Forever); err != nil {
			return 0, err
		}
	}
	if d.Kind() == Blocking {
		d.linger(c)
	}
	return d.attempt(c, unix.POLLIN, call)
}

// Output makes a system call that gives something to the descriptor, and waits as the
// descriptor's kind demands.
func (d *Descriptor) Output(c Caller, call func(fd int) (int, error)) (int, error) {
	if d.lingering.asker.Load() != c.ID {
		d.lingering.asker.Store(c.ID)
	}
	if d.Kind() != Shared || d.writer != nil {
		return d.attempt(c, unix.POLLOUT, call)
	}
	return d.attempt(c, unix.POLLOUT, func(fd int) (n int, err error) {
		c.idle(func() {
			d.host.BeginCall(false)
			n, err = call(fd)
			d.host.EndCall(false)
		})
		return n, err
	})
}

func (d *Descriptor) attempt(c Caller, events int16, call func(fd int) (int, error)) (int, error) {
	for {
		switch n, err := call(d.fd); {
		case err == nil:
			return n, nil
		case err == unix.EINTR:
		case err == unix.EAGAIN && (d.Kind() == Blocking || d.Kind() == Shared):
			if err := d.host.poller.wait(c, []unix.PollFd{{Fd: int32(d.fd), Events: events}}, nil); err != nil {
				return 0, err
			}
		default:
			return 0, err
		}
	}
}

// OutputAll repeats [Descriptor.Output] as a blocking write(2) would, until total bytes have
// gone or a call moves none. Like write, it reports an error only if nothing has gone.
func (d *Descriptor) OutputAll(c Caller, total int, call func(fd, done int) (int, error)) (int, error) {
	for done := 0; ; {
		n, err := d.Output(c, func(fd int) (int, error) { return call(fd, done) })
		if err != nil && done == 0 {
			return 0, err
		}
		if done += n; n == 0 || done == total || d.Kind() == NonBlocking {
			return done, nil
		}
	}
}

// Read is read(2).
func (d *Descriptor) Read(c Caller, buffer []byte) (int, error) {
	return d.Input(c, func(int) (int, error) { return d.read(buffer) })
}

// Write is write(2).
func (d *Descriptor) Write(c Caller, data []byte) (int, error) {
	if d.writer != nil {
		return d.writeToStream(c, data)
	}
	return d.OutputAll(c, len(data), func(_, done int) (int, error) { return d.write(data[done:]) })
}

// ReadVector is readv(2).
func (d *Descriptor) ReadVector(c Caller, buffers [][]byte) (int, error) {
	return d.Input(c, func(fd int) (int, error) { return unix.Readv(fd, buffers) })
}

// WriteVector is writev(2). It may change the list, but not the data.
func (d *Descriptor) WriteVector(c Caller, buffers [][]byte) (int, error) {
	total := 0
	for _, buffer := range buffers {
		total += len(buffer)
	}
	skipped := 0
	return d.OutputAll(c, total, func(_, done int) (int, error) {
		for skipped < done {
			n := min(done-skipped, len(buffers[0]))
			skipped += n
			if buffers[0] = buffers[0][n:]; len(buffers[0]) == 0 {
				buffers = buffers[1:]
			}
		}
		if d.writer != nil && len(buffers) > 0 {
			return d.writeToStream(c, buffers[0])
		}
		return d.writeVector(buffers)
	})
}
