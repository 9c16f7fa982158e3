// Package locale works out the locale and character encoding that the C library would give
// a program, since they decide how Java reads file names and writes to terminals.
package locale

import (
	"cmp"
	"strings"
)

// Encodings by the names that the C library gives them.
const (
	UTF8  = "UTF-8"
	ASCII = "ANSI_X3.4-1968"
)

// Locale is a locale in Java's terms. Parts that it lacks are empty.
type Locale struct{ Language, Country, Script, Variant string }

// Settings are the result of setlocale(LC_ALL, "").
type Settings struct {
	Display  Locale // from LC_MESSAGES
	Format   Locale // from LC_CTYPE
	Encoding string
}

// FromEnvironment returns the settings that environment variables ask for. If any of them
// names a locale that is not installed, the result is the C locale.
func FromEnvironment(getenv func(string) string) Settings {
	all, fallback := getenv("LC_ALL"), getenv("LANG")
	nameFor := func(category string) string { return cmp.Or(all, getenv(category), fallback, "C") }
	installed := newInstallation(getenv("LOCPATH"))

	format := nameFor("LC_CTYPE")
	encoding := installed.encodingOf(format)
	for _, category := range [...]string{
		"LC_MESSAGES", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_PAPER",
		"LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
	} {
		if name := nameFor(category); name != format && installed.encodingOf(name) == "" {
			encoding = ""
		}
	}
	if encoding == "" {
		return Settings{Display: javaLocale("C"), Format: javaLocale("C"), Encoding: ASCII}
	}
	if encoding == "EUC-JP" {
		encoding = "EUC-JP-LINUX" // Java's name for the C library's variant
	}
	return Settings{Display: javaLocale(nameFor("LC_MESSAGES")), Format: javaLocale(format), Encoding: encoding}
}

// name is language[_country][.codeset][@modifier].
type name struct{ language, country, codeset, modifier string }

func parseName(text string) (n name) {
	text, n.modifier, _ = strings.Cut(text, "@")
	text, n.codeset, _ = strings.Cut(text, ".")
	n.language, n.country, _ = strings.Cut(text, "_")
	return n
}

func (n name) String() string {
	optional := func(mark, part string) string {
		if part == "" {
			return ""
		}
		return mark + part
	}
	return n.language + optional("_", n.country) + optional(".", n.codeset) + optional("@", n.modifier)
}

// normalised returns the name with its codeset spelled as in the names of installed locales.
func (n name) normalised() name {
	n.codeset = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(n.codeset))
	return n
}

func javaLocale(text string) Locale {
	if text == "C" || text == "POSIX" {
		text = "en_US"
	}
	n := parseName(text)
	l := Locale{Language: n.language, Country: n.country}
	if n.language == "C" {
		l.Language = "en"
	}
	switch n.modifier {
	case "arabic":
		l.Script = "Arab"
	case "cyrillic", "Cyrl":
		l.Script = "Cyrl"
	case "devanagari":
		l.Script = "Deva"
	case "latin", "iqtelif", "Latn":
		l.Script = "Latn"
	case "nynorsk":
		l.Variant = "NY"
	case "valencia":
		l.Variant = "valencia"
	}
	return l
}
