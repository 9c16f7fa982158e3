package channels

import (
	"encoding/binary"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// The socket options of linux/sctp.h. RFC 6458 describes most of them.
const (
	sctpInitMessage        = 2
	sctpNoDelay            = 3
	sctpSetPeerPrimary     = 5
	sctpPrimaryAddress     = 6
	sctpDisableFragments   = 8
	sctpEvents             = 11
	sctpFragmentInterleave = 18
	sctpBindMore           = 100
	sctpUnbind             = 101
	sctpPeerAddresses      = 108
	sctpLocalAddresses     = 109
	sctpPeelOff            = 122
)

const sockaddrStorageSize = 128

//java:static sun/nio/ch/sctp/SctpNet.socket0(Z)I
func newSCTPSocket(t *vm.Thread, oneToOne bool) (int32, error) {
	ipv6, err := isIPv6Available(t)
	if err != nil {
		return 0, err
	}
	family, socketType := unix.AF_INET, unix.SOCK_SEQPACKET
	if ipv6 {
		family = unix.AF_INET6
	}
	if oneToOne {
		socketType = unix.SOCK_STREAM
	}
	fd, err := unix.Socket(family, socketType|socketFlags, unix.IPPROTO_SCTP)
	if err == unix.EPROTONOSUPPORT || err == unix.ESOCKTNOSUPPORT {
		return 0, posix.Throw(t, vm.UnsupportedOperationException, err)
	} else if err != nil {
		return 0, posix.ThrowSocket(t, err)
	}
	const dataAssociationAddressFailureAndShutdown = "\x01\x01\x01\x01\x00\x01"
	if err := unix.SetsockoptString(fd, unix.IPPROTO_SCTP, sctpEvents, dataAssociationAddressFailureAndShutdown); err != nil {
		_ = unix.Close(fd)
		return 0, posix.ThrowSocket(t, err)
	}
	return t.VM().Host().Adopt(fd, host.Blocking), nil
}

//java:static sun/nio/ch/sctp/SctpNet.listen0(II)V
func listenSCTP(t *vm.Thread, number, backlog int32) error {
	return posix.ThrowSocket(t, posix.Control(t, number, func(fd int) error { return unix.Listen(fd, int(backlog)) }))
}

//java:static sun/nio/ch/sctp/SctpNet.connect0(ILjava/net/InetAddress;I)I
func connectSCTP(t *vm.Thread, number int32, address heap.Ref, port int32) (int32, error) {
	sockaddr, err := sockaddrOf(t, address, port, true)
	if err != nil {
		return 0, err
	}
	return connectTo(t, number, sockaddr)
}

func setSCTP(t *vm.Thread, number int32, name int, value []byte) error {
	return posix.ThrowSocket(t, posix.Control(t, number, func(fd int) error {
		return unix.SetsockoptString(fd, unix.IPPROTO_SCTP, name, string(value))
	}))
}

// getSCTP reads an option whose value starts as a question, which x/sys has no call for.
func getSCTP(t *vm.Thread, number int32, name, size int, question ...int32) (value []byte, err error) {
	const lengthSize = 8
	value = make([]byte, size)
	return value, posix.ThrowSocket(t, posix.Control(t, number, func(fd int) error {
		return posix.WithScratch(t, lengthSize+size, func(address uintptr, scratch []byte) unix.Errno {
			binary.NativeEndian.PutUint32(scratch, uint32(size))
			copy(scratch[lengthSize:], region.Bytes(question))
			_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(fd), unix.IPPROTO_SCTP, uintptr(name), address+lengthSize, address, 0)
			copy(value, scratch[lengthSize:])
			return errno
		})
	}))
}

// appendSockaddr encodes an InetAddress and a port in the address's own family.
func appendSockaddr(t *vm.Thread, raw []byte, address heap.Ref, port int32) []byte {
	ip, size := posix.AddressOf(t, address), unix.SizeofSockaddrInet6
	if ip.Is4() {
		size = unix.SizeofSockaddrInet4
	}
	raw = append(raw, make([]byte, size)...)
	writeSockaddr(raw[len(raw)-size:], posix.Sockaddr(ip, int(port), !ip.Is4()))
	return raw
}

// readSockaddr decodes a sockaddr_in or a sockaddr_in6, and returns what follows it.
func readSockaddr(raw []byte) (address netip.Addr, port int32, rest []byte) {
	port = int32(binary.BigEndian.Uint16(raw[offsetOfPort():]))
	if binary.NativeEndian.Uint16(raw) == unix.AF_INET {
		return netip.AddrFrom4([4]byte(raw[offsetOfAddress4():])), port, raw[unix.SizeofSockaddrInet4:]
	}
	address = netip.AddrFrom16([16]byte(raw[offsetOfAddress6():]))
	return posix.WithScope(address, binary.NativeEndian.Uint32(raw[offsetOfScope():])), port, raw[unix.SizeofSockaddrInet6:]
}

//java:static sun/nio/ch/sctp/SctpNet.bindx(I[Ljava/net/InetAddress;IIZZ)V
func bindSeveral(t *vm.Thread, number int32, addresses heap.Ref, port, count int32, add, _ bool) error {
	var raw []byte
	for i := range int(count) {
		raw = appendSockaddr(t, raw, t.Element(addresses, i), port)
	}
	if add {
		return setSCTP(t, number, sctpBindMore, raw)
	}
	return setSCTP(t, number, sctpUnbind, raw)
}

func listAddresses(t *vm.Thread, number int32, name int, association int32) (heap.Ref, error) {
	const room = 64 << 10
	raw, err := getSCTP(t, number, name, room, association)
	if err != nil {
		return 0, err
	}
	count, raw := int(binary.NativeEndian.Uint32(raw[4:])), raw[8:]
	c, err := t.BootClass("java/net/InetSocketAddress")
	if count == 0 || err != nil {
		return 0, err
	}
	return t.NewArrayWith(c, count, func(int) (heap.Ref, error) {
		address, port, rest := readSockaddr(raw)
		raw = rest
		return newSocketAddress(t, address, port)
	})
}

//java:static sun/nio/ch/sctp/SctpNet.getLocalAddresses0(I)[Ljava/net/SocketAddress;
func localAddresses(t *vm.Thread, number int32) (heap.Ref, error) {
	return listAddresses(t, number, sctpLocalAddresses, 0)
}

//java:static sun/nio/ch/sctp/SctpNet.getRemoteAddresses0(II)[Ljava/net/SocketAddress;
func peerAddresses(t *vm.Thread, number, association int32) (heap.Ref, error) {
	return listAddresses(t, number, sctpPeerAddresses, association)
}

//java:static sun/nio/ch/sctp/SctpNet.branch0(II)I
func branch(t *vm.Thread, number, association int32) (int32, error) {
	raw, err := getSCTP(t, number, sctpPeelOff, 12, association, 0, socketFlags)
	if err != nil {
		return 0, err
	}
	return t.VM().Host().Adopt(int(binary.NativeEndian.Uint32(raw[4:])), host.Blocking), nil
}

// sctpOption converts the number of an SctpStdSocketOption.
func sctpOption(t *vm.Thread, option int32) (level, name int32, err error) {
	const firstOfAnySocket = 5
	name = [...]int32{1: sctpDisableFragments, 3: sctpFragmentInterleave, sctpNoDelay, unix.SO_SNDBUF, unix.SO_RCVBUF, unix.SO_LINGER}[option]
	switch {
	case name == 0:
		return 0, 0, t.Throw(posix.SocketException, "Unsupported socket option")
	case option >= firstOfAnySocket:
		return unix.SOL_SOCKET, name, nil
	}
	return unix.IPPROTO_SCTP, name, nil
}

//java:static sun/nio/ch/sctp/SctpNet.getIntOption0(II)I
func getSCTPOption(t *vm.Thread, number, option int32) (int32, error) {
	level, name, err := sctpOption(t, option)
	if err != nil {
		return 0, err
	}
	return getNumbersOption(t, number, true, level, name)
}

//java:static sun/nio/ch/sctp/SctpNet.setIntOption0(III)V
func setSCTPOption(t *vm.Thread, number, option, value int32) error {
	level, name, err := sctpOption(t, option)
	if err != nil {
		return err
	}
	return setNumbersOption(t, number, level, name, value)
}

func primaryAddress(t *vm.Thread, association int32, address heap.Ref, port int32) []byte {
	raw := appendSockaddr(t, binary.NativeEndian.AppendUint32(nil, uint32(association)), address, port)
	return slices.Concat(raw, make([]byte, 4+sockaddrStorageSize-len(raw)))
}

//java:static sun/nio/ch/sctp/SctpNet.setPrimAddrOption0(IILjava/net/InetAddress;I)V
func setPrimary(t *vm.Thread, number, association int32, address heap.Ref, port int32) error {
	return setSCTP(t, number, sctpPrimaryAddress, primaryAddress(t, association, address, port))
}

//java:static sun/nio/ch/sctp/SctpNet.setPeerPrimAddrOption0(IILjava/net/InetAddress;IZ)V
func setPeersPrimary(t *vm.Thread, number, association int32, address heap.Ref, port int32, _ bool) error {
	return setSCTP(t, number, sctpSetPeerPrimary, primaryAddress(t, association, address, port))
}

//java:static sun/nio/ch/sctp/SctpNet.getPrimAddrOption0(II)Ljava/net/SocketAddress;
func getPrimary(t *vm.Thread, number, association int32) (heap.Ref, error) {
	raw, err := getSCTP(t, number, sctpPrimaryAddress, 4+sockaddrStorageSize, association)
	if err != nil {
		return 0, err
	}
	address, port, _ := readSockaddr(raw[4:])
	return newSocketAddress(t, address, port)
}

//java:static sun/nio/ch/sctp/SctpNet.getInitMsgOption0(I[I)V
func getStreamLimits(t *vm.Thread, number int32, inAndOut heap.Ref) error {
	held := t.Hold(inAndOut)
	raw, err := getSCTP(t, number, sctpInitMessage, 8)
	if err == nil {
		outAndIn := region.Values[uint16](raw)
		copy(vm.Elements[int32](t, held.Ref()), []int32{int32(outAndIn[1]), int32(outAndIn[0])})
	}
	return err
}

//java:static sun/nio/ch/sctp/SctpNet.setInitMsgOption0(III)V
func setStreamLimits(t *vm.Thread, number, in, out int32) error {
	return setSCTP(t, number, sctpInitMessage, region.Bytes([]uint16{uint16(out), uint16(in), 0, 0}))
}
