package stubs_test

import (
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// caller calls a stub, and notes the services that it asks for.
type caller struct {
	m        *machinetest.Machine
	cells    abi.Offset
	link     func() uint64 // answers ServiceLink; any other service abandons the call
	services []abi.Service
}

func newCaller(m *machinetest.Machine, stub abi.Offset) *caller {
	return &caller{m: m, cells: m.Routine(func() {
		for i, r := range [...]asm.Reg{m.Regs.Result, m.Regs.Scratch, m.Regs.Temps[0]} {
			m.Move(asm.W64, r, asm.R(m.Regs.Args[i]))
		}
		m.CallOffset(stub)
		m.Return()
	})}
}

// call passes Result, Scratch and the first temp.
func (c *caller) call(operands ...uint64) uint64 {
	c.services = nil
	c.m.Serve = func() {
		c.services = append(c.services, c.m.Block.Service)
		if c.m.Block.Service == abi.ServiceLink {
			c.m.Block.Result = c.link()
		} else {
			c.m.Abandon()
		}
	}
	return c.m.Run(c.cells, operands...)
}

func (c *caller) expect(t *testing.T, services ...abi.Service) {
	t.Helper()
	if !slices.Equal(c.services, services) {
		t.Fatalf("got services %v, want %v", c.services, services)
	}
}

func TestServicesExposeAndRestoreRegisters(t *testing.T) {
	machinetest.ForEachCPU(t, func(t *testing.T, m *machinetest.Machine) {
		kept := m.Regs.General | m.Regs.Vector
		method := m.Routine(func() {
			for r := range kept.All {
				m.Const(r, 100+uint64(r))
			}
			m.CallOffset(m.Stubs.Vector.Service[abi.ServiceStep])
			for r := range kept.All {
				m.Store(asm.W64, m.Argument(int(r)), asm.R(r))
			}
			m.Return()
		})
		empty := m.Routine(m.Return)
		m.Serve = func() {
			m.Run(empty)
			for r := range kept.All {
				if stubs.SavedAt(r) < -abi.MaxStubFrame {
					t.Errorf("register %d is saved outside the stub's frame", r)
				}
				*region.Absolute[uint64](m.Block.SP + uintptr(stubs.SavedAt(r))) *= 2
			}
		}
		m.Run(method)
		for r := range kept.All {
			if got, want := m.Block.Args[r], 2*(100+uint64(r)); got != want {
				t.Errorf("register %d is %d, want %d", r, got, want)
			}
		}
	})
}

func TestPrepareCallsTheNewEntry(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	last := m.Routine(func() {
		m.Move(asm.W64, m.Regs.Result, asm.R(m.Regs.Args[5]))
		m.Return()
	})
	method := m.Method(m.Code.Address(m.Stubs.Prepare))
	m.Serve = func() {
		*region.At[abi.MethodCells](m.Space, m.Block.Callee) = *region.At[abi.MethodCells](m.Space, last)
	}
	if got := m.Run(method, 1, 2, 3, 4, 5, 6); got != 6 {
		t.Errorf("got %d", got)
	}
}

var classNames = []string{
	"java/lang/Object", "java/lang/String", "java/util/ArrayList", "java/util/List", "java/util/Collection",
	"java/util/LinkedList", "java/lang/Cloneable", "java/util/concurrent/ConcurrentSkipListMap", "java/util/Map",
	"[I", "[[I", "[Ljava/lang/Object;", "[Ljava/util/List;", "[Ljava/util/ArrayList;", "[Ljava/lang/Cloneable;",
}

func TestTypeTestsAgreeWithTheMethodArea(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	instanceOf, cast := newCaller(m, m.Stubs.Instructions.InstanceOf), newCaller(m, m.Stubs.Instructions.CheckCast)
	store, site := newCaller(m, m.Stubs.Instructions.CheckStore), uint64(m.Cells(region.SizeOf[profile.TypeSite]()))
	for _, sub := range classNames {
		object := uint64(m.NewObject(sub))
		m.Memory(abi.ArrayData) // an array class has no instance size
		for _, name := range classNames {
			super := m.Class(name)
			want := m.Class(sub).IsSubtypeOf(super)
			isInstance := instanceOf.call(site, object, uint64(super.Self)) == 1
			cast.call(site, object, uint64(super.Self))
			store.call(site, object, uint64(machinetest.NewArray[abi.Ref](m, "["+super.Descriptor(), nil)))
			if isInstance != want || (cast.services == nil) != want || (store.services == nil) != want {
				t.Errorf("%s as %s: instanceof %v, checkcast %v, aastore %v", sub, name, isInstance, cast.services, store.services)
			}
		}
	}
}

func TestTypeTestsLinkLateAndKeepAProfile(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	cast, at := newCaller(m, m.Stubs.Instructions.CheckCast), m.Cells(region.SizeOf[profile.TypeSite]())
	site, list := region.At[profile.TypeSite](m.Space, at), m.Class("java/util/List").Self
	cast.link = func() uint64 { return uint64(list) }

	cast.call(uint64(at), 0, 0)
	cast.expect(t)
	for _, name := range []string{"java/util/ArrayList", "java/util/ArrayList", "java/util/LinkedList"} {
		cast.call(uint64(at), uint64(m.NewObject(name)), 0)
		cast.expect(t, abi.ServiceLink)
	}
	want := profile.TypeSite{Classes: [2]abi.Offset{m.Class("java/util/ArrayList").Self, m.Class("java/util/LinkedList").Self}, Null: true}
	if *site != want {
		t.Errorf("got %+v, want %+v", *site, want)
	}
	cast.call(uint64(at), uint64(m.NewObject("java/lang/String")), uint64(list))
	cast.expect(t, abi.ServiceThrowCast)
	if operands := [2]uint64{uint64(m.Class("java/lang/String").Self), uint64(list)}; !site.MoreClasses || !site.Failed || m.Block.Operands != operands {
		t.Errorf("after a failure the site is %+v and the operands %v", *site, m.Block.Operands)
	}
}

func TestCacheMissSelectsAndFills(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	miss, list := newCaller(m, m.Stubs.Instructions.CacheMiss), m.Class("java/util/List")
	for _, resolved := range []*methodarea.Method{
		list.DeclaredMethod(methodarea.Sign("size", "()I")),
		m.Class("java/util/Collection").DeclaredMethod(methodarea.Sign("stream", "()Ljava/util/stream/Stream;")),
		m.Class("java/lang/Object").DeclaredMethod(methodarea.Sign("hashCode", "()I")),
		m.Class("java/lang/Object").DeclaredMethod(methodarea.Sign("notify", "()V")),
	} {
		site := region.At[abi.CallSite](m.Space, m.Cells(region.SizeOf[abi.CallSite]()))
		address := uint64(region.AddressOf(site))
		miss.link = func() uint64 {
			site.Interface, site.Method = list.Self, resolved.Self
			return 0
		}
		miss.call(address, 0)
		miss.expect(t, abi.ServiceLink, abi.ServiceThrowNull)
		for _, name := range []string{"java/util/ArrayList", "java/util/LinkedList", "java/util/Vector", "java/util/LinkedList"} {
			class := m.Class(name)
			if got, want := miss.call(address, uint64(class.Self)), class.Select(resolved); got != uint64(want.Cells) {
				t.Errorf("%v on %s did not select %v", resolved, name, want)
			}
		}
		if site.Hits != [2]uint32{1, 2} || site.Misses != 1 || abi.Offset(site.Cache[0]) != m.Class("java/util/ArrayList").Self {
			t.Errorf("%v left the site as %+v", resolved, *site)
		}
		miss.call(address, uint64(m.Class("java/util/HashSet").Self))
		miss.expect(t, abi.ServiceThrowNotImplemented)
	}
}

func TestAllocation(t *testing.T) {
	machinetest.ForEachCPU(t, func(t *testing.T, m *machinetest.Machine) {
		instance, array := newCaller(m, m.Stubs.Instructions.New), newCaller(m, m.Stubs.Instructions.NewArray)
		long, chars := m.Class("java/lang/Long"), uint64(m.Class("[C").Self)
		array.link = func() uint64 { return chars }
		m.FillBuffer(48)
		start := m.Block.Buffer.Top

		first, second := abi.Ref(instance.call(uint64(long.Self))), abi.Ref(array.call(0, 5))
		array.expect(t, abi.ServiceLink)
		if first.Distance() != start || second.Distance() != start+16 || m.Block.Buffer.Top != start+48 ||
			*machinetest.Field[uint64](m, second, 0) != chars || len(machinetest.Elements[uint16](m, second)) != 5 {
			t.Errorf("objects at %d and %d left %+v", first.Distance(), second.Distance(), m.Block.Buffer)
		}
		instance.call(uint64(long.Self))
		instance.expect(t, abi.ServiceNew)
		m.FillBuffer(1 << 10)
		array.call(chars, 1<<32-1)
		array.expect(t, abi.ServiceNewArray)
	})
}

func TestLocking(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	lock, unlock := newCaller(m, m.Stubs.Plain.Lock), newCaller(m, m.Stubs.Plain.Unlock)
	a, b, bottom := m.NewObject("java/lang/Object"), m.NewObject("java/lang/Object"), m.Block.LockTop
	header := machinetest.Field[uint32](m, a, 0)
	step := func(c *caller, object abi.Ref, locked uint32, services ...abi.Service) {
		t.Helper()
		c.call(uint64(object))
		c.expect(t, services...)
		if *header&abi.HeaderLocked != locked || services != nil && m.Block.Operands[0] != uint64(object) {
			t.Fatalf("the header is %#x and the operands %v", *header, m.Block.Operands)
		}
	}
	step(lock, a, 1)
	step(lock, b, 1)
	step(lock, a, 1)
	if got, want := region.AbsoluteSlice[abi.Lock](bottom, 3), []abi.Lock{{Object: a}, {Object: b}, {Object: a, Recursive: 1}}; !slices.Equal(got, want) {
		t.Fatalf("the lock stack is %v, want %v", got, want)
	}
	step(unlock, a, 1)
	step(unlock, a, 1, abi.ServiceMonitorExit)
	step(unlock, b, 1)
	*header |= abi.HeaderContended
	step(unlock, a, 0, abi.ServiceMonitorWake)

	*header |= abi.HeaderLocked // by another thread
	step(lock, a, 1, abi.ServiceMonitorEnter)
	for range machinetest.LockRoom {
		step(lock, b, 1)
	}
	step(lock, b, 1, abi.ServiceMonitorEnter)
}

func BenchmarkGenerate(b *testing.B) {
	cpu := host.Detect()
	for b.Loop() {
		stubs.Generate(cpu.NewAssembler())
	}
}
