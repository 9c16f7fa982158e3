package vm

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestARegistryReusesNumbersAndKeepsItsObjects(t *testing.T) {
	var r registry[int]
	random, want, most := rand.New(rand.NewPCG(1, 2)), map[uint32]*int{}, 0
	for range 2000 {
		if random.IntN(5) < 2 && len(want) > 0 {
			number := slices.Sorted(maps.Keys(want))[random.IntN(len(want))]
			r.remove(number)
			delete(want, number)
			continue
		}
		value := new(int)
		number := r.add(value)
		if most = max(most, len(want)+1); number == 0 || int(number) > most || want[number] != nil {
			t.Fatalf("got number %d, with at most %d in use", number, most)
		}
		want[number] = value
	}
	for number, value := range want {
		if r.at(number) != value {
			t.Fatalf("number %d names another object", number)
		}
	}
	if count := len(slices.Collect(r.all)); count != len(want) {
		t.Errorf("%d objects, want %d", count, len(want))
	}
}

func TestStacksAreApartAndComeFromFewMappings(t *testing.T) {
	var pool stackPool
	defer func() { _ = pool.close() }()
	var stacks []javaStack
	for i := range uint64(10_000) {
		asked := 100<<10 + i%3<<19
		s, err := pool.take(asked)
		if err != nil || s.size < asked {
			t.Fatalf("asked for %d bytes and got %d, %v", asked, s.size, err)
		}
		if i%4 == 0 {
			pool.give(s)
		} else {
			stacks = append(stacks, s)
		}
	}
	slices.SortFunc(stacks, func(a, b javaStack) int { return cmp.Compare(a.top(), b.top()) })
	for i, s := range stacks[1:] {
		if s.limit()-stackMargin <= stacks[i].top() {
			t.Fatalf("the stacks with tops %#x and %#x overlap", stacks[i].top(), s.top())
		}
	}
	if len(pool.chunks) > 50 {
		t.Errorf("%d mappings", len(pool.chunks))
	}
}

func TestReleasingStacksSparesTheirNeighbours(t *testing.T) {
	var pool stackPool
	defer func() { _ = pool.close() }()
	stacks := make([]javaStack, 500)
	for i := range stacks {
		var err error
		if stacks[i], err = pool.take(smallestStack); err != nil {
			t.Fatal(err)
		}
		stacks[i].block().SP = 1
	}
	for i, s := range stacks {
		if i%5 != 0 {
			pool.give(s)
		}
	}
	pool.releasing.Wait()
	warm := 0
	for i, s := range stacks {
		if i%5 != 0 {
			warm += int(s.block().SP)
		} else if s.block().SP != 1 {
			t.Fatalf("stack %d was cleared while in use", i)
		}
	}
	if warm != warmStacks {
		t.Errorf("%d free stacks kept their memory", warm)
	}
}

func TestAQueueKeepsItsOrderWithoutAnElement(t *testing.T) {
	threads := []*Thread{{}, {}, {}, {}}
	for i := range threads {
		if !slices.Equal(without(slices.Clone(threads), i), slices.Delete(slices.Clone(threads), i, i+1)) {
			t.Errorf("without element %d, the order changes", i)
		}
	}
}
