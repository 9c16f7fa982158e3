package intrinsics

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// The clocks are read without leaving for Go, which is dear for a thread that is calling C.

func (g *Generator) nanoTime() {
	g.readClock(unix.CLOCK_MONOTONIC, time.Nanosecond)
	g.Const(g.scratch, uint64(abi.NanoTimeOrigin))
	g.Binary(asm.Add, asm.W64, g.result, g.result, asm.R(g.scratch))
	g.Return()
}

func (g *Generator) currentTimeMillis() {
	g.readClock(unix.CLOCK_REALTIME, time.Millisecond)
	g.Return()
}

// nanoTimeAdjustment is behind Instant.now. It declines a second of the epoch that is too far away.
func (g *Generator) nanoTimeAdjustment() {
	const reach = 1 << 32
	offset, seconds, bound := g.p[0], g.t[1], g.t[2]
	g.readTimespec(unix.CLOCK_REALTIME, seconds)
	g.Binary(asm.Sub, asm.W64, seconds, seconds, asm.R(offset))
	g.Const(bound, reach)
	g.compare(seconds, asm.GreaterEqual, asm.R(bound), g.decline())
	g.Unary(asm.Neg, asm.W64, bound, bound)
	g.compare(seconds, asm.LessEqual, asm.R(bound), g.decline())
	g.addSeconds(seconds, time.Nanosecond)
	g.Return()
}

// readClock leaves a clock's reading in the result register.
func (g *Generator) readClock(clock int32, unit time.Duration) {
	seconds, divisor := g.t[1], g.t[2]
	g.readTimespec(clock, seconds)
	if unit != time.Nanosecond {
		g.Const(divisor, uint64(unit))
		g.Binary(asm.Div, asm.W32, g.result, g.result, asm.R(divisor))
	}
	g.addSeconds(seconds, unit)
}

func (g *Generator) addSeconds(seconds asm.Reg, unit time.Duration) {
	g.Binary(asm.Mul, asm.W64, seconds, seconds, asm.Imm(int32(time.Second/unit)))
	g.Binary(asm.Add, asm.W64, g.result, g.result, asm.R(seconds))
}

// readTimespec leaves the nanoseconds in the result register, and keeps the first parameter. The
// kernel's function has C's convention, and its frame fits in abi.StackSlack.
func (g *Generator) readTimespec(clock int32, seconds asm.Reg) {
	const nanoseconds, parameter, outerSP, frameSize, alignment = 8, 16, 24, 32, 16
	function, sp := g.t[0], g.Regs.SP
	g.Load(asm.W64, function, g.Global(abi.ClockFunction))
	g.compare(function, asm.Equal, asm.Imm(0), g.decline())
	g.Move(asm.W64, g.scratch, asm.R(sp))
	g.GrowStack(frameSize)
	g.Binary(asm.And, asm.W64, sp, sp, asm.Imm(-alignment))
	g.Store(asm.W64, asm.At(sp, outerSP), asm.R(g.scratch))
	g.Store(asm.W64, asm.At(sp, parameter), asm.R(g.p[0]))
	g.Move(asm.W32, g.Regs.CArgs[0], asm.Imm(clock))
	g.Move(asm.W64, g.Regs.CArgs[1], asm.R(sp))
	g.CallIndirect(asm.R(function))
	g.Load(asm.W64, seconds, asm.At(sp, 0))
	g.Load(asm.W64, g.result, asm.At(sp, nanoseconds))
	g.Load(asm.W64, g.p[0], asm.At(sp, parameter))
	g.Load(asm.W64, sp, asm.At(sp, outerSP))
}
