package intrinsics_test

import (
	"math"
	"math/big"
	"testing"
)

func bigOf(x float64) *big.Float { return new(big.Float).SetPrec(256).SetFloat64(x) }

// bigSeries returns cosh x and sinh x, or with a sign of -1 cos x and sin x, by halving x,
// summing their series, and doubling again.
func bigSeries(x *big.Float, sign float64) (cos, sin *big.Float) {
	halvings := max(x.MantExp(nil)+4, 0)
	x = bigOf(0).SetMantExp(x, -halvings)
	sums, term := [2]*big.Float{bigOf(0), bigOf(0)}, bigOf(1)
	for n := range 30 {
		sums[n%2].Add(sums[n%2], term)
		term.Quo(term.Mul(term, x), bigOf(float64(n+1)*[...]float64{1, sign}[n%2]))
	}
	cos, sin = sums[0], sums[1]
	for range halvings {
		square := bigOf(sign)
		square.Mul(square.Mul(square, sin), sin)
		sin.Mul(sin.Add(sin, sin), cos)
		cos.Add(cos.Mul(cos, cos), square)
	}
	return cos, sin
}

func bigExp(x *big.Float) *big.Float {
	cosh, sinh := bigSeries(bigOf(0).Abs(x), 1)
	if cosh.Add(cosh, sinh); x.Sign() < 0 {
		return cosh.Quo(bigOf(1), cosh)
	}
	return cosh
}

// bigLog improves Go's answer with a step of Newton's method, which doubles its precision.
func bigLog(x float64) *big.Float {
	guess := bigOf(math.Log(x))
	step := bigOf(x)
	return guess.Add(guess, step.Sub(step.Quo(step, bigExp(guess)), bigOf(1)))
}

// expectRounded allows a little more than the half ulp of correct rounding.
func (r *routine) expectRounded(exact *big.Float, args ...float64) {
	r.t.Helper()
	bits, done := r.call(math.Float64bits(args[0]), math.Float64bits(args[len(args)-1]))
	got, difference := math.Float64frombits(bits), bigOf(0)
	ulps, _ := difference.SetMantExp(difference.Sub(bigOf(got), exact), 53-exact.MantExp(nil)).Float64()
	if !done || math.Abs(ulps) > 0.53 {
		r.t.Fatalf("%s%v = %v (done: %v), which is off by %.3f ulp", r.name, args, got, done, ulps)
	}
}

func (r *routine) expectDeclined(values ...float64) {
	r.t.Helper()
	for _, x := range append(values, math.NaN(), math.Inf(1), math.Inf(-1)) {
		r.expectDone(false, math.Float64bits(x), math.Float64bits(3))
	}
}

// within returns a number of any small or moderate magnitude below limit.
func (r *routine) within(limit float64) float64 {
	return (2*r.Float64() - 1) * limit / math.Exp2(float64(r.IntN(2)*r.IntN(40)))
}

func (r *routine) positive() float64 {
	return [...]float64{math.Exp(r.within(700)), 1 + r.within(0.02), 0.5 + 2*r.Float64()}[r.IntN(3)]
}

func TestExponentials(t *testing.T) {
	repeat(t, "java/lang/Math.exp(D)D", 1000, func(r *routine) {
		x := r.within(700)
		r.expectRounded(bigExp(bigOf(x)), x)
		r.expectDeclined(710, -710)
	})
	repeat(t, "java/lang/Math.pow(DD)D", 1000, func(r *routine) {
		x := r.positive()
		y := r.within(700) / (math.Abs(math.Log(x)) + 0x1p-60)
		r.expectRounded(bigExp(bigOf(0).Mul(bigOf(y), bigLog(x))), x, y)
		base, power := int64(r.IntN(41)-20)|1, int64(r.IntN(13))
		exact, _ := new(big.Int).Exp(big.NewInt(base), big.NewInt(power), nil).Float64()
		r.expect(math.Float64bits(exact), math.Float64bits(float64(base)), math.Float64bits(float64(power)))
		r.expectDeclined(0, 1e300, 1e-320)
		r.expectDone(false, math.Float64bits(-2), math.Float64bits(0.5))
		r.expectDone(false, math.Float64bits(1), math.Float64bits(math.Inf(1)))
	})
}

func TestRootAndHyperbola(t *testing.T) {
	repeat(t, "java/lang/Math.cbrt(D)D", 500, func(r *routine) {
		x, n := r.positive(), float64(r.IntN(2000)-1000|1)
		r.expectRounded(bigExp(bigOf(0).Quo(bigLog(x), bigOf(3))), x)
		r.expect(math.Float64bits(n), math.Float64bits(n*n*n))
		r.expectDeclined(0)
	})
	repeat(t, "java/lang/Math.tanh(D)D", 2000, func(r *routine) {
		x := r.within([...]float64{0.01, 1, 17}[r.IntN(3)])
		cosh, sinh := bigSeries(bigOf(x), 1)
		r.expectRounded(sinh.Quo(sinh, cosh), x)
		r.expect(1<<63, 1<<63)
		r.expectDeclined(30)
	})
}

func TestLogarithms(t *testing.T) {
	repeat(t, "java/lang/Math.log(D)D", 1000, func(r *routine) {
		x := r.positive()
		r.expectRounded(bigLog(x), x)
		r.expect(0, math.Float64bits(1))
		r.expectDeclined(0, -1, 1e-320)
	})
	repeat(t, "java/lang/Math.log10(D)D", 500, func(r *routine) {
		x, n := r.positive(), r.IntN(23)
		r.expectRounded(bigOf(0).Quo(bigLog(x), bigLog(10)), x)
		r.expect(math.Float64bits(float64(n)), math.Float64bits(math.Pow10(n)))
	})
}

func TestTrigonometry(t *testing.T) {
	for i, name := range [...]string{"cos", "sin", "tan"} {
		repeat(t, "java/lang/Math."+name+"(D)D", 1000, func(r *routine) {
			x := [...]float64{r.within(7), r.within(1e8), float64(r.IntN(1e6)) * math.Pi / 2}[r.IntN(3)]
			cos, sin := bigSeries(bigOf(x), -1)
			r.expectRounded([...]*big.Float{cos, sin, bigOf(0).Quo(sin, cos)}[i], x)
			r.expect([...]uint64{math.Float64bits(1), 1 << 63, 1 << 63}[i], 1<<63)
			r.expectDeclined(1e20)
		})
	}
}

func TestInstructions(t *testing.T) {
	for name, model := range map[string]func(float64) float64{
		"Math.sqrt": math.Sqrt, "StrictMath.sqrt": math.Sqrt, "Math.floor": math.Floor, "Math.ceil": math.Ceil, "Math.rint": math.RoundToEven,
	} {
		repeat(t, "java/lang/"+name+"(D)D", 50, func(r *routine) {
			x := float64(r.IntN(100)) / 4
			r.expect(math.Float64bits(model(x)), math.Float64bits(x))
		})
	}
	repeat(t, "java/lang/Math.fma(FFF)F", 1, func(r *routine) {
		bits := func(x float32) uint64 { return uint64(math.Float32bits(x)) }
		r.expect(bits(-0x1p-40), bits(1+0x1p-20), bits(1-0x1p-20), bits(-1))
	})
}
