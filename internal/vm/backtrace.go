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

// tracedFrame is a frame as a backtrace needs it.
type tracedFrame struct {
	word   uint64
	class  *Class
	role   makingRole
	hidden bool
	mortal bool // its class can be unloaded
}

// makingRole says how a method may take part in making an exception, in the order of their frames.
type makingRole uint8

const (
	fillsIn makingRole = iota
	constructs
	noRole
)

func traced(f Frame) tracedFrame {
	c, role := f.Method.Class(), noRole
	switch f.Method.Name() {
	case "fillInStackTrace":
		role = fillsIn
	case "<init>":
		role = constructs
	}
	return tracedFrame{
		uint64(f.Method.Self)<<32 | uint64(uint32(f.BCI)), c, role,
		f.Method.Traits.Has(methodarea.Hidden), c.Flags&abi.ClassUnloadable != 0,
	}
}

// tracer gathers the backtrace of a Throwable, without the frames that are making it.
type tracer struct {
	throwable *Class
	reached   makingRole
	hidden    bool // a frame was left out above the first
	words     []uint64
	mortal    []*Class
}

func (r *tracer) add(frames ...tracedFrame) {
	for i := range frames {
		f := &frames[i]
		if r.reached != noRole {
			if f.role != noRole && f.role >= r.reached && r.throwable.IsSubtypeOf(f.class.Original()) {
				r.reached = f.role
				continue
			}
			r.reached = noRole
		}
		if f.hidden {
			r.hidden = r.hidden || len(r.words) == 0
			continue
		}
		if r.words = append(r.words, f.word); f.mortal && !slices.Contains(r.mortal, f.class) {
			r.mortal = append(r.mortal, f.class)
		}
	}
}

// FillInStackTrace records the thread's frames in a Throwable.
func (t *Thread) FillInStackTrace(throwable heap.Ref) error {
	memo := t.takeMemo()
	defer t.vm.returnMemos.Put(memo)
	r := tracer{throwable: t.ClassOf(throwable), words: memo.words[:0]}
	for exit := range t.eachExit {
		if exit.native != nil {
			r.add(traced(Frame{exit.native, NativeBCI}))
		}
		for slot := exit.sp; len(r.words) < MaxTraceDepth; {
			known := memo.at(t, slot)
			if known == nil {
				break
			}
			r.add(known.frames...)
			slot += known.stride
		}
	}
	memo.words = r.words[:min(len(r.words), MaxTraceDepth)]
	if r.hidden && len(r.words) > 0 {
		r.words[0] |= hiddenTop
	}
	defer t.Release(t.Mark())
	held := t.Hold(throwable)
	backtrace, err := t.newBacktrace(memo.words, r.mortal)
	if err == nil {
		Set(t, held.Ref(), "backtrace", backtrace)
		Set(t, held.Ref(), "depth", int32(len(memo.words)))
	}
	return err
}

func (t *Thread) newBacktrace(words []uint64, mortal []*Class) (heap.Ref, error) {
	array, err := t.NewArray(t.vm.PrimitiveClass('J'), len(words))
	if err != nil {
		return 0, err
	}
	copy(heap.Elements[uint64](t.heap, array), words)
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
