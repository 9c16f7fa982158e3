package cortado_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/cortadovm/cortado"
)

// wantError fails unless err has all the texts.
func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", err, text)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// is checks that a call's result converts to want.
func is[T any](t *testing.T, want T) func(cortado.Value, error) {
	return func(v cortado.Value, err error) {
		t.Helper()
		var got T
		if err == nil {
			got, err = cortado.As[T](v)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, %v; want %#v", got, err, want)
		}
	}
}

type celsius float64

func TestOverloads(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	boxed := ok(vm.Call(ctx, "java.lang.Long.valueOf", 1))
	for _, c := range []struct {
		method, want string
		args         []any
	}{
		{"number", "int", []any{1}}, {"number", "long", []any{1 << 40}}, {"number", "long", []any{int64(1)}},
		{"number", "int", []any{int16(1)}}, {"number", "char", []any{uint16(1)}}, {"number", "long", []any{uint32(1)}},
		{"number", "double", []any{1.0}}, {"number", "double", []any{celsius(1)}}, {"number", "double", []any{float32(1)}},
		{"number", "Object", []any{"1"}}, {"number", "Object", []any{boxed}}, {"number", "Object", []any{nil}},
		{"number(long)", "long", []any{1}}, {"number(J)Ljava/lang/String;", "long", []any{boxed}}, {"number(char)", "char", []any{"é"}},
		{"number(Object)", "Object", []any{1}}, {"number( java.lang.Object )", "Object", []any{1}},
		{"narrow", "short", []any{1}}, {"narrow", "byte", []any{byte(200)}},
		{"text", "String", []any{"a"}}, {"text", "String", []any{nil}}, {"text", "CharSequence", []any{ok(vm.New(ctx, "java.lang.StringBuilder"))}},
		{"many", "one", []any{"a"}}, {"many", "[a, b]", []any{"a", "b"}}, {"many", "[]", nil}, {"many", "[a, b]", []any{[]string{"a", "b"}}},
		{"many", "objects [a, 1]", []any{"a", 1}}, {"many(String...)", "[a]", []any{"a"}},
		{"sequence", "int[]", []any{[]int{1}}}, {"sequence", "long[]", []any{[]int{1 << 40}}}, {"sequence", "List", []any{[]string{"a"}}},
		{"sequence", "Map", []any{map[string]int{}}}, {"sequence", "int[]", []any{[2]int32{}}},
		{"task", "Runnable", []any{func() {}}}, {"task", "Callable", []any{func() (string, error) { return "", nil }}},
		{"task", "Runnable", []any{func(context.Context) error { return nil }}}, {"task", "IntPredicate", []any{func(int) bool { return true }}},
		{"task", "ToIntFunction", []any{func(string) int { return 0 }}},
		{"unit", "SECONDS", []any{"SECONDS"}},
	} {
		t.Run(fmt.Sprintf("%s%T", c.method, c.args), func(t *testing.T) { is(t, c.want)(vm.Call(ctx, "Overloads."+c.method, c.args...)) })
	}
	wantError(t, failure(vm.Call(ctx, "Overloads.either", 1, 1)), "ambiguous for (int, int)", "either(int, long)", "either(long, int)")
	wantError(t, failure(vm.Call(ctx, "java.lang.Math.max", "a", 1)), "does not take (string, int)", "java.lang.Math.max(double, double)")
	wantError(t, failure(vm.Call(ctx, "java.lang.Math.maximum", 1)), "no accessible static method maximum", "max, min")
	wantError(t, failure(vm.Call(ctx, "Overloads.secret")), "no accessible")
	wantError(t, failure(vm.Call(ctx, "jdk.internal.misc.VM.initLevel")), "no accessible")
	wantError(t, failure(vm.Call(ctx, "Overloads.narrow", 1<<20)), "argument 1", "1048576 does not convert exactly to short")
	wantError(t, failure(vm.Call(ctx, "Overloads.text", "\xff")), "not UTF-8")
	wantError(t, failure(vm.Call(ctx, "Overloads.number", make(chan int))), "chan int")
	wantError(t, failure(vm.New(ctx, "java.util.List")), "abstract")
	wantError(t, failure(cortado.Value{}.Call(ctx, "size")), "null")
	for _, name := range []string{"", "max", ".", "a..b", "[.x", "java/lang/Math.max", "java.lang.Math.max(", "java.lang.Math.max)", "int.x", "void[].x"} {
		if _, err := vm.Call(ctx, name, 1, 2); err == nil {
			t.Errorf("%q was called", name)
		}
	}
	exception, _ := errors.AsType[*cortado.Exception](failure(vm.Call(ctx, "no.Such.method")))
	if exception == nil || exception.Class != "java.lang.ClassNotFoundException" || exception.Message != "no.Such" {
		t.Errorf("got %v", exception)
	}
}

func TestMembers(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	entry := ok(vm.Call(ctx, "java.util.Map.entry", "k", 2)) // of a class that is not public
	is(t, 2)(entry.Call(ctx, "getValue"))
	is(t, "k=2")(ok(vm.New(ctx, "java.util.AbstractMap.SimpleEntry", entry)).Call(ctx, "toString"))
	is(t, 40)(ok(vm.New(ctx, "java.lang.StringBuilder(int)", 40)).Call(ctx, "capacity"))
	is(t, 1)(ok(vm.Call(ctx, "java.lang.Math.abs", -7)).Call(ctx, "compareTo", 6))
	is(t, "[I")(ok(vm.Class(ctx, "int[]")).Call(ctx, "getName"))
	is(t, 3)(ok(vm.New(ctx, "byte[]", 3)).Get(ctx, "length"))
	is(t, math.MaxInt32)(vm.Get(ctx, "java.lang.Integer.MAX_VALUE"))

	must(t, vm.Set(ctx, "Fields.names", []string{"a"}))
	is(t, []string{"a"})(vm.Get(ctx, "Fields.names"))
	fields := ok(vm.New(ctx, "Fields"))
	must(t, fields.Set(ctx, "small", -5))
	is(t, -5)(fields.Get(ctx, "small"))
	wantError(t, fields.Set(ctx, "small", 1000), "Fields.small", "1000")
	wantError(t, fields.Set(ctx, "fixed", 1), "final")
	wantError(t, failure(fields.Get(ctx, "smal")), "fixed, names, small")

	// These ask who is calling them.
	is(t, "Fields")(ok(vm.Call(ctx, "java.lang.Class.forName", "Fields")).Call(ctx, "getName"))
	is(t, "x")(ok(vm.Call(ctx, "java.util.logging.Logger.getLogger", "x")).Call(ctx, "getName"))
	is(t, false)(ok(ok(vm.Call(ctx, "java.util.ServiceLoader.load", ok(vm.Class(ctx, "java.sql.Driver")))).Call(ctx, "iterator")).Call(ctx, "hasNext"))
}

// roundTrip checks that a value comes back from Java as it went, by way of a type.
func roundTrip[T any](t *testing.T, vm *cortado.VM, class string, value T) {
	t.Helper()
	is(t, value)(vm.Convert(t.Context(), class, value))
}

func TestConversions(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	const object = "java.lang.Object"
	roundTrip(t, vm, object, "plain, é, 日本, 😀 and \x00")
	roundTrip(t, vm, object, []byte{0, 128, 255})
	roundTrip(t, vm, object, map[string][]int{"a": {1, 1 << 40}, "b": {}})
	roundTrip(t, vm, object, []any{nil, "a", int32(1), int64(2), 2.5, true, []byte{1}})
	roundTrip(t, vm, "java.util.Properties", map[string]string{"a": "b"})
	roundTrip(t, vm, "java.util.Set", []int{3, 1, 2})
	roundTrip(t, vm, "double[][]", [][]float64{{1.5}, {}})
	roundTrip(t, vm, "long[]", [2]uint32{1, math.MaxUint32})
	roundTrip(t, vm, "java.lang.Integer[]", []*int{nil, new(4)})
	roundTrip(t, vm, "char[]", "😀")
	roundTrip(t, vm, "java.math.BigInteger", uint64(math.MaxUint64))
	roundTrip(t, vm, object, -90*time.Minute-1)
	for _, text := range []string{"0", "-128", "255", "-123456789012345678901234567890"} {
		n, _ := new(big.Int).SetString(text, 10)
		v := ok(vm.Convert(ctx, object, n))
		if back := ok(cortado.As[*big.Int](v)); v.String() != text || back.Cmp(n) != 0 {
			t.Errorf("%s is %s in Java, and comes back as %s", text, v, back)
		}
	}
	if v := ok(vm.Convert(ctx, object, big.NewRat(-5, 4))); v.String() != "-1.25" || ok(cortado.As[*big.Rat](v)).RatString() != "-5/4" {
		t.Errorf("got %s", v)
	}

	paris := ok(time.LoadLocation("Europe/Paris"))
	moment := time.Date(1969, 7, 21, 3, 56, 15, 123456789, paris)
	for class, want := range map[string][2]string{
		object:                     {"1969-07-21T02:56:15.123456789Z", "1969-07-21 02:56:15.123456789 +0000 UTC"},
		"java.time.ZonedDateTime":  {"1969-07-21T03:56:15.123456789+01:00[Europe/Paris]", moment.String()},
		"java.time.OffsetDateTime": {"1969-07-21T03:56:15.123456789+01:00", "1969-07-21 03:56:15.123456789 +0100 +0100"},
		"java.time.LocalDateTime":  {"1969-07-21T03:56:15.123456789", "1969-07-21 03:56:15.123456789 +0000 UTC"},
		"java.time.LocalDate":      {"1969-07-21", "1969-07-21 00:00:00 +0000 UTC"},
		"java.sql.Timestamp":       {"1969-07-21 02:56:15.123456789", "1969-07-21 02:56:15.123456789 +0000 UTC"},
		"java.util.Date":           {"Mon Jul 21 02:56:15 UTC 1969", "1969-07-21 02:56:15.123 +0000 UTC"},
	} {
		v := ok(vm.Convert(ctx, class, moment))
		if got := [2]string{v.String(), ok(cortado.As[time.Time](v)).String()}; got != want {
			t.Errorf("%s: got %q, want %q", class, got, want)
		}
	}

	numbers := []int{3, 1, 2}
	if ok(vm.Call(ctx, "java.util.Arrays.sort", numbers)); numbers[0] != 3 {
		t.Error("a slice was changed")
	}
	if ok(vm.Call(ctx, "java.util.Arrays.sort", &numbers)); !reflect.DeepEqual(numbers, []int{1, 2, 3}) {
		t.Errorf("a pointer to a slice gave %v", numbers)
	}
	is(t, []string{"a", "b"})(vm.Call(ctx, "Overloads.iterable", []string{"a", "b"}))

	cycle := []any{nil}
	cycle[0] = cycle
	list := ok(vm.New(ctx, "java.util.ArrayList"))
	ok(list.Call(ctx, "add", list))
	type nest []nest
	for text, err := range map[string]error{
		"contains itself":                         failure(vm.Convert(ctx, object, cycle)),
		"nested more than":                        failure(cortado.As[nest](list)),
		"0.1 does not convert exactly to float":   failure(vm.Convert(ctx, "float", 0.1)),
		"9007199254740993 does not":               failure(vm.Convert(ctx, "double", 1<<53+1)),
		"-1 does not convert exactly to uint":     failure(cortado.As[uint](ok(vm.Convert(ctx, object, -1)))),
		"element 1: 2.5":                          failure(cortado.As[[]int](ok(vm.Convert(ctx, object, []float64{1, 2.5})))),
		"null does not convert to string":         failure(cortado.As[string](cortado.Value{})),
		"java.util.ArrayList does not convert to": failure(cortado.As[string](list)),
		"1/3 does not":                            failure(vm.Convert(ctx, object, big.NewRat(1, 3))),
		"two keys":                                failure(cortado.As[map[int]int](ok(vm.Convert(ctx, object, map[any]int{1: 1, 1.0: 2})))),
	} {
		wantError(t, err, text)
	}
}

func TestFunc(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	parse := ok(cortado.Func[func(context.Context, string) (int32, error)](ctx, vm, "java.lang.Integer.parseInt"))
	if n, err := parse(ctx, "-12"); n != -12 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	if n, err := parse(ctx, "x"); n != 0 || err == nil {
		t.Errorf("got %d, %v", n, err)
	}
	if n := testing.AllocsPerRun(100, func() { ok(parse(ctx, "1")) }); n != 0 && t.Name() == "TestFunc" { // under stress, collections make some
		t.Errorf("a typed call makes %v allocations", n)
	}
	mixed := ok(cortado.Func[func(bool, int8, uint16, float32, int64, float64, string, []byte) string](ctx, vm, "Overloads.mixed"))
	if got := mixed(true, -1, 'é', 1.5, -1<<40, 2.5, "s", []byte{255}); got != "true -1 é 1.5 -1099511627776 2.5 s [-1]" {
		t.Error(got)
	}
	newList := ok(cortado.Func[func([]string) cortado.Value](ctx, vm, "java.util.ArrayList.new"))
	get := ok(cortado.Func[func(cortado.Value, int) (string, error)](ctx, vm, "java.util.List.get"))
	if got := ok(get(newList([]string{"a", "b"}), 1)); got != "b" {
		t.Error(got)
	}
	wantError(t, failure(get(cortado.Value{}, 0)), "on null")
	wantError(t, failure(get(ok(vm.New(ctx, "java.lang.Object")), 0)), "java.lang.Object does not convert to java.util.List")
	wantError(t, failure(get(newList(nil), 1<<40)), "1099511627776")
	format := ok(cortado.Func[func(string, ...any) (string, error)](ctx, vm, "java.lang.String.format"))
	if got := ok(format("%s-%03d", "a", 7)); got != "a-007" {
		t.Error(got)
	}
	property := ok(cortado.Func[func(string, *string) (*string, error)](ctx, vm, "java.lang.System.getProperty"))
	if got := ok(property("absent", nil)); got != nil || *ok(property("absent", new("default"))) != "default" {
		t.Error(got)
	}
	if compare := ok(cortado.As[func(a, b string) int](ok(vm.Get(ctx, "java.lang.String.CASE_INSENSITIVE_ORDER")))); compare("a", "B") >= 0 {
		t.Error("the comparator is wrong")
	}
	wantError(t, failure(cortado.Func[int](ctx, vm, "java.lang.Math.max")), "not a func")
	wantError(t, failure(cortado.Func[func(int, int) string](ctx, vm, "java.lang.Math.max")), "returns int")
	wantError(t, failure(cortado.Func[func() int](ctx, vm, "java.lang.System.gc")), "returns void")
}

func TestStreams(t *testing.T) {
	vm, ctx := startFixture(t), t.Context()
	text := strings.Repeat("0123456789", 30_000)
	for name, wrap := range map[string]func(io.Reader) io.Reader{"half": iotest.HalfReader, "late error": iotest.DataErrReader} {
		var out bytes.Buffer
		buffered := bufio.NewWriterSize(&out, 1<<20)
		if ok(vm.Call(ctx, "Callbacks.copy", wrap(strings.NewReader(text)), buffered)); out.String() != text {
			t.Errorf("%s: %d bytes arrived", name, out.Len())
		}
	}
	broken := errors.New("broken")
	if _, err := vm.Call(ctx, "Callbacks.copy", io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(broken)), io.Discard); err != broken { //nolint:errorlint // itself
		t.Errorf("got %v", err)
	}
	is(t, "IOException: broken")(vm.Call(ctx, "Callbacks.readFailure", iotest.ErrReader(broken)))

	must(t, iotest.TestReader(ok(cortado.As[io.Reader](ok(vm.New(ctx, "java.io.ByteArrayInputStream", []byte(text[:1000]))))), []byte(text[:1000])))
	var packed bytes.Buffer
	writer := ok(cortado.As[io.WriteCloser](ok(vm.New(ctx, "java.util.zip.GZIPOutputStream", &packed))))
	ok(io.WriteString(writer, text))
	must(t, writer.Close())
	if got := ok(io.ReadAll(ok(cortado.As[io.Reader](ok(vm.New(ctx, "java.util.zip.GZIPInputStream", &packed)))))); string(got) != text {
		t.Errorf("%d bytes came back", len(got))
	}
}
