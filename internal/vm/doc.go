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
//	vm, options    what a VM is made of and with
//	boot, known    starting the class library, and what the VM looks up in it
//	run, halt      a program from its main method to the VM's end
//	log            the VM's own output
//
// A class, in the order of its life:
//
//	loader*        finding a class by name (JVMS 5.3), and loading constraints
//	define*        making one from a file, or for arrays
//	mirror, module its java.lang.Class and its java.lang.Module
//	link           verifying it (JVMS 5.4)
//	initialise     JVMS 5.5
//	resolve        the classes and members that it names (JVMS 5.4.3)
//	constants      its loadable constants
//	access, nest   who may name what (JVMS 5.4.4)
//	selection      the method that a call runs (JVMS 5.4.6)
//	failures       errors that must be thrown again
//	describe       HotSpot's words for those errors; absence adds a bundle's
//	unload*        classes that die together
//
// Code:
//
//	prepare        a method's first code; intrinsic and native are the other two kinds
//	instruction*   linking an instruction when it first runs
//	sites*         linking dynamic call sites, through the library or by a shortcut
//	optimised*     the second tier: when, on what facts, and the way back to baseline frames
//	call, value    Go calling Java
//	frames         walking a stack
//	exception      throwing; unwind finds the handler, and backtrace records the frames
//	fault          a bad memory access
//
// Threads:
//
//	thread         the registry; start, status and virtual are their lives
//	safepoint      stopping the world; scoped waits for memory accesses to end
//	park, monitor  waiting and locking; outside is for system calls
//	accounts       time and memory used
//
// Objects:
//
//	object, fields, strings, box, identity   making and reading them from Go
//	handle, roots, collect                   keeping them, and collections
//
// Around the machine:
//
//	saved*             taking classes, code and objects from the cache
//	agents*            java.lang.instrument
//	embedded*, cancel  calls from a Go program
//	foreign*           C code
//	observe*, foresee  the tools' hooks
//
// What needs no thread is in the packages below this one, none of which knows of the VM: [saved]
// (the cache's records), [modules], [constraints], [versions] (what agents make of a class),
// [callsite] (javac's dynamic call sites), [bootpath], [javastring], [stacks] and [registry].
package vm
