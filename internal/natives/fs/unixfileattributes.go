package fs

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/nio/fs/UnixNativeDispatcher.stat0(JLsun/nio/fs/UnixFileAttributes;)I
func stat(t *vm.Thread, path int64, attributes heap.Ref) int32 {
	return posix.Code(readAttributes(t, unix.AT_FDCWD, posix.CString(path), 0, attributes))
}

//java:static sun/nio/fs/UnixNativeDispatcher.lstat0(JLsun/nio/fs/UnixFileAttributes;)V
func lstat(t *vm.Thread, path int64, attributes heap.Ref) error {
	return fstatat(t, unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, attributes)
}

//java:static sun/nio/fs/UnixNativeDispatcher.fstat0(ILsun/nio/fs/UnixFileAttributes;)V
func fstat(t *vm.Thread, number int32, attributes heap.Ref) error {
	return throw(t, readAttributes(t, number, "", unix.AT_EMPTY_PATH, attributes))
}

//java:static sun/nio/fs/UnixNativeDispatcher.fstatat0(IJILsun/nio/fs/UnixFileAttributes;)V
func fstatat(t *vm.Thread, directory int32, path int64, flags int32, attributes heap.Ref) error {
	return throw(t, readAttributes(t, directory, posix.CString(path), int(flags), attributes))
}

// readAttributes fills in a UnixFileAttributes, or returns the system's error.
func readAttributes(t *vm.Thread, directory int32, path string, flags int, attributes heap.Ref) error {
	held := t.Hold(attributes)
	var s unix.Statx_t
	if err := posix.Do(t, func() error {
		return within(t, directory, func(fd int) error {
			return unix.Statx(fd, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &s)
		})
	}); err != nil {
		return err
	}
	a := held.Ref()
	vm.Set(t, a, "st_mode", int32(s.Mode))
	vm.Set(t, a, "st_ino", int64(s.Ino))
	vm.Set(t, a, "st_dev", int64(unix.Mkdev(s.Dev_major, s.Dev_minor)))
	vm.Set(t, a, "st_rdev", int64(unix.Mkdev(s.Rdev_major, s.Rdev_minor)))
	vm.Set(t, a, "st_nlink", int32(s.Nlink))
	vm.Set(t, a, "st_uid", int32(s.Uid))
	vm.Set(t, a, "st_gid", int32(s.Gid))
	vm.Set(t, a, "st_size", int64(s.Size))
	setTime := func(seconds, nanoseconds string, at unix.StatxTimestamp) {
		vm.Set(t, a, seconds, at.Sec)
		vm.Set(t, a, nanoseconds, int64(at.Nsec))
	}
	setTime("st_atime_sec", "st_atime_nsec", s.Atime)
	setTime("st_mtime_sec", "st_mtime_nsec", s.Mtime)
	setTime("st_ctime_sec", "st_ctime_nsec", s.Ctime)
	setTime("st_birthtime_sec", "st_birthtime_nsec", s.Btime)
	vm.Set(t, a, "birthtime_available", s.Mask&unix.STATX_BTIME != 0)
	return nil
}

//java:static sun/nio/fs/UnixNativeDispatcher.statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V
func statvfs(t *vm.Thread, path int64, attributes heap.Ref) error {
	held := t.Hold(attributes)
	var s unix.Statfs_t
	if err := do(t, func() error { return unix.Statfs(posix.CString(path), &s) }); err != nil {
		return err
	}
	vm.Set(t, held.Ref(), "f_frsize", s.Frsize)
	vm.Set(t, held.Ref(), "f_blocks", int64(s.Blocks))
	vm.Set(t, held.Ref(), "f_bfree", int64(s.Bfree))
	vm.Set(t, held.Ref(), "f_bavail", int64(s.Bavail))
	return nil
}

//java:static sun/nio/fs/UnixNativeDispatcher.chown0(JII)V
func chown(t *vm.Thread, path int64, user, group int32) error {
	return do(t, func() error { return unix.Chown(posix.CString(path), int(user), int(group)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.lchown0(JII)V
func lchown(t *vm.Thread, path int64, user, group int32) error {
	return do(t, func() error { return unix.Lchown(posix.CString(path), int(user), int(group)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.fchown0(III)V
func fchown(t *vm.Thread, number, user, group int32) error {
	return control(t, number, func(fd int) error { return unix.Fchown(fd, int(user), int(group)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.chmod0(JI)V
func chmod(t *vm.Thread, path int64, mode int32) error {
	return fchmodat(t, unix.AT_FDCWD, path, mode, 0)
}

//java:static sun/nio/fs/UnixNativeDispatcher.fchmod0(II)V
func fchmod(t *vm.Thread, number, mode int32) error {
	return control(t, number, func(fd int) error { return unix.Fchmod(fd, uint32(mode)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.fchmodat0(IJII)V
func fchmodat(t *vm.Thread, directory int32, path int64, mode, flags int32) error {
	return doAt(t, directory, func(fd int) error { return unix.Fchmodat(fd, posix.CString(path), uint32(mode), int(flags)) })
}

// linksHaveModes is false on Linux.
//
//java:static sun/nio/fs/UnixNativeDispatcher.fchmodatNoFollowSupported0()Z
func linksHaveModes() bool { return false }

//java:static sun/nio/fs/UnixNativeDispatcher.futimens0(IJJ)V
func futimens(t *vm.Thread, number int32, accessed, modified int64) error {
	// x/sys cannot pass the null path that makes utimensat act on the descriptor itself.
	return control(t, number, func(fd int) error {
		return posix.WithScratch(t, 2, func(address uintptr, times []unix.Timespec) unix.Errno {
			copy(times, fileTimes(accessed, modified))
			_, _, errno := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, address, 0, 0, 0)
			return errno
		})
	})
}

//java:static sun/nio/fs/UnixNativeDispatcher.utimensat0(IJJJI)V
func utimensat(t *vm.Thread, directory int32, path, accessed, modified int64, flags int32) error {
	return doAt(t, directory, func(fd int) error {
		return unix.UtimesNanoAt(fd, posix.CString(path), fileTimes(accessed, modified), int(flags))
	})
}

func fileTimes(accessed, modified int64) []unix.Timespec {
	return []unix.Timespec{unix.NsecToTimespec(accessed), unix.NsecToTimespec(modified)}
}

//java:static sun/nio/fs/UnixNativeDispatcher.fgetxattr0(IJJI)I
func fgetxattr(t *vm.Thread, number int32, name, value int64, length int32) (int32, error) {
	return count(t, number, func(fd int) (int, error) { return unix.Fgetxattr(fd, posix.CString(name), posix.Bytes(value, length)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.fsetxattr0(IJJI)V
func fsetxattr(t *vm.Thread, number int32, name, value int64, length int32) error {
	return control(t, number, func(fd int) error { return unix.Fsetxattr(fd, posix.CString(name), posix.Bytes(value, length), 0) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.fremovexattr0(IJ)V
func fremovexattr(t *vm.Thread, number int32, name int64) error {
	return control(t, number, func(fd int) error { return unix.Fremovexattr(fd, posix.CString(name)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.flistxattr(IJI)I
func flistxattr(t *vm.Thread, number int32, list int64, length int32) (int32, error) {
	return count(t, number, func(fd int) (int, error) { return unix.Flistxattr(fd, posix.Bytes(list, length)) })
}
