package reflect

import (
	"errors"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// The library calls through these accessors until method handles are ready, and for the
// few methods that no handle can describe.

// presetAccessor gives a native accessor to the members that the library itself calls once or
// twice: the values of an enum, and the constructors and hooks of its own providers. A method handle would
// take longer to make than most small programs take to run. The two kinds of accessor differ only
// in their frames and their messages, which such calls do not show.
func (d *draft) presetAccessor(m *vm.Method) {
	c := m.Class()
	switch isEnum := c.Access.Has(classfile.AccEnum); {
	case isEnum && m.IsStatic() && m.ArgWords == 0 && m.Name() == "values",
		!m.IsConstructor() && isHook(m) && d.t.VM().IsInternal(c):
		d.set("methodAccessor", func() (heap.Ref, error) {
			return d.t.Construct("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "(Ljava/lang/reflect/Method;)V", vm.Object(d.object.Ref()))
		})
	case m.IsConstructor() && !isEnum && !c.IsAbstract() && d.t.VM().IsInternal(c):
		d.set("constructorAccessor", func() (heap.Ref, error) {
			return d.t.Construct("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "(Ljava/lang/reflect/Constructor;)V", vm.Object(d.object.Ref()))
		})
	}
}

func isHook(m *vm.Method) bool {
	return (m.IsStatic() && m.ArgWords == 0 || m.Descriptor() == "()V") && !m.Traits.Has(methodarea.CallerSensitive)
}

// widen applies an identity or a widening primitive conversion (JLS 5.1.2), if there is one.
func widen(v vm.Value, from, to classfile.Kind) (vm.Value, bool) {
	if from == to {
		return v, true
	}
	small := from == 'B' || from == 'S' || from == 'C' || from == 'I'
	whole := v.Long()
	if small {
		whole = int64(v.Int())
	}
	switch {
	case to == 'S' && from == 'B', to == 'I' && small:
		return v, true
	case to == 'J' && small:
		return vm.Long(whole), true
	case to == 'F' && (small || from == 'J'):
		return vm.Float(float32(whole)), true
	case to == 'D' && (small || from == 'J'):
		return vm.Double(float64(whole)), true
	case to == 'D' && from == 'F':
		return vm.Double(float64(v.Float())), true
	}
	return v, false
}

const typeMismatch = "argument type mismatch"

// appendArguments checks and unboxes the arguments of a call. Unless it fails, it moves no objects.
func appendArguments(t *vm.Thread, values []vm.Value, executable, args heap.Ref) ([]vm.Value, error) {
	types := vm.Elements[heap.Ref](t, vm.Get[heap.Ref](t, executable, "parameterTypes"))
	var given []heap.Ref
	if args != 0 {
		given = vm.Elements[heap.Ref](t, args)
	}
	if len(given) != len(types) {
		return nil, t.Throw(vm.IllegalArgumentException, "wrong number of arguments")
	}
	for i, argument := range given {
		wanted, value := t.MirroredClass(types[i]), vm.Object(argument)
		fits := argument == 0 || t.IsInstance(argument, wanted)
		if wanted.IsPrimitive() {
			if argument == 0 {
				return nil, t.Throw(vm.IllegalArgumentException, "")
			}
			kind, unboxed := t.Unbox(argument)
			value, fits = widen(unboxed, kind, wanted.Kind)
		}
		if !fits {
			return nil, t.Throw(vm.IllegalArgumentException, typeMismatch)
		}
		values = append(values, value)
	}
	return values, nil
}

// wrapFailure throws what a reflective call threw as the cause of an InvocationTargetException.
func wrapFailure(t *vm.Thread, err error) error {
	if !errors.Is(err, vm.ErrThrown) {
		return err
	}
	wrapper, err := t.Construct("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", vm.Object(t.Catch()))
	if err != nil {
		return err
	}
	return t.ThrowObject(wrapper)
}

//java:static jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor.invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;
func invoke(t *vm.Thread, method, receiver, args heap.Ref) (heap.Ref, error) {
	m, executable, this, arguments := MethodOf(t, method), t.Hold(method), t.Hold(receiver), t.Hold(args)
	if err := t.Initialise(m.Class()); err != nil {
		return 0, err
	}
	values, call := make([]vm.Value, 0, 8), t.Call
	if !m.IsStatic() {
		if this.Ref() == 0 {
			return 0, t.Throw(vm.NullPointerException, "")
		}
		if !t.IsInstance(this.Ref(), m.Class()) {
			return 0, t.Throw(vm.IllegalArgumentException, "object is not an instance of declaring class")
		}
		values, call = append(values, vm.Object(this.Ref())), t.CallVirtual
	}
	values, err := appendArguments(t, values, executable.Ref(), arguments.Ref())
	if err != nil {
		return 0, err
	}
	result, err := call(m, values...)
	if err != nil {
		return 0, wrapFailure(t, err)
	}
	return t.Box(m.Result, result)
}

//java:static jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor.newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;
func newInstance(t *vm.Thread, constructor, args heap.Ref) (heap.Ref, error) {
	m, executable, arguments := MethodOf(t, constructor), t.Hold(constructor), t.Hold(args)
	if m.Class().IsAbstract() {
		return 0, t.Throw("java/lang/InstantiationException", m.Class().ExternalName())
	}
	made, err := t.New(m.Class())
	if err != nil {
		return 0, err
	}
	object := t.Hold(made)
	values, err := appendArguments(t, append(make([]vm.Value, 0, 8), vm.Object(made)), executable.Ref(), arguments.Ref())
	if err != nil {
		return 0, err
	}
	if _, err := t.Call(m, values...); err != nil {
		return 0, wrapFailure(t, err)
	}
	return object.Ref(), nil
}
