package channels

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// largestDatagram is more than UDP can carry, so that the kernel refuses what is too long.
const largestDatagram = 1 << 16

func throwPacket(t *vm.Thread, err error) error {
	if err == unix.ECONNREFUSED {
		return t.Throw(portUnreachable, "")
	}
	return posix.ThrowSocket(t, err)
}

//java:static sun/nio/ch/DatagramChannelImpl.receive0(Ljava/io/FileDescriptor;JIJZ)I
func receive(t *vm.Thread, socket heap.Ref, address int64, length int32, senderAddress int64, connected bool) (int32, error) {
	n, err := use(t, socket, func(d *host.Descriptor, c host.Caller) (int, error) {
		return d.Input(c, func(fd int) (int, error) {
			for {
				n, sender, err := unix.Recvfrom(fd, posix.Bytes(address, length), 0)
				if err == nil {
					storeSockaddr(senderAddress, sender)
				}
				if err != unix.ECONNREFUSED || connected {
					return n, err
				}
			}
		})
	})
	return status[int32](t, n, err, throwPacket)
}

//java:static sun/nio/ch/DatagramChannelImpl.send0(Ljava/io/FileDescriptor;JIJI)I
func send(t *vm.Thread, socket heap.Ref, address int64, length int32, target int64, targetLength int32) (int32, error) {
	n, err := use(t, socket, func(d *host.Descriptor, c host.Caller) (int, error) {
		return d.Output(c, func(fd int) (int, error) {
			n, _, errno := unix.Syscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(address), uintptr(min(length, largestDatagram)), 0, uintptr(target), uintptr(targetLength))
			return int(n), posix.Failure(errno)
		})
	})
	return status[int32](t, n, err, throwPacket)
}

// disconnect connects to an address of the family AF_UNSPEC, for which x/sys has no type.
//
//java:static sun/nio/ch/DatagramChannelImpl.disconnect0(Ljava/io/FileDescriptor;Z)V
func disconnect(t *vm.Thread, socket heap.Ref, _ bool) error {
	return control(t, socket, func(fd int) error {
		return posix.WithScratch(t, 1, func(address uintptr, _ []unix.RawSockaddrInet6) unix.Errno {
			_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(fd), address, unix.SizeofSockaddrInet6)
			return errno
		})
	})
}
