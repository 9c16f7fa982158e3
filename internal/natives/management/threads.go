package management

import (
	"slices"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/threaddump"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native sun/management/VMManagementImpl.getTotalThreadCount()J
func getTotalThreadCount(t *vm.Thread) int64 { return int64(t.ThreadCounts(false).Started) }

//java:native sun/management/VMManagementImpl.getLiveThreadCount()I
func getLiveThreadCount(t *vm.Thread) int32 { return int32(t.ThreadCounts(false).Live) }

//java:native sun/management/VMManagementImpl.getPeakThreadCount()I
func getPeakThreadCount(t *vm.Thread) int32 { return int32(t.ThreadCounts(false).Peak) }

//java:native sun/management/VMManagementImpl.getDaemonThreadCount()I
func getDaemonThreadCount(t *vm.Thread) int32 { return int32(t.ThreadCounts(false).Daemons) }

//java:static sun/management/ThreadImpl.resetPeakThreadCount0()V
func resetPeakThreadCount(t *vm.Thread) { t.ThreadCounts(true) }

//java:native sun/management/VMManagementImpl.isThreadContentionMonitoringEnabled()Z
func isContentionMonitored(t *vm.Thread) bool { return t.VM().TimesStalls() }

//java:static sun/management/ThreadImpl.setThreadContentionMonitoringEnabled0(Z)V
func setContentionMonitored(t *vm.Thread, on bool) { t.VM().TimeStalls(on) }

//java:static sun/management/ThreadImpl.resetContentionTimes0(J)V
func resetContentionTimes(t *vm.Thread, id int64) {
	t.StopTheWorld(func() {
		for other := range t.VM().Threads {
			if id == 0 || id == threaddump.ID(t, other) {
				other.Blocked.ResetTime()
				other.Waited.ResetTime()
			}
		}
	})
}

//java:native sun/management/VMManagementImpl.isThreadCpuTimeEnabled()Z
func isCPUTimeEnabled(t *vm.Thread) bool { return !stateOf(t).cpuTimeOff.Load() }

//java:static sun/management/ThreadImpl.setThreadCpuTimeEnabled0(Z)V
func setCPUTimeEnabled(t *vm.Thread, on bool) { stateOf(t).cpuTimeOff.Store(!on) }

//java:native sun/management/VMManagementImpl.isThreadAllocatedMemoryEnabled()Z
func isAllocationEnabled(t *vm.Thread) bool { return !stateOf(t).allocationOff.Load() }

//java:static sun/management/ThreadImpl.setThreadAllocatedMemoryEnabled0(Z)V
func setAllocationEnabled(t *vm.Thread, on bool) { stateOf(t).allocationOff.Store(!on) }

// measure returns a figure of the platform thread with each id, or -1 if there is none.
func measure(t *vm.Thread, figure func(*vm.Thread) int64, ids ...int64) []int64 {
	byID, figures := map[int64]*vm.Thread{}, make([]int64, len(ids))
	t.StopTheWorld(func() {
		for other := range t.VM().Threads {
			if !other.IsVirtual() && other.Status() != vm.StatusTerminated {
				byID[threaddump.ID(t, other)] = other
			}
		}
		for i, id := range ids {
			if figures[i] = -1; byID[id] != nil {
				figures[i] = figure(byID[id])
			}
		}
	})
	return figures
}

func measureInto(t *vm.Thread, figure func(*vm.Thread) int64, ids, results heap.Ref) {
	held := t.Hold(results)
	figures := measure(t, figure, slices.Clone(vm.Elements[int64](t, ids))...)
	copy(vm.Elements[int64](t, held.Ref()), figures)
}

func cpuTime(t *vm.Thread) int64   { return t.CPUTime().Nanoseconds() }
func allocated(t *vm.Thread) int64 { return int64(t.Block().Buffer.Allocated()) }

// getCPUTime serves for user time too: the two are not told apart. Id zero is the caller.
//
//java:static sun/management/ThreadImpl.getThreadTotalCpuTime0(J)J
//java:static sun/management/ThreadImpl.getThreadUserCpuTime0(J)J
func getCPUTime(t *vm.Thread, id int64) int64 {
	if id == 0 {
		return t.OwnCPUTime().Nanoseconds()
	}
	return measure(t, cpuTime, id)[0]
}

//java:static sun/management/ThreadImpl.getThreadTotalCpuTime1([J[J)V
//java:static sun/management/ThreadImpl.getThreadUserCpuTime1([J[J)V
func getCPUTimes(t *vm.Thread, ids, results heap.Ref) { measureInto(t, cpuTime, ids, results) }

//java:static sun/management/ThreadImpl.getThreadAllocatedMemory0(J)J
func getAllocation(t *vm.Thread, id int64) int64 {
	if id == 0 {
		return allocated(t)
	}
	return measure(t, allocated, id)[0]
}

//java:static sun/management/ThreadImpl.getThreadAllocatedMemory1([J[J)V
func getAllocations(t *vm.Thread, ids, results heap.Ref) { measureInto(t, allocated, ids, results) }

//java:static sun/management/ThreadImpl.getTotalThreadAllocatedMemory()J
func getTotalAllocation(t *vm.Thread) (total int64) {
	t.StopTheWorld(func() { total = int64(t.VM().AllocatedBytes()) })
	return total
}
