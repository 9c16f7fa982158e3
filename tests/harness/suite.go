package harness

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// TestMain builds Cortado, stores its path in binary and runs a package's tests.
// The flag -cortado names a binary to test instead.
func TestMain(m *testing.M, binary *string) int { return TestMainSharing(m, binary, new(string)) }

// TestMainSharing is TestMain with a folder for what the tests share. Other users can read it,
// unlike a test's own.
func TestMainSharing(m *testing.M, binary, shared *string) int {
	flag.StringVar(binary, "cortado", "", "the `binary` to test, in place of a fresh build")
	flag.Parse()
	folder, err := os.MkdirTemp("", "cortado-tests-")
	if err == nil {
		defer func() { _ = os.RemoveAll(folder) }()
		*shared = filepath.Join(folder, "shared")
		err = errors.Join(os.Chmod(folder, 0o755), os.Mkdir(*shared, 0), os.Chmod(*shared, 0o755))
	}
	if err == nil && *binary == "" {
		*binary, err = Build(context.Background(), folder)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}
