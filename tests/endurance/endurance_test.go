// Package endurance checks through the real command that long runs stay in bounded memory, and that
// the system's limits end in Java's errors.
package endurance

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	_ "github.com/cortadovm/cortado" // makes go test forget its results when the VM changes
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/tests/harness"
)

var (
	cortado string
	// scratch holds the programs and a copy of Cortado.
	scratch  string
	building sync.Once
	loaders  = flag.Int("loaders", 0, "how many costly class loaders to define and drop, under default limits")
)

func TestMain(m *testing.M) { os.Exit(harness.TestMainSharing(m, &cortado, &scratch)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run starts Cortado through the command before, in a new folder that anyone may write to.
func run(t *testing.T, cache string, before []string, arguments ...string) harness.Result {
	copied := filepath.Join(scratch, "cortado")
	building.Do(func() {
		jdktest.Run(t, "javac", "-d", scratch, "testdata/Exhaust.java", "testdata/Loaders.java")
		must(t, exec.Command("install", cortado, copied).Run())
	})
	folder, err := os.MkdirTemp(scratch, "")
	must(t, err)
	must(t, os.Chmod(folder, 0o777))
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	line := slices.Concat(before, []string{copied, "-cp", scratch}, arguments)
	command := exec.CommandContext(ctx, line[0], line[1:]...)
	command.Dir = folder
	command.Env = append(harness.Environment(), "CORTADO_JDK="+jdktest.Find(t).Home, "CORTADO_CACHE="+cache)
	result, err := harness.Run(ctx, command)
	must(t, err)
	return result
}

func TestDroppedLoadersTakeNoMemory(t *testing.T) {
	const mixed = "Plain,Hot,Lambdas,Proxies,Hidden"
	// The limit on metadata makes a few costly loaders show what many would.
	few := []string{"-XX:MaxMetaspaceSize=12m", "-Xmn2m", "Loaders", mixed, "3000"}
	if *loaders != 0 {
		few = []string{"Loaders", mixed, strconv.Itoa(*loaders)}
	}
	cache := t.TempDir()
	for _, c := range []struct {
		name, cache string
		arguments   []string
		kept        int // megabytes of dead classes that the cache may hold on to, so as to save them
	}{
		{"plain", "off", []string{"-Xmn8m", "Loaders", "Plain", "60000"}, 0},
		{"mixed", cache, few, 24},
		{"mixed again", cache, few, 0},
	} {
		result := run(t, c.cache, nil, c.arguments...)
		type sample struct{ defined, unloaded, peak int }
		var samples []sample
		for line := range strings.Lines(result.Stdout) {
			var s sample
			_, err := fmt.Sscan(line, &s.defined, &s.unloaded, &s.peak)
			must(t, err)
			samples = append(samples, s)
		}
		if result.Code != 0 || len(samples) != 10 {
			t.Fatalf("%s: %+v", c.name, result)
		}
		t.Log(c.name, samples)
		if half, last := samples[4], samples[9]; last.unloaded < last.defined/2 || last.peak > half.peak*6/5+c.kept {
			t.Errorf("%s: memory grows from %+v to %+v", c.name, half, last)
		}
	}
}
