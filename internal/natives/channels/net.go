package channels

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// socketFlags make a socket as the host wants them.
const socketFlags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK

// control makes system calls on a socket, and throws what suits their failure.
func control(t *vm.Thread, socket heap.Ref, calls func(fd int) error) error {
	return posix.ThrowSocket(t, posix.Control(t, posix.Number(t, socket), calls))
}

//java:static sun/nio/ch/Net.isIPv6Available0()Z
func isIPv6Available(t *vm.Thread) (bool, error) {
	stacks, err := posix.ProtocolStacks(t)
	return stacks.IPv6, err
}

// exclusiveBinding says that there is no such thing, as there is on Windows.
//
//java:static sun/nio/ch/Net.isExclusiveBindAvailable()I
func exclusiveBinding() int32 { return -1 }

//java:static sun/nio/ch/Net.socket0(ZZZZ)I
func newSocket(t *vm.Thread, preferIPv6, stream, reuse, _ bool) (int32, error) {
	stacks, err := posix.ProtocolStacks(t)
	if err != nil {
		return 0, err
	}
	ipv6 := preferIPv6 && stacks.IPv6
	family, socketType := unix.AF_INET, unix.SOCK_DGRAM
	if ipv6 {
		family = unix.AF_INET6
	}
	if stream {
		socketType = unix.SOCK_STREAM
	}
	fd, err := unix.Socket(family, socketType|socketFlags, 0)
	if err != nil {
		return 0, posix.ThrowSocket(t, err)
	}
	for _, option := range [...]struct {
		wanted             bool
		level, name, value int
	}{
		{ipv6 && stacks.IPv4, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0},
		{reuse, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1},
		// A socket should hear only the groups that it joined, and reach one hop, as in IPv4.
		{!stream, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0},
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0},
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1},
	} {
		if !option.wanted {
			continue
		}
		if err := unix.SetsockoptInt(fd, option.level, option.name, option.value); err != nil && err != unix.ENOPROTOOPT {
			_ = unix.Close(fd)
			return 0, posix.Throw(t, posix.SocketException, err)
		}
	}
	return t.VM().Host().Adopt(fd, host.Blocking), nil
}

func sockaddrOf(t *vm.Thread, address heap.Ref, port int32, preferIPv6 bool) (unix.Sockaddr, error) {
	ip := posix.AddressOf(t, address)
	hasIPv6, err := isIPv6Available(t)
	if err != nil {
		return nil, err
	}
	if sockaddr := posix.Sockaddr(ip, int(port), preferIPv6 && hasIPv6); sockaddr != nil {
		return sockaddr, nil
	}
	return nil, t.Throw(posix.SocketException, "IPv6 protocol family unavailable")
}

//java:static sun/nio/ch/Net.bind0(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)V
func bind(t *vm.Thread, socket heap.Ref, preferIPv6, _ bool, address heap.Ref, port int32) error {
	held := t.Hold(socket)
	sockaddr, err := sockaddrOf(t, address, port, preferIPv6)
	if err != nil {
		return err
	}
	return control(t, held.Ref(), func(fd int) error { return unix.Bind(fd, sockaddr) })
}

//java:static sun/nio/ch/Net.listen(Ljava/io/FileDescriptor;I)V
func listen(t *vm.Thread, socket heap.Ref, backlog int32) error {
	return control(t, socket, func(fd int) error { return unix.Listen(fd, int(backlog)) })
}

//java:static sun/nio/ch/Net.connect0(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)I
func connect(t *vm.Thread, preferIPv6 bool, socket, address heap.Ref, port int32) (int32, error) {
	held := t.Hold(socket)
	sockaddr, err := sockaddrOf(t, address, port, preferIPv6)
	if err != nil {
		return 0, err
	}
	return connectTo(t, held.Ref(), sockaddr)
}

// connectTo returns 1 when the socket is connected, and otherwise an IOStatus.
func connectTo(t *vm.Thread, socket heap.Ref, sockaddr unix.Sockaddr) (int32, error) {
	_, isLocal := sockaddr.(*unix.SockaddrUnix)
	_, err := use(t, socket, func(d *host.Descriptor, c host.Caller) (bool, error) {
		waits := d.Kind() != host.NonBlocking
		err := t.VM().Host().Retry(c, func() (bool, error) {
			err := unix.Connect(d.FD(), sockaddr)
			if err == unix.EAGAIN && isLocal && waits {
				return false, nil // the listener's backlog is full, and nothing says when it has room
			}
			return true, err
		})
		if err == unix.EINPROGRESS && waits {
			return posix.AwaitConnection(d, c, host.Forever)
		}
		return true, err
	})
	switch err {
	case unix.EINPROGRESS:
		return posix.Unavailable, nil
	case unix.EINTR:
		return posix.Interrupted, nil
	}
	return 1, posix.ThrowSocket(t, err)
}

//java:static sun/nio/ch/Net.pollConnect(Ljava/io/FileDescriptor;J)Z
func pollConnect(t *vm.Thread, socket heap.Ref, timeout int64) (bool, error) {
	connected, err := use(t, socket, func(d *host.Descriptor, c host.Caller) (bool, error) {
		return posix.AwaitConnection(d, c, millis(timeout))
	})
	if err == unix.EINTR {
		return false, nil
	}
	return connected, posix.ThrowSocket(t, err)
}

//java:static sun/nio/ch/UnixAsynchronousSocketChannelImpl.checkConnect(I)V
func checkConnect(t *vm.Thread, number int32) error {
	return posix.ThrowSocket(t, posix.Control(t, number, posix.PendingError))
}

//java:static sun/nio/ch/Net.accept(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)I
func accept(t *vm.Thread, listener, socket, peers heap.Ref) (int32, error) {
	return acceptFrom(t, listener, socket, peers, func(peer unix.Sockaddr) (heap.Ref, error) {
		ip, port := posix.Endpoint(peer)
		address, err := posix.NewAddress(t, ip)
		if err != nil {
			return 0, err
		}
		return t.Construct("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", vm.Object(address), vm.Int(port))
	})
}

// acceptFrom takes a connection into socket and its peer into peers[0], and returns 1 or an
// IOStatus.
func acceptFrom(t *vm.Thread, listener, socket, peers heap.Ref, convert func(unix.Sockaddr) (heap.Ref, error)) (int32, error) {
	heldSocket, heldPeers := t.Hold(socket), t.Hold(peers)
	var peer unix.Sockaddr
	fd, err := use(t, listener, func(d *host.Descriptor, c host.Caller) (int, error) {
		return d.Input(c, func(fd int) (accepted int, err error) {
			for err = unix.ECONNABORTED; err == unix.ECONNABORTED; {
				accepted, peer, err = unix.Accept4(fd, socketFlags)
			}
			return accepted, err
		})
	})
	if err != nil {
		return status[int32](t, 0, err, posix.ThrowIO)
	}
	address, err := convert(peer)
	if err != nil {
		_ = unix.Close(fd)
		return 0, err
	}
	t.SetElement(heldPeers.Ref(), 0, address)
	posix.SetNumber(t, heldSocket.Ref(), t.VM().Host().Adopt(fd, host.Blocking))
	return 1, nil
}

// shutdown relies on Java's numbers for the directions being the kernel's.
//
//java:static sun/nio/ch/Net.shutdown(Ljava/io/FileDescriptor;I)V
func shutdown(t *vm.Thread, socket heap.Ref, how int32) error {
	return control(t, socket, func(fd int) error {
		if err := unix.Shutdown(fd, int(how)); err != unix.ENOTCONN {
			return err
		}
		return nil
	})
}

func nameOf(t *vm.Thread, socket heap.Ref, get func(fd int) (unix.Sockaddr, error)) (unix.Sockaddr, error) {
	sockaddr, err := posix.Query(t, posix.Number(t, socket), get)
	return sockaddr, posix.ThrowSocket(t, err)
}

func portOf(t *vm.Thread, socket heap.Ref, get func(fd int) (unix.Sockaddr, error)) (int32, error) {
	sockaddr, err := nameOf(t, socket, get)
	_, port := posix.Endpoint(sockaddr)
	return port, err
}

func addressOf(t *vm.Thread, socket heap.Ref, get func(fd int) (unix.Sockaddr, error)) (heap.Ref, error) {
	sockaddr, err := nameOf(t, socket, get)
	if address, _ := posix.Endpoint(sockaddr); address.IsValid() {
		return posix.NewAddress(t, address)
	}
	return 0, err
}

//java:static sun/nio/ch/Net.localPort(Ljava/io/FileDescriptor;)I
func localPort(t *vm.Thread, socket heap.Ref) (int32, error) {
	return portOf(t, socket, unix.Getsockname)
}

//java:static sun/nio/ch/Net.localInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;
func localAddress(t *vm.Thread, socket heap.Ref) (heap.Ref, error) {
	return addressOf(t, socket, unix.Getsockname)
}

//java:static sun/nio/ch/Net.remotePort(Ljava/io/FileDescriptor;)I
func remotePort(t *vm.Thread, socket heap.Ref) (int32, error) {
	return portOf(t, socket, unix.Getpeername)
}

//java:static sun/nio/ch/Net.remoteInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;
func remoteAddress(t *vm.Thread, socket heap.Ref) (heap.Ref, error) {
	return addressOf(t, socket, unix.Getpeername)
}

//java:static sun/nio/ch/Net.available(Ljava/io/FileDescriptor;)I
func received(t *vm.Thread, socket heap.Ref) (int32, error) {
	n, err := posix.Query(t, posix.Number(t, socket), posix.Queued)
	return n, posix.ThrowSocket(t, err)
}

//java:static sun/nio/ch/Net.sendOOB(Ljava/io/FileDescriptor;B)I
func sendUrgent(t *vm.Thread, socket heap.Ref, b int8) (int32, error) {
	n, err := use(t, socket, func(d *host.Descriptor, c host.Caller) (int, error) {
		return d.Output(c, func(fd int) (int, error) { return 1, unix.Send(fd, []byte{byte(b)}, unix.MSG_OOB) })
	})
	return status[int32](t, n, err, posix.ThrowIO)
}

// discardUrgent drops the urgent byte, of which TCP keeps at most one.
//
//java:static sun/nio/ch/Net.discardOOB(Ljava/io/FileDescriptor;)Z
func discardUrgent(t *vm.Thread, socket heap.Ref) (bool, error) {
	return query(t, socket, func(fd int) (bool, error) {
		n, _, err := unix.Recvfrom(fd, make([]byte, 1), unix.MSG_OOB)
		if err == unix.EAGAIN || err == unix.EINVAL {
			return false, nil
		}
		return n > 0, err
	})
}
