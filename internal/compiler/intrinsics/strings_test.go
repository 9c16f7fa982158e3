package intrinsics_test

import (
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/region"
)

// encoding is how an array holds characters.
type encoding int

const (
	latin1 encoding = iota
	utf16
	chars
)

// text draws from few characters, so that near matches are common.
func (r *routine) text(e encoding, n int) []uint16 {
	alphabet := []uint16{'a', 'a', 'a', 'b', 0xE9, 0x6161}
	if e == latin1 {
		alphabet = alphabet[:5]
	}
	alphabet = alphabet[:1+r.IntN(len(alphabet))]
	text := make([]uint16, n)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return text
}

// array is followed in memory by more of the same, which a routine must ignore.
func (r *routine) array(e encoding, text []uint16) abi.Ref {
	padded := slices.Concat(text, slices.Repeat([]uint16{'a'}, 40))
	bytes, class, length := region.Bytes(padded), "[B", 2*len(text)
	switch e {
	case chars:
		class, length = "[C", len(text)
	case latin1:
		bytes, length = nil, len(text)
		for _, c := range padded {
			bytes = append(bytes, byte(c))
		}
	}
	array := machinetest.NewArray(r.Machine, class, bytes)
	*machinetest.Field[int32](r.Machine, array, abi.ArrayLength) = int32(length)
	return array
}

func (r *routine) read(e encoding, array abi.Ref, n int) (text []uint16) {
	if e != latin1 {
		return region.Slice[uint16](r.Space, array.Distance()+abi.ArrayData, n)
	}
	for _, c := range region.Slice[byte](r.Space, array.Distance()+abi.ArrayData, n) {
		text = append(text, uint16(c))
	}
	return text
}

func TestComparisons(t *testing.T) {
	for name, e := range map[string][2]encoding{
		"Latin1.equals([B[B)Z": {}, "Latin1.compareTo([B[B)I": {}, "Latin1.compareToUTF16([B[B)I": {latin1, utf16},
		"UTF16.compareTo([B[B)I": {utf16, utf16}, "UTF16.compareToLatin1([B[B)I": {utf16, latin1},
	} {
		repeat(t, "java/lang/String"+name, 1000, func(r *routine) {
			common := r.text(latin1, r.size())
			a, b := slices.Concat(common, r.text(e[0], r.IntN(3))), slices.Concat(common, r.text(e[1], r.IntN(3)))
			want := len(a) - len(b)
			for i := min(len(a), len(b)) - 1; i >= 0; i-- {
				if a[i] != b[i] {
					want = int(a[i]) - int(b[i])
				}
			}
			if name[len(name)-1] == 'Z' {
				want = map[bool]int{true: 1}[want == 0]
			}
			r.expect(word(want), word(r.array(e[0], a)), word(r.array(e[1], b)))
		})
	}
}

func indexOf(text, sought []uint16, from int) int {
	for i := from; i+len(sought) <= len(text); i++ {
		if slices.Equal(text[i:i+len(sought)], sought) {
			return i
		}
	}
	return -1
}

func TestIndexOf(t *testing.T) {
	for name, e := range map[string][2]encoding{"Latin1.indexOf": {}, "UTF16.indexOf": {utf16, utf16}, "UTF16.indexOfLatin1": {utf16, latin1}} {
		repeat(t, "java/lang/String"+name+"([B[B)I", 1000, func(r *routine) {
			text, sought := r.text(e[0], r.size()), r.text(e[1], 1+r.size()/8)
			r.expect(word(indexOf(text, sought, 0)), word(r.array(e[0], text)), word(r.array(e[1], sought)))
			r.expectDone(false, word(r.array(e[0], text)), word(r.array(e[1], nil)))
		})
		repeat(t, "java/lang/String"+name+"([BI[BII)I", 1000, func(r *routine) {
			text, sought := r.text(e[0], r.size()), r.text(e[1], 2+r.size()/8)
			from, count, ok := r.span(len(text))
			args := []uint64{word(r.array(e[0], text)), word(from + count), word(r.array(e[1], sought)), word(len(sought) - 1), word(from)}
			if r.expectDone(ok, args...); ok {
				r.expect(word(indexOf(text[:from+count], sought[:len(sought)-1], from)), args...)
			}
		})
	}
	for name, e := range map[string]encoding{"Latin1": latin1, "UTF16": utf16} {
		repeat(t, "java/lang/String"+name+".indexOfChar([BIII)I", 1000, func(r *routine) {
			text, sought := r.text(e, r.size()), r.text(e, 1)
			if from, count, ok := r.span(len(text)); ok {
				r.expect(word(indexOf(text[:from+count], sought, from)), word(r.array(e, text)), uint64(sought[0]), word(from), word(from+count))
			}
		})
	}
}

func TestCountPositives(t *testing.T) {
	repeat(t, "java/lang/StringCoding.countPositives([BII)I", 1000, func(r *routine) {
		text := slices.Concat(slices.Repeat([]uint16{'a'}, r.size()), r.text(latin1, r.size()))
		first, count, ok := r.span(len(text))
		args := []uint64{word(r.array(latin1, text)), word(first), word(count)}
		if r.expectDone(ok, args...); ok {
			r.expect(word(slices.Index(append(text[first:first+count], 0xE9), 0xE9)), args...)
		}
	})
}

func TestTranscoding(t *testing.T) {
	const getChars = "java/lang/StringUTF16.getChars([BII[CI)V"
	for name, test := range map[string]struct {
		from, to encoding
		highest  uint16
	}{
		"java/lang/StringLatin1.inflate([BI[CII)V":                   {latin1, chars, 0xFF},
		"java/lang/StringLatin1.inflate([BI[BII)V":                   {latin1, utf16, 0xFF},
		"java/lang/StringUTF16.compress([CI[BII)I":                   {chars, latin1, 0xFF},
		"java/lang/StringUTF16.compress([BI[BII)I":                   {utf16, latin1, 0xFF},
		"java/lang/StringCoding.implEncodeISOArray([BI[BII)I":        {utf16, latin1, 0xFF},
		"java/lang/StringCoding.implEncodeAsciiArray([CI[BII)I":      {chars, latin1, 0x7F},
		"sun/nio/cs/ISO_8859_1$Encoder.implEncodeISOArray([CI[BII)I": {chars, latin1, 0xFF},
		getChars: {utf16, chars, 0xFFFF},
	} {
		repeat(t, name, 500, func(r *routine) {
			text := slices.Concat(r.text(latin1, r.size()), r.text(test.from, r.size()))
			want := slices.Repeat([]uint16{'z'}, len(text)+2)
			src, dst := r.array(test.from, text), r.array(test.to, want)
			first, count, ok := r.span(len(text))
			args := []uint64{word(src), word(first), word(dst), 1, word(count)}
			if name == getChars {
				args = []uint64{word(src), word(first), word(first + count), word(dst), 1}
			}
			n := 0
			for ; ok && n < count && text[first+n] <= test.highest; n++ {
				want[1+n] = text[first+n]
			}
			got, done := r.call(args...)
			if done != ok || ok && name[len(name)-1] == 'I' && got != word(n) || !slices.Equal(r.read(test.to, dst, len(want)), want) {
				t.Fatalf("%s of %d from %d in %x: got %d (done: %v), want %d", name, count, first, text, got, done, n)
			}
		})
	}
}
