package host

import (
	"math"
	"testing"
	"testing/fstest"
)

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func TestContainerMemory(t *testing.T) {
	const gb = 1 << 30
	for want, root := range map[uint64]fstest.MapFS{
		8 * gb: {},
		gb: {
			"proc/self/cgroup":             file("0::/a/b\n"),
			"sys/fs/cgroup/a/b/memory.max": file("max\n"),
			"sys/fs/cgroup/a/memory.max":   file("1073741824\n"),
		},
		2 * gb: {
			"proc/self/cgroup":                           file("5:cpu,cpuacct:/x\n4:memory:/docker/x\n"),
			"sys/fs/cgroup/memory/memory.limit_in_bytes": file("2147483648\n"),
		},
	} {
		if got := containerMemory(root, 8*gb); got != want {
			t.Errorf("limit is %d, want %d", got, want)
		}
	}
}

func TestContainerTasks(t *testing.T) {
	for want, root := range map[uint64]fstest.MapFS{
		math.MaxUint64: {"proc/self/cgroup": file("0::/\n"), "sys/fs/cgroup/pids.max": file("max\n")},
		10: {
			"proc/self/cgroup":               file("0::/a/b\n"),
			"sys/fs/cgroup/a/b/pids.max":     file("50\n"),
			"sys/fs/cgroup/a/b/pids.current": file("5\n"),
			"sys/fs/cgroup/a/pids.max":       file("100\n"),
			"sys/fs/cgroup/a/pids.current":   file("90\n"),
		},
		0: {
			"proc/self/cgroup":                file("8:pids:/docker/x\n"),
			"sys/fs/cgroup/pids/pids.max":     file("4\n"),
			"sys/fs/cgroup/pids/pids.current": file("6\n"),
		},
	} {
		if got := containerTasks(root); got != want {
			t.Errorf("%d tasks are left, want %d", got, want)
		}
	}
}
