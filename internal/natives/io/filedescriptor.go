package io

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/io/FileDescriptor.sync0()V
func syncDescriptor(t *vm.Thread, this heap.Ref) error {
	if posix.Control(t, posix.Number(t, this), unix.Fsync) != nil {
		return t.Throw("java/io/SyncFailedException", "sync failed")
	}
	return nil
}

//java:native java/io/FileDescriptor.close0()V
func closeDescriptor(t *vm.Thread, this heap.Ref) error {
	number := posix.Number(t, this)
	posix.SetNumber(t, this, -1)
	return closeNumber(t, number, 0)
}

//java:static java/io/FileCleanable.cleanupClose0(IJ)V
func closeNumber(t *vm.Thread, number int32, _ int64) error {
	if number == -1 {
		return nil
	}
	return posix.ThrowIO(t, posix.Close(t, number))
}

// windowsHandle says that there is none.
//
//java:static java/io/FileDescriptor.getHandle(I)J
func windowsHandle() int64 { return -1 }

//java:static java/io/FileDescriptor.getAppend(I)Z
func isAppending(t *vm.Thread, number int32) bool {
	if number == 0 {
		return false // and an embedder's reader is left alone until Java reads it
	}
	flags, err := posix.Query(t, number, func(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) })
	return err == nil && flags&unix.O_APPEND != 0
}
