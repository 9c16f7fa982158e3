package pack

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"
)

// archive writes a zip whose bytes depend only on what is put in it.
type archive struct{ *zip.Writer }

func newArchive(w io.Writer) archive {
	a := archive{zip.NewWriter(w)}
	a.deflateWhole()
	return a
}

func newDeflater() *flate.Writer {
	deflater, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is valid
	return deflater
}

// deflateWhole is the usual way to compress an entry.
func (a archive) deflateWhole() {
	deflater := newDeflater()
	a.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
}

func (a archive) add(name string, method uint16, write func(w io.Writer) error) error {
	header := &zip.FileHeader{Name: name, Method: method, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o644)
	w, err := a.CreateHeader(header)
	if err != nil {
		return err
	}
	return write(w)
}

func (a archive) addBytes(name string, data []byte) error {
	return a.add(name, zip.Store, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func (a archive) addFile(name, path string) error {
	method := zip.Deflate
	if filepath.Ext(path) == ".jar" {
		method = zip.Store
	}
	return a.add(name, method, func(w io.Writer) error {
		source, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, source)
		return errors.Join(err, source.Close())
	})
}

// replaceFile writes a file whole or not at all, and never over what it is made from.
func replaceFile(path string, mode fs.FileMode, inputs []string, write func(w io.Writer) error) error {
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("the output %s exists, and is not a regular file", path)
	} else if slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(input, path) }) {
		return fmt.Errorf("the output %s is also an input", path)
	} else if filepath.Ext(path) == ".jar" {
		return fmt.Errorf("%s is named like an input; give -o the name of the file to write", path)
	}
	partial := partialName(path)
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	buffered := bufio.NewWriterSize(file, 1<<20)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	return nil
}

func partialName(path string) string { return fmt.Sprintf("%s.%d.partial", path, os.Getpid()) }

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
