package codegen

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/regalloc"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
)

// slow returns the label of a step's slow path, which comes back, if it does, at the label of rejoin.
func (g *Generator) slow(s *regalloc.Step, comesBack bool) asm.Label {
	path := slowPath{start: g.NewLabel(), step: s, block: g.block}
	if comesBack {
		path.back = g.NewLabel()
	}
	g.slowPaths = append(g.slowPaths, path)
	return path.start
}

func (g *Generator) rejoin() { g.Bind(g.slowPaths[len(g.slowPaths)-1].back) }

func (g *Generator) stubsFor(s *regalloc.Step) *stubs.SlowPaths {
	if s.Site.Vectors {
		return &g.stubs.Vector
	}
	return &g.stubs.Plain
}

func (g *Generator) serve(s *regalloc.Step, service abi.Service) {
	g.CallOffset(g.stubsFor(s).Service[service])
	g.addPoint(s)
}

// safepoint emits the fast path of an operation that sometimes needs the VM.
func (g *Generator) safepoint(s *regalloc.Step) {
	v, slow, scratch := s.Value, g.slow(s, true), g.Regs.Scratch
	switch v.Op {
	case ir.OpEntryPoll:
		g.CheckStack(g.Regs.SP, slow)
		g.BurnFuel(1, slow)
	case ir.OpPoll:
		g.BurnFuel(int32(v.Aux), slow)
	case ir.OpNew:
		g.Allocate(s.To, emit.OffsetImm(v.Class), asm.Imm(int32(v.Aux)), scratch, slow)
	case ir.OpNewArray:
		g.AllocateArray(s.To, g.arg(s, 0), g.arg(s, 1), asm.Imm(int32(v.Storage.Shift())), scratch, slow)
	case ir.OpBox:
		g.box(s, slow)
		return
	case ir.OpLock:
		g.Lock(s.Args[0], slow)
	case ir.OpUnlock:
		wake := g.slowPaths[len(g.slowPaths)-1]
		wake.start, wake.wake = g.NewLabel(), true
		g.slowPaths = append(g.slowPaths, wake)
		g.Unlock(s.Args[0], scratch, slow, wake.start)
	}
	g.rejoin()
}

func (g *Generator) box(s *regalloc.Step, full asm.Label) {
	v, x, index, scratch := s.Value, s.Args[0], g.Regs.Result, g.Regs.Scratch
	box, w := g.f.Boxes[v.Aux], v.Args[0].Width()
	uncached, done := g.NewNearLabel(), g.NewNearLabel()
	g.Binary(asm.Add, w, index, x, asm.Imm(int32(-box.Cached.Low)))
	g.Branch(asm.Above, w, asm.R(index), asm.Imm(int32(box.Cached.High-box.Cached.Low)), uncached)
	g.load(scratch, v.Args[1], s.Args[1])
	g.LoadAddress(asm.W64, scratch, g.Field(scratch, abi.ArrayData))
	g.Load(asm.W32, s.To, asm.Indexed(scratch, index, abi.RefSize, 0))
	g.Jump(done)
	g.Bind(uncached)
	g.Allocate(s.To, emit.OffsetImm(v.Class), asm.Imm(box.Size), scratch, full)
	g.rejoin()
	g.Store(box.Field.Storage.Width(), g.Field(s.To, box.Field.Offset), asm.R(x))
	g.Fence(asm.Release)
	g.Bind(done)
}

func (g *Generator) emitSlowPath(path slowPath) {
	s, first, second := path.step, g.Regs.Result, g.Regs.Scratch
	g.block = path.block
	g.Bind(path.start)
	switch v := s.Value; v.Op {
	case ir.OpGuard:
		g.serve(s, abi.ServiceDeoptimise)
	case ir.OpPoll, ir.OpEntryPoll:
		g.serve(s, abi.ServicePoll)
	case ir.OpNew, ir.OpBox:
		g.Move(asm.W32, first, emit.OffsetImm(v.Class))
		g.serve(s, abi.ServiceNew)
	case ir.OpNewArray:
		g.Move(asm.W32, first, g.arg(s, 0))
		g.Move(asm.W32, second, g.arg(s, 1))
		g.serve(s, abi.ServiceNewArray)
	case ir.OpLock, ir.OpUnlock:
		g.Move(asm.W32, first, g.arg(s, 0))
		stub := g.stubsFor(s).Lock
		if path.wake {
			stub = g.stubsFor(s).Service[abi.ServiceMonitorWake]
		} else if v.Op == ir.OpUnlock {
			stub = g.stubsFor(s).Unlock
		}
		g.CallOffset(stub)
		g.addPoint(s)
	case ir.OpCall:
		g.LoadClass(first, g.Regs.Args[0])
		g.Move(asm.W32, second, emit.OffsetImm(g.facts.Method(g.f.Calls[v.Aux].Method).Holder))
		g.serve(s, abi.ServiceThrowNotImplemented)
	}
	if path.back != 0 {
		if s.To != asm.NoReg {
			g.load(s.To, s.Value, first)
		}
		g.Jump(path.back)
	}
}
