package heap

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/region"
)

// DefaultMax returns a percentage of [MachineMemory], as a maximum heap. As in HotSpot, a
// small machine gives more: 128 MB, or half of what it has if that is less.
func DefaultMax(percent float64) uint64 {
	return min(shareOf(MachineMemory(), percent), largestAddressable())
}

// largestAddressable returns a maximum heap that suits the limit of `ulimit -v`. A heap
// reserves up to four times its size, beside the VM's other regions and Go's own.
func largestAddressable() uint64 {
	const others, least = 5 * gb, 32 * mb
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY}
	_ = unix.Getrlimit(unix.RLIMIT_AS, &limit) // fails only for a bad pointer
	return max((max(limit.Cur, others)-others)/4, least)
}

func shareOf(memory uint64, percent float64) uint64 {
	share := max(uint64(float64(memory)*percent/100), min(memory/2, 128*mb))
	return min(region.AlignUp(share, region.HugePageSize), LargestMax)
}

// MachineMemory returns the machine's memory in bytes, or the container's limit if lower.
func MachineMemory() uint64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only for a bad pointer
	return containerLimit(os.DirFS("/"), info.Totalram*uint64(info.Unit))
}

// containerLimit lowers limit to that of the process's control group and its ancestors,
// in either version of the hierarchy; see cgroups(7).
func containerLimit(root fs.FS, limit uint64) uint64 {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // absent without control groups
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			if n, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, n)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}
