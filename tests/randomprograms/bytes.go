package randomprograms

import (
	"fmt"
	"strings"
)

// codec takes an integer apart into bytes, or puts one together, now and then with a piece out of place.
func (g *generator) codec(_, _ int) {
	k, count, bigEndian := pick(g, kindInt, kindLong), pick(g, 2, 2, 3, 4, 4, 6, 8), g.chance(50)
	whole, at, first := g.fresh("whole"), g.fresh("at"), pick(g, 0, 0, 0, 1, 2)
	g.line("%s %s = %s;", k.java(), whole, g.expression(k, 1))
	g.line("int %s = (%s >>> 1) %% (LENGTH - 7);", at, g.expression(kindInt, 1))
	store, array, base := g.chance(50), "bytes", pick(g, at, at, "0")
	if store && g.chance(60) { // whose bounds need no tests
		array, base = g.fresh("packed"), "0"
		g.line("byte[] %s = new byte[8];", array)
	}
	var terms []string
	for _, i := range pick(g, g.random.Perm(count), []int{0, 1, 2, 3, 4, 5, 6, 7}[:count]) {
		element, number := fmt.Sprintf("%s[%s + %d]", array, base, i), i
		if bigEndian {
			number = count - 1 - i
		}
		if g.chance(4) {
			number = g.random.IntN(8)
		}
		shift := 8 * (first + number)
		if store {
			g.line("%s = (byte) (%s %s %d);", element, whole, pick(g, ">>", ">>>"), shift)
			continue
		}
		mask := pick(g, " & 255", " & 255", " & 255L")
		if number == count-1 && g.chance(50) || g.chance(4) {
			mask = ""
		}
		terms = append(terms, fmt.Sprintf("((%s) (%s%s) << %d)", k.java(), element, mask, shift))
	}
	if g.cost += count; store {
		g.line("mix(java.util.Arrays.hashCode(%s));", array)
	} else {
		g.line("mix(%s);", strings.Join(terms, pick(g, " | ", " + ")))
	}
}
