package javastring

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/region"
)

// Text that is not ASCII is measured and then converted into its place, with no copy between.

// MeasureUTF8 returns how many UTF-16 code units valid UTF-8 has, and the coder of their String.
func MeasureUTF8(text string) (units int, coder byte) {
	const continuation, pastLatin1, pastBMP = 0x80, 0xc4, 0xf0 // the first bytes that say so
	units = len(text)
	for i := range len(text) {
		switch b := text[i]; {
		case b < utf8.RuneSelf:
		case b&0xc0 == continuation:
			units--
		case b >= pastBMP:
			units, coder = units+1, UTF16
		case b >= pastLatin1:
			coder = UTF16
		}
	}
	return units, coder
}

// DecodeUTF8 fills in contents of the size and the coder that MeasureUTF8 has given.
func (c Contents) DecodeUTF8(text string) {
	if c.Coder == UTF16 {
		decodeUTF8(region.Values[uint16](c.Bytes), text)
	} else {
		decodeUTF8(c.Bytes, text)
	}
}

// String returns a copy as UTF-8, in which unpaired surrogates are replaced.
func (c Contents) String() string {
	if c.Coder == UTF16 {
		return encodeUTF8(region.Values[uint16](c.Bytes))
	} else if IsASCII(c.Bytes) {
		return string(c.Bytes)
	}
	return encodeUTF8(c.Bytes)
}

func decodeUTF8[U byte | uint16](units []U, text string) {
	n := 0
	for _, r := range text {
		if r > 0xffff {
			high, low := utf16.EncodeRune(r)
			units[n], n, r = U(high), n+1, low
		}
		units[n], n = U(r), n+1
	}
}

// encodeUTF8 gives U+FFFD for an unpaired surrogate.
func encodeUTF8[U byte | uint16](units []U) string {
	size := len(units) // counts two bytes too many for a pair of surrogates
	for _, u := range units {
		if rune(u) >= 0x800 {
			size += 2
		} else if u >= utf8.RuneSelf {
			size++
		}
	}
	text, n := make([]byte, size), 0
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if r < utf8.RuneSelf {
			text[n], n = byte(r), n+1
			continue
		}
		if utf16.IsSurrogate(r) && i+1 < len(units) {
			if r = utf16.DecodeRune(r, rune(units[i+1])); r != utf8.RuneError {
				i++
			}
		}
		n += utf8.EncodeRune(text[n:], r)
	}
	return region.BytesString(text[:n])
}
