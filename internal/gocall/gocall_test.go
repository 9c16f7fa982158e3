package gocall

import (
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

type mixed = func(int8, string, float32, []byte, error, float64, uint16) (string, float64, int16, error)

func layoutOf[F any](t testing.TB) *Layout {
	l := LayoutOf(reflect.TypeFor[F]())
	if l == nil {
		t.Fatalf("%s is refused; check abi-internal.md of this release, and move the bound in release.go", reflect.TypeFor[F]())
	}
	return l
}

// churn moves the stack and frees whatever the collector cannot see.
func churn(depth int) {
	var room [1024]byte
	if depth == 0 {
		runtime.GC()
		for range 100 {
			sink = []byte(strings.Repeat("x", 40))
		}
		return
	}
	churn(depth - 1)
	runtime.KeepAlive(room)
}

var sink []byte

// TestValuesSurviveCollectionsAndStackMoves sends values through a made function into a called one, and back.
func TestValuesSurviveCollectionsAndStackMoves(t *testing.T) {
	l := layoutOf[mixed](t)
	inner := Of(reflect.ValueOf(func(a int8, b string, c float32, d []byte, e error, f float64, g uint16) (string, float64, int16, error) {
		churn(200)
		return b + string(d), float64(c) + f, int16(a) - int16(g), errors.Join(e)
	}), l)
	outer := Make(reflect.TypeFor[mixed](), l, func(r *Registers) {
		churn(50)
		var next Registers
		next.SetBits(l.In[0], r.Bits(l.In[0]))
		next.SetString(l.In[1], r.String(l.In[1]))
		next.SetBits(l.In[2], r.Bits(l.In[2]))
		next.SetBytes(l.In[3], r.Bytes(l.In[3]))
		SetInterface(&next, l.In[4], Interface[error](r, l.In[4]))
		next.SetBits(l.In[5], r.Bits(l.In[5]))
		next.SetBits(l.In[6], r.Bits(l.In[6]))
		inner.Call(&next)
		churn(400)
		r.SetString(l.Out[0], next.String(l.Out[0]))
		r.SetBits(l.Out[1], math.Float64bits(-math.Float64frombits(next.Bits(l.Out[1]))))
		r.SetBits(l.Out[2], next.Bits(l.Out[2]))
		SetInterface(r, l.Out[3], Interface[error](&next, l.Out[3]))
		churn(0)
	}).Interface().(mixed)
	for range 5 {
		done := make(chan struct{})
		go func() { // each goroutine starts with a small stack
			defer close(done)
			text, sum, difference, err := outer(-3, strings.Repeat("a", 40), 1.5, []byte(strings.Repeat("b", 40)), errors.New(strings.Repeat("c", 40)), 2, 7)
			if text != strings.Repeat("a", 40)+strings.Repeat("b", 40) || sum != -3.5 || difference != -10 || err.Error() != strings.Repeat("c", 40) {
				t.Errorf("got %q, %v, %v, %v", text, sum, difference, err)
			}
		}()
		<-done
	}
}

func TestPanicsPassThroughAndNothingIsAllocated(t *testing.T) {
	l := layoutOf[func(int) int](t)
	inner := Of(reflect.ValueOf(func(n int) int { return 12 / n }), l)
	divide := Make(reflect.TypeFor[func(int) int](), l, func(r *Registers) {
		var next Registers
		next.SetBits(l.In[0], r.Bits(l.In[0]))
		inner.Call(&next)
		r.SetBits(l.Out[0], next.Bits(l.Out[0]))
	}).Interface().(func(int) int)
	if allocations := testing.AllocsPerRun(10, func() { divide(4) }); allocations != 0 || divide(4) != 3 {
		t.Errorf("got %d with %v allocations", divide(4), allocations)
	}
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("the panic was lost")
		}
	}()
	divide(0)
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	for _, function := range []any{
		func(a, b, c, d, e string) {}, func([2]int) {}, func() (_ complex64) { return }, func(struct{ a, b int }) {},
		func(a, b, c, d, e, f, g, h, i float64) {},
	} {
		if LayoutOf(reflect.TypeOf(function)) != nil {
			t.Errorf("%T is accepted", function)
		}
	}
}

func TestGoroutinesDiffer(t *testing.T) {
	own, other := Goroutine(), make(chan uintptr)
	go func() { other <- Goroutine() }()
	if churn(100); <-other == own || Goroutine() != own {
		t.Error("the number does not identify the goroutine")
	}
}
