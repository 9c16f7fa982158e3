package cortado_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/cortadovm/cortado"
)

func BenchmarkCall(b *testing.B) {
	vm, ctx := startFixture(b), b.Context()
	maxInt := ok(cortado.Func[func(context.Context, int, int) (int, error)](ctx, vm, "java.lang.Math.max"))
	parse := ok(cortado.Func[func(context.Context, string) (int32, error)](ctx, vm, "java.lang.Integer.parseInt"))
	size := ok(cortado.Func[func(context.Context, cortado.Value) (int, error)](ctx, vm, "java.util.List.size"))
	list := ok(vm.New(ctx, "java.util.ArrayList", []string{"pear", "fig"}))
	for _, c := range []struct {
		name string
		call func()
	}{
		{"typed/max", func() { ok(maxInt(ctx, 3, 4)) }},
		{"typed/parseInt", func() { ok(parse(ctx, "12345")) }},
		{"typed/size", func() { ok(size(ctx, list)) }},
		{"dynamic/max", func() { ok(vm.Call(ctx, "java.lang.Math.max", 3, 4)) }},
		{"dynamic/max+As", func() { ok(cortado.As[int](ok(vm.Call(ctx, "java.lang.Math.max", 3, 4)))) }},
		{"dynamic/string", func() { ok(list.Call(ctx, "get", 1)) }},
		{"dynamic/object", func() { ok(list.Call(ctx, "iterator")) }},
		{"dynamic/varargs", func() { ok(vm.Call(ctx, "java.util.Objects.hash", "a", 1, 2.5)) }},
		{"dynamic/func", func() { ok(list.Call(ctx, "sort", func(a, b string) int { return len(a) - len(b) })) }},
		{"exception", func() { _, _ = parse(ctx, "x") }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.call()
			}
		})
	}
	b.Run("typed/parallel", func(b *testing.B) {
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				ok(maxInt(ctx, 3, 4))
			}
		})
	})
}

type stepper struct{ step int32 }

func (s *stepper) ApplyAsInt(n int32) int32 { return n + s.step }

func BenchmarkCallback(b *testing.B) {
	vm, ctx := startFixture(b), b.Context()
	next := func(n int32) int32 { return n + 1 }
	if err := vm.Bind(ctx, "Bench.next", next); err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name, method string
		args         []any
	}{
		{"func", "Bench.repeat", []any{next}},
		{"method", "Bench.repeat", []any{&stepper{1}}},
		{"native", "Bench.repeatNative", nil},
		{"strings", "Bench.compare", []any{func(a, b string) int { return len(a) - len(b) }}},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			if got := ok(cortado.As[int](ok(vm.Call(ctx, c.method, append(c.args, b.N)...)))); got != b.N {
				b.Fatalf("%d of %d calls were made", got, b.N)
			}
		})
	}
}

var cloned []byte

// BenchmarkCopy sets the transfer of data beside Go's own making of a copy.
func BenchmarkCopy(b *testing.B) {
	vm, ctx := startFixture(b), b.Context()
	bytesIn := ok(cortado.Func[func([]byte) (int, error)](ctx, vm, "Bench.length"))
	stringIn := ok(cortado.Func[func(string) (int, error)](ctx, vm, "java.lang.String.length"))
	for _, size := range []int{1 << 10, 64 << 10, 4 << 20} {
		text := strings.Repeat("x", size)
		data, room := []byte(text), make([]byte, size)
		array, javaText := ok(vm.Convert(ctx, "byte[]", data)), ok(vm.Convert(ctx, "java.lang.String", text))
		for _, c := range []struct {
			name string
			call func()
		}{
			{"copy", func() { copy(room, data) }},
			{"clone", func() { cloned = append([]byte{}, data...) }},
			{"bytes-in", func() { ok(bytesIn(data)) }},
			{"bytes-out", func() { ok(cortado.As[[]byte](array)) }},
			{"string-in", func() { ok(stringIn(text)) }},
			{"string-out", func() { ok(cortado.As[string](javaText)) }},
		} {
			b.Run(fmt.Sprintf("%dK/%s", size>>10, c.name), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					c.call()
				}
			})
		}
	}
}

func BenchmarkCollections(b *testing.B) {
	vm, ctx := startFixture(b), b.Context()
	const n = 10_000
	words, numbers, table := make([]string, n), make([]int, n), map[string]int{}
	for i := range n {
		words[i], numbers[i] = fmt.Sprint("word", i), i
		table[words[i]] = i
	}
	list, javaTable := ok(vm.Convert(ctx, "java.util.List", words)), ok(vm.Convert(ctx, "java.util.Map", table))
	for _, c := range []struct {
		name string
		call func()
	}{
		{"strings-in", func() { ok(vm.Convert(ctx, "java.util.List", words)).Release() }},
		{"strings-out", func() { ok(cortado.As[[]string](list)) }},
		{"ints-in", func() { ok(vm.Convert(ctx, "int[]", numbers)).Release() }},
		{"map-in", func() { ok(vm.Convert(ctx, "java.util.Map", table)).Release() }},
		{"map-out", func() { ok(cortado.As[map[string]int](javaTable)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.call()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/element")
		})
	}
}

// BenchmarkNewAndClose runs on a cache that its first rounds fill.
func BenchmarkNewAndClose(b *testing.B) {
	round := func() {
		if err := ok(cortado.New(b.Context(), cortado.Config{})).Close(); err != nil {
			b.Fatal(err)
		}
	}
	for range 3 {
		round()
	}
	for b.Loop() {
		round()
	}
}
