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
	return 0, t.Throw(vm.UnsupportedOperationException, "cannot reflectively invoke MethodHandle")
}

//java:native java/lang/invoke/MethodHandle.invokeExact([Ljava/lang/Object;)Ljava/lang/Object;
func invokeExactReflectively(t *vm.Thread) (heap.Ref, error) { return invokeReflectively(t) }
