// Package misc has the native methods of the jdk.internal packages that talk to the VM.
package misc

//go:generate go run github.com/cortadovm/cortado/internal/native/gen

// nothingToDo serves methods that set up JNI tables, or pin a continuation, which no
// thread here runs in.
//
//java:static jdk/internal/misc/Unsafe.registerNatives()V
//java:static jdk/internal/misc/ScopedMemoryAccess.registerNatives()V
//java:static jdk/internal/misc/VM.initialize()V
//java:static jdk/internal/perf/Perf.registerNatives()V
//java:static jdk/internal/vm/Continuation.registerNatives()V
//java:static jdk/internal/vm/Continuation.pin()V
//java:static jdk/internal/vm/Continuation.unpin()V
func nothingToDo() {}

// Without continuations the library binds each virtual thread to a VM thread: a goroutine.
//
//java:static jdk/internal/vm/ContinuationSupport.isSupported0()Z
func hasContinuations() bool { return false }

//java:unsupported jdk/internal/vm/Continuation.doYield()I virtual threads are goroutines, not continuations
//java:unsupported jdk/internal/vm/Continuation.enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V virtual threads are goroutines, not continuations
//java:unsupported jdk/internal/vm/Continuation.isPinned0(Ljdk/internal/vm/ContinuationScope;)I virtual threads are goroutines, not continuations
