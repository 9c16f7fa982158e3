// Package glue generates the code between Java and C, for the System V convention.
//
// A thread has three stacks: Go's, Java's and the native one. Generated code may call C only
// while it runs outside Go's scheduler, inside one foreign call that [Process.Resume] makes
// for it, because only there can the scheduler do without a thread that blocks. It then switches
// between the Java and the native stack by itself, so that a call costs little more than the
// announcement that the thread has stopped.
//
// C frames are in effect a coroutine. When C code needs Go, the glue leaves them where they are,
// goes to the Java stack and asks for abi.ServiceForeign, which ends the foreign call. Go serves
// it on the thread's own goroutine and resumes with another. The top of the native stack is
// left to Go's runtime.
package glue

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/vm"
)

// Operations of abi.ServiceForeign. Each lower number is that of a function in [Functions].
const (
	// OpResume only resumes the code outside Go's scheduler, once no safepoint is in progress.
	OpResume    = 1000 + iota
	OpAwait     // is OpResume in the middle of a function of the table
	OpBalance   // gives the Env half as many spare roots as it can keep
	OpOverflow  // the native stack is nearly full
	OpExhausted // there is no room for another local reference or pin
	// OpWriteBack is for an abi.Pin that has Moved, whose place in the Env is the last of the CFrame's Ints.
	OpWriteBack
)

// Values of abi.CFrame.Outcome.
const (
	ReturnValue  = iota
	ReturnObject // the result is a Ref, of which C code gets a local reference
	ReturnCopy   // C code gets memory from malloc, with the Ints[3] bytes at Ints[4] and a zero byte
	Continue     // generated code made the call, and the thread goes on running
)

// Libc has the addresses of what generated code needs of the C library.
type Libc struct {
	Malloc, Free, Memmove, Munmap uintptr
	GetSpecific, SetSpecific      uintptr
	// EnvKey is the pthread key of each thread's abi.Env.
	EnvKey uint32
}

// machine emits code that keeps the C convention.
type machine struct {
	*emit.Emitter
	libc *Libc
}

func (m machine) label() asm.Label {
	label := m.NewLabel()
	m.Bind(label)
	return label
}

func (m machine) move(dst, src asm.Reg) { m.Move(asm.W64, dst, asm.R(src)) }

func (m machine) add(r asm.Reg, n int32) { m.Binary(asm.Add, asm.W64, r, r, asm.Imm(n)) }

func (m machine) ifNull(cond asm.Cond, pointer asm.Reg, target asm.Label) {
	m.Branch(cond, asm.W64, asm.R(pointer), asm.Imm(0), target)
}

// callAddress calls a C function that is not variadic. The stack must be aligned.
func (m machine) callAddress(function uintptr) {
	m.Const(result, uint64(function))
	m.CallIndirect(asm.R(result))
}

// currentEnv calls C to leave the thread's Env, or null, in result.
func (m machine) currentEnv() {
	m.Const(arg0, uint64(m.libc.EnvKey))
	m.callAddress(m.libc.GetSpecific)
}

func frameInt(base asm.Reg, i int) asm.Mem { return asm.At(base, abi.CFrameInts+8*int32(i)) }

// pushFrame starts a C function with an abi.CFrame, which aligns the stack.
func (m machine) pushFrame() {
	m.GrowStack(abi.CFrameSize)
	for i, r := range intArgs() {
		m.Store(asm.W64, frameInt(sp, i), asm.R(r))
	}
	for i, r := range keptByC() {
		m.Store(asm.W64, asm.At(sp, abi.CFrameKept+8*int32(i)), asm.R(r))
	}
}

// saveFloats completes the frame of a function that may have floating-point parameters.
func (m machine) saveFloats() {
	for i := range int32(floatArgs) {
		m.Store(asm.W64, asm.At(sp, abi.CFrameFloats+8*i), asm.R(asm.FirstVector+asm.Reg(i)))
	}
}

func (m machine) popFrame() {
	for i, r := range keptByC() {
		m.Load(asm.W64, r, asm.At(sp, abi.CFrameKept+8*int32(i)))
	}
	m.GrowStack(-abi.CFrameSize)
}

// Generator makes the glue of one VM, a routine at a time. A draft is good until the next.
type Generator struct {
	machine
	target  vm.ForeignTarget
	process *Process
	javaVM  uintptr
}

// NewGenerator returns a generator for the VM that C code knows as javaVM.
func NewGenerator(process *Process, target vm.ForeignTarget, javaVM uintptr) *Generator {
	return &Generator{machine{emit.New(target.Assembler), &process.libc}, target, process, javaVM}
}

func (g *Generator) draft(method abi.Offset, frameSize int32, frame code.ForeignFrame) *code.Draft {
	g.Finish()
	return &code.Draft{
		Kind: code.Foreign, Method: method, FrameSize: uint32(frameSize),
		Code: g.Link(abi.CodeStart), Place: func(at abi.Offset) { g.Link(at) },
		Tables: [code.TableCount][]byte{code.TableBytes([]code.ForeignFrame{frame})},
	}
}

// serve asks Go for an operation by a slow path. The code is then outside Go's scheduler.
func (g *Generator) serve(operation int32) {
	g.Move(asm.W32, result, asm.Imm(operation))
	g.Const(g.Regs.Scratch, uint64(g.target.Resume))
	g.CallOffset(g.target.SlowPaths.Service[abi.ServiceForeign])
}

// exit is serve, for the operation in result, where Thread.SP is already right and no register need
// be kept. It goes on with only the thread and env loaded. Unlike a slow path it makes no calls,
// whose returns would be mispredicted once those of Go's foreign call have come between.
func (g *Generator) exit() {
	resumed := g.NewLabel()
	g.Store(asm.W32, g.ThreadField(abi.ThreadService), asm.Imm(int32(abi.ServiceForeign)))
	g.Store(asm.W64, g.ThreadField(abi.ThreadOperands), asm.R(result))
	g.LoadAddress(asm.W64, result, asm.AtLabel(resumed))
	g.Store(asm.W64, g.ThreadField(abi.ThreadOperands+8), asm.R(result))
	g.Load(asm.W64, sp, g.ThreadField(abi.ThreadGoSP))
	g.Load(asm.W64, goFramePointer, g.ThreadField(abi.ThreadGoBP))
	g.Const(result, bridge.NeedsService)
	g.JumpIndirect(asm.M(g.ThreadField(abi.ThreadGoPC)))
	g.Bind(resumed)
}

// leaveScheduler makes sure that the code may call C, and loads env. It keeps only the frame.
func (g *Generator) leaveScheduler() {
	ready := g.NewLabel()
	g.Load(asm.W64, env, g.ThreadField(abi.ThreadEnv))
	g.ifNull(asm.NotEqual, env, ready)
	g.noteSite(ready)
	g.Store(asm.W32, g.ThreadField(abi.ThreadFuelLeft), asm.R(g.Regs.Fuel))
	g.Move(asm.W32, result, asm.Imm(OpResume))
	g.exit()
	g.takeUpJavaStack()
	g.GrowStack(-8)
	g.Bind(ready)
}

// noteSite lets the stack be walked as if the code had called Go and would return to site.
func (g *Generator) noteSite(site asm.Label) {
	g.LoadAddress(asm.W64, result, asm.AtLabel(site))
	g.Store(asm.W64, asm.At(sp, -8), asm.R(result))
	g.LoadAddress(asm.W64, result, asm.At(sp, -8))
	g.Store(asm.W64, g.ThreadField(abi.ThreadSP), asm.R(result))
}

// stop lets collections go ahead without a thread.
func (m machine) stop() {
	m.Fence(asm.Release)
	m.Store(asm.W32, m.ThreadField(abi.ThreadState), asm.Imm(abi.ThreadStopped))
}

// run announces that the thread runs, and sets Equal if it may. It destroys result.
func (m machine) run(attention uintptr) {
	m.Move(asm.W32, result, asm.Imm(abi.ThreadRunning))
	m.Exchange(asm.W32, m.ThreadField(abi.ThreadState), result)
	m.Const(result, uint64(attention))
	m.Compare(asm.W32, asm.M(asm.At(result, 0)), asm.Imm(0))
}

// runOnJavaStack makes a stopped thread running.
func (g *Generator) runOnJavaStack() {
	running := g.NewNearLabel()
	g.run(g.target.Attention)
	g.JumpIf(asm.Equal, running)
	g.serve(OpResume)
	g.Bind(running)
}

// linkFrame makes the abi.CFrame at the stack pointer the innermost of env, and loads the thread.
func (g *Generator) linkFrame() {
	g.Load(asm.W64, temp0, asm.At(env, abi.EnvSP))
	g.Store(asm.W64, asm.At(sp, abi.CFrameOuter), asm.R(temp0))
	g.Store(asm.W64, asm.At(env, abi.EnvSP), asm.R(sp))
	g.Load(asm.W64, g.Regs.Thread, asm.At(env, abi.EnvThread))
}

// unlinkFrame goes to the innermost abi.CFrame, and undoes linkFrame.
func (g *Generator) unlinkFrame() {
	g.Load(asm.W64, sp, asm.At(env, abi.EnvSP))
	g.Load(asm.W64, temp0, asm.At(sp, abi.CFrameOuter))
	g.Store(asm.W64, asm.At(env, abi.EnvSP), asm.R(temp0))
}

// takeUpJavaStack loads Java's registers, with the stack pointer at the innermost frame's return address.
func (g *Generator) takeUpJavaStack() {
	g.Load(asm.W64, g.Regs.Base, g.ThreadField(abi.ThreadBase))
	g.Load(asm.W32, g.Regs.Fuel, g.ThreadField(abi.ThreadFuelLeft))
	g.Load(asm.W64, sp, g.ThreadField(abi.ThreadSP))
}

// resolve turns a jobject, which may be null, into a Ref.
func (m machine) resolve(dst, handle asm.Reg) {
	done := m.NewNearLabel()
	m.move(dst, handle)
	m.ifNull(asm.Equal, dst, done)
	m.Load(asm.W32, dst, asm.At(dst, 0))
	m.Bind(done)
}
