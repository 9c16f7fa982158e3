package vm

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

const wordSize = 8

// Frame is an activation of a method, whether or not it was inlined.
type Frame struct {
	Method *Method
	BCI    int // in Method.Code; NativeBCI in a native method
}

// NativeBCI is the bytecode index of a native method's frame.
const NativeBCI = -1

// machineFrame is a frame of generated code that is waiting for a call to return.
type machineFrame struct {
	blob *code.Blob // nil for the entry stub, where Go called Java
	pc   uintptr    // the return address into it
	sp   uintptr    // just above where that address is kept
}

// frameAbove returns the frame whose return address is kept at slot.
func (t *Thread) frameAbove(slot uintptr) machineFrame {
	pc := *region.Absolute[uintptr](slot)
	if pc == t.vm.runtime.invalidated {
		pc = t.swappedReturnAddress(slot)
	}
	blob := t.vm.code.Find(pc)
	if blob == nil && pc != t.vm.runtime.entries.Return {
		panic(fmt.Sprintf("vm: the return address %#x (offset %#x) is in no method", pc, pc-t.vm.space.Base()))
	}
	return machineFrame{blob, pc, slot + wordSize}
}

// returnSlot is where the frame's own return address is kept.
func (f machineFrame) returnSlot() uintptr { return f.sp + uintptr(f.blob.FrameSize) }

func (t *Thread) callerOf(f machineFrame) machineFrame { return t.frameAbove(f.returnSlot()) }

// topFrame returns the frame that left for Go.
func (t *Thread) topFrame() machineFrame { return t.frameAbove(t.block.SP) }

// site returns where a baseline frame is.
func (f machineFrame) site() *code.Site {
	site := f.blob.SiteAt(f.pc)
	if site == nil {
		panic(fmt.Sprintf("vm: no site at %#x of the blob at %#x", f.pc-f.blob.Entry(), f.blob.Self))
	}
	return site
}

// eachExit yields the exits to Go from the innermost outwards. Each has the frames
// between it and the call from Go that led to it.
func (t *Thread) eachExit(yield func(exit) bool) {
	current := exit{t.block.SP, t.native}
	for i := len(t.exits) - 1; i >= 0 && yield(current); i-- {
		current = t.exits[i]
	}
}

// machineFrames yields the frames of generated code, innermost first.
func (t *Thread) machineFrames(yield func(machineFrame) bool) {
	for exit := range t.eachExit {
		for f := t.frameAbove(exit.sp); f.blob != nil; f = t.callerOf(f) {
			if !yield(f) {
				return
			}
		}
	}
}

// Frames yields the thread's frames, innermost first, with hidden ones. Another thread
// may call it with the world stopped.
func (t *Thread) Frames(yield func(Frame) bool) { t.FramesFrom(t.NativeDepth(), yield) }

// NativeDepth returns how many calls from Go into Java the thread is in.
func (t *Thread) NativeDepth() int { return len(t.exits) }

// FramesFrom is Frames as it was when a native that is still running was at a NativeDepth.
func (t *Thread) FramesFrom(depth int, yield func(Frame) bool) {
	newer := len(t.exits) - depth
	for exit := range t.eachExit {
		if newer--; newer >= 0 {
			continue
		}
		if exit.native != nil && !yield(Frame{exit.native, NativeBCI}) {
			return
		}
		for f := t.frameAbove(exit.sp); f.blob != nil; f = t.callerOf(f) {
			if !t.framesIn(f, yield) {
				return
			}
		}
	}
}

// framesIn yields the activations in a frame, and reports whether yield wants more.
func (t *Thread) framesIn(f machineFrame, yield func(Frame) bool) bool {
	switch f.blob.Kind {
	case code.Optimised:
		return t.optimisedFrames(f, yield)
	case code.Foreign:
		return f.blob.Method == 0 || yield(Frame{t.vm.area.Method(f.blob.Method), NativeBCI})
	}
	return yield(Frame{t.vm.area.Method(f.blob.Method), int(f.site().BCI)})
}

// innermost returns the method and the instruction that left for Go.
func (t *Thread) innermost() (Frame, bool) {
	for f := range t.Frames {
		if f.BCI != NativeBCI {
			return f, true
		}
	}
	return Frame{}, false
}

func layoutOf(m *Method) code.FrameLayout {
	body := m.Code()
	return code.FrameLayout{Locals: body.MaxLocals, Stack: body.MaxStack, Synchronized: m.IsSynchronized()}
}

// isWithin reports whether one of the thread's innermost frames, of so many, runs a method of some kind.
func (t *Thread) isWithin(frames int, matches func(*Method) bool) bool {
	for f := range t.Frames {
		if matches(f.Method) {
			return true
		}
		if frames--; frames == 0 {
			break
		}
	}
	return false
}

// HasOnStack reports whether an address is in the thread's Java frames.
func (t *Thread) HasOnStack(address uintptr) bool {
	return address >= t.block.SP && address < t.stack.Top()
}

// DescribeStack returns the thread's frames as a stack trace lists them.
func (t *Thread) DescribeStack() string {
	var frames []Frame
	for f := range t.Frames {
		if !f.Method.Traits.Has(methodarea.Hidden) {
			frames = append(frames, f)
		}
	}
	return formatFrames(frames)
}
