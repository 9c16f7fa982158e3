package cortado_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/jdk"
)

// scratch is a folder that lasts as long as the tests.
var scratch string

// fixture returns the class path of testdata/Fixture.java.
var fixture = sync.OnceValue(func() []string {
	classes, javac := filepath.Join(scratch, "classes"), filepath.Join(ok(jdk.Find("")).Original().Home, "bin", "javac")
	if output, err := exec.Command(javac, "-J-XX:TieredStopAtLevel=1", "-d", classes, "testdata/Fixture.java").CombinedOutput(); err != nil {
		panic(string(output) + err.Error())
	}
	return []string{classes}
})

func startFixture(t testing.TB) *cortado.VM {
	config := cortado.Config{ClassPath: fixture(), Properties: map[string]string{"user.timezone": "UTC"}}
	if strings.HasPrefix(t.Name(), "TestUnderStress") {
		config.Options = []string{"-Xcortado:gc-stress"}
	}
	return start(t, config)
}

// TestUnderStress moves objects very often, which finds references that a conversion holds for too long.
func TestUnderStress(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"overloads": TestOverloads, "conversions": TestConversions, "funcs": TestFunc, "streams": TestStreams,
		"interfaces": TestGoImplementsInterfaces, "natives": TestBind, "exceptions": TestExceptions,
	} {
		t.Run(name, test)
	}
}

// ok ends a test at an error.
func ok[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// TestMain keeps the tests out of the user's cache.
func TestMain(m *testing.M) {
	scratch = ok(os.MkdirTemp("", "cortado-test-"))
	if err := os.Setenv("CORTADO_CACHE", filepath.Join(scratch, "cache")); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

func start(t testing.TB, config cortado.Config) *cortado.VM {
	t.Helper()
	vm, err := cortado.New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := vm.Close(); err != nil {
			t.Error(err)
		}
	})
	return vm
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*cortado.ExitError](err); ok {
		return exit.Code
	}
	return -1
}

func TestVM(t *testing.T) {
	classPath := fixture()

	t.Run("streams, properties and environment are its own", func(t *testing.T) {
		var out strings.Builder
		vm := start(t, cortado.Config{ClassPath: classPath, Properties: map[string]string{"p": "two", "stdout.encoding": "UTF-8"},
			Env: []string{"E=three"}, Stdin: strings.NewReader("four"), Stdout: &out})
		if err := vm.Main(t.Context(), "Greet", "öne"); err != nil || out.String() != "öne two three four\n" {
			t.Errorf("got %q, %v", out.String(), err)
		}
	})
	t.Run("exceptions leave it usable, and exit ends it", func(t *testing.T) {
		vm := start(t, cortado.Config{ClassPath: classPath})
		for class, want := range map[string]string{"Throw": "on purpose", "Absent": "ClassNotFoundException", "java.lang.Object": "no main method"} {
			if err := vm.Main(t.Context(), class); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", class, err, want)
			}
		}
		for _, class := range []string{"Exit", "Throw"} {
			if err := vm.Main(t.Context(), class); exitCode(err) != 7 {
				t.Errorf("%s: got %v", class, err)
			}
		}
		if err := errors.Join(vm.Close(), vm.Main(t.Context(), "Exit")); !errors.Is(err, cortado.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	})
	t.Run("cancelling stops an endless loop", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		vm := start(t, cortado.Config{ClassPath: classPath, Stdout: writerFunc(func([]byte) { cancel() })})
		if err := vm.Main(ctx, "Spin"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("Run reports as java does", func(t *testing.T) {
		for argument, want := range map[string]string{"Throw": `Exception in thread "main"`, "Absent": "Could not find", "-Xfoo": "Unrecognized option"} {
			var out strings.Builder
			err := cortado.Run(t.Context(), cortado.Config{ClassPath: classPath, Stderr: &out}, "java", argument)
			if exitCode(err) != 1 || !strings.Contains(out.String(), want) {
				t.Errorf("%s: got %v, %q", argument, err, out.String())
			}
		}
	})
}

func TestMistakesInTheConfigAreNamed(t *testing.T) {
	for want, config := range map[string]cortado.Config{
		"-Xfoo":           {Options: []string{"-Xfoo"}},
		"heap size":       {MaxHeap: -1},
		"a:b":             {ClassPath: []string{"a:b"}},
		"no release file": {JDK: t.TempDir()},
		"cortado runtime": {Runtime: []byte("no zip")},
		"both a JDK":      {Runtime: []byte{}, JDK: "/"},
		"ClassFS":         {ClassFS: os.DirFS(filepath.Join(t.TempDir(), "absent"))},
	} {
		if _, err := cortado.New(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
