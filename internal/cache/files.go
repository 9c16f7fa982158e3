package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/layer"
)

const (
	partialExtension = ".partial"
	// abandonedAfter is the age from which a partial file's writer must have been killed.
	abandonedAfter = 10 * time.Minute
)

// write replaces a file at once. It does not wait for the disk: after a crash, checksums
// find what was lost.
func write(path string, contents *layer.Contents) error {
	file, err := os.CreateTemp(filepath.Dir(path), "*"+partialExtension)
	if err != nil {
		return err
	}
	_, err = contents.WriteTo(file)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// Files returns the cache's own files in a folder, the most recently used first.
func Files(folder string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); ext != extension && ext != partialExtension {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, err
}

// Trim removes abandoned files, and the least recently used layers beyond a size.
func Trim(folder string, limit int64) error {
	files, err := Files(folder)
	for _, file := range files {
		partial := strings.HasSuffix(file.Name(), partialExtension)
		if !partial {
			limit -= file.Size()
		}
		if partial && time.Since(file.ModTime()) > abandonedAfter || !partial && limit < 0 {
			if failure := os.Remove(filepath.Join(folder, file.Name())); !errors.Is(failure, fs.ErrNotExist) {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}
