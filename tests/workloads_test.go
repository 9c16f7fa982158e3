//go:build workloads

package tests

import (
	"testing"

	"github.com/cortadovm/cortado/tests/harness"
)

// These take minutes, and all but the kernels need Debian packages.

func TestApps(t *testing.T)    { compareSet(t, "apps", harness.Modes()[:1]) }
func TestKernels(t *testing.T) { compareSet(t, "kernels", harness.Modes()[:1]) }

func TestNative(t *testing.T)   { compareSet(t, "native", harness.Modes()) }
func TestPrograms(t *testing.T) { compareSet(t, "programs", harness.Modes()[:1]) }
