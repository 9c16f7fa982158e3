package vm

import (
	"errors"
	"fmt"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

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
