package channels

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
)

// The library reads and writes struct sockaddr_in and sockaddr_in6 itself. See ip(7) and ipv6(7).

//java:static sun/nio/ch/NativeSocketAddress.AFINET()I
func familyIPv4() int32 { return unix.AF_INET }

//java:static sun/nio/ch/NativeSocketAddress.AFINET6()I
func familyIPv6() int32 { return unix.AF_INET6 }

//java:static sun/nio/ch/NativeSocketAddress.sizeofSockAddr4()I
func sizeOfSockaddr4() int32 { return unix.SizeofSockaddrInet4 }

//java:static sun/nio/ch/NativeSocketAddress.sizeofSockAddr6()I
func sizeOfSockaddr6() int32 { return unix.SizeofSockaddrInet6 }

//java:static sun/nio/ch/NativeSocketAddress.sizeofFamily()I
func sizeOfFamily() int32 { return 2 }

//java:static sun/nio/ch/NativeSocketAddress.offsetFamily()I
func offsetOfFamily() int32 { return 0 }

//java:static sun/nio/ch/NativeSocketAddress.offsetSin4Port()I
//java:static sun/nio/ch/NativeSocketAddress.offsetSin6Port()I
func offsetOfPort() int32 { return 2 }

//java:static sun/nio/ch/NativeSocketAddress.offsetSin4Addr()I
func offsetOfAddress4() int32 { return 4 }

//java:static sun/nio/ch/NativeSocketAddress.offsetSin6FlowInfo()I
func offsetOfFlow() int32 { return 4 }

//java:static sun/nio/ch/NativeSocketAddress.offsetSin6Addr()I
func offsetOfAddress6() int32 { return 8 }

//java:static sun/nio/ch/NativeSocketAddress.offsetSin6ScopeId()I
func offsetOfScope() int32 { return 24 }

// storeSockaddr writes a socket address where the library keeps room for a sockaddr_in6.
func storeSockaddr(address int64, sockaddr unix.Sockaddr) {
	port := 0
	switch s := sockaddr.(type) {
	case *unix.SockaddrInet4:
		*region.Absolute[unix.RawSockaddrInet4](uintptr(address)) = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: s.Addr}
		port = s.Port
	case *unix.SockaddrInet6:
		*region.Absolute[unix.RawSockaddrInet6](uintptr(address)) = unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: s.Addr, Scope_id: s.ZoneId}
		port = s.Port
	}
	binary.BigEndian.PutUint16(posix.Bytes(address, sizeOfSockaddr4())[offsetOfPort():], uint16(port))
}
