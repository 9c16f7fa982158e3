package vm

import (
	"fmt"
	"time"

	"github.com/cortadovm/cortado/internal/gclog"
	"github.com/cortadovm/cortado/internal/host"
)

// Printf writes to one of the VM's standard streams, 1 or 2. Like HotSpot's log, it
// has nowhere to report a failure.
func (vm *VM) Printf(stream int32, format string, args ...any) {
	if descriptor, err := vm.Host().Acquire(stream); err == nil {
		_, _ = descriptor.Write(host.Caller{}, fmt.Appendf(nil, format, args...))
		descriptor.Release()
	}
}

// log writes a line in the form of HotSpot's unified logging.
func (vm *VM) log(tags, line string) {
	vm.Printf(1, "[%.3fs][info][%s] %s\n", time.Since(vm.started).Seconds(), tags, line)
}

type standardStream struct {
	vm     *VM
	number int32
}

func (s standardStream) Write(text []byte) (int, error) {
	s.vm.Printf(s.number, "%s", text)
	return len(text), nil
}

func (vm *VM) openCollectionLogs() error {
	for _, config := range vm.options.GCLogs {
		log, err := gclog.Open(config, vm.started, standardStream{vm, 1}, standardStream{vm, 2})
		if err != nil {
			return err
		}
		vm.collections.logs = append(vm.collections.logs, log)
	}
	return nil
}

// logCollection runs with the world stopped.
func (vm *VM) logCollection(line func() string) {
	if vm.options.VerboseGC {
		vm.log("gc", line())
	}
	for _, log := range vm.collections.logs {
		if err := log.Print(line()); err != nil {
			vm.Printf(2, "cortado: the log of collections: %v\n", err)
		}
	}
}
