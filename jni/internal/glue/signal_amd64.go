package glue

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// Offsets in Linux's siginfo_t and ucontext_t.
const (
	infoCode, infoAddress = 8, 16

	savedArg0, savedArg1, savedArg2, savedArg3 = 104, 112, 136, 152
	savedSP, savedPC                           = 160, 168
)

// onSignal generates a handler, which takes the signal, its siginfo_t and its context.
func (g processGenerator) onSignal(crash int) uintptr {
	// belowLimit is more than a Java stack has under its limit.
	const belowLimit = 64 << 10
	start, own, other := g.begin(), g.NewLabel(), g.NewLabel()
	g.pushFrame()
	g.Branch(asm.Equal, asm.W32, asm.R(arg0), asm.Imm(int32(unix.SIGABRT)), own)
	g.Branch(asm.LessEqual, asm.W32, asm.M(asm.At(arg1, infoCode)), asm.Imm(0), other) // sent by a process
	g.Bind(own)
	g.move(frame, arg2)
	g.currentEnv()
	g.move(arg0, result)
	g.ifNull(asm.Equal, arg0, other)
	g.Load(asm.W64, g.Regs.Thread, asm.At(arg0, abi.EnvThread))
	g.ifNull(asm.Equal, g.Regs.Thread, other)
	g.Branch(asm.Equal, asm.W64, asm.M(g.ThreadField(abi.ThreadEnv)), asm.Imm(0), other)

	// The thread is outside Go's scheduler: in Java if it is on the stack that ends at its block.
	g.Binary(asm.Sub, asm.W64, result, g.Regs.Thread, asm.M(asm.At(frame, savedSP)))
	g.Binary(asm.Sub, asm.W64, temp0, g.Regs.Thread, asm.M(g.ThreadField(abi.ThreadStackLimit)))
	g.add(temp0, belowLimit)
	g.Branch(asm.Below, asm.W64, asm.R(result), asm.R(temp0), other)

	pass := func(saved int32, value asm.Operand) {
		g.Move(asm.W64, result, value)
		g.Store(asm.W64, asm.At(frame, saved), asm.R(result))
	}
	g.Load(asm.W64, arg1, frameInt(sp, 1))
	pass(savedArg0, asm.R(arg0))
	pass(savedArg1, asm.M(frameInt(sp, 0)))
	pass(savedArg2, asm.M(asm.At(frame, savedPC)))
	pass(savedArg3, asm.M(asm.At(arg1, infoAddress)))
	pass(savedPC, g.function(crash))
	// C's frames are of no more use, and may have filled the stack.
	g.Load(asm.W64, temp0, asm.At(arg0, abi.EnvSP))
	g.add(temp0, -8)
	pass(savedSP, asm.R(temp0))
	g.popFrame()
	g.Return()

	g.Bind(other)
	for i, r := range [...]asm.Reg{arg0, arg1, arg2} {
		g.Load(asm.W64, r, frameInt(sp, i))
	}
	g.popFrame()
	g.Move(asm.W32, temp0, asm.R(arg0))
	g.Const(result, uint64(g.OtherHandlers))
	g.JumpIndirect(asm.M(asm.Indexed(result, temp0, 8, 0)))
	return start
}
