package net

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// probe asks whether a host is up: by an ICMP echo if the process may open raw sockets, and
// otherwise by connecting to its echo port, where even a refusal is an answer.
type probe struct {
	host           *host.Host
	caller         host.Caller
	target, source netip.Addr // the source may be invalid
	hops           int
	timeout        time.Duration
}

//java:native java/net/Inet4AddressImpl.isReachable0([BI[BI)Z
func isReachable4(t *vm.Thread, this, target heap.Ref, timeout int32, source heap.Ref, hops int32) (bool, error) {
	return isReachable(t, this, target, 0, timeout, source, hops, 0)
}

//java:native java/net/Inet6AddressImpl.isReachable0([BII[BII)Z
func isReachable(t *vm.Thread, _, target heap.Ref, targetScope, timeout int32, source heap.Ref, hops, sourceScope int32) (bool, error) {
	p := probe{
		host:    t.VM().Host(),
		caller:  posix.Uninterruptible(t),
		target:  posix.WithScope(posix.AddressIn(t, target), uint32(max(targetScope, 0))),
		source:  posix.WithScope(posix.AddressIn(t, source), uint32(max(sourceScope, 0))),
		hops:    int(hops),
		timeout: time.Duration(timeout) * time.Millisecond,
	}
	answered, err := posix.Wait(t, func() (bool, error) {
		protocol := unix.IPPROTO_ICMP
		if p.target.Is6() {
			protocol = unix.IPPROTO_ICMPV6
		}
		answered, err := p.withSocket(unix.SOCK_RAW, protocol, p.ping)
		if err == unix.EPERM || err == unix.EACCES {
			return p.withSocket(unix.SOCK_STREAM, 0, p.knock)
		}
		return answered, err
	})
	switch err {
	case unix.ENETUNREACH, unix.EHOSTUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL:
		return false, nil
	}
	return answered, posix.ThrowSocket(t, err)
}

func (p probe) withSocket(socketType, protocol int, try func(*host.Descriptor) (bool, error)) (bool, error) {
	family, level, hopLimit := unix.AF_INET, unix.IPPROTO_IP, unix.IP_TTL
	if p.target.Is6() {
		family, level, hopLimit = unix.AF_INET6, unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS
	}
	fd, err := unix.Socket(family, socketType|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, protocol)
	if err != nil {
		return false, err
	}
	number := p.host.Adopt(fd, host.NonBlocking)
	defer p.host.CloseDescriptor(number) //nolint:errcheck // the answer is all that matters
	socket, err := p.host.Acquire(number)
	if err != nil {
		return false, err
	}
	defer socket.Release()
	if p.hops > 0 {
		err = unix.SetsockoptInt(fd, level, hopLimit, p.hops)
	}
	if p.source.IsValid() && err == nil {
		err = unix.Bind(fd, posix.Sockaddr(p.source, 0, p.target.Is6()))
	}
	if err != nil {
		return false, err
	}
	return try(socket)
}

func (p probe) knock(socket *host.Descriptor) (bool, error) {
	const echoPort = 7
	connected, err := true, unix.Connect(socket.FD(), posix.Sockaddr(p.target, echoPort, p.target.Is6()))
	if err == unix.EINPROGRESS {
		connected, err = posix.AwaitConnection(socket, p.caller, p.timeout)
	}
	if err == unix.ECONNREFUSED {
		return true, nil
	}
	return connected, err
}

// ping sends a request each second. See RFC 792 and RFC 4443.
func (p probe) ping(socket *host.Descriptor) (bool, error) {
	request, replyType := []byte{128, 0, 0, 0}, byte(129)
	token := rand.Uint32() // the identifier and the sequence number
	if p.target.Is4() {
		// The kernel fills in the checksum only for IPv6.
		request, replyType = []byte{8, 0}, 0
		sum := 8<<8 + token>>16 + token&0xffff
		sum = sum>>16 + sum&0xffff
		request = binary.BigEndian.AppendUint16(request, ^uint16(sum+sum>>16))
	}
	request = binary.BigEndian.AppendUint32(request, token)

	packet := make([]byte, 128)
	findReply := func() (int, error) {
		for {
			n, err := unix.Read(socket.FD(), packet)
			if err != nil {
				return 0, nil
			}
			// A reply is as long as the request, after any IP header.
			if reply := packet[max(n-len(request), 0):]; reply[0] == replyType && binary.BigEndian.Uint32(reply[4:]) == token {
				return 1, nil
			}
		}
	}
	readable := []unix.PollFd{{Fd: int32(socket.FD()), Events: unix.POLLIN}}
	for remaining := p.timeout; ; remaining -= time.Second {
		if err := unix.Sendto(socket.FD(), request, 0, posix.Sockaddr(p.target, 0, p.target.Is6())); err != nil {
			return false, err
		}
		replies, err := p.host.Await(p.caller, readable, min(remaining, time.Second), findReply)
		if replies > 0 || err != nil || remaining <= time.Second {
			return replies > 0, err
		}
	}
}
