package trace

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

// stepper decides which instructions to record. Stepped code is slow, so until a named method runs
// only those are stepped. Then all of the program's are, until they have run for a while outside it.
type stepper struct {
	*Tracer
	named      []namedMethod
	wide, done atomic.Bool
	inside     sync.Map     // has the IDs of the threads whose last step was recorded
	wasted     atomic.Int64 // steps since the last that was recorded

	// The tracer's lock guards the rest.
	count    int
	natives  int // recorded since the last instruction
	loaded   []*vm.Class
	listings map[*vm.Method]*Listing
	objects  []*vm.Weak       // by their numbers less one
	numbers  map[heap.Ref]int // nil when objects have moved
}

// namedMethod is a method of a class whose internal name may lack its package.
type namedMethod struct{ class, method string }

const (
	mostWasted = 20_000
	// mostNatives bounds the native calls recorded for one instruction, which may run much of the JDK.
	mostNatives = 3
)

func newStepper(tr *Tracer) *stepper {
	s := &stepper{Tracer: tr, listings: map[*vm.Method]*Listing{}}
	for _, name := range tr.options.Step {
		dot := strings.LastIndexByte(name, '.')
		s.named = append(s.named, namedMethod{strings.ReplaceAll(name[:max(dot, 0)], ".", "/"), name[dot+1:]})
	}
	return s
}

func (s *stepper) isNamed(m *vm.Method) bool {
	return slices.ContainsFunc(s.named, func(n namedMethod) bool {
		pkg, ok := strings.CutSuffix(m.Class().Name(), n.class)
		return ok && m.Name() == n.method && (pkg == "" || strings.HasSuffix(pkg, "/"))
	})
}

func (s *stepper) Wants(m *vm.Method) bool {
	return !s.done.Load() && (s.isNamed(m) || s.wide.Load() && s.isOwn(m.Class()) && !m.Class().IsHidden())
}

// isInside reports whether a thread is in a named method on the program's behalf.
func (s *stepper) isInside(t *vm.Thread) bool {
	named, own, depth := false, false, 0
	for f := range t.Frames {
		if named, own = named || s.isNamed(f.Method), own || s.isOwn(f.Method.Class()); named && own {
			s.inside.Store(t.ID(), struct{}{})
			return true
		}
		// So deep, the thread's last step has the answer, and searching on would take quadratic time.
		if depth++; depth == deepest {
			_, was := s.inside.Load(t.ID())
			return was
		}
	}
	s.inside.Delete(t.ID())
	return false
}

func (s *stepper) Step(t *vm.Thread) {
	inside := s.isInside(t)
	if inside {
		s.wasted.Store(0)
		s.record(t, false)
	}
	if wide := inside || s.wide.Load() && s.wasted.Add(1) < mostWasted; s.wide.Swap(wide) != wide {
		t.ChooseSteppedMethods()
	}
}

// StepNative records the call if a stepped instruction has led to it by calls alone, and not by linking.
func (s *stepper) StepNative(t *vm.Thread) {
	if !s.wide.Load() || s.done.Load() {
		return
	}
	for f := range t.SteppedFrames {
		if f.Method == nil {
			return
		} else if f.BCI != vm.NativeBCI && s.Wants(f.Method) {
			break
		}
	}
	if s.isInside(t) {
		s.record(t, true)
	}
}

func (s *stepper) record(t *vm.Thread, native bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.natives++; !native {
		s.natives = 0
	}
	if s.done.Load() || s.natives > mostNatives {
		return
	}
	s.count++
	step := s.snapshot(t)
	step.Number, step.At, step.Thread, step.ThreadID = s.count, s.since(time.Now()), threadName(t), t.ID()
	for _, sink := range s.sinks {
		sink.Step(step)
	}
	if s.count == s.options.MostSteps {
		s.done.Store(true)
		s.emit(&Event{At: step.At, Kind: Note, Detail: report.Textf("stepping stops at the limit of %s; --steps sets it", report.Count(s.count, "step"))})
	}
}

func (s *stepper) track(in vm.Event) {
	switch in.Kind {
	case vm.ClassLoaded:
		if s.isOwn(in.Class) && !in.Class.IsHidden() {
			s.loaded = append(s.loaded, in.Class)
		}
	case vm.ClassUnloaded:
		s.loaded = slices.DeleteFunc(s.loaded, func(c *vm.Class) bool { return c == in.Class })
		for i := range in.Class.Methods() {
			delete(s.listings, &in.Class.Methods()[i])
		}
	case vm.HeapCollected:
		s.numbers = nil
	default:
	}
}

// numberOf returns a number that stays with an object as it moves.
func (s *stepper) numberOf(t *vm.Thread, object heap.Ref) int {
	if s.numbers == nil {
		s.numbers = map[heap.Ref]int{}
		for i, weak := range s.objects {
			s.numbers[weak.Ref()] = i + 1
		}
	}
	if s.numbers[object] == 0 {
		s.objects = append(s.objects, t.NewWeak(object))
		s.numbers[object] = len(s.objects)
	}
	return s.numbers[object]
}
