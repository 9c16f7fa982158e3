package vm

import (
	"slices"
	"testing"
)

func TestAQueueKeepsItsOrderWithoutAnElement(t *testing.T) {
	threads := []*Thread{{}, {}, {}, {}}
	for i := range threads {
		if !slices.Equal(without(slices.Clone(threads), i), slices.Delete(slices.Clone(threads), i, i+1)) {
			t.Errorf("without element %d, the order changes", i)
		}
	}
}
