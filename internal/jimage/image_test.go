package jimage_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/jimage"
)

func TestEveryResourceIsFoundByItsName(t *testing.T) {
	image := jdktest.Image(t)
	classes := 0
	for resource := range image.Resources() {
		if found, ok := image.Find(resource.Module(), resource.Name()); !ok || found != resource {
			t.Fatalf("/%s/%s not found", resource.Module(), resource.Name())
		}
		name, isClass := strings.CutSuffix(resource.Name(), ".class")
		if !isClass || name == "module-info" {
			continue
		}
		classes++
		data, module, err := image.Class(name)
		if err != nil || module != resource.Module() || int64(len(data)) != resource.Size() {
			t.Fatalf("Class(%s) = %d bytes, %s, %v", name, len(data), module, err)
		}
		if owner, _ := image.ModuleOfPackage(filepath.Dir(name)); owner != module {
			t.Fatalf("ModuleOfPackage of %s = %q, want %s", name, owner, module)
		}
	}
	if classes < 5000 {
		t.Errorf("only %d classes", classes)
	}
}

func TestAbsentNames(t *testing.T) {
	image := jdktest.Image(t)
	for _, name := range []string{"", "Object", "java/lang/Absent", "java.lang/Object", "absent/Object", "java/lang/" + strings.Repeat("x", 999)} {
		if _, _, err := image.Class(name); !errors.Is(err, jimage.ErrNotFound) {
			t.Errorf("Class(%q): %v", name, err)
		}
	}
	for _, pkg := range []string{"", "java", "java.lang", "absent"} {
		if module, ok := image.ModuleOfPackage(pkg); ok {
			t.Errorf("ModuleOfPackage(%q) = %s", pkg, module)
		}
	}
	if _, ok := image.Find("java.sql", "java/lang/Object.class"); ok {
		t.Error("found a class in the wrong module")
	}
}

func TestLookUpsDoNotAllocate(t *testing.T) {
	image := jdktest.Image(t)
	name := "java/util/concurrent/ConcurrentHashMap$MapReduceEntriesToDoubleTask.class"
	if n := testing.AllocsPerRun(10, func() {
		resource, _ := image.Find("java.base", name)
		if data, _ := image.Read(resource); len(data) == 0 {
			t.Fatal("not found")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestCompressedImagesEqualTheOriginal(t *testing.T) {
	original := jdktest.Image(t)
	// Some JDKs have no jmod files to link from, so jlink gets the module as a folder.
	modules := t.TempDir()
	jdktest.Run(t, "jimage", "-J-XX:TieredStopAtLevel=1", "extract", "--dir", modules, "--include", "regex:/java.base/.*", jdktest.Find(t).Modules())
	for _, compression := range []string{"zip-1", "1"} { // 1 is compact-cp
		t.Run(compression, func(t *testing.T) {
			t.Parallel()
			home := filepath.Join(t.TempDir(), "runtime")
			jdktest.Run(t, "jlink", "-J-XX:TieredStopAtLevel=1", "--module-path", modules, "--add-modules", "java.base",
				"--disable-plugin", "system-modules", "--disable-plugin", "generate-jli-classes", "--compress", compression, "--output", home)
			image, err := jimage.Open(filepath.Join(home, "lib", "modules"))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = image.Close() }()
			compared := 0
			for resource := range image.Resources() {
				got, err := image.Read(resource)
				if err != nil {
					t.Fatal(err)
				}
				if name, ok := strings.CutSuffix(resource.Name(), ".class"); ok && strings.HasPrefix(name, "java/util/") {
					compared++
					if want, _, _ := original.Class(name); !bytes.Equal(got, want) {
						t.Fatalf("%s differs", name)
					}
				}
			}
			if compared < 1000 {
				t.Errorf("compared only %d classes", compared)
			}
		})
	}
}

func TestOpenNamesTheCause(t *testing.T) {
	for want, contents := range map[string][]byte{
		"truncated":           jdktest.Image(t).Bytes()[:4096],
		"not a little-endian": bytes.Repeat([]byte("text"), 20),
	} {
		path := filepath.Join(t.TempDir(), "modules")
		if err := os.WriteFile(path, contents, 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := jimage.Open(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q and the path", err, want)
		}
	}
}

func BenchmarkClass(b *testing.B) {
	image := jdktest.Image(b)
	for b.Loop() {
		if _, _, err := image.Class("java/util/concurrent/ConcurrentHashMap"); err != nil {
			b.Fatal(err)
		}
	}
}
