package glue

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// UpcallEntry returns a C function that calls the method handle in a root, by way of the
// code that [Generator.Upcall] made for its signature.
func (g *Generator) UpcallEntry(root abi.Offset, upcall *code.Blob) *code.Draft {
	g.Reset()
	g.Move(asm.W32, temp1, emit.OffsetImm(root))
	g.JumpOffset(upcall.Self + code.HeaderSize)
	return g.draft(0, 0, code.ForeignFrame{Upcall: true})
}

// Upcall returns the code that all upcalls with a signature share. It attaches a thread that C started.
func (g *Generator) Upcall(s Signature) *code.Draft {
	g.Reset()
	const frameSize = 8 // for the result
	detached := g.NewLabel()
	g.pushFrame()
	g.saveFloats()
	g.move(kept, temp1)
	again := g.label()
	g.currentEnv()
	g.ifNull(asm.Equal, result, detached)
	g.Const(arg0, uint64(g.javaVM))
	g.Branch(asm.NotEqual, asm.W64, asm.R(arg0), asm.M(asm.At(result, abi.EnvMachine)), detached)
	g.move(env, result)
	g.linkFrame()
	g.takeUpJavaStack()
	g.GrowStack(frameSize)
	g.runOnJavaStack()

	g.Load(asm.W64, temp0, asm.At(env, abi.EnvSP))
	g.Load(asm.W32, g.Regs.Args[0], g.Within(kept, 0))
	for i, p := range s.Parameters {
		g.receive(i+1, p)
	}
	g.LoadHandleTarget(g.target.Library, result, g.Regs.Args[0])
	g.CallCells()
	g.Store(asm.W64, asm.At(sp, 0), asm.R(result))
	g.leaveScheduler()
	g.Pop(asm.R(result))
	g.Store(asm.W64, g.ThreadField(abi.ThreadSP), asm.R(sp))
	g.Store(asm.W32, g.ThreadField(abi.ThreadFuelLeft), asm.R(g.Regs.Fuel))
	g.unlinkFrame()
	g.stop()
	g.move(floatResult, result)
	s.eachReturned(func(r asm.Reg, offset int32, _ asm.Width) { g.Load(asm.W64, r, asm.At(sp, abi.CFrameResult+offset)) })
	g.popFrame()
	g.Return()

	g.Bind(detached)
	g.Const(arg0, uint64(g.javaVM))
	g.callAddress(g.process.attachForUpcall)
	g.Jump(again)
	return g.draft(0, frameSize, code.ForeignFrame{Upcall: true})
}

// receive passes Java its i-th argument, from the abi.CFrame at temp0.
func (g *Generator) receive(i int, p Parameter) {
	dst := result
	if i < abi.RegisterArgs {
		dst = g.Regs.Args[i]
	}
	switch ints, w := intArgs(), emit.StoredWidth(p.Kind); {
	case p.Role == ReturnBuffer:
		g.LoadAddress(asm.W64, dst, asm.At(temp0, abi.CFrameResult))
	case p.Role == OnStack:
		g.Load(w, dst, asm.At(temp0, abi.CFrameOverflow+p.Offset))
	case p.Register.IsVector():
		g.Load(w, dst, asm.At(temp0, abi.CFrameFloats+8*int32(p.Register-asm.FirstVector)))
	default:
		g.Load(w, dst, frameInt(temp0, slices.Index(ints[:], p.Register)))
	}
	if i >= abi.RegisterArgs {
		g.Store(asm.W64, g.Argument(i), asm.R(dst))
	}
}
