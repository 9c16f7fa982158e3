package vmoptions

import (
	"os"
	"strings"
)

// Split divides the text of an options variable or file into options. White
// space separates them except between quotes, which are dropped; there are no
// escapes. It reports false if a quote is left open.
func Split(text string) ([]string, bool) {
	var options []string
	for {
		if text = strings.TrimLeft(text, space); text == "" {
			return options, true
		}
		var option strings.Builder
		for text != "" && !strings.Contains(space, text[:1]) {
			if quote := text[:1]; quote == `"` || quote == `'` {
				quoted, rest, closed := strings.Cut(text[1:], quote)
				if !closed {
					return nil, false
				}
				option.WriteString(quoted)
				text = rest
			} else {
				option.WriteByte(text[0])
				text = text[1:]
			}
		}
		options = append(options, option.String())
	}
}

const space = " \t\n\v\f\r"

// ReadText reads a file of options, without the byte order mark that some editors write.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.TrimPrefix(string(data), "\uFEFF"), err
}

// expandFiles replaces -XX:VMOptionsFile by the options in its file, and puts
// the flags in the file of -XX:Flags before all others.
func expandFiles(options []string) ([]string, error) {
	var flags []string
	expanded := make([]string, 0, len(options))
	for _, option := range options {
		if path, ok := strings.CutPrefix(option, "-XX:VMOptionsFile="); ok {
			text, err := ReadText(path)
			if err != nil {
				return nil, invalid("Could not open options file '", path, "'")
			}
			inFile, ok := Split(text)
			if !ok {
				return nil, invalid("Unmatched quote in ", path)
			}
			expanded = append(expanded, inFile...)
		} else if path, ok := strings.CutPrefix(option, "-XX:Flags="); ok {
			var err error
			if flags, err = readFlags(path); err != nil {
				return nil, err
			}
		} else {
			expanded = append(expanded, option)
		}
	}
	return append(flags, expanded...), nil
}

func readFlags(path string) ([]string, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, invalid("Could not open settings file ", path)
	}
	var flags []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		words, ok := Split(line)
		if !ok {
			return nil, invalid("Unmatched quote in ", path)
		}
		for _, word := range words {
			flags = append(flags, "-XX:"+word)
		}
	}
	return flags, nil
}
