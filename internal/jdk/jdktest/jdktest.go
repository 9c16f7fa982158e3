// Package jdktest gives tests the JDK. Without one they fail; they never skip.
package jdktest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/jimage"
)

// Find returns the JDK that Cortado would run on.
func Find(t testing.TB) jdk.JDK {
	t.Helper()
	found, err := jdk.Find("")
	if err != nil {
		t.Fatalf("%v\n`make test` gets one", err)
	}
	return found
}

// Image opens the JDK's module image until the test ends.
func Image(t testing.TB) *jimage.Image {
	t.Helper()
	image, err := jimage.Open(Find(t).Modules())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := image.Close(); err != nil {
			t.Error(err)
		}
	})
	return image
}

// Tool returns the path of one of the JDK's commands, such as javac.
func Tool(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Find(t).Original().Home, "bin", name)
}

// Run runs one of the JDK's commands on HotSpot and returns all that it printed.
func Run(t testing.TB, tool string, arguments ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), Tool(t, tool), arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", tool, arguments, err, output)
	}
	return string(output)
}

// Compile compiles Java sources, given by file name, and returns the temporary
// folder that holds their classes.
func Compile(t testing.TB, sources map[string]string, options ...string) string {
	t.Helper()
	folder, classes := t.TempDir(), t.TempDir()
	arguments := append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-d", classes}, options...)
	for name, source := range sources {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, path)
	}
	Run(t, "javac", arguments...)
	return classes
}

// CompileC builds a library that can use JNI with gcc, and returns its path in a temporary folder.
func CompileC(t testing.TB, name, source string) string {
	t.Helper()
	include, library := filepath.Join(Find(t).Original().Home, "include"), filepath.Join(t.TempDir(), "lib"+name+".so")
	gcc := exec.CommandContext(t.Context(), "gcc", "-O1", "-shared", "-fPIC", "-pthread", "-I"+include, "-I"+include+"/linux", "-o", library, "-xc", "-")
	gcc.Stdin = strings.NewReader(source)
	if output, err := gcc.CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%s", err, output)
	}
	return library
}

// Classes returns the files of classes in the JDK's image, by their internal names.
func Classes(t testing.TB, names ...string) (files [][]byte) {
	t.Helper()
	image := Image(t)
	for _, name := range names {
		data, _, err := image.Class(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, slices.Clone(data))
	}
	return files
}
