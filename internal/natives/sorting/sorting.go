// Package sorting partitions arrays for the library's quicksort, without the branches on
// elements that a processor cannot predict. The library checks the bounds, chooses the pivots,
// and sets aside NaNs and negative zeros.
package sorting

import (
	"cmp"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

//java:static java/util/DualPivotQuicksort.partition(Ljava/lang/Class;Ljava/lang/Object;JIIIILjava/util/DualPivotQuicksort$PartitionOperation;)[I
func partitionArray(t *vm.Thread, _, array heap.Ref, _ int64, low, high, first, second int32, _ heap.Ref) (heap.Ref, error) {
	var lower, upper int32
	switch first, second = first-low, second-low; t.ClassOf(array).ComponentType().Kind {
	case classfile.Int:
		lower, upper = partition(vm.Elements[int32](t, array)[low:high], first, second)
	case classfile.Long:
		lower, upper = partition(vm.Elements[int64](t, array)[low:high], first, second)
	case classfile.Float:
		lower, upper = partition(vm.Elements[float32](t, array)[low:high], first, second)
	default:
		lower, upper = partition(vm.Elements[float64](t, array)[low:high], first, second)
	}
	return vm.NewArrayOf(t, []int32{low + lower, low + upper})
}

// partition splits values around those at two places. If the places differ, the first has the lesser
// pivot, and it returns where the pivots end up. Otherwise it returns the range that equals the pivot.
func partition[T cmp.Ordered](values []T, first, second int32) (lower, upper int32) {
	if first == second {
		pivot := values[first]
		lower = gatherBelow(values, pivot)
		return lower, lower + gatherUpTo(values[lower:], pivot)
	}
	last := int32(len(values) - 1)
	values[0], values[first] = values[first], values[0]
	if second == 0 {
		second = first
	}
	values[last], values[second] = values[second], values[last]
	upper = 1 + gatherUpTo(values[1:last], values[last])
	lower = gatherBelow(values[1:upper], values[0])
	values[0], values[lower] = values[lower], values[0]
	values[last], values[upper] = values[upper], values[last]
	return lower, upper
}

// gatherBelow moves the values that are less than a pivot to the front, and counts them.
func gatherBelow[T cmp.Ordered](values []T, pivot T) int32 {
	count := 0
	for i, value := range values {
		values[i], values[count] = values[count], value
		count += oneIf(value < pivot)
	}
	return int32(count)
}

// gatherUpTo is gatherBelow, but takes the values that equal the pivot too.
func gatherUpTo[T cmp.Ordered](values []T, pivot T) int32 {
	count := 0
	for i, value := range values {
		values[i], values[count] = values[count], value
		count += oneIf(value <= pivot)
	}
	return int32(count)
}

// oneIf compiles to no branch.
func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
