package vm

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

// bootSources are where the bootstrap loader looks besides the module image: the
// folders and jars of --patch-module and -Xbootclasspath/a.
type bootSources struct {
	once     sync.Once
	patches  map[string][]bootSource // by module
	appended []bootSource
	jars     []io.Closer

	defining sync.Map // a name to its *bootDefinition

	mu sync.Mutex
	// locations has where each package's first class came from.
	locations map[string]string
}

type bootSource struct {
	path  string
	files fs.FS
}

func (s *bootSources) open(options *Options) {
	s.patches, s.locations = map[string][]bootSource{}, map[string]string{}
	for _, p := range options.Properties {
		if module, paths, ok := strings.Cut(p.Value, "="); ok && strings.HasPrefix(p.Key, "jdk.module.patch.") {
			s.patches[module] = s.openAll(filepath.SplitList(paths))
		}
	}
	s.appended = s.openAll(options.BootClassPath)
}

// openAll passes over entries that cannot be opened, as class paths do.
func (s *bootSources) openAll(paths []string) (sources []bootSource) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			sources = append(sources, bootSource{path, os.DirFS(path)})
		} else if jar, err := zip.OpenReader(path); err == nil {
			sources, s.jars = append(sources, bootSource{path, jar}), append(s.jars, jar)
		}
	}
	return sources
}

func (s *bootSources) close() error {
	var failures []error
	for _, jar := range s.jars {
		failures = append(failures, jar.Close())
	}
	return errors.Join(failures...)
}

func readFromSources(sources []bootSource, name string) (d ClassSource, err error) {
	for _, source := range sources {
		data, err := fs.ReadFile(source.files, name+".class")
		if err == nil {
			return ClassSource{Data: data, Origin: source.path}, nil
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid) {
			return d, fmt.Errorf("read %s from %s: %w", name, source.path, err)
		}
	}
	return d, nil
}

// readBootClass returns a source without data if there is no such class. A package of a
// named module is looked for only in that module.
func (vm *VM) readBootClass(name string) (ClassSource, error) {
	sources := &vm.bootSources
	sources.once.Do(func() { sources.open(&vm.options) })
	module := vm.bootModuleOf(methodarea.PackageOf(name))
	if module == "" {
		return readFromSources(sources.appendedSources(), name)
	}
	if source, err := readFromSources(sources.patches[module], name); source.Data != nil || err != nil {
		return source, err
	}
	resource, ok := vm.image.Find(module, name+".class")
	if !ok {
		return ClassSource{}, nil
	}
	return vm.readFromImage(resource)
}

func (vm *VM) readFromImage(resource jimage.Resource) (ClassSource, error) {
	data, err := vm.image.Read(resource)
	return ClassSource{Data: data, Origin: "jrt:/" + resource.Module(), fromImage: true}, err
}

// loadBootClass is JVMS 5.3.1. It returns nil if there is no such class.
func (t *Thread) loadBootClass(name string) (*Class, error) {
	source, err := t.vm.readBootClass(name)
	if err != nil || source.Data == nil {
		return nil, err
	}
	source.Name, source.Loader, source.firstWins = name, t.vm.loaders.boot, true
	c, err := t.defineInTurn(source)
	if err != nil {
		return nil, err
	}
	sources := &t.vm.bootSources
	sources.mu.Lock()
	defer sources.mu.Unlock()
	if _, known := sources.locations[c.Package()]; !known {
		sources.locations[c.Package()] = source.Origin
	}
	return c, nil
}

// bootDefinition is a class of the image that a thread is defining.
type bootDefinition struct {
	thread *Thread
	done   chan struct{}
}

// defineInTurn has a thread wait for another that is defining the same class. Were they to race,
// the saved structure might lose, and all that the cache has made from it be useless. No Java code
// runs meanwhile and the image's hierarchy has no cycles, so they cannot wait for each other.
func (t *Thread) defineInTurn(source ClassSource) (*Class, error) {
	if !source.fromImage || t.vm.hasAgents() {
		return t.Define(source)
	}
	own := &bootDefinition{t, make(chan struct{})}
	if first, busy := t.vm.bootSources.defining.LoadOrStore(source.Name, own); !busy {
		defer close(own.done)
		defer t.vm.bootSources.defining.Delete(source.Name)
	} else if other := first.(*bootDefinition); other.thread != t {
		t.Blocking(func() { <-other.done })
	}
	if c := t.vm.FindLoaded(source.Loader, source.Name); c != nil {
		return c, nil
	}
	return t.Define(source)
}

// BootPackages returns where the bootstrap loader found each package that it has a class of.
func (vm *VM) BootPackages() map[string]string {
	vm.bootSources.mu.Lock()
	defer vm.bootSources.mu.Unlock()
	packages := map[string]string{}
	for _, saved := range vm.saved.start.classes {
		if c := vm.area.Class(saved.Class); c.HasFile() {
			packages[c.Package()] = "jrt:/" + modules.Base
		}
	}
	maps.Copy(packages, vm.bootSources.locations)
	return packages
}
