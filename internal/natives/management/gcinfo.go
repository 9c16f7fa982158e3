package management

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// getNumGcExtAttributes says that a GcInfo has only the standard attributes.
//
//java:native com/sun/management/internal/GcInfoBuilder.getNumGcExtAttributes(Ljava/lang/management/GarbageCollectorMXBean;)I
func getNumGcExtAttributes() int32 { return 0 }

// fillGcAttributeInfo has no attributes to describe.
//
//java:native com/sun/management/internal/GcInfoBuilder.fillGcAttributeInfo(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/String;)V
func fillGcAttributeInfo() {}

//java:native com/sun/management/internal/GcInfoBuilder.getLastGcInfo0(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;)Lcom/sun/management/GcInfo;
func getLastGcInfo(t *vm.Thread, builder, collector heap.Ref, _ int32, _, _, _, _ heap.Ref) (heap.Ref, error) {
	c := t.VM().LatestCollection(named(t, collector, allManagers()) == fullCollector)
	if c == nil {
		return 0, nil
	}
	return newGcInfo(t, t.Hold(builder), c)
}

func newGcInfo(t *vm.Thread, builder vm.Handle, c *vm.Collection) (heap.Ref, error) {
	s := scope{t: t}
	usages := func(use *vm.MemoryUse) vm.Handle {
		return s.hold(func() (heap.Ref, error) {
			return newArray(t, usageClass, allPools(), func(p pool) (heap.Ref, error) { return newUsage(t, 0, p.figures(t.VM(), use).Usage) })
		})
	}
	before, after := usages(&c.Before), usages(&c.After)
	extras := s.hold(func() (heap.Ref, error) { return t.NewArray(t.VM().ObjectClass(), 0) })
	return s.construct("com/sun/management/GcInfo",
		"(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
		value(builder), vm.Long(int64(collectorOf(c).figures(&c.After).Count)), vm.Long(c.Start.Milliseconds()), vm.Long(c.End.Milliseconds()),
		value(before), value(after), value(extras))
}

// announce sends the listeners of a collector their notification.
func announce(t *vm.Thread, c *vm.Collection) error {
	s, m, action := scope{t: t}, collectorOf(c), "end of minor GC"
	if c.Full {
		action = "end of major GC"
	}
	collector := s.hold(func() (heap.Ref, error) { return managerBean(t, m) })
	builder := s.hold(func() (heap.Ref, error) {
		v, err := t.CallMethod(collector.Ref(), "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;")
		return v.Ref(), err
	})
	info := s.hold(func() (heap.Ref, error) { return newGcInfo(t, builder, c) })
	name, what, cause := s.text(m.name()), s.text(action), s.text(c.Cause)
	if s.err != nil {
		return s.err
	}
	_, err := t.CallMethod(collector.Ref(), "createGCNotification",
		"(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
		vm.Long(t.VM().Started().Add(c.End).UnixMilli()), value(name), value(what), value(cause), value(info))
	return err
}
