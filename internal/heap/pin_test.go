package heap

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
)

// Arrays of every age are pinned for a few collections, and their places are written to as C code would.
func TestCollectionsSparePinnedPlaces(t *testing.T) {
	for name, cfg := range map[string]Config{
		"serial":     {Max: 64 * mb, Workers: 1},
		"small eden": {Max: 64 * mb, Workers: 3, Young: 512 * kb},
		"stress":     {Max: 64 * mb, Workers: 2, Stress: 700},
	} {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				cfg.Verify = true
				vm := newTestVM(t, cfg)
				vm.checksAlone = 0
				pinAndCollect(t, newMutator(vm, seed))
			})
		}
	}
}

func pinAndCollect(t *testing.T, m *mutator) {
	const arrays, rounds = 8, 60
	first := len(m.stack)
	m.stack = append(m.stack, make([]Ref, arrays)...)
	var places [arrays]Place
	contents := func(p Place) []byte { return m.Heap.bytes(p.Start+abi.ArrayData, p.Size-abi.ArrayData) }
	stayed, moved := 0, 0
	for round := range rounds {
		for range 500 {
			m.step()
		}
		for i, p := range places {
			switch array := m.stack[first+i]; {
			case array == 0 || m.random.IntN(5) == 0:
				m.stack[first+i], places[i] = m.new(m.bytes, m.random.IntN(3000)), Place{}
			case p.Size == 0 && m.random.IntN(3) == 0:
				places[i] = Place{array.Distance(), m.SizeOf(array)}
			}
			if p.Size == 0 && places[i].Size == 0 && m.random.IntN(4) == 0 {
				places[i] = Place{m.stack[first+i].Distance(), m.SizeOf(m.stack[first+i])}
			}
			m.places = slices.DeleteFunc(slices.Clone(places[:]), func(p Place) bool { return p.Size == 0 })
		}
		for _, p := range m.places {
			for i := range contents(p) {
				contents(p)[i] = byte(round + 1)
			}
		}
		for range 2 {
			m.Collect(Request{Full: m.random.IntN(4) == 0, Pinned: m.places})
			for range 300 {
				m.step()
			}
		}
		for i, p := range places {
			switch isInPlace := m.stack[first+i].Distance() == p.Start; {
			case p.Size == 0:
			case slices.ContainsFunc(contents(p), func(b byte) bool { return b != byte(round+1) }):
				t.Fatalf("round %d: the place %#x was written to", round, p.Start)
			case m.old.contains(p.Start) && !isInPlace:
				t.Fatalf("round %d: the old array at %#x moved", round, p.Start)
			case isInPlace:
				stayed++
			default:
				moved++
			}
		}
		m.compare()
	}
	if stayed == 0 || moved == 0 {
		t.Errorf("%d pinned arrays stayed and %d moved, so the test misses a case", stayed, moved)
	}
}
