// Package bridge runs generated code on a goroutine, without cgo.
//
// One assembly function with an ordinary frame calls the entry stub, which keeps Go's
// stack pointer in the thread block and switches to the Java stack. To call Go, generated
// code switches back and continues in that function, which calls the service and then
// jumps to the resume stub. Go's runtime thus only ever unwinds its own frames, and may
// move its stack during a service. The switches are in generated code because Go refuses
// to unwind a function of its own that writes the stack pointer.
package bridge

import (
	"runtime"

	"github.com/cortadovm/cortado/internal/abi"
)

// Entries has the absolute addresses of the stubs that switch to the Java stack.
type Entries struct {
	Enter, Resume uintptr
	// Return is the return address of every method that is called from Go, so it ends a
	// stack walk. As Thread.ResumePC, with any SP, it makes [Call] return.
	Return uintptr
}

// What generated code leaves in its result register when it switches to Go's stack.
const (
	Finished     = 0
	NeedsService = 1
)

// Call runs the method in block.Callee on block.Args, and leaves its result in
// block.Result. Its frames start abi.MaxStubFrame bytes below block.SP, clear of the stub
// that an outer call may have left there.
//
// Each time the code leaves for Go, serve runs. It may use Call again, but must put
// block.SP back before it returns.
func Call(block *abi.Thread, entries Entries, serve func()) {
	call(block, entries.Enter, entries.Resume, serve)
}

// GrowStack has Go enlarge the goroutine's stack now, while there are few frames to move. Class
// initialisers nest deeply through it, and moving a frame reads cold tables of the executable.
func GrowStack() { reserveStack(false) }

//go:noinline
func reserveStack(touch bool) {
	if touch {
		var room [48 << 10]byte
		runtime.KeepAlive(&room)
	}
}

//go:noescape
func call(block *abi.Thread, enter, resume uintptr, serve func())

// runService is called from assembly, through the wrapper that Go generates to restore
// the registers that its own code relies on.
func runService(serve func()) { serve() } //nolint:unused // see above
