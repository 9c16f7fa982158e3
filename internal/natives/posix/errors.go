package posix

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/vm"
)

// SocketException is the class of most failures of the network.
const SocketException = "java/net/SocketException"

// Errno returns the system's number for an error, or EIO if it has none.
func Errno(err error) unix.Errno {
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return unix.EIO
}

// Code is [Errno] for natives that return it, and is zero for nil.
func Code(err error) int32 {
	if err == nil {
		return 0
	}
	return int32(Errno(err))
}

// Failure returns the result of a raw system call as an error, which is nil for zero.
func Failure(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// Message returns what strerror(3) says of a system error, and the text of any other.
func Message(err error) string {
	errno, ok := errors.AsType[unix.Errno](err)
	if !ok {
		return err.Error()
	}
	// Go has glibc's sentences, with a small first letter.
	text := errno.Error()
	if strings.HasPrefix(text, "errno ") {
		return "Unknown error " + strconv.Itoa(int(errno))
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Throw turns a failure into an exception of a class. It returns nil for nil.
func Throw(t *vm.Thread, class string, err error) error {
	if err == nil {
		return nil
	}
	return t.Throw(class, Message(err))
}

// ThrowIO is [Throw] for IOException.
func ThrowIO(t *vm.Thread, err error) error { return Throw(t, vm.IOException, err) }

// ThrowWithDetail is [Throw], with the step that failed in brackets.
func ThrowWithDetail(t *vm.Thread, class string, err error, detail string) error {
	if err == nil {
		return nil
	}
	return t.Throw(class, Message(err)+" ("+detail+")")
}

// ThrowSocket is [Throw] for the subclass of IOException that suits a socket's failure.
func ThrowSocket(t *vm.Thread, err error) error {
	class := SocketException
	switch err {
	case unix.EPROTO:
		class = "java/net/ProtocolException"
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		class = "java/net/ConnectException"
	case unix.EHOSTUNREACH:
		class = "java/net/NoRouteToHostException"
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		class = "java/net/BindException"
	}
	return Throw(t, class, err)
}
