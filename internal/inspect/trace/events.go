package trace

import (
	"time"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/classview"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// Microseconds is a length of time, or a moment after the VM was made.
type Microseconds int64

// Kind is what has happened.
type Kind string

// The kinds of event.
const (
	Loaded       Kind = "loaded"
	Verified     Kind = "verified"
	Prepared     Kind = "prepared"
	Resolved     Kind = "resolved"
	Initialising Kind = "initialising"
	Initialised  Kind = "initialised"
	Failed       Kind = "failed"
	Unloaded     Kind = "unloaded"
	Finalised    Kind = "finalised"
	Collected    Kind = "collected"
	Compiled     Kind = "compiled"
	Optimised    Kind = "optimised"
	Deoptimised  Kind = "deoptimised"
	Note         Kind = "note"
)

// Event is something that has happened. It ended at At.
type Event struct {
	At       Microseconds    `json:"at"`
	Duration Microseconds    `json:"duration,omitempty"`
	Kind     Kind            `json:"kind"`
	Thread   report.Text     `json:"thread,omitempty"`
	ThreadID int64           `json:"threadId,omitempty"`
	Class    report.Text     `json:"class,omitempty"`
	Method   report.Text     `json:"method,omitempty"`
	Constant classfile.Index `json:"constant,omitempty"`
	Loader   report.Text     `json:"loader,omitempty"`
	Origin   report.Text     `json:"origin,omitempty"`
	Trigger  report.Text     `json:"trigger,omitempty"`
	// Detail says the rest in words.
	Detail report.Text `json:"detail,omitempty"`
}

// Subject returns the class or the method that the event is about.
func (e *Event) Subject() report.Text {
	if e.Method != "" {
		return e.Class + "." + e.Method
	}
	return e.Class
}

// initialisation is one in progress, which began at a depth of calls from Go into Java.
type initialisation struct {
	class *vm.Class
	depth int
}

func threadName(t *vm.Thread) report.Text {
	if t.Object() == 0 {
		return "main" // only the first thread runs code before it has an object
	}
	return report.Text(t.Name())
}

func (tr *Tracer) observe(in vm.Event) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if in.Method != nil {
		in.Class = in.Method.Class()
	}
	defer tr.track(in)
	if in.Kind == vm.ClassUnloaded && tr.classes[in.Class] == nil || in.Class != nil && !tr.stateOf(in.Class).shown {
		return
	}
	e := &Event{At: tr.since(time.Now())}
	if !in.Start.IsZero() {
		e.Duration = e.At - tr.since(in.Start)
	}
	if in.Thread != nil {
		e.Thread, e.ThreadID = threadName(in.Thread), in.Thread.ID()
	}
	if in.Class != nil {
		e.Class = report.Clone(in.Class.ExternalName())
	}
	if in.Method != nil {
		e.Method = report.Clone(in.Method.Name())
	}
	if tr.describe(e, in); e.Kind != "" {
		tr.emit(e)
	}
}

// track keeps up with the VM, for classes that are shown or not.
func (tr *Tracer) track(in vm.Event) {
	switch stack := tr.initialising[in.Thread]; in.Kind {
	case vm.ClassInitialising:
		tr.initialising[in.Thread] = append(stack, initialisation{in.Class, in.Thread.NativeDepth()})
	case vm.ClassInitialised, vm.ClassFailed:
		if tr.initialising[in.Thread] = stack[:len(stack)-1]; len(stack) == 1 {
			delete(tr.initialising, in.Thread)
		}
	case vm.ClassUnloaded:
		delete(tr.classes, in.Class)
	default:
	}
	if tr.stepper != nil {
		tr.stepper.track(in)
	}
}

// describe leaves the Kind empty for an event that says nothing new.
func (tr *Tracer) describe(e *Event, in vm.Event) {
	switch c := in.Class; in.Kind {
	case vm.ClassLoaded:
		e.Kind, e.Loader, e.Origin = Loaded, report.Text(in.Thread.LoaderName(tr.machine.DefiningLoader(c))), report.Clone(in.Detail)
		if in.Detail == vm.NoOrigin || in.Detail == "" || c.IsHidden() {
			e.Origin = "bytes in memory"
		}
		e.Detail = report.Textf("by %s from %s", e.Loader, e.Origin)
	case vm.ClassVerified:
		e.Kind = Verified
	case vm.ClassLinked:
		e.Kind, e.Detail = Prepared, describePreparation(c)
	case vm.ConstantResolved:
		tr.describeResolution(e, c, in.Index)
	case vm.ClassInitialising:
		e.Kind, e.Trigger = Initialising, tr.trigger(in.Thread)
		e.Detail = "for " + e.Trigger
	case vm.ClassInitialised:
		e.Kind = Initialised
	case vm.ClassFailed:
		e.Kind, e.Detail = Failed, "to initialise"
	case vm.ClassUnloaded:
		e.Kind = Unloaded
	case vm.ObjectFinalised:
		e.Kind, e.Detail = Finalised, "an instance"
	case vm.HeapCollected:
		describeCollection(e, in.Collection)
	case vm.MethodCompiled:
		e.Kind, e.Detail = Compiled, report.Textf("%s of bytecode into %s", report.Count(len(in.Method.Code().Bytecode), "byte"), report.Number(in.Size))
	case vm.MethodOptimised:
		e.Kind, e.Detail = Optimised, report.Textf("into %s", report.Count(int(in.Size), "byte"))
	case vm.FrameDeoptimised:
		e.Kind, e.Detail = Deoptimised, report.Text(in.Detail)
	}
}

func describePreparation(c *vm.Class) report.Text {
	statics := 0
	for i := range c.Fields() {
		if c.Fields()[i].IsStatic() {
			statics++
		}
	}
	if c.IsInterface() {
		return report.Text(report.Count(statics, "static field"))
	}
	return report.Textf("%s, instances of %d bytes, %s", report.Count(statics, "static field"), c.Size, report.Count(len(c.VTable()), "virtual method"))
}

func (tr *Tracer) describeResolution(e *Event, c *vm.Class, index classfile.Index) {
	state := tr.stateOf(c)
	if state.resolved[index] {
		return
	} else if state.resolved == nil {
		state.resolved = map[classfile.Index]bool{}
	}
	state.resolved[index] = true
	e.Kind, e.Constant = Resolved, index
	e.Detail = report.Textf("#%d %v %s", index, c.Pool().Tag(index), classview.Meaning(c.Pool(), index))
}

func describeCollection(e *Event, c *vm.Collection) {
	generation := "young"
	if c.Full {
		generation = "full"
	}
	e.Kind, e.Duration = Collected, Microseconds((c.End - c.Start).Microseconds())
	e.Detail = report.Textf("%s, for %s: %s KB to %s KB", generation, c.Cause, report.Number(c.Before.Heap.Used>>10), report.Number(c.After.Heap.Used>>10))
}

// trigger says what has made a thread initialise a class (JVMS 5.5).
func (tr *Tracer) trigger(t *vm.Thread) report.Text {
	// A class's own initialiser would be one call from Go deeper than the start of its initialisation.
	if stack := tr.initialising[t]; len(stack) > 0 && stack[len(stack)-1].depth == t.NativeDepth() {
		return report.Textf("its subtype %s", stack[len(stack)-1].class.ExternalName())
	}
	// The program's innermost frame says more than the reflection that it may have called.
	var at vm.Frame
	for f := range t.Frames {
		if f.Method.Traits.Has(methodarea.Hidden) {
			continue
		}
		if shown := tr.stateOf(f.Method.Class()).shown && f.BCI != vm.NativeBCI || tr.isOwn(f.Method.Class()); shown {
			at = f
			break
		} else if at.Method == nil {
			at = f
		}
	}
	if at.Method == nil {
		return "the launcher"
	}
	if at.BCI == vm.NativeBCI {
		return report.Text(at.String())
	}
	in := classfile.Decode(at.Method.Code().Bytecode, at.BCI)
	switch pool := at.Method.Class().Pool(); {
	case !in.Op.Info().Form.HasConstant():
	case pool.Tag(in.Index()) == classfile.TagClass:
		return report.Textf("%v %s at %v", in.Op, classview.Meaning(pool, in.Index()), at)
	case in.Op >= classfile.OpGetstatic && in.Op <= classfile.OpInvokeinterface:
		class, name, _ := pool.MemberRef(in.Index())
		return report.Textf("%v %s.%s at %v", in.Op, classview.Meaning(pool, class), name, at)
	}
	return report.Textf("%v at %v", in.Op, at)
}
