package interop

import (
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"testing"
)

// checkNumber compares a conversion with exact arithmetic.
func checkNumber(t *testing.T, from, to reflect.Kind, bits uint64) {
	n := scalar{from, truncate(from, bits)}
	exact := n.rational()
	if from != to && spareBits[from] == 56 && spareBits[to] == 56 || exact == nil {
		return // bytes keep their bits, and infinities are not numbers to math/big
	}
	var fits bool
	switch size := uint(64 - spareBits[to]); {
	case to == reflect.Float32:
		var nearest float32
		nearest, fits = exact.Float32()
		fits = fits && (nearest != 0 || exact.Sign() == 0) // math/big calls some underflows exact
	case to == reflect.Float64:
		_, fits = exact.Float64()
	case isSigned(to):
		fits = exact.IsInt() && new(big.Int).Rsh(exact.Num(), size-1).CmpAbs(big.NewInt(int64(max(-exact.Sign(), 0)))) == 0
	default:
		fits = exact.IsInt() && exact.Sign() >= 0 && exact.Num().BitLen() <= int(size)
	}
	got, ok := n.as(to)
	if ok != fits || ok && (scalar{to, got}).rational().Cmp(exact) != 0 {
		t.Errorf("%s %v as %s: got %#x, %v", from, n.native(), to, got, ok)
	}
	if sharedBits(from, to).has(n.bits) && (!ok || got != n.bits) {
		t.Errorf("%s %v is wrongly taken to be the same as %s", from, n.native(), to)
	}
}

func numberKind(n uint8) reflect.Kind {
	return reflect.Int + reflect.Kind(n)%(reflect.Float64-reflect.Int+1)
}

func TestNumbersConvertExactlyOrNotAtAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		from, to := numberKind(uint8(random.Uint32())), numberKind(uint8(random.Uint32()))
		edge := uint64(int64(1)<<random.IntN(64)*int64(1-2*random.IntN(2)) + random.Int64N(3) - 1)
		switch f := float64(int64(edge)) * []float64{1, 2, 0.5}[random.IntN(3)]; from {
		case reflect.Float32:
			edge = uint64(math.Float32bits(float32(f)))
		case reflect.Float64:
			edge = math.Float64bits(f)
		default:
		}
		checkNumber(t, from, to, edge)
	}
}

func FuzzNumbers(f *testing.F) {
	f.Add(uint8(4), uint8(12), uint64(math.MaxInt64))
	f.Add(uint8(12), uint8(11), math.Float64bits(-1.73e-322))
	f.Fuzz(func(t *testing.T, from, to uint8, bits uint64) {
		checkNumber(t, numberKind(from), numberKind(to), bits)
	})
}
