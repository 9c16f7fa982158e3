package process

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static java/lang/ProcessHandleImpl.getCurrentPid0()J
func currentPID() int64 { return int64(os.Getpid()) }

// awaitExit returns a child's exit code, or 128 plus the signal that ended it.
//
//java:static java/lang/ProcessHandleImpl.waitForProcessExit0(JZ)I
func awaitExit(t *vm.Thread, pid int64, reap bool) int32 {
	const notAChild, failed = -2, -1
	code, err := posix.Wait(t, func() (int32, error) { return awaitChild(t, int(pid), reap) })
	switch err {
	case nil:
		return code
	case unix.ECHILD:
		return notAChild
	case unix.ECANCELED:
		if reap {
			// The child outlives the VM, but must not stay a zombie of the Go program.
			go host.Restart(func() (int, error) { return unix.Wait4(int(pid), nil, 0, nil) }) //nolint:errcheck // nobody is left to tell
		}
	}
	return failed
}

// childSignal is a siginfo_t for SIGCHLD, whose fields x/sys hides.
type childSignal struct {
	_      [2]int32
	cause  int32
	_      int32
	pid    int32
	_      int32
	status int32
	_      [100]byte
}

func awaitChild(t *vm.Thread, pid int, reap bool) (code int32, err error) {
	h, caller := t.VM().Host(), posix.Uninterruptible(t)
	options := unix.WEXITED | unix.WNOHANG
	if !reap {
		options |= unix.WNOWAIT
	}
	hasExited := func() (bool, error) {
		var child childSignal
		err := posix.WithScratch(t, 1, func(address uintptr, signals []childSignal) unix.Errno {
			_, _, errno := unix.Syscall6(unix.SYS_WAITID, unix.P_PID, uintptr(pid), address, uintptr(options), 0, 0)
			child = signals[0]
			return errno
		})
		const exited = 1 // CLD_EXITED
		if code = child.status; child.cause != exited {
			code += 128
		}
		return child.pid != 0, err
	}
	if done, err := hasExited(); done || err != nil {
		return code, err
	}
	if fd, err := unix.PidfdOpen(pid, 0); err == nil {
		defer unix.Close(fd) //nolint:errcheck // it is only polled
		if _, err := h.Poll(caller, []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, host.Forever); err != nil {
			return 0, err
		}
	}
	err = h.Retry(caller, hasExited)
	return code, err
}

// startTime returns when a process began, or -1 if there is no such process.
//
//java:static java/lang/ProcessHandleImpl.isAlive0(J)J
func startTime(t *vm.Thread, pid int64) int64 {
	if p, found := statusOf(t, pid); found {
		return p.start
	}
	return -1
}

// The library identifies a process by its id and start time, where zero matches any.
func sameStart(a, b int64) bool { return a == b || a == 0 || b == 0 }

//java:static java/lang/ProcessHandleImpl.parent0(JJ)J
func parent(t *vm.Thread, pid, start int64) int64 {
	if p, found := statusOf(t, pid); found && sameStart(p.start, start) {
		return p.parent
	}
	return -1
}

//java:static java/lang/ProcessHandleImpl.destroy0(JJZ)Z
func destroy(t *vm.Thread, pid, start int64, forcibly bool) bool {
	signal := unix.SIGTERM
	if forcibly {
		signal = unix.SIGKILL
	}
	p, found := statusOf(t, pid)
	return found && sameStart(p.start, start) && unix.Kill(int(pid), signal) == nil
}

// children lists the children of a process, or every process for zero. It returns how many
// there are, and fills in as many as fit.
//
//java:static java/lang/ProcessHandleImpl.getProcessPids0(J[J[J[J)I
func children(t *vm.Thread, parent int64, pids, parents, starts heap.Ref) (int32, error) {
	columns := [...]vm.Handle{t.Hold(pids), t.Hold(parents), t.Hold(starts)}
	entries, err := posix.Call(t, func() ([]os.DirEntry, error) { return os.ReadDir("/proc") })
	if err != nil {
		return 0, posix.ThrowWithDetail(t, "java/lang/RuntimeException", err, "Unable to open /proc")
	}
	count := 0
	for _, entry := range entries {
		pid, err := strconv.ParseInt(entry.Name(), 10, 64)
		if err != nil {
			continue
		}
		p, found := statusOf(t, pid)
		if !found || parent != 0 && p.parent != parent {
			continue
		}
		for i, value := range [...]int64{pid, p.parent, p.start} {
			if column := columns[i].Ref(); !column.IsNull() && count < t.Length(column) {
				vm.Elements[int64](t, column)[count] = value
			}
		}
		count++
	}
	return int32(count), nil
}

//java:native java/lang/ProcessHandleImpl$Info.info0(J)V
func describe(t *vm.Thread, this heap.Ref, pid int64) error {
	info := t.Hold(this)
	p, found := statusOf(t, pid)
	if !found {
		return nil
	}
	vm.Set(t, info.Ref(), "startTime", p.start)
	vm.Set(t, info.Ref(), "totalTime", p.cpu.Nanoseconds())

	var d details
	t.Blocking(func() { d = readDetails(pid) })
	for _, field := range [...]struct{ name, value string }{{"user", d.user}, {"command", d.command}, {"commandLine", strings.Join(d.words, " ")}} {
		if field.value == "" {
			continue
		}
		if err := posix.SetField(t, info, field.name, field.value, posix.Decode); err != nil {
			return err
		}
	}
	if len(d.words) < 2 {
		return nil
	}
	return posix.SetField(t, info, "arguments", d.words[1:], posix.DecodeAll)
}
