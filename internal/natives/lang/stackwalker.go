package lang

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/natives/invoke"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:unsupported java/lang/StackStreamFactory$AbstractStackWalker.setContinuation(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V there are no continuations

// The modes of a stack walk.
const (
	walkClassesOnly  = 0x2
	walkHiddenFrames = 0x20
	walkLiveFrames   = 0x100
)

//java:static java/lang/StackStreamFactory.checkStackWalkModes()Z
func checkStackWalkModes(t *vm.Thread) (bool, error) {
	c, err := t.BootClass("java/lang/StackStreamFactory")
	return err == nil && vm.GetStatic[int32](t, c, "CLASS_INFO_ONLY") == walkClassesOnly &&
		vm.GetStatic[int32](t, c, "SHOW_HIDDEN_FRAMES") == walkHiddenFrames &&
		vm.GetStatic[int32](t, c, "FILL_LIVE_STACK_FRAMES") == walkLiveFrames, err
}

// stackWalk is the part of a stack below a call of callStackWalk. Most walks want only
// its top, so it is read in growing portions.
type stackWalk struct {
	mode   int32
	depth  int // the thread's NativeDepth at that call
	frames []vm.Frame
	whole  bool
	next   int
}

func isStackWalker(c *vm.Class) bool {
	return c.Original().Trusted && (c.Name() == "java/lang/StackWalker" || strings.HasPrefix(c.Name(), "java/lang/StackStreamFactory$"))
}

// read makes sure of count frames, if there are so many.
func (w *stackWalk) read(t *vm.Thread, count int) {
	if w.whole || count <= len(w.frames) {
		return
	}
	count = max(count, 4*len(w.frames))
	w.frames = make([]vm.Frame, 0, count)
	leading := true
	t.FramesFrom(w.depth, func(f vm.Frame) bool {
		leading = leading && isStackWalker(f.Method.Class())
		if !leading && (w.mode&walkHiddenFrames != 0 || !f.Method.Traits.Has(methodarea.Hidden)) {
			w.frames = append(w.frames, f)
		}
		return len(w.frames) < count
	})
	w.whole = len(w.frames) < count
}

// fill describes the next frames in buffer[start:end], and returns how many there were.
func (w *stackWalk) fill(t *vm.Thread, buffer heap.Ref, start, end int32) (int32, error) {
	infos := t.Hold(buffer)
	w.read(t, w.next+int(end-start))
	batch := w.frames[w.next:min(len(w.frames), w.next+int(end-start))]
	w.next += len(batch)
	resolvedName, err := t.BootClass("java/lang/invoke/ResolvedMethodName")
	if err != nil {
		return 0, err
	}
	for i, f := range batch {
		member := t.Mirror(f.Method.Class())
		if w.mode&walkClassesOnly == 0 {
			if member, err = t.New(resolvedName); err != nil {
				return 0, err
			}
			vm.Set(t, member, "vmholder", t.Mirror(f.Method.Class()))
			*namedMethod(t, member) = f.Method.Self
		}
		info := t.Element(infos.Ref(), int(start)+i)
		vm.Set(t, info, "classOrMemberName", member)
		vm.Set(t, info, "flags", vm.Get[int32](t, info, "flags")|invoke.MethodFlags(f.Method))
		if w.mode&walkClassesOnly == 0 && !f.Method.IsNative() {
			vm.Set(t, info, "bci", int32(f.Method.DeclaredIndex(f.BCI)))
		}
	}
	return int32(len(batch)), nil
}

// namedMethod views the int that the VM adds to a ResolvedMethodName.
func namedMethod(t *vm.Thread, resolvedName heap.Ref) *abi.Offset {
	return heap.Field[abi.Offset](t.Heap(), resolvedName, t.ClassOf(resolvedName).Injected)
}

//java:native java/lang/StackStreamFactory$AbstractStackWalker.callStackWalk(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;
func callStackWalk(t *vm.Thread, this heap.Ref, mode, skip int32, _, _ heap.Ref, size, start int32, buffer heap.Ref) (heap.Ref, error) {
	if mode&walkLiveFrames != 0 {
		return 0, t.Throw(vm.UnsupportedOperationException, "Cortado does not show the locals and operands of frames")
	}
	walker, w := t.Hold(this), &stackWalk{mode: mode, depth: t.NativeDepth()}
	count, err := w.fill(t, buffer, start, size)
	if err != nil {
		return 0, err
	}
	anchor := t.VM().Host().AddObject(w)
	defer host.RemoveObject[stackWalk](t.VM().Host(), anchor)
	result, err := t.CallMethod(walker.Ref(), "doStackWalk", "(JIIII)Ljava/lang/Object;",
		vm.Long(anchor), vm.Int(skip), vm.Int(count), vm.Int(start), vm.Int(start+count))
	return result.Ref(), err
}

//java:native java/lang/StackStreamFactory$AbstractStackWalker.fetchStackFrames(IJIII[Ljava/lang/Object;)I
func fetchStackFrames(t *vm.Thread, _ heap.Ref, _ int32, anchor int64, _, size, start int32, buffer heap.Ref) (int32, error) {
	w := host.Object[stackWalk](t.VM().Host(), anchor)
	if w == nil {
		return 0, t.Throw(vm.InternalError, "doStackWalk: corrupted buffers")
	}
	return w.fill(t, buffer, start, size)
}

func methodOfFrameInfo(t *vm.Thread, info heap.Ref) *vm.Method {
	return t.VM().Area().Method(*namedMethod(t, vm.Get[heap.Ref](t, info, "classOrMemberName")))
}

//java:native java/lang/StackFrameInfo.expandStackFrameInfo()V
func expandStackFrameInfo(t *vm.Thread, this heap.Ref) error {
	info, m := t.Hold(this), methodOfFrameInfo(t, this)
	name, err := t.InternName(m.Name())
	if err != nil {
		return err
	}
	vm.Set(t, info.Ref(), "name", name)
	descriptor, err := t.NewName(m.Descriptor())
	if err == nil && vm.Get[heap.Ref](t, info.Ref(), "type") == 0 {
		vm.Set(t, info.Ref(), "type", descriptor)
	}
	return err
}

//java:static java/lang/StackTraceElement.initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V
func initStackTraceElement(t *vm.Thread, element, info heap.Ref) error {
	held, m, bci := t.Hold(element), methodOfFrameInfo(t, t.Hold(info).Ref()), vm.Get[int32](t, info, "bci")
	err := fillStackTraceElement(t, element, vm.Frame{Method: m})
	if !m.IsNative() {
		// The index is one of the declared code, which a Frame's is not once subroutines are inlined.
		vm.Set(t, held.Ref(), "lineNumber", int32(m.Class().Pool().LineAt(m.DeclaredCode(), int(bci))))
	}
	return err
}
