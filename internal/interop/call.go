package interop

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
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
func (s *session) start(p *plan, args []argument) ([]argument, error) {
	if p.isConstructor {
		object, err := s.t.New(p.result)
		return append(args, s.stage(classfile.Reference, vm.Object(object))), err
	} else if p.static != nil {
		return args[:0], s.t.Initialise(p.static) // Java too lets an object stand for its class
	}
	return args, nil
}

// invoke calls a plan's method on all its arguments.
func (s *session) invoke(p *plan, args []argument) (word uint64, err error) {
	words := s.t.Block().Args[:len(args)]
	for i := range words {
		words[i] = args[i].current()
	}
	if word, err = s.dispatch(p); p.isConstructor {
		word = args[0].current()
	}
	return word, err
}

// dispatch calls a plan's method on the arguments in the thread block.
func (s *session) dispatch(p *plan) (uint64, error) {
	if p.static != nil || p.isConstructor {
		return s.t.CallWords(p.method)
	}
	receiver := heap.Ref(s.t.Block().Args[0])
	if receiver == 0 {
		return 0, fmt.Errorf("cannot call %s on null", methodName(p.method))
	}
	if cells := p.selected.cellsFor(s.t, receiver); cells != 0 {
		return s.t.CallCells(cells)
	}
	class := s.t.ClassOf(receiver)
	selected, err := s.t.Select(class, p.method)
	if err != nil {
		return 0, err
	}
	p.selected.offer(class, selected)
	return s.t.CallWords(selected)
}

// inlineCache has the first class of receiver that cannot be unloaded, and the cells of its method.
type inlineCache struct{ both atomic.Uint64 }

// cellsFor returns zero for an object of any other class.
func (c *inlineCache) cellsFor(t *vm.Thread, receiver heap.Ref) abi.Offset {
	if both := c.both.Load(); abi.Offset(both>>32) == t.Heap().ClassOf(receiver) {
		return abi.Offset(both)
	}
	return 0
}

func (c *inlineCache) offer(class *vm.Class, selected *vm.Method) {
	if c.both.Load() == 0 && class.Flags&abi.ClassUnloadable == 0 {
		c.both.Store(uint64(class.Self)<<32 | uint64(selected.Cells))
	}
}

// carryOut converts the arguments of a plan and calls its method. args has the receiver, if that is apart.
func (s *session) carryOut(p *plan, args []argument, values []reflect.Value) (uint64, error) {
	args, err := s.start(p, args)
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
	word, err := s.invoke(p, args)
	if err != nil {
		return 0, err
	}
	for i, v := range values[:p.fixed] {
		if v.Kind() == reflect.Pointer && p.params[i].IsArray() && isSequence(v.Elem().Kind()) {
			result := s.stage(p.result.Kind, vm.Word(p.result.Kind, word))
			if err := s.copyElements(args[first+i].held, v.Elem()); err != nil {
				return 0, p.explain(err, i)
			}
			word = result.current()
		}
	}
	return word, nil
}

func isSequence(k reflect.Kind) bool { return k == reflect.Slice || k == reflect.Array }

func (p *plan) explain(err error, i int) error {
	return explain(err, "argument %d of %s", i+1, methodName(p.method))
}

// Call calls a static method.
func (e *Env) Call(ctx context.Context, name string, args []any) (result Value, err error) {
	err = e.do(ctx, func(s *session) error {
		at, err := s.site(siteKey{name: name, how: asStatic})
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
	at, err := s.site(siteKey{name: name, how: asConstructor})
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

// use runs work on the object that v is.
func (v Value) use(ctx context.Context, member string, work func(s *session, object vm.Handle) error) error {
	if v.handle == nil {
		return errors.New("cannot use " + member + " of null")
	}
	return v.handle.env.do(ctx, func(s *session) error {
		object, err := s.hold(v)
		if err != nil {
			return err
		}
		return work(s, object)
	})
}

// hold boxes a primitive.
func (s *session) hold(v Value) (vm.Handle, error) {
	kind, word, err := s.open(v)
	if err == nil && kind != classfile.Reference {
		var boxed vm.Value
		boxed, err = s.box(kind, word)
		word = boxed.Word()
	}
	return s.t.Hold(heap.Ref(word)), err
}

// Call calls a method of v.
func (v Value) Call(ctx context.Context, name string, args []any) (result Value, err error) {
	err = v.use(ctx, name, func(s *session, receiver vm.Handle) error {
		at, err := s.site(siteKey{name, s.t.ClassOf(receiver.Ref()), onReceiver})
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
