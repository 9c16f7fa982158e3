//go:build workloads

package jni_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ebitengine/purego"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	_ "github.com/cortadovm/cortado/jni"
)

func ok[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// program is classes, and a library that they load.
type program struct{ classes, library string }

func build(t *testing.T, class, java, c string) program {
	return program{jdktest.Compile(t, map[string]string{class + ".java": java}), jdktest.CompileC(t, strings.ToLower(class), c)}
}

func (p program) start(t *testing.T, options ...string) *cortado.VM {
	vm := ok(cortado.New(t.Context(), cortado.Config{
		ClassPath: []string{p.classes}, Options: append(options, "--enable-native-access=ALL-UNNAMED"), Env: []string{"CORTADO_CACHE=off"},
		Properties: map[string]string{"java.library.path": filepath.Dir(p.library), "java.awt.headless": "true"},
	}))
	t.Cleanup(func() {
		if err := vm.Close(); err != nil {
			t.Error(err)
		}
	})
	return vm
}

func call[T any](t *testing.T, vm *cortado.VM, method string, args ...any) T {
	return ok(cortado.As[T](ok(vm.Call(t.Context(), method, args...))))
}

func TestNativeCodeInAHost(t *testing.T) {
	guest := build(t, "Guest", string(ok(os.ReadFile("testdata/Guest.java"))), string(ok(os.ReadFile("testdata/guest.c"))))
	first, second := guest.start(t), guest.start(t)

	t.Run("gives each VM its own copy of a library", func(t *testing.T) {
		for _, want := range []int32{1001, 2002} {
			for _, vm := range []*cortado.VM{first, second} {
				if got := call[int32](t, vm, "Guest.count"); got != want {
					t.Errorf("counted %d, want %d", got, want)
				}
			}
		}
	})

	t.Run("calls from many goroutines", func(t *testing.T) {
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				for range 100 {
					if got := call[int32](t, first, "Guest.count"); got%1001 != 0 {
						t.Errorf("the counts of C and Java differ: %d", got)
					}
				}
			})
		}
		callers.Wait()
	})

	t.Run("calls another VM's library from within a native method", func(t *testing.T) {
		var count int32
		ok(first.Call(t.Context(), "Guest.locked", func() { count = call[int32](t, second, "Guest.count") }))
		if count != 3003 || call[bool](t, first, "Guest.isLocked") {
			t.Errorf("counted %d, want 3003 and a native method that has returned", count)
		}
	})

	t.Run("lets C code clean up after a cancelled call", func(t *testing.T) {
		ok(first.Call(t.Context(), "Guest.prepareUpcall"))
		for _, method := range []string{"Guest.lockedForEver", "Guest.callUpcall"} {
			ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			_, err := first.Call(ctx, method)
			cancel()
			if !errors.Is(err, context.DeadlineExceeded) || call[bool](t, first, "Guest.isLocked") {
				t.Errorf("%s: got %v, want the deadline's error and a native method that has returned", method, err)
			}
		}
	})

	t.Run("draws in one VM, and has colours in all", func(t *testing.T) {
		if drawn, green := call[int32](t, first, "Guest.drawnPixel"), call[int32](t, second, "Guest.green"); drawn != green {
			t.Errorf("drew %#x, want %#x", drawn, green)
		}
	})

	t.Run("has none of HotSpot's libraries", func(t *testing.T) {
		mappings := string(ok(os.ReadFile("/proc/self/maps")))
		if !strings.Contains(mappings, "/libawt.so") || strings.Contains(mappings, "/libjvm.so") || strings.Contains(mappings, "/libjava.so") {
			t.Error(mappings)
		}
	})

	t.Run("closes a VM that a thread of C's is attached to", func(t *testing.T) {
		ok(first.Call(t.Context(), "Guest.startAttached"))
		if err := first.Close(); err != nil {
			t.Fatal(err)
		}
		statuses, _, _ := purego.SyscallN(ok(purego.Dlsym(ok(purego.Dlopen(guest.library, purego.RTLD_LAZY)), "releaseAttached")))
		if int(statuses) != -1 {
			t.Errorf("the thread reports %d, want -1: it could detach, and not attach again", int(statuses))
		}
	})
}
