package profile

import (
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

// The mean distances between samples.
const (
	timePeriod   = time.Millisecond
	memoryPeriod = 256 << 10
)

// Stop ends a profile and writes it. It may be called once: on a running thread or, if the VM
// has ended, with nil.
type Stop func(t *vm.Thread, w io.Writer) error

// StartCPU begins to sample where threads spend processor time.
func StartCPU(machine *vm.VM) (Stop, error) {
	s := newStacks("thread")
	sampler := &vm.TimeSampler{Period: timePeriod, Sample: func(t *vm.Thread, spent time.Duration, native *vm.Method, activity string) {
		name := "main" // only the first thread runs code before it has an object
		if t.Object() != 0 {
			name = report.Printable(t.Name())
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		sample := s.at(t, name, native, activity)
		sample.values[0]++
		sample.values[1] += float64(spent)
	}}
	if !machine.SampleTime(nil, sampler) {
		return nil, errors.New("a CPU profile is already being taken")
	}
	return func(_ *vm.Thread, w io.Writer) error {
		machine.SampleTime(sampler, nil)
		s.mu.Lock()
		defer s.mu.Unlock()
		cpu := valueType{"cpu", "nanoseconds"}
		return s.write(w, []valueType{{"samples", "count"}, cpu}, cpu, int64(timePeriod))
	}, nil
}

// picked is a sampled object, which stands for others like it.
type picked struct {
	object         *vm.Weak
	sample         *sample
	objects, bytes float64
}

func (p picked) isDead() bool { return p.object.Ref() == 0 }

type memory struct {
	*stacks
	picked []picked
}

func (m *memory) sample(t *vm.Thread, object heap.Ref, size uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	chance := -math.Expm1(-float64(size) / memoryPeriod)
	p := picked{t.NewWeak(object), m.at(t, report.Printable(t.ClassOf(object).ExternalName()), nil, ""), 1 / chance, float64(size) / chance}
	p.sample.values[0] += p.objects
	p.sample.values[1] += p.bytes
	if len(m.picked) == cap(m.picked) {
		m.picked = slices.DeleteFunc(m.picked, picked.isDead)
		m.picked = slices.Grow(m.picked, len(m.picked))
	}
	m.picked = append(m.picked, p)
}

// countSurvivors fills in the values for what is in use. The world is stopped.
func (m *memory) countSurvivors() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range slices.DeleteFunc(m.picked, picked.isDead) {
		p.sample.values[2] += p.objects
		p.sample.values[3] += p.bytes
	}
	m.picked = nil
}

// StartMemory begins to sample allocations. Stopping collects, to learn which are still in use.
func StartMemory(machine *vm.VM) (Stop, error) {
	m := &memory{stacks: newStacks("class")}
	sampler := &vm.MemorySampler{Period: memoryPeriod, Sample: m.sample}
	if !machine.SampleMemory(nil, sampler) {
		return nil, errors.New("a memory profile is already being taken")
	}
	return func(t *vm.Thread, w io.Writer) error {
		machine.SampleMemory(sampler, nil)
		if t == nil {
			machine.WhileStopped(m.countSurvivors)
		} else {
			t.Collect("Memory Profile")
			t.StopTheWorld(m.countSurvivors)
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		types := []valueType{{"alloc_objects", "count"}, {"alloc_space", "bytes"}, {"inuse_objects", "count"}, {"inuse_space", "bytes"}}
		return m.write(w, types, valueType{"space", "bytes"}, memoryPeriod)
	}, nil
}
