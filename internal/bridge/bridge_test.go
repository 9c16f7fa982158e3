package bridge_test

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/region"
)

// callNative returns a method that adds one to what a native method returns.
func callNative(m *machinetest.Machine) abi.Offset {
	native := m.Method(m.Code.Address(m.Stubs.Native))
	return m.Routine(func() {
		m.Move(asm.W32, m.Regs.Result, emit.OffsetImm(native))
		m.CallCells()
		m.Binary(asm.Add, asm.W64, m.Regs.Result, m.Regs.Result, asm.Imm(1))
		m.Return()
	})
}

func TestNestingSurvivesAMovingGoStack(t *testing.T) {
	const depth = 1000
	m := machinetest.New(t, host.Detect())
	method := callNative(m)
	m.Serve = func() {
		if left := m.Block.Args[0]; left > 0 {
			m.Block.Result = m.Run(method, left-1)
			return
		}
		runtime.GC()
		m.Block.Result = 0
	}
	if got := m.Run(method, depth); got != depth+1 {
		t.Errorf("got %d, want %d", got, depth+1)
	}
}

func TestAbandoningReturnsFromCall(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	m.Serve = func() {
		m.Block.Result = 7
		m.Abandon()
	}
	if got := m.Run(callNative(m)); got != 7 || m.Block.ResumePC != 0 {
		t.Errorf("got %d, with ResumePC %#x", got, m.Block.ResumePC)
	}
}

func TestLoopsBurnFuelBesideGoCollector(t *testing.T) {
	const threads, pollsEach = 8, 200
	m := machinetest.New(t, host.Detect())
	spin := m.Routine(func() {
		loop, spent := m.NewLabel(), m.NewLabel()
		m.Bind(loop)
		m.BurnFuel(1, spent)
		m.Jump(loop)
		m.Bind(spent)
		m.CallOffset(m.Stubs.Plain.Service[abi.ServicePoll])
		m.BranchIfZero(m.Regs.Result, loop)
		m.Return()
	})
	var group sync.WaitGroup
	for range threads {
		block, polls := m.NewThread(), uint64(0)
		block.Callee = spin
		group.Go(func() {
			bridge.Call(block, m.Entries, func() {
				if block.State != abi.ThreadStopped || block.FuelLeft != abi.Fuel {
					t.Errorf("a poll left state %d and fuel %d", block.State, block.FuelLeft)
				}
				if polls++; polls%50 == 0 {
					runtime.GC()
				}
				block.State, block.Result = abi.ThreadRunning, polls/pollsEach
			})
		})
	}
	group.Wait()
}

// truncatedMapping returns the address of a mapped page that its file no longer has.
func truncatedMapping(t *testing.T, m *machinetest.Machine) uintptr {
	file, err := os.Create(filepath.Join(t.TempDir(), "empty"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	const page = abi.SpaceEnd - region.PageSize
	if err := m.Space.MapFile(page, region.PageSize, int(file.Fd()), 0, unix.PROT_READ, unix.MAP_SHARED); err != nil {
		t.Fatal(err)
	}
	return m.Address(page)
}

func TestFaultsBecomeAService(t *testing.T) {
	if err := bridge.CatchFaults(); err != nil {
		t.Fatal(err)
	}
	m := machinetest.New(t, host.Detect())
	load := m.Routine(func() { m.Load(asm.W64, m.Regs.Result, asm.At(m.Regs.Args[0], 0)) })
	jump := m.Routine(func() { m.JumpIndirect(asm.R(m.Regs.Args[0])) })
	loadEntry := region.At[abi.MethodCells](m.Space, load).Entry
	for _, test := range []struct {
		method      abi.Offset
		address, pc uintptr
		signal      unix.Signal
	}{
		{load, 16, loadEntry, unix.SIGSEGV},
		{load, truncatedMapping(t, m), loadEntry, unix.SIGBUS},
		{jump, 24, 24, unix.SIGSEGV},
	} {
		var service abi.Service
		var pc uintptr
		m.Serve = func() {
			service, pc = m.Block.Service, *region.Absolute[uintptr](m.Block.SP)
			m.Abandon()
		}
		m.Run(test.method, uint64(test.address))
		if want := [2]uint64{uint64(test.signal), uint64(test.address)}; service != abi.ServiceFault || pc != test.pc || m.Block.Operands != want {
			t.Errorf("%+v: got service %d at %#x with %#x", test, service, pc, m.Block.Operands)
		}
	}
}

func TestGoKeepsItsOwnFaults(t *testing.T) {
	if err := bridge.CatchFaults(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference did not panic")
		}
	}()
	t.Log(*region.Absolute[int](0))
}

func BenchmarkJavaToGo(b *testing.B) {
	m := machinetest.New(b, host.Detect())
	native := m.Method(m.Code.Address(m.Stubs.Native))
	loop := m.Routine(func() {
		again := m.NewLabel()
		m.Bind(again)
		m.Move(asm.W32, m.Regs.Result, emit.OffsetImm(native))
		m.CallCells()
		m.BranchIfNotZero(m.Regs.Result, again)
		m.Return()
	})
	m.Block.Result = uint64(b.N)
	m.Serve = func() { m.Block.Result-- }
	b.ResetTimer()
	m.Run(loop)
}

func BenchmarkGoToJava(b *testing.B) {
	m := machinetest.New(b, host.Detect())
	empty := m.Routine(m.Return)
	for b.Loop() {
		m.Run(empty)
	}
}
