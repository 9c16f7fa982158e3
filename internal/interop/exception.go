package interop

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// Thrown is a Java exception, copied out of the VM.
type Thrown struct {
	Class, Message string
	Stack          []Frame
	Cause          error
	Object         Value
}

// Frame is an element of a stack trace.
type Frame struct {
	Class, Method, File string
	Line                int
}

// panicked is a Go panic on its way through Java.
type panicked struct{ value any }

func (p panicked) Error() string { return fmt.Sprint("panic: ", p.value) }

func (p panicked) Unwrap() error {
	err, _ := p.value.(error)
	return err
}

// failure returns what a caller in Go is to see of a call that did not end well.
func (s *session) failure(err error) error {
	var exception heap.Ref
	if errors.Is(err, vm.ErrThrown) {
		exception = s.t.Catch()
		if p, ok := s.crossingError(exception).(panicked); ok { //nolint:errorlint // a wrapped one is not this call's
			panic(p.value)
		}
	}
	if exception != 0 && s.t.Cancelled() == nil {
		err = s.errorOf(exception)
	}
	switch {
	case s.env.vm.HasEnded() && (exception != 0 || errors.Is(err, vm.ErrHalted)):
		return s.env.ended()
	case s.t.Cancelled() != nil:
		return s.t.Cancelled()
	}
	return err
}

// crossingError returns the Go error that an exception was made for, or nil.
func (s *session) crossingError(exception heap.Ref) error {
	if peer := s.peerOf(exception); peer != nil {
		return peer.err
	}
	return nil
}

// errorOf returns the error for a Throwable and its causes.
func (s *session) errorOf(exception heap.Ref) error {
	const mostCauses = 64
	defer s.t.Release(s.t.Mark())
	var chain []vm.Handle
	var cause error
	for exception != 0 && len(chain) < mostCauses && !slices.ContainsFunc(chain, func(h vm.Handle) bool { return h.Ref() == exception }) {
		if cause = s.crossingError(exception); cause != nil {
			break
		}
		chain = append(chain, s.t.Hold(exception))
		exception = s.ask(exception, "getCause", "()Ljava/lang/Throwable;")
	}
	for _, held := range slices.Backward(chain) {
		thrown := &Thrown{Class: typeName(s.t.ClassOf(held.Ref())), Stack: s.stackOf(held.Ref()), Cause: cause}
		thrown.Object, _ = s.value(classfile.Reference, uint64(held.Ref())) // without room for a handle, the rest still tells
		thrown.Message = s.t.GoString(s.ask(held.Ref(), "getMessage", "()Ljava/lang/String;"))
		cause = s.env.facade.Exception(thrown)
	}
	return cause
}

// ask calls a getter of an exception. One that fails must not hide the exception itself.
func (s *session) ask(exception heap.Ref, getter, descriptor string) heap.Ref {
	answer, _ := s.t.CallMethod(exception, getter, descriptor)
	s.t.Catch()
	return answer.Ref()
}

// stackOf reads a stack trace without having Java make its elements, unless it has already.
func (s *session) stackOf(exception heap.Ref) (stack []Frame) {
	t := s.t
	throwable := s.env.vm.FindLoaded(s.env.vm.BootLoader(), "java/lang/Throwable")
	if elements := t.Heap().Load(exception, throwable.FieldNamed("stackTrace").Offset); elements != 0 && t.Length(elements) > 0 {
		for _, e := range vm.Elements[heap.Ref](t, elements) {
			text := func(field string) string { return t.GoString(vm.Get[heap.Ref](t, e, field)) }
			stack = append(stack, Frame{text("declaringClass"), text("methodName"), text("fileName"), max(int(vm.Get[int32](t, e, "lineNumber")), 0)})
		}
		return stack
	}
	for _, f := range t.Backtrace(exception) {
		c := f.Method.Class()
		file, _ := c.Pool().SourceFile(c.Attributes)
		stack = append(stack, Frame{typeName(c), strings.Clone(f.Method.Name()), strings.Clone(file), max(f.Method.Line(f.BCI), 0)})
	}
	return stack
}

// carrier is a class of exception that takes a Go error through Java.
type carrier struct{ name, super string }

var (
	errorCarrier  = carrier{"GoException", "java/lang/RuntimeException"}
	streamCarrier = carrier{"GoIOException", vm.IOException}
	panicCarrier  = carrier{"GoPanic", "java/lang/Error"}
)

// throw makes the failure of Go code that Java called a pending exception.
func (s *session) throw(err error, as carrier) error {
	switch {
	case errors.Is(err, vm.ErrThrown) || errors.Is(err, vm.ErrHalted):
		return err
	case s.env.vm.HasEnded():
		return vm.ErrHalted
	}
	exception, err := s.throwableOf(err, as)
	if err != nil {
		return err
	}
	return s.t.ThrowObject(exception)
}

func (s *session) throwableOf(failure error, as carrier) (heap.Ref, error) {
	if thrown, ok := s.env.facade.Thrown(failure); ok {
		if thrown.Object.IsNull() {
			return s.newThrowable(thrown)
		}
		if _, word, err := s.open(thrown.Object); err == nil {
			return heap.Ref(word), nil
		}
	}
	if _, ok := failure.(panicked); ok { //nolint:errorlint // one that Go code has wrapped is an ordinary error
		as = panicCarrier
	}
	c, err := remember(s.env, as, func() (*vm.Class, error) {
		super, err := s.t.BootClass(as.super)
		if err != nil {
			return nil, err
		}
		return s.definePeerClass(as.name, super, nil)
	})
	if err != nil {
		return 0, err
	}
	x := script{t: s.t}
	// Sprint survives an Error method that panics.
	message, exception := x.hold(s.t.NewString(fmt.Sprint(failure))), x.hold(s.newPeer(c, &peer{err: failure, value: reflect.ValueOf(failure)}))
	if x.err == nil {
		_, x.err = s.t.CallSpecial(c.Super(), "<init>", "(Ljava/lang/String;)V", exception.arg(), message.arg())
	}
	return exception.ref(), x.err
}

// newThrowable constructs an exception that Go code has only described.
func (s *session) newThrowable(thrown *Thrown) (heap.Ref, error) {
	throwable, err := s.t.BootClass("java/lang/Throwable")
	if err != nil {
		return 0, err
	}
	made, err := s.construct(thrown.Class, []any{thrown.Message})
	if err != nil {
		return 0, err
	}
	exception, err := s.pass(made, throwable)
	s.t.Heap().SetRoot(made.handle.root, 0)
	return exception.Ref(), err
}

// errorWay converts an error to a Throwable.
func (s *session) errorWay(from shape, to *vm.Class) (way, error) {
	if !from.goType.Implements(reflect.TypeFor[error]()) || !s.isA(to, "java/lang/Throwable") && to != s.env.vm.ObjectClass() {
		return way{}, nil
	}
	return way{cost: direct + 1, convert: func(s *session, v reflect.Value) (vm.Value, error) {
		failure, _ := reflect.TypeAssert[error](v)
		as := errorCarrier
		if to.Name() == vm.IOException {
			as = streamCarrier
		}
		exception, err := s.throwableOf(failure, as)
		if err == nil && !s.t.IsInstance(exception, to) {
			err = fmt.Errorf("%s does not convert to %s", from, typeName(to))
		}
		return vm.Object(exception), err
	}}, nil
}
