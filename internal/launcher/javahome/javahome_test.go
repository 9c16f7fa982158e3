package javahome

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

func write(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAHomeCanBeUpdatedFromItself(t *testing.T) {
	library, folder := jdktest.Find(t).Original(), filepath.Join(t.TempDir(), "my hôme")
	if err := Make(folder, library, write(t, filepath.Join(t.TempDir(), "cortado"), "old")); err != nil {
		t.Fatal(err)
	}
	home, err := jdk.Open(folder)
	if err != nil || home.Original() != library {
		t.Fatalf("got %v, %v", home, err)
	}
	if err := Make(folder, home, write(t, filepath.Join(t.TempDir(), "cortado"), "new")); err != nil {
		t.Fatal(err)
	}
	if javac, err := os.ReadFile(filepath.Join(folder, "bin", "javac")); string(javac) != "new" || home.Original() != library {
		t.Errorf("javac is %q, %v, on %v", javac, err, home.Original())
	}
	if got, ok := Of(filepath.Join(folder, "bin", "java")); !ok || got != folder {
		t.Errorf("Of = %s, %v", got, ok)
	}
	if _, ok := Of(filepath.Join(library.Home, "bin", "java")); ok {
		t.Error("the JDK counts as a home")
	}
}

func TestOtherFoldersAreLeftAlone(t *testing.T) {
	folder := t.TempDir()
	notes := write(t, filepath.Join(folder, "notes"), "mine")
	if err := Make(folder, jdktest.Find(t), notes); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("folder holds %v", entries)
	}
}
