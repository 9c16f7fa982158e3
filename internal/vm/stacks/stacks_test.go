package stacks

import (
	"cmp"
	"slices"
	"testing"
)

func TestStacksAreApartAndComeFromFewMappings(t *testing.T) {
	var pool Pool
	defer func() { _ = pool.Close() }()
	var stacks []Stack
	for i := range uint64(10_000) {
		asked := 100<<10 + i%3<<19
		s, err := pool.Take(asked)
		if err != nil || s.size < asked {
			t.Fatalf("asked for %d bytes and got %d, %v", asked, s.size, err)
		}
		if i%4 == 0 {
			pool.Give(s)
		} else {
			stacks = append(stacks, s)
		}
	}
	slices.SortFunc(stacks, func(a, b Stack) int { return cmp.Compare(a.Top(), b.Top()) })
	for i, s := range stacks[1:] {
		if s.Limit()-stackMargin <= stacks[i].Top() {
			t.Fatalf("the stacks with tops %#x and %#x overlap", stacks[i].Top(), s.Top())
		}
	}
	if len(pool.chunks) > 50 {
		t.Errorf("%d mappings", len(pool.chunks))
	}
}

func TestReleasingStacksSparesTheirNeighbours(t *testing.T) {
	var pool Pool
	defer func() { _ = pool.Close() }()
	stacks := make([]Stack, 500)
	for i := range stacks {
		var err error
		if stacks[i], err = pool.Take(smallestStack); err != nil {
			t.Fatal(err)
		}
		stacks[i].Block().SP = 1
	}
	for i, s := range stacks {
		if i%5 != 0 {
			pool.Give(s)
		}
	}
	pool.releasing.Wait()
	warm := 0
	for i, s := range stacks {
		if i%5 != 0 {
			warm += int(s.Block().SP)
		} else if s.Block().SP != 1 {
			t.Fatalf("stack %d was cleared while in use", i)
		}
	}
	if warm != warmStacks {
		t.Errorf("%d free stacks kept their memory", warm)
	}
}
