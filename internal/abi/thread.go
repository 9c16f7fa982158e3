package abi

import "unsafe"

// AllocationBuffer is a thread's private stretch of the young generation, as
// distances from the base. The memory between Top and End is zero.
type AllocationBuffer struct {
	Top, End uint64
	Refill   uint64 // the heap's own: how much it last gave this thread
	Claimed  uint64 // all that the thread has allocated, and what is left between Top and End
}

// Allocated returns how many bytes the buffer's thread has ever allocated.
func (b *AllocationBuffer) Allocated() uint64 { return b.Claimed - (b.End - b.Top) }

// Lock is an entry of a thread's lock stack, which has one for each monitor entry
// that is not yet exited. Only the exit of a non-recursive entry clears HeaderLocked.
type Lock struct {
	Object    Ref
	Recursive uint32
}

// Values of Thread.State.
const (
	ThreadStopped = 0 // holds no raw reference, and will check for a safepoint before it does
	ThreadRunning = 1
)

// Fuel is how many method entries and back edges generated code may run before it
// must call ServicePoll, whose stub refills the fuel register.
const Fuel = 8192

// StackSlack is the room below Thread.StackLimit that code may use without a check:
// for stubs, leaf routines, and a small frame that is built before its check.
const StackSlack = 8 << 10

// SavedRegisters is the size, in words, of the area in which a slow-path stub saves the
// general registers. It lies just below the return address, indexed by register number.
const SavedRegisters = 16

// Thread is the block that the thread register points to. It lies above the Java stack.
type Thread struct {
	Buffer     AllocationBuffer
	StackLimit uintptr
	LockTop    uintptr // the next free Lock; the entry below the first is zero
	LockLimit  uintptr

	Current          Ref // Thread.currentThread
	Carrier          Ref
	ScopedValueCache Ref
	HashState        uint32 // xorshift state for identity hashes; never zero
	State            uint32
	Woke             uint32  // is one if the thread has unparked another since it last waited
	Service          Service // why the code left for Go

	// SP is the Java stack pointer. On an exit to Go it points at the return address
	// into the innermost Java frame. A call from Go starts its frames below it.
	SP uintptr
	// ResumePC, if a service sets it, abandons the stub: execution goes on there with the
	// stack pointer at SP and Result in the result register. The resume stub clears it.
	ResumePC uintptr
	Result   uint64
	Operands [2]uint64 // of a slow-path service
	Callee   Offset    // MethodCells: of a call from Go, ServiceNative and ServicePrepare
	FuelLeft uint32    // the fuel register, while the thread is in Go

	Base             uintptr // of the VM's address space
	GoSP, GoBP, GoPC uintptr // where an exit to Go continues
	// Env is the thread's [Env] while its code runs outside Go's scheduler, and so may call C.
	Env uintptr

	Args [MaxArgs]uint64
}

// Service is a reason for generated code to leave for Go.
type Service uint32

// Call services stand in for a method. Their stubs store the argument registers in
// Thread.Args and the cells in Thread.Callee, and save nothing else.
const (
	// ServiceNative runs a native method and returns Result.
	ServiceNative Service = iota
	// ServicePrepare gives a method without code its Entry. The stub then reloads Callee
	// and the arguments, and jumps through Entry.
	ServicePrepare
	// ServiceInvalidated is reached by returning into invalidated optimised code, whose
	// return address was swapped for the stub's. The stub stores the returned value in
	// Result, and SP points at the place where the return address was.
	ServiceInvalidated
)

// Slow-path services are called from a recorded site in a frame. Their stubs save and
// restore every register except the two scratch ones, whose values they pass as
// Operands. Result comes back in the first, the result register. Below the saved
// registers a stub may keep up to [MaxStubFrame] bytes in all.
const (
	// ServicePoll is for spent fuel, a carry out of Ticks, or a stack pointer below the limit.
	// Its stub sets State to ThreadStopped once the registers are saved.
	ServicePoll              Service = iota + ServiceInvalidated + 1
	ServiceStackOverflow             // as a call service: the callee's large frame does not fit
	ServiceLink                      // links the site's instruction
	ServiceNew                       // class
	ServiceNewArray                  // array class, length (perhaps negative)
	ServiceNewMultiArray             // array class, dimension count; the lengths are in Thread.Args
	ServiceRegisterFinalizer         // object
	ServiceMonitorEnter              // object
	ServiceMonitorExit               // object; nothing is released yet
	ServiceMonitorWake               // object; released and popped, but HeaderContended was set
	ServiceThrow                     // exception, perhaps null
	ServiceThrowNull
	ServiceThrowIndex // index, length
	ServiceThrowDivide
	ServiceThrowCast           // the object's class, the wanted class
	ServiceThrowStore          // the value's class
	ServiceThrowNotImplemented // the receiver's class, the interface
	ServiceDeoptimise
	ServiceStep    // baseline code compiled for tracing is about to run the site's instruction
	ServiceForeign // an operation of the linker to C, the address to go on at; see package jni
	// ServiceFault is for a bad memory access in generated code: signal number, address. In place
	// of a return address it has the instruction that failed, which cannot be resumed.
	ServiceFault
	ServiceCount
)

// MaxStubFrame bounds what a slow-path stub keeps below its return address.
const MaxStubFrame = 768

// Field offsets in the thread block.
const (
	ThreadBufferTop        = int32(unsafe.Offsetof(Thread{}.Buffer) + unsafe.Offsetof(AllocationBuffer{}.Top))
	ThreadBufferEnd        = int32(unsafe.Offsetof(Thread{}.Buffer) + unsafe.Offsetof(AllocationBuffer{}.End))
	ThreadStackLimit       = int32(unsafe.Offsetof(Thread{}.StackLimit))
	ThreadLockTop          = int32(unsafe.Offsetof(Thread{}.LockTop))
	ThreadLockLimit        = int32(unsafe.Offsetof(Thread{}.LockLimit))
	ThreadCurrent          = int32(unsafe.Offsetof(Thread{}.Current))
	ThreadCarrier          = int32(unsafe.Offsetof(Thread{}.Carrier))
	ThreadWoke             = int32(unsafe.Offsetof(Thread{}.Woke))
	ThreadScopedValueCache = int32(unsafe.Offsetof(Thread{}.ScopedValueCache))
	ThreadHashState        = int32(unsafe.Offsetof(Thread{}.HashState))
	ThreadState            = int32(unsafe.Offsetof(Thread{}.State))
	ThreadService          = int32(unsafe.Offsetof(Thread{}.Service))
	ThreadSP               = int32(unsafe.Offsetof(Thread{}.SP))
	ThreadResumePC         = int32(unsafe.Offsetof(Thread{}.ResumePC))
	ThreadResult           = int32(unsafe.Offsetof(Thread{}.Result))
	ThreadOperands         = int32(unsafe.Offsetof(Thread{}.Operands))
	ThreadCallee           = int32(unsafe.Offsetof(Thread{}.Callee))
	ThreadFuelLeft         = int32(unsafe.Offsetof(Thread{}.FuelLeft))
	ThreadBase             = int32(unsafe.Offsetof(Thread{}.Base))
	ThreadGoSP             = int32(unsafe.Offsetof(Thread{}.GoSP))
	ThreadGoBP             = int32(unsafe.Offsetof(Thread{}.GoBP))
	ThreadGoPC             = int32(unsafe.Offsetof(Thread{}.GoPC))
	ThreadArgs             = int32(unsafe.Offsetof(Thread{}.Args))

	ThreadSize = unsafe.Sizeof(Thread{})
	LockSize   = int32(unsafe.Sizeof(Lock{}))
)
