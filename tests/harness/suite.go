package harness

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"
)

// TestMain builds Cortado, stores its path in binary and runs a package's tests.
// The flag -cortado names a binary to test instead.
func TestMain(m *testing.M, binary *string) int {
	flag.StringVar(binary, "cortado", "", "the `binary` to test, in place of a fresh build")
	flag.Parse()
	if *binary != "" {
		return m.Run()
	}
	folder, err := os.MkdirTemp("", "cortado-binary-")
	if err == nil {
		defer func() { _ = os.RemoveAll(folder) }()
		*binary, err = Build(context.Background(), folder)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}
