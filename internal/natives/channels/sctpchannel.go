package channels

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// messageInfo is struct sctp_sndrcvinfo (RFC 6458 section 5.3.2).
type messageInfo struct {
	Stream, _, Flags, _ uint16
	Protocol            uint32 // in network order
	_                   [4]uint32
	Association         int32
}

// From linux/sctp.h.
const (
	messageInfoType = 1
	unorderedFlag   = 1
	shutdownFlag    = unix.MSG_FIN
	isNotification  = 0x8000

	associationChanged = 0x8001
	addressChanged     = 0x8002
	sendFailed         = 0x8003
	peerShutDown       = 0x8005
	potentiallyFailed  = 6 // a state of an address that Java has no name for
)

// The kinds of thing in a ResultContainer.
const (
	messageResult = 1 + iota
	sendFailedResult
	associationResult
	addressResult
	shutdownResult
)

func networkOrder(n uint32) uint32 { return bits.ReverseBytes32(n) }

func sendMessage(t *vm.Thread, number int32, data []byte, to unix.Sockaddr, info messageInfo) (int, error) {
	size := int(region.SizeOf[messageInfo]())
	header := unix.Cmsghdr{Level: unix.IPPROTO_SCTP, Type: messageInfoType}
	header.SetLen(unix.CmsgLen(size))
	control, caller := append(region.Bytes([]unix.Cmsghdr{header}), region.Bytes([]messageInfo{info})...), posix.Interruptible(t)
	return posix.Use(t, number, func(d *host.Descriptor) (int, error) {
		return d.Output(caller, func(fd int) (int, error) {
			if len(data) == 0 {
				return 0, sendControlOnly(t, fd, control)
			}
			return unix.SendmsgN(fd, data, control, to, unix.MSG_NOSIGNAL)
		})
	})
}

// sendControlOnly exists because x/sys adds a byte to a message that has none.
func sendControlOnly(t *vm.Thread, fd int, control []byte) error {
	return posix.WithScratch(t, unix.SizeofMsghdr+len(control), func(address uintptr, scratch []byte) unix.Errno {
		header := region.Absolute[unix.Msghdr](address)
		header.Control = &scratch[unix.SizeofMsghdr]
		header.SetControllen(copy(scratch[unix.SizeofMsghdr:], control))
		_, _, errno := unix.Syscall(unix.SYS_SENDMSG, uintptr(fd), address, unix.MSG_NOSIGNAL)
		return errno
	})
}

//java:static sun/nio/ch/sctp/SctpChannelImpl.send0(IJILjava/net/InetAddress;IIIZI)I
func sendSCTP(t *vm.Thread, number int32, data int64, length int32, address heap.Ref, port, association, stream int32, unordered bool, protocol int32) (int32, error) {
	var to unix.Sockaddr
	if !address.IsNull() {
		var err error
		if to, err = sockaddrOf(t, address, port, true); err != nil {
			return 0, err
		}
	}
	info := messageInfo{Stream: uint16(stream), Protocol: networkOrder(uint32(protocol)), Association: max(association, 0)}
	if unordered {
		info.Flags = unorderedFlag
	}
	n, err := sendMessage(t, number, posix.Bytes(data, length), to, info)
	if err == unix.EPIPE {
		return 0, t.Throw(posix.SocketException, "Socket is shutdown for writing")
	}
	return status[int32](t, n, err, posix.ThrowSocket)
}

//java:static sun/nio/ch/sctp/SctpNet.shutdown0(II)V
func shutdownSCTP(t *vm.Thread, number, association int32) error {
	if association < 0 {
		return posix.ThrowSocket(t, posix.Control(t, number, func(fd int) error { return unix.Shutdown(fd, unix.SHUT_WR) }))
	}
	_, err := sendMessage(t, number, nil, nil, messageInfo{Flags: shutdownFlag, Association: association})
	return posix.ThrowSocket(t, err)
}

// arrival is a message, or a part of one, or a whole notification.
type arrival struct {
	notification []byte
	length       int
	flags        int
	info         messageInfo
	from         unix.Sockaddr
}

// read looks first, because a notification must not land in the program's buffer.
func (a *arrival) read(fd int, buffer []byte, flags int) (err error) {
	part, control := make([]byte, 2*sockaddrStorageSize), make([]byte, unix.CmsgSpace(int(region.SizeOf[messageInfo]())))
	if a.length, _, a.flags, a.from, err = unix.Recvmsg(fd, part, nil, unix.MSG_PEEK); err != nil {
		return err
	}
	if a.flags&isNotification == 0 {
		a.length, _, a.flags, a.from, err = unix.Recvmsg(fd, buffer, control, flags)
		a.info = region.Values[messageInfo](control[unix.SizeofCmsghdr:])[0]
		return err
	}
	for more := true; more && err == nil; more = a.flags&unix.MSG_EOR == 0 && flags&unix.MSG_PEEK == 0 {
		a.length, _, a.flags, _, err = unix.Recvmsg(fd, part, nil, flags)
		a.notification = append(a.notification, part[:max(a.length, 0)]...)
	}
	return err
}

//java:static sun/nio/ch/sctp/SctpChannelImpl.receive0(ILsun/nio/ch/sctp/ResultContainer;JIZ)I
func receiveSCTP(t *vm.Thread, number int32, container heap.Ref, data int64, length int32, peek bool) (int32, error) {
	held, caller, flags := t.Hold(container), posix.Interruptible(t), 0
	if peek {
		flags = unix.MSG_PEEK
	}
	for {
		var a arrival
		_, err := posix.Use(t, number, func(d *host.Descriptor) (int, error) {
			return d.Input(caller, func(fd int) (int, error) { return 0, a.read(fd, posix.Bytes(data, length), flags) })
		})
		if err == unix.ENOTCONN {
			a = arrival{} // the end of the association
		} else if err != nil {
			return status[int32](t, 0, err, posix.ThrowSocket)
		}
		kind, value, err := a.toJava(t)
		if kind == 0 && err == nil {
			flags = 0 // to get past it
			continue
		}
		vm.Set(t, held.Ref(), "type", kind)
		if vm.Set(t, held.Ref(), "value", value); kind != messageResult {
			return 0, err
		}
		return int32(a.length), err
	}
}

// toJava returns zero for a notification that Java has no class for.
func (a *arrival) toJava(t *vm.Thread) (kind int32, value heap.Ref, err error) {
	const prefix, socketAddress = "sun/nio/ch/sctp/", "Ljava/net/SocketAddress;"
	raw, from := a.notification, t.Hold(0)
	short := func(at int) int32 { return int32(binary.NativeEndian.Uint16(raw[at:])) }
	word := func(at int) int32 { return int32(binary.NativeEndian.Uint32(raw[at:])) }
	address, port := posix.Endpoint(a.from)
	if raw != nil && short(0) == addressChanged {
		address, port, _ = readSockaddr(raw[8:])
	}
	if address.IsValid() {
		if value, err = newSocketAddress(t, address, port); err != nil {
			return 0, 0, err
		}
		from.Set(value)
	}
	const afterAddress, failedData = 8 + sockaddrStorageSize, 48
	switch {
	case raw == nil:
		value, err = t.Construct(prefix+"MessageInfoImpl", "(I"+socketAddress+"IIZZI)V", vm.Int(a.info.Association), vm.Object(from.Ref()),
			vm.Int(cmp.Or(int32(a.length), posix.EOF)), vm.Int(int32(a.info.Stream)), vm.Bool(a.flags&unix.MSG_EOR != 0),
			vm.Bool(a.info.Flags&unorderedFlag != 0), vm.Int(int32(networkOrder(a.info.Protocol))))
		return messageResult, value, err
	case short(0) == associationChanged:
		value, err = t.Construct(prefix+"AssociationChange", "(IIII)V", vm.Int(word(16)), vm.Int(short(8)+1), vm.Int(short(12)), vm.Int(short(14)))
		return associationResult, value, err
	case short(0) == addressChanged && word(afterAddress) < potentiallyFailed:
		value, err = t.Construct(prefix+"PeerAddrChange", "(I"+socketAddress+"I)V", vm.Int(word(afterAddress+8)), vm.Object(from.Ref()), vm.Int(word(afterAddress)+1))
		return addressResult, value, err
	case short(0) == peerShutDown:
		value, err = t.Construct(prefix+"Shutdown", "(I)V", vm.Int(word(8)))
		return shutdownResult, value, err
	case short(0) == sendFailed:
		var buffer vm.Value
		if value, err = t.NewBytes(raw[failedData:]); err == nil {
			buffer, err = t.CallStatic("java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;", vm.Object(value))
		}
		if err == nil {
			value, err = t.Construct(prefix+"SendFailed", "(I"+socketAddress+"Ljava/nio/ByteBuffer;II)V",
				vm.Int(word(failedData-4)), vm.Object(from.Ref()), buffer, vm.Int(word(8)), vm.Int(short(12)))
		}
		return sendFailedResult, value, err
	}
	return 0, 0, nil
}
