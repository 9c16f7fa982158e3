package interop

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/gocall"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// typedCall is a Java method as a Go func.
type typedCall struct {
	signature
	env      *Env
	plan     *plan
	lanes    lanes
	unstaged []int // see unstagedOrder
	receiver Value // null unless the func is bound to one
}

// Func returns a func of a type that calls a method.
func (e *Env) Func(ctx context.Context, name string, goType reflect.Type) (function reflect.Value, err error) {
	sig, err := signatureOf(goType, false)
	if err != nil {
		return function, err
	}
	err = e.do(ctx, func(s *session) error {
		c, member, err := s.split(name)
		if err != nil {
			return err
		}
		wanted, how := parseSelector(member), asExpression
		if wanted.name == "new" {
			if wanted.name, how = constructorName, asConstructor; c.IsAbstract() {
				return checkConcrete(c)
			}
		}
		function, err = s.newFunc(sig, c, how, wanted, Value{})
		return err
	})
	return function, err
}

// toFunc makes a func of an object that implements one functional interface of that many parameters.
func (s *session) toFunc(object heap.Ref, into reflect.Value) (ok bool, err error) {
	sig, err := signatureOf(into.Type(), false)
	if err != nil {
		return true, err
	}
	var found []*vm.Method
	for implemented := range s.t.ClassOf(object).AllInterfaces() {
		if methods := s.functionalMethods(implemented); len(methods) > 0 && int(methods[0].ArgWords)-1 == len(sig.params) {
			if !slices.ContainsFunc(found, func(m *vm.Method) bool { return m.Name() == methods[0].Name() }) {
				found = append(found, methods[0])
			}
		}
	}
	if len(found) > 1 {
		return true, fmt.Errorf("%s is ambiguous%s", into.Type(), listMethods(found))
	} else if len(found) == 0 {
		return false, nil
	}
	receiver, err := s.value(classfile.Reference, uint64(object))
	if err != nil {
		return true, err
	}
	function, err := s.newFunc(sig, found[0].Class(), onReceiver, selector{found[0].Name(), found[0].Descriptor()}, receiver)
	if err == nil {
		into.Set(function)
	}
	return true, err
}

func (s *session) newFunc(sig signature, class *vm.Class, how form, wanted selector, receiver Value) (reflect.Value, error) {
	shapes := make([]shape, len(sig.params))
	for i, goType := range sig.params {
		shapes[i].goType = goType
	}
	p, err := s.resolve(class, how, wanted, shapes)
	if err != nil {
		return reflect.Value{}, err
	}
	if sig.result != nil && !s.mayConvert(p.result, sig.result) {
		return reflect.Value{}, fmt.Errorf("%s returns %s, which does not convert to %s", methodName(p.method), typeName(p.result), sig.result)
	}
	c := &typedCall{signature: sig, env: s.env, plan: p, receiver: receiver}
	if all := s.lanesOf(sig, p.params, p.result); all != nil && p.gathered == nil {
		c.lanes = *all
		c.unstaged = c.unstagedOrder()
		return gocall.Make(sig.goType, all.layout, c.inRegisters), nil
	}
	return reflect.MakeFunc(sig.goType, c.byReflection), nil
}

// bound appends the receiver, if the func has one of its own.
func (c *typedCall) bound(s *session, args []argument) ([]argument, error) {
	if c.receiver.IsNull() {
		return args, nil
	}
	_, word, err := s.open(c.receiver)
	return append(args, argument{held: s.t.Hold(heap.Ref(word))}), err
}

func (c *typedCall) inRegisters(r *gocall.Registers) {
	all, ctx := &c.lanes, context.Background()
	if c.takesContext {
		ctx = gocall.Interface[context.Context](r, all.contextSlot)
	}
	err := c.env.do(ctx, func(s *session) (err error) {
		var word uint64
		if c.unstaged != nil {
			word, err = c.callUnstaged(s, r)
		} else {
			word, err = c.callStaged(s, r)
		}
		if err != nil || c.result == nil {
			return err
		}
		if err := all.result.toGo(s, r, word); err != nil {
			return c.explainResult(err)
		}
		return nil
	})
	if err != nil && c.result != nil {
		all.result.set(r, reflect.Zero(c.result))
	}
	if c.mayFail {
		gocall.SetInterface(r, all.errorSlot, err)
	} else if err != nil {
		panic(err)
	}
}

func (c *typedCall) callStaged(s *session, r *gocall.Registers) (uint64, error) {
	var room [usualArguments]argument
	args, err := c.bound(s, room[:0])
	if err == nil {
		args, err = s.start(c.plan, args)
	}
	if err != nil {
		return 0, err
	}
	for i := range c.lanes.params {
		l := &c.lanes.params[i]
		v, err := l.toJava(s, r)
		if err != nil {
			return 0, c.plan.explain(err, i)
		}
		args = append(args, s.stage(l.class.Kind, v))
	}
	return s.invoke(c.plan, args)
}

// unstagedOrder returns an order in which arguments can go straight to their places, or nil. There
// may be only one that is not a primitive, since making it can move objects and run Java code.
func (c *typedCall) unstagedOrder() []int {
	order := []int{}
	for i, l := range c.lanes.params {
		if l.traffic == primitives {
			order = append(order, i)
		} else if order = slices.Insert(order, 0, i); len(order) > 1 && c.lanes.params[order[1]].traffic != primitives {
			return nil
		}
	}
	if c.plan.isConstructor || !c.receiver.IsNull() {
		return nil
	}
	return order
}

func (c *typedCall) callUnstaged(s *session, r *gocall.Registers) (uint64, error) {
	t := s.t
	if c.plan.static != nil && c.plan.static.Stage() != methodarea.Initialised {
		if err := t.Initialise(c.plan.static); err != nil {
			return 0, err
		}
	}
	for _, i := range c.unstaged {
		l := &c.lanes.params[i]
		if l.traffic == primitives {
			if bits := r.Bits(l.slot); l.shared.has(bits) {
				t.Block().Args[i] = wordOfBits(l.kind, bits)
				continue
			}
		} else if i == 0 && l.traffic == values {
			// A receiver that the method has had before needs no test of its type.
			if h, _ := gocall.Pair[handle](r, l.slot); h != nil && h.env == s.env {
				if object := t.Heap().Root(h.root); object != 0 && c.plan.selected.cellsFor(t, object) != 0 {
					t.Block().Args[0] = uint64(object)
					runtime.KeepAlive(h)
					continue
				}
			}
		}
		v, err := l.toJava(s, r)
		if err != nil {
			return 0, c.plan.explain(err, i)
		}
		t.Block().Args[i] = v.Word()
	}
	return s.dispatch(c.plan)
}

func (c *typedCall) byReflection(in []reflect.Value) (out []reflect.Value) {
	ctx := context.Background()
	if c.takesContext {
		ctx, _ = reflect.TypeAssert[context.Context](in[0])
	}
	if c.result != nil {
		out = append(out, reflect.New(c.result).Elem())
	}
	err := c.env.do(ctx, func(s *session) error {
		args, err := c.bound(s, nil)
		if err != nil {
			return err
		}
		word, err := s.carryOut(c.plan, args, in[c.first:])
		if err != nil || c.result == nil {
			return err
		}
		if err := s.toGo(c.plan.result.Kind, word, out[0]); err != nil {
			return c.explainResult(err)
		}
		return nil
	})
	if err != nil && c.result != nil {
		out[0].SetZero()
	}
	if c.mayFail {
		return append(out, reflect.ValueOf(&err).Elem())
	} else if err != nil {
		panic(err)
	}
	return out
}

func (c *typedCall) explainResult(err error) error {
	return explain(err, "result of %s", methodName(c.plan.method))
}
