package unpack

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
)

// Format is the version of runtime zips and bundles that this build writes and reads.
const Format = 1

// ImageEntry is the module image.
const ImageEntry = "lib/modules"

// The entries of a runtime zip that a JDK does not have. The rest is laid out as in one.
const (
	// FormatEntry has the format's number, in decimal.
	FormatEntry = "cortado-format"
	// LeftOutEntry has a line for each module that is not there: its name, and its packages.
	LeftOutEntry = "lib/left-out.txt"
	// LicenceFolder is for people, and is not unpacked.
	LicenceFolder = "legal/"
)

// Runtime unpacks a runtime zip, as a JDK's folder.
func Runtime(cacheFolder string, data []byte) (Folder, error) {
	archive, err := openArchive(bytes.NewReader(data), int64(len(data)))
	var folder Folder
	if err == nil {
		folder, err = place(cacheFolder, runtimeFiles(archive))
	}
	if err != nil {
		return folder, fmt.Errorf("the Runtime: %w", err)
	}
	return folder, nil
}

// runtimeZip is a runtime or a bundle.
type runtimeZip struct {
	*zip.Reader
	source io.ReaderAt
}

func (archive runtimeZip) copier(entry *zip.File) func(*os.File) error {
	return func(target *os.File) error {
		if entry.Name == ImageEntry {
			index, _ := readEntry(archive, PiecesEntry) // without it, there is only one piece
			if pieces := piecesOf(entry, index); pieces != nil {
				return inflatePieces(target, archive.source, entry, pieces)
			}
		}
		return streamed(int64(entry.UncompressedSize64), entry.Open)(target)
	}
}

func openArchive(source io.ReaderAt, size int64) (archive runtimeZip, err error) {
	const remedy = "; make it with this version's `cortado runtime`"
	archive.source = source
	if archive.Reader, err = zip.NewReader(source, size); err != nil {
		return archive, fmt.Errorf("%w%s", err, remedy)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	format, err := readEntry(archive, FormatEntry)
	if err != nil {
		return archive, fmt.Errorf("%w%s", err, remedy)
	} else if format = strings.TrimSpace(format); format != strconv.Itoa(Format) {
		return archive, fmt.Errorf("it has format %.20q, and this Cortado reads format %d%s", format, Format, remedy)
	}
	return archive, nil
}

func readEntry(archive runtimeZip, name string) (string, error) {
	const longest = 16 << 20
	for _, entry := range archive.File {
		if entry.Name == name && entry.UncompressedSize64 <= longest {
			source, err := entry.Open()
			if err != nil {
				return "", err
			}
			text, err := io.ReadAll(source)
			return string(text), errors.Join(err, source.Close())
		}
	}
	return "", errors.New("the zip has no " + name)
}

// filesOf lists entries under new names. The zip's directory has their checksums, so a runtime
// that someone has changed, say by adding certificates, gets a folder of its own.
func filesOf(archive runtimeZip, rename func(entry string) (name string, wanted bool)) (files []file) {
	for _, entry := range archive.File {
		if name, wanted := rename(entry.Name); wanted && !strings.HasSuffix(entry.Name, "/") {
			files = append(files, file{name, int64(entry.UncompressedSize64), uint64(entry.CRC32) | entry.CompressedSize64<<32, archive.copier(entry)})
		}
	}
	return files
}

func runtimeFiles(archive runtimeZip) []file {
	return filesOf(archive, func(entry string) (string, bool) {
		return entry, !strings.HasPrefix(entry, LicenceFolder) && !strings.HasPrefix(entry, ProgramFolder) && entry != CommandEntry && entry != StaticEntry && entry != PiecesEntry
	})
}

// ExplainAbsence returns a function that names the left-out module of a class. It returns nil if
// a JDK's folder is not an unpacked runtime.
func ExplainAbsence(home string) func(class string) string {
	path := filepath.Join(home, LeftOutEntry)
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	modules := sync.OnceValue(func() map[string]string {
		list, _ := os.ReadFile(path) // without it, errors are only less helpful
		byPackage := map[string]string{}
		for line := range strings.Lines(string(list)) {
			module, packages, _ := strings.Cut(line, " ")
			for name := range strings.FieldsSeq(packages) {
				byPackage[name] = module
			}
		}
		return byPackage
	})
	return func(class string) string {
		module := modules()[strings.ReplaceAll(class[:max(strings.LastIndexAny(class, "./"), 0)], ".", "/")]
		if module == "" || strings.Contains(class, " ") {
			return ""
		}
		return "the module " + module + " was left out of this runtime; make it again with --add-modules " + module
	}
}
