package cortado

import (
	"context"
	"reflect"

	"github.com/cortadovm/cortado/internal/interop"
)

// Value is a Java object or primitive. The zero Value is null, which is also what a void
// method returns. [As] converts a Value to a Go type.
//
// An object stays alive until Go's collector finds its Value unreachable, or until
// [Value.Release]. Copies of a Value share that fate, and any goroutine may use them.
type Value interop.Value

// Call calls a method of v. See [VM.Call] for how the overload is chosen.
func (v Value) Call(ctx context.Context, method string, args ...any) (Value, error) {
	return wrapResult(interop.Value(v).Call(ctx, method, args))
}

// Get returns a field of v, or the length of an array.
func (v Value) Get(ctx context.Context, field string) (Value, error) {
	return wrapResult(interop.Value(v).Get(ctx, field))
}

// Set changes a field of v.
func (v Value) Set(ctx context.Context, field string, value any) error {
	return interop.Value(v).Set(ctx, field, value)
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return interop.Value(v).IsNull() }

// Release lets Java's collector have the object now. It may be called more than once.
func (v Value) Release() { interop.Value(v).Release() }

// String returns what Java's String.valueOf does or, in angle brackets, why it cannot.
func (v Value) String() string { return interop.Value(v).String() }

// As converts a Java value to a Go one, and fails if anything would be lost.
//
//	Java                                      Go
//	primitives and their boxes                bool, integers, floats
//	BigInteger, BigDecimal                    *big.Int, *big.Rat, integers, floats
//	CharSequence, char, char[], enums         string
//	arrays, Iterable                          slices, arrays
//	Map                                       maps
//	java.time's dates and times, Date         time.Time
//	Duration                                  time.Duration
//	InputStream, OutputStream                 io.ReadCloser, io.WriteCloser
//	Throwable                                 error
//	an object with a functional interface     a func, as for [Func]
//	an object that was made of a Go value     that value
//	null                                      nil; a pointer takes it or any of the above
//
// Slices and maps are copies. As any, numbers, strings and byte[] become their Go
// equivalents, and every other object stays a Value.
func As[T any](v Value) (T, error) {
	var converted, zero T
	if err := interop.Value(v).Into(reflect.ValueOf(&converted).Elem()); err != nil {
		return zero, err
	}
	return converted, nil
}

func wrapResult(v interop.Value, err error) (Value, error) {
	if err != nil {
		return Value{}, err
	}
	return Value(v), nil
}

// facade shows this package's types to the one that does the work.
type facade struct{}

func (facade) ValueType() reflect.Type            { return reflect.TypeFor[Value]() }
func (facade) Wrap(v interop.Value) reflect.Value { return reflect.ValueOf(Value(v)) }

func (facade) Unwrap(v reflect.Value) interop.Value {
	value, _ := reflect.TypeAssert[Value](v)
	return interop.Value(value)
}
