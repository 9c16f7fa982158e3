package stubs

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/bridge"
)

// transitions generates the switches of stack. Every call in them is matched by a return,
// in order, which keeps the processor's prediction of returns in step.
func (g *generator) transitions() {
	r := &g.Regs

	g.table.Enter = g.begin()
	g.Pop(asm.M(g.ThreadField(abi.ThreadGoPC)))
	g.leaveGo()
	g.GrowStack(abi.MaxStubFrame)
	g.loadCall()
	g.CallCells()
	g.table.Return = g.here()
	g.Store(asm.W64, g.ThreadField(abi.ThreadResult), asm.R(r.Result))
	g.enterGo(bridge.Finished)
	g.Push(asm.M(g.ThreadField(abi.ThreadGoPC)))
	g.Return()

	g.begin()
	g.exit = g.label()
	g.enterGo(bridge.NeedsService)
	g.JumpIndirect(asm.M(g.ThreadField(abi.ThreadGoPC)))

	g.table.Resume = g.begin()
	abandon := g.NewNearLabel()
	g.leaveGo()
	g.Load(asm.W64, r.Result, g.ThreadField(abi.ThreadResult))
	g.Load(asm.W64, r.Scratch, g.ThreadField(abi.ThreadResumePC))
	g.Branch(asm.NotEqual, asm.W64, asm.R(r.Scratch), asm.Imm(0), abandon)
	g.GrowStack(continuationSlot)
	g.Return()
	g.Bind(abandon)
	g.Store(asm.W64, g.ThreadField(abi.ThreadResumePC), asm.Imm(0))
	g.JumpIndirect(asm.R(r.Scratch))
}

// leaveGo notes where Go's stack is now, since it may have moved, and takes up Java's.
func (g *generator) leaveGo() {
	r := &g.Regs
	g.Store(asm.W64, g.ThreadField(abi.ThreadGoSP), asm.R(r.SP))
	g.Store(asm.W64, g.ThreadField(abi.ThreadGoBP), asm.R(goFramePointer))
	g.Load(asm.W64, r.Base, g.ThreadField(abi.ThreadBase))
	g.Load(asm.W32, r.Fuel, g.ThreadField(abi.ThreadFuelLeft))
	g.Load(asm.W64, r.SP, g.ThreadField(abi.ThreadSP))
}

func (g *generator) enterGo(reason uint64) {
	r := &g.Regs
	g.EndVectors()
	g.Store(asm.W32, g.ThreadField(abi.ThreadFuelLeft), asm.R(r.Fuel))
	g.Load(asm.W64, r.SP, g.ThreadField(abi.ThreadGoSP))
	g.Load(asm.W64, goFramePointer, g.ThreadField(abi.ThreadGoBP))
	g.Const(r.Result, reason)
}

// noteSite records that the stack pointer is at the innermost Java frame's return address.
func (g *generator) noteSite() { g.Store(asm.W64, g.ThreadField(abi.ThreadSP), asm.R(g.Regs.SP)) }

func (g *generator) setService(service abi.Service) {
	g.Store(asm.W32, g.ThreadField(abi.ThreadService), asm.Imm(int32(service)))
}

// serve leaves for Go after noteSite, and goes on with the service's answer in Result.
func (g *generator) serve() {
	g.GrowStack(savedSize)
	g.Call(g.exit)
	g.GrowStack(-savedSize)
}

func (g *generator) loadCall() {
	for i, reg := range g.Regs.Args {
		g.Load(asm.W64, reg, g.Argument(i))
	}
	g.Load(asm.W32, g.Regs.Result, g.ThreadField(abi.ThreadCallee))
}

func (g *generator) callServices() {
	g.table.Native = g.callService(abi.ServiceNative)
	g.Return()

	g.table.Prepare = g.callService(abi.ServicePrepare)
	g.loadCall()
	g.JumpCells()

	g.table.StackOverflow = g.callService(abi.ServiceStackOverflow)
	g.Trap()

	g.table.Invalidated = g.here()
	g.Store(asm.W64, g.ThreadField(abi.ThreadResult), asm.R(g.Regs.Result))
	g.GrowStack(8)
	g.setService(abi.ServiceInvalidated)
	g.noteSite()
	g.serve()
	g.Trap()
}

func (g *generator) callService(service abi.Service) abi.Offset {
	start := g.begin()
	for i, reg := range g.Regs.Args {
		g.Store(asm.W64, g.Argument(i), asm.R(reg))
	}
	g.Store(asm.W32, g.ThreadField(abi.ThreadCallee), asm.R(g.Regs.Result))
	g.setService(service)
	g.noteSite()
	g.serve()
	return start
}
