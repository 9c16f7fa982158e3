package vm

import (
	"maps"
	"sync"

	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/bootpath"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

// bootLoading is what the bootstrap loader has that others do not.
type bootLoading struct {
	path     *bootpath.Path
	defining sync.Map // a name to its *bootDefinition

	mu sync.Mutex
	// locations has where each package's first class came from.
	locations map[string]string
}

func (b *bootLoading) open(image *jimage.Image, options *Options) {
	b.path, b.locations = bootpath.Open(image, options.patches), map[string]string{}
	b.path.Append(options.BootClassPath...)
}

// AppendBootClassPath makes the bootstrap loader search more jars and folders, and reports whether it can read them all.
func (vm *VM) AppendBootClassPath(paths ...string) bool { return vm.bootLoading.path.Append(paths...) }

// loadBootClass is JVMS 5.3.1. It returns nil if there is no such class.
func (t *Thread) loadBootClass(name string) (*Class, error) {
	b := &t.vm.bootLoading
	file, err := b.path.Read(t.vm.bootModuleOf(methodarea.PackageOf(name)), name)
	if err != nil || file.Data == nil {
		return nil, err
	}
	c, err := t.defineInTurn(ClassSource{
		Data: file.Data, Name: name, Loader: t.vm.loaders.boot, Origin: file.Origin, fromImage: file.InImage, firstWins: true,
	})
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, known := b.locations[c.Package()]; !known {
		b.locations[c.Package()] = file.Origin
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
	if first, busy := t.vm.bootLoading.defining.LoadOrStore(source.Name, own); !busy {
		defer close(own.done)
		defer t.vm.bootLoading.defining.Delete(source.Name)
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
	vm.bootLoading.mu.Lock()
	defer vm.bootLoading.mu.Unlock()
	packages := map[string]string{}
	for _, each := range vm.saved.StartClasses() {
		if c := vm.area.Class(each.Class); c.HasFile() {
			packages[c.Package()] = "jrt:/" + modules.Base
		}
	}
	maps.Copy(packages, vm.bootLoading.locations)
	return packages
}
