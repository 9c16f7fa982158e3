// Package attach is both ends of the Attach API, with which a process loads an agent into a
// running VM. Mocking libraries do that to their own.
//
// A tool makes a file named .attach_pidN and sends SIGQUIT. The VM then listens on the socket
// /tmp/.java_pidN, for its own user only, and answers one request on each connection.
package attach

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

const socketFlags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK

// listener is a VM's end.
type listener struct {
	removeAtEnd sync.Once
	listening   bool
	socket      int32
}

// Answer starts listening if a tool is waiting for that, and reports whether it was. One goroutine calls it, for each SIGQUIT.
func Answer(machine *vm.VM) bool {
	pid, l := strconv.Itoa(os.Getpid()), vm.State[listener](machine)
	if machine.Options().DisableAttach || !isOwnFile(".attach_pid"+pid) && !isOwnFile("/tmp/.attach_pid"+pid) {
		return false
	}
	path := "/tmp/.java_pid" + pid
	if l.listening && isOwnFile(path) {
		return true
	}
	// Cleaners of /tmp remove the sockets of long runs.
	if l.listening {
		_ = machine.Host().CloseDescriptor(l.socket)
	}
	fd, err := listen(path)
	if l.listening = err == nil; err != nil {
		machine.Printf(2, "cortado: a tool cannot attach: listen on %s: %v\n", path, err)
		return true
	}
	l.socket = machine.Host().Adopt(fd, host.Blocking)
	l.removeAtEnd.Do(func() { machine.AtEnd(func(*vm.Thread) { _ = os.Remove(path) }) })
	go serve(machine, l.socket)
	return true
}

func isTrusted(uid uint32) bool { return uid == 0 || int(uid) == os.Geteuid() }

func isOwnFile(path string) bool {
	var status unix.Stat_t
	return unix.Lstat(path, &status) == nil && isTrusted(status.Uid)
}

// listen makes a socket that appears at its path only when it is private and ready.
func listen(path string) (int, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|socketFlags, 0)
	if err != nil {
		return 0, err
	}
	unfinished := path + ".tmp"
	_ = os.Remove(unfinished) // an earlier process's, if any
	const backlog = 5
	if err = unix.Bind(fd, &unix.SockaddrUnix{Name: unfinished}); err != nil {
		return 0, errors.Join(err, unix.Close(fd))
	}
	if err = errors.Join(os.Chmod(unfinished, 0o600), os.Chown(unfinished, -1, os.Getegid()), unix.Listen(fd, backlog)); err == nil {
		err = os.Rename(unfinished, path)
	}
	if err != nil {
		return 0, errors.Join(err, os.Remove(unfinished), unix.Close(fd))
	}
	return fd, nil
}

// serve takes connections until the VM ends or closes the socket.
func serve(machine *vm.VM, socket int32) {
	h, caller := machine.Host(), host.Caller{Done: machine.Done()}
	for {
		listening, err := h.Acquire(socket)
		if err != nil {
			return
		}
		fd, err := listening.Input(caller, func(fd int) (int, error) {
			accepted, _, err := unix.Accept4(fd, socketFlags)
			return accepted, err
		})
		if listening.Release(); err != nil {
			return
		}
		number := h.Adopt(fd, host.Blocking)
		// A tool that says nothing must not keep the others waiting.
		go func() {
			if d, err := h.Acquire(number); err == nil {
				converse(machine, connection{d, caller})
				d.Release()
			}
			_ = h.CloseDescriptor(number)
		}()
	}
}

type connection struct {
	descriptor *host.Descriptor
	caller     host.Caller
}

func (c connection) Read(buffer []byte) (int, error) {
	n, err := c.descriptor.Read(c.caller, buffer)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

func converse(machine *vm.VM, c connection) {
	peer, err := unix.GetsockoptUcred(c.descriptor.FD(), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || !isTrusted(peer.Uid) {
		return
	}
	status, text := 0, ""
	r, err := readRequest(c)
	if err == nil {
		text, err = r.answer(machine)
	}
	if errors.Is(err, errVersion) {
		status = badVersion
	} else if err != nil {
		status, text = -1, err.Error()
	}
	_, _ = c.descriptor.Write(c.caller, fmt.Appendf(nil, "%d\n%s", status, text)) // the tool may have gone
}

// request is version 1 of the protocol, which tools fall back on.
type request struct {
	operation string
	arguments [3]string
}

const (
	badVersion     = 101
	longestRequest = 1 << 20
)

var errVersion = errors.New("unknown version of the protocol")

// readRequest reads the version, the operation and its arguments, each ended by a zero.
func readRequest(from io.Reader) (r request, err error) {
	reader, version := bufio.NewReader(io.LimitReader(from, longestRequest)), ""
	for _, word := range []*string{&version, &r.operation, &r.arguments[0], &r.arguments[1], &r.arguments[2]} {
		text, err := reader.ReadString(0)
		if err != nil {
			return r, fmt.Errorf("the request is cut short or longer than %d bytes: %w", longestRequest, err)
		}
		if *word = strings.TrimSuffix(text, "\x00"); version != "1" {
			return r, errVersion
		}
	}
	return r, nil
}
