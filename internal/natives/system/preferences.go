package system

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// These return an errno, or zero.

//java:static java/util/prefs/FileSystemPreferences.chmod(Ljava/lang/String;I)I
func chmod(t *vm.Thread, name heap.Ref, mode int32) (int32, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return 0, err
	}
	return posix.Code(posix.Do(t, func() error { return unix.Chmod(path, uint32(mode)) })), nil
}

// lockFile returns the locked descriptor, or zero, and then the errno.
//
//java:static java/util/prefs/FileSystemPreferences.lockFile0(Ljava/lang/String;IZ)[I
func lockFile(t *vm.Thread, name heap.Ref, mode int32, shared bool) (heap.Ref, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return 0, err
	}
	flags, lock := unix.O_WRONLY|unix.O_CREAT, unix.Flock_t{Type: unix.F_WRLCK}
	if shared {
		flags, lock.Type = unix.O_RDONLY, unix.F_RDLCK
	}
	number, _, err := posix.Open(t, unix.AT_FDCWD, path, flags, uint32(mode))
	if err == nil {
		if err = posix.Control(t, number, func(fd int) error { return unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &lock) }); err != nil {
			_ = posix.Close(t, number)
		}
	}
	if err != nil {
		number = 0
	}
	return vm.NewArrayOf(t, []int32{number, posix.Code(err)})
}

//java:static java/util/prefs/FileSystemPreferences.unlockFile0(I)I
func unlockFile(t *vm.Thread, number int32) int32 { return posix.Code(posix.Close(t, number)) }
