package glue

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// JavaVM is what a JavaVM* points at. It outlives its VM, as libraries keep the pointer.
type JavaVM struct {
	Functions uintptr
	Ended     uint32
}

const javaVMEnded = 8

// Ways to attach a thread, which Go finds in the Outcome of the abi.CFrame.
const (
	AttachUser = iota
	AttachDaemon
	AttachForUpcall // as a daemon; the caller has no way to fail
)

// Host is what the code of a [Process] needs from Go.
type Host struct {
	Libc Libc
	// Attach is a callback that takes the abi.CFrame of a call of AttachCurrentThread. It runs
	// the rest of the C thread as a Java thread, and returns the frame of the call that detached
	// it, or the first one if attaching failed. Either has the call's result in its Result.
	Attach uintptr
	// NewestVM is the address of a word that has a JavaVM* or null.
	NewestVM uintptr
	// OtherHandlers is the address of a table that has, by signal, the handler after OnSignal.
	OtherHandlers uintptr
}

// Process is the glue that VMs share.
type Process struct {
	// Resume is a C function that takes an Env and jumps to its ResumeAt. It stands in for the
	// assembly function of package bridge until the code leaves for Go, and returns why.
	Resume uintptr
	// Locate is a C function that fills in a [Whereabouts].
	Locate uintptr
	// OnSignal is a handler that makes a Java thread whose C code has crashed call [Crash].
	OnSignal uintptr
	// Invocation is a JavaVM's function table.
	Invocation [8]uintptr
	// VMSymbols and JavaSymbols are the functions that libjvm.so and libjava.so get from here.
	VMSymbols, JavaSymbols map[string]uintptr

	libc            Libc
	attachForUpcall uintptr
}

// Whereabouts is an OS thread's Env, or zero, and its stack pointer in a foreign call.
type Whereabouts struct{ Env, SP uintptr }

type processGenerator struct {
	machine
	Host
	start uintptr
}

// NewProcess returns the shared glue and its code, which must be put at an address. The code
// starts with the destructor of an Env.
func NewProcess(assembler asm.Assembler, host Host, address uintptr) (*Process, []byte) {
	p := &Process{libc: host.Libc}
	g := processGenerator{machine{emit.New(assembler), &p.libc}, host, address}
	functions := Functions()
	detach := slices.Index(functions, Detach)
	g.endThread(detach)
	p.Resume, p.Locate, p.attachForUpcall = g.resume(), g.locate(), g.attach(AttachForUpcall)
	p.OnSignal = g.onSignal(slices.Index(functions, Crash))
	getEnv := g.getEnv()
	// The VM ends with its program or its host, not at the word of a library.
	destroy := g.constant(Failed)
	p.Invocation = [...]uintptr{3: destroy, g.attach(AttachUser), g.detach(detach), getEnv, g.attach(AttachDaemon)}
	p.VMSymbols = map[string]uintptr{
		"JNI_CreateJavaVM": g.constant(exists), "JNI_GetCreatedJavaVMs": g.createdVMs(), "JVM_IsStaticallyLinked": g.constant(0),
	}
	p.JavaSymbols = map[string]uintptr{"JNU_GetEnv": g.envOrNull(getEnv)}
	for _, name := range Helpers() {
		p.JavaSymbols[name] = g.begin()
		g.JumpIndirect(g.function(slices.Index(functions, name)))
	}
	g.Finish()
	return p, g.Link(0)
}

func (g processGenerator) begin() uintptr {
	g.Align(16)
	return g.start + uintptr(g.Position())
}

// function returns an entry in the table of the JNIEnv* in the first argument. It destroys temp0.
func (g processGenerator) function(index int) asm.Operand {
	g.Load(asm.W64, temp0, asm.At(arg0, 0))
	return asm.M(asm.At(temp0, 8*int32(index)))
}

func (g processGenerator) constant(value int32) uintptr {
	start := g.begin()
	g.Move(asm.W32, result, asm.Imm(value))
	g.Return()
	return start
}

// returnStatus ends a function that has an abi.CFrame.
func (g processGenerator) returnStatus(status int32) {
	g.Move(asm.W32, result, asm.Imm(status))
	g.popFrame()
	g.Return()
}

func (g processGenerator) resume() uintptr {
	start, left := g.begin(), g.NewLabel()
	goPC := g.ThreadField(abi.ThreadGoPC)
	registers := keptByC()
	for _, r := range registers {
		g.Push(asm.R(r))
	}
	g.move(env, arg0)
	g.Load(asm.W64, g.Regs.Thread, asm.At(env, abi.EnvThread))
	g.Push(asm.M(goPC))
	g.LoadAddress(asm.W64, result, asm.AtLabel(left))
	g.Store(asm.W64, goPC, asm.R(result))
	g.Store(asm.W64, g.ThreadField(abi.ThreadEnv), asm.R(env))
	g.Store(asm.W64, g.ThreadField(abi.ThreadGoSP), asm.R(sp))
	g.JumpIndirect(asm.M(asm.At(env, abi.EnvResumeAt)))

	g.Bind(left)
	g.Store(asm.W64, g.ThreadField(abi.ThreadEnv), asm.Imm(0))
	g.Pop(asm.M(goPC))
	for _, r := range slices.Backward(registers[:]) {
		g.Pop(asm.R(r))
	}
	g.Return()
	return start
}

func (g processGenerator) locate() uintptr {
	start := g.begin()
	g.pushFrame()
	g.currentEnv()
	g.Load(asm.W64, arg0, frameInt(sp, 0))
	g.Store(asm.W64, asm.At(arg0, 0), asm.R(result))
	g.Store(asm.W64, asm.At(arg0, 8), asm.R(sp))
	g.popFrame()
	g.Return()
	return start
}

// ownEnv loads env for a function whose first argument is a JavaVM*. It jumps if that VM has ended,
// if no Java thread is using the OS thread, or if one of another VM is.
func (g processGenerator) ownEnv(ended, unattached, other asm.Label) {
	g.move(kept, arg0)
	g.Branch(asm.NotEqual, asm.W32, asm.M(asm.At(kept, javaVMEnded)), asm.Imm(0), ended)
	g.currentEnv()
	g.move(env, result)
	g.ifNull(asm.Equal, env, unattached)
	g.Load(asm.W64, result, asm.At(env, abi.EnvMachine))
	g.ifNull(asm.Equal, result, unattached)
	g.Branch(asm.NotEqual, asm.W64, asm.R(result), asm.R(kept), other)
}

// giveEnv stores through the second argument.
func (g processGenerator) giveEnv(value asm.Operand) {
	g.Load(asm.W64, result, frameInt(sp, 1))
	g.Store(asm.W64, asm.At(result, 0), value)
}

func (g processGenerator) getEnv() uintptr {
	start, unattached, known := g.begin(), g.NewLabel(), g.NewLabel()
	g.pushFrame()
	g.giveEnv(asm.Imm(0))
	g.ownEnv(unattached, unattached, unattached)
	for _, version := range Versions() {
		g.Branch(asm.Equal, asm.W32, asm.M(frameInt(sp, 2)), asm.Imm(version), known)
	}
	g.returnStatus(badVersion)
	g.Bind(known)
	g.giveEnv(asm.R(env))
	g.returnStatus(OK)
	g.Bind(unattached)
	g.returnStatus(detached)
	return start
}

func (g processGenerator) envOrNull(getEnv uintptr) uintptr {
	start := g.begin()
	g.GrowStack(8)
	g.move(arg2, arg1)
	g.move(arg1, sp)
	g.callAddress(getEnv)
	g.Pop(asm.R(result))
	g.Return()
	return start
}

// attach calls Go from a stack of its own, so that the call can last until the thread detaches
// while the native stack goes on being C's.
func (g processGenerator) attach(how int32) uintptr {
	const goStack = 96 << 10 // below the size from which malloc maps memory
	start, unattached, refused := g.begin(), g.NewLabel(), g.NewLabel()
	g.pushFrame()
	if how != AttachForUpcall {
		g.ownEnv(refused, unattached, refused)
		g.giveEnv(asm.R(env))
		g.returnStatus(OK)
		g.Bind(refused)
		g.returnStatus(Failed)
	}
	g.Bind(unattached)
	g.Store(asm.W64, asm.At(sp, abi.CFrameOutcome), asm.Imm(how))
	g.Const(arg0, goStack)
	g.callAddress(g.libc.Malloc)
	if how != AttachForUpcall {
		g.ifNull(asm.Equal, result, refused)
	}
	g.move(kept, result)
	g.move(arg0, sp)
	g.LoadAddress(asm.W64, sp, asm.At(kept, goStack))
	g.callAddress(g.Attach)
	g.move(sp, result)
	g.move(arg0, kept)
	g.callAddress(g.libc.Free)
	g.Load(asm.W64, result, asm.At(sp, abi.CFrameResult))
	g.popFrame()
	g.Return()
	return start
}

func (g processGenerator) detach(function int) uintptr {
	start, done := g.begin(), g.NewLabel()
	g.pushFrame()
	// A thread must be able to leave a VM that has ended.
	g.move(kept, arg0)
	g.currentEnv()
	g.ifNull(asm.Equal, result, done)
	g.Branch(asm.NotEqual, asm.W64, asm.R(kept), asm.M(asm.At(result, abi.EnvMachine)), done)
	g.move(arg0, result)
	g.popFrame()
	g.JumpIndirect(g.function(function))
	g.Bind(done)
	g.returnStatus(OK)
	return start
}

// endThread detaches a thread that ends attached. It waits for the third of the four rounds of
// destructors that POSIX promises, because those of libraries may still use JNI.
func (g processGenerator) endThread(detach int) {
	const lastRound = 3
	done, unattached := g.NewLabel(), g.NewLabel()
	setEnv := func(value asm.Operand) {
		g.Move(asm.W64, arg1, value)
		g.Const(arg0, uint64(g.libc.EnvKey))
		g.callAddress(g.libc.SetSpecific)
	}
	isAttached := func(cond asm.Cond, target asm.Label) {
		g.Branch(cond, asm.W64, asm.M(asm.At(env, abi.EnvThread)), asm.Imm(0), target)
	}
	g.pushFrame()
	g.move(env, arg0)
	setEnv(asm.R(env))
	g.Increment(asm.At(env, abi.EnvExitRounds))
	g.Branch(asm.Below, asm.W32, asm.M(asm.At(env, abi.EnvExitRounds)), asm.Imm(lastRound), done)
	isAttached(asm.Equal, unattached)
	g.move(arg0, env)
	g.CallIndirect(g.function(detach))
	isAttached(asm.NotEqual, done)
	g.Bind(unattached)
	setEnv(asm.Imm(0))
	g.move(arg0, env)
	g.Const(arg1, abi.EnvSize)
	g.callAddress(g.libc.Munmap)
	g.Bind(done)
	g.returnStatus(OK)
}

// createdVMs is JNI_GetCreatedJavaVMs. It reports one VM: the caller's own, or else the newest.
func (g processGenerator) createdVMs() uintptr {
	start, newest, found, counted, done := g.begin(), g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.pushFrame()
	g.currentEnv()
	g.ifNull(asm.Equal, result, newest)
	g.Load(asm.W64, kept, asm.At(result, abi.EnvMachine))
	g.ifNull(asm.NotEqual, kept, found)
	g.Bind(newest)
	g.Const(result, uint64(g.NewestVM))
	g.Load(asm.W64, kept, asm.At(result, 0))
	g.Bind(found)
	g.Load(asm.W64, result, frameInt(sp, 2))
	g.ifNull(asm.Equal, result, counted)
	g.Compare(asm.W64, asm.R(kept), asm.Imm(0))
	g.SetIf(asm.NotEqual, temp0)
	g.Store(asm.W32, asm.At(result, 0), asm.R(temp0))
	g.Bind(counted)
	g.Branch(asm.LessEqual, asm.W32, asm.M(frameInt(sp, 1)), asm.Imm(0), done)
	g.Load(asm.W64, result, frameInt(sp, 0))
	g.Store(asm.W64, asm.At(result, 0), asm.R(kept))
	g.Bind(done)
	g.returnStatus(OK)
	return start
}
