package channels

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/nio/ch/EPoll.eventSize()I
func eventSize() int32 { return int32(region.SizeOf[unix.EpollEvent]()) }

//java:static sun/nio/ch/EPoll.eventsOffset()I
func eventsOffset() int32 { return 0 }

// dataOffset locates the eight bytes that end a struct epoll_event.
//
//java:static sun/nio/ch/EPoll.dataOffset()I
func dataOffset() int32 { return eventSize() - 8 }

//java:static sun/nio/ch/EPoll.create()I
func createEpoll(t *vm.Thread) (int32, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return 0, posix.ThrowIO(t, err)
	}
	return t.VM().Host().Adopt(fd, host.NonBlocking), nil
}

// controlEpoll returns an errno, or zero.
//
//java:static sun/nio/ch/EPoll.ctl(IIII)I
func controlEpoll(t *vm.Thread, epoll, operation, number, events int32) int32 {
	watched, err := t.VM().Host().Acquire(number)
	if err == nil {
		defer watched.Release()
		err = posix.Control(t, epoll, func(fd int) error {
			return unix.EpollCtl(fd, int(operation), watched.FD(), &unix.EpollEvent{Events: uint32(events), Fd: number})
		})
	}
	return posix.Code(err)
}

//java:static sun/nio/ch/EPoll.wait(IJII)I
func awaitEpoll(t *vm.Thread, epoll int32, address int64, capacity, timeout int32) (int32, error) {
	events := region.AbsoluteSlice[unix.EpollEvent](uintptr(address), int(capacity))
	h, caller := t.VM().Host(), posix.Uninterruptible(t)
	n, err := posix.Query(t, epoll, func(fd int) (int, error) {
		// An epoll instance is readable while it has events.
		readable := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		return h.Await(caller, readable, millis(timeout), func() (int, error) { return host.TakeEvents(fd, events) })
	})
	return int32(n), posix.ThrowIO(t, err)
}

//java:static sun/nio/ch/EventFD.eventfd0()I
func createEventFD(t *vm.Thread) (int32, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return 0, posix.ThrowIO(t, err)
	}
	return t.VM().Host().Adopt(fd, host.Blocking), nil
}

//java:static sun/nio/ch/EventFD.set0(I)I
func setEventFD(t *vm.Thread, number int32) (int32, error) {
	var increment [8]byte
	binary.NativeEndian.PutUint64(increment[:], 1)
	return wake(t, number, increment[:])
}

//java:static sun/nio/ch/PollSelectorImpl.poll(JII)I
func pollAll(t *vm.Thread, address int64, count, timeout int32) (int32, error) {
	fds := region.AbsoluteSlice[unix.PollFd](uintptr(address), int(count))
	caller := posix.Uninterruptible(t)
	n, err := posix.Wait(t, func() (int, error) { return t.VM().Host().Poll(caller, fds, millis(timeout)) })
	return int32(n), posix.ThrowIO(t, err)
}

// poll returns the events that a descriptor has: none after a timeout or an interrupt.
//
//java:static sun/nio/ch/Net.poll(Ljava/io/FileDescriptor;IJ)I
func poll(t *vm.Thread, descriptor heap.Ref, events int32, timeout int64) (int32, error) {
	found, err := use(t, descriptor, func(d *host.Descriptor, c host.Caller) (int16, error) {
		return d.Poll(c, int16(events), millis(timeout))
	})
	switch err {
	case unix.EINTR:
		return 0, nil
	case unix.EBADF:
		return unix.POLLNVAL, nil
	}
	return int32(found), posix.ThrowSocket(t, err)
}

//java:static sun/nio/ch/Net.pollinValue()S
func pollIn() int16 { return unix.POLLIN }

//java:static sun/nio/ch/Net.polloutValue()S
//java:static sun/nio/ch/Net.pollconnValue()S
func pollOut() int16 { return unix.POLLOUT }

//java:static sun/nio/ch/Net.pollerrValue()S
func pollError() int16 { return unix.POLLERR }

//java:static sun/nio/ch/Net.pollhupValue()S
func pollHangUp() int16 { return unix.POLLHUP }

//java:static sun/nio/ch/Net.pollnvalValue()S
func pollInvalid() int16 { return unix.POLLNVAL }
