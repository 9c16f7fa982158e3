package channels

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// x/sys spells an abstract name, and the lack of a name, with a leading "@". Java has only paths.

func localSockaddr(t *vm.Thread, path heap.Ref) (unix.Sockaddr, error) {
	name := string(vm.Elements[byte](t, path))
	if len(name)+1 >= len(unix.RawSockaddrUnix{}.Path) {
		return nil, t.Throw(posix.SocketException, "Unix domain path too long")
	}
	if strings.HasPrefix(name, "@") {
		name = "./" + name
	}
	return &unix.SockaddrUnix{Name: name}, nil
}

func newPath(t *vm.Thread, sockaddr unix.Sockaddr) (heap.Ref, error) {
	if local, ok := sockaddr.(*unix.SockaddrUnix); ok && !strings.HasPrefix(local.Name, "@") {
		return posix.NewBytes(t, local.Name)
	}
	return posix.NewBytes(t, "")
}

//java:static sun/nio/ch/UnixDomainSockets.socket0()I
func newLocalSocket(t *vm.Thread) (int32, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|socketFlags, 0)
	if err != nil {
		return 0, posix.ThrowSocket(t, err)
	}
	return t.VM().Host().Adopt(fd, host.Blocking), nil
}

//java:static sun/nio/ch/UnixDomainSockets.bind0(Ljava/io/FileDescriptor;[B)V
func bindLocal(t *vm.Thread, socket, path heap.Ref) error {
	sockaddr, err := localSockaddr(t, path)
	if err != nil {
		return err
	}
	return control(t, socket, func(fd int) error { return unix.Bind(fd, sockaddr) })
}

//java:static sun/nio/ch/UnixDomainSockets.connect0(Ljava/io/FileDescriptor;[B)I
func connectLocal(t *vm.Thread, socket, path heap.Ref) (int32, error) {
	sockaddr, err := localSockaddr(t, path)
	if err != nil {
		return 0, err
	}
	return connectTo(t, socket, sockaddr)
}

//java:static sun/nio/ch/UnixDomainSockets.accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)I
func acceptLocal(t *vm.Thread, listener, socket, peers heap.Ref) (int32, error) {
	return acceptFrom(t, listener, socket, peers, func(peer unix.Sockaddr) (heap.Ref, error) { return newPath(t, peer) })
}

//java:static sun/nio/ch/UnixDomainSockets.localAddress0(Ljava/io/FileDescriptor;)[B
func localPath(t *vm.Thread, socket heap.Ref) (heap.Ref, error) {
	sockaddr, err := nameOf(t, socket, unix.Getsockname)
	if err != nil {
		return 0, err
	}
	return newPath(t, sockaddr)
}
