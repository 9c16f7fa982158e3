package linker

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

// The class library's linker takes structs apart and chooses the place of each word. The VM only
// moves words. Its code for that depends on nothing but those places, so it is shared and kept.

//java:static jdk/internal/vm/ForeignLinkerSupport.isSupported0()Z
func hasForeignLinker() bool { return true }

// registerNatives has nothing to do: natives are found by name.
//
//java:static jdk/internal/foreign/abi/NativeEntryPoint.registerNatives()V
//java:static jdk/internal/foreign/abi/UpcallLinker.registerNatives()V
//java:static jdk/internal/foreign/abi/UpcallStubs.registerNatives()V
func registerNatives() {}

// placeOf reads a VMStorage. The constants are those of X86_64Architecture and StubLocations.
func placeOf(t *vm.Thread, storage heap.Ref) glue.Place {
	const integer, vector, stack = 0, 1, 3
	if storage == 0 {
		return glue.Place{Role: glue.HeapOffset}
	}
	switch index := vm.Get[int32](t, storage, "indexOrOffset"); vm.Get[int8](t, storage, "type") {
	case integer:
		return glue.Place{Register: asm.Reg(index)}
	case vector:
		return glue.Place{Register: asm.FirstVector + asm.Reg(index)}
	case stack:
		return glue.Place{Role: glue.OnStack, Offset: index}
	default:
		return glue.Place{Role: [...]glue.Role{glue.Target, glue.ReturnBuffer, glue.CapturedState}[index]}
	}
}

// signatureOf reads a MethodType, and the arrays of VMStorage for its parameters and its result.
func signatureOf(t *vm.Thread, methodType, parameters, results heap.Ref, buffered bool) glue.Signature {
	s := glue.Signature{Result: t.MirroredClass(vm.Get[heap.Ref](t, methodType, "rtype")).Kind}
	for i, mirror := range vm.Elements[heap.Ref](t, vm.Get[heap.Ref](t, methodType, "ptypes")) {
		s.Parameters = append(s.Parameters, glue.Parameter{Kind: t.MirroredClass(mirror).Kind, Place: placeOf(t, t.Element(parameters, i))})
	}
	for i := 0; buffered && i < t.Length(results); i++ {
		s.Returned = append(s.Returned, placeOf(t, t.Element(results, i)).Register)
	}
	return s
}

//java:static jdk/internal/foreign/abi/NativeEntryPoint.makeDowncallStub(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J
func makeDowncallStub(t *vm.Thread, methodType, _, parameters, results heap.Ref, buffered bool, _ int32, needsTransition bool) (int64, error) {
	s := signatureOf(t, methodType, parameters, results, buffered)
	s.Critical = !needsTransition
	entryPoint, err := t.BootClass("jdk/internal/foreign/abi/NativeEntryPoint")
	if err != nil {
		return 0, err
	}
	if offset := entryPoint.FieldNamed("downcallStubAddress").Offset; offset != abi.DowncallCells {
		return 0, fmt.Errorf("NativeEntryPoint has its stub at offset %d, where compiled code does not look", offset)
	}
	l, err := linkerOf(t)
	if err != nil {
		return 0, err
	}
	cells, err := l.downcall(s)
	return int64(cells), err
}

// downcall returns the cells of code with a signature.
func (l *linker) downcall(s glue.Signature) (cells abi.Offset, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := s.Key()
	if cells = l.downcalls[key]; cells != 0 {
		return cells, nil
	}
	blob, err := l.install(l.generator.Downcall(s))
	if err != nil {
		return 0, err
	}
	cells, err = l.vm.NewCells(blob.Entry())
	l.downcalls[key] = cells
	return cells, err
}

//java:static jdk/internal/foreign/abi/NativeEntryPoint.freeDowncallStub0(J)Z
func freeDowncallStub() bool { return true }

// upcallTable has the code of upcalls by signature, and their method handles by entry.
type upcallTable struct {
	shared  map[string]*code.Blob
	handles map[uintptr]vm.Global
}

//java:static jdk/internal/foreign/abi/UpcallLinker.makeUpcallStub(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J
func makeUpcallStub(t *vm.Thread, handle, _, registers heap.Ref, buffered bool, _ int64) (int64, error) {
	held := t.Hold(handle)
	s := signatureOf(t, vm.Get[heap.Ref](t, handle, "type"),
		vm.Get[heap.Ref](t, registers, "argRegs"), vm.Get[heap.Ref](t, registers, "retRegs"), buffered)
	l, err := linkerOf(t)
	if err != nil {
		return 0, err
	}
	global, err := t.NewGlobal(held.Ref())
	if err != nil {
		return 0, err
	}
	entry, err := l.upcall(s, global)
	if err != nil {
		t.FreeGlobal(global)
	}
	return int64(entry), err
}

func (l *linker) upcall(s glue.Signature, handle vm.Global) (uintptr, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := s.Key()
	if l.upcalls.shared[key] == nil {
		blob, err := l.install(l.generator.Upcall(s))
		if err != nil {
			return 0, err
		}
		l.upcalls.shared[key] = blob
	}
	blob, err := l.install(l.generator.UpcallEntry(handle.Root(), l.upcalls.shared[key]))
	if err != nil {
		return 0, err
	}
	l.upcalls.handles[blob.Entry()] = handle
	return blob.Entry(), nil
}

//java:static jdk/internal/foreign/abi/UpcallStubs.freeUpcallStub0(J)Z
func freeUpcallStub(t *vm.Thread, address int64) (bool, error) {
	l, err := linkerOf(t)
	if err != nil {
		return false, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := uintptr(address)
	handle, found := l.upcalls.handles[entry]
	if found {
		delete(l.upcalls.handles, entry)
		t.FreeGlobal(handle)
		l.vm.Code().Free(l.vm.Code().Find(entry))
	}
	return found, nil
}
