package vm

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"golang.org/x/sys/unix"
)

// Threads sample themselves where they are in Go anyway, so generated code is the same
// with a profiler and without.
type samplers struct {
	time   atomic.Pointer[TimeSampler]
	memory atomic.Pointer[MemorySampler]
	tied   atomic.Int32 // threads
}

// TimeSampler is told where threads spend processor time. A thread looks at the clock as
// it leaves generated code, which fuel makes it do every few microseconds, and as it goes back.
type TimeSampler struct {
	Period time.Duration
	// Sample must move no objects. The time was spent in the thread's innermost frame, or
	// else above it: in a native method, or in the VM on the named activity.
	Sample func(t *Thread, spent time.Duration, native *Method, activity string)
}

// MemorySampler is told of some allocations: each byte has the same chance to be picked.
type MemorySampler struct {
	Period uint64 // the mean distance between picked bytes
	// Sample must move no objects. An array does not have its length yet.
	Sample func(t *Thread, object heap.Ref, size uint64)
}

// SampleTime puts one sampler in place of another, and reports whether that was in use. Nil is none.
func (vm *VM) SampleTime(old, next *TimeSampler) bool { return vm.tools.time.CompareAndSwap(old, next) }

// SampleMemory is [VM.SampleTime] for allocations.
func (vm *VM) SampleMemory(old, next *MemorySampler) bool {
	return vm.tools.memory.CompareAndSwap(old, next)
}

// threadSamples is a thread's progress towards its next samples.
type threadSamples struct {
	time *TimeSampler
	tied bool
	mark time.Duration // the kernel thread's clock, when it was last read
	owed time.Duration // processor time that is in no sample yet
	due  time.Duration // the uptime before which owed cannot reach a period

	memory     *MemorySampler
	pickedByte uint64 // counted as the buffer's Allocated is
	// The allocation buffer is cut short at the picked byte, so that generated code leaves
	// for Go there. hidden is how much lies beyond its end, while that is cutAt.
	cutAt, hidden uint64
}

// serveSampled is a service between two looks at the clock.
func (t *Thread) serveSampled() (result uint64, err error) {
	service, callee := t.block.Service, t.block.Callee
	var activity string
	switch service {
	case abi.ServiceNative:
		t.sampleTime(nil, "")
		if result, err = t.callNative(); err == nil {
			t.sampleTime(t.vm.area.MethodOfCells(callee), "")
		}
		return result, err
	case abi.ServicePoll: // the thread is stopped until the service has run
	case abi.ServicePrepare:
		activity = "compiling"
	case abi.ServiceLink:
		activity = "linking"
	case abi.ServiceNew, abi.ServiceNewArray, abi.ServiceNewMultiArray:
		activity = "allocating and collecting"
	case abi.ServiceMonitorEnter, abi.ServiceMonitorExit, abi.ServiceMonitorWake:
		activity = "locking"
	default: // the top frame is on its way out
		return t.slowPath()
	}
	if activity != "" {
		t.sampleTime(nil, "")
	}
	if result, err = t.slowPath(); err == nil && t.block.ResumePC == 0 {
		t.sampleTime(nil, activity)
	}
	return result, err
}

func (t *Thread) sampleTime(native *Method, activity string) {
	sampler, s, now := t.vm.tools.time.Load(), &t.samples, t.vm.uptime()
	if sampler == nil {
		return
	}
	if s.time != sampler {
		// The head start gives threads that live for less than a period their share.
		s.time, s.owed, s.due = sampler, rand.N(sampler.Period), now
		s.mark = readClock(unix.CLOCK_THREAD_CPUTIME_ID)
	}
	switch {
	case !s.tied && !t.tie():
		const longestRun = 100 * time.Microsecond // a longer gap was most likely not spent running
		s.owed, s.due = s.owed+min(now-s.due, longestRun), now
	case now < s.due:
		return
	default:
		s.readClock()
		s.due = now + sampler.Period
		if s.owed < sampler.Period {
			s.due -= s.owed
		}
	}
	if s.owed >= sampler.Period {
		sampler.Sample(t, s.owed, native, activity)
		s.owed = 0
	}
}

// tie keeps the thread's goroutine on one kernel thread, whose clock is then its own, until it
// next waits or leaves Java. Go allows only so many kernel threads, so it may fail.
func (t *Thread) tie() bool {
	const mostTied = 256
	if t.vm.tools.tied.Add(1) > mostTied || !t.vm.Host().TakeSpareThread() {
		t.vm.tools.tied.Add(-1)
		return false
	}
	runtime.LockOSThread()
	t.samples.tied, t.samples.mark = true, readClock(unix.CLOCK_THREAD_CPUTIME_ID)
	return true
}

func (t *Thread) untie() {
	t.samples.readClock()
	t.samples.tied, t.samples.due = false, t.vm.uptime()
	runtime.UnlockOSThread()
	t.vm.Host().GiveThread()
	t.vm.tools.tied.Add(-1)
}

func (s *threadSamples) readClock() {
	now := readClock(unix.CLOCK_THREAD_CPUTIME_ID)
	s.owed, s.mark = s.owed+now-s.mark, now
}

// allocateSampled is allocate while there is a memory sampler.
func (t *Thread) allocateSampled(sampler *MemorySampler, c *Class, size uint64) (heap.Ref, error) {
	s, buffer := &t.samples, &t.block.Buffer
	pick := func() { s.pickedByte = buffer.Allocated() + uint64(rand.ExpFloat64()*float64(sampler.Period)) }
	if s.memory != sampler {
		s.memory = sampler
		pick()
	} else if buffer.End == s.cutAt {
		buffer.End, buffer.Claimed = buffer.End+s.hidden, buffer.Claimed+s.hidden
	}
	s.hidden = 0
	object, err := t.allocateUnsampled(c, size)
	if err != nil {
		return 0, err
	}
	if buffer.Allocated() > s.pickedByte {
		sampler.Sample(t, object, size)
		pick()
	}
	s.cutAt = min(buffer.End, buffer.Top+region.AlignUp(s.pickedByte-buffer.Allocated(), abi.ObjectAlignment))
	s.hidden = buffer.End - s.cutAt
	buffer.End, buffer.Claimed = s.cutAt, buffer.Claimed-s.hidden
	return object, nil
}
