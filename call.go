package cortado

import (
	"context"
	"reflect"
)

// Call calls a static method, such as "java.lang.Math.max".
//
// The overload is chosen from the arguments as Java would choose it, and an int is taken as
// Java takes a literal. To name one, add its parameter types: "java.lang.Math.max(long, long)".
// The error for a missing or an ambiguous method lists the candidates.
//
// Arguments convert as the table of [As] shows, from right to left. Also, a func becomes any
// functional interface, and a value with methods any interface that it has the methods of.
// Slices are copied; pass a pointer to one to see what Java does to the array.
//
// Cancelling the context ends the call, with the context's error. The thread is interrupted
// and, if that is not enough, unwound: docs/embedding.md says what that does to Java state.
func (v *VM) Call(ctx context.Context, method string, args ...any) (Value, error) {
	return wrapResult(v.env.Call(ctx, method, args))
}

// New makes an instance of a class, such as "java.util.ArrayList" or, with the overload named,
// "java.util.ArrayList(int)". An array type, such as "byte[]", takes the length.
func (v *VM) New(ctx context.Context, class string, args ...any) (Value, error) {
	return wrapResult(v.env.New(ctx, class, args))
}

// Get returns a static field, such as "java.lang.Integer.MAX_VALUE".
func (v *VM) Get(ctx context.Context, field string) (Value, error) {
	return wrapResult(v.env.Get(ctx, field))
}

// Set changes a static field.
func (v *VM) Set(ctx context.Context, field string, value any) error {
	return v.env.Set(ctx, field, value)
}

// Class returns the java.lang.Class of a type, such as "java.lang.String" or "int[]".
func (v *VM) Class(ctx context.Context, name string) (Value, error) {
	return wrapResult(v.env.Class(ctx, name))
}

// Convert makes of a Go value what passing it for a parameter of a Java type would. Use it to
// convert once for many calls, to keep one identity, as for a listener, or to choose the
// type where the parameter is an Object.
//
// A Go value implements an interface if it has each abstract method, under the same name with
// a capital. Such methods, and funcs, may take a context.Context first and return an error last.
// An error or a panic is an exception to Java, and is itself again when it reaches a caller in Go.
func (v *VM) Convert(ctx context.Context, class string, value any) (Value, error) {
	return wrapResult(v.env.Convert(ctx, class, value))
}

// Bind makes a func the body of a native method, such as "com.acme.Host.log". It does not
// initialise the class. For an instance method, the func may take the receiver before the
// arguments.
func (v *VM) Bind(ctx context.Context, method string, function any) error {
	return v.env.Bind(ctx, method, function)
}

// Func returns a method as a func, whose overload is chosen once, from F:
//
//	parse, err := cortado.Func[func(context.Context, string) (int32, error)](ctx, vm, "java.lang.Integer.parseInt")
//
// The receiver of an instance method is the first parameter, and a constructor is called new,
// as in "java.util.ArrayList.new". F may leave out the context, the result or the error; without
// an error, it panics with what it would have returned. With numbers, bools, strings, []byte and
// Values only, a call costs tens of nanoseconds and allocates nothing but its result.
func Func[F any](ctx context.Context, v *VM, method string) (F, error) {
	var function F
	made, err := v.env.Func(ctx, method, reflect.TypeFor[F]())
	if err == nil {
		function, _ = reflect.TypeAssert[F](made)
	}
	return function, err
}
