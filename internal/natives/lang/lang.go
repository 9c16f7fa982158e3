// Package lang has the native methods of java.lang and java.lang.ref, apart from reflection.
package lang

//go:generate go run github.com/cortadovm/cortado/internal/native/gen

// nothingToDo serves methods that set up, or report to, parts of HotSpot that have no
// counterpart here: JNI tables, tool interfaces, and the priorities and names of the
// system's threads, which goroutines do not keep.
//
//java:static java/lang/Class.registerNatives()V
//java:static java/lang/ClassLoader.registerNatives()V
//java:static java/lang/System.registerNatives()V
//java:static java/lang/Thread.registerNatives()V
//java:static java/lang/Thread.clearInterruptEvent()V
//java:static java/lang/Thread.ensureMaterializedForStackWalk(Ljava/lang/Object;)V
//java:native java/lang/Thread.setPriority0(I)V
//java:native java/lang/Thread.setNativeName(Ljava/lang/String;)V
//java:static java/lang/Shutdown.beforeHalt()V
//java:static java/lang/VirtualThread.registerNatives()V
//java:static java/lang/VirtualThread.postPinnedEvent(Ljava/lang/String;)V
//java:static java/lang/VirtualThread.notifyJvmtiDisableSuspend(Z)V
//java:native java/lang/VirtualThread.notifyJvmtiStart()V
//java:native java/lang/VirtualThread.notifyJvmtiEnd()V
//java:native java/lang/VirtualThread.notifyJvmtiMount(Z)V
//java:native java/lang/VirtualThread.notifyJvmtiUnmount(Z)V
func nothingToDo() {}
