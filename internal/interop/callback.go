package interop

import (
	"fmt"
	"reflect"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/gocall"
	"github.com/cortadovm/cortado/internal/vm"
)

// callback is how Go code of one signature stands for one Java method.
type callback struct {
	signature
	params []*vm.Class
	result *vm.Class
	lanes  *lanes
	cost   cost // of the result
}

// callbackFor matches a signature to a method, or says why they differ. With withThis, Go's
// first parameter is the Java receiver.
func (s *session) callbackFor(sig signature, m *vm.Method, withThis bool) (c *callback, whyNot string, err error) {
	c = &callback{signature: sig}
	if c.params, c.result, err = s.typesOf(m, withThis); err != nil {
		return nil, "", err
	}
	if len(c.params) != len(sig.params) {
		return nil, fmt.Sprintf("%s needs %d parameters", methodName(m), len(c.params)), nil
	}
	for i, class := range c.params {
		if !s.mayConvert(class, sig.params[i]) {
			return nil, fmt.Sprintf("%s passes %s, which does not convert to %s", methodName(m), typeName(class), sig.params[i]), nil
		}
	}
	switch isVoid := c.result.Kind == classfile.Void; {
	case isVoid && sig.result != nil:
		c.cost = stretched
		return c, "", nil
	case !isVoid && sig.result == nil:
		return nil, methodName(m) + " needs a result", nil
	case !isVoid:
		w, err := s.wayOf(shape{goType: sig.result}, c.result)
		if !w.exists() {
			return nil, fmt.Sprintf("%s does not convert to the result of %s", sig.result, methodName(m)), err
		}
		c.cost = w.cost
	}
	c.lanes = s.lanesOf(sig, c.params, c.result)
	return c, "", nil
}

// enter returns the session for Go code that a thread calls.
func (e *Env) enter(t *vm.Thread) (s *session, fresh bool) {
	if s, fresh = e.session(); fresh {
		s.t = t
	}
	return s, fresh
}

func (s *session) leave(fresh bool) {
	if fresh {
		s.depth = 0
		s.env.pool.release(s)
	}
}

// inGo runs the program's own Go code, which may block or panic, with the thread paused.
func (s *session) inGo(work func() error) (err error) {
	t, returned := s.t, false
	t.Pause()
	defer func() {
		if t.Resume(); !returned {
			err = panicked{recover()}
		}
	}()
	err = work()
	returned = true
	return err
}

// target is the Go code of a callback: a func, or a method and its receiver.
type target struct {
	function, receiver reflect.Value
	direct             gocall.Function
}

// run calls Go on the arguments of a native.
func (c *callback) run(e *Env, t *vm.Thread, to *target, args []uint64) (uint64, error) {
	s, fresh := e.enter(t)
	defer s.leave(fresh)
	// A conversion that runs Java code may move the other arguments, and overwrites args.
	var room [usualArguments]argument
	staged := room[:0]
	for i, class := range c.params {
		staged = append(staged, s.stage(class.Kind, vm.Word(class.Kind, args[i])))
	}
	var result vm.Value
	var err error
	if c.lanes != nil {
		result, err = c.runInRegisters(s, to, staged)
	} else {
		result, err = c.runByReflection(s, to, staged)
	}
	if err != nil {
		return 0, s.throw(err, errorCarrier)
	}
	return result.Word(), nil
}

func (c *callback) runInRegisters(s *session, to *target, args []argument) (vm.Value, error) {
	var r gocall.Registers
	all := c.lanes
	if to.receiver.IsValid() {
		r.SetPointer(all.layout.In[0], to.receiver)
	}
	if c.takesContext {
		gocall.SetInterface(&r, all.contextSlot, s.callbackContext())
	}
	for i := range all.params {
		if err := all.params[i].toGo(s, &r, args[i].current()); err != nil {
			return vm.Value{}, c.explain(err, "argument", i)
		}
	}
	err := s.inGo(func() error {
		if to.direct.Call(&r); c.mayFail {
			return gocall.Interface[error](&r, all.errorSlot)
		}
		return nil
	})
	if err != nil || c.signature.result == nil {
		return vm.Value{}, err
	}
	result, err := all.result.toJava(s, &r)
	if err != nil {
		return result, c.explain(err, "result", 0)
	}
	return result, nil
}

func (c *callback) runByReflection(s *session, to *target, args []argument) (vm.Value, error) {
	in := make([]reflect.Value, 0, c.goType.NumIn())
	if to.receiver.IsValid() {
		in = append(in, to.receiver)
	}
	if c.takesContext {
		in = append(in, reflect.ValueOf(s.callbackContext()))
	}
	for i, goType := range c.signature.params {
		in = append(in, reflect.New(goType).Elem())
		if err := s.toGo(c.params[i].Kind, args[i].current(), in[len(in)-1]); err != nil {
			return vm.Value{}, c.explain(err, "argument", i)
		}
	}
	var out []reflect.Value
	err := s.inGo(func() (err error) {
		if c.goType.IsVariadic() {
			out = to.function.CallSlice(in)
		} else {
			out = to.function.Call(in)
		}
		if c.mayFail {
			err, _ = reflect.TypeAssert[error](out[len(out)-1])
		}
		return err
	})
	if err != nil || c.result.Kind == classfile.Void {
		return vm.Value{}, err
	}
	result, err := s.toJava(out[0], c.result)
	return result, c.explain(err, "result", 0)
}

func (c *callback) explain(err error, part string, i int) error {
	return explain(err, "%s %d of %s", part, i+1, c.goType)
}

func (c *callback) targetOf(function reflect.Value) target {
	to := target{function: function}
	if c.lanes != nil {
		to.direct = gocall.Of(function, c.lanes.layout)
	}
	return to
}
