package fs

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/nio/fs/UnixNativeDispatcher.getcwd()[B
func getcwd(t *vm.Thread) (heap.Ref, error) { return bytesFrom(t, unix.Getwd) }

//java:static sun/nio/fs/UnixNativeDispatcher.dup(I)I
func dup(t *vm.Thread, number int32) (int32, error) {
	duplicate, err := t.VM().Host().Duplicate(number)
	return duplicate, throw(t, err)
}

//java:static sun/nio/fs/UnixNativeDispatcher.open0(JII)I
func open(t *vm.Thread, path int64, flags, mode int32) (int32, error) {
	return openat(t, unix.AT_FDCWD, path, flags, mode)
}

//java:static sun/nio/fs/UnixNativeDispatcher.openat0(IJII)I
func openat(t *vm.Thread, directory int32, path int64, flags, mode int32) (number int32, err error) {
	err = doAt(t, directory, func(fd int) (err error) {
		number, _, err = t.VM().Host().Open(fd, posix.CString(path), int(flags), uint32(mode))
		return err
	})
	return number, err
}

//java:static sun/nio/fs/UnixNativeDispatcher.close0(I)V
func closeNumber(t *vm.Thread, number int32) error { return throw(t, posix.Close(t, number)) }

//java:static sun/nio/fs/UnixNativeDispatcher.read0(IJI)I
func read(t *vm.Thread, number int32, address int64, length int32) (int32, error) {
	n, err := transfer(t, number, posix.Bytes(address, length), (*host.Descriptor).Read)
	return int32(n), err
}

//java:static sun/nio/fs/UnixNativeDispatcher.write0(IJI)I
func write(t *vm.Thread, number int32, address int64, length int32) (int32, error) {
	n, err := transfer(t, number, posix.Bytes(address, length), (*host.Descriptor).Write)
	return int32(n), err
}

func transfer(t *vm.Thread, number int32, buffer []byte, move func(*host.Descriptor, host.Caller, []byte) (int, error)) (int, error) {
	caller := posix.Uninterruptible(t)
	n, err := posix.Use(t, number, func(d *host.Descriptor) (int, error) { return move(d, caller, buffer) })
	return n, throw(t, err)
}

//java:static sun/nio/fs/UnixNativeDispatcher.access0(JI)I
func access(t *vm.Thread, path int64, mode int32) int32 {
	return posix.Code(posix.Do(t, func() error { return unix.Access(posix.CString(path), uint32(mode)) }))
}

//java:static sun/nio/fs/UnixNativeDispatcher.link0(JJ)V
func link(t *vm.Thread, existing, path int64) error {
	return do(t, func() error { return unix.Link(posix.CString(existing), posix.CString(path)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.symlink0(JJ)V
func symlink(t *vm.Thread, target, path int64) error {
	return do(t, func() error { return unix.Symlink(posix.CString(target), posix.CString(path)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.readlink0(J)[B
func readlink(t *vm.Thread, path int64) (heap.Ref, error) {
	return bytesFrom(t, func() (string, error) { return os.Readlink(posix.CString(path)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.realpath0(J)[B
func realpath(t *vm.Thread, path int64) (heap.Ref, error) {
	return bytesFrom(t, func() (string, error) { return posix.Realpath(posix.CString(path)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.unlink0(J)V
func unlink(t *vm.Thread, path int64) error { return unlinkat(t, unix.AT_FDCWD, path, 0) }

//java:static sun/nio/fs/UnixNativeDispatcher.rmdir0(J)V
func rmdir(t *vm.Thread, path int64) error {
	return unlinkat(t, unix.AT_FDCWD, path, unix.AT_REMOVEDIR)
}

//java:static sun/nio/fs/UnixNativeDispatcher.unlinkat0(IJI)V
func unlinkat(t *vm.Thread, directory int32, path int64, flags int32) error {
	return doAt(t, directory, func(fd int) error { return unix.Unlinkat(fd, posix.CString(path), int(flags)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.mknod0(JIJ)V
func mknod(t *vm.Thread, path int64, mode int32, device int64) error {
	return do(t, func() error { return unix.Mknod(posix.CString(path), uint32(mode), int(device)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.mkdir0(JI)V
func mkdir(t *vm.Thread, path int64, mode int32) error {
	return do(t, func() error { return unix.Mkdir(posix.CString(path), uint32(mode)) })
}

//java:static sun/nio/fs/UnixNativeDispatcher.rename0(JJ)V
func rename(t *vm.Thread, from, to int64) error {
	return renameat(t, unix.AT_FDCWD, from, unix.AT_FDCWD, to)
}

//java:static sun/nio/fs/UnixNativeDispatcher.renameat0(IJIJ)V
func renameat(t *vm.Thread, fromDirectory int32, from int64, toDirectory int32, to int64) error {
	return doAt(t, fromDirectory, func(fromFD int) error {
		return within(t, toDirectory, func(toFD int) error {
			return unix.Renameat(fromFD, posix.CString(from), toFD, posix.CString(to))
		})
	})
}

// directoryStream is what DIR is to C. The library lets one thread use it at a time.
type directoryStream struct {
	number int32
	names  []string // read but not yet returned
}

//java:static sun/nio/fs/UnixNativeDispatcher.opendir0(J)J
func opendir(t *vm.Thread, path int64) (int64, error) {
	number, err := open(t, path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return 0, err
	}
	return t.VM().Host().AddObject(&directoryStream{number: number}), nil
}

//java:static sun/nio/fs/UnixNativeDispatcher.fdopendir(I)J
func fdopendir(t *vm.Thread, number int32) (int64, error) {
	status, err := posix.Query(t, number, posix.Fstat)
	if err == nil && status.Mode&unix.S_IFMT != unix.S_IFDIR {
		err = unix.ENOTDIR
	}
	if err != nil {
		return 0, throw(t, err)
	}
	return t.VM().Host().AddObject(&directoryStream{number: number}), nil
}

//java:static sun/nio/fs/UnixNativeDispatcher.readdir0(J)[B
func readdir(t *vm.Thread, id int64) (heap.Ref, error) {
	stream := host.Object[directoryStream](t.VM().Host(), id)
	if stream == nil {
		return 0, throw(t, unix.EBADF)
	}
	if len(stream.names) == 0 {
		names, err := posix.Query(t, stream.number, func(fd int) ([]string, error) { return posix.ReadNames(fd, nil) })
		if len(names) == 0 {
			return 0, throw(t, err)
		}
		stream.names = names
	}
	name := stream.names[0]
	stream.names = stream.names[1:]
	return posix.NewBytes(t, name)
}

//java:static sun/nio/fs/UnixNativeDispatcher.closedir(J)V
func closedir(t *vm.Thread, id int64) error {
	stream := host.RemoveObject[directoryStream](t.VM().Host(), id)
	if stream == nil {
		return throw(t, unix.EBADF)
	}
	return closeNumber(t, stream.number)
}
