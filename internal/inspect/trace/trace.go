// Package trace follows a run: each class from loading to unloading, collections and
// compilations, and on request single instructions. It hears of them from the VM's hooks.
package trace

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/vm"
)

// Options say what to follow. By default that is the program's own classes.
type Options struct {
	All bool // the JDK's classes too
	// Only has the packages, each with those below it, and the classes to keep to.
	Only []string
	// Step has the methods, as Class.method, whose instructions to record, with those of the
	// program's methods that they call. MostSteps is when to stop.
	Step      []string
	MostSteps int
}

// Sink takes a trace as it grows, from one thread at a time. It keeps its failures for Close.
type Sink interface {
	Event(*Event)
	Step(*Step)
	Close() error
}

// Tracer traces one VM.
type Tracer struct {
	options Options
	machine *vm.VM
	stepper *stepper // nil without Options.Step

	// mu is a leaf, under which no object moves.
	mu           sync.Mutex
	sinks        []Sink // nil once they are closed
	classes      map[*vm.Class]*classState
	initialising map[*vm.Thread][]initialisation
}

// classState is what the tracer remembers of a loaded class.
type classState struct {
	shown    bool
	resolved map[classfile.Index]bool
}

// New returns a tracer, whose Configure must see the options of the VM to trace.
func New(options Options, sinks ...Sink) *Tracer {
	tr := &Tracer{options: options, sinks: sinks, classes: map[*vm.Class]*classState{}, initialising: map[*vm.Thread][]initialisation{}}
	if len(options.Step) > 0 {
		tr.stepper = newStepper(tr)
	}
	return tr
}

// Configure adds the tracer's hooks.
func (tr *Tracer) Configure(options *vm.Options) {
	if options.Hooks.Event = tr.observe; tr.stepper != nil {
		options.Hooks.Stepper = tr.stepper
	}
	options.Hooks.Starting = append(options.Hooks.Starting, func(machine *vm.VM) error {
		tr.machine = machine
		machine.AtEnd(func(*vm.Thread) {
			if err := tr.Close(); err != nil {
				machine.Printf(2, "Error: %v\n", err)
			}
		})
		return nil
	})
}

// Close ends the trace, which the end of the VM does too.
func (tr *Tracer) Close() error {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.stepper != nil && tr.machine != nil && tr.stepper.count == 0 {
		tr.emit(&Event{At: tr.since(time.Now()), Kind: Note, Detail: "no method that --step names has run for the program"})
	}
	var failures []error
	for _, sink := range tr.sinks {
		failures = append(failures, sink.Close())
	}
	tr.sinks = nil
	return errors.Join(failures...)
}

func (tr *Tracer) emit(e *Event) {
	for _, sink := range tr.sinks {
		sink.Event(e)
	}
}

func (tr *Tracer) since(moment time.Time) Microseconds {
	return Microseconds(moment.Sub(tr.machine.Started()).Microseconds())
}

// isOwn reports whether a class is the program's. The JDK's tools are in the application loader too.
func (tr *Tracer) isOwn(c *vm.Class) bool {
	return !tr.machine.DefiningLoader(c).IsTrusted() && !strings.HasPrefix(tr.machine.ModuleOfClass(c).Location, "jrt:")
}

func (tr *Tracer) stateOf(c *vm.Class) *classState {
	state := tr.classes[c]
	if state == nil {
		state = &classState{shown: tr.options.All || tr.isOwn(c)}
		if len(tr.options.Only) > 0 {
			state.shown = classpath.IsAmong(c.Name(), tr.options.Only)
		}
		tr.classes[c] = state
	}
	return state
}
