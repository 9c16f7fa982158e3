package intrinsics_test

import (
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/compiler/machinetest"
)

func testSort[T int32 | int64 | float32 | float64](t *testing.T, class string) {
	const name = "java/util/DualPivotQuicksort.sort(Ljava/lang/Class;Ljava/lang/Object;JIILjava/util/DualPivotQuicksort$SortOperation;)V"
	repeat(t, name, 400, func(r *routine) {
		values, shift := make([]T, r.size()), r.IntN(64)
		for i := range values {
			values[i] = T(int64(r.Uint64()) >> shift)
		}
		array := machinetest.NewArray(r.Machine, class, values)
		first, count, ok := r.span(len(values))
		ok = ok && count <= 256
		if r.expectDone(ok, 0, word(array), 16, word(first), word(first+count), 0); ok {
			slices.Sort(values[first : first+count])
		}
		if !slices.Equal(machinetest.Elements[T](r.Machine, array), values) {
			t.Fatalf("%s of %d: %d from %d are sorted wrongly", class, len(values), count, first)
		}
	})
}

func TestSortOfShortRanges(t *testing.T) {
	testSort[int32](t, "[I")
	testSort[int64](t, "[J")
	testSort[float32](t, "[F")
	testSort[float64](t, "[D")
}
