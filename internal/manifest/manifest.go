// Package manifest reads the main section of a jar's manifest, for the parts of Cortado that need it
// without the class library.
package manifest

import (
	"slices"
	"strings"
)

// Path is where a jar has its manifest, in capitals or not.
const Path = "META-INF/MANIFEST.MF"

// split returns the main section's headers, each with its continuation lines, and the other
// sections. Lines then end in LF, however they did.
func split(text string) (headers []string, rest string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for text != "" && text[0] != '\n' {
		end := 0
		for line := range strings.Lines(text) {
			if end > 0 && line[0] != ' ' {
				break
			}
			end += len(line)
		}
		headers, text = append(headers, text[:end]), text[end:]
	}
	return headers, text
}

// parse returns a header's name, in lower case, and its value.
func parse(header string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(strings.ReplaceAll(header, "\n ", ""), ":")
	return strings.ToLower(name), strings.TrimSpace(value), ok
}

// Attributes returns the main section, with names in lower case.
func Attributes(text string) map[string]string {
	attributes := map[string]string{}
	headers, _ := split(text)
	for _, header := range headers {
		if name, value, ok := parse(header); ok {
			attributes[name] = value
		}
	}
	return attributes
}

// Without returns a manifest that lacks a main attribute, whose name is given in lower case.
func Without(text, attribute string) string {
	headers, rest := split(text)
	return strings.Join(slices.DeleteFunc(headers, func(header string) bool {
		name, _, _ := parse(header)
		return name == attribute
	}), "") + rest
}
