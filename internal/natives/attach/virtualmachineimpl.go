package attach

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/tools/attach/VirtualMachineImpl.sendQuitTo(I)V
func sendQuitTo(t *vm.Thread, pid int32) error {
	return posix.ThrowIO(t, unix.Kill(int(pid), unix.SIGQUIT))
}

// checkPermissions refuses a socket that another user could have put in the VM's place.
//
//java:static sun/tools/attach/VirtualMachineImpl.checkPermissions(Ljava/lang/String;)V
func checkPermissions(t *vm.Thread, file heap.Ref) error {
	path := t.GoString(file)
	var status unix.Stat_t
	if err := unix.Stat(path, &status); err != nil {
		return posix.ThrowIO(t, err)
	}
	const othersMayUse = 0o066
	if uid := os.Geteuid(); uid != 0 && (int(status.Uid) != uid || int(status.Gid) != os.Getegid()) || status.Mode&othersMayUse != 0 {
		return t.Throwf(vm.IOException, "well-known file %s is not secure: it must belong to the current user and group, and be closed to others", path)
	}
	return nil
}

//java:static sun/tools/attach/VirtualMachineImpl.socket()I
func socket(t *vm.Thread) (int32, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|socketFlags, 0)
	if err != nil {
		return 0, posix.ThrowIO(t, err)
	}
	return t.VM().Host().Adopt(fd, host.Blocking), nil
}

//java:static sun/tools/attach/VirtualMachineImpl.connect(ILjava/lang/String;)V
func connect(t *vm.Thread, socket int32, file heap.Ref) error {
	address := &unix.SockaddrUnix{Name: t.GoString(file)}
	return posix.ThrowIO(t, posix.Control(t, socket, func(fd int) error {
		return t.VM().Host().Retry(posix.Uninterruptible(t), func() (bool, error) {
			if err := unix.Connect(fd, address); err != unix.EAGAIN { //nolint:errorlint // a bare Errno
				return true, err
			}
			return false, nil // the listener's backlog is full
		})
	}))
}

//java:static sun/tools/attach/VirtualMachineImpl.close(I)V
func closeSocket(t *vm.Thread, socket int32) error { return posix.ThrowIO(t, posix.Close(t, socket)) }

//java:static sun/tools/attach/VirtualMachineImpl.read(I[BII)I
func read(t *vm.Thread, socket int32, array heap.Ref, offset, length int32) (int32, error) {
	held, buffer := t.Hold(array), make([]byte, length)
	n, err := posix.Use(t, socket, func(d *host.Descriptor) (int, error) { return d.Read(posix.Uninterruptible(t), buffer) })
	if err != nil || n == 0 {
		return posix.EOF, posix.ThrowIO(t, err)
	}
	return int32(copy(vm.Elements[byte](t, held.Ref())[offset:], buffer[:n])), nil
}

//java:static sun/tools/attach/VirtualMachineImpl.write(I[BII)V
func write(t *vm.Thread, socket int32, array heap.Ref, offset, length int32) error {
	data := slices.Clone(vm.Elements[byte](t, array)[offset:][:length])
	_, err := posix.Use(t, socket, func(d *host.Descriptor) (int, error) { return d.Write(posix.Uninterruptible(t), data) })
	return posix.ThrowIO(t, err)
}
