package host

import (
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/region"
)

// MachineMemory returns the machine's memory in bytes, or the container's limit if lower.
func MachineMemory() uint64 {
	info := systemInfo()
	return containerMemory(os.DirFS("/"), info.Totalram*uint64(info.Unit))
}

func systemInfo() (info unix.Sysinfo_t) {
	_ = unix.Sysinfo(&info) // fails only for a bad pointer
	return info
}

func softLimit(resource int) uint64 {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY}
	_ = unix.Getrlimit(resource, &limit) // fails only for a bad pointer
	return limit.Cur
}

// CheckDescriptors fails if `ulimit -n` leaves too few to start with. A command calls it before it
// opens a file, which has Go take two for its poller, or end the process.
func CheckDescriptors() error {
	const needed, surelyEnough = 4, 256
	limit, free := softLimit(unix.RLIMIT_NOFILE), 0
	if limit >= surelyEnough {
		return nil
	}
	for fd := range uintptr(limit) {
		if _, err := unix.FcntlInt(fd, unix.F_GETFD, 0); err != nil {
			free++
		}
	}
	if free < needed {
		return fmt.Errorf("%d more file descriptors are needed than the limit on open files (ulimit -n) allows", needed-free)
	}
	return nil
}

func containerMemory(root fs.FS, limit uint64) uint64 {
	for group := range controlGroups(root, "memory") {
		file := "memory.limit_in_bytes"
		if group.unified {
			file = "memory.max"
		}
		if n, ok := group.number(file); ok {
			limit = min(limit, n)
		}
	}
	return limit
}

// containerTasks returns how many more threads and processes the control groups allow.
func containerTasks(root fs.FS) uint64 {
	spare := uint64(math.MaxUint64)
	for group := range controlGroups(root, "pids") {
		if limit, ok := group.number("pids.max"); ok {
			used, _ := group.number("pids.current")
			spare = min(spare, limit-min(limit, used))
		}
	}
	return spare
}

type controlGroup struct {
	root    fs.FS
	folder  string
	unified bool
}

func (g controlGroup) number(file string) (n uint64, ok bool) {
	text, _ := fs.ReadFile(g.root, path.Join(g.folder, file))
	n, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64)
	return n, err == nil
}

// controlGroups yields the process's group and its ancestors, in either version of the hierarchy; see cgroups(7).
func controlGroups(root fs.FS, controller string) iter.Seq[controlGroup] {
	return func(yield func(controlGroup) bool) {
		groups, _ := fs.ReadFile(root, "proc/self/cgroup") // absent without control groups
		for line := range strings.Lines(string(groups)) {
			_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
			controllers, group, _ := strings.Cut(line, ":")
			mount := "sys/fs/cgroup"
			if slices.Contains(strings.Split(controllers, ","), controller) {
				mount += "/" + controller
			} else if controllers != "" {
				continue
			}
			for group = path.Join("/", group); ; group = path.Dir(group) {
				if !yield(controlGroup{root, path.Join(mount, group), controllers == ""}) {
					return
				}
				if group == "/" {
					break
				}
			}
		}
	}
}

// spareThreads returns how many more OS threads the process may have, up to enough, and what stops it there.
func spareThreads(enough uint64) (spare uint64, limit string) {
	// A thread that the C library starts has a stack of `ulimit -s`, and may get an arena of malloc's.
	const largestStack, arena = 1 << 30, 64 << 20
	stack := softLimit(unix.RLIMIT_STACK)
	if stack > largestStack {
		stack = 8 << 20
	}
	spare = enough
	for _, each := range [...]struct {
		spare uint64
		limit string
	}{
		{userTasks(enough), "the user's processes (ulimit -u)"},
		{containerTasks(os.DirFS("/")), "the container's processes (pids.max)"},
		{region.Room() / (stack + arena), "address space (ulimit -v)"},
	} {
		if each.spare < spare {
			spare, limit = each.spare, each.limit
		}
	}
	return spare, limit
}

// userTasks returns how many more threads and processes `ulimit -u` allows, up to enough.
func userTasks(enough uint64) uint64 {
	limit, user := softLimit(unix.RLIMIT_NPROC), os.Getuid()
	if user == 0 || limit >= uint64(systemInfo().Procs)+enough {
		return enough
	}
	processes, _ := os.ReadDir("/proc")
	for _, process := range processes {
		// The folder of a process's threads has a link for each, beside "." and "..".
		var tasks unix.Stat_t
		name := process.Name()
		if name[0] <= '9' && unix.Stat("/proc/"+name+"/task", &tasks) == nil && int(tasks.Uid) == user {
			limit -= min(limit, max(tasks.Nlink, 3)-2)
		}
	}
	return min(limit, enough)
}
