package icc

import "math"

// MostChannels is the most components that a colour has.
const MostChannels = 15

// Colour holds components from 0 to 1. Between two profiles, it holds X, Y and Z.
type Colour [MostChannels]float64

// stage is one step of a conversion.
type stage func(*Colour)

func throughCurves(curves ...curve) stage {
	return func(c *Colour) {
		for i, f := range curves {
			c[i] = f(c[i])
		}
	}
}

// matrix is indexed by row, then column.
type matrix [3][3]float64

func diagonal(v [3]float64) matrix { return matrix{{0: v[0]}, {1: v[1]}, {2: v[2]}} }

func (m matrix) plus(offset [3]float64) stage {
	return func(c *Colour) {
		x, y, z := c[0], c[1], c[2]
		for i, row := range &m {
			c[i] = row[0]*x + row[1]*y + row[2]*z + offset[i]
		}
	}
}

func (m matrix) stage() stage { return m.plus([3]float64{}) }

func (m matrix) inverse() (inverse matrix) {
	cofactor := func(i, j int) float64 {
		return m[(i+1)%3][(j+1)%3]*m[(i+2)%3][(j+2)%3] - m[(i+1)%3][(j+2)%3]*m[(i+2)%3][(j+1)%3]
	}
	determinant := m[0][0]*cofactor(0, 0) + m[0][1]*cofactor(0, 1) + m[0][2]*cofactor(0, 2)
	for i := range 9 {
		inverse[i/3][i%3] = cofactor(i%3, i/3) / determinant
	}
	return inverse
}

// throughGrid interpolates in a table with a number of points along each input, within
// the simplex that holds the colour.
func throughGrid(points []int, outputs int, table []float64) stage {
	return func(c *Colour) {
		type axis struct {
			fraction float64
			stride   int
		}
		var axes [MostChannels + 1]axis // by falling fraction
		corner, stride := 0, outputs
		for sorted := range points {
			i := len(points) - 1 - sorted
			at := clamp(c[i]) * float64(points[i]-1)
			below := min(int(at), points[i]-2)
			axes[sorted] = axis{at - float64(below), stride}
			for j := sorted; j > 0 && axes[j].fraction > axes[j-1].fraction; j-- {
				axes[j], axes[j-1] = axes[j-1], axes[j]
			}
			corner, stride = corner+below*stride, stride*points[i]
		}
		*c = Colour{}
		remaining := 1.0
		for _, a := range axes[:len(points)+1] {
			for i, value := range table[corner:][:outputs] {
				c[i] += (remaining - a.fraction) * value
			}
			corner, remaining = corner+a.stride, a.fraction
		}
	}
}

// d50 is the white of the connection space.
var d50 = [3]float64{0.9642, 1, 0.8249}

// labKnee is where CIELAB's cube root gives way to a line.
const labKnee = 6.0 / 29

// labToXYZ takes L*, a* and b* as fractions of their ranges (6.3.4.2).
func labToXYZ(c *Colour) {
	y := (100*c[0] + 16) / 116
	for i, f := range [...]float64{y + (255*c[1]-128)/500, y, y - (255*c[2]-128)/200} {
		if c[i] = d50[i] * f * f * f; f < labKnee {
			c[i] = d50[i] * 3 * labKnee * labKnee * (f - 4.0/29)
		}
	}
}

func xyzToLab(c *Colour) {
	var f [3]float64
	for i := range f {
		if f[i] = math.Cbrt(c[i] / d50[i]); f[i] < labKnee {
			f[i] = c[i]/d50[i]/(3*labKnee*labKnee) + 4.0/29
		}
	}
	c[0], c[1], c[2] = (116*f[1]-16)/100, (500*(f[0]-f[1])+128)/255, (200*(f[1]-f[2])+128)/255
}

func scale(factor float64) stage { return diagonal([3]float64{factor, factor, factor}).stage() }
