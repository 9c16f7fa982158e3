package cortado_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/cortadovm/cortado"
)

type account struct{ balance int64 }

func (a *account) Deposit(amount int64) error {
	if amount < 0 {
		return errNegative
	}
	a.balance += amount
	return nil
}

func (a *account) Balance(context.Context) int64 { return a.balance }
func (a *account) Tags() []string                { return []string{"go"} }
func (a *account) String() string                { return fmt.Sprint("account of ", a.balance) }

var errNegative = errors.New("negative")

type countdown []string

func (c countdown) Compare(a, b string) int { return strings.Compare(b, a) }

func TestGoImplementsInterfaces(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	a := &account{}
	is(t, "account of 12 [go] default")(vm.Call(ctx, "Callbacks.use", a, 12))
	if _, err := vm.Call(ctx, "Callbacks.use", a, -1); err != errNegative { //nolint:errorlint // itself
		t.Errorf("got %v", err)
	}
	if back := ok(cortado.As[*account](ok(vm.Convert(ctx, "Account", a)))); back != a {
		t.Error("the value lost its identity")
	}
	wantError(t, failure(vm.Convert(ctx, "Account", countdown{})), "no method Deposit for Account.deposit(long)")

	list := ok(vm.New(ctx, "java.util.ArrayList", []string{"bb", "a", "ccc"}))
	ok(list.Call(ctx, "sort", countdown{}))
	is(t, []string{"ccc", "bb", "a"})(list, nil)
	ok(list.Call(ctx, "sort", func(a, b string) int { return len(a) - len(b) }))
	is(t, []string{"a", "bb", "ccc"})(list, nil)
	stream := ok(ok(list.Call(ctx, "stream")).Call(ctx, "map", func(s string) []int { return []int{len(s)} }))
	is(t, [][]int{{1}, {2}, {3}})(stream.Call(ctx, "toList"))
	wantError(t, failure(list.Call(ctx, "sort", func(a string) int { return 0 })), "needs 2 parameters")
	wantError(t, failure(list.Call(ctx, "sort", func(a, b int) int { return 0 })), "java.lang.String does not convert to int")
	wantError(t, failure(list.Call(ctx, "sort", func(a, b string) int { return 1 << 40 })), "1099511627776")
}

func TestBind(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	must(t, vm.Bind(ctx, "Natives.twice", func(n int) int { return 2 * n }))
	must(t, vm.Bind(ctx, "Natives.twice", func(s string) string { return s + s }))
	must(t, vm.Bind(ctx, "Natives.greet", func(ctx context.Context, this cortado.Value, names []string) (string, error) {
		greeting, err := this.Get(ctx, "greeting")
		return fmt.Sprint(greeting, names), err
	}))
	is(t, 42)(vm.Get(ctx, "Natives.ANSWER"))
	is(t, "abab")(vm.Call(ctx, "Natives.twice", "ab"))
	is(t, "hello [a b]")(ok(vm.New(ctx, "Natives")).Call(ctx, "greet", "a", "b"))
	wantError(t, vm.Bind(ctx, "Natives.thrice", func() {}), "no such native", "Natives.twice(int)")
	wantError(t, vm.Bind(ctx, "Natives.twice", func() {}), "needs 1 parameters")
	wantError(t, vm.Bind(ctx, "java.lang.Object.hashCode", func() int { return 0 }), "VM's own")
}

func TestExceptions(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	outer, _ := errors.AsType[*cortado.Exception](failure(vm.Call(ctx, "Callbacks.wrap", func() error { return errNegative })))
	if outer == nil || outer.Error() != "java.lang.IllegalStateException: wrapped" || errors.Unwrap(outer) != errNegative { //nolint:errorlint // itself
		t.Fatalf("got %v", outer)
	}
	if top := outer.Stack[0]; top.Class != "Callbacks" || top.Method != "wrap" || top.File != "Fixture.java" || top.Line == 0 {
		t.Errorf("the top frame is %v", top)
	}
	is(t, "wrapped")(outer.Object.Call(ctx, "getMessage"))

	// A Java exception is the same object after passing through Go, and Go can describe a new one.
	again, _ := errors.AsType[*cortado.Exception](errors.Unwrap(failure(vm.Call(ctx, "Callbacks.wrap", func() error { return outer }))))
	is(t, true)(again.Object.Call(ctx, "equals", outer.Object))
	err := failure(vm.Call(ctx, "Callbacks.wrap", func() error { return &cortado.Exception{Class: "java.io.EOFException", Message: "cut"} }))
	if trace := err.(*cortado.Exception).StackTrace(); !strings.Contains(trace, "\n\tat Callbacks.wrap(Fixture.java:") || !strings.Contains(trace, "Caused by: java.io.EOFException: cut") {
		t.Error(trace)
	}
	wantError(t, failure(vm.Call(ctx, "Callbacks.throwCycle")), "first")
	wantError(t, failure(vm.Call(ctx, "Callbacks.recurse")), "StackOverflowError")

	lock := ok(vm.New(ctx, "java.lang.Object"))
	func() {
		defer func() {
			if r := recover(); r != 42 {
				t.Errorf("recovered %v", r)
			}
		}()
		_, _ = vm.Call(ctx, "Callbacks.locked", lock, func() { panic(42) })
	}()
	is(t, 1)(vm.Get(ctx, "Callbacks.finished"))

	// runtime.Goexit, as in t.Fatal, ends a caller's goroutine or a thread of Java's.
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_, _ = vm.Call(ctx, "Callbacks.locked", lock, runtime.Goexit)
	}()
	<-exited
	thread := ok(vm.New(ctx, "java.lang.Thread", runtime.Goexit))
	ok(thread.Call(ctx, "start"))
	ok(thread.Call(ctx, "join"))
	ok(vm.Call(ctx, "Callbacks.locked", lock, func() {}))
}

func TestCallbacksStayOnTheirThread(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	lock, runs := ok(vm.New(ctx, "java.lang.Object")), 0
	inner := func() {
		is(t, true)(vm.Call(ctx, "java.lang.Thread.holdsLock", lock))
		ok(vm.Call(ctx, "java.lang.System.gc"))
		runs++
	}
	outer := func() { ok(vm.Call(context.Background(), "Callbacks.locked", lock, inner)) }
	ok(vm.Call(ctx, "Callbacks.locked", lock, outer))
	for _, start := range []string{"java.lang.Thread.ofPlatform", "java.lang.Thread.ofVirtual"} {
		ok(ok(ok(vm.Call(ctx, start)).Call(ctx, "start", outer)).Call(ctx, "join"))
	}
	must(t, vm.Pin(ctx, func() error {
		is(t, true)(ok(vm.Call(ctx, "java.lang.Thread.currentThread")).Call(ctx, "equals", ok(vm.Call(ctx, "java.lang.Thread.currentThread"))))
		outer()
		return nil
	}))
	if runs != 4 {
		t.Errorf("%d runs", runs)
	}
}
