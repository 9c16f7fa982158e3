package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// MaxTraceDepth is the most frames that a stack trace keeps, as in HotSpot.
const MaxTraceDepth = 1024

// A backtrace is a long[] with a method's offset in the high half of each element and
// its bytecode index in the low one. If some of the classes can be unloaded, it is an
// Object[] of that array and their mirrors.

// hiddenTop marks the first element of a backtrace that left out a frame above it.
const hiddenTop = 1 << 63

// FillInStackTrace records the thread's frames in a Throwable, without those that are
// constructing it.
func (t *Thread) FillInStackTrace(throwable heap.Ref) error {
	var room [64]Frame
	frames, c := room[:0], t.ClassOf(throwable)
	making, hidden := []string{"fillInStackTrace", "<init>"}, false
	for f := range t.Frames {
		for len(making) > 0 && (f.Method.Name() != making[0] || !c.IsSubtypeOf(f.Method.Class().Original())) {
			making = making[1:]
		}
		switch {
		case len(making) > 0:
		case f.Method.Traits.Has(methodarea.Hidden):
			hidden = hidden || len(frames) == 0
		default:
			frames = append(frames, f)
		}
		if len(frames) == MaxTraceDepth {
			break
		}
	}
	defer t.Release(t.Mark())
	held := t.Hold(throwable)
	backtrace, err := t.newBacktrace(frames, hidden)
	if err == nil {
		Set(t, held.Ref(), "backtrace", backtrace)
		Set(t, held.Ref(), "depth", int32(len(frames)))
	}
	return err
}

func (t *Thread) newBacktrace(frames []Frame, hidden bool) (heap.Ref, error) {
	array, err := t.NewArray(t.vm.PrimitiveClass('J'), len(frames))
	if err != nil {
		return 0, err
	}
	var mortal []*Class
	words := heap.Elements[uint64](t.heap, array)
	for i, f := range frames {
		words[i] = uint64(f.Method.Self)<<32 | uint64(uint32(f.BCI))
		if c := f.Method.Class(); c.Flags&abi.ClassUnloadable != 0 && !slices.Contains(mortal, c) {
			mortal = append(mortal, c)
		}
	}
	if hidden && len(words) > 0 {
		words[0] |= hiddenTop
	}
	if mortal == nil {
		return array, nil
	}
	held := t.Hold(array)
	return t.NewArrayWith(t.vm.known.object, len(mortal)+1, func(i int) (heap.Ref, error) {
		if i == 0 {
			return held.Ref(), nil
		}
		return t.Mirror(mortal[i-1]), nil
	})
}

func (t *Thread) backtraceWords(backtrace heap.Ref) []uint64 {
	if backtrace == 0 {
		return nil
	}
	if t.ClassOf(backtrace).Shape == abi.ShapeRefArray {
		backtrace = t.Element(backtrace, 0)
	}
	return heap.Elements[uint64](t.heap, backtrace)
}

// BacktraceFrames decodes the value of Throwable.backtrace. The frames are good while it lives.
func (t *Thread) BacktraceFrames(backtrace heap.Ref) []Frame {
	words := t.backtraceWords(backtrace)
	frames := make([]Frame, len(words))
	for i, word := range words {
		frames[i] = Frame{t.vm.area.Method(abi.Offset(word &^ hiddenTop >> 32)), int(int32(word))}
	}
	return frames
}

// Backtrace returns the frames that a Throwable recorded.
func (t *Thread) Backtrace(throwable heap.Ref) []Frame {
	return t.BacktraceFrames(Get[heap.Ref](t, throwable, "backtrace"))
}

// Origin returns the frame where a Throwable was made, unless that is hidden or unknown.
func (t *Thread) Origin(throwable heap.Ref) (Frame, bool) {
	if words := t.backtraceWords(Get[heap.Ref](t, throwable, "backtrace")); len(words) == 0 || words[0]&hiddenTop != 0 {
		return Frame{}, false
	}
	return t.Backtrace(throwable)[0], true
}

// String returns the frame as a stack trace shows it, without a module.
func (f Frame) String() string {
	c, place := f.Method.Class(), "Unknown Source"
	if file, ok := c.Pool().SourceFile(c.Attributes); f.Method.IsNative() {
		place = "Native Method"
	} else if line := f.Method.Line(f.BCI); ok && line >= 0 {
		place = fmt.Sprintf("%s:%d", file, line)
	} else if ok {
		place = file
	}
	return fmt.Sprintf("%s.%s(%s)", c.ExternalName(), f.Method.Name(), place)
}

func formatFrames(frames []Frame) string {
	var text strings.Builder
	for _, f := range frames {
		text.WriteString("\n\tat " + f.String())
	}
	return text.String()
}
