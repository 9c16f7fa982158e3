package vm

import (
	"context"
	"runtime"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// Pause makes a running thread stopped, for as long as its goroutine does other things. If
// it has no frames, another goroutine may be the one to resume it.
func (t *Thread) Pause() {
	if t.carrier != nil && len(t.exits) == 0 {
		t.dropCarrier(false)
	}
	t.leave()
}

// IsPaused reports whether the thread is stopped.
func (t *Thread) IsPaused() bool { return t.block.State == abi.ThreadStopped }

// Resume makes a paused thread running again. Objects may have moved.
func (t *Thread) Resume() { t.enter() }

// Entry is the state of a thread when a call from the embedder began.
type Entry struct {
	mark            Mark
	locks           uintptr // bytes of the lock stack, which may move
	sp              uintptr
	native          *Method
	exits, contexts int
	depth           int
	c               CFrames
}

// BeginCall starts a call that ctx can end, on a running thread.
func (t *Thread) BeginCall(ctx context.Context, entry *Entry) {
	c := &t.cancel
	entry.mark, entry.locks, entry.sp, entry.native = t.Mark(), t.block.LockTop-region.AddressOf(&t.locks[0]), t.block.SP, t.native
	entry.exits, entry.contexts, entry.depth = len(t.exits), len(c.contexts), c.depth
	entry.c = t.CFrames()
	if ctx.Done() != nil {
		c.forgetWatch()
		c.contexts, c.depth = append(c.contexts, ctx), len(t.exits)
	}
}

// Cancelled returns the error of the context that has interrupted the thread's call, or nil.
func (t *Thread) Cancelled() error { return t.cancel.cause }

// EndCall undoes BeginCall, even if a panic or runtime.Goexit has left Java frames behind.
// It reports whether frames have been unwound by force, so that the thread's own state in
// Java is in doubt.
func (t *Thread) EndCall(entry *Entry) (forced bool) {
	c := &t.cancel
	if c.forced || len(t.exits) != entry.exits {
		t.dropFrames(entry)
		forced = true
	}
	t.handles, t.pending = t.handles[:entry.mark], 0
	if len(c.contexts) != entry.contexts {
		c.forgetWatch()
		c.contexts[entry.contexts] = nil
		c.contexts, c.depth = c.contexts[:entry.contexts], entry.depth
		if c.cause != nil && !t.hasDoneContext() {
			c.cause, c.forced = nil, false
			t.clearInterrupt()
		}
	}
	return forced
}

func (t *Thread) hasDoneContext() bool {
	for _, ctx := range t.cancel.contexts {
		if ctx.Err() != nil {
			return true
		}
	}
	return false
}

func (t *Thread) clearInterrupt() {
	*t.interruptStatus() = false
	t.permit.Store(false)
}

// dropFrames forgets the frames that a call still has, and exits their monitors.
func (t *Thread) dropFrames(entry *Entry) {
	t.exits, t.block.SP, t.native, t.unwound = t.exits[:entry.exits], entry.sp, entry.native, nil
	t.dropCFrames(entry.c)
	for slot := range t.tier.swapped {
		if slot < entry.sp {
			delete(t.tier.swapped, slot)
		}
	}
	for held := t.LockStack(); len(held) > 0 && t.block.LockTop-region.AddressOf(&t.locks[0]) > entry.locks; held = t.LockStack() {
		_ = t.MonitorExit(held[len(held)-1].Object) // it is owned, so this cannot fail
	}
}

// Rest pauses a thread without frames until its next call, which may be another goroutine's.
func (t *Thread) Rest() {
	if t.IsInterrupted() {
		t.clearInterrupt()
	}
	if t.samples.tied {
		t.untie()
	}
	if t.cpu.clock != 0 {
		t.cpu.clock = 0
		runtime.UnlockOSThread()
	}
	t.Pause()
}
