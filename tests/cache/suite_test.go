// Package cache checks through the real command that the cache is invisible, whatever has
// changed since it was filled and whatever has become of its files.
package cache

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	_ "github.com/cortadovm/cortado" // makes go test forget its results when the VM changes
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/tests/harness"
)

var (
	cortado string
	// scratch holds what the tests share.
	scratch string
	flips   = flag.Int("flips", 24, "how many times to damage a layer")
)

func TestMain(m *testing.M) { os.Exit(harness.TestMainSharing(m, &cortado, &scratch)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	contents, err := os.ReadFile(path)
	must(t, err)
	return contents
}

var building sync.Once

// built returns a folder of compiled classes: "programs", or the "before" or "after" of a change.
func built(t *testing.T, path ...string) string {
	building.Do(func() {
		programs := filepath.Join(scratch, "programs")
		must(t, os.CopyFS(programs, os.DirFS("testdata/programs")))
		arguments := []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "testdata/Build.java", programs, programs}
		for name, change := range changes(t) {
			files, err := txtar.FS(change)
			must(t, err)
			must(t, os.CopyFS(filepath.Join(scratch, name), files))
			versions, _ := filepath.Glob(filepath.Join(scratch, name, "*"))
			for _, version := range slices.Backward(versions) {
				arguments = append(arguments, version, filepath.Join(scratch, name, "before"))
			}
		}
		jdktest.Run(t, "java", arguments...)
	})
	return filepath.Join(scratch, filepath.Join(path...))
}

// user is a way of starting Cortado. Its methods that return another change one thing.
type user struct {
	*testing.T
	command     []string
	folder      string // the working directory
	cache       string
	environment []string
}

func newUser(t *testing.T) user {
	t.Parallel()
	folder, err := os.MkdirTemp(scratch, "user-")
	must(t, err)
	must(t, os.Chmod(folder, 0o755))
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	u := user{T: t, command: []string{cortado}, folder: folder}
	u = u.with("CORTADO_JDK="+jdktest.Find(t).Home, "CLASSPATH="+built(t, "programs"), "CORTADO_CACHE_LIMIT=")
	return u.withCache(u.path("cache"))
}

func (u user) path(name string) string { return filepath.Join(u.folder, name) }

func (u user) with(variables ...string) user {
	u.environment = slices.Concat(u.environment, variables)
	return u
}

func (u user) withCache(folder string) user {
	u.cache = folder
	return u.with("CORTADO_CACHE=" + folder)
}

func (u user) using(command ...string) user {
	u.command = command
	return u
}

func (u user) onHotSpot() user { return u.using(jdktest.Tool(u.T, "java"), "-XX:TieredStopAtLevel=1") }

func (u user) prepare(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, u.command[0], slices.Concat(u.command[1:], arguments)...)
	command.Dir, command.Env = u.folder, append(harness.Environment(), u.environment...)
	return command
}

// outcome is all that a run shows, with the optimiser's log apart.
type outcome struct {
	stdout, stderr, log string
	code                int
}

func (o outcome) String() string {
	return fmt.Sprintf("%s%s(exit code %d)\n", o.stdout, o.stderr, o.code)
}

func (u user) try(arguments ...string) (outcome, error) {
	ctx, cancel := context.WithTimeout(u.Context(), 2*time.Minute)
	defer cancel()
	result, err := harness.Run(ctx, u.prepare(ctx, arguments...))
	o := outcome{stdout: result.Stdout, code: result.Code}
	o.stderr, o.log = harness.SplitOptimiserLog(result.Stderr)
	return o, err
}

func (u user) run(arguments ...string) outcome {
	u.Helper()
	o, err := u.try(arguments...)
	must(u.T, err)
	return o
}

// uncached returns what a command line does without a cache.
func (u user) uncached(arguments ...string) outcome {
	u.Helper()
	o := u.withCache("off").run(arguments...)
	if o.stdout == "" {
		u.Fatalf("%q prints nothing to compare:\n%v", arguments, o)
	}
	return o
}

// expect runs a command line, and returns the optimiser's log.
func (u user) expect(want outcome, arguments ...string) string {
	u.Helper()
	got := u.run(append([]string{harness.LogOptimiser}, arguments...)...)
	if got.String() != want.String() {
		u.Fatalf("%q gave\n%.3000vand not\n%v", arguments, got, want)
	}
	return got.log
}

// fill runs a command line until every part of the cache is in use, but for optimised code.
func (u user) fill(want outcome, arguments ...string) {
	u.Helper()
	for range 3 {
		u.expect(want, arguments...)
	}
	if !u.startsFromOwnEntry(arguments...) {
		u.Fatalf("%q has left no entry", arguments)
	}
}

// warm runs a command line until it uses saved optimised code for a method of a class. A run can
// end before the optimiser is done, and a later one finds one method not worth a save, so that
// may take a fresh start.
func (u user) warm(want outcome, class string, arguments ...string) {
	u.Helper()
	for range 8 {
		for range 4 {
			if strings.Contains(u.expect(want, arguments...), "adopted "+class+".") {
				return
			}
		}
		must(u.T, os.RemoveAll(u.cache))
	}
	u.Fatalf("%q does not come to use saved code for %s", arguments, class)
}

func (u user) explain(arguments ...string) string {
	u.Helper()
	return u.run(append([]string{"cache", "explain"}, arguments...)...).String()
}

func (u user) startsFromOwnEntry(arguments ...string) bool {
	return strings.Contains(u.explain(arguments...), "starts from its own entry")
}

func (u user) wantText(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// files returns the paths of all that is in the cache.
func (u user) files() []string {
	paths, err := filepath.Glob(filepath.Join(u.cache, "*"))
	must(u.T, err)
	return paths
}

// entry returns the path of the layer that a command line would start from.
func (u user) entry(arguments ...string) string {
	u.Helper()
	explanation := u.explain(arguments...)
	for _, path := range u.files() {
		if strings.Contains(explanation, "entry: "+filepath.Base(path)) {
			return path
		}
	}
	u.Fatalf("no entry for %q:\n%s", arguments, explanation)
	return ""
}

func (u user) shell(script string, arguments ...string) {
	u.Helper()
	if o := u.using("sh", "-ec", script, "sh").run(arguments...); o.code != 0 {
		u.Fatalf("%s: %v", script, o)
	}
}
