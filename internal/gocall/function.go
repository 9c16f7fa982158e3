package gocall

import (
	"reflect"
	"runtime"
	"unsafe"
)

// Handler is the body of a function that [Make] returns. It takes the arguments from the
// registers, and then sets every result in them. It must not keep the pointer.
type Handler func(r *Registers)

// closure is what a func value made here points to.
type closure struct {
	code     uintptr
	pointers masks
	// body has the registers as its argument, so Go's runtime knows which are pointers.
	body func(Registers)
}

// Make returns a function of a type that has the layout.
func Make(function reflect.Type, l *Layout, handler Handler) reflect.Value {
	c := &closure{code: entryAddress(), pointers: l.inPointers, body: func(r Registers) {
		handler(unescaped(&r))
		runtime.KeepAlive(&r) // the results, once the handler has finished with them
	}}
	return reflect.NewAt(function, unsafe.Pointer(&c)).Elem()
}

// unescaped hides a pointer from escape analysis, which must assume that a func value keeps it.
//
//go:nosplit
//go:nocheckptr
func unescaped(r *Registers) *Registers {
	address := uintptr(unsafe.Pointer(r))
	return *(**Registers)(unsafe.Pointer(&address))
}

// Function is a func value, ready to be called.
type Function struct {
	closure unsafe.Pointer
	layout  *Layout
}

// Of prepares a func value whose type has the layout.
func Of(function reflect.Value, l *Layout) Function {
	held := function.Interface() // whose data word is the func value itself
	return Function{(*interfaceWords)(unsafe.Pointer(&held)).data, l}
}

// Call calls the function on the arguments in the registers, and leaves its results there.
func (f Function) Call(r *Registers) { call(f.closure, r, &f.layout.outPointers) }

//go:noescape
func call(closure unsafe.Pointer, r *Registers, pointers *masks)

// entry is the code of every function that Make returns. It is never called by name.
func entry() //nolint:unused // assembly takes its address

func entryAddress() uintptr

// Goroutine returns a number, never zero, that no other live goroutine has: the address of
// the runtime's record of the caller, which is not looked into.
func Goroutine() uintptr

// The assembly's frame is this large.
var _ [208]byte = [unsafe.Sizeof(Registers{})]byte{}
