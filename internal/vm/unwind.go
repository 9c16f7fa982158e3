package vm

import (
	"errors"

	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// unwind makes the current exit to Go continue at the handler of an error (JVMS 2.10),
// or else end the innermost call from Go with it.
func (t *Thread) unwind(err error) {
	err = t.raise(err)
	t.native = nil
	for {
		// Frames are popped one by one, so that loading a handler's class has the room.
		t.popUnguarded()
		f := t.topFrame()
		if f.blob == nil {
			t.block.ResumePC, t.unwound = f.pc, err
			return
		}
		var handled bool
		switch f.blob.Kind {
		case code.Optimised:
			handled, err = t.unwindOptimised(f, err)
		case code.Foreign:
			err = t.unwindForeign(f, err)
		default:
			handled, err = t.unwindBaseline(f, err)
		}
		if handled {
			return
		}
	}
}

// unwindBaseline resumes at a handler of the top frame, or pops the frame.
func (t *Thread) unwindBaseline(f machineFrame, thrown error) (handled bool, err error) {
	m, site := t.vm.area.Method(f.blob.Method), f.site()
	if site.Flags&(code.SitePrologue|code.SiteEpilogue) == 0 {
		var handler int
		if handler, thrown = t.findHandler(m, int(site.BCI), thrown); handler >= 0 {
			t.resumeAt(f.sp, f.blob.EntryAt(handler, code.EntryHandler), uint64(t.Catch()))
			return true, nil
		}
		if m.IsSynchronized() && !errors.Is(thrown, ErrHalted) {
			if err := t.MonitorExit(*region.Absolute[heap.Ref](f.sp + code.LockedObject)); err != nil {
				thrown = err
			}
		}
	}
	t.block.SP = f.returnSlot()
	return false, thrown
}

// resumeAt makes the current exit to Go continue in a frame, with a value in the result register.
func (t *Thread) resumeAt(sp, pc uintptr, result uint64) {
	t.block.SP, t.block.ResumePC, t.block.Result = sp, pc, result
}

// findHandler returns the index of the handler for the pending exception, or -1, and the
// error to go on with: failing to resolve a handler's class replaces the exception.
func (t *Thread) findHandler(m *Method, bci int, thrown error) (int, error) {
	handlers, c := m.Code().Handlers, m.Class()
	for i := 0; i < handlers.Len() && thrown == ErrThrown; i++ { //nolint:errorlint // raise leaves it bare
		handler := handlers.At(i)
		if !handler.Covers(bci) {
			continue
		}
		if handler.CatchType == 0 {
			return handler.Target, thrown
		}
		mark := t.Mark()
		exception := t.Hold(t.Catch())
		caught, err := t.ResolveClass(c, handler.CatchType)
		if err != nil {
			thrown = t.raise(err)
		} else {
			t.pending = exception.Ref()
		}
		t.Release(mark)
		if err == nil && t.IsInstance(t.pending, caught) {
			return handler.Target, thrown
		}
	}
	return -1, thrown
}
