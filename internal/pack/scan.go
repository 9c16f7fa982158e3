package pack

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/unpack"
)

// scanner finds the modules that a program names. It takes every text in a class for a possible
// class name, so it finds those that are only loaded by reflection.
type scanner struct {
	library *library
	named   map[string]bool
	// callsC says that the program may load native libraries of its own, and draws that it may need
	// the JDK's for images and fonts.
	callsC, draws bool
}

// Limits on what is read to be scanned.
const (
	largestMember = 1 << 30
	deepestJar    = 4
)

// scanPath scans a jar or a folder.
func (s *scanner) scanPath(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		folder := os.DirFS(name)
		err = unpack.WalkFiles(folder, ".", func(member string) error {
			return s.scanMember(member, 0, func() (io.ReadCloser, error) { return folder.Open(member) })
		})
	default:
		err = s.scanJar(file, info.Size(), 1)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	return nil
}

func (s *scanner) scanJar(source io.ReaderAt, size int64, depth int) error {
	jar, err := zip.NewReader(source, size)
	if err != nil {
		return err
	}
	inflater := flate.NewReader(nil)
	jar.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		_ = inflater.(flate.Resetter).Reset(r, nil) // it fails for no reader
		return inflater
	})
	for _, member := range jar.File {
		if err := s.scanMember(member.Name, depth, member.Open); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) scanMember(name string, depth int, open func() (io.ReadCloser, error)) error {
	if service, ok := strings.CutPrefix(name, "META-INF/services/"); ok {
		s.scanText(service)
	}
	s.callsC = s.callsC || path.Ext(name) == ".so"
	isJar := strings.EqualFold(path.Ext(name), ".jar") && depth < deepestJar
	if !isJar && path.Ext(name) != ".class" {
		return nil
	}
	source, err := open()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer source.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(io.LimitReader(source, largestMember+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	} else if len(data) > largestMember {
		return fmt.Errorf("%s is larger than the limit of 1 GB", name)
	}
	// A member that is not what its name says cannot be loaded, and so needs nothing.
	switch {
	case isJar:
		_ = s.scanJar(bytes.NewReader(data), int64(len(data)), depth+1)
	case path.Base(name) == "module-info.class":
		required, _ := classfile.RequiredModules(data)
		for _, module := range required {
			s.named[module] = true
		}
	default:
		texts, _ := classfile.Texts(data)
		for _, text := range texts {
			s.scanText(text)
		}
		has := func(text string) bool { return slices.Contains(texts, text) }
		s.callsC = s.callsC || has("java/lang/foreign/Linker") || has("loadLibrary") && has("java/lang/System")
		s.draws = s.draws || has("java/awt/Graphics2D") || has("java/awt/Font") || has("javax/imageio/ImageIO")
	}
	return nil
}

// scanText takes a text for a class's name, with dots or slashes, or for a descriptor.
func (s *scanner) scanText(text string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '<' }) {
		if !strings.ContainsAny(part, "./") {
			continue
		}
		s.scanName(part)
		if _, name, ok := strings.Cut(part, "L"); ok {
			s.scanName(name)
		}
	}
}

func (s *scanner) scanName(name string) {
	name = strings.ReplaceAll(name, ".", "/")
	if module, ok := s.library.owners[methodarea.PackageOf(name)]; ok {
		s.named[module] = true
		for _, provider := range companions(name) {
			s.named[provider] = true
		}
	}
}
