package stubs

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// The wait for a held monitor lasts about what parking a thread costs. Each look at it takes
// the cache line from its owner, so the looks are few.
const (
	lockSpins    = 10
	hintsPerSpin = 8
)

// slowPaths generates one variant of the slow paths, which keeps the given vector registers.
func (g *generator) slowPaths(paths *SlowPaths, vectors asm.RegSet) {
	r := &g.Regs
	kept := r.General | vectors

	g.begin()
	common := g.label()
	g.Store(asm.W64, g.ThreadField(abi.ThreadOperands), asm.R(r.Result))
	g.Store(asm.W64, g.ThreadField(abi.ThreadOperands+8), asm.R(r.Scratch))
	g.save(kept)
	g.noteSite()
	leave := g.NewLabel()
	g.Branch(asm.NotEqual, asm.W32, asm.M(g.ThreadField(abi.ThreadService)), asm.Imm(int32(abi.ServicePoll)), leave)
	// Go may deschedule the goroutine as soon as it runs, and must not hold up a safepoint.
	g.Const(r.Fuel, abi.Fuel)
	g.Fence(asm.Release)
	g.Store(asm.W32, g.ThreadField(abi.ThreadState), asm.Imm(abi.ThreadStopped))
	g.Bind(leave)
	g.serve()
	g.restore(kept)
	g.Return()

	for service := abi.ServicePoll; service < abi.ServiceCount; service++ {
		if service == abi.ServiceStackOverflow {
			paths.Service[service] = g.table.StackOverflow
			continue
		}
		paths.Service[service] = g.here()
		g.setService(service)
		g.Jump(common)
	}
	g.lock(paths)
	g.unlock(paths)
	g.selectMethod(paths)
}

func (g *generator) savedWidth(r asm.Reg) asm.Width {
	if r.IsVector() {
		return g.VectorWidth()
	}
	return asm.W64
}

// save stores registers below the stack pointer. Nothing else writes there, because signal
// handlers run on a stack of their own.
func (g *generator) save(regs asm.RegSet) {
	for r := range regs.All {
		g.Store(g.savedWidth(r), asm.At(g.Regs.SP, SavedAt(r)), asm.R(r))
	}
}

func (g *generator) restore(regs asm.RegSet) {
	for r := range regs.All {
		g.Load(g.savedWidth(r), r, asm.At(g.Regs.SP, SavedAt(r)))
	}
}

// recursiveEntry turns the Ref in a register into a recursive abi.Lock in dst.
func (g *generator) recursiveEntry(dst, object asm.Reg) {
	g.Const(dst, 1<<32)
	g.Binary(asm.Or, asm.W64, dst, dst, asm.R(object))
}

func (g *generator) lock(paths *SlowPaths) {
	r := &g.Regs
	object, spins := r.Temps[0], r.Temps[1]
	borrowed := asm.SetOf(object, spins)
	held, recursive, block := g.NewLabel(), g.NewLabel(), g.NewLabel()

	paths.Lock = g.begin()
	g.save(borrowed)
	g.Move(asm.W32, object, asm.R(r.Result))
	g.Const(spins, lockSpins)
	retry := g.label()
	g.Lock(object, held)
	done := g.label()
	g.restore(borrowed)
	g.Return()

	g.Bind(held)
	entry := r.Scratch
	g.CheckLockRoom(entry, block)
	scan := g.label()
	g.Binary(asm.Sub, asm.W64, entry, entry, asm.Imm(abi.LockSize))
	g.Load(asm.W32, r.Result, asm.At(entry, 0))
	g.Branch(asm.Equal, asm.W32, asm.R(r.Result), asm.R(object), recursive)
	g.BranchIfNotZero(r.Result, scan)
	for range hintsPerSpin {
		g.SpinHint()
	}
	g.BinaryFlags(asm.Sub, asm.W32, spins, spins, asm.Imm(1))
	g.JumpIf(asm.NotZero, retry)
	g.Bind(block)
	g.Move(asm.W32, r.Result, asm.R(object))
	g.restore(borrowed)
	g.JumpOffset(paths.Service[abi.ServiceMonitorEnter])

	g.Bind(recursive)
	g.recursiveEntry(r.Result, object)
	g.PushLock(r.Result, r.Scratch)
	g.Jump(done)
}

func (g *generator) unlock(paths *SlowPaths) {
	r := &g.Regs
	object, entry := r.Result, r.Temps[0]
	notSimple, unbalanced, wake := g.NewNearLabel(), g.NewNearLabel(), g.NewNearLabel()

	paths.Unlock = g.begin()
	g.Unlock(object, r.Scratch, notSimple, wake)
	g.Return()
	g.Bind(wake)
	g.JumpOffset(paths.Service[abi.ServiceMonitorWake])

	g.Bind(notSimple)
	g.save(asm.SetOf(entry))
	g.recursiveEntry(entry, object)
	g.PopLock(entry, r.Scratch, unbalanced)
	g.restore(asm.SetOf(entry))
	g.Return()
	g.Bind(unbalanced)
	g.restore(asm.SetOf(entry))
	g.JumpOffset(paths.Service[abi.ServiceMonitorExit])
}

func (g *generator) selectMethod(paths *SlowPaths) {
	r := &g.Regs
	class, method, holder, temp := r.Scratch, r.Temps[0], r.Temps[1], r.Temps[2]
	borrowed := asm.SetOf(method, holder, temp)
	notImplemented := g.NewLabel()

	paths.Select = g.begin()
	g.save(borrowed)
	g.Move(asm.W32, method, asm.R(r.Result))
	g.SelectMethod(r.Result, class, method, holder, temp, notImplemented)
	g.restore(borrowed)
	g.Return()

	g.Bind(notImplemented)
	g.setOperands(class, holder)
	g.restore(borrowed)
	g.JumpOffset(paths.Service[abi.ServiceThrowNotImplemented])
}

// setOperands loads a service's 32-bit operands. The second may not be in Result.
func (g *generator) setOperands(first, second asm.Reg) {
	g.Move(asm.W32, g.Regs.Result, asm.R(first))
	g.Move(asm.W32, g.Regs.Scratch, asm.R(second))
}
