// Package versions decides what agents may make of a class, and remembers what they have. A
// redefinition makes a version: a second class structure that stands for the original.
package versions

import (
	"bytes"
	"crypto/sha256"
	"math"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// History has the versions of one class. It starts empty, and its owner lets one thread use it at a time.
type History struct {
	all []*methodarea.Class
	// reusable has those that can serve again, by the digest of their files.
	reusable map[[sha256.Size]byte]*methodarea.Class

	// The library reads an annotation's bytes with the class's constant pool, maybe many versions
	// later. So the pool that it sees only grows: it is the original's, and then these.
	constants []constant
	numbers   map[string]classfile.Index // by the bytes of the entry
}

type constant struct {
	version *methodarea.Class
	index   classfile.Index
}

// Versions returns what has been added, oldest first.
func (h *History) Versions() []*methodarea.Class { return h.all }

// Add remembers a new version.
func (h *History) Add(version *methodarea.Class) {
	if h.all = append(h.all, version); !isReusable(version) {
		return
	}
	if h.reusable == nil {
		h.reusable = map[[sha256.Size]byte]*methodarea.Class{}
	}
	h.reusable[sha256.Sum256(version.File())] = version
}

// Earlier returns the original or a version that can stand for a file, or nil. Agents that
// switch between a few files so take no more memory each time.
func (h *History) Earlier(original *methodarea.Class, file []byte) *methodarea.Class {
	if bytes.Equal(file, original.File()) && isReusable(original) {
		return original
	}
	return h.reusable[sha256.Sum256(file)]
}

// isReusable reports whether no program can tell that a class's call sites and dynamic constants are not
// linked anew: its bootstrap methods are those of the Java language.
func isReusable(c *methodarea.Class) bool {
	pool := c.Pool()
	for _, bootstrap := range pool.Bootstraps(c.Attributes) {
		_, member := pool.MethodHandle(bootstrap.Method)
		class, _ := pool.Operands(member)
		if name := pool.ClassName(class); name != "java/lang/invoke/LambdaMetafactory" &&
			name != "java/lang/invoke/StringConcatFactory" && !strings.HasPrefix(name, "java/lang/runtime/") {
			return false
		}
	}
	return true
}

// Renumber returns the body of one of a version's annotation attributes, with the constants numbered
// in the pool that the library sees. It reports whether that has room for them.
func (h *History) Renumber(version *methodarea.Class, attribute string, body []byte) (renumbered []byte, fits bool) {
	original := version.Original().Pool()
	if h.numbers == nil {
		h.numbers = map[string]classfile.Index{}
		for i := original.Len() - 1; i >= 0; i-- { // downwards, so that what is no literal becomes 0
			h.numbers[string(original.Literal(classfile.Index(i)))] = classfile.Index(i)
		}
	}
	fits = true
	renumbered = classfile.RenumberAnnotations(attribute, body, func(index classfile.Index) classfile.Index {
		literal := string(version.Pool().Literal(index))
		if _, known := h.numbers[literal]; !known {
			next := original.Len() + len(h.constants)
			if fits = fits && next <= math.MaxUint16; fits {
				h.numbers[literal], h.constants = classfile.Index(next), append(h.constants, constant{version, index})
			}
		}
		return h.numbers[literal]
	})
	return renumbered, fits
}

// Constant returns the version, and the index in its pool, that a number from Renumber stands for.
func (h *History) Constant(original *methodarea.Class, number int32) (*methodarea.Class, int32) {
	if beyond := int(number) - original.Pool().Len(); beyond >= 0 && beyond < len(h.constants) {
		return h.constants[beyond].version, int32(h.constants[beyond].index)
	}
	return original, number
}
