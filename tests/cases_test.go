// Package tests checks the cortado command from outside, against HotSpot.
package tests

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	_ "github.com/cortadovm/cortado" // makes go test forget its results when the VM changes
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/tests/harness"
)

var (
	cortado string
	limit   = flag.Duration("limit", 3*time.Minute, "the longest that one run of a case may take")
)

func TestMain(m *testing.M) { os.Exit(harness.TestMain(m, &cortado)) }

func TestStartup(t *testing.T) {
	// Only programs this small can afford to have the heap checked at each collection.
	verified := harness.Mode{Name: "verify-heap", Options: []string{"-Xcortado:gc-stress=100", "-Xcortado:verify-heap"}}
	verified.Later = []harness.Mode{verified, verified}
	compareSet(t, "startup", append(harness.Modes(), verified))
}

func TestConformance(t *testing.T) { compareSet(t, "conformance", harness.Modes()) }
func TestRegressions(t *testing.T) { compareSet(t, "regressions", harness.Modes()) }

func limited(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), *limit)
	t.Cleanup(cancel)
	return ctx
}

// compareSet runs each case of a set in each mode, as the subtest case/mode.
func compareSet(t *testing.T, set string, modes []harness.Mode) {
	t.Parallel()
	cases, err := harness.Load(filepath.Join("cases", set))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			library := jdktest.Find(t)
			hotspot := sync.OnceValues(func() (harness.Result, error) {
				if err := c.Prepare(limited(t), library); err != nil {
					return harness.Result{}, err
				}
				return c.RunOnHotSpot(limited(t))
			})
			for _, mode := range modes {
				t.Run(mode.Name, func(t *testing.T) {
					want, err := hotspot()
					if err != nil {
						t.Fatal(err)
					}
					compare(t, c, mode, want)
				})
			}
		})
	}
}

// compare runs a case on an empty cache, and then in the mode's later ones on what that has become.
func compare(t *testing.T, c *harness.Case, mode harness.Mode, want harness.Result) {
	cache := filepath.Join(t.TempDir(), "cache")
	for earlier, mode := range append([]harness.Mode{mode}, mode.Later...) {
		got, err := c.RunOnCortado(limited(t), append([]string{cortado}, c.Options(mode)...), cache)
		if err != nil {
			t.Fatalf("%s, with a cache that has seen %d runs: %v", mode.Name, earlier, err)
		}
		if report := got.Differences(want); report != "" {
			t.Fatalf("%s, with a cache that has seen %d runs: %s", mode.Name, earlier, report)
		}
	}
}
