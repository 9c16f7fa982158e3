package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func generateFrom(t *testing.T, declarations string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte("package a\n\n"+declarations+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	source, err := generate(dir)
	return string(source), err
}

func TestAdapters(t *testing.T) {
	source, err := generateFrom(t, `
//java:native a/B.mix([[BFZ)B
func mix(t *vm.Thread, this, b heap.Ref, f float32, z bool) (int8, error)

//java:static a/B.initIDs()V
//java:native a/B.hint(JLa/B;)V
func nothing() {}

//java:unsupported a/B.fly()V it has no wings`)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"mix(t, heap.Ref(args[0]), heap.Ref(args[1]), math.Float32frombits(uint32(args[2])), uint8(args[3]) != 0)",
		"return uint64(uint32(javaResult)), err",
		"case \"a/B.hint(JLa/B;)V\":\n\t\treturn nothingAdapter",
		`{Name: "a/B.initIDs()V", Static: true}`,
		"Cortado does not support a/B.fly()V: it has no wings",
	} {
		if !strings.Contains(source, want) {
			t.Errorf("no %q in:\n%s", want, source)
		}
	}
}

func TestMistakes(t *testing.T) {
	for declarations, want := range map[string]string{
		"//java:native a/B.f(I)V\nfunc f(n int32)":                 "passes [heap.Ref int32]",
		"//java:static a/B.f()J\nfunc f() int32":                   "needs [int64]",
		"//java:static a/B.f(La/B)V\nfunc f()":                     "not of the form",
		"//java:static a/B.f()V\n\nfunc f()":                       "not above a function",
		"//java:static a/B.f()V\n//java:static a/B.f()V\nfunc f()": "declared twice",
		"//java:unsupported a/B.f()V":                              "needs a reason",
		"//java:statik a/B.f()V\nfunc f()":                         "unknown directive",
	} {
		if _, err := generateFrom(t, declarations); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", declarations, err, want)
		}
	}
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	paths, err := filepath.Glob("../../natives/*/" + outputName)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		got, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if want, err := generate(filepath.Dir(path)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v); run go generate ./...", path, err)
		}
	}
}
