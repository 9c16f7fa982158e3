package randomprograms

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/cortadovm/cortado" // makes go test forget its results when the VM changes
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/tests/harness"
)

var (
	cortado   string
	firstSeed = flag.Uint64("seed", 1, "the first program's seed")
	programs  = flag.Uint64("programs", 60, "how many programs to run")
	batchSize = flag.Uint64("batch", 200, "how many programs share a javac run and a JVM")
	options   = flag.String("options", "", "Cortado's options for one mode, in place of the usual modes")
	runs      = flag.Int("runs", 1, "how many times to run each mode, on one cache")
	keep      = flag.String("keep", "", "a `folder` for the source of each program that fails, in place of the log")
)

func TestMain(m *testing.M) { os.Exit(harness.TestMain(m, &cortado)) }

func TestASeedGivesOneProgram(t *testing.T) {
	first, again, other := Generate(7), Generate(7), Generate(8)
	if first != again || strings.ReplaceAll(other, Name(8), Name(7)) == first {
		t.Error("programs must depend on the seed, and on nothing else")
	}
}

func TestProgramsAgreeWithHotSpot(t *testing.T) {
	modes := append(harness.Modes(), harness.Mode{Name: "eager", Options: []string{"-Xcortado:eager"}})
	for i := range modes {
		if modes[i].Name == "gc-stress" {
			modes[i].Options = []string{"-Xcortado:gc-stress=200"} // these programs allocate all the time
		}
	}
	if *options != "" {
		modes = []harness.Mode{{Name: "options", Options: strings.Fields(*options)}}
	}
	end := *firstSeed + *programs
	for first := *firstSeed; first < end; first += *batchSize {
		last := min(first+*batchSize, end) - 1
		t.Run(fmt.Sprintf("%d-%d", first, last), func(t *testing.T) {
			t.Parallel()
			b := compile(t, first, last)
			want := b.expectations(t)
			for _, mode := range modes {
				t.Run(mode.Name, func(t *testing.T) {
					b := b
					b.cache = filepath.Join(t.TempDir(), "cache")
					for range *runs {
						b.compare(t, mode, want)
					}
				})
			}
		})
	}
}

// batch is a number of compiled programs.
type batch struct {
	names   []string
	sources map[string]string
	classes string
	cache   string
}

func compile(t *testing.T, first, last uint64) batch {
	b := batch{sources: map[string]string{"Support.java": Support}}
	for seed := first; seed <= last; seed++ {
		b.names = append(b.names, Name(seed))
		b.sources[Name(seed)+".java"] = Generate(seed)
	}
	b.classes = jdktest.Compile(t, b.sources, "-nowarn", "-Xlint:none")
	return b
}

// run runs programs in one JVM, and returns the output of each that it reached.
func (b batch) run(t *testing.T, java, names []string) (outputs []string, stderr string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute+time.Duration(len(names))*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, java[0], slices.Concat(java[1:], []string{"-cp", b.classes, "Support"}, names)...)
	command.Env = append(harness.Environment(), "CORTADO_CACHE="+b.cache)
	result, err := harness.Run(ctx, command)
	outputs = strings.Split(result.Stdout, "== ")[1:]
	if len(outputs) == 0 {
		t.Fatalf("%s ran no program: %v\n%s%s", java, err, result.Stdout, result.Stderr)
	}
	if err != nil || result.Code != 0 {
		outputs[len(outputs)-1] += fmt.Sprintf("(exit code %d, error %v)\n", result.Code, err)
	}
	return outputs, result.Stderr
}

// expectations runs the batch on HotSpot. It uses the first compiler alone, as
// the simpler one is the better judge of such programs, and without its range check
// elimination, which disagrees with HotSpot's own interpreter on a few of them.
func (b batch) expectations(t *testing.T) []string {
	want, stderr := b.run(t, []string{jdktest.Tool(t, "java"), "-XX:TieredStopAtLevel=1", "-XX:-RangeCheckElimination", "-XX:+UseSerialGC"}, b.names)
	if len(want) != len(b.names) || stderr != "" {
		t.Fatalf("HotSpot stopped in %s\n%s", want[len(want)-1], stderr)
	}
	calls, faults := 0, 0
	for line := range strings.Lines(strings.Join(want, "")) {
		var phase, hash, c, f int
		if _, err := fmt.Sscanf(line, "phase %d hash %d calls %d faults %d", &phase, &hash, &c, &f); err == nil {
			calls, faults = calls+c, faults+f
		}
	}
	t.Logf("%d calls returned, %d exceptions", calls, faults)
	if len(b.names) >= 20 && (calls < 10_000*len(b.names) || faults == 0) {
		t.Errorf("the programs should be hot, and throw now and then")
	}
	return want
}

// compare goes on in a new JVM after a program that ends one.
func (b batch) compare(t *testing.T, mode harness.Mode, want []string) {
	const mostReports = 3
	failures := 0
	for done := 0; done < len(b.names); {
		got, stderr := b.run(t, append([]string{cortado}, mode.Options...), b.names[done:])
		for _, output := range got {
			if output != want[done] {
				b.report(t, b.names[done], mode, output, want[done], stderr)
				if failures++; failures == mostReports {
					t.FailNow()
				}
			}
			done++
		}
	}
}

func (b batch) report(t *testing.T, name string, mode harness.Mode, got, want, stderr string) {
	t.Errorf("%s differs with %v; to run it alone, use -seed %s -programs 1\nCortado: %sHotSpot: %s%.3000s", name, mode.Options, name[1:], got, want, stderr)
	if *keep == "" {
		t.Log(b.sources[name+".java"])
		return
	}
	for _, file := range []string{name + ".java", "Support.java"} {
		if err := os.MkdirAll(*keep, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(*keep, file), []byte(b.sources[file]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
