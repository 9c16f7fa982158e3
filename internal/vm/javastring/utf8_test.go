package javastring

import (
	"math/rand/v2"
	"testing"
	"unicode/utf16"
)

func TestUTF8ConversionsAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []uint16{0, 'a', 0x7f, 0x80, 0xff, 0x100, 0x7ff, 0x800, 0xd7ff, 0xd800, 0xdbff, 0xdc00, 0xdfff, 0xfffd, 0xffff}
	for range 20_000 {
		units, variety := make([]uint16, random.IntN(8)), 1+random.IntN(len(edges))
		for i := range units {
			units[i] = edges[random.IntN(variety)]
		}
		text := string(utf16.Decode(units))
		if got := encodeUTF8(units); got != text {
			t.Fatalf("%x is encoded as %q", units, got)
		}
		want := OfUnits(nil, utf16.Encode([]rune(text)))
		count, coder := MeasureUTF8(text)
		got := Contents{make([]byte, count<<coder), coder}
		if got.DecodeUTF8(text); !got.Equals(want) || got.String() != text {
			t.Fatalf("%q is decoded as %x, coder %d", text, got.Bytes, coder)
		}
	}
}
