package cortado_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/cortadovm/cortado"
)

func TestHandles(t *testing.T) {
	vm, ctx := start(t, cortado.Config{MaxHeap: 32 << 20}), t.Context()
	watch := func() (object, reference cortado.Value) {
		object = ok(vm.New(ctx, "java.lang.Object"))
		return object, ok(vm.New(ctx, "java.lang.ref.WeakReference", object))
	}
	isGone := func(reference cortado.Value) bool {
		ok(vm.Call(ctx, "java.lang.System.gc"))
		return ok(cortado.As[bool](ok(reference.Call(ctx, "refersTo", nil))))
	}
	object, reference := watch()
	if runtime.GC(); isGone(reference) {
		t.Error("an object died while Go held it")
	}
	object.Release()
	if object.Release(); !isGone(reference) {
		t.Error("an object outlived Release")
	}
	if err := errors.Join(failure(object.Call(ctx, "hashCode"))); !errors.Is(err, cortado.ErrReleased) || !errors.Is(failure(reference.Call(ctx, "equals", object)), cortado.ErrReleased) {
		t.Errorf("after Release: %v", err)
	}
	// Handles are made together, and one that Go holds must not keep the others' objects for long.
	var references []cortado.Value
	for range 100 {
		_, reference = watch()
		references = append(references, reference)
	}
	for range 3 {
		runtime.GC()
		ok(vm.Call(ctx, "java.lang.System.gc"))
	}
	for i, reference := range references {
		if !ok(cortado.As[bool](ok(reference.Call(ctx, "refersTo", nil)))) {
			t.Fatalf("object %d outlived its Value", i)
		}
	}

	// Go makes next to no garbage here, so it is the VM that must ask it to collect.
	for range 200 {
		ok(vm.New(ctx, "byte[]", 1<<20))
	}

	captured := new([64]int)
	held := weak.Make(captured)
	ok(vm.Convert(ctx, "java.lang.Runnable", func() { captured[0]++ })).Release()
	ok(vm.Call(ctx, "java.lang.System.gc"))
	if runtime.GC(); held.Value() != nil {
		t.Error("a func outlived its Java object")
	}

	// Java makes next to no garbage here, so it is the count of funcs that must make it collect.
	roomy, first := start(t, cortado.Config{Options: []string{"-Xms512m"}}), new([64]int)
	held = weak.Make(first)
	ok(roomy.Call(ctx, "java.util.Collections.sort", []string{}, func(_, _ string) int { return first[0] }))
	for range 20_000 {
		ok(roomy.Call(ctx, "java.util.Collections.sort", []string{}, strings.Compare))
	}
	if runtime.GC(); held.Value() != nil {
		t.Error("a func outlived 20,000 others")
	}

	if _, err := roomy.Call(ctx, "java.lang.String.valueOf", reference); !errors.Is(err, cortado.ErrForeign) {
		t.Errorf("on another VM: %v", err)
	}
}

func TestClose(t *testing.T) {
	ctx := t.Context()
	t.Run("ends calls, and every later use fails", func(t *testing.T) {
		vm := startFixture(t)
		list := ok(vm.New(ctx, "java.util.ArrayList"))
		abs := ok(cortado.Func[func(int) (int, error)](ctx, vm, "java.lang.Math.abs"))
		thrown := failure(list.Call(ctx, "get", 0))
		var started sync.WaitGroup
		results := make(chan error)
		methods := []string{"spin", "sleep", "socket", "monitor"}
		for _, method := range methods {
			started.Add(1)
			go func() { results <- failure(vm.Call(ctx, "Endless.run", method, started.Done, nil)) }()
		}
		started.Add(1)
		go func() {
			results <- failure(vm.Call(ctx, "Callbacks.wrap", func(ctx context.Context) { started.Done(); <-ctx.Done() }))
		}()
		started.Wait()
		must(t, vm.Close())
		list.Release()
		failures := []error{failure(list.Call(ctx, "size")), failure(abs(1)), failure(cortado.As[[]int](list)), vm.Main(ctx, "Endless")}
		for range len(methods) + 1 {
			failures = append(failures, <-results)
		}
		for i, err := range failures {
			if !errors.Is(err, cortado.ErrClosed) {
				t.Errorf("use %d: got %v", i, err)
			}
		}
		wantError(t, errors.New(thrown.(*cortado.Exception).StackTrace()), "IndexOutOfBounds", "java.util.ArrayList.get(ArrayList.java:")
	})
	t.Run("from a callback", func(t *testing.T) {
		vm := startFixture(t)
		if _, err := vm.Call(ctx, "Callbacks.wrap", vm.Close); !errors.Is(err, cortado.ErrClosed) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("beside a callback that is stuck", func(t *testing.T) {
		vm, gate, result := startFixture(t), make(chan struct{}), make(chan error)
		go func() { result <- failure(vm.Call(ctx, "Callbacks.wrap", func() { <-gate; <-gate })) }()
		gate <- struct{}{}
		must(t, vm.Close())
		if close(gate); !errors.Is(<-result, cortado.ErrClosed) {
			t.Error("the call went on")
		}
	})
	t.Run("exit ends one VM", func(t *testing.T) {
		first, second := startFixture(t), startFixture(t)
		if err := failure(first.Call(ctx, "java.lang.System.exit", 3)); exitCode(err) != 3 || exitCode(failure(first.New(ctx, "java.lang.Object"))) != 3 {
			t.Errorf("got %v", err)
		}
		is(t, 1)(second.Call(ctx, "java.lang.Math.abs", -1))
	})
}

type footprint struct{ goroutines, descriptors, mappings, residentMB int }

func measure() (f footprint) {
	debug.FreeOSMemory()
	f = footprint{runtime.NumGoroutine(), len(ok(os.ReadDir("/proc/self/fd"))), bytes.Count(ok(os.ReadFile("/proc/self/maps")), []byte("\n")), 0}
	var size, resident int
	ok(fmt.Sscan(string(ok(os.ReadFile("/proc/self/statm"))), &size, &resident))
	f.residentMB = resident * os.Getpagesize() >> 20
	return f
}

func TestVMsLeaveNothingBehind(t *testing.T) {
	ctx := t.Context()
	round := func(i int) {
		vm := ok(cortado.New(ctx, cortado.Config{Stdout: io.Discard}))
		ok(ok(vm.Call(ctx, "java.util.Optional.of", "x")).Call(ctx, "ifPresent", func(string) {}))
		if i%50 == 0 { // leave a thread waiting on a socket
			server := ok(vm.New(ctx, "java.net.ServerSocket", 0, 1, ok(vm.Call(ctx, "java.net.InetAddress.getLoopbackAddress"))))
			ok(ok(vm.New(ctx, "java.lang.Thread", func() { _, _ = server.Call(ctx, "accept") })).Call(ctx, "start"))
		}
		must(t, vm.Close())
	}
	for i := range 60 {
		round(i)
	}
	before := measure()
	for i := range vmsToMake {
		round(i)
	}
	after := measure()
	for tries := 0; tries < 100 && after.goroutines > before.goroutines; tries++ {
		time.Sleep(10 * time.Millisecond) // one that has finished its work may not have exited
		after = measure()
	}
	t.Logf("%d VMs: %+v before, %+v after", vmsToMake, before, after)
	// Go's own threads and arenas may add a few mappings. A page for each VM would be 8 MB.
	if after.goroutines > before.goroutines || after.descriptors > before.descriptors || after.mappings > before.mappings+30 ||
		after.residentMB > before.residentMB+7 && !raceDetector {
		t.Error("something was left behind")
	}
}

func TestManyGoroutines(t *testing.T) {
	vm, ctx := start(t, cortado.Config{MaxHeap: 32 << 20}), t.Context()
	must(t, pprof.StartCPUProfile(io.Discard))
	defer pprof.StopCPUProfile()
	const goroutines, rounds = 64, 150
	table, total := ok(vm.New(ctx, "java.util.concurrent.ConcurrentHashMap")), ok(vm.New(ctx, "java.lang.StringBuffer"))
	parse := ok(cortado.Func[func(context.Context, string) (int, error)](ctx, vm, "java.lang.Integer.parseInt"))
	var group sync.WaitGroup
	for g := range goroutines {
		group.Go(func() {
			for i := range rounds {
				ok(table.Call(ctx, "merge", fmt.Sprint(i%10), 1, func(a, b int) int { return a + b }))
				ok(total.Call(ctx, "append", "x"))
				if n, err := parse(ctx, fmt.Sprint(i*g)); n != i*g || err != nil || failure(parse(ctx, "x")) == nil {
					t.Errorf("got %d, %v", n, err)
				}
				is(t, []string{fmt.Sprint(g), fmt.Sprint(i)})(vm.Call(ctx, "java.util.List.of", fmt.Sprint(g), fmt.Sprint(i)))
				if ok(vm.New(ctx, "byte[]", 20_000)); i == g {
					short, cancel := context.WithTimeout(ctx, time.Millisecond)
					wantError(t, failure(vm.Call(short, "java.lang.Thread.sleep", 100_000)), "deadline")
					cancel()
				}
			}
		})
	}
	group.Wait()
	is(t, goroutines*rounds)(total.Call(ctx, "length"))
	is(t, goroutines*rounds/10)(table.Call(ctx, "get", "3"))
}
