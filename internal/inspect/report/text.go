// Package report writes what the tools have found, for a terminal or as JSON. Names and
// strings come from class files, so nothing in them is passed on as a control character.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/classfile"
)

// Text is a string from outside: UTF-8, the class file's modified UTF-8, or a mixture.
type Text string

// Clone returns a Text that outlives the class structure that s may lie in.
func Clone(s string) Text { return Text(strings.Clone(s)) }

// Textf formats a Text.
func Textf(format string, args ...any) Text { return Text(fmt.Sprintf(format, args...)) }

// Quote returns a string as a Java literal has it. Printing escapes the remaining unprintables.
func Quote(s string) Text {
	return Text(`"` + literalEscapes(s) + `"`)
}

func literalEscapes(s string) string {
	const special, letters = "\\\"\n\r\t", `\"nrt`
	if !strings.ContainsAny(s, special) {
		return s
	}
	var out []byte
	for _, b := range []byte(s) {
		if i := strings.IndexByte(special, b); i >= 0 {
			out = append(out, '\\', letters[i])
		} else {
			out = append(out, b)
		}
	}
	return string(out)
}

// MarshalJSON keeps every code unit, an unpaired surrogate too.
func (t Text) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, len(t)+2), '"')
	return append(appendPrintable(out, literalEscapes(string(t))), '"'), nil
}

// Printable returns UTF-8 in which all that is not a visible character or a space is a \u escape.
func Printable(s string) string { return string(appendPrintable(nil, s)) }

func appendPrintable(out []byte, s string) []byte {
	for s != "" {
		if s[0] >= ' ' && s[0] < 0x7f {
			out, s = append(out, s[0]), s[1:]
			continue
		}
		r, size := nextRune(s)
		if s = s[size:]; unicode.IsPrint(r) {
			out = utf8.AppendRune(out, r)
		} else if high, low := utf16.EncodeRune(r); r > 0xffff {
			out = fmt.Appendf(out, `\u%04x\u%04x`, high, low)
		} else {
			out = fmt.Appendf(out, `\u%04x`, r)
		}
	}
	return out
}

// nextRune returns an unpaired surrogate as itself.
func nextRune(s string) (rune, int) {
	if r, size := utf8.DecodeRuneInString(s); size > 1 || r != utf8.RuneError {
		return r, size
	}
	const surrogateSize = 3
	if strings.HasPrefix(s, "\xc0\x80") {
		return 0, 2
	}
	units := classfile.DecodeUTF16(s[:min(len(s), 2*surrogateSize)])
	if !utf16.IsSurrogate(rune(units[0])) {
		return utf8.RuneError, 1
	}
	if len(units) > 1 {
		if r := utf16.DecodeRune(rune(units[0]), rune(units[1])); r != utf8.RuneError {
			return r, 2 * surrogateSize
		}
	}
	return rune(units[0]), surrogateSize
}

// WriteJSON writes a value on one line.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Number spells a count with thousands separators.
func Number[T int | int64 | uint32 | uint64](n T) string {
	digits := fmt.Sprint(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count spells a number of things, given the singular.
func Count(n int, thing string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(thing, "s"):
		thing += "es"
	default:
		thing += "s"
	}
	return Number(n) + " " + thing
}
