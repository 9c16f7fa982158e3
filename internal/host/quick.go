package host

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The system calls here wait no longer than a moment, so Go's scheduler is not told of them. Telling it takes time,
// and whenever the kernel runs another process in such a call, as a write to a socket invites it
// to, Go would hand the processor to one more OS thread.

// quickCall makes a system call that takes a number, a list and its length.
func quickCall[T any](trap uintptr, fd int, list []T) (int, error) {
	n, _, errno := unix.RawSyscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(list))), uintptr(len(list)), 0, 0, 0)
	return quickResult(n, errno)
}

func quickResult(n uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

// TakeEvents is epoll_wait(2) that does not wait.
func TakeEvents(epoll int, events []unix.EpollEvent) (int, error) {
	return quickCall(unix.SYS_EPOLL_PWAIT, epoll, events)
}

func pollBriefly(fds []unix.PollFd, timeout time.Duration) (int, error) {
	left := unix.NsecToTimespec(int64(timeout))
	n, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(unsafe.SliceData(fds))), uintptr(len(fds)), uintptr(unsafe.Pointer(&left)), 0, 0, 0)
	return quickResult(n, errno)
}

// isQuick reports whether the descriptor is in non-blocking mode for the kernel.
func (d *Descriptor) isQuick() bool { return d.Kind() == Blocking || d.Kind() == NonBlocking }

func (d *Descriptor) read(buffer []byte) (int, error) {
	if d.isQuick() {
		return quickCall(unix.SYS_READ, d.fd, buffer)
	}
	return unix.Read(d.fd, buffer)
}

// writesQuickly is true only where threads are scarce. Elsewhere the handing over is worth having: it
// keeps Go's monitor alert, which halves the slowest replies of a server whose processors are all busy.
func (d *Descriptor) writesQuickly() bool { return d.isQuick() && d.host.threads.scarce.Load() }

func (d *Descriptor) write(data []byte) (int, error) {
	if d.writesQuickly() {
		return quickCall(unix.SYS_WRITE, d.fd, data)
	}
	return unix.Write(d.fd, data)
}

func (d *Descriptor) writeVector(buffers [][]byte) (int, error) {
	if !d.writesQuickly() {
		return unix.Writev(d.fd, buffers)
	}
	vectors := make([]unix.Iovec, 0, 8)
	for _, buffer := range buffers {
		vectors = append(vectors, unix.Iovec{Base: unsafe.SliceData(buffer), Len: uint64(len(buffer))})
	}
	return quickCall(unix.SYS_WRITEV, d.fd, vectors)
}
