package vm

import (
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/region"
)

// knownReturn is what exceptions need to know of the frames with one return address.
type knownReturn struct {
	pc     uintptr
	frees  uint64  // of code, when this was learnt
	stride uintptr // from the slot of this return address to that of the next
	// unguarded says that an exception pops the frame and does nothing else there.
	unguarded bool
	frames    []tracedFrame
}

// returnMemo remembers return addresses. A program that throws often does so through the same
// few, and looking one up afresh takes several loads that each wait for the last.
type returnMemo struct {
	frees   uint64 // of code, when the memo was taken
	entries [1024]knownReturn
	passing knownReturn // for an invalidated frame, whose slot has the address of a stub
	words   []uint64    // room for a backtrace
}

// takeMemo returns a memo that is good for the frames that the thread has now.
func (t *Thread) takeMemo() *returnMemo {
	memo, _ := t.vm.returnMemos.Get().(*returnMemo)
	if memo == nil {
		memo = new(returnMemo)
	}
	memo.frees = t.vm.code.Frees()
	return memo
}

// at describes the frame whose return address is kept at slot, or returns nil where Go called Java.
func (memo *returnMemo) at(t *Thread, slot uintptr) *knownReturn {
	pc := *region.Absolute[uintptr](slot)
	r := &memo.entries[(pc^pc>>10)%uintptr(len(memo.entries))]
	switch {
	case r.pc == pc && r.frees == memo.frees:
		return r
	case pc == t.vm.runtime.entries.Return:
		return nil
	case pc == t.vm.runtime.invalidated:
		r = &memo.passing
	}
	f := t.frameAbove(slot)
	*r = knownReturn{pc, memo.frees, f.returnSlot() - slot, pc == f.pc && t.isUnguarded(f), r.frames[:0]}
	t.framesIn(f, func(frame Frame) bool {
		r.frames = append(r.frames, traced(frame))
		return true
	})
	return r
}

func (t *Thread) isUnguarded(f machineFrame) bool {
	switch f.blob.Kind {
	case code.Optimised:
		return f.point().Landing == 0 && f.point().Flags&code.Unguarded != 0
	case code.Foreign:
		return false
	}
	m := t.vm.area.Method(f.blob.Method)
	for handlers, i := m.Code().Handlers, 0; i < handlers.Len(); i++ {
		if handlers.At(i).Covers(int(f.site().BCI)) {
			return false
		}
	}
	return !m.IsSynchronized()
}

// popUnguarded pops frames for as long as an exception has nothing to do in them.
func (t *Thread) popUnguarded() {
	memo, slot := t.takeMemo(), t.block.SP
	for r := memo.at(t, slot); r != nil && r.unguarded; r = memo.at(t, slot) {
		slot += r.stride
	}
	t.block.SP = slot
	t.vm.returnMemos.Put(memo)
}
