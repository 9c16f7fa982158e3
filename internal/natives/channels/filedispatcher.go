package channels

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// query makes system calls on a FileDescriptor, and throws IOException if they fail.
func query[T any](t *vm.Thread, descriptor heap.Ref, calls func(fd int) (T, error)) (T, error) {
	result, err := posix.Query(t, posix.Number(t, descriptor), calls)
	return result, posix.ThrowIO(t, err)
}

// readAt leaves it to the library to try again after a signal.
//
//java:static sun/nio/ch/UnixFileDispatcherImpl.pread0(Ljava/io/FileDescriptor;JIJ)I
func readAt(t *vm.Thread, descriptor heap.Ref, address int64, length int32, position int64) (int32, error) {
	file, err := posix.Begin(t, posix.Number(t, descriptor))
	n := 0
	if err == nil {
		n, err = unix.Pread(file.FD(), posix.Bytes(address, length), position)
		file.End()
	}
	return inputStatus[int32](t, n, err, posix.ThrowIO)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.pwrite0(Ljava/io/FileDescriptor;JIJ)I
func writeAt(t *vm.Thread, descriptor heap.Ref, address int64, length int32, position int64) (int32, error) {
	n, err := posix.Query(t, posix.Number(t, descriptor), func(fd int) (int, error) { return unix.Pwrite(fd, posix.Bytes(address, length), position) })
	return status[int32](t, n, err, posix.ThrowIO)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.force0(Ljava/io/FileDescriptor;Z)I
func force(t *vm.Thread, descriptor heap.Ref, metadata bool) (int32, error) {
	return query(t, descriptor, func(fd int) (int32, error) {
		t.Idler().BeginIdle()
		defer t.Idler().EndIdle()
		if metadata {
			return 0, unix.Fsync(fd)
		}
		return 0, unix.Fdatasync(fd)
	})
}

// seek moves to an offset, or only returns the position if the offset is negative.
//
//java:static sun/nio/ch/UnixFileDispatcherImpl.seek0(Ljava/io/FileDescriptor;J)J
func seek(t *vm.Thread, descriptor heap.Ref, offset int64) (int64, error) {
	return query(t, descriptor, func(fd int) (int64, error) {
		if offset < 0 {
			return unix.Seek(fd, 0, unix.SEEK_CUR)
		}
		return unix.Seek(fd, offset, unix.SEEK_SET)
	})
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.truncate0(Ljava/io/FileDescriptor;J)I
func truncate(t *vm.Thread, descriptor heap.Ref, size int64) (int32, error) {
	return query(t, descriptor, func(fd int) (int32, error) { return 0, unix.Ftruncate(fd, size) })
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.size0(Ljava/io/FileDescriptor;)J
func size(t *vm.Thread, descriptor heap.Ref) (int64, error) { return query(t, descriptor, posix.Size) }

//java:static sun/nio/ch/UnixFileDispatcherImpl.available0(Ljava/io/FileDescriptor;)I
func available(t *vm.Thread, descriptor heap.Ref) (int32, error) {
	return query(t, descriptor, posix.Available)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.isOther0(Ljava/io/FileDescriptor;)Z
func isOther(t *vm.Thread, descriptor heap.Ref) (bool, error) {
	file, err := query(t, descriptor, posix.Fstat)
	fileType := file.Mode & unix.S_IFMT
	return fileType != unix.S_IFREG && fileType != unix.S_IFDIR && fileType != unix.S_IFLNK, err
}

// setDirect turns off caching, and returns the alignment that transfers then need.
//
//java:static sun/nio/ch/UnixFileDispatcherImpl.setDirect0(Ljava/io/FileDescriptor;)I
func setDirect(t *vm.Thread, descriptor heap.Ref) (int32, error) {
	return query(t, descriptor, func(fd int) (int32, error) {
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		if err == nil {
			_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
		}
		var system unix.Statfs_t
		if err == nil {
			err = unix.Fstatfs(fd, &system)
		}
		return int32(system.Frsize), err
	})
}

//java:static sun/nio/ch/FileKey.init(Ljava/io/FileDescriptor;[J)V
func fileKey(t *vm.Thread, descriptor, key heap.Ref) error {
	held := t.Hold(key)
	file, err := query(t, descriptor, posix.Fstat)
	if err == nil {
		copy(vm.Elements[int64](t, held.Ref()), []int64{int64(file.Dev), int64(file.Ino)})
	}
	return err
}

// setLock uses locks that belong to the open file. They conflict with other programs' record
// locks as those of a process do, and also keep out the other VMs of this process.
func setLock(fd int, lockType int16, position, size int64) error {
	if size == math.MaxInt64 {
		size = 0 // to the end, however the file grows
	}
	return unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: lockType, Start: position, Len: size})
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.lock0(Ljava/io/FileDescriptor;ZJJZ)I
func lock(t *vm.Thread, descriptor heap.Ref, blocking bool, position, size int64, shared bool) (int32, error) {
	const noLock, locked, interrupted = -1, 0, 2
	lockType := int16(unix.F_WRLCK)
	if shared {
		lockType = unix.F_RDLCK
	}
	h, caller := t.VM().Host(), posix.Interruptible(t)
	d, err := h.Acquire(posix.Number(t, descriptor))
	if err != nil {
		return 0, posix.ThrowIO(t, err)
	}
	defer d.Release()
	taken := false
	_, err = posix.Wait(t, func() (struct{}, error) {
		// Only a real signal could end a wait in the kernel.
		return struct{}{}, h.Retry(caller, func() (bool, error) {
			if err := setLock(d.FD(), lockType, position, size); err != unix.EAGAIN && err != unix.EACCES {
				taken = err == nil
				return true, err
			}
			return !blocking, nil
		})
	})
	switch {
	case taken:
		return locked, nil
	case err == unix.EINTR:
		return interrupted, nil
	}
	return noLock, posix.ThrowIO(t, err)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.release0(Ljava/io/FileDescriptor;JJ)V
func unlock(t *vm.Thread, descriptor heap.Ref, position, size int64) error {
	return posix.ThrowIO(t, posix.Control(t, posix.Number(t, descriptor), func(fd int) error { return setLock(fd, unix.F_UNLCK, position, size) }))
}

// transfer copies between two descriptors inside the kernel, or has the library copy through
// a buffer if they are not of kinds that allow it.
func transfer(t *vm.Thread, source, target heap.Ref, calls func(from, to *host.Descriptor, c host.Caller) (int, error)) (int64, error) {
	from, err := t.VM().Host().Acquire(posix.Number(t, source))
	if err != nil {
		return 0, posix.ThrowIO(t, err)
	}
	defer from.Release()
	n, err := use(t, target, func(to *host.Descriptor, c host.Caller) (int, error) { return calls(from, to, c) })
	if isUnsuitable(err) {
		return posix.UnsupportedCase, nil
	}
	return status[int64](t, n, err, posix.ThrowIO)
}

func isUnsuitable(err error) bool {
	return err == unix.EINVAL || err == unix.EXDEV || err == unix.EBADF || err == unix.ENOSYS || err == unix.EOPNOTSUPP
}

//java:static sun/nio/ch/FileDispatcherImpl.transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J
func transferTo(t *vm.Thread, source heap.Ref, position, count int64, target heap.Ref, appending bool) (int64, error) {
	if appending {
		return posix.UnsupportedCase, nil
	}
	return transfer(t, source, target, func(from, to *host.Descriptor, c host.Caller) (int, error) {
		if to.Kind() == host.File {
			if n, err := unix.CopyFileRange(from.FD(), &position, to.FD(), nil, int(count), 0); !isUnsuitable(err) {
				return n, err
			}
		}
		return to.OutputAll(c, int(count), func(fd, done int) (int, error) {
			return unix.Sendfile(fd, from.FD(), &position, int(count)-done)
		})
	})
}

//java:static sun/nio/ch/FileDispatcherImpl.transferFrom0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J
func transferFrom(t *vm.Thread, source, target heap.Ref, position, count int64, appending bool) (int64, error) {
	if appending {
		return posix.UnsupportedCase, nil
	}
	return transfer(t, source, target, func(from, to *host.Descriptor, _ host.Caller) (int, error) {
		return unix.CopyFileRange(from.FD(), nil, to.FD(), &position, int(count), 0)
	})
}
