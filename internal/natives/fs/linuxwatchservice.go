package fs

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/nio/fs/LinuxWatchService.eventSize()I
func eventSize() int32 { return unix.SizeofInotifyEvent }

// eventOffsets locates wd, mask, cookie, len and name in a struct inotify_event.
//
//java:static sun/nio/fs/LinuxWatchService.eventOffsets()[I
func eventOffsets(t *vm.Thread) (heap.Ref, error) { return vm.NewArrayOf(t, []int32{0, 4, 8, 12, 16}) }

//java:static sun/nio/fs/LinuxWatchService.inotifyInit()I
func inotifyInit(t *vm.Thread) (int32, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return 0, throw(t, err)
	}
	return t.VM().Host().Adopt(fd, host.Blocking), nil
}

//java:static sun/nio/fs/LinuxWatchService.inotifyAddWatch(IJI)I
func addWatch(t *vm.Thread, number int32, path int64, mask int32) (int32, error) {
	return count(t, number, func(fd int) (int, error) { return unix.InotifyAddWatch(fd, posix.CString(path), uint32(mask)) })
}

//java:static sun/nio/fs/LinuxWatchService.inotifyRmWatch(II)V
func removeWatch(t *vm.Thread, number, watch int32) error {
	_, err := count(t, number, func(fd int) (int, error) { return unix.InotifyRmWatch(fd, uint32(watch)) })
	return err
}

//java:static sun/nio/fs/LinuxWatchService.configureBlocking(IZ)V
func configureBlocking(t *vm.Thread, number int32, blocking bool) error {
	return throw(t, posix.SetBlocking(t, number, blocking))
}

//java:static sun/nio/fs/LinuxWatchService.socketpair([I)V
func socketpair(t *vm.Thread, numbers heap.Ref) error {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return throw(t, err)
	}
	for i, fd := range fds {
		vm.Elements[int32](t, numbers)[i] = t.VM().Host().Adopt(fd, host.Blocking)
	}
	return nil
}

//java:static sun/nio/fs/LinuxWatchService.poll(II)I
func awaitEither(t *vm.Thread, first, second int32) (int32, error) {
	fds := []unix.PollFd{{Fd: first, Events: unix.POLLIN}, {Fd: second, Events: unix.POLLIN}}
	caller := posix.Uninterruptible(t)
	n, err := posix.Wait(t, func() (int, error) { return t.VM().Host().Poll(caller, fds, host.Forever) })
	return int32(n), throw(t, err)
}
