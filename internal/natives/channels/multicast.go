package channels

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// The IOStatus that says that the system cannot filter by source.
const noSourceFilters = posix.Unavailable

// changeMembership sets an option whose value is a structure.
func changeMembership(t *vm.Thread, socket heap.Ref, level, name int, request []byte) (int32, error) {
	err := posix.Control(t, posix.Number(t, socket), func(fd int) error { return unix.SetsockoptString(fd, level, name, string(request)) })
	if err == unix.ENOPROTOOPT || err == unix.EOPNOTSUPP {
		return noSourceFilters, nil
	}
	return 0, posix.Throw(t, posix.SocketException, err)
}

func choose(first bool, a, b int) int {
	if first {
		return a
	}
	return b
}

// request4 returns a struct ip_mreq or, with a source, ip_mreq_source.
func request4(addresses ...int32) (request []byte) {
	for _, address := range addresses {
		request = binary.BigEndian.AppendUint32(request, uint32(address))
	}
	return request
}

// sourceRequest6 returns a struct group_source_req: an index, and two sockaddr_storage.
func sourceRequest6(t *vm.Thread, index int32, group, source heap.Ref) []byte {
	const groupAt, storageSize = 8, 128
	request := make([]byte, groupAt+2*storageSize)
	binary.NativeEndian.PutUint32(request, uint32(index))
	for i, address := range [...]heap.Ref{group, source} {
		sockaddr := request[groupAt+i*storageSize:]
		binary.NativeEndian.PutUint16(sockaddr, unix.AF_INET6)
		copy(sockaddr[offsetOfAddress6():], vm.Elements[byte](t, address))
	}
	return request
}

//java:static sun/nio/ch/Net.joinOrDrop4(ZLjava/io/FileDescriptor;III)I
func joinOrDrop4(t *vm.Thread, join bool, socket heap.Ref, group, local, source int32) (int32, error) {
	if source == 0 {
		return changeMembership(t, socket, unix.IPPROTO_IP, choose(join, unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP), request4(group, local))
	}
	name := choose(join, unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP)
	return changeMembership(t, socket, unix.IPPROTO_IP, name, request4(group, local, source))
}

//java:static sun/nio/ch/Net.blockOrUnblock4(ZLjava/io/FileDescriptor;III)I
func blockOrUnblock4(t *vm.Thread, block bool, socket heap.Ref, group, local, source int32) (int32, error) {
	return changeMembership(t, socket, unix.IPPROTO_IP, choose(block, unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE), request4(group, local, source))
}

//java:static sun/nio/ch/Net.joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)I
func joinOrDrop6(t *vm.Thread, join bool, socket, group heap.Ref, index int32, source heap.Ref) (int32, error) {
	if source.IsNull() {
		request := binary.NativeEndian.AppendUint32(slices.Clone(vm.Elements[byte](t, group)), uint32(index)) // struct ipv6_mreq
		return changeMembership(t, socket, unix.IPPROTO_IPV6, choose(join, unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP), request)
	}
	name := choose(join, unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP)
	return changeMembership(t, socket, unix.IPPROTO_IPV6, name, sourceRequest6(t, index, group, source))
}

//java:static sun/nio/ch/Net.blockOrUnblock6(ZLjava/io/FileDescriptor;[BI[B)I
func blockOrUnblock6(t *vm.Thread, block bool, socket, group heap.Ref, index int32, source heap.Ref) (int32, error) {
	name := choose(block, unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE)
	return changeMembership(t, socket, unix.IPPROTO_IPV6, name, sourceRequest6(t, index, group, source))
}

//java:static sun/nio/ch/Net.setInterface4(Ljava/io/FileDescriptor;I)V
func setInterface4(t *vm.Thread, socket heap.Ref, address int32) error {
	return control(t, socket, func(fd int) error {
		return unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, posix.IPv4(address))
	})
}

//java:static sun/nio/ch/Net.getInterface4(Ljava/io/FileDescriptor;)I
func interface4(t *vm.Thread, socket heap.Ref) (int32, error) {
	address, err := posix.Query(t, posix.Number(t, socket), func(fd int) ([4]byte, error) {
		return unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
	})
	return int32(binary.BigEndian.Uint32(address[:])), posix.ThrowSocket(t, err)
}

//java:static sun/nio/ch/Net.setInterface6(Ljava/io/FileDescriptor;I)V
func setInterface6(t *vm.Thread, socket heap.Ref, index int32) error {
	return setOption(t, socket, false, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, index, true)
}

//java:static sun/nio/ch/Net.getInterface6(Ljava/io/FileDescriptor;)I
func interface6(t *vm.Thread, socket heap.Ref) (int32, error) {
	return getOption(t, socket, false, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
}
