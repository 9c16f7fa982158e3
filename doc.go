// Package cortado is a Java virtual machine in pure Go. It makes a Java library an import:
// there is no cgo and no other process, and any number of VMs can share a program.
//
//	vm, err := cortado.New(ctx, cortado.Config{ClassPath: []string{"app.jar"}})
//	defer vm.Close()
//	list, err := vm.New(ctx, "java.util.ArrayList", []string{"pear", "fig"})
//	_, err = list.Call(ctx, "sort", func(a, b string) int { return len(a) - len(b) })
//	words, err := cortado.As[[]string](list)
//
// [New] starts a VM on the class library of an installed JDK 25, or on one embedded in the
// program: see [Config]. [VM.Call], [VM.New] and [Value.Call] take Go values and return a
// [Value], which [As] converts. [Func] makes a typed func of a method, for the fastest calls.
// Java calls Go through funcs and values passed for interfaces, and through [VM.Bind].
// [VM.Main] runs a program, and [Run] does what the java command does.
//
// A Java exception is an [*Exception], and System.exit an [*ExitError] that ends only its VM.
// Any goroutine may call, and a cancelled context ends a call even in an endless loop.
//
// VMs are isolated from each other's mistakes, but a VM is not a sandbox: Java code can do
// whatever the process can. Do not run hostile code in one.
//
// docs/embedding.md is the guide.
package cortado
