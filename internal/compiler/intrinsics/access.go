package intrinsics

import (
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
)

// Verb is what one of Unsafe's accesses does with its variable.
type Verb uint8

// The verbs.
const (
	Get Verb = iota
	Put
	GetAndAdd
	GetAndSet
	CompareAndSet
	CompareAndExchange
)

// Access is what the name of one of Unsafe's methods says.
type Access struct {
	Verb Verb
	Kind classfile.Kind
	Mode string // the rest of the name, such as Volatile or Unaligned
}

// AccessNamed reads a name such as getIntAcquire, and reports whether it is that of an access.
func AccessNamed(name string) (Access, bool) {
	for _, family := range [...]struct {
		prefix string
		verb   Verb
	}{
		{"getAndAdd", GetAndAdd}, {"getAndSet", GetAndSet}, {"get", Get}, {"put", Put},
		{"compareAndSet", CompareAndSet}, {"weakCompareAndSet", CompareAndSet}, {"compareAndExchange", CompareAndExchange},
	} {
		rest, found := strings.CutPrefix(name, family.prefix)
		for i, kind := range [...]string{"Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double", "Reference"} {
			if mode, named := strings.CutPrefix(rest, kind); found && named {
				return Access{family.verb, classfile.Kind("ZBCSIJFDL"[i]), mode}, true
			}
		}
	}
	return Access{}, false
}
