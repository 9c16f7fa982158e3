// Package signals has the natives of jdk.internal.misc.Signal, and answers SIGQUIT with a
// thread dump. A VM that is a guest in its process leaves every signal alone, as HotSpot
// does under -Xrs.
package signals

import (
	"os"
	"os/signal"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/attach"
	"github.com/cortadovm/cortado/internal/natives/heapdump"
	"github.com/cortadovm/cortado/internal/natives/threaddump"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// The library's numbers for what a signal does.
const (
	refused       = -1
	defaultAction = 0
	ignored       = 1
	javaHandler   = 2
)

const signalLimit = 65

// dispatcher passes the process's signals to one VM.
type dispatcher struct {
	actions  [signalLimit]atomic.Int64
	received chan os.Signal
	// Subscribing starts a thread and waits for it, so the boot leaves it to a goroutine.
	started, subscribed sync.Once
	changed             atomic.Bool // since the first subscription
}

func endsProcess(number unix.Signal) bool {
	return number == unix.SIGHUP || number == unix.SIGINT || number == unix.SIGTERM
}

// isReserved reports whether the VM or the kernel keeps a signal for itself.
func isReserved(number unix.Signal) bool {
	switch number {
	case unix.SIGKILL, unix.SIGSTOP, unix.SIGQUIT, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL:
		return true
	default:
		return number <= 0 || number >= signalLimit
	}
}

// subscribe asks for the signals that every program handles. It may block.
func (d *dispatcher) subscribe() {
	d.subscribed.Do(func() {
		d.received = make(chan os.Signal, signalLimit)
		for _, number := range []unix.Signal{unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT} {
			if !signal.Ignored(number) {
				signal.Notify(d.received, number)
			}
		}
	})
}

// Await returns once the signals that the boot asked for are handled. Until then they end the
// process, which would lose a program's shutdown hooks, or kill it when a tool attaches.
func Await(t *vm.Thread) {
	if t.VM().Options().HandleSignals {
		d := vm.State[dispatcher](t.VM())
		d.started.Do(func() { go d.run(t.VM()) })
		t.Blocking(d.subscribe)
	}
}

func (d *dispatcher) run(machine *vm.VM) {
	d.subscribe()
	defer signal.Stop(d.received)
	for {
		select {
		case received := <-d.received:
			d.deliver(machine, received.(unix.Signal))
		case <-machine.Done():
			return
		}
	}
}

func (d *dispatcher) deliver(machine *vm.VM, number unix.Signal) {
	if number != unix.SIGQUIT && d.actions[number].Load() != javaHandler || number == unix.SIGQUIT && attach.Answer(machine) {
		return
	}
	t, err := machine.Attach("Signal Dispatcher", true)
	if err != nil {
		if _, ended := machine.ExitCode(); !ended {
			machine.Printf(2, "cortado: %s could not be handled: %v\n", unix.SignalName(number), err)
		}
		return
	}
	if number == unix.SIGQUIT {
		machine.Printf(1, "%s", threaddump.Print(t, false))
		if machine.Options().Reports.HistogramOnQuit {
			machine.Printf(1, "%s", heapdump.FormatHistogram(heapdump.Histogram(t, true)))
		}
	} else {
		_, err = t.CallStatic("jdk/internal/misc/Signal", "dispatch", "(I)V", vm.Int(int32(number)))
	}
	t.Detach(err)
}

//java:static jdk/internal/misc/Signal.findSignal0(Ljava/lang/String;)I
func findSignal(t *vm.Thread, name heap.Ref) int32 {
	wanted := "SIG" + t.GoString(name)
	switch wanted { // the second names of two signals
	case "SIGCLD":
		return int32(unix.SIGCLD)
	case "SIGPOLL":
		return int32(unix.SIGPOLL)
	}
	// A search, because unix.SignalNum builds a map on the way to main.
	for number := unix.SIGHUP; number <= unix.SIGSYS; number++ {
		if unix.SignalName(number) == wanted {
			return int32(number)
		}
	}
	return -1
}

// handle sets what a signal does, and returns what it did before.
//
//java:static jdk/internal/misc/Signal.handle0(IJ)J
func handle(t *vm.Thread, signalNumber int32, action int64) int64 {
	number, machine := unix.Signal(signalNumber), t.VM()
	if !machine.Options().HandleSignals || isReserved(number) {
		return refused
	}
	d := vm.State[dispatcher](machine)
	previous := d.actions[number].Load()
	if previous == defaultAction && signal.Ignored(number) {
		if endsProcess(number) {
			return ignored // as nohup asked
		}
		previous = ignored
	}
	d.actions[number].Store(action)
	d.started.Do(func() {
		machine.BeforeShutdownHooks(d.subscribe) // or an early signal would end the process without them
		go d.run(machine)
	})
	if endsProcess(number) && action == javaHandler && !d.changed.Load() && previous == defaultAction {
		return previous // the first subscription covers it
	}
	t.Blocking(func() {
		d.subscribe()
		d.changed.Store(true)
		switch action {
		case javaHandler:
			signal.Notify(d.received, number)
		case ignored:
			signal.Ignore(number)
		default:
			signal.Reset(number)
		}
	})
	return previous
}

//java:static jdk/internal/misc/Signal.raise0(I)V
func raise(t *vm.Thread, number int32) error {
	t.Blocking(vm.State[dispatcher](t.VM()).subscribe)
	return unix.Kill(unix.Getpid(), unix.Signal(number))
}
