// Package vm runs Java programs: it loads, links and initialises classes (JVMS 5), and
// gives generated code its threads, monitors, exceptions and slow paths.
//
// # Threads and references
//
// A [Thread] is either running or stopped. A running thread may hold raw references,
// and a collection waits for it. It becomes stopped, so that objects may move, in any
// call that allocates, runs Java code, loads a class or blocks: in general, in any
// method of Thread that returns an error. A [Handle] keeps a reference across those.
//
// The VM's mutexes are leaves. None is held while its thread is stopped, or a running
// thread could wait for it and hold up a collection for ever.
//
// # Errors
//
// [ErrThrown] says that a Java exception is pending on the thread, and [ErrHalted] that
// the VM has ended. Any other error that reaches Java code is thrown as its nearest
// Java equivalent.
//
// # A map
//
// Start with vm.go, which makes a VM, run.go, which runs a program on it, and service.go, where
// generated code comes for all that it cannot do itself. A name with a star is several files.
//
// The machine:
//
//	vm, options         what a VM is made of and with
//	boot, known         starting the class library, and what the VM looks up in it
//	run, halt           a program, from its main method to the VM's end
//	log                 the VM's own output
//
// A class, in the order of its life:
//
//	loader*             finding it by name (JVMS 5.3), and loading constraints
//	define*             making it from a file, or for arrays
//	mirror, module      its java.lang.Class and its java.lang.Module
//	link, initialise    verifying it (JVMS 5.4), and running its initialiser (JVMS 5.5)
//	resolve, constants  the classes, members and objects that it names (JVMS 5.4.3)
//	access, nest        who may name what (JVMS 5.4.4)
//	selection           the method that a call runs (JVMS 5.4.6)
//	failures            errors that must be thrown again
//	describe, absence   HotSpot's words for errors; what a bundle adds to them
//	unload*             classes that die together
//
// Code:
//
//	prepare             a method's first code
//	intrinsic, native   methods that are generated routines, or Go functions
//	instruction*        linking an instruction when it first runs
//	sites*              linking dynamic call sites, through the library or by a shortcut
//	optimised*          the second tier, and the way back to baseline frames
//	call, value         Go calling Java
//	frames, returns     walking a stack, and remembering its return addresses
//	exception, unwind   throwing, and finding the handler
//	backtrace           the frames that an exception records
//	fault               a bad memory access
//
// Threads:
//
//	thread, status      the registry, and what others see of a thread
//	start, virtual      starting platform and virtual threads
//	lifecycle           attaching a goroutine, and ending a thread
//	safepoint, scoped   stopping the world; waiting for accesses to a closed arena
//	park, outside       waiting, and system calls
//	monitor*            locking, with wait and notify
//	accounts            time and memory used
//
// Objects:
//
//	object, fields      making and reading them from Go
//	strings, box        the same for strings and wrappers
//	identity            identity hashes
//	handle, roots       keeping them
//	collect             allocating and collecting
//
// Around the machine:
//
//	saved*              taking classes, code and objects from the cache
//	agents*             java.lang.instrument
//	embedded*, cancel   calls from a Go program
//	foreign*            C code
//	observe*, foresee   what the tools watch and ask
//	race, norace        the order that Go's race detector cannot see
//
// What needs no thread is in the packages below this one, none of which knows of the VM: [saved]
// (the cache's records), [modules], [constraints], [versions] (what agents make of a class),
// [callsite] (javac's dynamic call sites), [bootpath], [javastring], [stacks] and [registry].
package vm
