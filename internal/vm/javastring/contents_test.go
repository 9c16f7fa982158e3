package javastring

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestContentsSurviveEachForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		// Long runs of ASCII put the first other unit in each stride of IsASCII.
		units, limit := make([]uint16, random.IntN(200)), []int{0x80, 0x100, 0x10000}[random.IntN(3)]
		for i := range units {
			if units[i] = uint16(random.IntN(0x80)); random.IntN(len(units)) == 0 {
				units[i] = uint16(random.IntN(limit))
			}
		}
		c := OfUnits(nil, units)
		if wide := slices.ContainsFunc(units, func(u uint16) bool { return u > 0xff }); wide != (c.Coder == UTF16) {
			t.Fatalf("%x has the coder %d", units, c.Coder)
		}
		if !slices.Equal(c.Units(), units) || c.String() != string(utf16.Decode(units)) {
			t.Fatalf("%x became %x and %q", units, c.Units(), c)
		}
		if name := c.Name(); strings.Contains(name, "\x00") || !OfName(name).Equals(c) {
			t.Fatalf("%x has the name %q", units, name)
		}
	}
}
