// Package layout checks the shape of the source tree.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/cortadovm/cortado"

// layers lists folders from the top down. A package may import its own layer
// and those below. A folder stands for its subfolders, unless they are listed.
var layers = []string{
	"tests", "benchmarks", "scripts", "examples", "cmd",
	"jni", "jni/internal/cgocall", "jdbc",
	".",
	"internal/pack",
	"internal/unpack",
	"internal/inspect",
	"internal/interop",
	"internal/gocall",
	"internal/launcher",
	"internal/vmoptions",
	"internal/natives",
	"internal/native",
	"internal/cache",
	"internal/vm",
	"internal/tier",
	"internal/compiler",
	"internal/bridge",
	"internal/asm",
	"internal/layer",
	"internal/heap",
	"internal/code",
	"internal/methodarea",
	"internal/adapter",
	"internal/verify",
	"internal/host",
	"internal/inflate",
	"internal/icc",
	"internal/gclog",
	"internal/agentjar",
	"internal/manifest",
	"internal/jdk",
	"internal/jimage",
	"internal/classfile",
	"internal/abi",
	"internal/region",
}

// mayUseUnsafe lists the layers that define views of raw memory.
var mayUseUnsafe = []string{"jni/internal/cgocall", "internal/gocall", "internal/bridge", "internal/heap", "internal/methodarea", "internal/host", "internal/classfile", "internal/abi", "internal/region"}

// layerOf returns a folder's index in layers, or -1.
func layerOf(folder string) int {
	for {
		if index := slices.Index(layers, folder); index >= 0 {
			return index
		}
		if folder = path.Dir(folder); folder == "." {
			return -1
		}
	}
}

// imports returns what each Go file outside tests imports.
func imports(t *testing.T) map[string][]string {
	root := os.DirFS("../..")
	all := map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			all[name] = append(all[name], imported)
		}
		return nil
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("found %d files: %v", len(all), err)
	}
	return all
}

func TestImportsPointDown(t *testing.T) {
	for file, paths := range imports(t) {
		own := layerOf(path.Dir(file))
		if own < 0 {
			t.Errorf("%s is in no layer; add its folder to the list", file)
			continue
		}
		for _, imported := range paths {
			if folder, ours := strings.CutPrefix(imported, module); ours && layerOf(path.Join(".", folder)) < own {
				t.Errorf("%s imports %s, which is above it", file, imported)
			}
		}
	}
}

func TestNoCgoAndLittleUnsafe(t *testing.T) {
	for file, paths := range imports(t) {
		if slices.Contains(paths, "C") {
			t.Errorf("%s uses cgo", file)
		}
		if own := layerOf(path.Dir(file)); slices.Contains(paths, "unsafe") && (own < 0 || !slices.Contains(mayUseUnsafe, layers[own])) {
			t.Errorf("%s imports unsafe; use the views of package region", file)
		}
	}
}
