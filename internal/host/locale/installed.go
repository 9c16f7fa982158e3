package locale

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
)

// installation is where glibc keeps compiled locales.
type installation struct {
	archive     string // empty if LOCPATH is set
	directories []string
}

func newInstallation(locpath string) installation {
	const system = "/usr/lib/locale"
	if locpath != "" {
		return installation{directories: append(filepath.SplitList(locpath), system)}
	}
	return installation{archive: system + "/locale-archive", directories: []string{system}}
}

// encodingOf returns the encoding of a locale, or "" if it is not installed.
func (i installation) encodingOf(text string) string {
	given := parseName(text)
	normal := given.normalised()
	switch normal {
	case name{language: "C"}, name{language: "POSIX"}:
		return ASCII
	case name{language: "C", codeset: "utf8"}:
		return UTF8
	}
	if encoding := readFile(i.archive, func(f io.ReaderAt) string { return codesetInArchive(f, normal.String()) }); encoding != "" {
		return encoding
	}
	plain := given
	plain.codeset = ""
	for _, candidate := range [...]name{given, normal, plain} {
		for _, directory := range i.directories {
			encoding := readFile(filepath.Join(directory, candidate.String(), "LC_CTYPE"), func(f io.ReaderAt) string { return codesetAt(f, 0) })
			if encoding != "" && (given.codeset == "" || (name{codeset: encoding}).normalised().codeset == normal.codeset) {
				return encoding
			}
		}
	}
	return ""
}

func readFile(path string, read func(io.ReaderAt) string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close() //nolint:errcheck // it is only read
	return read(file)
}

// codesetInArchive finds a locale in a locale-archive, as laid out in glibc's locarchive.h.
func codesetInArchive(archive io.ReaderAt, wanted string) string {
	const (
		magic                      = 0xde020109
		namesAt, nameCountAt       = 8, 16
		stringsAt, stringsLengthAt = 20, 24
		entrySize                  = 12 // hash, name, record
		ctypeInRecord              = 4
	)
	if wordAt(archive, 0) != magic {
		return ""
	}
	stringsStart := wordAt(archive, stringsAt)
	names := bytesAt(archive, stringsStart, wordAt(archive, stringsLengthAt))
	entries := bytesAt(archive, wordAt(archive, namesAt), wordAt(archive, nameCountAt)*entrySize)
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		at := binary.NativeEndian.Uint32(entries[4:]) - stringsStart
		if at < uint32(len(names)) && cString(names[at:]) == wanted {
			return codesetAt(archive, wordAt(archive, binary.NativeEndian.Uint32(entries[8:])+ctypeInRecord))
		}
	}
	return ""
}

// codesetAt reads nl_langinfo's CODESET from LC_CTYPE data: a magic number, a count, and
// the offset of each item.
func codesetAt(file io.ReaderAt, start uint32) string {
	const codesetItem, longestName = 14, 64
	if wordAt(file, start+4) <= codesetItem {
		return ""
	}
	return cString(bytesAt(file, start+wordAt(file, start+8+4*codesetItem), longestName))
}

func bytesAt(file io.ReaderAt, at, length uint32) []byte {
	const largestTable = 1 << 20 // some 80 times an archive of every locale's
	data := make([]byte, min(length, largestTable))
	n, _ := file.ReadAt(data, int64(at))
	return data[:n]
}

func wordAt(file io.ReaderAt, at uint32) uint32 {
	if word := bytesAt(file, at, 4); len(word) == 4 {
		return binary.NativeEndian.Uint32(word)
	}
	return 0
}

func cString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}
