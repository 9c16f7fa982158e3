package abi

import "unsafe"

// DowncallCells is where a NativeEntryPoint has the Offset of the [MethodCells] that
// linkToNative calls: the low half of its only long field.
const DowncallCells = HeaderSize

// Env is what a JNIEnv* points at. It belongs to an OS thread, and starts a reservation that
// also has the thread's pins and local references, which it names by their distance from it.
type Env struct {
	Functions uintptr // JNI's function table
	// Thread and Machine, the JavaVM*, are zero unless a Java thread is using the Env.
	Thread, Machine uintptr

	SP      uintptr // where the next call of C starts; in a call from C, its CFrame
	SPLimit uintptr
	Errno   uintptr // the address of the thread's errno

	ResumeAt uintptr // where generated code goes on when Go next leaves its scheduler

	Locals  LocalFrame
	Pending Ref // the exception that C code has not cleared
	// Idle is set by Go, to learn whether leaving its scheduler was worth it. Each call of C clears
	// it, in one store with Pending.
	Idle    uint32
	PinsEnd uint32 // the next free Pin

	// Spare has SpareCount free roots, for global references.
	Spare      [SpareRoots]Offset
	SpareCount uint32

	ExitRounds uint32 // counts the rounds of the thread's destructors
}

// SpareRoots is the most free roots that an Env keeps.
const SpareRoots = 32

// The parts of an Env's reservation.
const (
	EnvPins   = 4 << 10
	EnvLocals = 16 << 20
	EnvSize   = 256 << 20
)

// LocalFrame is the innermost frame of local references. Each is a [Local] below Top.
type LocalFrame struct {
	Top    uint32
	Base   uint32 // zero outside any call of C
	Free   uint32 // the first of the frame's deleted references, or zero
	Pushed uint32 // frames that C code has pushed in this call
}

// Local is the slot of a local reference. Like every jobject, that is the address of a Ref.
type Local struct {
	Object Ref
	Next   uint32 // in the list of deleted slots
}

// Pin is an array whose elements C code is using in place.
type Pin struct {
	Elements uintptr // what C code was given
	Array    Ref
	// Moved, unless zero, says that a collection has left C code a copy of its own.
	Moved uint32
}

// CFrame lies on the C stack during a call from C, and ends with its return address.
type CFrame struct {
	Ints   [6]uint64 // the argument registers
	Floats [8]uint64
	Kept   [6]uint64 // the registers that the caller expects to be kept
	Result [4]uint64 // as large as an upcall's return buffer
	Outer  uintptr   // Env.SP before the call
	// Outcome says what the stub is to make of the result.
	Outcome       uint64
	_             uint64 // aligns the stack
	ReturnAddress uintptr
}

// Field offsets in an Env and what goes with it.
const (
	EnvThread      = int32(unsafe.Offsetof(Env{}.Thread))
	EnvMachine     = int32(unsafe.Offsetof(Env{}.Machine))
	EnvSP          = int32(unsafe.Offsetof(Env{}.SP))
	EnvSPLimit     = int32(unsafe.Offsetof(Env{}.SPLimit))
	EnvErrno       = int32(unsafe.Offsetof(Env{}.Errno))
	EnvResumeAt    = int32(unsafe.Offsetof(Env{}.ResumeAt))
	EnvLocalsTop   = int32(unsafe.Offsetof(Env{}.Locals) + unsafe.Offsetof(LocalFrame{}.Top))
	EnvLocalsBase  = int32(unsafe.Offsetof(Env{}.Locals) + unsafe.Offsetof(LocalFrame{}.Base))
	EnvLocalsFree  = int32(unsafe.Offsetof(Env{}.Locals) + unsafe.Offsetof(LocalFrame{}.Free))
	EnvPushed      = int32(unsafe.Offsetof(Env{}.Locals) + unsafe.Offsetof(LocalFrame{}.Pushed))
	EnvPending     = int32(unsafe.Offsetof(Env{}.Pending))
	EnvPinsEnd     = int32(unsafe.Offsetof(Env{}.PinsEnd))
	EnvSpare       = int32(unsafe.Offsetof(Env{}.Spare))
	EnvSpareCount  = int32(unsafe.Offsetof(Env{}.SpareCount))
	EnvExitRounds  = int32(unsafe.Offsetof(Env{}.ExitRounds))
	LocalNext      = int32(unsafe.Offsetof(Local{}.Next))
	LocalSize      = int32(unsafe.Sizeof(Local{}))
	PinArray       = int32(unsafe.Offsetof(Pin{}.Array))
	PinMoved       = int32(unsafe.Offsetof(Pin{}.Moved))
	PinSize        = int32(unsafe.Sizeof(Pin{}))
	CFrameInts     = int32(unsafe.Offsetof(CFrame{}.Ints))
	CFrameFloats   = int32(unsafe.Offsetof(CFrame{}.Floats))
	CFrameKept     = int32(unsafe.Offsetof(CFrame{}.Kept))
	CFrameResult   = int32(unsafe.Offsetof(CFrame{}.Result))
	CFrameOuter    = int32(unsafe.Offsetof(CFrame{}.Outer))
	CFrameOutcome  = int32(unsafe.Offsetof(CFrame{}.Outcome))
	CFrameSize     = int32(unsafe.Offsetof(CFrame{}.ReturnAddress))
	CFrameOverflow = int32(unsafe.Sizeof(CFrame{})) // the arguments that are passed on the stack

	ThreadEnv = int32(unsafe.Offsetof(Thread{}.Env))
)
