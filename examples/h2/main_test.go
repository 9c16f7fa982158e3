//go:build workloads

package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	t.Setenv("CORTADO_CACHE", "off")
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil || out.String() != "cortado: 2 for 4.30\ntea: 1 for 1.80\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
