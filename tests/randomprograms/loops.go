package randomprograms

import (
	"fmt"
	"strings"
)

// repeated writes a loop's body and charges for it trips times.
func (g *generator) repeated(trips, limit int, body func(limit int)) {
	before := g.cost
	body(before + (limit-before)/trips)
	g.cost = before + (g.cost-before+1)*trips
}

// loop writes a loop of few trips, in the shapes that trouble counted-loop analysis.
func (g *generator) loop(depth, limit int) {
	trips := min(pick(g, 2, 3, 5, 8, 16, 33), max(2, (limit-g.cost)/10))
	bound := fmt.Sprint(trips)
	if g.chance(50) {
		bound = g.fresh("bound")
		g.line("int %s = %s %% %d;", bound, g.expression(kindInt, 1), trips+1) // sometimes negative
	}
	outer, label := len(g.scope), g.fresh("loop")
	counterKind := pick(g, kindInt, kindInt, kindInt, kindInt, kindLong, kindByte)
	counter, step := g.declare(counterKind, true), pick(g, 1, 1, 1, 2, 3)
	header := pick(g,
		"%[1]s = 0; %[1]s < %[2]s; %[1]s += %[3]d",
		"%[1]s = 0; %[1]s < %[2]s; %[1]s++",
		"%[1]s = -2; %[1]s <= %[2]s - 3; %[1]s += %[3]d",
		"%[1]s = (%[4]s) %[2]s; %[1]s > 0; %[1]s -= %[3]d",
		"%[1]s = (%[4]s) Math.abs(%[2]s); %[1]s != 0; %[1]s--",
		"%[1]s = (%[4]s) (%[5]s.MAX_VALUE - Math.abs(%[2]s)); %[1]s > 0; %[1]s += %[3]d", // ends by overflow
		"%[1]s = (%[4]s) (%[5]s.MAX_VALUE - Math.abs(%[2]s)); %[1]s < %[5]s.MAX_VALUE; %[1]s++",
		"%[1]s = (%[4]s) (%[5]s.MIN_VALUE + Math.abs(%[2]s)); %[1]s > %[5]s.MIN_VALUE; %[1]s--")
	wrapper := "Byte"
	if counterKind != kindByte {
		wrapper = counterKind.wrapper()
	}
	footer := "}"
	if g.chance(15) {
		g.line("%s %s = 0;", counterKind.java(), counter)
		g.line("%s: do {", label)
		footer = fmt.Sprintf("} while (++%s < %s);", counter, bound)
	} else {
		g.line("%s: for (%s %s) {", label, counterKind.java(), fmt.Sprintf(header, counter, bound, step, counterKind.java(), wrapper))
	}
	g.loops = append(g.loops, label)
	g.repeated(trips, limit, func(limit int) { g.block(4, depth, limit) })
	g.loops, g.scope = g.loops[:len(g.loops)-1], g.scope[:outer]
	g.line("%s", footer)
}

// arrayLoop writes a loop over arrays that may overlap, of the sort that is
// unrolled, freed of range checks and vectorised.
func (g *generator) arrayLoop(depth, limit int) {
	if limit-g.cost < 3*g.arrayLength {
		g.loop(depth, limit)
		return
	}
	k, invariant, total := g.numericKind(), g.fresh("invariant"), g.fresh("total")
	totalKind := k
	if k > kindDouble && g.chance(80) {
		totalKind = pick(g, kindInt, kindLong)
	}
	g.line("%s %s = %s;", k.java(), invariant, g.expression(k, 1))
	g.line("%s %s = %s;", totalKind.java(), total, pick(g, "0", "1"))
	end := pick(g, "LENGTH - 2", "ints.length - 2", "LENGTH - 2 - (CONSTANT & 3)", "LENGTH - 2 - phase")
	// An exception from a segment would spoil the library's profiles for all the programs in the JVM.
	segments := g.chance(25)
	if !segments && g.hazard() {
		end = pick(g, "LENGTH - 3 + phase", "LENGTH - 2 + (phase >> 1) * 9")
	}
	outer := len(g.scope)
	follower := g.fresh("follower") // which moves in step with the counter
	g.line("int %s = %s;", follower, pick(g, "0", "2", "phase"))
	counterKind := pick(g, kindInt, kindInt, kindInt, kindLong)
	counter := g.declare(counterKind, true)
	g.line("for (%s %s) {", counterKind.java(), fmt.Sprintf(pick(g,
		"%[1]s = 2; %[1]s < %[2]s; %[1]s++", "%[1]s = 2; %[1]s < %[2]s; %[1]s++", "%[1]s = 2; %[1]s != %[2]s; %[1]s++",
		"%[1]s = 2 + phase; %[1]s <= %[2]s - 1; %[1]s++",
		"%[1]s = 2; %[1]s < %[2]s; %[1]s += 2", "%[1]s = %[2]s - 1; %[1]s >= 2; %[1]s--",
		"%[1]s = %[2]s; %[1]s-- > 2; ", "%[1]s = 1; ++%[1]s < %[2]s; ", "%[1]s = 2; %[1]s + 1 < %[2]s; %[1]s++"), counter, end))
	g.repeated(g.arrayLength, limit, func(limit int) {
		lanes := lanes{g, k, counter, invariant, segments}
		for range pick(g, 1, 1, 1, 2) {
			if g.chance(15) {
				g.line("if (%s %s %s) { mix(%s); break; }", lanes.element(k), pick(g, "==", "==", "<", "<="), pick(g, invariant, g.literal(k), "-990", "0"), counter)
			}
			if g.chance(35) {
				g.line("%s %s;", total, lanes.reduction(total, totalKind, lanes.value(pick(g, 0, 1, 2))))
			} else {
				lanes.store(g.cast(k, lanes.value(pick(g, 0, 1, 2))))
			}
		}
		if g.chance(15) {
			g.line("%s[%s++] = %s;", g.arrayOf(k), follower, g.cast(k, lanes.value(1)))
		}
		if depth > 0 && g.chance(20) {
			g.block(1, min(depth, 1), limit)
		}
	})
	g.scope = append(g.scope[:outer], variable{name: total, kind: totalKind})
	g.line("}")
	g.line("mix(%s + %s);", total, follower)
}

// lanes writes the expressions of an array loop.
type lanes struct {
	*generator
	kind               kind
	counter, invariant string
	segments           bool // it may go through memory segments
}

func (l lanes) position() string {
	return l.counter + pick(l.generator, "", "", "", "", " + 1", " - 1", " + 2", " - 2")
}

func (l lanes) inArray(k kind) string {
	return fmt.Sprintf("%s[%s]", l.arrayOf(k), fmt.Sprintf(pick(l.generator, "(int) %s", "(int) %s", "(int) (%s)"), l.position()))
}

// inSegment returns the start of a call of a segment's get or set, or "" if an array is to be used.
func (l lanes) inSegment(k kind, verb string) string {
	if !l.segments || l.chance(30) {
		return ""
	}
	l.cost += 3
	layout, size := "JAVA_"+strings.ToUpper(k.java()), [...]int{4, 8, 4, 8, 1, 2, 2}[k]
	// Floats stay out of the memory that is read as integers, where the bits of a NaN would show.
	if k.isFloating() || l.chance(25) {
		return fmt.Sprintf("MemorySegment.ofArray(%s).%sAtIndex(%s, %s", k.array(), verb, layout, l.position())
	}
	if l.chance(50) {
		return fmt.Sprintf("%s.%sAtIndex(%s, %s", pick(l.generator, "MEMORY", "slice"), verb, layout, l.position())
	}
	if size > 1 {
		layout += "_UNALIGNED"
	}
	return fmt.Sprintf("MEMORY.%s(%s, (%s) * %d%s", verb, layout, l.position(), size, pick(l.generator, "", "L", " + 1", "L + phase", " + 3L"))
}

func (l lanes) element(k kind) string {
	if call := l.inSegment(k, "get"); call != "" {
		return call + ")"
	}
	return l.inArray(k)
}

func (l lanes) store(value string) {
	if call := l.inSegment(l.kind, "set"); call != "" {
		l.line("%s, %s);", call, value)
	} else {
		l.line("%s %s %s;", l.inArray(l.kind), pick(l.generator, "=", "=", "+="), value)
	}
}

// reduction returns the rest of an assignment to a total.
func (l lanes) reduction(total string, k kind, value string) string {
	switch {
	case l.chance(20) || k.isFloating() && l.chance(50):
		return "= " + l.cast(k, fmt.Sprintf("Math.%s(%s, %s)", pick(l.generator, "min", "max"), total, value))
	case l.kind.isFloating():
		return "+= " + value
	}
	return pick(l.generator, "+= ", "+= ", "^= ", "|= ", "-= ", "*= ") + value
}

func (l lanes) value(depth int) string {
	l.cost++
	if depth == 0 || l.chance(25) {
		return pick(l.generator, l.element(l.kind), l.element(l.kind), l.element(l.kind), l.invariant, l.literal(l.kind),
			l.cast(l.kind, pick(l.generator, l.counter, l.element(l.numericKind()))))
	}
	if l.chance(20) {
		k := pick(l.generator, l.kind, l.numericKind())
		tested := l.element(k)
		arm := func() string { return l.cast(l.kind, pick(l.generator, tested, l.invariant, l.counter, "0", "1")) }
		return fmt.Sprintf("(%s %s %s ? %s : %s)", tested, pick(l.generator, "<", "<=", "==", "!=", ">", ">="),
			pick(l.generator, l.element(k), l.element(k), l.invariant, "6"), arm(), arm())
	}
	patterns := []string{"(%s + %s)", "(%s - %s)", "(%s * %s)", "Math.min(%s, %s)", "Math.max(%s, %s)", "(Math.abs(%s) + %s)"}
	if l.kind.isFloating() {
		patterns = append(patterns, "(%s / %s)")
	} else {
		patterns = append(patterns, "(%s & %s)", "(%s ^ %s)", "(%s << 3 | %s)", "((%s >> 2) + %s)", "((%s >>> 5) + %s)",
			"(%s << CONSTANT ^ %s)", "((%s >> phase) - %s)", "(Integer.rotateLeft((int) %s, 9) + %s)")
	}
	return fmt.Sprintf(pick(l.generator, patterns...), l.value(depth-1), l.value(depth-1))
}
