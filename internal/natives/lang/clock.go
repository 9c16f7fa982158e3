package lang

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static java/lang/System.currentTimeMillis()J
func currentTimeMillis(t *vm.Thread) int64 { return readClock(t, unix.CLOCK_REALTIME).Milliseconds() }

//java:static java/lang/System.nanoTime()J
func nanoTime(t *vm.Thread) int64 {
	return int64(readClock(t, unix.CLOCK_MONOTONIC) + abi.NanoTimeOrigin)
}

// nanoTimeAdjustment returns the nanoseconds since a second of the epoch, or -1 if that
// is too far away for them to fit.
//
//java:static jdk/internal/misc/VM.getNanoTimeAdjustment(J)J
func nanoTimeAdjustment(t *vm.Thread, offset int64) int64 {
	const reach = 1 << 32
	now := readClock(t, unix.CLOCK_REALTIME)
	seconds := int64(now/time.Second) - offset
	if seconds >= reach || seconds <= -reach {
		return -1
	}
	return seconds*int64(time.Second) + int64(now%time.Second)
}

type clockState struct{ readings atomic.Uint64 }

// readClock makes a system call. Once those have cost as much as finding the kernel's faster
// function does, it gives that to the intrinsics, which then answer by themselves.
func readClock(t *vm.Thread, clock int32) time.Duration {
	const worthFinding = 256
	if vm.State[clockState](t.VM()).readings.Add(1) == worthFinding {
		atomic.StoreUintptr(region.At[uintptr](t.VM().Space(), abi.Offset(abi.ClockFunction)), host.ClockFunction())
	}
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // these clocks cannot fail
	return time.Duration(now.Nano())
}
