package vm

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// linkage is the state of linking and initialisation that is too rare for cells.
type linkage struct {
	concatenators sync.Map // a shape to its adapter's *Method

	mu       sync.Mutex
	awaiting map[*Class][]*Thread      // threads waiting for another to initialise a class
	failures map[failureKey]abi.Offset // roots of errors
	anyFail  atomic.Bool
}

// failureKey names something whose failure must be repeated (JVMS 5.4.3).
type failureKey struct {
	class *Class
	// site is a constant's index, the offset of an invokedynamic's cells, or
	// initialisationSite, which no index and no offset can be.
	site uint32
}

const initialisationSite = 1 << 16

func (l *linkage) forgetDead() {
	maps.DeleteFunc(l.failures, func(key failureKey, _ abi.Offset) bool { return key.class.Stage() == methodarea.Dormant })
}

// rememberFailure keeps the first error of a key. Without room for it, the work is
// only tried again.
func (t *Thread) rememberFailure(c *Class, key failureKey, failure heap.Ref) {
	if t.Cancelled() != nil {
		return // the failure may be the cancellation's
	}
	l := &t.vm.linkage
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failures[key] != 0 {
		return
	}
	if root, err := t.newRoot(t.vm.unitOf(c), failure); err == nil {
		if l.failures == nil {
			l.failures = map[failureKey]abi.Offset{}
		}
		l.failures[key] = root
		l.anyFail.Store(true)
	}
}

func (t *Thread) rememberedFailure(key failureKey) heap.Ref {
	l := &t.vm.linkage
	if !l.anyFail.Load() {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if root := l.failures[key]; root != 0 {
		return t.heap.Root(root)
	}
	return 0
}

// repeatingFailure runs one attempt to resolve something, unless an earlier one failed
// with a LinkageError: then it throws an error with that class and message and, as
// in HotSpot, for a constant but not for a call site, that cause.
func (t *Thread) repeatingFailure(c *Class, site uint32, attempt func() error) error {
	key := failureKey{c, site}
	earlier := t.rememberedFailure(key)
	if earlier == 0 {
		err := attempt()
		if err == nil {
			return nil
		}
		if err = t.raise(err); t.Threw(err, LinkageError) {
			t.rememberFailure(c, key, t.pending)
		}
		return err
	}
	exception, err := t.newException(t.ClassOf(earlier), t.GoString(Get[heap.Ref](t, earlier, "detailMessage")))
	if err != nil {
		return err
	}
	earlier = t.rememberedFailure(key)
	if cause := Get[heap.Ref](t, earlier, "cause"); cause != earlier && site < initialisationSite {
		Set(t, exception, "cause", cause)
	}
	return t.ThrowObject(exception)
}
