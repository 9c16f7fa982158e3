// Package fs has the natives of sun.nio.fs, the default file system of java.nio.file.
//
// They are thin: the library passes paths as C strings, and flags and modes as the kernel's
// numbers, and turns the errno in a UnixException into the right IOException.
package fs

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// throw turns a failure into a UnixException. It returns nil for nil.
func throw(t *vm.Thread, err error) error {
	if err == nil {
		return nil
	}
	exception, err := t.Construct("sun/nio/fs/UnixException", "(I)V", vm.Int(posix.Code(err)))
	if err != nil {
		return err
	}
	return t.ThrowObject(exception)
}

// do makes system calls on paths, and throws if they fail.
func do(t *vm.Thread, calls func() error) error { return throw(t, posix.Do(t, calls)) }

// control makes system calls on a descriptor, and throws if they fail.
func control(t *vm.Thread, number int32, calls func(fd int) error) error {
	return throw(t, posix.Control(t, number, calls))
}

// count is [control] for calls that return a number.
func count(t *vm.Thread, number int32, calls func(fd int) (int, error)) (int32, error) {
	n, err := posix.Query(t, number, calls)
	return int32(n), throw(t, err)
}

// within runs calls with the kernel's descriptor for a directory, which may be AT_FDCWD.
func within(t *vm.Thread, directory int32, calls func(fd int) error) error {
	if directory == unix.AT_FDCWD {
		return calls(unix.AT_FDCWD)
	}
	d, err := t.VM().Host().Acquire(directory)
	if err != nil {
		return err
	}
	defer d.Release()
	return calls(d.FD())
}

// doAt is [do] for calls relative to a directory.
func doAt(t *vm.Thread, directory int32, calls func(fd int) error) error {
	return do(t, func() error { return within(t, directory, calls) })
}

// bytesFrom makes a byte[] of what system calls return, or throws.
func bytesFrom(t *vm.Thread, calls func() (string, error)) (heap.Ref, error) {
	text, err := posix.Call(t, calls)
	if err != nil {
		return 0, throw(t, err)
	}
	return posix.NewBytes(t, text)
}

//java:static sun/nio/fs/UnixNativeDispatcher.init()I
func capabilities() int32 {
	const openat, extendedAttributes, birthTime = 1 << 1, 1 << 3, 1 << 16
	return openat | extendedAttributes | birthTime
}

// initIDs has nothing to prepare: fields are found by name when they are used.
//
//java:static sun/nio/fs/LinuxNativeDispatcher.init()V
func initIDs() {}

//java:static sun/nio/fs/UnixNativeDispatcher.strerror(I)[B
func strerror(t *vm.Thread, number int32) (heap.Ref, error) {
	return posix.NewBytes(t, posix.Message(unix.Errno(number)))
}
