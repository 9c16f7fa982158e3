package registry

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestATableReusesNumbersAndKeepsItsObjects(t *testing.T) {
	var r Table[int]
	random, want, most := rand.New(rand.NewPCG(1, 2)), map[uint32]*int{}, 0
	for range 2000 {
		if random.IntN(5) < 2 && len(want) > 0 {
			number := slices.Sorted(maps.Keys(want))[random.IntN(len(want))]
			r.Remove(number)
			delete(want, number)
			continue
		}
		value := new(int)
		number := r.Add(value)
		if most = max(most, len(want)+1); number == 0 || int(number) > most || want[number] != nil {
			t.Fatalf("got number %d, with at most %d in use", number, most)
		}
		want[number] = value
	}
	for number, value := range want {
		if r.At(number) != value {
			t.Fatalf("number %d names another object", number)
		}
	}
	if count := len(slices.Collect(r.All)); count != len(want) {
		t.Errorf("%d objects, want %d", count, len(want))
	}
}
