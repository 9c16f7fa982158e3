package vm

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Names of the exceptions that the VM and its natives often throw.
const (
	AbstractMethodError            = "java/lang/AbstractMethodError"
	ArithmeticException            = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            = "java/lang/ArrayStoreException"
	ClassCastException             = "java/lang/ClassCastException"
	ClassCircularityError          = "java/lang/ClassCircularityError"
	ClassFormatError               = "java/lang/ClassFormatError"
	ClassNotFoundException         = "java/lang/ClassNotFoundException"
	IllegalAccessError             = "java/lang/IllegalAccessError"
	IllegalArgumentException       = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   = "java/lang/IllegalMonitorStateException"
	IllegalStateException          = "java/lang/IllegalStateException"
	IncompatibleClassChangeError   = "java/lang/IncompatibleClassChangeError"
	IndexOutOfBoundsException      = "java/lang/IndexOutOfBoundsException"
	InstantiationError             = "java/lang/InstantiationError"
	InternalError                  = "java/lang/InternalError"
	InterruptedException           = "java/lang/InterruptedException"
	IOException                    = "java/io/IOException"
	LinkageError                   = "java/lang/LinkageError"
	NegativeArraySizeException     = "java/lang/NegativeArraySizeException"
	NoClassDefFoundError           = "java/lang/NoClassDefFoundError"
	NoSuchFieldError               = "java/lang/NoSuchFieldError"
	NoSuchMethodError              = "java/lang/NoSuchMethodError"
	NullPointerException           = "java/lang/NullPointerException"
	OutOfMemoryError               = "java/lang/OutOfMemoryError"
	StackOverflowError             = "java/lang/StackOverflowError"
	UnsatisfiedLinkError           = "java/lang/UnsatisfiedLinkError"
	UnsupportedOperationException  = "java/lang/UnsupportedOperationException"
	VerifyError                    = "java/lang/VerifyError"
)

// ErrThrown says that a Java exception is pending on the thread. Whoever stops passing it
// on takes the exception with [Thread.Catch].
var ErrThrown = errors.New("a Java exception is pending")

// ThrowObject makes a Throwable pending.
func (t *Thread) ThrowObject(exception heap.Ref) error {
	if t.pending = exception; t.vm.options.ExplainAbsence != nil {
		return t.explainAbsence()
	}
	return ErrThrown
}

// Throw constructs and throws an exception of the bootstrap loader. An empty message is null.
func (t *Thread) Throw(class, message string) error { return t.ThrowCaused(class, message, 0) }

// ThrowVerbatim is Throw for a message that may be empty without being null.
func (t *Thread) ThrowVerbatim(class, message string) error {
	text, err := t.NewName(message)
	if err != nil {
		return err
	}
	exception, err := t.Construct(class, "(Ljava/lang/String;)V", Object(text))
	if err != nil {
		return err
	}
	return t.ThrowObject(exception)
}

// Throwf is Throw with a formatted message.
func (t *Thread) Throwf(class, format string, args ...any) error {
	return t.Throw(class, fmt.Sprintf(format, args...))
}

// ThrowCaused is Throw with a cause, which may be null.
func (t *Thread) ThrowCaused(class, message string, cause heap.Ref) error {
	if !t.vm.known.canThrow {
		return fmt.Errorf("%s: %s", classfile.JavaName(class), message)
	}
	defer t.Release(t.Mark())
	held := t.Hold(cause)
	c, err := t.BootClass(class)
	if err != nil {
		return err
	}
	exception, err := t.newException(c, message)
	if err != nil {
		return err
	}
	if held.Ref() != 0 {
		Set(t, exception, "cause", held.Ref())
	}
	return t.ThrowObject(exception)
}

func (t *Thread) newException(c *Class, message string) (heap.Ref, error) {
	descriptor, args := "()V", []Value(nil)
	if message != "" {
		text, err := t.newMessage(message)
		if err != nil {
			return 0, err
		}
		descriptor, args = "(Ljava/lang/String;)V", []Value{Object(text)}
	}
	constructor, err := t.FindMethod(c, "<init>", descriptor)
	if err != nil {
		return 0, err
	}
	return t.ConstructWith(constructor, args...)
}

// newMessage takes UTF-8, or text with names from class files, which spell rare characters otherwise.
func (t *Thread) newMessage(text string) (heap.Ref, error) {
	if utf8.ValidString(text) {
		return t.NewString(text)
	}
	return t.NewName(text)
}

// Pending returns the exception being thrown, or null.
func (t *Thread) Pending() heap.Ref { return t.pending }

// Catch takes the pending exception.
func (t *Thread) Catch() heap.Ref {
	exception := t.pending
	t.pending = 0
	return exception
}

// Threw reports whether err is, or becomes, a pending exception of a library class or a subclass.
func (t *Thread) Threw(err error, class string) bool {
	if err == nil || !errors.Is(t.raise(err), ErrThrown) {
		return false
	}
	for c := t.ClassOf(t.pending); c != nil; c = c.Super() {
		if c.Name() == class {
			return true
		}
	}
	return false
}

// raise turns any error into ErrThrown or ErrHalted.
func (t *Thread) raise(err error) error {
	if err == ErrThrown || errors.Is(err, ErrHalted) || !t.vm.known.canThrow { //nolint:errorlint // the hot case, never wrapped
		return err
	}
	if failure, ok := errors.AsType[*classfile.Error](err); ok {
		return t.Throw(failure.Class, failure.Message)
	}
	if failure, ok := errors.AsType[*methodarea.FinalOverrideError](err); ok {
		return t.Throw(IncompatibleClassChangeError, failure.Error())
	}
	switch {
	case errors.Is(err, ErrThrown):
		return ErrThrown
	case errors.Is(err, methodarea.ErrFull):
		return t.throwNoRoomForClasses("Metaspace")
	case errors.Is(err, code.ErrFull):
		return t.throwNoRoomForClasses("Out of space in the code region")
	}
	return t.Throw(InternalError, err.Error())
}

// Describe takes the pending exception, if err says that there is one, and returns an
// error with its class, its message and those of its causes. It runs no Java code.
func (t *Thread) Describe(err error) error {
	if !errors.Is(err, ErrThrown) {
		return err
	}
	const maxCauses = 8
	text, exception := "", t.Catch()
	for range maxCauses {
		text += t.Summarise(exception) + formatFrames(t.Backtrace(exception))
		cause := Get[heap.Ref](t, exception, "cause")
		if cause == 0 || cause == exception {
			break
		}
		text, exception = text+"\nCaused by: ", cause
	}
	return errors.New(text)
}

// Summarise returns the class and the message of an exception.
func (t *Thread) Summarise(exception heap.Ref) string {
	name := t.ClassOf(exception).ExternalName()
	if message := Get[heap.Ref](t, exception, "detailMessage"); message != 0 {
		return name + ": " + t.GoString(message)
	}
	return name
}

// throwUnconstructed throws an error without running Java code, for which there is no
// room. Like HotSpot's, such an error takes no cause and no suppressed exceptions.
func (t *Thread) throwUnconstructed(c *Class, message string) error {
	defer t.Release(t.Mark())
	object, err := t.allocate(c, uint64(c.Size))
	if err != nil {
		return err
	}
	exception := t.Hold(object)
	if message != "" {
		text, err := t.NewString(message)
		if err != nil {
			return err
		}
		Set(t, exception.Ref(), "detailMessage", text)
	}
	if err := t.FillInStackTrace(exception.Ref()); err != nil {
		return err
	}
	return t.ThrowObject(exception.Ref())
}

func (t *Thread) throwStackOverflow() error {
	return t.throwUnconstructed(t.vm.known.stackOverflowError, "")
}

// throwOutOfMemory throws a new error with a stack trace if one fits, and the shared one if not.
func (t *Thread) throwOutOfMemory(message string) error {
	known := &t.vm.known
	if known.sharedOutOfMemory.Ref() == 0 {
		return fmt.Errorf("out of memory while starting (%s); try a larger -Xmx", message)
	}
	if t.noCollection {
		return t.ThrowObject(known.sharedOutOfMemory.Ref())
	}
	t.observeOutOfMemory(message)
	if t.vm.options.ExitOnOutOfMemory {
		t.vm.Printf(1, "Terminating due to java.lang.OutOfMemoryError: %s\n", message)
		return t.Halt(3)
	}
	t.noCollection = true
	defer func() { t.noCollection = false }()
	return t.throwUnconstructed(known.outOfMemoryError, message)
}

// throwNoRoomForClasses also makes the next definition collect, for the program may react by dropping loaders.
func (t *Thread) throwNoRoomForClasses(message string) error {
	t.vm.collections.metaspaceMark.Store(0)
	return t.throwOutOfMemory(message)
}
