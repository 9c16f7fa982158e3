//go:build workloads

package tests

import (
	"slices"
	"testing"

	"github.com/cortadovm/cortado/tests/harness"
)

// These take minutes, and all but the kernels need Debian packages.

func TestApps(t *testing.T)    { compareSet(t, "apps", onOneCache(3)) }
func TestKernels(t *testing.T) { compareSet(t, "kernels", onOneCache(2)) }

func TestNative(t *testing.T)   { compareSet(t, "native", harness.Modes()) }
func TestPrograms(t *testing.T) { compareSet(t, "programs", onOneCache(3)) }

// onOneCache returns the default mode alone, with a number of runs.
func onOneCache(runs int) []harness.Mode {
	plain := harness.Mode{Name: "default"}
	return []harness.Mode{{Name: plain.Name, Later: slices.Repeat([]harness.Mode{plain}, runs-1)}}
}
