package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

func TestDifferencesSeesOutputAndExitCode(t *testing.T) {
	hotspot := Result{Stdout: "a\nb\n", Stderr: "warning"}
	if report := (Result{Stdout: "a\nb\n"}).Differences(hotspot); report != "" {
		t.Errorf("equal runs differ: %s", report)
	}
	for want, result := range map[string]Result{
		"line 2":      {Stdout: "a\nc\n"},
		"line 3":      {Stdout: "a\nb"},
		"exit code 3": {Stdout: "a\nb\n", Code: 3},
	} {
		if report := result.Differences(hotspot); !strings.Contains(report, want) {
			t.Errorf("%+v: got %q, want %q", result, report, want)
		}
	}
}

func scriptCase(t *testing.T, script string) *Case {
	folder := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if err := os.WriteFile(filepath.Join(folder, "cmd"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	c := newCase(folder)
	if err := c.Prepare(t.Context(), jdktest.Find(t)); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestASilentCaseIsAnError(t *testing.T) {
	if _, err := scriptCase(t, "$JAVA Absent").RunOnHotSpot(t.Context()); err == nil || !strings.Contains(err.Error(), "Absent") {
		t.Errorf("got %v", err)
	}
}

func TestAHangingCaseIsStopped(t *testing.T) {
	c := scriptCase(t, "sleep 600 | cat")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := c.RunOnCortado(ctx, nil, "off"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
