// Package tools checks inspect, check, trace, profiles and heap dumps through the command.
package tools

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode"

	_ "github.com/cortadovm/cortado" // makes go test forget its results when the VM changes
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/tests/harness"
)

var binary string

// TestMain gives the tests a cache of their own.
func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "cortado-cache-"))
	if err := os.Setenv("CORTADO_CACHE", cache); err != nil {
		panic(err)
	}
	code := harness.TestMain(m, &binary)
	if err := os.RemoveAll(cache); err != nil {
		panic(err)
	}
	os.Exit(code)
}

type outcome struct {
	stdout, stderr string
	code           int
}

// run runs a program in a folder.
func run(t *testing.T, folder, program string, arguments ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.Stdout, command.Stderr = folder, &stdout, &stderr
	command.Env = append(os.Environ(), "CLASSPATH=", "CORTADO_JDK="+jdktest.Find(t).Home)
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// cortado runs the command, which must end with the given code.
func cortado(t *testing.T, folder string, code int, arguments ...string) outcome {
	t.Helper()
	o := run(t, folder, binary, arguments...)
	if o.code != code {
		t.Fatalf("cortado %q ended with %d, not %d\n%s%s", arguments, o.code, code, o.stdout, o.stderr)
	}
	return o
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

// writeJar packs folders of classes, or other files.
func writeJar(t *testing.T, path string, contents ...fs.FS) {
	t.Helper()
	var data bytes.Buffer
	jar := zip.NewWriter(&data)
	for _, files := range contents {
		if err := jar.AddFS(files); err != nil {
			t.Fatal(err)
		}
	}
	if err := jar.Close(); err != nil {
		t.Fatal(err)
	}
	write(t, path, data.Bytes())
}

func file(name, text string) fs.FS { return fstest.MapFS{name: {Data: []byte(text)}} }

// decodeAll reads a series of JSON values.
func decodeAll[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%v in %.500s", err, text)
		}
		values = append(values, value)
	}
	return values
}

// wantInOrder checks that a text has each of the parts, one after the other.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%.6000s", part, text)
		}
	}
}

func wantPrintable(t *testing.T, text string) {
	t.Helper()
	if at := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); at >= 0 {
		t.Errorf("an unprintable character starts %.40q", text[at:])
	}
}

func TestHelpAndMistakes(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "Main.java"), []byte("precious"))
	write(t, filepath.Join(folder, "Torn.class"), []byte("\xca\xfe\xba\xbe\x00\x00\x00\x45\x00\x09\x01"))
	write(t, filepath.Join(folder, "torn.jar"), []byte("PK"))
	write(t, filepath.Join(folder, "empty/note.txt"), nil)
	for _, tool := range []string{"inspect", "check", "trace"} {
		wantInOrder(t, cortado(t, folder, 0, tool, "--help").stdout, "Usage: cortado "+tool, "--json", "    cortado "+tool+" ")
	}
	for arguments, message := range map[string]string{
		"inspect":                                "name a class",
		"inspect --colour X":                     "not defined: -colour",
		"inspect no.Such":                        "there is no class or file no.Such",
		"inspect Absent.class":                   "Absent.class: no such file",
		"inspect Torn.class":                     "Truncated class file",
		"inspect Main.java":                      "Main.java does not hold a class",
		"inspect torn.jar":                       "cannot read torn.jar as a jar",
		"inspect jdk.incubator.vector.Vector":    "--add-modules jdk.incubator.vector",
		"inspect --method nope java.lang.Object": "declares no method nope",
		"inspect --html Main.java java.io.File":  "--html needs the name of a file",
		"check -cp absent":                       "absent does not exist",
		"check -cp empty":                        "has no classes",
		"check -cp torn.jar":                     "cannot read torn.jar as a jar",
		"check torn.jar":                         "put -jar or -cp before",
		"check -cp . Nobody":                     "there is no class Nobody",
		"trace --all":                            "name a program",
		"trace --step main Main":                 "a class and a method",
		"trace --steps 100001 Main":              "from 1 to 100000",
		"trace --html Main.java argument":        "--html needs the name of a file",
		"trace --chrome absent/t.json Main":      "no such file",
	} {
		wantInOrder(t, cortado(t, folder, 2, strings.Fields(arguments)...).stderr, "Error: ", message)
	}
	wantInOrder(t, cortado(t, folder, 1, "--cpuprofile", "Main.java", "argument").stderr, "--cpuprofile needs the name of a file")
	if text := string(must(os.ReadFile(filepath.Join(folder, "Main.java")))); text != "precious" {
		t.Errorf("a forgotten file name has made the program into %.40q", text)
	}
}
