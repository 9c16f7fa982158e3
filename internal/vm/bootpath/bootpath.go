// Package bootpath finds class files for the bootstrap loader: in the module image, and in the
// folders and jars of --patch-module and -Xbootclasspath/a.
package bootpath

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"sync"

	"github.com/cortadovm/cortado/internal/jimage"
)

// Path is where the bootstrap loader looks. It is safe for concurrent use.
type Path struct {
	image   *jimage.Image
	patches map[string][]entry // by module

	mu       sync.Mutex
	appended []entry
	jars     []io.Closer
}

type entry struct {
	path  string
	files fs.FS
}

// File is a class file, and where it was found. It has no data if there is no such class.
type File struct {
	Data    []byte
	Origin  string
	InImage bool
}

// Open returns the path of an image, with the folders and jars that patch each module.
func Open(image *jimage.Image, patches iter.Seq2[string, string]) *Path {
	p := &Path{image: image, patches: map[string][]entry{}}
	for module, list := range patches {
		p.patches[module] = p.open(filepath.SplitList(list))
	}
	return p
}

// Append adds folders and jars for the classes outside named modules, and reports whether it can read them all.
func (p *Path) Append(paths ...string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	added := p.open(paths)
	p.appended = append(p.appended, added...)
	return len(added) == len(paths)
}

// open passes over entries that cannot be opened, as class paths do.
func (p *Path) open(paths []string) (entries []entry) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			entries = append(entries, entry{path, os.DirFS(path)})
		} else if jar, err := zip.OpenReader(path); err == nil {
			entries, p.jars = append(entries, entry{path, jar}), append(p.jars, jar)
		}
	}
	return entries
}

// Close closes the jars. The image stays open.
func (p *Path) Close() error {
	var failures []error
	for _, jar := range p.jars {
		failures = append(failures, jar.Close())
	}
	return errors.Join(failures...)
}

// Read looks for a class only in its package's module or, if that is "", in what was appended.
func (p *Path) Read(module, name string) (File, error) {
	if module == "" {
		p.mu.Lock()
		appended := p.appended
		p.mu.Unlock()
		return readFirst(appended, name)
	}
	if file, err := readFirst(p.patches[module], name); file.Data != nil || err != nil {
		return file, err
	}
	resource, found := p.image.Find(module, name+".class")
	if !found {
		return File{}, nil
	}
	data, err := p.image.Read(resource)
	return File{Data: data, Origin: "jrt:/" + resource.Module(), InImage: true}, err
}

func readFirst(entries []entry, name string) (File, error) {
	for _, e := range entries {
		data, err := fs.ReadFile(e.files, name+".class")
		if err == nil {
			return File{Data: data, Origin: e.path}, nil
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid) {
			return File{}, fmt.Errorf("read %s from %s: %w", name, e.path, err)
		}
	}
	return File{}, nil
}
