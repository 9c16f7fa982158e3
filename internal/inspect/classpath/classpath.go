// Package classpath lists and reads the classes of a class path, in the order and with the
// copies that the application class loader would see.
package classpath

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/vm"
)

// Path is an open class path. Once it is open, goroutines may share it.
type Path struct {
	// Absent has the entries that were named but do not exist. Java passes over them.
	Absent []string

	entries []*Entry
	folders []*Entry
	inJars  map[string][]Class
	opened  map[string]bool // by real path
	alone   bool
}

// Entry is a jar or a folder.
type Entry struct {
	Name string // as it was given
	// Manifest has a jar's main attributes, by their names in lower case.
	Manifest map[string]string

	position int
	jar      *jar // nil for a folder
}

// Class is one copy of a class file.
type Class struct {
	Name  string // internal
	Entry *Entry
	file  *jarFile
}

// Open opens the entries of a class path, and those that their manifests add.
func Open(entries []string) (*Path, error) {
	p := newPath()
	for _, name := range entries {
		if err := p.add(cmp.Or(name, ".")); errors.Is(err, fs.ErrNotExist) {
			p.Absent = append(p.Absent, name)
		} else if err != nil {
			return nil, errors.Join(err, p.Close())
		}
	}
	return p, nil
}

// OpenAlone opens one jar or folder, without what its manifest adds.
func OpenAlone(entry string) (*Path, error) {
	p := newPath()
	p.alone = true
	if err := p.add(entry); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func newPath() *Path { return &Path{inJars: map[string][]Class{}, opened: map[string]bool{}} }

func (p *Path) add(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	real, err := filepath.EvalSymlinks(name)
	if err == nil {
		real, err = filepath.Abs(real)
	}
	if err != nil || p.opened[real] {
		return err
	}
	e := &Entry{Name: name, position: len(p.entries)}
	if p.opened[real] = true; info.IsDir() {
		p.entries, p.folders = append(p.entries, e), append(p.folders, e)
		return nil
	}
	if e.jar, err = openJar(real, info); err != nil {
		return fmt.Errorf("cannot read %s as a jar: %w", name, err)
	}
	p.entries = append(p.entries, e)
	if e.Manifest, err = e.jar.manifest(); err != nil {
		return fmt.Errorf("read the manifest of %s: %w", name, err)
	}
	for class, file := range e.jar.classes(strings.EqualFold(e.Manifest["multi-release"], "true")) {
		p.inJars[class] = append(p.inJars[class], Class{class, e, file})
	}
	for _, reference := range strings.Fields(e.Manifest["class-path"]) {
		if next, ok := resolveReference(real, reference); ok && !p.alone {
			if err := p.add(next); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// Close closes the jars.
func (p *Path) Close() error {
	var failures []error
	for _, e := range p.entries {
		if e.jar != nil {
			failures = append(failures, e.jar.file.Close())
		}
	}
	return errors.Join(failures...)
}

// Entries returns the entries in the order of search.
func (p *Path) Entries() []*Entry { return p.entries }

// Copies returns every copy of a class. The first is the one that is loaded, and shadows the rest.
func (p *Path) Copies(name string) []Class {
	copies := slices.Clip(p.inJars[name])
	for _, e := range p.folders {
		if info, err := os.Stat(Class{name, e, nil}.path()); err == nil && info.Mode().IsRegular() && fs.ValidPath(name) {
			copies = append(copies, Class{name, e, nil})
			slices.SortFunc(copies, byEntry)
		}
	}
	return copies
}

func byEntry(a, b Class) int { return a.Entry.position - b.Entry.position }

func (c Class) path() string { return filepath.Join(c.Entry.Name, c.Name+".class") }

// Read returns the class file.
func (c Class) Read() (data []byte, err error) {
	if c.file == nil {
		return ReadFile(c.path())
	}
	if data, err = c.Entry.jar.read(c.file); err != nil {
		return nil, fmt.Errorf("read %s from %s: %w", c.file.Name, c.Entry.Name, err)
	}
	return data, nil
}

// largestFile bounds what is read as a class file or a manifest.
const largestFile = 64 << 20

var errTooLarge = errors.New("it is larger than the limit of 64 MB")

// ReadFile reads a class file by its own path.
func ReadFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > largestFile:
		return nil, fmt.Errorf("read %s: %w", path, errTooLarge)
	}
	return os.ReadFile(path)
}

// InJars yields the first copy in a jar of each class, in no order.
func (p *Path) InJars(yield func(Class) bool) {
	for _, copies := range p.inJars {
		if !yield(copies[0]) {
			return
		}
	}
}

// All returns the first copy of each class, by entry and then by name.
func (p *Path) All() ([]Class, error) {
	all := slices.Collect(p.InJars)
	for _, e := range p.folders {
		if err := e.walk("", nil, func(name string) { all = append(all, Class{name, e, nil}) }); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(all, func(a, b Class) int { return cmp.Or(byEntry(a, b), strings.Compare(a.Name, b.Name)) })
	seen := make(map[string]struct{}, len(all))
	return slices.DeleteFunc(all, func(c Class) bool {
		before := len(seen)
		seen[c.Name] = struct{}{}
		return len(seen) == before
	}), nil
}

// walk follows symbolic links, as the loader does, except into a folder that it is already in.
func (e *Entry) walk(prefix string, above []fs.FileInfo, visit func(name string)) error {
	folder := filepath.Join(e.Name, prefix)
	info, err := os.Stat(folder)
	if err != nil || !info.IsDir() || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
		return nil // a link to something else, or to nothing
	}
	children, err := os.ReadDir(folder)
	for _, child := range children {
		if name, ok := className(prefix + child.Name()); ok && !child.IsDir() {
			visit(name)
		} else if err == nil && (child.IsDir() || child.Type()&fs.ModeSymlink != 0) && !strings.Contains(child.Name(), ".") {
			err = e.walk(prefix+child.Name()+"/", append(above, info), visit)
		}
	}
	return err
}

// className returns the class that a loader would look for in a file.
func className(file string) (string, bool) {
	name, ok := strings.CutSuffix(file, ".class")
	return name, ok && name != "module-info" && !strings.HasPrefix(name, "META-INF/") && !strings.ContainsAny(name, ".;[")
}

// HasFolder returns a folder entry with a package's folder in it, or nil.
func (p *Path) HasFolder(pkg string) *Entry {
	for _, e := range p.folders {
		if info, err := os.Stat(filepath.Join(e.Name, pkg)); err == nil && info.IsDir() {
			return e
		}
	}
	return nil
}

// Providers returns the internal names of the classes that META-INF/services lists for a service.
func (p *Path) Providers(service string) (providers []string) {
	name := "META-INF/services/" + strings.ReplaceAll(service, "/", ".")
	for _, e := range p.entries {
		// A list that cannot be read leads to no linkage error.
		var list []byte
		if e.jar == nil {
			list, _ = ReadFile(filepath.Join(e.Name, name))
		} else if file := e.jar.services[name]; file != nil {
			list, _ = e.jar.read(file)
		}
		for line := range strings.Lines(string(list)) {
			if provider, _, _ := strings.Cut(line, "#"); strings.TrimSpace(provider) != "" {
				providers = append(providers, strings.ReplaceAll(strings.TrimSpace(provider), ".", "/"))
			}
		}
	}
	return providers
}

// Source is a [vm.ClassFinder].
func (p *Path) Source(name string) (vm.ClassSource, error) {
	copies := p.Copies(name)
	if len(copies) == 0 {
		return vm.ClassSource{}, nil
	}
	data, err := copies[0].Read()
	return vm.ClassSource{Data: data, Origin: copies[0].Entry.Name}, err
}

// Install returns the application class loader of a VM that has just booted, and has it get its
// classes from find, which unlike its own search needs no Java code to warm up.
func Install(t *vm.Thread, find vm.ClassFinder) (*vm.Loader, error) {
	object, err := t.CallStatic("jdk/internal/loader/ClassLoaders", "appClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return nil, err
	}
	loader, err := t.LoaderOf(object.Ref())
	if err == nil {
		t.VM().ReplaceSearch(loader, find)
	}
	return loader, err
}
