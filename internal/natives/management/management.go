// Package management has the natives of java.management and jdk.management, apart from
// those about the operating system.
package management

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/lang"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

//java:unsupported sun/management/VMManagementImpl.getSafepointCount()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getTotalSafepointTime()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getSafepointSyncTime()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getTotalApplicationNonStoppedTime()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getLoadedClassSize()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getUnloadedClassSize()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getClassLoadingTime()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getMethodDataSize()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getInitializedClassCount()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getClassInitializationTime()J it is one of HotSpot's internal counters
//java:unsupported sun/management/VMManagementImpl.getClassVerificationTime()J it is one of HotSpot's internal counters
//java:unsupported sun/management/HotspotThread.getInternalThreadCount()I it is one of HotSpot's internal counters
//java:unsupported sun/management/HotspotThread.getInternalThreadTimes0([Ljava/lang/String;[J)I it is one of HotSpot's internal counters

// state is what the management interface keeps for one VM.
type state struct {
	cpuTimeOff, allocationOff atomic.Bool

	mu    sync.Mutex
	beans map[string]vm.Global // of pools and managers, by name
	peaks [poolCount]uint64    // of the pools outside the heap
	notifier
}

func stateOf(t *vm.Thread) *state { return vm.State[state](t.VM()) }

// getVersion returns the version of the interface that JDK 25's library was written for.
//
//java:static sun/management/VMManagementImpl.getVersion0()Ljava/lang/String;
func getVersion(t *vm.Thread) (heap.Ref, error) { return t.NewString("4.0") }

//java:static sun/management/VMManagementImpl.initOptionalSupportFields()V
func initOptionalSupportFields(t *vm.Thread) error {
	c, err := t.BootClass("sun/management/VMManagementImpl")
	if err != nil {
		return err
	}
	for _, feature := range []string{
		"compTimeMonitoring", "threadContentionMonitoring", "currentThreadCpuTime", "otherThreadCpuTime", "objectMonitorUsage",
		"synchronizerUsage", "threadAllocatedMemory", "gcNotification", "remoteDiagnosticCommands",
	} {
		vm.SetStatic(t, c, feature+"Support", true)
	}
	return nil
}

//java:native sun/management/VMManagementImpl.getTotalClassCount()J
func getTotalClassCount(t *vm.Thread) int64 { return t.VM().ClassCounts().Loaded }

//java:native sun/management/VMManagementImpl.getUnloadedClassCount()J
func getUnloadedClassCount(t *vm.Thread) int64 { return t.VM().ClassCounts().Unloaded }

//java:native sun/management/VMManagementImpl.getVerboseClass()Z
func getVerboseClass(t *vm.Thread) bool { return t.VM().Options().VerboseClass }

//java:native sun/management/VMManagementImpl.getVerboseGC()Z
func getVerboseGC(t *vm.Thread) bool { return t.VM().Options().VerboseGC }

//java:static sun/management/ClassLoadingImpl.setVerboseClass(Z)V
func setVerboseClass(t *vm.Thread, on bool) {
	t.StopTheWorld(func() { t.VM().Options().VerboseClass = on })
}

//java:native sun/management/MemoryImpl.setVerboseGC(Z)V
func setVerboseGC(t *vm.Thread, _ heap.Ref, on bool) {
	t.StopTheWorld(func() { t.VM().Options().VerboseGC = on })
}

//java:native sun/management/VMManagementImpl.getProcessId()I
func getProcessID() int32 { return int32(os.Getpid()) }

//java:native sun/management/VMManagementImpl.getVmArguments0()[Ljava/lang/String;
func getArguments(t *vm.Thread) (heap.Ref, error) { return t.NewStrings(t.VM().Options().Arguments) }

//java:native sun/management/VMManagementImpl.getStartupTime()J
func getStartupTime(t *vm.Thread) int64 { return t.VM().Started().UnixMilli() }

//java:native sun/management/VMManagementImpl.getUptime0()J
func getUptime(t *vm.Thread) int64 { return time.Since(t.VM().Started()).Milliseconds() }

//java:native sun/management/VMManagementImpl.getAvailableProcessors()I
func getAvailableProcessors(t *vm.Thread) int32 { return lang.AvailableProcessors(t) }

//java:native sun/management/VMManagementImpl.getTotalCompileTime()J
func getTotalCompileTime(t *vm.Thread) int64 { return t.VM().CompilationTime().Milliseconds() }

// newArray returns an array of a library class, whose elements come from a function that may move objects.
func newArray[T any](t *vm.Thread, class string, items []T, element func(T) (heap.Ref, error)) (heap.Ref, error) {
	c, err := t.BootClass(class)
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(c, len(items), func(i int) (heap.Ref, error) { return element(items[i]) })
}

// scope holds the objects that a native makes one after another. After a failure it makes no more.
type scope struct {
	t   *vm.Thread
	err error
}

func (s *scope) hold(produce func() (heap.Ref, error)) vm.Handle {
	var object heap.Ref
	if s.err == nil {
		object, s.err = produce()
	}
	if s.err != nil {
		object = 0
	}
	return s.t.Hold(object)
}

func (s *scope) text(text string) vm.Handle {
	return s.hold(func() (heap.Ref, error) { return s.t.NewString(text) })
}

func (s *scope) construct(class, descriptor string, args ...vm.Value) (heap.Ref, error) {
	if s.err != nil {
		return 0, s.err
	}
	return s.t.Construct(class, descriptor, args...)
}

func value(h vm.Handle) vm.Value { return vm.Object(h.Ref()) }
