package interop

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// usualArguments is how many a call keeps on the stack.
const usualArguments = 6

// argument is a Java value that survives the conversion of the others.
type argument struct {
	word uint64
	held vm.Handle // of a reference
}

func (s *session) stage(kind classfile.Kind, v vm.Value) argument {
	if kind == classfile.Reference {
		return argument{held: s.t.Hold(v.Ref())}
	}
	return argument{word: v.Word()}
}

func (a argument) current() uint64 {
	if a.held != (vm.Handle{}) {
		return uint64(a.held.Ref())
	}
	return a.word
}

// start returns the arguments that come before the converted ones, and readies the method's class.
func (s *session) start(p *plan, isConstructor bool, args []argument) ([]argument, error) {
	if isConstructor {
		object, err := s.t.New(p.result)
		return append(args, s.stage(classfile.Reference, vm.Object(object))), err
	} else if p.method.IsStatic() {
		return args[:0], s.t.Initialise(p.method.Class()) // Java too lets an object stand for its class
	}
	return args, nil
}

// invoke calls a method on all its arguments.
func (s *session) invoke(m *vm.Method, isConstructor bool, args []argument) (word uint64, err error) {
	words := s.t.Block().Args[:len(args)]
	for i := range words {
		words[i] = args[i].current()
	}
	if !m.IsStatic() && !isConstructor {
		return s.dispatch(m)
	}
	if word, err = s.t.CallWords(m); isConstructor {
		word = args[0].current()
	}
	return word, err
}

// dispatch calls an instance method on the arguments in the thread block.
func (s *session) dispatch(m *vm.Method) (uint64, error) {
	receiver := heap.Ref(s.t.Block().Args[0])
	if receiver == 0 {
		return 0, fmt.Errorf("cannot call %s on null", methodName(m))
	}
	selected, err := s.t.Select(s.t.ClassOf(receiver), m)
	if err != nil {
		return 0, err
	}
	return s.t.CallWords(selected)
}

// carryOut converts the arguments of a plan and calls its method. args has the receiver, if that is apart.
func (s *session) carryOut(p *plan, args []argument, values []reflect.Value) (uint64, error) {
	isConstructor := p.method.IsConstructor()
	args, err := s.start(p, isConstructor, args)
	if err != nil {
		return 0, err
	}
	first := len(args)
	for i, w := range p.ways[:p.fixed] {
		v, err := w.convert(s, values[i])
		if err != nil {
			return 0, p.explain(err, i)
		}
		args = append(args, s.stage(p.params[i].Kind, v))
	}
	if p.gathered != nil {
		array, err := s.newArray(p.gathered, len(values)-p.fixed, func(i int) (vm.Value, error) {
			return p.ways[p.fixed+i].convert(s, values[p.fixed+i])
		}, reflect.Value{})
		if err != nil {
			return 0, p.explain(err, p.fixed)
		}
		args = append(args, s.stage(classfile.Reference, vm.Object(array)))
	}
	word, err := s.invoke(p.method, isConstructor, args)
	if err != nil {
		return 0, err
	}
	result := s.stage(p.result.Kind, vm.Word(p.result.Kind, word))
	for i, v := range values[:p.fixed] {
		if v.Kind() == reflect.Pointer && p.params[i].IsArray() && isSequence(v.Elem().Kind()) {
			if err := s.copyElements(args[first+i].held, v.Elem()); err != nil {
				return 0, p.explain(err, i)
			}
		}
	}
	return result.current(), nil
}

func isSequence(k reflect.Kind) bool { return k == reflect.Slice || k == reflect.Array }

func (p *plan) explain(err error, i int) error {
	return explain(err, "argument %d of %s", i+1, methodName(p.method))
}

// site is a name that Go calls, with the plans that its arguments have needed.
type site struct {
	class  *vm.Class
	how    form
	wanted selector
	plans  atomic.Pointer[[]*plan]
}

type (
	staticKey      string
	constructorKey string
	methodKey      struct {
		class *vm.Class
		name  string
	}
)

// mostPlans bounds the search at a site that sees arguments of many classes.
const mostPlans = 32

func (s *session) callSite(at *site, args []argument, given []any) (Value, error) {
	var valueRoom [usualArguments]reflect.Value
	var shapeRoom [usualArguments]shape
	values, shapes := valueRoom[:0], shapeRoom[:0]
	for i, arg := range given {
		values = append(values, reflect.ValueOf(arg))
		sh, err := s.shapeOf(values[i])
		if err != nil {
			return Value{}, explain(err, "argument %d of %s", i+1, at.wanted.name)
		}
		shapes = append(shapes, sh)
	}
	p, err := s.planAt(at, shapes)
	if err != nil {
		return Value{}, err
	}
	word, err := s.carryOut(p, args, values)
	if err != nil {
		return Value{}, err
	}
	return s.value(p.result.Kind, word)
}

func (s *session) planAt(at *site, shapes []shape) (*plan, error) {
	var known []*plan
	if plans := at.plans.Load(); plans != nil {
		known = *plans
	}
	for _, p := range known {
		if slices.Equal(p.shapes, shapes) {
			return p, nil
		}
	}
	p, err := s.resolve(at.class, at.how, at.wanted, slices.Clone(shapes))
	if err == nil {
		plans := append([]*plan{p}, known[:min(len(known), mostPlans-1)]...)
		at.plans.Store(&plans)
	}
	return p, err
}

// Call calls a static method.
func (e *Env) Call(ctx context.Context, name string, args []any) (result Value, err error) {
	err = e.do(ctx, func(s *session) error {
		at, err := remember(e, staticKey(name), func() (*site, error) {
			c, member, err := s.split(name)
			return &site{class: c, how: asStatic, wanted: parseSelector(member)}, err
		})
		if err == nil {
			var room [usualArguments]argument
			result, err = s.callSite(at, room[:0], args)
		}
		return err
	})
	return result, err
}

// New makes an object or an array.
func (e *Env) New(ctx context.Context, class string, args []any) (result Value, err error) {
	err = e.do(ctx, func(s *session) (err error) {
		result, err = s.construct(class, args)
		return err
	})
	return result, err
}

func (s *session) construct(name string, args []any) (Value, error) {
	at, err := remember(s.env, constructorKey(name), func() (*site, error) {
		wanted := parseSelector(name)
		c, err := s.class(wanted.name)
		if err == nil && !c.IsArray() {
			err = checkConcrete(c)
		}
		return &site{class: c, how: asConstructor, wanted: selector{constructorName, wanted.overload}}, err
	})
	if err != nil {
		return Value{}, err
	} else if at.class.IsArray() {
		return s.constructArray(at.class, args)
	}
	var room [usualArguments]argument
	return s.callSite(at, room[:0], args)
}

func checkConcrete(c *vm.Class) error {
	if c.IsAbstract() {
		return fmt.Errorf("%s is abstract, so it has no instances of its own", typeName(c))
	}
	return nil
}

func (s *session) constructArray(c *vm.Class, args []any) (Value, error) {
	if len(args) != 1 {
		return Value{}, fmt.Errorf("a new %s takes one argument, its length", typeName(c))
	}
	length, err := s.toJava(reflect.ValueOf(args[0]), s.env.vm.PrimitiveClass(classfile.Int))
	if err != nil {
		return Value{}, explain(err, "length of %s", typeName(c))
	}
	array, err := s.t.NewArrayOfClass(c, int(length.Int()))
	if err != nil {
		return Value{}, err
	}
	return s.value(classfile.Reference, uint64(array))
}

// use runs work on the object that v is, boxing a primitive.
func (v Value) use(ctx context.Context, member string, work func(s *session, object vm.Handle) error) error {
	if v.handle == nil {
		return errors.New("cannot use " + member + " of null")
	}
	return v.handle.env.do(ctx, func(s *session) error {
		object, err := s.pass(v, s.env.vm.ObjectClass())
		if err != nil {
			return err
		}
		return work(s, s.t.Hold(object.Ref()))
	})
}

// Call calls a method of v.
func (v Value) Call(ctx context.Context, name string, args []any) (result Value, err error) {
	err = v.use(ctx, name, func(s *session, receiver vm.Handle) error {
		c := s.t.ClassOf(receiver.Ref())
		at, err := remember(s.env, methodKey{c, name}, func() (*site, error) {
			return &site{class: c, how: onReceiver, wanted: parseSelector(name)}, nil
		})
		if err == nil {
			var room [usualArguments]argument
			result, err = s.callSite(at, append(room[:0], argument{held: receiver}), args)
		}
		return err
	})
	return result, err
}

// Class returns the java.lang.Class of a type, which it does not initialise.
func (e *Env) Class(ctx context.Context, name string) (result Value, err error) {
	err = e.do(ctx, func(s *session) error {
		c, err := s.class(name)
		if err == nil {
			result, err = s.value(classfile.Reference, uint64(s.t.Mirror(c)))
		}
		return err
	})
	return result, err
}

// String returns what toString does, or the reason that it cannot.
func (v Value) String() (text string) {
	if v.handle == nil {
		return "null"
	}
	if err := v.use(context.Background(), "toString", func(s *session, object vm.Handle) error {
		x := script{t: s.t}
		text = x.text(x.static("java/lang/String", "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;", vm.Object(object.Ref())))
		return x.err
	}); err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}
