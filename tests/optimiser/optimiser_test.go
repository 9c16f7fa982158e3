// Package optimiser checks that the optimiser does its work, which a comparison of outputs cannot show.
//
// Each program in testdata must print the same with and without the optimiser, which must refuse none
// of its methods. Comments before a method say what its last graph must hold, as regular expressions:
//
//	// has: EXPRESSION
//	// has with vectors: EXPRESSION only on a processor that has them
//	// lacks: EXPRESSION
//	// hottest lacks: EXPRESSION    in the blocks that run most often
//	// compilations: MOST
package optimiser

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "github.com/cortadovm/cortado" // makes go test forget its results when the VM changes
	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/tests/harness"
)

var (
	cortado     string
	expectation = regexp.MustCompile(`(?m)^\s*// (has|has with vectors|lacks|hottest lacks|compilations): (.*)$`)
	declaration = regexp.MustCompile(`(?m)^\s*static .*? (\w+)\(`)
	blockLine   = regexp.MustCompile(`(?m)^b\d+: x(\S+).*$`)
)

func TestMain(m *testing.M) { os.Exit(harness.TestMain(m, &cortado)) }

func TestGraphs(t *testing.T) {
	sources := map[string]string{}
	files, err := filepath.Glob("testdata/*.java")
	if err != nil || len(files) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sources[filepath.Base(file)] = string(text)
	}
	classes := jdktest.Compile(t, sources, "-nowarn")
	for file, source := range sources {
		class := strings.TrimSuffix(file, ".java")
		t.Run(class, func(t *testing.T) {
			want := run(t, "-Xint", "-cp", classes, class)
			got := run(t, "-Xcortado:eager", "-Xcortado:log-optimiser", "-Xcortado:dump="+class+".", "-cp", classes, class)
			if got.Stdout != want.Stdout {
				t.Errorf("optimised code printed\n%sand baseline code\n%s", got.Stdout, want.Stdout)
			}
			if refusal := regexp.MustCompile(`refused ` + class + `.*`).FindString(got.Stderr); refusal != "" {
				t.Error(refusal)
			}
			for _, at := range expectation.FindAllStringSubmatchIndex(source, -1) {
				method := class + "." + declaration.FindStringSubmatch(source[at[1]:])[1]
				expect(t, method, graphsOf(got.Stderr, method), source[at[2]:at[3]], source[at[4]:at[5]])
			}
		})
	}
}

func run(t *testing.T, args ...string) harness.Result {
	command := exec.CommandContext(t.Context(), cortado, args...)
	command.Env = append(harness.Environment(), "CORTADO_CACHE=off")
	result, err := harness.Run(t.Context(), command)
	if err != nil || result.Code != 0 || result.Stdout == "" {
		t.Fatalf("%v: exit code %d, error %v\n%s", args, result.Code, err, result.Stderr[max(0, len(result.Stderr)-3000):])
	}
	return result
}

// graphsOf returns the final graph of each compilation of a method that starts at its top.
func graphsOf(dump, method string) (graphs []string) {
	for compilation := range strings.SplitSeq(dump, "=== ") {
		title, _, _ := strings.Cut(compilation, "\n")
		if _, graph, ok := strings.Cut(compilation, "--- after lower\n"); ok && strings.HasPrefix(title, method+"(") && strings.HasSuffix(title, " at 0") {
			graphs = append(graphs, graph[:regexp.MustCompile(`(?m)^ +[0-9a-f]+ `).FindStringIndex(graph)[0]])
		}
	}
	return graphs
}

func expect(t *testing.T, method string, graphs []string, verb, text string) {
	if len(graphs) == 0 {
		t.Errorf("%s was not optimised", method)
		return
	}
	graph := graphs[len(graphs)-1]
	switch verb {
	case "compilations":
		if most, _ := strconv.Atoi(text); len(graphs) > most {
			t.Errorf("%s was compiled %d times, want at most %s", method, len(graphs), text)
		}
		return
	case "hottest lacks":
		graph = hottest(graph)
	}
	wanted := verb == "has" || verb == "has with vectors" && host.Detect().NewAssembler().HasVectors()
	if regexp.MustCompile(text).MatchString(graph) != wanted {
		t.Errorf("%s, %s: %s\n%s", method, verb, text, graph)
	}
}

// hottest returns the blocks that run at least half as often as any other.
func hottest(graph string) string {
	var frequencies []float64
	for _, line := range blockLine.FindAllStringSubmatch(graph, -1) {
		frequency, _ := strconv.ParseFloat(line[1], 64)
		frequencies = append(frequencies, frequency)
	}
	var text strings.Builder
	for i, values := range blockLine.Split(graph, -1)[1:] {
		if 2*frequencies[i] >= slices.Max(frequencies) {
			text.WriteString(values)
		}
	}
	return text.String()
}
