package intrinsics

import "math"

// precise is a number of about 106 bits, as the sum of two doubles. The tables of the
// elementary functions are computed with it when their routines are generated.
type precise struct{ hi, lo float64 }

// Constants cut into doubles. Go's own are exact to far more bits than the remainders need.
const (
	ln2Hi    = 0x1.62e42fefa39efp-1
	ln2Lo    = math.Ln2 - ln2Hi
	log10EHi = 0x1.bcb7b1526e50ep-2
	log10ELo = math.Log10E - log10EHi
	piHi     = 0x1.921fb54442d18p+1
	piMid    = 0x1.1a62633145c07p-53
	piLo     = math.Pi - piHi - piMid
)

// exactSum is Knuth's error-free addition.
func exactSum(a, b float64) precise {
	sum := a + b
	fromB := sum - a
	return precise{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (a precise) plus(b precise) precise {
	sum := exactSum(a.hi, b.hi)
	return exactSum(sum.hi, sum.lo+a.lo+b.lo)
}

func (a precise) times(b precise) precise {
	product := float64(a.hi * b.hi)
	return exactSum(product, math.FMA(a.hi, b.hi, -product)+a.hi*b.lo+a.lo*b.hi)
}

func (a precise) over(b float64) precise {
	quotient := a.hi / b
	return exactSum(quotient, (math.FMA(-quotient, b, a.hi)+a.lo)/b)
}

func (a precise) negated() precise { return precise{-a.hi, -a.lo} }

// negligible is far below what a table's two doubles are relied on for.
const negligible = 0x1p-90

func preciseExp(x precise) precise {
	sum := precise{}
	for n, term := 1.0, (precise{hi: 1}); term.hi > negligible; n++ {
		sum, term = sum.plus(term), term.times(x).over(n)
	}
	return sum
}

func preciseSin(x precise) precise {
	sum, step := precise{}, x.times(x).negated()
	for n, term := 2.0, x; math.Abs(term.hi) > negligible; n += 2 {
		sum, term = sum.plus(term), term.times(step).over(n*(n+1))
	}
	return sum
}

// preciseLog is for a short x near one. It sums the series of 2 atanh((x-1)/(x+1)).
func preciseLog(x float64) precise {
	ratio := precise{hi: x - 1}.over(x + 1)
	sum, step := precise{}, ratio.times(ratio)
	for n, power := 1.0, ratio; math.Abs(power.hi) > negligible; n += 2 {
		sum, power = sum.plus(power.over(n)), power.times(step)
	}
	return sum.plus(sum)
}
