package vm

import (
	"bytes"
	"crypto/sha256"
	"math"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
)

// history is what agents have done to a class. The loader registry's lock guards it.
type history struct {
	versions []*Class
	// reusable has the versions that can serve again, by the digest of their files.
	reusable   map[[sha256.Size]byte]*Class
	forwarders map[*Method]*code.Blob
	// base is the class file before the transformers that can retransform, if they changed it.
	base []byte

	// The library reads an annotation's bytes with the class's constant pool, maybe many versions
	// later. So the pool that it sees only grows: it is the original's, and then these.
	constants []versionConstant
	numbers   map[string]classfile.Index // by the bytes of the entry
}

type versionConstant struct {
	version *Class
	index   classfile.Index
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
		u.histories[c] = &history{reusable: map[[sha256.Size]byte]*Class{}, forwarders: map[*Method]*code.Blob{}}
	}
	return u.histories[c]
}

// keepBase remembers where the retransformation of a class that was changed as it loaded starts.
func (vm *VM) keepBase(c *Class, x *transformation) {
	if x != nil && x.base != nil {
		vm.withHistory(c, func(h *history) { h.base = bytes.Clone(x.base) }) // it may be the loader's own memory
	}
}

func (h *history) add(version *Class) {
	if h.versions = append(h.versions, version); isReusable(version) {
		h.reusable[sha256.Sum256(version.File())] = version
	}
}

// earlierVersion returns the original or a version that can stand for a file, or nil. Agents that
// switch between a few files so take no more memory each time.
func (vm *VM) earlierVersion(c *Class, file []byte) (version *Class) {
	if bytes.Equal(file, c.File()) && isReusable(c) {
		return c
	}
	digest := sha256.Sum256(file)
	vm.withHistory(c, func(h *history) { version = h.reusable[digest] })
	return version
}

// isReusable reports whether no program can tell that a class's call sites and dynamic constants are not
// linked anew: its bootstrap methods are those of the Java language.
func isReusable(c *Class) bool {
	pool := c.Pool()
	for _, bootstrap := range pool.Bootstraps(c.Attributes) {
		_, member := pool.MethodHandle(bootstrap.Method)
		if name := namedClass(c, member); name != "java/lang/invoke/LambdaMetafactory" &&
			name != "java/lang/invoke/StringConcatFactory" && !strings.HasPrefix(name, "java/lang/runtime/") {
			return false
		}
	}
	return true
}

// structures returns a unit's classes and all their versions.
func (u *unit) structures() []*Class {
	all := u.classes[:len(u.classes):len(u.classes)]
	for _, h := range u.histories {
		all = append(all, h.versions...)
	}
	return all
}

// ReflectedAnnotations returns the body of one of a class's or a version's annotation attributes, with
// the constants numbered as [VM.ReflectedConstant] takes them.
func (t *Thread) ReflectedAnnotations(c *Class, attribute string, body []byte) ([]byte, error) {
	original, full := c.Original().Pool(), false
	if c == c.Original() {
		return body, nil
	}
	t.vm.withHistory(c, func(h *history) {
		if h.numbers == nil {
			h.numbers = map[string]classfile.Index{}
			for i := original.Len() - 1; i >= 0; i-- { // downwards, so that what is no literal becomes 0
				h.numbers[string(original.Literal(classfile.Index(i)))] = classfile.Index(i)
			}
		}
		body = classfile.RenumberAnnotations(attribute, body, func(index classfile.Index) classfile.Index {
			literal := string(c.Pool().Literal(index))
			if _, known := h.numbers[literal]; !known {
				next := original.Len() + len(h.constants)
				if full = full || next > math.MaxUint16; !full {
					h.numbers[literal], h.constants = classfile.Index(next), append(h.constants, versionConstant{c, index})
				}
			}
			return h.numbers[literal]
		})
	})
	if full {
		return nil, t.Throwf(InternalError, "the versions of %s have too many constants in their annotations", c.ExternalName())
	}
	return body, nil
}

// ReflectedConstant returns the pool, and the index in it, of a constant that the library asks a class for.
func (vm *VM) ReflectedConstant(c *Class, index int32) (*Class, int32) {
	if beyond := int(index) - c.Pool().Len(); beyond >= 0 && vm.hasAgents() {
		vm.withHistory(c, func(h *history) {
			if beyond < len(h.constants) {
				c, index = h.constants[beyond].version, int32(h.constants[beyond].index)
			}
		})
	}
	return c, index
}
