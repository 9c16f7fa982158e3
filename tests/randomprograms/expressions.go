package randomprograms

import (
	"fmt"
	"strings"
)

// Expressions use only operations whose results Java defines to the bit.

// callBudget is the dearest method that an expression may call.
const callBudget = methodBudget / 4

func (g *generator) expression(k kind, depth int) string {
	g.cost++
	if depth <= 0 || g.chance(12) {
		return g.leaf(k)
	}
	depth--
	switch roll := g.random.IntN(100); {
	case roll < 6:
		return fmt.Sprintf("(%s ? %s : %s)", g.expression(kindBoolean, depth), g.expression(k, depth), g.expression(k, depth))
	case roll < 18 && k.isPrimitive():
		return g.memory(k, depth)
	case roll < 24:
		if call, ok := g.call(k, depth, callBudget); ok {
			return call
		}
	case roll < 27 && k.isNumeric():
		if name, ok := g.variableOf(k, true); ok {
			return "(" + pick(g, name+"++", "--"+name, name+" += "+g.expression(k, depth)) + ")"
		}
	case roll < 38 && k.isNumeric():
		return g.cast(k, g.expression(g.numericKind(), depth))
	}
	switch k {
	case kindInt, kindLong:
		return g.integral(k, depth)
	case kindFloat, kindDouble:
		return g.floating(k, depth)
	case kindBoolean:
		return g.condition(depth)
	case kindBox, kindShape, kindInts:
		return g.reference(k, depth)
	}
	return g.cast(k, g.integral(kindInt, depth))
}

func (g *generator) cast(k kind, value string) string {
	return fmt.Sprintf("((%s) %s)", k.java(), value)
}

func (g *generator) variableOf(k kind, writable bool) (string, bool) {
	var names []string
	for _, v := range g.scope {
		if v.kind == k && (!writable || !v.readOnly) {
			names = append(names, v.name)
		}
	}
	if len(names) == 0 {
		return "", false
	}
	return pick(g, names...), true
}

func (g *generator) leaf(k kind) string {
	if name, ok := g.variableOf(k, false); ok && g.chance(75) {
		return name
	}
	switch {
	case k == kindBox:
		return pick(g, "shared", "FIXED", "new Box()")
	case k == kindShape:
		return fmt.Sprintf("shapes[%d]", g.random.IntN(4))
	case k == kindInts:
		return pick(g, "ints", "others")
	case k == kindInt && g.chance(20):
		return pick(g, "phase", "CONSTANT", "LATE_CONSTANT", "ints.length", "counter")
	case g.chance(20):
		return pick(g, "shared.", "FIXED.") + k.prefix()
	}
	return g.literal(k)
}

// memory returns a field or array element, which may be assigned to.
func (g *generator) memory(k kind, depth int) string {
	if g.chance(45) {
		return g.nonNull(kindBox, min(depth, 1)) + "." + k.prefix()
	}
	if k == kindInt && g.chance(25) {
		return pick(g, "counter", fmt.Sprintf("grid[%s & 3][%s & 3]", g.expression(kindInt, 0), g.expression(kindInt, depth)))
	}
	return g.arrayOf(k) + "[" + g.index(depth) + "]"
}

func (g *generator) arrayOf(k kind) string {
	if k == kindInt {
		return g.leaf(kindInts)
	}
	return k.array()
}

// smallestArray is a power of two that no array is shorter than before the last phase.
const smallestArray = 8

func (g *generator) index(depth int) string {
	value := g.expression(kindInt, depth)
	if g.hazard() {
		return pick(g, value, value+" % LENGTH", "("+value+" & 7) + phase * LENGTH / 3")
	}
	return pick(g, fmt.Sprint(value, " & ", smallestArray-1), "Math.floorMod("+value+", LENGTH)", "("+value+" >>> 1) % LENGTH", fmt.Sprint(g.random.IntN(smallestArray)))
}

// nonNull returns a reference that is rarely null, in a form that a dot may follow.
func (g *generator) nonNull(k kind, depth int) string { return "(" + g.expression(k, depth) + ")" }

func (g *generator) call(k kind, depth, budget int) (string, bool) {
	var fitting []method
	for _, m := range g.methods {
		if m.result == k && m.cost <= budget && !g.inOverride {
			fitting = append(fitting, m)
		}
	}
	if len(fitting) == 0 {
		return "", false
	}
	m := pick(g, fitting...)
	g.cost += m.cost
	var arguments []string
	for _, parameter := range m.parameters {
		arguments = append(arguments, g.expression(parameter, min(depth, 1)))
	}
	return m.name + "(" + strings.Join(arguments, ", ") + ")", true
}

// fill replaces each mark in a pattern by an expression: # by one of kind k,
// and $I, $L, $F, $D, $Z, $B or $S by an int, long, float, double, boolean, Box or Shape.
// $W is k's wrapper class, and $N a divisor.
func (g *generator) fill(pattern string, k kind, depth int) string {
	var text strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '#':
			text.WriteString(g.expression(k, depth))
		case '$':
			i++
			text.WriteString(g.mark(pattern[i], k, depth))
		default:
			text.WriteByte(pattern[i])
		}
	}
	return "(" + text.String() + ")"
}

func (g *generator) mark(letter byte, k kind, depth int) string {
	switch letter {
	case 'W':
		return k.wrapper()
	case 'N':
		if g.hazard() {
			return g.expression(k, depth)
		}
		if constant := g.literal(k); g.chance(60) && !strings.HasPrefix(constant, "(0") {
			return constant
		}
		return "(" + g.expression(k, depth) + " | 1)"
	case 'B':
		return g.nonNull(kindBox, depth)
	case 'S':
		return g.nonNull(kindShape, depth)
	}
	return g.expression([...]kind{kindInt, kindLong, kindFloat, kindDouble, kindBoolean}[strings.IndexByte("ILFDZ", letter)], depth)
}

func (g *generator) integral(k kind, depth int) string {
	var pattern string
	switch roll := g.random.IntN(100); {
	case roll < 60:
		pattern = pick(g, "# + #", "# + #", "# - #", "# * #", "# & #", "# | #", "# ^ #", "# << $I", "# >> $I", "# >>> $I", "# >>> $L",
			"# / $N", "# % $N", "- #", "~#", "# + # * 4 + 12")
	case roll < 78:
		pattern = pick(g, "Math.min(#, #)", "Math.max(#, #)", "Math.abs(#)", "Math.floorDiv(#, $N)", "Math.floorMod(#, $N)",
			"$W.rotateLeft(#, $I)", "$W.rotateRight(#, $I)", "$W.reverseBytes(#)", "$W.reverse(#)", "$W.highestOneBit(#)", "$W.lowestOneBit(#)",
			"$W.divideUnsigned(#, $N)", "$W.remainderUnsigned(#, $N)", "$W.valueOf(#) + #")
		if g.hazard() {
			pattern = pick(g, "Math.addExact(#, #)", "Math.subtractExact(#, #)", "Math.multiplyExact(#, #)", "Math.negateExact(#)")
		}
	case k == kindLong:
		pattern = pick(g, "Math.multiplyHigh(#, #)", "Math.unsignedMultiplyHigh(#, #)", "Double.doubleToLongBits($D)", "Math.round($D)",
			"$I & 0xFFFFFFFFL", "(long) $I * $I", "$B.add(#)", "$B.frozen + #")
	case roll < 90 || g.inOverride:
		pattern = pick(g, "Integer.bitCount(#)", "Long.bitCount($L)", "Integer.numberOfLeadingZeros(#)", "Long.numberOfLeadingZeros($L)",
			"Integer.numberOfTrailingZeros(#)", "Long.numberOfTrailingZeros($L)", "Long.compare($L, $L)", "Integer.compareUnsigned(#, #)",
			"Double.compare($D, $D)", "Float.floatToIntBits($F)", "Math.round($F)", "Long.signum($L)", "$Z ? 1 : 0",
			"TEXTS[# & 3].charAt(# & 7) + 0", "TEXTS[# & 3].indexOf(# & 127)", "switch (# & 3) { case 0 -> #; case 2 -> #; default -> 7; }")
	default:
		g.cost += overrideBudget
		pattern = pick(g, "$S.apply(#, $L)", "$S.apply(#, $L)", "((Operation) $S).apply(#, $L)", "$S.twice(#)", "$S.sides()",
			"operations[# & 3].apply(#, $L)", "recurse(# & 7, #)")
	}
	return g.fill(pattern, k, depth)
}

func (g *generator) floating(k kind, depth int) string {
	pattern := pick(g, "# + #", "# - #", "# * #", "# / #", "- #")
	if g.chance(35) {
		pattern = pick(g, "# % #", "Math.min(#, #)", "Math.max(#, #)", "Math.abs(#)", "Math.signum(#)", "Math.sqrt(#)",
			"Math.floor(#)", "Math.ceil(#)", "Math.rint(#)", "Float.intBitsToFloat($I)", "Double.longBitsToDouble($L)")
		return g.cast(k, g.fill(pattern, k, depth))
	}
	return g.fill(pattern, k, depth)
}

func (g *generator) condition(depth int) string {
	if g.chance(60) {
		return g.fill("# "+pick(g, "<", "<=", ">", ">=", "==", "!=")+" #", g.numericKind(), depth)
	}
	return g.fill(pick(g, "# && #", "# || #", "!#", "# ^ #", "# & #", "($I & $I) == 0", "$B == $B", "$B.next != null", "$D != $D",
		"$S instanceof Square", "$S instanceof Late", "$S instanceof Round", "$S.getClass() == Triangle.class", "objects[$I & 3] instanceof Shape",
		"phase == 2", "phase > 0", "phase == 3 && #"), kindBoolean, depth)
}

func (g *generator) reference(k kind, depth int) string {
	g.cost += 4
	var patterns []string
	switch hazard := g.hazard(); {
	case k == kindBox && hazard:
		patterns = []string{"$B.next", "phase == 3 && $Z ? null : #"}
	case k == kindBox:
		patterns = []string{"new Box($I, $L)", "new Box($I, $L)", "new Box($I, $L).linkedTo(#)", "$B.copy()", "$B.nextOrSelf()", "boxes[$I & 3]"}
	case k == kindShape && hazard:
		patterns = []string{"(Shape) objects[$I & 3]", "(Shape) (Triangle) #"}
	case k == kindShape:
		patterns = []string{"shapes[$I & 3]", "shapes[$I & 3]", "(Shape) new Triangle($I)", "(Shape) new Square($I)"}
	case hazard:
		patterns = []string{"new int[$I % 64]"}
	default:
		g.cost += g.arrayLength / 4
		patterns = []string{"new int[LENGTH]", "#.clone()", "java.util.Arrays.copyOf(#, LENGTH + ($I & 3))"}
	}
	return g.fill(pick(g, patterns...), k, depth)
}
