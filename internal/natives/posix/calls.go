// Package posix is what the operating-system natives share: making system calls from a Java
// thread, and converting errors, text and addresses. It has no natives of its own.
//
// A function here that takes a thread may move objects, unless it only reads its arguments.
package posix

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// The negative results of sun.nio.ch.IOStatus.
const (
	EOF             = -1
	Unavailable     = -2
	Interrupted     = -3
	UnsupportedCase = -6
)

// Interruptible describes a thread whose waits NativeThread.signal ends.
func Interruptible(t *vm.Thread) host.Caller {
	return host.Caller{ID: t.ID(), Done: t.Done(), Idler: t.Idler()}
}

// Uninterruptible describes a thread whose waits only the end of the VM or of a cancelled call cuts short.
func Uninterruptible(t *vm.Thread) host.Caller { return host.Caller{Done: t.Done(), Idler: t.Idler()} }

// Wait runs code that may wait for another party through the host, with the thread stopped.
func Wait[T any](t *vm.Thread, calls func() (T, error)) (result T, err error) {
	t.BeginSystem()
	defer t.EndSystem()
	return calls()
}

// Call runs system calls that may be slow, such as those on a disk, with the thread stopped.
// It repeats them if a signal interrupts them.
func Call[T any](t *vm.Thread, calls func() (T, error)) (result T, err error) {
	h, virtual := t.VM().Host(), t.IsVirtual()
	t.Blocking(func() {
		h.BeginCall(virtual)
		result, err = host.Restart(calls)
		h.EndCall(virtual)
	})
	return result, err
}

// Do is [Call] without a result.
func Do(t *vm.Thread, calls func() error) error {
	_, err := Call(t, func() (struct{}, error) { return struct{}{}, calls() })
	return err
}

// Access is a stopped thread's use of a descriptor. Calls on a file count as processor time, since the
// kernel's cache serves most of them.
type Access struct {
	*host.Descriptor
	t      *vm.Thread
	isFile bool
}

// Begin stops a thread for calls on the descriptor that Java knows by a number, until [Access.End].
// The commonest calls use it in place of [Use], since the processor mispredicts the return from
// each function that a system call is made in.
func Begin(t *vm.Thread, number int32) (Access, error) {
	h := t.VM().Host()
	d, err := h.Acquire(number)
	if err != nil {
		return Access{}, err
	}
	a := Access{d, t, d.Kind() == host.File}
	if t.BeginSystem(); a.isFile {
		h.BeginCall(t.IsVirtual())
	}
	return a, nil
}

// End makes the thread running again.
func (a Access) End() {
	if a.Release(); a.isFile {
		a.t.VM().Host().EndCall(a.t.IsVirtual())
	}
	a.t.EndSystem()
}

// Use runs calls between [Begin] and [Access.End]. On a file it repeats them if a signal interrupts them.
func Use[T any](t *vm.Thread, number int32, calls func(*host.Descriptor) (T, error)) (result T, err error) {
	a, err := Begin(t, number)
	if err != nil {
		return result, err
	}
	defer a.End()
	for {
		if result, err = calls(a.Descriptor); err != unix.EINTR || !a.isFile {
			return result, err
		}
	}
}

// Query is [Use] for calls that need only the kernel's descriptor.
func Query[T any](t *vm.Thread, number int32, calls func(fd int) (T, error)) (T, error) {
	return Use(t, number, func(d *host.Descriptor) (T, error) { return calls(d.FD()) })
}

// Control is [Query] without a result.
func Control(t *vm.Thread, number int32, calls func(fd int) error) error {
	_, err := Query(t, number, func(fd int) (struct{}, error) { return struct{}{}, calls(fd) })
	return err
}

// Close closes the descriptor that Java knows by a number.
func Close(t *vm.Thread, number int32) error {
	return Do(t, func() error { return t.VM().Host().CloseDescriptor(number) })
}

// SetBlocking says whether calls wait on the descriptor that Java knows by a number.
func SetBlocking(t *vm.Thread, number int32, blocking bool) error {
	d, err := t.VM().Host().Acquire(number)
	if err != nil {
		return err
	}
	defer d.Release()
	return d.SetBlocking(blocking)
}

// Number returns the number in a java.io.FileDescriptor, which is -1 once it is closed.
func Number(t *vm.Thread, descriptor heap.Ref) int32 {
	if descriptor.IsNull() {
		return -1
	}
	return vm.Get[int32](t, descriptor, "fd")
}

// SetNumber stores the number of a java.io.FileDescriptor.
func SetNumber(t *vm.Thread, descriptor heap.Ref, number int32) { vm.Set(t, descriptor, "fd", number) }

// Bytes views off-heap memory that the library passes by address.
func Bytes[N int32 | int64](address int64, length N) []byte {
	if length <= 0 {
		return nil
	}
	return region.AbsoluteSlice[byte](uintptr(address), int(length))
}

// CString copies the zero-terminated bytes at an address.
func CString(address int64) string {
	length := int64(0)
	for *region.Absolute[byte](uintptr(address + length)) != 0 {
		length++
	}
	return string(Bytes(address, length))
}

// WithScratch lends n zeroed values in off-heap memory to a raw system call, which cannot
// safely be given an address in Go's.
func WithScratch[T any](t *vm.Thread, n int, call func(address uintptr, values []T) unix.Errno) error {
	memory := t.VM().Host().Memory()
	address := memory.Allocate(uintptr(n) * uintptr(region.SizeOf[T]()))
	if address == 0 {
		return unix.ENOMEM
	}
	defer memory.Free(address)
	values := region.AbsoluteSlice[T](address, n)
	clear(values)
	return Failure(call(address, values))
}
