package system

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/vm"
)

// memoryFigure returns one of the machine's figures in bytes.
func memoryFigure(pick func(*unix.Sysinfo_t) uint64) int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // it fails only for a bad address
	return int64(pick(&info)) * int64(info.Unit)
}

//java:native com/sun/management/internal/OperatingSystemImpl.getTotalMemorySize0()J
//java:static jdk/internal/platform/CgroupMetrics.getTotalMemorySize0()J
func totalMemory() int64 { return memoryFigure(func(i *unix.Sysinfo_t) uint64 { return i.Totalram }) }

//java:native com/sun/management/internal/OperatingSystemImpl.getFreeMemorySize0()J
func freeMemory() int64 { return memoryFigure(func(i *unix.Sysinfo_t) uint64 { return i.Freeram }) }

//java:native com/sun/management/internal/OperatingSystemImpl.getTotalSwapSpaceSize0()J
//java:static jdk/internal/platform/CgroupMetrics.getTotalSwapSize0()J
func totalSwap() int64 { return memoryFigure(func(i *unix.Sysinfo_t) uint64 { return i.Totalswap }) }

//java:native com/sun/management/internal/OperatingSystemImpl.getFreeSwapSpaceSize0()J
func freeSwap() int64 { return memoryFigure(func(i *unix.Sysinfo_t) uint64 { return i.Freeswap }) }

// The figures below are -1 where the system does not give them, as the beans specify.

//java:native com/sun/management/internal/OperatingSystemImpl.getCommittedVirtualMemorySize0()J
func virtualMemory() int64 {
	content, _ := os.ReadFile("/proc/self/statm")
	var pages int64
	if _, err := fmt.Sscan(string(content), &pages); err != nil {
		return -1
	}
	return pages * int64(os.Getpagesize())
}

//java:native com/sun/management/internal/OperatingSystemImpl.getMaxFileDescriptorCount0()J
func descriptorLimit() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil {
		return -1
	}
	return int64(limit.Cur)
}

//java:native com/sun/management/internal/OperatingSystemImpl.getOpenFileDescriptorCount0()J
func openDescriptors() int64 {
	entries, _ := os.ReadDir("/proc/self/fd")
	return int64(len(entries)) - 1 // for the one that read them
}

//java:native com/sun/management/internal/OperatingSystemImpl.getProcessCpuTime0()J
func processTime() int64 {
	var used unix.Timespec
	if unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) != nil {
		return -1
	}
	return used.Nano()
}

// cpuTime is nanoseconds since the machine started.
type cpuTime struct{ busy, total int64 }

// readCPUTimes returns the times of the whole machine as "cpu", and of each processor that is
// online as "cpu0" and so on. See proc_stat(5).
func readCPUTimes() map[string]cpuTime {
	const tick, idle, waiting, firstGuest = 10 * time.Millisecond, 3, 4, 8
	content, _ := os.ReadFile("/proc/stat")
	times := map[string]cpuTime{}
	for line := range strings.Lines(string(content)) {
		if !strings.HasPrefix(line, "cpu") {
			continue
		}
		fields := strings.Fields(line)
		var sum cpuTime
		for i, field := range fields[1:min(len(fields), 1+firstGuest)] {
			ticks, _ := strconv.ParseInt(field, 10, 64)
			if sum.total += ticks * int64(tick); i != idle && i != waiting {
				sum.busy += ticks * int64(tick)
			}
		}
		times[fields[0]] = sum
	}
	return times
}

// loadHistory has the times at which each load was last asked for.
type loadHistory struct {
	mu       sync.Mutex
	previous map[string]cpuTime
}

// loadSince returns the busy share of the time since the last call with the same name.
func loadSince(t *vm.Thread, name string, now cpuTime) float64 {
	if now.total == 0 {
		return -1
	}
	history := vm.State[loadHistory](t.VM())
	history.mu.Lock()
	defer history.mu.Unlock()
	if history.previous == nil {
		history.previous = map[string]cpuTime{}
	}
	before := history.previous[name]
	if history.previous[name] = now; now.total <= before.total {
		return 0
	}
	return min(max(float64(now.busy-before.busy)/float64(now.total-before.total), 0), 1)
}

//java:native com/sun/management/internal/OperatingSystemImpl.getCpuLoad0()D
func machineLoad(t *vm.Thread) float64 { return loadSince(t, "cpu", readCPUTimes()["cpu"]) }

//java:native com/sun/management/internal/OperatingSystemImpl.getSingleCpuLoad0(I)D
func processorLoad(t *vm.Thread, _ heap.Ref, processor int32) float64 {
	name := "cpu" + strconv.Itoa(int(processor))
	return loadSince(t, name, readCPUTimes()[name])
}

//java:native com/sun/management/internal/OperatingSystemImpl.getProcessCpuLoad0()D
func processLoad(t *vm.Thread) float64 {
	return loadSince(t, "process", cpuTime{busy: processTime(), total: readCPUTimes()["cpu"].total})
}

//java:native com/sun/management/internal/OperatingSystemImpl.getHostTotalCpuTicks0()J
func machineTime() int64 { return cmp.Or(readCPUTimes()["cpu"].total, -1) }

//java:native com/sun/management/internal/OperatingSystemImpl.getHostOnlineCpuCount0()I
func onlineProcessors() int32 { return int32(len(readCPUTimes())) - 1 }

//java:native com/sun/management/internal/OperatingSystemImpl.getHostConfiguredCpuCount0()I
func configuredProcessors() int32 {
	processors, _ := filepath.Glob("/sys/devices/system/cpu/cpu[0-9]*")
	return max(int32(len(processors)), onlineProcessors())
}

// The library reads control groups itself, and Cortado always heeds their limits.
//
//java:static jdk/internal/platform/CgroupMetrics.isUseContainerSupport()Z
func heedsContainers() bool { return true }

// isContainerized looks for what container engines do: they mount control groups read-only,
// or set a limit.
//
//java:static jdk/internal/platform/CgroupMetrics.isContainerized0()Z
func isContainerized() bool {
	var groups unix.Statfs_t
	if unix.Statfs("/sys/fs/cgroup", &groups) != nil {
		return false
	}
	quota, err := os.ReadFile("/sys/fs/cgroup/cpu.max")
	return groups.Flags&unix.ST_RDONLY != 0 || err == nil && !bytes.HasPrefix(quota, []byte("max")) ||
		int64(host.MachineMemory()) < totalMemory()
}
