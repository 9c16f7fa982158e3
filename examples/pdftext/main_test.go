//go:build workloads

package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cortadovm/cortado"
)

// onePage returns a PDF file with a line of text.
func onePage(text string) string {
	content := "BT /F 12 Tf 72 720 Td (" + text + ") Tj ET"
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
	}
	file, table := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 6\n%strailer\n<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(file))
}

func TestRun(t *testing.T) {
	t.Setenv("CORTADO_CACHE", "off")
	var out strings.Builder
	if err := run(t.Context(), strings.NewReader(onePage(`Caf\351 con leche`)), &out, t.TempDir()); err != nil || out.String() != "Café con leche\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
	exception, _ := errors.AsType[*cortado.Exception](run(t.Context(), strings.NewReader("no PDF"), &out, t.TempDir()))
	if exception == nil || exception.Class != "java.io.IOException" {
		t.Errorf("got %v", exception)
	}
}
