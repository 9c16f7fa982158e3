package cortado_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/cortadovm/cortado"
)

// endless lists the methods of Endless that never return, and whether their finally blocks run.
var endless = map[string]bool{
	"spin": true, "library": true, "sleep": true, "resleep": true, "rewait": true, "lock": true, "socket": true, "slowCallbacks": true,
	"swallow": false, "monitor": false, "reenter": false,
}

// cancelOnce cancels a method of Endless once it has run for a while, and returns how long it then took.
func cancelOnce(t testing.TB, vm *cortado.VM, method string, after time.Duration) time.Duration {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelled := make(chan time.Time, 1)
	_, err := vm.Call(ctx, "Endless.run", method, func() {
		time.AfterFunc(after, func() {
			cancelled <- time.Now()
			cancel()
		})
	}, func() { time.Sleep(time.Millisecond) })
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("%s: got %v", method, err)
	}
	return time.Since(<-cancelled)
}

func TestCancellation(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	vm.CancelByCount(200 * time.Microsecond)
	for method, runsFinally := range endless {
		t.Run(method, func(t *testing.T) {
			cancelOnce(t, vm, method, 30*time.Millisecond)
			if runsFinally {
				is(t, method)(vm.Get(ctx, "Endless.finished"))
			}
			is(t, false)(vm.Call(ctx, "java.lang.Thread.interrupted"))
			is(t, true)(vm.Call(ctx, "Endless.monitorIsFree"))
		})
	}
	t.Run("an interrupt comes first", func(t *testing.T) {
		cancelOnce(t, vm, "polite", 0)
		is(t, true)(vm.Get(ctx, "Endless.sawInterrupt"))
	})
	t.Run("a class whose initialiser was cut short starts again", func(t *testing.T) {
		cancelOnce(t, vm, "initialise", 30*time.Millisecond)
		must(t, vm.Set(ctx, "Endless.open", true))
		is(t, 7)(vm.Get(ctx, "Endless.Slow.value"))
	})
	t.Run("an inner call ends alone, and an outer one ends both", func(t *testing.T) {
		lock := ok(vm.New(ctx, "java.lang.Object"))
		ok(vm.Call(ctx, "Callbacks.locked", lock, func() {
			cancelOnce(t, vm, "swallow", 0)
			is(t, true)(vm.Call(ctx, "java.lang.Thread.holdsLock", lock))
			ok(vm.Call(ctx, "java.lang.Thread.sleep", 1))
		}))
		outer, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		defer cancel()
		_, err := vm.Call(outer, "Callbacks.locked", lock, func() error {
			return failure(vm.Call(context.Background(), "Endless.run", "spin", func() {}, nil))
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

// BenchmarkCancel reports the longest time from cancellation to the return of the call.
func BenchmarkCancel(b *testing.B) {
	vm := startFixture(b)
	for method := range endless {
		b.Run(method, func(b *testing.B) {
			var worst time.Duration
			for b.Loop() {
				worst = max(worst, cancelOnce(b, vm, method, 20*time.Millisecond))
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
