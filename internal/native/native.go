// Package native describes how Go functions become the class library's native methods.
//
// A native is a plain function under one or more directives that give its JVM name:
//
//	//java:native java/io/FileInputStream.readBytes([BII)I
//	func readBytes(t *vm.Thread, this, b heap.Ref, off, n int32) (int32, error)
//
// Static methods use //java:static. The Java types Z, B, C, S, I, J, F and D are bool,
// int8, uint16, int16, int32, int64, float32 and float64, and every reference is a
// heap.Ref. The thread and the error are optional. A function that takes no Java
// parameters, not even the receiver, may serve any method with its result type.
//
// A method that Cortado leaves out is listed, anywhere in the package, with the reason
// that its UnsupportedOperationException gives:
//
//	//java:unsupported java/lang/Example.run()V it needs a debugger agent
//
// The tool in the gen directory checks the types and writes a package's Lookup and
// Declarations functions. Each package of natives runs it with go generate.
package native

// Declaration is what one directive says.
type Declaration struct {
	Name   string // class.method(descriptor)
	Static bool   // meaningless if the method is unsupported
	// Unsupported is the reason why the method only throws, or empty.
	Unsupported string
}

// BoolWord returns a boolean as generated code passes it.
func BoolWord(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
