// Package randomprograms generates Java programs that strain a compiler. A seed
// always gives the same program, and a program the same output on every correct JVM.
//
// A program is a class with random methods, which main calls until they are
// hot, in four phases. The first has small arguments and one receiver class.
// Later ones bring larger arguments, edge values, nulls, more receivers, a class
// loaded late and branches never taken before, so that code compiled on the
// earlier profile must deoptimise. One method is a long loop that is called
// once a phase and changes its behaviour near its end, for on-stack replacement.
// After each phase the program prints a hash of all results and of its heap.
//
// Programs end because every loop is counted and methods call only earlier
// ones. The generator adds up an estimate of the work, to keep that within a budget.
package randomprograms

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Support is the source of Support.java, which all programs share. Its main
// method runs the programs whose names it is given.
//
//go:embed Support.java
var Support string

// skeleton holds what every program has, with marks for the generated parts.
//
//go:embed skeleton.java.txt
var skeleton string

// Name returns the class name of a seed's program.
func Name(seed uint64) string { return fmt.Sprintf("P%d", seed) }

// The estimated work, in operations.
const (
	overrideBudget = 30
	methodBudget   = 700
	workPerPhase   = 300_000 // for each method
)

type method struct {
	name       string
	result     kind
	parameters []kind
	cost       int
}

type variable struct {
	name     string
	kind     kind
	readOnly bool
}

type generator struct {
	random *rand.Rand
	text   strings.Builder
	indent int
	names  int

	arrayLength int
	hazards     int // the chance in a thousand that an operation lacks its guard
	methods     []method

	// The method being written:
	result     kind
	scope      []variable
	loops      []string // labels of the enclosing loops
	cost       int
	inOverride bool // no calls, since they could lead back here
}

// Generate returns the source of a seed's program.
func Generate(seed uint64) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0xC0FFEE))}
	g.arrayLength = pick(g, 8, 17, 33, 64, 71, 150, 290)
	g.hazards = pick(g, 0, 10, 30, 80)
	source := skeleton
	for strings.Contains(source, "«override»\n") {
		source = strings.Replace(source, "«override»\n", g.capture(3, g.override), 1)
	}
	methods := g.capture(1, func() {
		for range 4 + g.random.IntN(4) {
			g.method()
		}
		for range 4 {
			g.kernel()
		}
		g.longLoop()
	})
	return strings.NewReplacer(
		"«name»", Name(seed),
		"«seed»", fmt.Sprint(int64(seed)),
		"«length»", fmt.Sprint(g.arrayLength),
		"«constant»", g.literal(kindInt),
		"«methods»\n", methods,
		"«calls»\n", g.capture(3, g.hotCalls),
	).Replace(source)
}

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) hazard() bool { return g.random.IntN(1000) < g.hazards }

func (g *generator) capture(indent int, write func()) string {
	g.text.Reset()
	g.indent = indent
	write()
	return g.text.String()
}

// line writes a line, indented according to its braces.
func (g *generator) line(format string, arguments ...any) {
	text := fmt.Sprintf(format, arguments...)
	if strings.HasPrefix(text, "}") {
		g.indent--
	}
	g.text.WriteString(strings.Repeat("    ", g.indent) + text + "\n")
	if strings.HasSuffix(text, "{") {
		g.indent++
	}
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) declare(k kind, readOnly bool) string {
	name := g.fresh(k.prefix())
	g.scope = append(g.scope, variable{name, k, readOnly})
	return name
}

func (g *generator) begin(result kind, parameters ...variable) {
	g.result, g.scope, g.cost = result, parameters, 0
}

// override writes the body of an implementation of Shape.apply.
func (g *generator) override() {
	g.inOverride = true
	g.begin(kindInt, variable{name: "x", kind: kindInt}, variable{name: "y", kind: kindLong}, variable{name: "weight", kind: kindInt})
	if g.chance(50) {
		g.statement(1, overrideBudget/2)
	}
	g.line("return %s;", g.expression(kindInt, 2))
	g.inOverride = false
}

func (g *generator) method() {
	m := method{name: g.fresh("method"), result: pick(g, kindInt, kindInt, kindLong, kindDouble, kindFloat, kindBoolean, kindByte, kindChar, kindBox)}
	g.begin(m.result)
	var parameters []string
	for i := range pick(g, 1, 2, 3, 4, 5, 12) {
		k := kindInt
		if i > 0 {
			k = g.anyKind()
		}
		m.parameters = append(m.parameters, k)
		parameters = append(parameters, k.java()+" "+g.declare(k, false))
	}
	g.line("static %s%s %s(%s) {", pick(g, "", "", "", "", "synchronized "), m.result.java(), m.name, strings.Join(parameters, ", "))
	g.locals(pick(g, 1, 2, 4, 8, 20))
	g.statements(pick(g, 1, 4, 6, 9), 3, g.cost+pick(g, methodBudget/10, methodBudget))
	g.observeLocals()
	g.line("return %s;", g.expression(m.result, 2))
	g.line("}")
	m.cost = g.cost
	g.methods = append(g.methods, m)
}

// kernel writes a method that is nothing but a loop over arrays, so that it may well be vectorised.
func (g *generator) kernel() {
	m := method{name: g.fresh("kernel"), result: kindInt, parameters: []kind{kindInt, kindLong, kindInts}}
	g.begin(m.result)
	g.line("static int %s(int %s, long %s, int[] %s) {", m.name, g.declare(kindInt, true), g.declare(kindLong, true), g.declare(kindInts, true))
	g.arrayLoop(0, 20*g.arrayLength)
	g.line("return 1;")
	g.line("}")
	m.cost = g.cost
	g.methods = append(g.methods, m)
}

func (g *generator) longLoop() {
	g.begin(kindLong)
	g.line("static long longLoop(int %s, long %s) {", g.declare(kindInt, false), g.declare(kindLong, false))
	g.locals(pick(g, 3, 8, 20))
	trips, counter := 6000+g.random.IntN(14000), g.declare(kindInt, true)
	g.line("for (int %s = 0; %[1]s < %d; %[1]s++) {", counter, trips)
	g.line("try {")
	g.block(4, 2, g.cost+40)
	g.line("if (%s > %d) {", counter, trips-g.random.IntN(200)-2)
	g.block(2, 2, g.cost+methodBudget)
	g.line("}")
	g.line("} catch (RuntimeException e) {")
	g.line("mix(Support.kind(e));")
	g.line("if (++faults > 50 && %s < %d) %[1]s = %[2]d; // throwing is slow", counter, trips-200)
	g.line("}")
	g.line("}")
	g.scope = g.scope[:len(g.scope)-1]
	g.observeLocals()
	g.line("return %s;", g.expression(kindLong, 2))
	g.line("}")
}

// hotCalls writes the loops in main that call each method.
func (g *generator) hotCalls() {
	for _, m := range g.methods {
		var arguments []string
		for _, k := range m.parameters {
			arguments = append(arguments, k.input())
		}
		g.line("for (int n = 0, thrown = 0; n < %d && thrown < 100; n++) {", min(max(workPerPhase/m.cost, 400), 4000))
		g.line("try { mix(%s(%s)); calls++; } catch (RuntimeException e) { mix(Support.kind(e)); thrown++; faults++; }", m.name, strings.Join(arguments, ", "))
		g.line("}")
	}
}
