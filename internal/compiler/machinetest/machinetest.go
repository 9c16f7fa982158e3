// Package machinetest runs generated code in tests, without a VM: it has the stubs, one
// thread, the JDK's classes and a heap that is never collected.
package machinetest

import (
	"errors"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

const (
	stackSize = 1 << 20
	// LockRoom is how many entries the thread's lock stack has.
	LockRoom = 8
)

// Machine is an address space with one thread.
type Machine struct {
	*emit.Emitter
	CPU     host.CPU
	Space   *region.Region
	Code    *code.Region
	Stubs   *stubs.Table
	Entries bridge.Entries
	Block   *abi.Thread
	Arena   *methodarea.Arena
	// Serve handles exits to Go. At first, any fails the test.
	Serve func()

	t       testing.TB
	classes classes
	heapTop uint64
}

// ForEachCPU runs a test with every optional instruction that this machine has, and with none.
func ForEachCPU(t *testing.T, test func(*testing.T, *Machine)) {
	t.Run("this CPU", func(t *testing.T) { test(t, New(t, host.Detect())) })
	t.Run("oldest CPU", func(t *testing.T) { test(t, New(t, 0)) })
}

// New returns a machine that lasts until the test ends.
func New(t testing.TB, cpu host.CPU) *Machine {
	t.Helper()
	m := &Machine{Emitter: emit.New(cpu.NewAssembler()), CPU: cpu, t: t, heapTop: abi.HeapStart}
	m.Space = must(region.Reserve(abi.SpaceEnd))(t)
	m.Code = must(code.NewRegion(m.Space, 0))(t)
	t.Cleanup(func() {
		if err := errors.Join(m.Code.Close(), m.Space.Close()); err != nil {
			t.Error(err)
		}
	})
	m.Arena = methodarea.New(m.Space, methodarea.Tops{}).NewArena()
	bytes, table := stubs.Generate(m.Assembler)
	m.Code.InstallStubs(bytes)
	m.Stubs, m.Entries = table, table.Entries(m.Space.Base())
	m.Block = m.NewThread()
	m.Serve = func() { t.Fatalf("unexpected service %d", m.Block.Service) }
	return m
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Memory returns the distance from the base of fresh zeros in the heap.
func (m *Machine) Memory(size uint64) uint64 {
	at := m.heapTop
	m.heapTop += region.AlignUp(size, abi.ObjectAlignment)
	return at
}

// Address returns the absolute address of a distance from the base.
func (m *Machine) Address(distance uint64) uintptr { return m.Space.Base() + uintptr(distance) }

// NewThread returns a thread block with a stack, a lock stack and an empty allocation buffer.
func (m *Machine) NewThread() *abi.Thread {
	stack := m.Address(m.Memory(stackSize))
	block := region.At[abi.Thread](m.Space, m.Memory(uint64(abi.ThreadSize)))
	const lockSize = uintptr(abi.LockSize)
	locks := m.Address(m.Memory(uint64((LockRoom+1)*lockSize))) + lockSize
	block.Base, block.SP, block.StackLimit = m.Space.Base(), stack+stackSize, stack+2*abi.StackSlack
	block.LockTop, block.LockLimit = locks, locks+LockRoom*lockSize
	block.FuelLeft, block.HashState, block.State = abi.Fuel, 1, abi.ThreadRunning
	return block
}

// Cells returns zeroed cells.
func (m *Machine) Cells(size uint32) abi.Offset {
	return must(m.Arena.Allocate(methodarea.Cells, size))(m.t)
}

// Method returns the cells of a method that has the given entry.
func (m *Machine) Method(entry uintptr) abi.Offset {
	cells := m.Cells(region.SizeOf[abi.MethodCells]())
	region.At[abi.MethodCells](m.Space, cells).Entry = entry
	return cells
}

// Install installs a draft.
func (m *Machine) Install(draft *code.Draft) *code.Blob { return must(m.Code.Install(draft))(m.t) }

// Routine installs what body emits with the machine's emitter, and returns cells that call it.
func (m *Machine) Routine(body func()) abi.Offset {
	m.Reset()
	body()
	m.Finish()
	draft := code.Draft{Kind: code.Routine, Code: m.Link(abi.CodeStart), Place: func(at abi.Offset) { m.Link(at) }}
	return m.Method(m.Install(&draft).Entry())
}

// Run calls a method on the machine's thread. A service may use it too.
func (m *Machine) Run(cells abi.Offset, args ...uint64) uint64 {
	sp := m.Block.SP
	m.Block.Callee = cells
	copy(m.Block.Args[:], args)
	bridge.Call(m.Block, m.Entries, m.Serve)
	m.Block.SP = sp
	return m.Block.Result
}

// Abandon, called in a service, makes Run return at once, as an exception would.
func (m *Machine) Abandon() { m.Block.ResumePC = m.Entries.Return }
