package intrinsics_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/intrinsics"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

const object = "Ljava/lang/Object;"

func (r *routine) mirror(name string) uint64 {
	mirror, class := r.NewObject("java/lang/Class"), r.Class(name)
	*machinetest.Field[abi.Offset](r.Machine, mirror, r.Class("java/lang/Class").Injected) = class.Self
	*region.At[abi.Ref](r.Space, class.Mirror) = mirror
	return word(mirror)
}

func TestClassQueries(t *testing.T) {
	repeat(t, "java/lang/Object.getClass()Ljava/lang/Class;", 1, func(r *routine) {
		r.expect(r.mirror("java/lang/Long"), word(r.NewObject("java/lang/Long")))
	})
	repeat(t, "java/lang/Class.isInstance("+object+")Z", 1, func(r *routine) {
		long := word(r.NewObject("java/lang/Long"))
		r.expect(1, r.mirror("java/lang/Comparable"), long)
		r.expect(0, r.mirror("J"), long)
		r.expect(0, r.mirror("java/lang/Object"), 0)
	})
	repeat(t, "java/lang/Class.isAssignableFrom(Ljava/lang/Class;)Z", 1, func(r *routine) {
		names := []string{"I", "J", "[I", "java/lang/Object", "java/lang/Cloneable", "java/util/List", "java/util/Collection"}
		for _, super := range names {
			for _, sub := range names {
				r.expect(map[bool]uint64{true: 1}[r.Class(sub).IsSubtypeOf(r.Class(super))], r.mirror(super), r.mirror(sub))
			}
			r.expectDone(false, r.mirror(super), 0)
		}
	})
}

func TestIdentityHash(t *testing.T) {
	repeat(t, "java/lang/System.identityHashCode("+object+")I", 1, func(r *routine) {
		seen := map[uint64]bool{0: true}
		for range 100 {
			o := word(r.NewObject("java/lang/Object"))
			hash, _ := r.call(o)
			if r.expect(hash, o); seen[hash] || hash > abi.HashMask {
				t.Fatalf("hash %#x is repeated or negative", hash)
			}
			seen[hash] = true
		}
		r.expect(0, 0)
	})
}

func TestClone(t *testing.T) {
	repeat(t, "java/lang/Object.clone()"+object, 200, func(r *routine) {
		want := random[uint16](r, r.size())
		array := machinetest.NewArray(r.Machine, "[C", want)
		*machinetest.Field[uint32](r.Machine, array, abi.HeaderHash) = 1
		r.FillBuffer(0)
		r.expectDone(false, word(array))
		r.FillBuffer(2 << 10)
		got, _ := r.call(word(array))
		if *machinetest.Field[uint64](r.Machine, abi.Ref(got), 0) != uint64(r.Class("[C").Self) || !slices.Equal(machinetest.Elements[uint16](r.Machine, abi.Ref(got)), want) {
			t.Fatalf("wrong copy of %d chars", len(want))
		}
		list, size := r.NewObject("java/util/ArrayList"), r.Class("java/util/ArrayList").FieldNamed("size").Offset
		*machinetest.Field[int32](r.Machine, list, size) = 5
		if got, _ = r.call(word(list)); got == word(list) || *machinetest.Field[int32](r.Machine, abi.Ref(got), size) != 5 {
			t.Fatal("wrong copy of an instance")
		}
		r.expectDone(false, word(r.NewObject("java/lang/Long")))
	})
}

func TestReflectiveAllocation(t *testing.T) {
	repeat(t, "java/lang/reflect/Array.newArray(Ljava/lang/Class;I)"+object, 1, func(r *routine) {
		r.FillBuffer(1 << 10)
		r.expectDone(false, r.mirror("java/lang/Long"), 3)
		class := r.Class("[Ljava/lang/Long;")
		r.expectDone(false, r.mirror("java/lang/Long"), word(-1))
		got, _ := r.call(r.mirror("java/lang/Long"), 3)
		if *machinetest.Field[abi.Offset](r.Machine, abi.Ref(got), 0) != class.Self || len(machinetest.Elements[abi.Ref](r.Machine, abi.Ref(got))) != 3 {
			t.Error("wrong array")
		}
	})
	repeat(t, "jdk/internal/misc/Unsafe.allocateInstance(Ljava/lang/Class;)"+object, 1, func(r *routine) {
		r.FillBuffer(1 << 10)
		for _, name := range []string{"java/lang/Long", "java/lang/Number", "java/util/List", "java/lang/Class", "[I", "I"} {
			r.expectDone(false, 0, r.mirror(name))
			r.Class(name).SetStage(methodarea.Initialised)
			r.expectDone(name == "java/lang/Long", 0, r.mirror(name))
		}
	})
}

func TestNotifyNeedsTheLockAndNoWaiters(t *testing.T) {
	repeat(t, "java/lang/Object.notifyAll()V", 1, func(r *routine) {
		o := r.NewObject("java/lang/Object")
		r.expectDone(false, word(o))
		region.Absolute[abi.Lock](r.Block.LockTop).Object = o
		r.Block.LockTop += uintptr(abi.LockSize)
		r.expectDone(true, word(o))
		*machinetest.Field[uint32](r.Machine, o, 0) |= abi.HeaderWaiters
		r.expectDone(false, word(o))
	})
}

// extend returns the low bits of a word as the calling convention passes a value of a kind.
func extend(kind classfile.Kind, bits uint64) uint64 {
	switch kind {
	case classfile.Boolean:
		return bits & 1
	case classfile.Byte:
		return word(int32(int8(bits)))
	case classfile.Short:
		return word(int32(int16(bits)))
	}
	return bits & (1<<(8*kind.Size()) - 1)
}

// TestUnsafeAccess works out what each routine must do from its method's name and descriptor.
func TestUnsafeAccess(t *testing.T) {
	m := machinetest.New(t, 0)
	methods, tested := m.Class("jdk/internal/misc/Unsafe").Methods(), 0
	for i := range methods {
		method := &methods[i]
		params := slices.Collect(classfile.Params(method.Descriptor()))
		if !intrinsics.Exists(method, m.Assembler) || len(params) < 2 || len(params) > 4 {
			continue
		}
		tested++
		r, kind := newRoutine(t, m, method.String()), method.Result
		if len(params) > 2 {
			kind = classfile.KindOf(params[2])
		}
		for range 8 {
			checkAccess(r, method, kind)
		}
	}
	if tested < 100 {
		t.Errorf("only %d accessors have routines", tested)
	}
}

func checkAccess(r *routine, method *methodarea.Method, kind classfile.Kind) {
	r.Memory(abi.CardSize)
	old, value, mask := extend(kind, r.Uint64()), extend(kind, r.Uint64()), uint64(1)<<(8*kind.Size())-1
	array := machinetest.NewArray(r.Machine, "[J", []uint64{old | ^mask})
	args := []uint64{0, word(array), abi.ArrayData, value}
	if kind != classfile.Reference && r.IntN(2) == 0 {
		args[1], args[2] = 0, uint64(r.Address(array.Distance()+abi.ArrayData))
	}
	result, stored := old, value
	switch name := method.Name(); {
	case method.ArgWords == 3:
		stored = old
	case strings.HasPrefix(name, "getAndAdd"):
		stored += old
	case method.ArgWords == 5:
		matches := r.Uint64N(2)
		args = append(args[:3], old^matches^1, value)
		stored = [...]uint64{old, value}[matches]
		if method.Result != kind {
			result = matches
		}
	}
	got, done := r.call(args...)
	if memory := machinetest.Elements[uint64](r.Machine, array)[0]; !done || method.Result != classfile.Void && got != result || memory != stored|^mask {
		r.t.Fatalf("%v%x on %#x: got %#x, leaving %#x", method, args, old, got, memory)
	}
	if kind == classfile.Reference && stored != old && *r.Card(array.Distance() + abi.ArrayData) != abi.CardDirty {
		r.t.Fatalf("%v left the card clean", method)
	}
}

func TestCopyMemory(t *testing.T) {
	repeat(t, "jdk/internal/misc/Unsafe.copyMemory0("+object+"J"+object+"JJ)V", 100, func(r *routine) {
		want := random[byte](r, r.size())
		src, dst := machinetest.NewArray(r.Machine, "[B", want), r.Memory(uint64(len(want)))
		r.expectDone(true, 0, word(src), abi.ArrayData, 0, uint64(r.Address(dst)), word(len(want)))
		if !slices.Equal(region.Slice[byte](r.Space, dst, len(want)), want) {
			t.Fatalf("wrong copy of %d bytes", len(want))
		}
	})
}

func TestSetMemory(t *testing.T) {
	repeat(t, "jdk/internal/misc/Unsafe.setMemory0(Ljava/lang/Object;JJB)V", 300, func(r *routine) {
		want, value := random[int8](r, r.size()), int8(r.Int32())
		array := machinetest.NewArray(r.Machine, "[B", want)
		if first, count, ok := r.span(len(want)); ok {
			r.expectDone(true, 0, word(array), uint64(abi.ArrayData+first), word(count), word(int32(value)))
			copy(want[first:], slices.Repeat([]int8{value}, count))
		}
		if !slices.Equal(machinetest.Elements[int8](r.Machine, array), want) {
			t.Fatalf("wrong fill of %d bytes", len(want))
		}
	})
}
