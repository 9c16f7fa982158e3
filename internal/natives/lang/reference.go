package lang

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static java/lang/ref/Reference.getAndClearReferencePendingList()Ljava/lang/ref/Reference;
func takePendingList(t *vm.Thread) heap.Ref { return t.Heap().TakePending() }

//java:static java/lang/ref/Reference.hasReferencePendingList()Z
func hasPendingList(t *vm.Thread) bool { return t.Heap().HasPending() }

//java:static java/lang/ref/Reference.waitForReferencePendingList()V
func waitForPendingList(t *vm.Thread) error { return t.AwaitPendingReferences() }

//java:native java/lang/ref/Reference.refersTo0(Ljava/lang/Object;)Z
//java:native java/lang/ref/PhantomReference.refersTo0(Ljava/lang/Object;)Z
func refersTo(t *vm.Thread, this, object heap.Ref) bool {
	return vm.Get[heap.Ref](t, this, "referent") == object
}

//java:native java/lang/ref/Reference.clear0()V
//java:native java/lang/ref/PhantomReference.clear0()V
func clearReference(t *vm.Thread, this heap.Ref) { vm.Set(t, this, "referent", heap.Ref(0)) }

//java:static java/lang/ref/Finalizer.isFinalizationEnabled()Z
func isFinalizationEnabled(t *vm.Thread) bool { return !t.VM().Options().DisableFinalization }

//java:static java/lang/ref/Finalizer.reportComplete(Ljava/lang/Object;)V
func reportFinalised(t *vm.Thread, object heap.Ref) {
	t.VM().Observe(vm.Event{Kind: vm.ObjectFinalised, Thread: t, Class: t.ClassOf(object)})
}
