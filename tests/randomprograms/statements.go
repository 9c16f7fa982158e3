package randomprograms

import (
	"fmt"
	"slices"
	"strings"
)

// A limit is the value of g.cost at which to stop adding statements. Jumps are
// always conditional, since javac rejects unreachable code.

func (g *generator) statements(count, depth, limit int) {
	for i := 0; i < count && (i == 0 || g.cost < limit); i++ {
		g.statement(depth, limit)
	}
}

// block writes statements whose variables end with them.
func (g *generator) block(most, depth, limit int) {
	outer := len(g.scope)
	g.statements(1+g.random.IntN(most), depth, limit)
	g.scope = g.scope[:outer]
}

func (g *generator) locals(count int) {
	for range count {
		k := g.anyKind()
		value := g.expression(k, 2)
		g.line("%s %s = %s;", k.java(), g.declare(k, false), value)
	}
}

// observeLocals makes the result depend on most variables, so that they stay alive.
func (g *generator) observeLocals() {
	for _, v := range g.scope {
		if v.kind == kindBox && g.chance(70) {
			g.line("if (%s != null) mix(%[1]s.i + %[1]s.l);", v.name) // without letting it escape
		} else if g.chance(80) {
			g.line("mix(%s);", v.name)
		}
		g.cost += 2
	}
}

func (g *generator) statement(depth, limit int) {
	g.cost++
	if depth <= 0 || g.cost >= limit || g.chance(40) {
		g.simpleStatement(limit)
		return
	}
	pick(g, g.branch, g.branch, g.switchStatement, g.loop, g.loop, g.arrayLoop, g.arrayLoop, g.try, g.lock, g.escape, g.merge, g.codec)(depth-1, limit)
}

func (g *generator) simpleStatement(limit int) {
	switch roll := g.random.IntN(100); {
	case roll < 12:
		g.locals(1)
	case roll < 20:
		g.line("mix(%s);", g.expression(g.numericKind(), 3))
	case roll < 26 && len(g.loops) > 0:
		g.line("if (%s) %s %s;", g.condition(1), pick(g, "break", "continue"), pick(g, g.loops...))
	case roll < 28:
		g.line("if (%s) return %s;", g.rarely(), g.expression(g.result, 2))
	case roll < 31 && g.hazards > 0:
		g.line("if (%s) throw new Fault(%s);", g.rarely(), g.expression(kindInt, 1))
	case roll < 38:
		g.line("%s;", unwrap(g.fill(g.effect(), kindInt, 1)))
	case roll < 46:
		if call, ok := g.call(pick(g, kindInt, kindLong, kindDouble, kindBox), 1, limit-g.cost); ok {
			g.line("mix(%s);", call)
			return
		}
		fallthrough
	default:
		g.assignment()
	}
}

func unwrap(expression string) string { return expression[1 : len(expression)-1] }

func (g *generator) effect() string {
	if g.hazard() {
		return pick(g, "((Object[]) boxes)[# & 3] = phase < 2 ? $B : objects[# & 3]", "System.arraycopy(ints, # & 7, others, # & 7, # % LENGTH)")
	}
	g.cost += 5
	return pick(g, "shared = $B.nextOrSelf()", "boxes[# & 3] = $B.copy()", "$B.next = $B", "objects[# & 3] = $S", "$B.add($L)",
		"System.arraycopy(ints, # & 3, ints, # & 3, LENGTH - 3 - (# & 3))", "java.util.Arrays.fill(bytes, # & 3, LENGTH - (# & 3), (byte) #)")
}

// rarely returns a condition that is false at first.
func (g *generator) rarely() string {
	return fmt.Sprintf("phase >= %d && (%s & %d) == 1", 1+g.random.IntN(3), g.expression(kindInt, 1), pick(g, 3, 15, 63))
}

func (g *generator) assignment() {
	k := g.anyKind()
	target, ok := g.variableOf(k, true)
	if !ok || k.isPrimitive() && g.chance(35) {
		if !k.isPrimitive() {
			k = kindInt
		}
		target = g.memory(k, 1)
	}
	operator := "="
	if k.isFloating() {
		operator = pick(g, "=", "=", "+=", "-=", "*=")
	} else if k.isNumeric() {
		operator = pick(g, "=", "=", "=", "+=", "+=", "-=", "*=", "^=", "|=", "<<=", ">>>=")
	}
	g.line("%s %s %s;", target, operator, g.expression(k, 3))
}

func (g *generator) branch(depth, limit int) {
	if g.chance(25) {
		g.line("if (%s) {", g.rarely())
	} else {
		g.line("if (%s) {", g.condition(2))
	}
	g.block(3, depth, limit)
	if g.chance(50) {
		g.line("} else {")
		g.block(3, depth, limit)
	}
	g.line("}")
}

func (g *generator) switchStatement(depth, limit int) {
	labels := []string{"0", "1", "2", "3", "4", "5", "7"}
	switch g.random.IntN(4) {
	case 0:
		labels = []string{"-1", "0", "3", "100", "65536", "Integer.MIN_VALUE", "Integer.MAX_VALUE"}
		g.line("switch (%s) {", g.expression(kindInt, 1))
	case 1:
		labels = []string{`"espresso"`, `"AaAaAaAa"`, `"BBBBBBBB"`, `"none"`} // two share a hash code
		g.line("switch (TEXTS[%s & 3]) {", g.expression(kindInt, 1))
	default:
		g.line("switch (%s %s) {", g.expression(kindInt, 2), pick(g, "& 7", "% 9", ">> 1"))
	}
	labels = slices.DeleteFunc(labels, func(string) bool { return g.chance(25) })
	for i := range labels {
		labels[i] = "case " + labels[i]
	}
	for _, label := range slices.Insert(labels, g.random.IntN(len(labels)+1), "default") {
		g.line("%s: {", label)
		g.block(2, depth-1, limit)
		if g.chance(70) {
			g.line("break;")
		}
		g.line("}")
	}
	g.line("}")
}

func (g *generator) try(depth, limit int) {
	g.line("try {")
	hazards := g.hazards
	g.hazards = pick(g, hazards, 200)
	g.block(4, depth, limit)
	g.hazards = hazards
	catches := g.chance(85)
	if catches {
		caught := g.fresh("e")
		g.line("} catch (%s %s) {", pick(g, "RuntimeException", "RuntimeException", "RuntimeException", "Fault",
			"ArithmeticException | IndexOutOfBoundsException", "NullPointerException | ClassCastException | Fault"), caught)
		g.line("mix(Support.kind(%s));", caught)
		g.line("if (++faults %% 64 == 0) throw %s;", caught) // lets main end a loop that does little but throw
		g.block(2, depth, limit)
	}
	if !catches || g.chance(25) {
		g.line("} finally {")
		g.block(2, 0, limit)
	}
	g.line("}")
}

func (g *generator) lock(depth, limit int) {
	monitor := g.expression(kindBox, 1)
	name := g.declare(kindBox, true)
	g.line("Box %s = %s;", name, monitor)
	g.line("synchronized (%s) {", name)
	g.block(3, depth, limit)
	if g.chance(40) {
		g.line("if (%s) mix(Thread.holdsLock(%s));", g.rarely(), name)
	}
	g.line("}")
	if g.chance(20) {
		g.line("mix(Thread.holdsLock(%s));", name)
	}
}

// escape allocates objects that stay local except on a rare path.
func (g *generator) escape(depth, limit int) {
	value := g.fill(pick(g, "new Box($I, $L)", "new Box($I, $L).linkedTo(new Box($I, $L))"), kindBox, 1)
	pair, elements := g.fresh("pair"), g.fill("$I, $I", kindInt, 1)
	box := g.declare(kindBox, g.chance(70))
	g.line("Box %s = %s;", box, value)
	g.line("int[] %s = {%s};", pair, unwrap(elements))
	g.line("%s.i += %s[%d]++;", box, pair, g.random.IntN(2))
	g.block(3, depth, limit)
	g.line("if (%s) %s;", g.rarely(), pick(g, "shared = "+box+".nextOrSelf()", "objects[1] = "+pair, box+".next = "+box, "mix("+box+")"))
	g.line("mix(%s[0] - %[1]s[1]);", pair)
	if g.chance(30) && !g.inOverride {
		g.line("mix(((Operation) (x, y) -> x + %s[1] ^ (int) y).apply(%s, 3));", pair, g.expression(kindInt, 1))
	}
}

// merge replaces objects with new ones, with each other and with null, in branches and loops, mostly unseen by other code.
func (g *generator) merge(depth, limit int) {
	first, second, boxed, round := g.fresh("merged"), g.fresh("merged"), g.fresh("boxed"), g.fresh("round")
	write := func(patterns ...string) {
		text := g.fill(pick(g, patterns...), kindInt, 1)
		g.line("%s;", unwrap(strings.NewReplacer("@1", first, "@2", second, "@3", boxed, "@4", round).Replace(text)))
	}
	write("Box @1 = new Box($I, $L), @2 = new Box()", "Box @1 = new Box($I, $L), @2 = null", "Box @1 = new Box(), @2 = @1")
	write("Long @3 = $L")
	g.line("for (int %s = 0; %[1]s < %s; %[1]s++) {", round, pick(g, "3", "1 + phase", "3 - phase"))
	g.repeated(3, limit, func(limit int) {
		for range 1 + g.random.IntN(3) {
			write("@1 = new Box(@1.i + $I, @1.l ^ @4)", "if ($Z) @1 = new Box(@1.b, $L)", "@1.i += $I", "@1.b += @4", "@3 += @1.i",
				"@2 = $Z ? null : new Box($I, @3)", "if (@2 != null && @2.i > @1.i) @1 = @2", "if (@2 != null) @2.l -= @1.i",
				"if ($Z) { @2 = @1; @1 = new Box(@4, @2.l); }", "if (@2 != null) { Box kept = @1; @1 = @2; @2 = kept; }", "if ($Z) @3 = @1.l")
		}
		g.block(1, min(depth, 1), limit)
	})
	g.line("}")
	write("mix(@1.i + @1.l + @1.b + @3 + (@2 == null ? 0 : @2.i - @2.l))")
	g.line("if (%s) mix(%s == %s);", g.rarely(), first, second)
	if g.result == kindBox && g.chance(50) {
		write("if ($Z) return @1")
	}
}
