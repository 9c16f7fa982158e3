package classtest

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Mutate returns a copy of data with one byte of data[from:to] changed, in one of
// the ways that tend to give a class that is nearly right.
func Mutate(r *rand.Rand, data []byte, from, to int) []byte {
	data = slices.Clone(data)
	switch b := &data[from+r.IntN(to-from)]; r.IntN(5) {
	case 0:
		*b++
	case 1:
		*b--
	case 2:
		*b ^= 1 << r.IntN(8)
	case 3:
		*b = data[from+r.IntN(to-from)]
	default:
		*b = byte(r.Uint32())
	}
	return data
}

// A Check tests a property of any bytes that are a class file, and reports whether they were one.
type Check func(t *testing.T, data []byte) bool

// CheckMutants runs a check on so many mutants of each seed. Enough of them must still be
// class files, or the property has hardly been tried.
func CheckMutants(t *testing.T, seeds [][]byte, each int, check Check) {
	t.Helper()
	random, classes := rand.New(rand.NewPCG(1, 0)), 0
	for _, data := range seeds {
		for range each {
			if check(t, Mutate(random, data, 0, len(data))) {
				classes++
			}
		}
	}
	if all := each * len(seeds); classes < all/6 {
		t.Errorf("only %d of %d mutants were class files", classes, all)
	}
}

// Fuzz is CheckMutants for Go's fuzzer.
func Fuzz(f *testing.F, seeds [][]byte, check Check) {
	for _, data := range seeds {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { check(t, data) })
}
