package channels

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/native"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/nio/ch/Net.getIntOption0(Ljava/io/FileDescriptor;ZII)I
func getOption(t *vm.Thread, socket heap.Ref, convert bool, level, name int32) (int32, error) {
	value, err := posix.Query(t, posix.Number(t, socket), func(fd int) (int, error) {
		if level != unix.SOL_SOCKET || name != unix.SO_LINGER {
			return unix.GetsockoptInt(fd, int(level), int(name))
		}
		linger, err := unix.GetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER)
		if err != nil || linger.Onoff == 0 {
			return -1, err
		}
		return int(linger.Linger), nil
	})
	if convert && level == unix.SOL_SOCKET && (name == unix.SO_SNDBUF || name == unix.SO_RCVBUF) {
		value /= 2 // Linux doubles what it is given, for its own bookkeeping
	}
	return int32(value), posix.Throw(t, posix.SocketException, err)
}

//java:static sun/nio/ch/Net.setIntOption0(Ljava/io/FileDescriptor;ZIIIZ)V
func setOption(t *vm.Thread, socket heap.Ref, convert bool, level, name, value int32, _ bool) error {
	if convert && level == unix.IPPROTO_IP && name == unix.IP_TOS {
		value &= 0xfe // RFC 1349 wants the last bit zero
	}
	return posix.Throw(t, posix.SocketException, posix.Control(t, posix.Number(t, socket), func(fd int) error {
		if level != unix.SOL_SOCKET || name != unix.SO_LINGER {
			return unix.SetsockoptInt(fd, int(level), int(name), int(value))
		}
		var linger unix.Linger
		if value >= 0 {
			linger = unix.Linger{Onoff: 1, Linger: value}
		}
		return unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &linger)
	}))
}

func throwExtended(t *vm.Thread, err error) error {
	if err == unix.ENOPROTOOPT {
		return t.Throw(vm.UnsupportedOperationException, "unsupported socket option")
	}
	return posix.Throw(t, posix.SocketException, err)
}

// getExtended reads an option of jdk.net.ExtendedSocketOptions.
func getExtended(t *vm.Thread, number int32, level, name int) (int32, error) {
	value, err := posix.Query(t, number, func(fd int) (int, error) { return unix.GetsockoptInt(fd, level, name) })
	return int32(value), throwExtended(t, err)
}

func setExtended(t *vm.Thread, number int32, level, name int, value int32) error {
	return throwExtended(t, posix.Control(t, number, func(fd int) error { return unix.SetsockoptInt(fd, level, name, int(value)) }))
}

//java:static jdk/net/LinuxSocketOptions.getTcpKeepAliveProbes0(I)I
func keepAliveProbes(t *vm.Thread, number int32) (int32, error) {
	return getExtended(t, number, unix.SOL_TCP, unix.TCP_KEEPCNT)
}

//java:static jdk/net/LinuxSocketOptions.setTcpKeepAliveProbes0(II)V
func setKeepAliveProbes(t *vm.Thread, number, probes int32) error {
	return setExtended(t, number, unix.SOL_TCP, unix.TCP_KEEPCNT, probes)
}

//java:static jdk/net/LinuxSocketOptions.getTcpKeepAliveTime0(I)I
func keepAliveIdle(t *vm.Thread, number int32) (int32, error) {
	return getExtended(t, number, unix.SOL_TCP, unix.TCP_KEEPIDLE)
}

//java:static jdk/net/LinuxSocketOptions.setTcpKeepAliveTime0(II)V
func setKeepAliveIdle(t *vm.Thread, number, seconds int32) error {
	return setExtended(t, number, unix.SOL_TCP, unix.TCP_KEEPIDLE, seconds)
}

//java:static jdk/net/LinuxSocketOptions.getTcpKeepAliveIntvl0(I)I
func keepAliveInterval(t *vm.Thread, number int32) (int32, error) {
	return getExtended(t, number, unix.SOL_TCP, unix.TCP_KEEPINTVL)
}

//java:static jdk/net/LinuxSocketOptions.setTcpKeepAliveIntvl0(II)V
func setKeepAliveInterval(t *vm.Thread, number, seconds int32) error {
	return setExtended(t, number, unix.SOL_TCP, unix.TCP_KEEPINTVL, seconds)
}

//java:static jdk/net/LinuxSocketOptions.getQuickAck0(I)Z
func quickAck(t *vm.Thread, number int32) (bool, error) {
	on, err := getExtended(t, number, unix.SOL_TCP, unix.TCP_QUICKACK)
	return on != 0, err
}

//java:static jdk/net/LinuxSocketOptions.setQuickAck0(IZ)V
func setQuickAck(t *vm.Thread, number int32, on bool) error {
	return setExtended(t, number, unix.SOL_TCP, unix.TCP_QUICKACK, int32(native.BoolWord(on)))
}

//java:static jdk/net/LinuxSocketOptions.getIncomingNapiId0(I)I
func incomingQueue(t *vm.Thread, number int32) (int32, error) {
	return getExtended(t, number, unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID)
}

// pathDiscovery returns the option that controls fragmentation. Its values are the same for
// both protocols.
func pathDiscovery(ipv6 bool) (level, name int) {
	if ipv6 {
		return unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER
	}
	return unix.IPPROTO_IP, unix.IP_MTU_DISCOVER
}

//java:static jdk/net/LinuxSocketOptions.getIpDontFragment0(IZ)Z
func dontFragment(t *vm.Thread, number int32, ipv6 bool) (bool, error) {
	level, name := pathDiscovery(ipv6)
	mode, err := getExtended(t, number, level, name)
	return mode == unix.IP_PMTUDISC_DO, err
}

//java:static jdk/net/LinuxSocketOptions.setIpDontFragment0(IZZ)V
func setDontFragment(t *vm.Thread, number int32, on, ipv6 bool) error {
	mode := int32(unix.IP_PMTUDISC_DONT)
	if on {
		mode = unix.IP_PMTUDISC_DO
	}
	// An IPv6 socket carries IPv4 too.
	if err := setExtended(t, number, unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, mode); err != nil || !ipv6 {
		return err
	}
	level, name := pathDiscovery(ipv6)
	return setExtended(t, number, level, name, mode)
}

// peerCredentials returns the user in the high half and the group in the low one.
//
//java:static jdk/net/LinuxSocketOptions.getSoPeerCred0(I)J
func peerCredentials(t *vm.Thread, number int32) (int64, error) {
	peer, err := posix.Query(t, number, func(fd int) (*unix.Ucred, error) { return unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED) })
	if err == nil && peer.Uid == math.MaxUint32 {
		err = unix.ENOTCONN
	}
	if err != nil {
		return 0, throwExtended(t, err)
	}
	return int64(peer.Uid)<<32 | int64(peer.Gid), nil
}
