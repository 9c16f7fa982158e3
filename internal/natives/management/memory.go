package management

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// pool is a memory pool. Pools and managers have the names of HotSpot's serial collector,
// whose kinds of space and collection are ours too, so that monitoring tools know them.
type pool int

const (
	codeCache pool = iota
	metaspace
	tenured
	eden
	survivor
	poolCount
)

func allPools() []pool { return []pool{codeCache, metaspace, tenured, eden, survivor} }

func (p pool) name() string {
	return [...]string{"CodeCache", "Metaspace", "Tenured Gen", "Eden Space", "Survivor Space"}[p]
}

func (p pool) inHeap() bool { return p >= tenured }

// manager is a memory manager.
type manager int

const (
	codeManager manager = iota
	metaspaceManager
	youngCollector
	fullCollector
	managerCount
)

func allManagers() []manager {
	return []manager{codeManager, metaspaceManager, youngCollector, fullCollector}
}

func (m manager) name() string {
	return [...]string{"CodeCacheManager", "Metaspace Manager", "Copy", "MarkSweepCompact"}[m]
}

func (m manager) pools() []pool {
	return [...][]pool{{codeCache}, {metaspace}, {eden, survivor}, {eden, survivor, tenured}}[m]
}

func collectorOf(c *vm.Collection) manager {
	if c.Full {
		return fullCollector
	}
	return youngCollector
}

func (m manager) figures(use *vm.MemoryUse) heap.Collector {
	if m == fullCollector {
		return use.Heap.Full
	}
	return use.Heap.Young
}

// named returns the pool or the manager that a bean stands for.
func named[T interface{ name() string }](t *vm.Thread, bean heap.Ref, all []T) T {
	name := t.GoString(vm.Get[heap.Ref](t, bean, "name"))
	return all[slices.IndexFunc(all, func(each T) bool { return each.name() == name })]
}

// figures describes a pool. A Max of zero is undefined.
func (p pool) figures(machine *vm.VM, use *vm.MemoryUse) heap.Pool {
	switch p {
	case codeCache:
		return heap.Pool{Usage: heap.Usage{Used: use.Code, Committed: use.Code, Max: abi.CodeEnd - abi.CodeStart}}
	case metaspace:
		usage := heap.Usage{Used: use.MethodArea, Committed: use.MethodArea}
		if limit := machine.Options().MaxMetaspace; limit != 0 {
			usage.Max = max(limit, usage.Used)
		}
		return heap.Pool{Usage: usage}
	case tenured:
		return use.Heap.Old
	case eden:
		return use.Heap.Eden
	default:
		return use.Heap.Survivor
	}
}

func presentFigures(t *vm.Thread, p pool) heap.Pool {
	use, s := t.VM().MemoryUse(), stateOf(t)
	figures := p.figures(t.VM(), &use)
	if !p.inHeap() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.peaks[p] = max(s.peaks[p], figures.Used)
		figures.Peak = heap.Usage{Used: s.peaks[p], Committed: s.peaks[p], Max: figures.Max}
	}
	return figures
}

const usageClass = "java/lang/management/MemoryUsage"

func newUsage(t *vm.Thread, initial uint64, u heap.Usage) (heap.Ref, error) {
	limit := int64(-1)
	if u.Max != 0 {
		limit = int64(max(u.Max, u.Committed))
	}
	return t.Construct(usageClass, "(JJJJ)V", vm.Long(int64(initial)), vm.Long(int64(u.Used)), vm.Long(int64(u.Committed)), vm.Long(limit))
}

// bean returns the one object for a name, and makes it on first use.
func bean(t *vm.Thread, name string, create func(name heap.Ref) (heap.Ref, error)) (heap.Ref, error) {
	s := stateOf(t)
	s.mu.Lock()
	kept, found := s.beans[name]
	s.mu.Unlock()
	if found {
		return kept.Ref(), nil
	}
	object, err := t.NewString(name)
	if err == nil {
		object, err = create(object)
	}
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if kept, found = s.beans[name]; found {
		return kept.Ref(), nil
	}
	if s.beans == nil {
		s.beans = map[string]vm.Global{}
	}
	if kept, err = t.NewGlobal(object); err == nil {
		s.beans[name] = kept
	}
	return object, err
}

func poolBeans(t *vm.Thread, pools []pool) (heap.Ref, error) {
	// A threshold of -1 is one that the pool does not support.
	threshold := func(supported bool) vm.Value {
		if supported {
			return vm.Long(0)
		}
		return vm.Long(-1)
	}
	return newArray(t, "java/lang/management/MemoryPoolMXBean", pools, func(p pool) (heap.Ref, error) {
		return bean(t, p.name(), func(name heap.Ref) (heap.Ref, error) {
			return t.Construct("sun/management/MemoryPoolImpl", "(Ljava/lang/String;ZJJ)V",
				vm.Object(name), vm.Bool(p.inHeap()), threshold(p <= tenured), threshold(p.inHeap()))
		})
	})
}

func managerBean(t *vm.Thread, m manager) (heap.Ref, error) {
	class := "sun/management/MemoryManagerImpl"
	if m >= youngCollector {
		class = "com/sun/management/internal/GarbageCollectorExtImpl"
		if extended, err := t.FindClass(t.VM().BootLoader(), class); err != nil {
			return 0, err
		} else if extended == nil { // a run without jdk.management
			class = "sun/management/GarbageCollectorImpl"
		}
	}
	return bean(t, m.name(), func(name heap.Ref) (heap.Ref, error) {
		return t.Construct(class, "(Ljava/lang/String;)V", vm.Object(name))
	})
}

func managerBeans(t *vm.Thread, managers []manager) (heap.Ref, error) {
	return newArray(t, "java/lang/management/MemoryManagerMXBean", managers, func(m manager) (heap.Ref, error) { return managerBean(t, m) })
}

//java:static sun/management/MemoryImpl.getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;
func getPools(t *vm.Thread) (heap.Ref, error) { return poolBeans(t, allPools()) }

//java:static sun/management/MemoryImpl.getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;
func getManagers(t *vm.Thread) (heap.Ref, error) { return managerBeans(t, allManagers()) }

//java:native sun/management/MemoryManagerImpl.getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;
func getPoolsOfManager(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	return poolBeans(t, named(t, this, allManagers()).pools())
}

//java:native sun/management/MemoryPoolImpl.getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;
func getManagersOfPool(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	p := named(t, this, allPools())
	return managerBeans(t, slices.DeleteFunc(allManagers(), func(m manager) bool { return !slices.Contains(m.pools(), p) }))
}

//java:native sun/management/MemoryImpl.getMemoryUsage0(Z)Ljava/lang/management/MemoryUsage;
func getMemoryUsage(t *vm.Thread, _ heap.Ref, inHeap bool) (heap.Ref, error) {
	use := t.VM().MemoryUse()
	if inHeap {
		return newUsage(t, use.Heap.Initial, use.Heap.Usage)
	}
	return newUsage(t, 0, heap.Usage{Used: use.Code + use.MethodArea, Committed: use.Code + use.MethodArea})
}

//java:native sun/management/MemoryPoolImpl.getUsage0()Ljava/lang/management/MemoryUsage;
func getUsage(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	return newUsage(t, 0, presentFigures(t, named(t, this, allPools())).Usage)
}

//java:native sun/management/MemoryPoolImpl.getPeakUsage0()Ljava/lang/management/MemoryUsage;
func getPeakUsage(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	return newUsage(t, 0, presentFigures(t, named(t, this, allPools())).Peak)
}

//java:native sun/management/MemoryPoolImpl.getCollectionUsage0()Ljava/lang/management/MemoryUsage;
func getCollectionUsage(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	p := named(t, this, allPools())
	if !p.inHeap() {
		return 0, nil
	}
	return newUsage(t, 0, presentFigures(t, p).AfterCollection)
}

//java:native sun/management/MemoryPoolImpl.resetPeakUsage0()V
func resetPeakUsage(t *vm.Thread, this heap.Ref) {
	p, s := named(t, this, allPools()), stateOf(t)
	if p.inHeap() {
		t.Heap().ResetPeaks(p == eden, p == survivor, p == tenured)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peaks[p] = 0
}

//java:native sun/management/GarbageCollectorImpl.getCollectionCount()J
func getCollectionCount(t *vm.Thread, this heap.Ref) int64 {
	use := t.VM().MemoryUse()
	return int64(named(t, this, allManagers()).figures(&use).Count)
}

//java:native sun/management/GarbageCollectorImpl.getCollectionTime()J
func getCollectionTime(t *vm.Thread, this heap.Ref) int64 {
	use := t.VM().MemoryUse()
	return named(t, this, allManagers()).figures(&use).Time.Milliseconds()
}
