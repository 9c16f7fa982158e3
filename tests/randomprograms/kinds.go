package randomprograms

import "fmt"

// kind is the type of a Java value. The numeric ones come first.
type kind int

const (
	kindInt kind = iota
	kindLong
	kindFloat
	kindDouble
	kindByte
	kindShort
	kindChar
	kindBoolean
	kindBox
	kindShape
	kindInts
)

func (k kind) java() string {
	return [...]string{"int", "long", "float", "double", "byte", "short", "char", "boolean", "Box", "Shape", "int[]"}[k]
}

// prefix starts the names of variables, and is the name of a Box's field.
func (k kind) prefix() string {
	return [...]string{"i", "l", "f", "d", "b", "s", "c", "z", "box", "shape", "array"}[k]
}

// array names the program's static array of a primitive kind.
func (k kind) array() string { return k.java() + "s" }

// input is an expression for an argument that suits the current phase.
func (k kind) input() string {
	switch k {
	case kindInt, kindLong, kindFloat, kindDouble:
		return "input." + k.prefix() + "()"
	case kindBoolean:
		return "input.i() > 5"
	case kindBox:
		return "someBox()"
	case kindShape:
		return "shapes[input.below(shapes.length)]"
	case kindInts:
		return "someInts()"
	}
	return fmt.Sprintf("(%s) input.i()", k.java())
}

func (k kind) isNumeric() bool   { return k < kindBoolean }
func (k kind) isPrimitive() bool { return k <= kindBoolean }
func (k kind) isFloating() bool  { return k == kindFloat || k == kindDouble }

func (g *generator) numericKind() kind {
	return pick(g, kindInt, kindInt, kindInt, kindInt, kindLong, kindLong, kindDouble, kindDouble, kindFloat, kindByte, kindShort, kindChar)
}

func (g *generator) anyKind() kind {
	if g.chance(70) {
		return g.numericKind()
	}
	return pick(g, kindBoolean, kindBox, kindBox, kindShape, kindInts)
}

// literal favours the constants that compilers treat specially.
func (g *generator) literal(k kind) string {
	small := g.random.IntN(20) - 3
	var text string
	switch k {
	case kindInt:
		text = fmt.Sprint(pick[any](g, small, small, small, int32(g.random.Uint32()), int32(1)<<g.random.IntN(32), int32(1)<<g.random.IntN(32)-1,
			pick(g, 0, 1, -1, 31, 32, 33, 63, 64, 127, -128, 255, 65535, -1<<31, 1<<31-1)))
	case kindLong:
		text = fmt.Sprint(pick[any](g, small, small, int64(g.random.Uint64()), int64(1)<<g.random.IntN(64), int64(1)<<g.random.IntN(64)-1,
			pick[int64](g, 0, 1, -1, -1<<31, 1<<31, 1<<32-1, -1<<63, 1<<63-1)), "L")
	case kindFloat, kindDouble:
		if g.chance(12) {
			return k.wrapper() + "." + pick(g, "NaN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "MAX_VALUE", "MIN_VALUE", "MIN_NORMAL")
		}
		text = pick(g, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "0.1", "3e9", "1e19", fmt.Sprint(small, ".25"), fmt.Sprint(small, ".5")) + k.prefix()
	case kindBoolean:
		return pick(g, "true", "false")
	default:
		text = fmt.Sprintf("(%s) %s", k.java(), g.literal(kindInt))
	}
	return "(" + text + ")"
}

func (k kind) wrapper() string { return [...]string{"Integer", "Long", "Float", "Double"}[k] }
