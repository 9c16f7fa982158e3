// Package invoke has the natives of java.lang.invoke. The library spins the adapters; the VM
// resolves the members that they call, and keeps each in its MemberName.
package invoke

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

//java:unsupported java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments(Ljava/lang/Class;[III[Ljava/lang/Object;IZLjava/lang/Object;)V bootstrap methods always get their arguments resolved
//java:unsupported java/lang/invoke/LambdaProxyClassArchive.addToArchive(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MemberName;Ljava/lang/invoke/MethodType;Ljava/lang/Class;)V there is no class data archive

// registerNatives has nothing to do: natives are found by name.
//
//java:static java/lang/invoke/MethodHandleNatives.registerNatives()V
func registerNatives() {}

// getNamedCon leaves the box empty, which ends the list of constants that a debug build
// of HotSpot offers for checking.
//
//java:static java/lang/invoke/MethodHandleNatives.getNamedCon(I[Ljava/lang/Object;)I
func getNamedCon() int32 { return 0 }

// findFromArchive finds nothing, for there is no class data archive.
//
//java:static java/lang/invoke/LambdaProxyClassArchive.findFromArchive(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MemberName;Ljava/lang/invoke/MethodType;)Ljava/lang/Class;
func findFromArchive() heap.Ref { return 0 }

//java:static java/lang/invoke/MethodHandleNatives.setCallSiteTargetNormal(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V
//java:static java/lang/invoke/MethodHandleNatives.setCallSiteTargetVolatile(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V
func setCallSiteTarget(t *vm.Thread, site, target heap.Ref) { t.SetCallSiteTarget(site, target) }

// Calls of signature polymorphic methods are linked site by site. Only reflection reaches the declarations.

//java:native java/lang/invoke/MethodHandle.invoke([Ljava/lang/Object;)Ljava/lang/Object;
func invokeReflectively(t *vm.Thread) (heap.Ref, error) {
	return 0, t.Throw(vm.UnsupportedOperationException, "MethodHandle.invoke cannot be invoked reflectively")
}

//java:native java/lang/invoke/MethodHandle.invokeExact([Ljava/lang/Object;)Ljava/lang/Object;
func invokeExactReflectively(t *vm.Thread) (heap.Ref, error) {
	return 0, t.Throw(vm.UnsupportedOperationException, "MethodHandle.invokeExact cannot be invoked reflectively")
}

//java:native java/lang/invoke/VarHandle.get([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getVolatile([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getOpaque([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAcquire([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.compareAndExchange([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.compareAndExchangeAcquire([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.compareAndExchangeRelease([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndSet([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndSetAcquire([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndSetRelease([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndAdd([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndAddAcquire([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndAddRelease([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseOr([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseOrAcquire([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseOrRelease([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseAnd([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseAndAcquire([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseAndRelease([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseXor([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseXorAcquire([Ljava/lang/Object;)Ljava/lang/Object;
//java:native java/lang/invoke/VarHandle.getAndBitwiseXorRelease([Ljava/lang/Object;)Ljava/lang/Object;
func accessReflectively(t *vm.Thread) (heap.Ref, error) {
	return 0, accessVoidReflectively(t)
}

//java:native java/lang/invoke/VarHandle.compareAndSet([Ljava/lang/Object;)Z
//java:native java/lang/invoke/VarHandle.weakCompareAndSetPlain([Ljava/lang/Object;)Z
//java:native java/lang/invoke/VarHandle.weakCompareAndSet([Ljava/lang/Object;)Z
//java:native java/lang/invoke/VarHandle.weakCompareAndSetAcquire([Ljava/lang/Object;)Z
//java:native java/lang/invoke/VarHandle.weakCompareAndSetRelease([Ljava/lang/Object;)Z
func testReflectively(t *vm.Thread) (bool, error) {
	return false, accessVoidReflectively(t)
}

//java:native java/lang/invoke/VarHandle.set([Ljava/lang/Object;)V
//java:native java/lang/invoke/VarHandle.setVolatile([Ljava/lang/Object;)V
//java:native java/lang/invoke/VarHandle.setOpaque([Ljava/lang/Object;)V
//java:native java/lang/invoke/VarHandle.setRelease([Ljava/lang/Object;)V
func accessVoidReflectively(t *vm.Thread) error {
	return t.Throw(vm.UnsupportedOperationException, "VarHandle access mode methods cannot be invoked reflectively")
}
