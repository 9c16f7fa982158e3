package management

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// flag is one of HotSpot's options that has a meaning here. Libraries read them to learn the
// layout of objects and the limits of memory. None can be written.
type flag struct {
	name      string
	kind      classfile.Kind
	value     vm.Value
	shorthand string // the -X option that sets it, if any
}

func flagsOf(machine *vm.VM) []flag {
	options, stats := machine.Options(), machine.Heap().Stats()
	boolean := func(name string, on bool) flag { return flag{name, 'Z', vm.Bool(on), ""} }
	number := func(name string, n uint64, shorthand string) flag {
		return flag{name, 'J', vm.Long(int64(n)), shorthand}
	}
	direct, _ := options.Property("sun.nio.MaxDirectMemorySize")
	directBytes, _ := strconv.ParseUint(direct, 10, 64) // zero if it is not set
	return []flag{
		number("MaxHeapSize", stats.Max, "-Xmx"),
		number("InitialHeapSize", stats.Initial, "-Xms"),
		number("ThreadStackSize", options.StackSize>>10, "-Xss"),
		number("MaxMetaspaceSize", cmp.Or(options.MaxMetaspace, abi.MetaEnd), ""),
		number("MaxDirectMemorySize", directBytes, ""),
		number("ReservedCodeCacheSize", abi.CodeEnd-abi.CodeStart, ""),
		number("MaxJavaStackTraceDepth", vm.MaxTraceDepth, ""),
		number("ObjectAlignmentInBytes", abi.ObjectAlignment, ""),
		boolean("UseCompressedOops", true),
		boolean("UseCompressedClassPointers", true),
		boolean("UseCompactObjectHeaders", true),
		boolean("CompactStrings", true),
		boolean("TieredCompilation", !options.Optimiser.Off),
		boolean("UseSerialGC", true),
		boolean("UseParallelGC", false),
		boolean("UseG1GC", false),
		boolean("UseZGC", false),
		boolean("UseShenandoahGC", false),
		boolean("OmitStackTraceInFastThrow", false),
		boolean("HeapDumpOnOutOfMemoryError", options.Reports.HeapDumpOnOutOfMemory),
		boolean("ExitOnOutOfMemoryError", options.ExitOnOutOfMemory),
		boolean("DisableExplicitGC", options.DisableExplicitGC),
	}
}

// origin returns the constant of VMOption.Origin that says where the value came from.
func (f flag) origin(arguments []string) string {
	for _, argument := range arguments {
		name, _, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(argument, "-XX:"), "+-"), "=")
		if name == f.name || f.shorthand != "" && strings.HasPrefix(argument, f.shorthand) {
			return "VM_CREATION"
		}
	}
	return "DEFAULT"
}

func newFlag(t *vm.Thread, f flag) (heap.Ref, error) {
	origins, err := t.InitialisedBootClass("com/sun/management/VMOption$Origin")
	if err != nil {
		return 0, err
	}
	s := scope{t: t}
	name, boxed := s.text(f.name), s.hold(func() (heap.Ref, error) { return t.Box(f.kind, f.value) })
	return s.construct("com/sun/management/internal/Flag", "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V",
		value(name), value(boxed), vm.Bool(false), vm.Bool(false), vm.Object(vm.GetStatic[heap.Ref](t, origins, f.origin(t.VM().Options().Arguments))))
}

// initializeFlags has nothing to prepare.
//
//java:static com/sun/management/internal/Flag.initialize()V
func initializeFlags() {}

//java:static com/sun/management/internal/Flag.getInternalFlagCount()I
func getFlagCount(t *vm.Thread) int32 { return int32(len(flagsOf(t.VM()))) }

//java:static com/sun/management/internal/Flag.getAllFlagNames()[Ljava/lang/String;
func getFlagNames(t *vm.Thread) (heap.Ref, error) {
	return newArray(t, "java/lang/String", flagsOf(t.VM()), func(f flag) (heap.Ref, error) { return t.NewString(f.name) })
}

//java:static com/sun/management/internal/Flag.getFlags([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I
func getFlags(t *vm.Thread, names, results heap.Ref, count int32) (int32, error) {
	held, flags := t.Hold(results), flagsOf(t.VM())
	if names != 0 {
		wanted := t.GoStrings(names)
		flags = slices.DeleteFunc(flags, func(f flag) bool { return !slices.Contains(wanted, f.name) })
	}
	flags = flags[:min(len(flags), int(count))]
	for i, f := range flags {
		object, err := newFlag(t, f)
		if err != nil {
			return 0, err
		}
		t.SetElement(held.Ref(), i, object)
	}
	return int32(len(flags)), nil
}

//java:static com/sun/management/internal/Flag.setLongValue(Ljava/lang/String;J)V
//java:static com/sun/management/internal/Flag.setDoubleValue(Ljava/lang/String;D)V
//java:static com/sun/management/internal/Flag.setBooleanValue(Ljava/lang/String;Z)V
//java:static com/sun/management/internal/Flag.setStringValue(Ljava/lang/String;Ljava/lang/String;)V
func setFlag(t *vm.Thread) error {
	return t.Throw(vm.IllegalArgumentException, "This flag is not writeable.")
}
