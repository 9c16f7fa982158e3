// Package cgocall calls a C function of one argument outside Go's scheduler.
//
// It uses the runtime's own entry for that, on which purego is built and which Go has undertaken
// to keep (go.dev/issue/67401). purego's SyscallN also copies 100 words of arguments through a
// pool, which takes longer than the call.
package cgocall

import (
	"unsafe"

	_ "github.com/ebitengine/purego" // sets up the runtime for C in a program without cgo
)

// Call calls int32_t function(T *argument). If that may call back into Go, and so move the
// goroutine's stack, the argument must not be on it.
func Call[T any](function uintptr, argument *T) int32 {
	return cgocall(function, unsafe.Pointer(argument))
}

//go:linkname cgocall runtime.cgocall
//go:noescape
func cgocall(function uintptr, argument unsafe.Pointer) int32
