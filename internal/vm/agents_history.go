package vm

import (
	"bytes"

	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/vm/versions"
)

// history is what agents have done to a class. The loader registry's lock guards it.
type history struct {
	versions.History
	forwarders map[*Method]*code.Blob
	// base is the class file before the transformers that can retransform, if they changed it.
	base []byte
}

// withHistory lends out the history of a class, or of a version's original.
func (vm *VM) withHistory(c *Class, use func(*history)) {
	vm.loaders.mu.Lock()
	defer vm.loaders.mu.Unlock()
	use(vm.historyOf(c))
}

func (vm *VM) historyOf(c *Class) *history {
	u, c := vm.unitOf(c), c.Original()
	if u.histories == nil {
		u.histories = map[*Class]*history{}
	}
	if u.histories[c] == nil {
		u.histories[c] = &history{forwarders: map[*Method]*code.Blob{}}
	}
	return u.histories[c]
}

// keepBase remembers where the retransformation of a class that was changed as it loaded starts.
func (vm *VM) keepBase(c *Class, x *transformation) {
	if x != nil && x.base != nil {
		vm.withHistory(c, func(h *history) { h.base = bytes.Clone(x.base) }) // it may be the loader's own memory
	}
}

// structures returns a unit's classes and all their versions.
func (u *unit) structures() []*Class {
	all := u.classes[:len(u.classes):len(u.classes)]
	for _, h := range u.histories {
		all = append(all, h.Versions()...)
	}
	return all
}

// ReflectedAnnotations returns the body of one of a class's or a version's annotation attributes, with
// the constants numbered as [VM.ReflectedConstant] takes them.
func (t *Thread) ReflectedAnnotations(c *Class, attribute string, body []byte) ([]byte, error) {
	fits := true
	if c != c.Original() {
		t.vm.withHistory(c, func(h *history) { body, fits = h.Renumber(c, attribute, body) })
	}
	if !fits {
		return nil, t.Throwf(InternalError, "the versions of %s have too many constants in their annotations", c.ExternalName())
	}
	return body, nil
}

// ReflectedConstant returns the pool, and the index in it, of a constant that the library asks a class for.
func (vm *VM) ReflectedConstant(c *Class, index int32) (*Class, int32) {
	if int(index) >= c.Pool().Len() && vm.hasAgents() {
		vm.withHistory(c, func(h *history) { c, index = h.Constant(c, index) })
	}
	return c, index
}
