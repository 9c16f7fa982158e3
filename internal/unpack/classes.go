package unpack

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ClassFS unpacks a file system, and returns its class path: the root, and then its jars.
func ClassFS(cacheFolder string, fsys fs.FS) (folder Folder, classPath []string, err error) {
	var files []file
	buffer := make([]byte, 64<<10)
	err = WalkFiles(fsys, ".", func(name string) error {
		f, open := file{name: name}, func() (io.ReadCloser, error) { return fsys.Open(name) }
		err := f.measure(open, buffer)
		f.copyTo = streamed(f.size, open)
		files = append(files, f)
		return err
	})
	if err == nil {
		folder, err = place(cacheFolder, files)
	}
	if err != nil {
		return folder, nil, fmt.Errorf("the ClassFS: %w", err)
	}
	classPath = []string{folder.Path}
	for _, f := range files {
		if strings.EqualFold(path.Ext(f.name), ".jar") {
			classPath = append(classPath, filepath.Join(folder.Path, f.name))
		}
	}
	return folder, classPath, nil
}

// measure reads the whole file at every start, so it takes the two checksums that processors have instructions for.
func (f *file) measure(open func() (io.ReadCloser, error), buffer []byte) error {
	source, err := open()
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // it was only read
	high, low := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	f.size, err = io.CopyBuffer(io.MultiWriter(high, low), struct{ io.Reader }{source}, buffer)
	f.checksum = uint64(high.Sum32())<<32 | uint64(low.Sum32())
	return err
}

// WalkFiles visits the regular files at and below a name, in lexical order. Like a class loader, it
// follows symbolic links and passes over those that lead nowhere.
func WalkFiles(fsys fs.FS, root string, visit func(name string) error) error {
	var walk func(name string, above []fs.FileInfo) error
	walk = func(name string, above []fs.FileInfo) error {
		switch info, err := fs.Stat(fsys, name); {
		case errors.Is(err, fs.ErrNotExist) && name != ".":
			return nil
		case err != nil:
			return err
		case info.Mode().IsRegular():
			return visit(name)
		case !info.IsDir() || slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
			return nil
		default:
			above = append(above, info)
		}
		entries, err := fs.ReadDir(fsys, name)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = walk(path.Join(name, entries[i].Name()), above)
		}
		return err
	}
	return walk(root, nil)
}
