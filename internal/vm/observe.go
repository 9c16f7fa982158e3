package vm

import (
	"fmt"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// Hooks let tools watch a VM. Each may be nil, and then costs a test on a path that is slow anyway.
type Hooks struct {
	// Starting is called before the VM boots. An error keeps it from being made.
	Starting []func(*VM) error
	// Event must neither move objects nor take the VM's locks: its caller may hold them.
	Event func(Event)
	// Trusting is told where verification lets a value of one type stand for an interface
	// without looking at it (JVMS 4.10.1.2). Both types have internal names.
	Trusting func(at Frame, from, to string)
	// OutOfMemory is called before the first OutOfMemoryError is thrown. It may move objects.
	OutOfMemory []func(t *Thread, message string)
	// Stepper has methods run one instruction at a time. It rules out the cache and the optimiser.
	Stepper Stepper
}

// EventKind is a step in the life of a class, a method or the heap.
type EventKind uint8

// The kinds of event, with the fields that each has besides Kind.
const (
	ClassLoaded       EventKind = iota // Thread, Class, Start, and its origin in Detail
	ClassVerified                      // Thread, Class, Start
	ClassLinked                        // Thread, Class
	ConstantResolved                   // Thread, Class, Index
	ClassInitialising                  // Thread, Class
	ClassInitialised                   // Thread, Class, Start
	ClassFailed                        // Thread, Class, Start: its initialisation did
	ClassUnloaded                      // Class
	ObjectFinalised                    // Thread, Class
	HeapCollected                      // Collection
	MethodCompiled                     // Thread, Method, Start, Size
	MethodOptimised                    // Method, Size
	FrameDeoptimised                   // Thread, Method, and the reason in Detail
)

// Event is something that has just happened. Its structures are good only during the hook's call.
type Event struct {
	Kind       EventKind
	Thread     *Thread
	Class      *Class
	Method     *Method
	Index      classfile.Index
	Start      time.Time
	Size       uint32 // of machine code, in bytes
	Detail     string
	Collection *Collection
}

// Observe passes an event to the hook, if there is one.
func (vm *VM) Observe(e Event) {
	if hook := vm.options.Hooks.Event; hook != nil {
		hook(e)
	}
}

// observedStart reads the clock only for a hook.
func (vm *VM) observedStart() (start time.Time) {
	if vm.options.Hooks.Event != nil {
		start = time.Now()
	}
	return start
}

func (t *Thread) observe(kind EventKind, c *Class, start time.Time) {
	t.vm.Observe(Event{Kind: kind, Thread: t, Class: c, Start: start})
}

func (t *Thread) observeResolved(c *Class, index classfile.Index) {
	t.vm.Observe(Event{Kind: ConstantResolved, Thread: t, Class: c, Index: index})
}

func (t *Thread) observeDeoptimisation(f machineFrame, service abi.Service) {
	if t.vm.options.Hooks.Event == nil {
		return
	}
	reason := "what it assumed no longer holds"
	if point := f.point(); service == abi.ServiceDeoptimise {
		reason = fmt.Sprintf("%v at %v", point.Reason, Frame{t.vm.area.Method(point.Method), int(point.BCI)})
	}
	t.vm.Observe(Event{Kind: FrameDeoptimised, Thread: t, Method: t.vm.area.Method(f.blob.Method), Detail: reason})
}
