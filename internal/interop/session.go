package interop

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/vm"
)

// session is a goroutine's use of a Java thread. Only its owner touches the plain fields.
type session struct {
	owner atomic.Uintptr // a goroutine, or zero
	next  atomic.Pointer[session]

	env     *Env
	t       *vm.Thread // in use: the pooled one, or one that Java started
	pooled  *vm.Thread
	surplus bool // keeps no thread between calls
	spoilt  bool // its thread has been unwound by force

	scope
	supply  supply
	recent  *recentSites
	scratch []byte

	_ [64]byte // keeps busy sessions out of each other's cache lines
}

// scope is the part of a session that belongs to its innermost call.
type scope struct {
	ctx context.Context
	// callbacks is made when Go code first asks for a context.
	callbacks *callbackContext
	depth     int // of conversions within conversions
}

type callbackContext struct {
	ctx    context.Context
	cancel context.CancelFunc
	unhook func() bool
}

// callbackContext returns a context that ends with the call's own, the call or the VM.
func (s *session) callbackContext() context.Context {
	if s.ctx == nil {
		return s.env.lifetime
	}
	if s.callbacks == nil {
		ctx, cancel := context.WithCancel(s.ctx)
		s.callbacks = &callbackContext{ctx, cancel, context.AfterFunc(s.env.lifetime, cancel)}
	}
	return s.callbacks.ctx
}

// do runs work on the calling goroutine's Java thread, borrowing one if it has none.
func (e *Env) do(ctx context.Context, work func(s *session) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s, fresh := e.session()
	if fresh {
		s.t = s.pooled
	}
	// A thread is running here if this package has called the program's String or Error.
	paused := fresh || s.t.IsPaused()
	if s.t != nil {
		s.t.Resume()
	} else if err := s.attach("Go-"+strconv.Itoa(int(e.pool.attached.Add(1))), true); err != nil {
		e.pool.release(s)
		return err
	} else {
		s.pooled = s.t
	}
	c := call{fresh: fresh, paused: paused}
	defer s.finish(&c)
	return s.run(ctx, &c, work)
}

// call is what a session must put back when a call ends.
type call struct {
	entry         vm.Entry
	outer         scope
	fresh, paused bool
}

func (s *session) run(ctx context.Context, c *call, work func(s *session) error) error {
	if !c.fresh {
		c.outer, s.scope = s.scope, scope{}
	}
	s.ctx = ctx
	if s.t.BeginCall(ctx, &c.entry); s.env.vm.HasEnded() {
		return s.env.ended()
	}
	if err := work(s); err != nil || s.t.Cancelled() != nil {
		return s.failure(err)
	}
	return nil
}

// unwind ends the innermost call, whether it returned or not.
func (s *session) unwind(c *call) (forced bool) {
	if s.callbacks != nil {
		s.callbacks.unhook()
		s.callbacks.cancel()
	}
	s.scope = c.outer
	return s.t.EndCall(&c.entry)
}

func (s *session) finish(c *call) {
	if s.unwind(c) {
		s.spoilt = true
	}
	switch {
	case !c.fresh:
		if c.paused {
			s.t.Pause()
		}
		return
	case s.spoilt || s.surplus:
		s.t.Detach(nil)
		s.pooled, s.spoilt = nil, false
	default:
		s.t.Rest()
	}
	s.env.pool.release(s)
}

// attach gives the session a new thread, which is running.
func (s *session) attach(name string, daemon bool) error {
	t, err := s.env.vm.Attach(name, daemon)
	if err == nil {
		var loader *vm.Loader
		if loader, err = s.env.loader(t); err == nil {
			vm.Set(t, t.Object(), "contextClassLoader", t.LoaderObject(loader))
			s.t = t
			return nil
		}
		err = t.Describe(err)
		t.Detach(nil)
	}
	if errors.Is(err, vm.ErrHalted) {
		return s.env.ended()
	}
	return err
}

// OnNewThread runs work on a thread of its own that is not a daemon.
func (e *Env) OnNewThread(ctx context.Context, name string, work func(t *vm.Thread) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s, fresh := e.session()
	previous := s.t
	defer func() {
		if s.t = previous; fresh {
			e.pool.release(s)
		}
	}()
	if err := s.attach(name, false); err != nil {
		return err
	}
	c := call{fresh: fresh}
	defer s.t.Detach(nil)
	defer s.unwind(&c)
	return s.run(ctx, &c, func(s *session) error { return work(s.t) })
}

// Pin runs Go code while its goroutine holds a thread, which the calls that it makes then use.
func (e *Env) Pin(ctx context.Context, work func() error) (err error) {
	failure := e.do(ctx, func(s *session) error {
		s.t.Pause()
		defer s.t.Resume()
		err = work()
		return nil
	})
	if err != nil {
		return err
	}
	return failure
}

// loader returns the system class loader.
func (e *Env) loader(t *vm.Thread) (*vm.Loader, error) {
	if l := e.systemLoader.Load(); l != nil {
		return l, nil
	}
	object, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return nil, err
	}
	l, err := t.LoaderOf(object.Ref())
	if err == nil {
		e.systemLoader.Store(l)
	}
	return l, err
}
