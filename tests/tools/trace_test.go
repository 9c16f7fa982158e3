package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/inspect/trace"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

const traced = `
class Base { static int seed = 3; }
class Derived extends Base { static long made; double weight = 0.5; }
class Broken { static int value = 1 / Integer.parseInt("0"); }
class Mortal { static volatile boolean gone; protected void finalize() { gone = true; } }
public class Life {
	static int twice(int n) { return n < 1_000_000 ? 2 * n : -n; }
	static double mix(long big, float small, char letter) {
		Derived kept = new Derived();
		int[] counts = {twice(21)};
		System.gc();
		try { counts[1] = 0; } catch (RuntimeException e) { kept.weight += big; }
		return kept.weight * small + letter;
	}
	public static void main(String[] x) throws Exception {
		System.out.println(mix(1L << 40, 0.25f, 'A'));
		try { Broken.value++; } catch (ExceptionInInitializerError e) { }
		for (new Mortal(); !Mortal.gone; Thread.sleep(1)) System.gc();
		System.runFinalization();
		long sum = 0;
		for (int i = 0; i < 1_000_002; i++) sum += twice(i);
		System.out.println(sum);
		System.exit(7);
	}
}`

func TestTrace(t *testing.T) {
	t.Parallel()
	classes := jdktest.Compile(t, map[string]string{"Life.java": traced}, "-g", "-Xlint:-removal")
	output := cortado(t, classes, 7, "Life").stdout

	t.Run("events", func(t *testing.T) {
		o := cortado(t, classes, 7, "trace", "--json", "--chrome", "chrome.json", "-Xcortado:eager", "Life")
		var lines []string
		events := decodeAll[trace.Event](t, o.stderr)
		for _, e := range events {
			if lines = append(lines, fmt.Sprint(e.Kind, " ", e.Subject(), " ", e.Detail)); strings.HasPrefix(string(e.Class), "java.") {
				t.Errorf("the JDK's %s is traced", e.Class)
			}
		}
		wantInOrder(t, strings.Join(lines, "\n"), "loaded Life by 'app' from file:"+classes, "verified Life", "prepared Life", "initialising Life for the launcher",
			"compiled Life.main", "loaded Base", "loaded Derived", "resolved Life", "Class Derived", "prepared Derived 1 static field, instances of 16 bytes",
			"initialising Derived for new Derived at Life.mix(Life.java:9)", "initialising Base for its subtype Derived", "initialised Base", "initialised Derived",
			"collected  full, for System.gc()", "initialising Broken for getstatic Broken.value", "failed Broken")
		wantInOrder(t, strings.Join(lines, "\n"), "finalised Mortal")
		wantInOrder(t, strings.Join(lines, "\n"), "optimised Life.twice", "deoptimised Life.")
		if o.stdout != output || !slices.IsSortedFunc(events, func(a, b trace.Event) int { return int(a.At - b.At) }) {
			t.Errorf("the program printed %q, not %q, or events are out of order", o.stdout, output)
		}
		type record struct {
			Name, Ph string
			Dur      int
		}
		records := decodeAll[[]record](t, string(must(os.ReadFile(filepath.Join(classes, "chrome.json")))))[0]
		records = slices.DeleteFunc(records, func(r record) bool { return r.Ph == "M" })
		if len(records) != len(events) || records[0].Name != "loaded Life" || records[0].Ph != "X" || records[0].Dur <= 0 {
			t.Errorf("%d records for %d events, the first %+v", len(records), len(events), records[0])
		}
	})

	t.Run("all", func(t *testing.T) {
		wantInOrder(t, cortado(t, classes, 7, "trace", "--all", "Life").stderr, "java.lang.Object by 'bootstrap' from jrt:/java.base", "java.lang.System", " Life by 'app'")
	})

	for _, mode := range []string{"-Xmixed", "-Xcortado:gc-stress=200"} {
		t.Run("steps"+mode, func(t *testing.T) {
			o := cortado(t, classes, 7, "trace", "--step", "Life.mix", "--only", "nothing", mode, "Life")
			wantInOrder(t, o.stderr, "Life.mix 0: new", "locals [big=1099511627776L, small=0.25f, letter='A']  stack []",
				"Base.<clinit> 0: iconst_3", "Derived.<init> 0: aload_0  locals [this=Derived@3]", "stack [Derived@3, 0.5]",
				"Life.twice 0: iload_0  locals [n=21]", "iastore", "kept=Derived@3]  stack [int[]@4, int[]@4, 0, 42]", "java.lang.Runtime.gc (native)",
				"stack [ArrayIndexOutOfBoundsException@5]", "dadd", "kept=Derived@3, counts=int[]@4", "stack [Derived@3, 0.5, 1.099511627776e+12]", "dreturn")
			if o.stdout != output || strings.Contains(o.stderr, "n=0") || strings.Contains(o.stderr, "Life.main ") {
				t.Errorf("the program printed %q, not %q, or there are steps from outside the method", o.stdout, output)
			}
		})
	}

	t.Run("limit", func(t *testing.T) {
		o := cortado(t, classes, 7, "trace", "--step", "Life.main", "--steps", "300", "Life")
		wantInOrder(t, o.stderr, "stepping stops at the limit of 300 steps")
		if count := strings.Count(o.stderr, " ms  step "); count != 300 || o.stdout != output {
			t.Errorf("%d steps, and the program printed %q", count, o.stdout)
		}
		wantInOrder(t, cortado(t, classes, 7, "trace", "--step", "Life.absent", "Life").stderr, "no method that --step names has run")
	})

	t.Run("stepping keeps out of the cache", func(t *testing.T) {
		cache := filepath.Join(t.TempDir(), "cache")
		entries := func(arguments ...string) int {
			if o := run(t, classes, "env", append([]string{"CORTADO_CACHE=" + cache, binary}, arguments...)...); o.stdout != output {
				t.Fatal(o)
			}
			return len(must(filepath.Glob(cache + "/*")))
		}
		if stepped, plain := entries("trace", "--step", "Life.mix", "Life"), entries("Life"); stepped != 0 || plain == 0 {
			t.Errorf("the cache has %d entries after a stepped run, and %d after a plain one", stepped, plain)
		}
	})
}
