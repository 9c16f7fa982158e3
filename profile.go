package cortado

import (
	"bytes"
	"context"
	"io"
	"sync"

	"github.com/cortadovm/cortado/internal/inspect/profile"
	"github.com/cortadovm/cortado/internal/natives/heapdump"
	"github.com/cortadovm/cortado/internal/vm"
)

// StartCPUProfile begins to sample where the VM's threads spend processor time. Calling stop
// writes the profile to w, with Java methods and lines, for `go tool pprof`; that works after
// [VM.Close] too. A VM takes one CPU profile at a time.
func (v *VM) StartCPUProfile(w io.Writer) (stop func() error, err error) {
	return v.startProfile(w, profile.StartCPU)
}

// StartMemoryProfile is like [VM.StartCPUProfile], for allocations. The profile has what was
// allocated since the start, and what is still in use of that when it stops.
func (v *VM) StartMemoryProfile(w io.Writer) (stop func() error, err error) {
	return v.startProfile(w, profile.StartMemory)
}

func (v *VM) startProfile(w io.Writer, start func(*vm.VM) (profile.Stop, error)) (func() error, error) {
	if v.closed.Load() {
		return nil, ErrClosed
	}
	stop, err := start(v.machine)
	if err != nil {
		return nil, err
	}
	return sync.OnceValue(func() error {
		// w may block, which a running Java thread must not.
		var encoded bytes.Buffer
		err := v.asTool(func(t *vm.Thread) error { return stop(t, &encoded) })
		if _, ended := v.machine.ExitCode(); ended && encoded.Len() == 0 {
			err = stop(nil, &encoded)
		}
		if err == nil {
			_, err = encoded.WriteTo(w)
		}
		return err
	}), nil
}

// ClassUsage is how much of the heap the instances of one class take.
type ClassUsage struct {
	Class            string // as Class.getName gives it
	Instances, Bytes uint64
}

// Histogram collects garbage and counts the objects of each class, the largest total first.
func (v *VM) Histogram() (rows []ClassUsage, err error) {
	err = v.asTool(func(t *vm.Thread) error {
		for _, row := range heapdump.Histogram(t, true) {
			rows = append(rows, ClassUsage(row))
		}
		return nil
	})
	return rows, err
}

// WriteHeapDump collects garbage and writes every object in the HPROF format, which heap
// analysers read. Java threads stand still until it returns, so w must not call the VM.
func (v *VM) WriteHeapDump(w io.Writer) error {
	return v.asTool(func(t *vm.Thread) error { return heapdump.Write(t, w, true) })
}

func (v *VM) asTool(work func(*vm.Thread) error) error {
	return v.during(context.Background(), func() error {
		t, err := v.machine.Attach("Profiler", true)
		if err != nil {
			return err
		}
		defer t.Detach(nil)
		return work(t)
	})
}
