package posix

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/vm"
)

// The zone of a netip.Addr is always a numeric scope here.

// InetAddress is the name of the class of Java's addresses.
const InetAddress = "java/net/InetAddress"

// Stacks says which internet protocols a VM uses.
type Stacks struct{ IPv4, IPv6 bool }

type stacksState struct {
	mu     sync.Mutex
	stacks *Stacks
}

// ProtocolStacks returns the protocols that the system has and that
// java.net.preferIPv4Stack allowed when the network was first used.
func ProtocolStacks(t *vm.Thread) (Stacks, error) {
	state := vm.State[stacksState](t.VM())
	settle := func(stacks *Stacks) *Stacks {
		state.mu.Lock()
		defer state.mu.Unlock()
		if state.stacks == nil {
			state.stacks = stacks
		}
		return state.stacks
	}
	if known := settle(nil); known != nil {
		return *known, nil
	}
	property, err := t.NewString("java.net.preferIPv4Stack")
	if err != nil {
		return Stacks{}, err
	}
	onlyIPv4, err := t.CallStatic("java/lang/Boolean", "getBoolean", "(Ljava/lang/String;)Z", vm.Object(property))
	if err != nil {
		return Stacks{}, err
	}
	return *settle(&Stacks{IPv4: hasFamily(unix.AF_INET), IPv6: !onlyIPv4.Bool() && hasIPv6()}), nil
}

func hasFamily(family int) bool {
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return err == nil && unix.Close(fd) == nil
}

// hasIPv6 reports whether IPv6 is built in and some interface has an address for it.
func hasIPv6() bool {
	addresses, _ := os.ReadFile("/proc/net/if_inet6")
	return len(bytes.TrimSpace(addresses)) > 0 && hasFamily(unix.AF_INET6)
}

// WithScope returns an IPv6 address with an interface index, if that is not zero.
func WithScope(address netip.Addr, scope uint32) netip.Addr {
	if scope == 0 {
		return address
	}
	return address.WithZone(strconv.FormatUint(uint64(scope), 10))
}

func scopeOf(address netip.Addr) uint32 {
	if address.Zone() == "" {
		return 0
	}
	scope, _ := strconv.ParseUint(address.Zone(), 10, 32)
	return uint32(scope)
}

// IPv4 returns the address that Java holds as an int.
func IPv4(bits int32) (address [4]byte) {
	binary.BigEndian.PutUint32(address[:], uint32(bits))
	return address
}

// AddressOf reads a java.net.InetAddress.
func AddressOf(t *vm.Thread, address heap.Ref) netip.Addr {
	const familyIPv4 = 1
	if holder := vm.Get[heap.Ref](t, address, "holder"); vm.Get[int32](t, holder, "family") == familyIPv4 {
		return netip.AddrFrom4(IPv4(vm.Get[int32](t, holder, "address")))
	}
	holder := vm.Get[heap.Ref](t, address, "holder6")
	return WithScope(AddressIn(t, vm.Get[heap.Ref](t, holder, "ipaddress")), uint32(vm.Get[int32](t, holder, "scope_id")))
}

// AddressIn reads a byte[] of 4 or 16 bytes. The result is not valid for null.
func AddressIn(t *vm.Thread, array heap.Ref) (address netip.Addr) {
	if !array.IsNull() {
		address, _ = netip.AddrFromSlice(vm.Elements[byte](t, array))
	}
	return address
}

// NewAddress makes an InetAddress with no host name.
func NewAddress(t *vm.Thread, address netip.Addr) (heap.Ref, error) {
	return NewNamedAddress(t, t.Hold(0), address)
}

// NewNamedAddress makes an InetAddress.
func NewNamedAddress(t *vm.Thread, name vm.Handle, address netip.Addr) (heap.Ref, error) {
	if address = address.Unmap(); address.Is4() {
		bits := int32(binary.BigEndian.Uint32(address.AsSlice()))
		return t.Construct("java/net/Inet4Address", "(Ljava/lang/String;I)V", vm.Object(name.Ref()), vm.Int(bits))
	}
	array, err := t.NewBytes(address.AsSlice())
	if err != nil {
		return 0, err
	}
	scope := int32(scopeOf(address))
	if scope == 0 {
		scope = -1 // the constructor's word for none
	}
	return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", vm.Object(name.Ref()), vm.Object(array), vm.Int(scope))
}

// Sockaddr returns the socket address of a port, for a socket of IPv6 or of IPv4. The result
// is nil for an IPv6 address on an IPv4 socket.
func Sockaddr(address netip.Addr, port int, ipv6 bool) unix.Sockaddr {
	switch {
	case ipv6 && address.IsUnspecified():
		return &unix.SockaddrInet6{Port: port}
	case ipv6:
		return &unix.SockaddrInet6{Port: port, Addr: address.As16(), ZoneId: scopeOf(address)}
	case address.Is4():
		return &unix.SockaddrInet4{Port: port, Addr: address.As4()}
	}
	return nil
}

// Endpoint returns the address and port in a socket address. The address is not valid if
// the socket is of another family.
func Endpoint(sockaddr unix.Sockaddr) (address netip.Addr, port int32) {
	switch s := sockaddr.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrFrom4(s.Addr), int32(s.Port)
	case *unix.SockaddrInet6:
		return WithScope(netip.AddrFrom16(s.Addr), s.ZoneId), int32(s.Port)
	}
	return netip.Addr{}, 0
}

// PendingError takes the error that a socket has been left with, such as a refused connection.
func PendingError(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}

// AwaitConnection waits for a connect(2) in progress, and returns false if the timeout passes.
func AwaitConnection(d *host.Descriptor, c host.Caller, timeout time.Duration) (bool, error) {
	events, err := d.Poll(c, unix.POLLOUT, timeout)
	if events == 0 || err != nil {
		return false, err
	}
	if err = PendingError(d.FD()); err == nil && events&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return err == nil, err
}
