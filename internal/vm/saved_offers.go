package vm

import (
	"errors"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// takeOffers installs any optimised code for a method that was waiting for its facts, and
// returns that for a loop. It moves no objects.
func (t *Thread) takeOffers(m *Method, loop int) *code.Blob {
	t.vm.loaders.mu.RLock()
	defer t.vm.loaders.mu.RUnlock()
	return t.vm.tier().TakeOffers(m, loop, t.resolveLiteral)
}

var errNeedsCollection = errors.New("there is no room without a collection")

// resolveLiteral interns the string that a fact is waiting for.
func (t *Thread) resolveLiteral(f *facts.Fact) bool {
	if f.Kind != facts.Literal {
		return false
	}
	c, index := t.vm.area.Class(f.Subject), classfile.Index(f.Detail)
	if c.Stage() == methodarea.Dormant || c.Pool().Tag(index) != classfile.TagString {
		return false
	}
	s, err := t.internName(c.Pool().StringValue(index), func(c *Class, size uint64) (heap.Ref, error) {
		if ref := t.heap.AllocateOld(c.Self, size); ref != 0 {
			return ref, nil
		}
		return 0, errNeedsCollection
	})
	if err == nil {
		t.heap.SetRoot(c.Link(index).Root, s)
	}
	return err == nil
}
