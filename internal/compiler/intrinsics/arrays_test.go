package intrinsics_test

import (
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
)

const arraycopy = "java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V"

func testCopy[T integer](t *testing.T, class string) {
	repeat(t, arraycopy, 1500, func(r *routine) {
		n := r.size()
		from, to := random[T](r, n), random[T](r, n)
		src, dst := machinetest.NewArray(r.Machine, class, from), machinetest.NewArray(r.Machine, class, to)
		if r.IntN(2) == 0 {
			to, dst = from, src
		}
		srcPos, count, ok := r.span(n)
		dstPos := r.IntN(max(n-count, 0) + 1)
		r.expectDone(ok, word(src), word(srcPos), word(dst), word(dstPos), word(count))
		if ok {
			copy(to[dstPos:], from[srcPos:srcPos+count])
		}
		if !slices.Equal(machinetest.Elements[T](r.Machine, dst), to) {
			t.Fatalf("%s of %d: wrong copy of %d from %d to %d", class, n, count, srcPos, dstPos)
		}
	})
}

func TestArraycopyOfPrimitives(t *testing.T) {
	testCopy[byte](t, "[B")
	testCopy[uint16](t, "[C")
	testCopy[uint64](t, "[J")
}

func TestArraycopyOfReferences(t *testing.T) {
	repeat(t, arraycopy, 300, func(r *routine) {
		classes := [...]string{"[Ljava/lang/Object;", "[Ljava/lang/CharSequence;"}
		text, srcClass, dstClass := r.NewObject("java/lang/String"), r.IntN(2), r.IntN(2)
		from := make([]abi.Ref, 1+r.size())
		for i := range from {
			from[i] = text * abi.Ref(r.IntN(2))
		}
		misfit := srcClass < dstClass && r.IntN(3) == 0
		if misfit {
			from[r.IntN(len(from))] = r.NewObject("java/lang/Object")
		}
		src := machinetest.NewArray(r.Machine, classes[srcClass], from)
		dst := machinetest.NewArray(r.Machine, classes[dstClass], make([]abi.Ref, len(from)+3))
		r.expectDone(!misfit, word(src), 0, word(dst), 3, word(len(from)))
		for i, want := range from {
			slot := dst.Distance() + abi.ArrayData + uint64(3+i)*abi.RefSize
			if !misfit && (machinetest.Elements[abi.Ref](r.Machine, dst)[3+i] != want || *r.Card(slot) != abi.CardDirty) {
				t.Fatalf("element %d of %d is wrong, or its card is clean", i, len(from))
			}
		}
		ints := machinetest.NewArray(r.Machine, "[I", []int32{1})
		for _, pair := range [][2]abi.Ref{{src, ints}, {ints, dst}, {0, dst}, {src, 0}, {text, text}} {
			r.expectDone(false, word(pair[0]), 0, word(pair[1]), 0, 0)
		}
	})
}

func testFill[T integer](t *testing.T, kind string) {
	repeat(t, "java/util/Arrays.fill(["+kind+"II"+kind+")V", 1000, func(r *routine) {
		want, value := random[T](r, r.size()), T(r.Uint64())
		array := machinetest.NewArray(r.Machine, "["+kind, want)
		first, count, ok := r.span(len(want))
		r.expectDone(ok, word(array), word(first), word(first+count), uint64(value))
		for i := 0; ok && i < count; i++ {
			want[first+i] = value
		}
		if !slices.Equal(machinetest.Elements[T](r.Machine, array), want) {
			t.Fatalf("wrong fill of %d from %d in [%s", count, first, kind)
		}
	})
	repeat(t, "java/util/Arrays.fill(["+kind+kind+")V", 20, func(r *routine) {
		array := machinetest.NewArray(r.Machine, "["+kind, make([]T, r.size()))
		r.expectDone(true, word(array), 7)
		if got := machinetest.Elements[T](r.Machine, array); !slices.Equal(got, slices.Repeat([]T{7}, len(got))) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestFill(t *testing.T) {
	testFill[byte](t, "B")
	testFill[uint16](t, "C")
	testFill[int32](t, "F")
	testFill[uint64](t, "J")
}

func TestVectorizedMismatch(t *testing.T) {
	const name = "jdk/internal/util/ArraysSupport.vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I"
	repeat(t, name, 3000, func(r *routine) {
		shift, count := r.IntN(4), r.size()
		data := random[byte](r, count<<shift+40)
		a := machinetest.NewArray(r.Machine, "[B", data)
		differs := r.IntN(len(data))
		data[differs] ^= 1 << r.IntN(8)
		b := machinetest.NewArray(r.Machine, "[B", data)
		offset := uint64(abi.ArrayData)
		if r.IntN(2) == 0 {
			b, offset = 0, uint64(r.Address(b.Distance()+abi.ArrayData))
		}
		result, done := r.call(word(a), abi.ArrayData, word(b), offset, word(count), word(shift))
		got, want := int(int32(result)), differs>>shift
		if unchecked := ^got; !done || got >= 0 && (got != want || got >= count) || got < 0 && (unchecked<<shift >= 8 || want < count-unchecked) {
			t.Fatalf("%d elements, shift %d, differing at %d: got %d", count, shift, want, got)
		}
	})
}

func testHash[T integer](t *testing.T, class string, typeCode uint64) {
	repeat(t, "jdk/internal/util/ArraysSupport.vectorizedHashCode(Ljava/lang/Object;IIII)I", 300, func(r *routine) {
		values, initial := random[T](r, 3+r.size()), r.Int32()
		want := initial
		for _, value := range values[2 : len(values)-1] {
			want = 31*want + int32(value)
		}
		r.expect(word(want), word(machinetest.NewArray(r.Machine, class, values)), 2, word(len(values)-3), word(initial), typeCode)
	})
}

func TestVectorizedHashCode(t *testing.T) {
	testHash[byte](t, "[B", 4)
	testHash[uint16](t, "[C", 5)
	testHash[int8](t, "[B", 8)
	testHash[int16](t, "[S", 9)
	testHash[int32](t, "[I", 10)
}
