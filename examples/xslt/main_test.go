//go:build workloads

package main

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	t.Setenv("CORTADO_CACHE", "off")
	orders, err := os.ReadFile("orders.xml")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), "totals.xsl", bytes.NewReader(orders), &out); err != nil || out.String() != "café solo: 1\ncortado: 5\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
	if err := run(t.Context(), "orders.xml", bytes.NewReader(orders), io.Discard); err == nil || !strings.Contains(err.Error(), "stylesheet") {
		t.Errorf("without a stylesheet: %v", err)
	}
}
