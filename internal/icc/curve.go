package icc

import (
	"math"
	"sort"
)

// curve maps the range from 0 to 1 onto itself.
type curve func(float64) float64

func clamp(x float64) float64 {
	if x > 0 { // NaN is not
		return min(x, 1)
	}
	return 0
}

func sampledCurve(table []float64) curve {
	return func(x float64) float64 {
		at := clamp(x) * float64(len(table)-1)
		below := int(at)
		return table[below] + (table[min(below+1, len(table)-1)]-table[below])*(at-float64(below))
	}
}

// curve reads a curveType (10.5) or a parametricCurveType (10.16), and its padding.
func (r *reader) curve() curve {
	defer func() { r.at = min(r.at+(-r.at&3), len(r.data)) }()
	switch r.tagType() {
	case "curv":
		gamma := 1.0
		if count := r.number(4); count > 1 {
			return sampledCurve(r.samples(count, 2))
		} else if count == 1 {
			gamma = float64(r.number(2)) / (1 << 8)
		}
		return func(x float64) float64 { return math.Pow(clamp(x), gamma) }
	case "para":
		return r.parametricCurve()
	}
	r.failed = true
	return nil
}

// parametricCurve reads any of the five functions as the most general one.
func (r *reader) parametricCurve() curve {
	function, parameters := r.number(2), [...]string{"g", "gab", "gabe", "gabcd", "gabcdef"}
	if r.take(2); function >= len(parameters) {
		r.failed = true
		return nil
	}
	p := map[rune]float64{'a': 1}
	for _, name := range parameters[function] {
		p[name] = r.fixed()
	}
	g, a, b, c, d, e, f := p['g'], p['a'], p['b'], p['c'], p['d'], p['e'], p['f']
	return func(x float64) float64 {
		if x < d {
			return clamp(c*x + f)
		}
		return clamp(math.Pow(max(a*x+b, 0), g) + e)
	}
}

// inverse inverts a curve that rises or falls throughout.
func (c curve) inverse() curve {
	const steps = 4096
	sign := math.Copysign(1, c(1)-c(0))
	table := make([]float64, steps+1)
	for i := range table {
		table[i] = sign * c(float64(i)/steps)
	}
	return func(y float64) float64 {
		above := min(max(sort.SearchFloat64s(table, sign*y), 1), steps)
		return (float64(above-1) + clamp((sign*y-table[above-1])/(table[above]-table[above-1]))) / steps
	}
}
