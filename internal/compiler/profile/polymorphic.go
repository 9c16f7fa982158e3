package profile

import (
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
)

// Polymorphism says which signature polymorphic method (JVMS 2.9.3) a constant names.
type Polymorphism uint8

// The methods from InvokeBasic on are the primitives that java.lang.invoke is built from.
// Inside that package they are compiled in place, and their cells stay unused.
const (
	NotPolymorphic Polymorphism = iota
	LinkedByLibrary
	InvokeBasic
	LinkToNative
	LinkToStatic
	LinkToSpecial
	LinkToVirtual
	LinkToInterface
)

// PolymorphismOf classifies a Methodref by its names alone. That is sound because only the
// platform may define classes with these names.
func PolymorphismOf(pool *classfile.Pool, index classfile.Index) Polymorphism {
	class, _ := pool.Operands(index)
	switch pool.ClassName(class) {
	case "java/lang/invoke/MethodHandle":
		_, name, _ := pool.MemberRef(index)
		return methodHandleMethod(name)
	case "java/lang/invoke/VarHandle":
		if _, name, _ := pool.MemberRef(index); isAccessMode(name) {
			return LinkedByLibrary
		}
	}
	return NotPolymorphic
}

func methodHandleMethod(name string) Polymorphism {
	switch name {
	case "invoke", "invokeExact":
		return LinkedByLibrary
	case "linkToNative":
		return LinkToNative
	case "invokeBasic":
		return InvokeBasic
	case "linkToStatic":
		return LinkToStatic
	case "linkToSpecial":
		return LinkToSpecial
	case "linkToVirtual":
		return LinkToVirtual
	case "linkToInterface":
		return LinkToInterface
	}
	return NotPolymorphic
}

func isAccessMode(name string) bool {
	switch name {
	case "get", "getVolatile", "getAcquire", "getOpaque", "set", "setVolatile", "setRelease", "setOpaque",
		"compareAndSet", "weakCompareAndSetPlain":
		return true
	}
	base, found := strings.CutSuffix(name, "Acquire")
	if !found {
		base = strings.TrimSuffix(name, "Release")
	}
	switch base {
	case "compareAndExchange", "weakCompareAndSet", "getAndSet", "getAndAdd",
		"getAndBitwiseOr", "getAndBitwiseAnd", "getAndBitwiseXor":
		return true
	}
	return false
}
