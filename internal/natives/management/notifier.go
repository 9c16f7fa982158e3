package management

import (
	"errors"
	"slices"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// maxBacklog bounds the events that wait for a slow listener. The oldest are dropped.
const maxBacklog = 1024

// notifier tells Java listeners of collections and of crossed thresholds, on a thread of its own.
// Thresholds are checked when one is set and at each collection. The state's mutex guards it.
type notifier struct {
	started  bool
	thread   *vm.Thread // nil until it runs
	events   []func(*vm.Thread) error
	listened [managerCount]bool

	usage, afterCollection [poolCount]gauge
}

// gauge is a threshold and the sun.management.Sensor that reports its crossing.
type gauge struct {
	sensor    vm.Global
	threshold uint64 // zero is off
	exceeded  bool
}

func (n *notifier) post(event func(*vm.Thread) error) {
	if len(n.events) == maxBacklog {
		n.events = slices.Delete(n.events, 0, 1)
	}
	n.events = append(n.events, event)
	if n.thread != nil {
		n.thread.Wake()
	}
}

// check reads a gauge. Unless it is repeating, it reports only changes.
func (n *notifier) check(g *gauge, usage heap.Usage, repeating bool) {
	exceeded, sensor := g.threshold != 0 && usage.Used >= g.threshold, g.sensor
	if exceeded && (repeating || !g.exceeded) {
		n.post(func(t *vm.Thread) error {
			described, err := newUsage(t, 0, usage)
			if err == nil {
				_, err = t.CallMethod(sensor.Ref(), "trigger", "(ILjava/lang/management/MemoryUsage;)V", vm.Int(1), vm.Object(described))
			}
			return err
		})
	} else if g.exceeded && !exceeded {
		n.post(func(t *vm.Thread) error {
			_, err := t.CallMethod(sensor.Ref(), "clear", "()V")
			return err
		})
	}
	g.exceeded = exceeded
}

func (s *state) collected(machine *vm.VM, c *vm.Collection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range allPools() {
		s.check(&s.usage[p], p.figures(machine, &c.Before).Usage, false)
		s.check(&s.usage[p], p.figures(machine, &c.After).Usage, false)
	}
	for _, p := range collectorOf(c).pools() {
		s.check(&s.afterCollection[p], p.figures(machine, &c.After).Usage, true)
	}
	if s.listened[collectorOf(c)] {
		s.post(func(t *vm.Thread) error { return announce(t, c) })
	}
}

// change alters the notifier under its lock, and starts it if this is its first use.
func change(t *vm.Thread, alter func(n *notifier)) {
	s, machine := stateOf(t), t.VM()
	s.mu.Lock()
	defer s.mu.Unlock()
	alter(&s.notifier)
	if !s.started {
		s.started = true
		machine.ObserveCollections(func(c *vm.Collection) { s.collected(machine, c) })
		go s.notify(machine)
	}
}

func (s *state) notify(machine *vm.VM) {
	t, err := machine.Attach("Notification Thread", true)
	if err != nil {
		if _, ended := machine.ExitCode(); !ended {
			machine.Printf(2, "cortado: memory notifications are off, because their thread did not start: %v\n", err)
		}
		return
	}
	defer t.Detach(nil)
	for {
		var event func(*vm.Thread) error
		if t.Await(vm.Forever, func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.thread = t; len(s.events) > 0 {
				event, s.events = s.events[0], s.events[1:]
			}
			return event != nil
		}) != nil {
			return
		}
		mark := t.Mark()
		if errors.Is(event(t), vm.ErrHalted) {
			return
		}
		t.Catch() // a listener's failure must not silence later events
		t.Release(mark)
	}
}

func setSensor(t *vm.Thread, gauges *[poolCount]gauge, poolBean, sensor heap.Ref) error {
	p := named(t, poolBean, allPools())
	kept, err := t.NewGlobal(sensor)
	if err == nil {
		change(t, func(*notifier) { gauges[p].sensor = kept })
	}
	return err
}

//java:native sun/management/MemoryPoolImpl.setPoolUsageSensor(Lsun/management/Sensor;)V
func setUsageSensor(t *vm.Thread, this, sensor heap.Ref) error {
	return setSensor(t, &stateOf(t).usage, this, sensor)
}

//java:native sun/management/MemoryPoolImpl.setPoolCollectionSensor(Lsun/management/Sensor;)V
func setCollectionSensor(t *vm.Thread, this, sensor heap.Ref) error {
	return setSensor(t, &stateOf(t).afterCollection, this, sensor)
}

//java:native sun/management/MemoryPoolImpl.setUsageThreshold0(JJ)V
func setUsageThreshold(t *vm.Thread, this heap.Ref, _, threshold int64) {
	p := named(t, this, allPools())
	usage := presentFigures(t, p).Usage
	change(t, func(n *notifier) {
		n.usage[p].threshold = uint64(threshold)
		n.check(&n.usage[p], usage, false)
	})
}

//java:native sun/management/MemoryPoolImpl.setCollectionThreshold0(JJ)V
func setCollectionThreshold(t *vm.Thread, this heap.Ref, _, threshold int64) {
	p := named(t, this, allPools())
	change(t, func(n *notifier) { n.afterCollection[p].threshold = uint64(threshold) })
}

//java:native com/sun/management/internal/GarbageCollectorExtImpl.setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V
func setNotificationEnabled(t *vm.Thread, _, collector heap.Ref, on bool) {
	m := named(t, collector, allManagers())
	change(t, func(n *notifier) { n.listened[m] = on })
}
