package sorting

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPartitionSeparatesAndKeepsTheValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		values, spread := make([]int64, 1+random.IntN(40)), 1+random.Int64N(50)
		for i := range values {
			values[i] = random.Int64N(spread) - 9
		}
		first, second := random.Int32N(int32(len(values))), random.Int32N(int32(len(values)))
		if values[first] >= values[second] {
			second = first
		}
		lesser, greater, original := values[first], values[second], slices.Clone(values)
		lower, upper := partition(values, first, second)
		ok := values[lower] == lesser && (first == second || values[upper] == greater)
		for i, value := range values {
			switch at := int32(i); {
			case at < lower:
				ok = ok && value < lesser
			case at < upper || at == upper && first != second:
				ok = ok && lesser <= value && value <= greater
			default:
				ok = ok && value > greater
			}
		}
		if !ok || !slices.Equal(slices.Sorted(slices.Values(values)), slices.Sorted(slices.Values(original))) {
			t.Fatalf("%v around %d and %d gave %v, %d and %d", original, first, second, values, lower, upper)
		}
	}
}
