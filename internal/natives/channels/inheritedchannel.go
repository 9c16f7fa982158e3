package channels

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// A service manager may start a program with a socket as its standard input.

const unknown = -1

//java:static sun/nio/ch/InheritedChannel.dup(I)I
func duplicate(t *vm.Thread, number int32) (int32, error) {
	duplicate, err := t.VM().Host().Duplicate(number)
	return duplicate, posix.ThrowIO(t, err)
}

//java:static sun/nio/ch/InheritedChannel.dup2(II)V
func redirect(t *vm.Thread, from, to int32) error {
	return posix.ThrowIO(t, posix.Do(t, func() error { return t.VM().Host().Redirect(from, to) }))
}

// openDevice relies on Java's numbers for the access modes being the kernel's.
//
//java:static sun/nio/ch/InheritedChannel.open0(Ljava/lang/String;I)I
func openDevice(t *vm.Thread, path heap.Ref, access int32) (int32, error) {
	number, _, err := posix.Open(t, unix.AT_FDCWD, t.GoString(path), int(access), 0)
	return number, posix.ThrowIO(t, err)
}

// socketType relies on Java's numbers for streams and datagrams being the kernel's.
//
//java:static sun/nio/ch/InheritedChannel.soType0(I)I
func socketType(t *vm.Thread, number int32) int32 {
	found, err := posix.Query(t, number, func(fd int) (int, error) { return unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE) })
	if err != nil {
		return unknown
	}
	return int32(found)
}

//java:static sun/nio/ch/InheritedChannel.addressFamily(I)I
func addressFamily(t *vm.Thread, number int32) int32 {
	const ipv4, ipv6, local = 1, 2, 3
	sockaddr, _ := posix.Query(t, number, unix.Getsockname)
	switch sockaddr.(type) {
	case *unix.SockaddrInet4:
		return ipv4
	case *unix.SockaddrInet6:
		return ipv6
	case *unix.SockaddrUnix:
		return local
	}
	return unknown
}

// peerOf returns nil if the socket is not connected.
func peerOf(t *vm.Thread, number int32) unix.Sockaddr {
	peer, _ := posix.Query(t, number, unix.Getpeername)
	return peer
}

//java:static sun/nio/ch/InheritedChannel.isConnected(I)Z
func isConnected(t *vm.Thread, number int32) bool { return peerOf(t, number) != nil }

//java:static sun/nio/ch/InheritedChannel.inetPeerAddress0(I)Ljava/net/InetAddress;
func peerAddress(t *vm.Thread, number int32) (heap.Ref, error) {
	if address, _ := posix.Endpoint(peerOf(t, number)); address.IsValid() {
		return posix.NewAddress(t, address)
	}
	return 0, nil
}

//java:static sun/nio/ch/InheritedChannel.peerPort0(I)I
func peerPort(t *vm.Thread, number int32) int32 {
	_, port := posix.Endpoint(peerOf(t, number))
	return port
}

//java:static sun/nio/ch/InheritedChannel.unixPeerAddress0(I)[B
func peerPath(t *vm.Thread, number int32) (heap.Ref, error) { return newPath(t, peerOf(t, number)) }
