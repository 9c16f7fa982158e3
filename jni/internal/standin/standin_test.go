package standin

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ebitengine/purego"
)

func TestTheDynamicLinkerFindsEachSymbol(t *testing.T) {
	library := Library{Name: "libstandin-test.so", Version: "TEST_1", Symbols: map[string]uintptr{}}
	for i := range 40 {
		library.Symbols[fmt.Sprint("symbol", i)] = 1<<40 + uintptr(i)
	}
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, library.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := purego.Dlopen(path, purego.RTLD_NOW); err != nil {
		t.Fatal(err)
	}
	byName, err := purego.Dlopen(library.Name, purego.RTLD_NOW)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range library.Symbols {
		if got, err := purego.Dlsym(byName, name); got != want {
			t.Errorf("%s is at %#x (%v), want %#x", name, got, err, want)
		}
	}
	if _, err := purego.Dlsym(byName, "symbol40"); err == nil {
		t.Error("found a symbol that the library does not have")
	}
}
