package cortado

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/interop"
)

var (
	// ErrClosed is the error of a call that [VM.Close] preceded or cut short.
	ErrClosed = errors.New("the VM is closed")
	// ErrReleased is the error of using a [Value] after [Value.Release].
	ErrReleased = interop.ErrReleased
	// ErrForeign is the error of passing a [Value] to a VM other than its own.
	ErrForeign = interop.ErrForeign
)

// ExitError reports that a Java program ended its VM, as by System.exit. Every later call
// returns it too. The process and its other VMs go on.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return "Java exited with code " + strconv.Itoa(e.Code) }

// Exception is a Java exception. All but its Object outlives the VM.
//
// Go code that Java calls may return one to throw it: the same object if it came from that
// VM, and a new one of its Class and Message if it has no Object.
type Exception struct {
	Class   string // such as java.lang.NumberFormatException
	Message string
	Stack   []StackFrame // innermost first
	Object  Value        // the Throwable

	cause error
}

// StackFrame is a call that was in progress when an exception was made.
type StackFrame struct {
	Class, Method string
	File          string // empty if unknown
	Line          int    // zero if unknown
}

func (f StackFrame) String() string {
	place := cmp.Or(f.File, "Unknown Source")
	if f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	return f.Class + "." + f.Method + "(" + place + ")"
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns the cause: another *Exception, an error that Go code gave Java, or nil.
func (e *Exception) Unwrap() error { return e.cause }

// StackTrace returns the exception and its causes with their stacks, as Java prints them.
func (e *Exception) StackTrace() string {
	var text strings.Builder
	text.WriteString(e.Error())
	for _, frame := range e.Stack {
		text.WriteString("\n\tat " + frame.String())
	}
	if cause, ok := e.cause.(*Exception); ok { //nolint:errorlint // a Go error prints what it wraps
		text.WriteString("\nCaused by: " + cause.StackTrace())
	} else if e.cause != nil {
		text.WriteString("\nCaused by: " + e.cause.Error())
	}
	return text.String()
}

func (facade) Exception(t *interop.Thrown) error {
	e := &Exception{Class: t.Class, Message: t.Message, Stack: make([]StackFrame, len(t.Stack)), Object: Value(t.Object), cause: t.Cause}
	for i, frame := range t.Stack {
		e.Stack[i] = StackFrame(frame)
	}
	return e
}

func (facade) Thrown(err error) (*interop.Thrown, bool) {
	e, ok := err.(*Exception) //nolint:errorlint // one that Go has wrapped must come back wrapped
	if !ok || e == nil {
		return nil, false
	}
	return &interop.Thrown{Class: e.Class, Message: e.Message, Object: interop.Value(e.Object)}, true
}
