package interop

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/gocall"
)

const (
	poolBits = 6
	// keptPerChain bounds the threads that outlast a burst of callers.
	keptPerChain = 8
)

// pool finds a goroutine's session without a lock. Sessions lie in chains, chosen by the
// goroutine, that only grow. So a goroutine tends to get the thread that it had before, and
// one that Java has called back finds the session that it is already in.
type pool struct {
	chains   [1 << poolBits]atomic.Pointer[session]
	closed   atomic.Bool
	attached atomic.Int64 // threads, ever
}

func (p *pool) chainOf(goroutine uintptr) *atomic.Pointer[session] {
	return &p.chains[uint64(goroutine)*0x9e3779b97f4a7c15>>(64-poolBits)]
}

func (p *pool) heldBy(goroutine uintptr) *session {
	for s := p.chainOf(goroutine).Load(); s != nil; s = s.next.Load() {
		if s.owner.Load() == goroutine {
			return s
		}
	}
	return nil
}

// IsInCall reports whether the calling goroutine is running Go code for Java.
func (e *Env) IsInCall() bool { return e.pool.heldBy(gocall.Goroutine()) != nil }

// session returns the calling goroutine's session, and whether it had none before.
func (e *Env) session() (s *session, fresh bool) {
	goroutine := gocall.Goroutine()
	if s = e.pool.heldBy(goroutine); s != nil {
		return s, false
	}
	for link, place := e.pool.chainOf(goroutine), 0; ; link, place = &s.next, place+1 {
		if s = link.Load(); s == nil {
			link.CompareAndSwap(nil, &session{env: e, surplus: place >= keptPerChain})
			s = link.Load()
		}
		if s.owner.CompareAndSwap(0, goroutine) {
			return s, true
		}
	}
}

// release makes a session idle. Its pooled thread, if it has one, is paused.
func (p *pool) release(s *session) {
	s.t = nil
	s.owner.Store(0)
	if p.closed.Load() {
		s.retireIfIdle()
	}
}

func (p *pool) close() {
	p.closed.Store(true)
	for i := range p.chains {
		for s := p.chains[i].Load(); s != nil; s = s.next.Load() {
			s.retireIfIdle()
		}
	}
}

func (s *session) retireIfIdle() {
	const nobody = 1 // no goroutine has this number
	if s.owner.CompareAndSwap(0, nobody) {
		if t := s.pooled; t != nil {
			s.pooled = nil
			t.Resume()
			t.Detach(nil)
		}
		s.owner.Store(0)
	}
}
