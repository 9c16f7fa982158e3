//go:build workloads

package glue

import (
	"os/exec"
	"strings"
	"testing"
)

func TestNativeCasesCallEveryFunction(t *testing.T) {
	const cases = "../../../tests/cases/native/"
	include := includeFolder(t)
	source, err := exec.CommandContext(t.Context(), "gcc", "-E", "-I"+include, "-I"+include+"/linux",
		cases+"native-jni/functions.c", cases+"native-lifecycle/hooks.c").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range standardFunctions(t) {
		if !strings.Contains(string(source), "->"+name+"(") {
			t.Errorf("no case calls %s", name)
		}
	}
}
