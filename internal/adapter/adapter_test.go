package adapter_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/adapter"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

var seed = flag.Uint64("seed", 1, "the seed of the generated call sites")

func TestSplitRecipe(t *testing.T) {
	for _, c := range []struct {
		recipe          string
		arguments       int
		constants, want []string
	}{
		{"", 0, nil, []string{""}},
		{"a\x01\x01b", 2, nil, []string{"a", "", "b"}},
		{"\x02<\x01\x02\x02>", 1, []string{"\x01", "\x02", ""}, []string{"\x01<", "\x02>"}},
		{"\x01", 2, nil, nil},
		{"\x02", 0, nil, nil},
		{"", 0, []string{"spare"}, nil},
	} {
		if got, ok := adapter.SplitRecipe(c.recipe, c.arguments, c.constants); ok != (c.want != nil) || !slices.Equal(got, c.want) {
			t.Errorf("%q gives %q, %v", c.recipe, got, ok)
		}
	}
}

// kind is a Java type, and expressions for values at its edges.
type kind struct {
	name   string
	values []string
}

var kinds = []kind{
	{"boolean", []string{"true", "false"}},
	{"byte", []string{"(byte) -128", "(byte) 7"}},
	{"short", []string{"(short) -32768", "(short) 300"}},
	{"char", []string{`'x'`, `'\u00e9'`, `'\u8a9e'`, `'\0'`}},
	{"int", []string{"Integer.MIN_VALUE", "0", "1000000"}},
	{"long", []string{"Long.MIN_VALUE", "-1L", "1L << 40"}},
	{"float", []string{"Float.NaN", "-0f", "0f", "1e10f"}},
	{"double", []string{"Double.NaN", "-0.0", "0.0", "1e-300"}},
	{"String", []string{"(String) null", `""`, `"text"`, `"\u30c6\ud83d"`}},
	{"Integer", []string{"(Integer) null", "1000"}},
	{"Object", []string{"null", `new Noisy("a")`, `new Noisy("\u5e45")`, "new Noisy(null)"}},
}

var literals = []string{"", "", "", " ", `\u00e9`, `\u20ac`, `\0`, `\1`, `\2`}

const frame = `
public class Shapes {
    record Noisy(String name) {
        @Override public boolean equals(Object o) { show("equals " + name); return o instanceof Noisy n && java.util.Objects.equals(name, n.name); }
        @Override public int hashCode() { show("hashCode " + name); return java.util.Objects.hashCode(name); }
        @Override public String toString() { show("toString " + name); return name; }
    }
    // Equality also depends on how a string is coded, which printing would not show.
    static void show(Object o) {
        String s = String.valueOf(o);
        System.out.println(java.net.URLEncoder.encode(s, java.nio.charset.StandardCharsets.UTF_16).concat(s.equals(new String(s.toCharArray())) ? "" : " miscoded"));
    }
%s
    public static void main(String[] args) {
%s    }
}`

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// shapes returns a program with a record, a concatenation and a capturing lambda for each of
// some lists of types. The longest are near the limits of a concatenation and of a method.
func shapes(random *rand.Rand) string {
	var members, calls strings.Builder
	for n, length := range []int{0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 8, 13, 21, 40, 125} {
		var parameters, names, values, others []string
		concatenation := `""`
		for i := range length {
			k, name := pick(random, kinds), fmt.Sprint("v", i)
			parameters, names, values = append(parameters, k.name+" "+name), append(names, name), append(values, pick(random, k.values))
			if others = append(others, values[i]); random.IntN(length) == 0 {
				others[i] = pick(random, k.values)
			}
			concatenation += fmt.Sprintf(` + %s + "%s"`, name, pick(random, literals))
		}
		fmt.Fprintf(&members, `    record R%d(%s) {}
    static R%[1]d use%[1]d(%[2]s) {
        show(%s);
        java.util.function.Supplier<R%[1]d> captured = () -> new R%[1]d(%[4]s);
        return captured.get();
    }
`, n, strings.Join(parameters, ", "), concatenation, strings.Join(names, ", "))
		fmt.Fprintf(&calls, `        { var a = use%d(%s); var b = use%[1]d(%[3]s);
          show(a); show(b.hashCode()); show(a.equals(b)); show(a.equals(a)); show(a.equals(null)); show(a.equals("")); }
`, n, strings.Join(values, ", "), strings.Join(others, ", "))
	}
	return fmt.Sprintf(frame, members.String(), calls.String())
}

func TestAdaptersDoWhatTheLibrarysLinkageDoes(t *testing.T) {
	source := shapes(rand.New(rand.NewPCG(*seed, 0)))
	classes := jdktest.Compile(t, map[string]string{"Shapes.java": source})
	run := func(option string) string {
		var output bytes.Buffer
		config := cortado.Config{JDK: jdktest.Find(t).Home, Stdout: &output, Stderr: &output, Env: []string{"CORTADO_CACHE=off"}}
		if err := cortado.Run(context.Background(), config, "java", option, "-cp", classes, "Shapes"); err != nil {
			t.Fatalf("%v\n%s", err, output.String())
		}
		return output.String()
	}
	var got []string
	adapters := map[string]int{}
	for line := range strings.Lines(run("-verbose:class")) {
		if !strings.HasPrefix(line, "[") {
			got = append(got, line)
		}
		for _, suffix := range []string{"$$Concat", "$$Record", "$$Factory"} {
			adapters[suffix] += strings.Count(line, suffix)
		}
	}
	for suffix, count := range adapters {
		if count < 10 {
			t.Errorf("only %d classes named %s were loaded", count, suffix)
		}
	}
	want := slices.Collect(strings.Lines(run("-Xcortado:library-linkage")))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] || strings.Contains(got[i], "miscoded") {
			t.Fatalf("line %d is %q, and through the library %q\n%s", i+1, got[i], want[i], source)
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d lines, and through the library %d", len(got), len(want))
	}
}
