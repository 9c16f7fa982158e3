package interop

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// script makes a series of calls into the class library, and stops at the first that fails.
type script struct {
	t   *vm.Thread
	err error
}

// result is what a step of a script returned. It is zero after a failure.
type result struct {
	vm.Value
	held vm.Handle
}

func (r result) ref() heap.Ref { return r.held.Ref() }
func (r result) arg() vm.Value { return vm.Object(r.ref()) }

func (x *script) hold(ref heap.Ref, err error) result {
	if x.err == nil {
		x.err = err
	}
	return result{held: x.t.Hold(ref)}
}

func (x *script) keep(descriptor string, call func() (vm.Value, error)) result {
	var v vm.Value
	if x.err == nil {
		v, x.err = call()
	}
	if descriptor[len(descriptor)-1] == ';' || descriptor[len(descriptor)-2] == '[' {
		return x.hold(v.Ref(), nil)
	}
	return result{Value: v}
}

func (x *script) call(receiver result, name, descriptor string, args ...vm.Value) result {
	return x.keep(descriptor, func() (vm.Value, error) { return x.t.CallMethod(receiver.ref(), name, descriptor, args...) })
}

func (x *script) static(class, name, descriptor string, args ...vm.Value) result {
	return x.keep(descriptor, func() (vm.Value, error) { return x.t.CallStatic(class, name, descriptor, args...) })
}

func (x *script) construct(class, descriptor string, args ...vm.Value) result {
	return x.keep(";", func() (vm.Value, error) {
		object, err := x.t.Construct(class, descriptor, args...)
		return vm.Object(object), err
	})
}

func (x *script) text(r result) string { return x.t.GoString(r.ref()) }

func (x *script) returns(r result) (vm.Value, error) { return r.arg(), x.err }

func (x *script) instantiate(constructor *vm.Method) result {
	return x.keep(";", func() (vm.Value, error) {
		object, err := x.t.ConstructWith(constructor)
		return vm.Object(object), err
	})
}
