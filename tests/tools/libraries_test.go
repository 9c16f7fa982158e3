//go:build workloads

package tools

import (
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/inspect/check"
)

// Libraries from several compilers, which javac's habits alone would not stand for.
func TestCheckFindsNothingInConsistentLibraries(t *testing.T) {
	t.Parallel()
	var jars []string
	for _, name := range []string{"guava", "clojure", "commons-lang3", "jackson-databind"} {
		jars = append(jars, "/usr/share/java/"+name+".jar")
	}
	result := decodeAll[check.Result](t, cortado(t, t.TempDir(), 0, "check", "--json", "-cp", strings.Join(jars, ":")).stdout)[0]
	if result.Classes < 5000 || len(result.Warnings) > 0 {
		t.Errorf("checked %d classes: %s; `make packages` installs the jars", result.Classes, result.Warnings)
	}
}
