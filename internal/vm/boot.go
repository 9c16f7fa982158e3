package vm

import (
	"errors"
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// known is what the VM has looked up, by name, in the class library.
type known struct {
	object, class, string, thread, byteArray *Class
	outOfMemoryError, stackOverflowError     *Class
	arrayInterfaces                          []*Class
	primitives                               ['Z' + 1]*Class // by kind
	loadClass, addClass, threadExit          *Method

	threadNumber, threadHolder, threadInterrupted, holderStatus uint32
	mirror                                                      struct{ modifiers, primitive, loader, module, domain, classData, component uint32 }
	references                                                  heap.ReferenceLayout

	mainGroup, sharedOutOfMemory Global

	withoutMirror []*Class
	canThrow      bool
}

// PrimitiveClass returns the class of a primitive type or void, and nil for 'L'.
func (vm *VM) PrimitiveClass(kind classfile.Kind) *Class { return vm.known.primitives[kind] }

// ObjectClass returns java.lang.Object.
func (vm *VM) ObjectClass() *Class { return vm.known.object }

// ClassClass returns java.lang.Class.
func (vm *VM) ClassClass() *Class { return vm.known.class }

// StringClass returns java.lang.String.
func (vm *VM) StringClass() *Class { return vm.known.string }

// noteLibraryClass looks up what the VM needs in a class, as soon as that is loaded.
func (vm *VM) noteLibraryClass(c *Class) {
	if !c.Trusted {
		return
	}
	k := &vm.known
	offset := func(field string) uint32 { return c.LibraryField(field).Offset }
	switch c.Name() {
	case "java/lang/Object":
		k.object = c
		*region.At[abi.Offset](vm.space, uint32(abi.StaticsAnchor)) = c.Self
	case "java/lang/Class":
		vm.library.MirrorClass = int32(c.Injected)
		m := &k.mirror
		m.modifiers, m.primitive, m.loader, m.module = offset("modifiers"), offset("primitive"), offset("classLoader"), offset("module")
		m.domain, m.classData, m.component = offset("protectionDomain"), offset("classData"), offset("componentType")
	case "java/lang/String":
		k.string, vm.strings.Layout = c, javastring.Layout{Class: c.Self, Value: offset("value"), Coder: offset("coder")}
	case "java/lang/Thread":
		k.thread, k.threadNumber, k.threadHolder, k.threadInterrupted = c, offset("eetop"), offset("holder"), offset("interrupted")
		k.threadExit = c.DeclaredMethod(methodarea.Sign("exit", "()V"))
	case "java/lang/Thread$FieldHolder":
		k.holderStatus = offset("threadStatus")
	case "java/lang/ClassLoader":
		k.loadClass = c.DeclaredMethod(methodarea.Sign("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"))
		k.addClass = c.DeclaredMethod(methodarea.Sign("addClass", "(Ljava/lang/Class;)V"))
	case "java/lang/ref/Reference":
		k.references.Referent, k.references.Next, k.references.Discovered = offset("referent"), offset("next"), offset("discovered")
	case "java/lang/ref/SoftReference":
		k.references.Timestamp, k.references.Clock = offset("timestamp"), abi.Offset(offset("clock"))
		vm.heap.SetReferenceLayout(k.references)
	case "java/lang/invoke/MemberName":
		vm.library.MemberTarget = int32(c.Injected)
	case "java/lang/invoke/MethodHandle":
		vm.library.HandleForm = int32(offset("form"))
	case "java/lang/invoke/LambdaForm":
		vm.library.FormEntry = int32(offset("vmentry"))
	case OutOfMemoryError:
		k.outOfMemoryError = c
	case StackOverflowError:
		k.stackOverflowError = c
	}
}

// boot starts the class library, as JVMS 5.2 leaves to each VM.
func (t *Thread) boot() error {
	defer t.resumeHashing(t.hashApart("boot", 0))
	for _, step := range []func() error{t.vm.saved.RestoreStart, t.loadCore, t.startMainThread, t.prepareErrors, t.startLibrary} {
		if err := step(); err != nil {
			return err
		}
	}
	if t.vm.saved.LacksBootLayer() {
		t.StopTheWorld(func() { t.vm.saved.Save(true) })
	}
	return nil
}

func (t *Thread) eachBootClass(use func(*Class) error, names ...string) error {
	for _, name := range names {
		c, err := t.BootClass(name)
		if err == nil && use != nil {
			err = use(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loadCore makes the classes without which no object and no code can be made.
func (t *Thread) loadCore() error {
	k := &t.vm.known
	if err := t.eachBootClass(nil, "java/lang/Object", "java/lang/String", "java/lang/Class"); err != nil {
		return err
	}
	k.class = t.vm.FindLoaded(t.vm.loaders.boot, "java/lang/Class")
	for _, c := range k.withoutMirror {
		if err := t.makeMirror(c, t.Hold(0), t.Hold(0)); err != nil {
			return err
		}
	}
	if err := t.eachBootClass(func(c *Class) error {
		k.arrayInterfaces = append(k.arrayInterfaces, c)
		return nil
	}, "java/lang/Cloneable", "java/io/Serializable"); err != nil {
		return err
	}
	if err := t.definePrimitives(); err != nil {
		return err
	}
	return t.eachBootClass(nil, "java/lang/Thread", "java/lang/Thread$FieldHolder", "java/lang/ClassLoader",
		"java/lang/ref/SoftReference", OutOfMemoryError, StackOverflowError,
		"java/lang/invoke/MethodHandle", "java/lang/invoke/LambdaForm", "java/lang/invoke/MemberName")
}

func (t *Thread) definePrimitives() error {
	k, u := &t.vm.known, t.vm.loaders.boot.unit
	for _, kind := range []classfile.Kind("ZCFDBSIJV") {
		if k.primitives[kind] != nil {
			continue
		}
		c, err := t.vm.primitiveStructure(kind)
		if err == nil {
			err = t.activateFileless(c, u, k.object.State().Module)
		}
		if err != nil {
			return err
		}
		k.primitives[kind] = c
	}
	const firstArrayType = 4 // JVMS 6.5, newarray
	for code := firstArrayType; code < len(t.vm.library.PrimitiveArrays); code++ {
		array, err := t.ArrayOf(k.primitives[classfile.NewArrayKind(code)])
		if err != nil {
			return err
		}
		t.vm.library.PrimitiveArrays[code] = array.Self
	}
	k.byteArray = k.primitives['B'].ArrayType()
	return nil
}

func (t *Thread) startMainThread() error {
	if err := t.eachBootClass(t.Initialise, "java/lang/String", "java/lang/System", "java/lang/Class"); err != nil {
		return err
	}
	constants, err := t.InitialisedBootClass("jdk/internal/misc/UnsafeConstants")
	if err != nil {
		return err
	}
	SetStatic(t, constants, "ADDRESS_SIZE0", int32(wordSize))
	SetStatic(t, constants, "PAGE_SIZE", int32(region.PageSize))
	SetStatic(t, constants, "UNALIGNED_ACCESS", true)

	system, err := t.Construct("java/lang/ThreadGroup", "()V")
	if err != nil {
		return err
	}
	parent := t.Hold(system)
	name, err := t.InternName("main")
	if err != nil {
		return err
	}
	const maxPriority = 10
	group, err := t.Construct("java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V",
		Object(parent.Ref()), Object(name), Int(maxPriority), Bool(false))
	if err != nil {
		return err
	}
	if t.vm.known.mainGroup, err = t.NewGlobal(group); err != nil {
		return err
	}
	return t.makeThreadObject(t.vm.MainGroup, "main")
}

// prepareErrors readies the errors that must be thrown when nothing more can run.
func (t *Thread) prepareErrors() error {
	k := &t.vm.known
	if err := t.Initialise(k.stackOverflowError); err != nil {
		return err
	}
	object, err := t.New(k.outOfMemoryError)
	if err != nil {
		return err
	}
	if k.sharedOutOfMemory, err = t.NewGlobal(object); err != nil {
		return err
	}
	message, err := t.InternName("Java heap space")
	if err != nil {
		return err
	}
	Set(t, k.sharedOutOfMemory.Ref(), "detailMessage", message)
	k.canThrow = true
	return nil
}

// ErrBootLayer reports that the module system refused to start, and has printed why.
var ErrBootLayer = errors.New("the boot layer could not be created")

func (t *Thread) startLibrary() error {
	// Method must come before anything asks for the access that it registers.
	if err := t.eachBootClass(t.Initialise, "java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"); err != nil {
		return err
	}
	if _, err := t.CallStatic("java/lang/System", "initPhase1", "()V"); err != nil {
		return err
	}
	// These initialise each other, and only this order of entry works.
	if err := t.eachBootClass(t.Initialise, "java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"); err != nil {
		return err
	}
	var status Value
	var err error
	startModules := func() {
		status, err = t.CallStatic("java/lang/System", "initPhase2", "(ZZ)I", Bool(false), Bool(false))
	}
	if t.vm.saved.LacksModules() {
		t.vm.saved.OnlyOnce(startModules)
	} else {
		startModules()
	}
	if err != nil {
		return err
	}
	if status.Int() != 0 {
		return ErrBootLayer
	}
	t.vm.modules.Started.Store(true)
	if err := t.archiveLibraryObjects(); err != nil {
		return err
	}
	_, err = t.CallStatic("java/lang/System", "initPhase3", "()V")
	return err
}

// BootError is a failure to start the class library.
type BootError struct{ Cause error }

func (e *BootError) Error() string {
	return fmt.Sprintf("Error occurred during initialization of VM\n%v", e.Cause)
}

func (e *BootError) Unwrap() error { return e.Cause }

func (t *Thread) describeBootFailure(err error) error {
	if errors.Is(err, ErrHalted) || errors.Is(err, ErrBootLayer) {
		return err
	}
	return &BootError{t.Describe(err)}
}
