package host

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// longestLinger is above a round trip on loopback, and below one to another machine.
	longestLinger = 100 * time.Microsecond
	mostSkipped   = 1023
	// quietWakes are those of a thread and of its peer, if that is in the same VM.
	quietWakes = 2
)

// lingering lets a thread that has sent a request wait a moment for the reply in the kernel, which
// halves a round trip through the poller. It keeps its processor meanwhile, so it does this only
// while replies are prompt and no other descriptor is busy.
type lingering struct {
	asker   atomic.Int64  // the thread that has written since the last wait
	wakes   atomic.Uint32 // the poller's count at that wait
	skip    atomic.Int32  // waits until the next try
	penalty atomic.Int32  // the last value of skip
	prompt  atomic.Bool   // the last wait ended here
}

// linger returns when input has come, or is not worth waiting for here.
func (d *Descriptor) linger(c Caller) {
	l, p := &d.lingering, &d.host.poller
	if c.ID == 0 || !l.asker.CompareAndSwap(c.ID, 0) {
		return
	}
	wasPrompt, wakes := l.prompt.Swap(false), p.wakes.Load()
	if wakes-l.wakes.Swap(wakes) > quietWakes || wakes == 0 || l.skip.Add(-1) >= 0 {
		return
	}
	// Go looks at the poller only when a processor is idle, so give way to what it holds. On a first
	// try that may be the peer, which has yet to linger itself.
	fds := []unix.PollFd{{Fd: int32(d.fd), Events: unix.POLLIN}, {Fd: -1, Events: unix.POLLIN}}
	if wasPrompt {
		fds[1].Fd = int32(p.epoll)
	}
	c.idle(func() { _, _ = pollBriefly(fds, longestLinger) }) // the caller meets any error again
	penalty, prompt := min(2*l.penalty.Load()+1, mostSkipped), fds[0].Revents != 0
	if prompt {
		penalty = 0
	}
	l.skip.Store(penalty)
	l.penalty.Store(penalty)
	l.prompt.Store(prompt)
}
