package process

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// cStrings splits the first count strings off a block in which each ends with a zero.
func cStrings(t *vm.Thread, block heap.Ref, count int32) []string {
	return strings.SplitN(string(vm.Elements[byte](t, block)), "\x00", int(count)+1)[:count]
}

// start runs a program. On entry, an element of streams is the descriptor for that standard
// stream of the child, or -1 for a new pipe. On return it is the VM's end of the pipe, or -1.
//
//java:native java/lang/ProcessImpl.forkAndExec(I[B[B[BI[BI[B[IZ)I
func start(t *vm.Thread, _ heap.Ref, _ int32, _, program, argumentBlock heap.Ref, argumentCount int32,
	environmentBlock heap.Ref, environmentCount int32, directory, streams heap.Ref, mergeErrors bool,
) (int32, error) {
	h := t.VM().Host()
	c := command{
		host:        h,
		arguments:   append(cStrings(t, program, 1), cStrings(t, argumentBlock, argumentCount)...),
		attributes:  syscall.ProcAttr{Env: h.Environ()},
		streams:     [3]int32(vm.Elements[int32](t, streams)),
		mergeErrors: mergeErrors,
		inherited:   vm.State[inheritance](t.VM()),
	}
	if !environmentBlock.IsNull() {
		c.attributes.Env = cStrings(t, environmentBlock, environmentCount)
	}
	if !directory.IsNull() {
		c.attributes.Dir = cStrings(t, directory, 1)[0]
	}
	held := t.Hold(streams)
	pid, err := posix.Call(t, c.start)
	if err != nil {
		return 0, t.Throwf(vm.IOException, "Exec failed, error: %d (%s) ", int(posix.Errno(err)), posix.Message(err))
	}
	copy(vm.Elements[int32](t, held.Ref()), c.pipes[:])
	return int32(pid), nil
}

type command struct {
	host        *host.Host
	arguments   []string
	attributes  syscall.ProcAttr
	streams     [3]int32
	mergeErrors bool
	inherited   *inheritance
	pipes       [3]int32
}

// inheritance knows the descriptors that the process was started with, which alone lack
// close-on-exec. A child must not get them: it could keep a pipe or a lock open for ever.
type inheritance struct {
	once    sync.Once
	highest int
}

// closeInChild extends the descriptors of a ProcAttr, in which all ones means closed.
func (i *inheritance) closeInChild(files []uintptr) []uintptr {
	i.once.Do(func() {
		entries, _ := os.ReadDir("/proc/self/fd")
		for _, entry := range entries {
			fd, _ := strconv.Atoi(entry.Name())
			if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
				i.highest = max(i.highest, fd)
			}
		}
	})
	for len(files) <= i.highest {
		files = append(files, ^uintptr(0))
	}
	return files
}

func (c *command) start() (pid int, err error) {
	c.host.BeforeChild()
	var childs []uintptr
	c.pipes = [3]int32{-1, -1, -1}
	defer func() {
		for i, fd := range childs {
			_ = unix.Close(int(fd))
			if err != nil && c.pipes[i] != -1 {
				_ = c.host.CloseDescriptor(c.pipes[i])
			}
		}
	}()
	for i := range c.streams {
		fd, err := c.connect(i)
		if err != nil {
			return 0, err
		}
		childs = append(childs, uintptr(fd))
	}
	c.attributes.Files = c.inherited.closeInChild(slices.Clone(childs))
	if c.mergeErrors {
		c.attributes.Files[2] = childs[1]
	}
	return c.search()
}

// connect returns the child's end of one of its standard streams.
func (c *command) connect(stream int) (int, error) {
	if c.streams[stream] == -1 {
		kept := 0
		if stream == 0 {
			kept = 1
		}
		ours, childs, err := c.host.Pipe(kept)
		c.pipes[stream] = ours
		return childs, err
	}
	d, err := c.host.Acquire(c.streams[stream])
	if err != nil {
		return -1, err
	}
	defer d.Release()
	return d.ForChild()
}

// search looks for the program as execvp(3) does, on the VM's PATH rather than the child's.
func (c *command) search() (int, error) {
	program := c.arguments[0]
	if program == "" {
		return 0, unix.ENOENT
	}
	if strings.Contains(program, "/") {
		return c.execute(program)
	}
	searchPath, found := c.host.LookupEnv("PATH")
	if !found {
		searchPath = ":/bin:/usr/bin"
	}
	failure := unix.ENOENT
	for directory := range strings.SplitSeq(searchPath, ":") {
		path := cmp.Or(directory, ".") + "/" + program
		// Asking is far cheaper than forking, but only the child is in the right directory.
		if filepath.IsAbs(path) && unix.Access(path, unix.F_OK) == unix.ENOENT {
			continue
		}
		switch pid, err := c.execute(path); err {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.ESTALE, unix.ENODEV, unix.ETIMEDOUT:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// execute hands a script without a #! line to the shell.
func (c *command) execute(path string) (int, error) {
	pid, err := syscall.ForkExec(path, c.arguments, &c.attributes)
	if err == unix.ENOEXEC {
		const shell = "/bin/sh"
		return syscall.ForkExec(shell, append([]string{shell, path}, c.arguments[1:]...), &c.attributes)
	}
	return pid, err
}
