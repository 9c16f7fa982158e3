// Package interop lets Go call Java and Java call Go. It is the machinery of package
// cortado, and docs/embedding.md gives the rules that it carries out.
//
// Every call runs in a session, which lends the calling goroutine a Java thread. Inside a
// session the conventions of package vm hold: references are raw, and vm.ErrThrown stands
// for a pending exception. [Env.do] turns that into what Go callers see.
package interop

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// Facade is what this package must know of the public types that wrap its own.
type Facade interface {
	// ValueType is defined as a [Value].
	ValueType() reflect.Type
	Wrap(v Value) reflect.Value
	Unwrap(v reflect.Value) Value
	// Exception returns the error for a Java exception, and Thrown reverses that.
	Exception(t *Thrown) error
	Thrown(err error) (*Thrown, bool)
}

// Env is Go's view of one VM.
type Env struct {
	vm        *vm.VM
	facade    Facade
	valueType reflect.Type // the facade's
	reason    func() error // why the VM has ended

	pool    pool
	handles handleTable
	// primitives has the handle that all primitive values of a kind share.
	primitives ['Z' - 'B' + 1]handle

	boxers       ['Z' - 'B' + 1]atomic.Pointer[vm.Method] // valueOf, by kind
	systemLoader atomic.Pointer[vm.Loader]
	generated    atomic.Int32 // classes

	// memo has what has been worked out about classes, under keys of several types.
	memo sync.Map
	// unloads counts the collections after which a class's address may mean another.
	unloads atomic.Uint32

	lifetime context.Context // ends with the VM
	end      context.CancelFunc
}

// New returns the view of a VM, which must have booted before it is used. It does no work.
func New(machine *vm.VM, facade Facade, reason func() error) *Env {
	e := &Env{vm: machine, facade: facade, valueType: facade.ValueType(), reason: reason, handles: handleTable{vm: machine}}
	permanent := &brood{env: e}
	for i := range e.primitives {
		e.primitives[i] = handle{brood: permanent, kind: classfile.Kind('B' + i)}
	}
	e.lifetime, e.end = context.WithCancel(context.Background())
	machine.Embed((*embedder)(e))
	return e
}

// Stop ends the VM, and gives back each borrowed thread as soon as it is idle.
func (e *Env) Stop() {
	e.vm.Stop()
	e.end()
	e.pool.close()
}

// ended returns why the VM has ended, and tells Go code that is waiting for that.
func (e *Env) ended() error {
	e.end()
	return e.reason()
}

// remember returns what compute made for a key, now or earlier. Racing threads get one answer.
func remember[K comparable, V any](e *Env, key K, compute func() (V, error)) (V, error) {
	if known, ok := e.memo.Load(key); ok {
		return known.(V), nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	known, _ := e.memo.LoadOrStore(key, value)
	return known.(V), nil
}

// embedder is the Env as the VM's collector sees it.
type embedder Env

func (e *embedder) DropHandles(urgent bool) bool { return e.handles.dropDead(urgent) }

func (e *embedder) Collected(result heap.Result, unloaded bool) {
	if unloaded {
		e.memo.Clear()
		e.unloads.Add(1)
	}
	e.handles.pace(result.After)
}
