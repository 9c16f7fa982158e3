package bridge

import (
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// FaultStub is where the stub for abi.ServiceFault must be.
const FaultStub = abi.CodeStart

// What the handler needs, to tell generated code from Go's.
//
//nolint:unused // by the assembly
const (
	codeSize      = abi.CodeEnd - abi.CodeStart
	baseAlignment = region.HugePageSize
	threadBase    = abi.ThreadBase
)

// Signal handlers belong to the process, so this is the one state that VMs share.
var (
	installation struct {
		once sync.Once
		err  error
	}
	// previousHandlers has Go's own handlers, by signal number.
	previousHandlers [unix.SIGSEGV + 1]uintptr
)

// kernelAction is the argument of rt_sigaction.
type kernelAction struct {
	handler, flags, restorer uintptr
	mask                     uint64
}

// faultHandler returns the address of the handler, which is in assembly: it runs without a goroutine.
func faultHandler() uintptr

// CatchFaults makes SIGSEGV and SIGBUS in generated code leave for Go as abi.ServiceFault.
// Go's own handler would end the process with no word of the Java frames. Other faults
// still reach it. Calls after the first do nothing.
func CatchFaults() error {
	installation.once.Do(func() {
		if installation.err = chainHandler(unix.SIGSEGV); installation.err == nil {
			installation.err = chainHandler(unix.SIGBUS)
		}
	})
	return installation.err
}

func chainHandler(signal unix.Signal) error {
	return Intercept(signal, faultHandler(), &previousHandlers[signal])
}

// Intercept puts a handler before a signal's present one, which it stores first. It keeps
// the flags that Go chose, among them the alternate stack.
func Intercept(signal unix.Signal, handler uintptr, previous *uintptr) error {
	var action kernelAction
	if err := sigaction(signal, nil, &action); err != nil {
		return err
	}
	*previous, action.handler = action.handler, handler
	return sigaction(signal, &action, nil)
}

func sigaction(signal unix.Signal, action, old *kernelAction) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(action.mask), 0, 0)
	if errno != 0 {
		return fmt.Errorf("handle %s: %w", unix.SignalName(signal), errno)
	}
	return nil
}
