// Package modules is the graph of run-time modules (JVMS 5.3.6): who reads whom, and who
// exports which package to whom. That is all that access control needs; the rest is the class
// library's. Packages have internal names, and loaders are known only by number.
package modules

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm/registry"
)

// Base is the name of the module that every other reads.
const Base = "java.base"

// Module is a named module, or a loader's unnamed one.
type Module struct {
	ID        uint32
	Namespace *Namespace
	// Object is the root of the java.lang.Module. Of the unnamed modules, only the bootstrap loader's has one.
	Object abi.Offset
	// Name is empty for an unnamed module.
	Name, Version, Location string
	// ReadsAgents says that it has been made to read the modules where agents keep their classes.
	ReadsAgents atomic.Bool

	open, readsUnnamed bool
	reads              []*Module
}

// IsNamed reports whether the module has a name.
func (m *Module) IsNamed() bool { return m.Name != "" }

// Namespace is one loader's part of the graph.
type Namespace struct {
	Loader   uint32
	Unnamed  *Module
	packages map[string]*namedPackage
}

// namedPackage is a package of a named module, and those that it is exported to.
type namedPackage struct {
	module           *Module
	toAll, toUnnamed bool
	to               []*Module
}

// Graph has all of a VM's modules. It is safe for concurrent use.
type Graph struct {
	// Started says that the module system has. Until then every class may use any other.
	Started atomic.Bool

	mu      sync.RWMutex
	modules registry.Table[Module]
	base    *Module
}

// NewNamespace adds a loader and its unnamed module. The first is the bootstrap loader, all of whose
// classes are in java.base until that is defined.
func (g *Graph) NewNamespace(loader uint32) *Namespace {
	g.mu.Lock()
	defer g.mu.Unlock()
	n := &Namespace{Loader: loader}
	if n.Unnamed = g.add(n, ""); g.base == nil {
		g.base = g.add(n, Base)
	}
	return n
}

func (g *Graph) add(n *Namespace, name string) *Module {
	if g.base != nil && n == g.base.Namespace && name == Base {
		return g.base
	}
	m := &Module{Namespace: n, Name: name}
	m.ID = g.modules.Add(m)
	return m
}

// Base returns java.base.
func (g *Graph) Base() *Module { return g.base }

// At returns the module with an ID.
func (g *Graph) At(id uint32) *Module { return g.modules.At(id) }

// Of returns the module that a loader's classes in a package belong to.
func (g *Graph) Of(n *Namespace, pkg string) *Module {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if p := n.packages[pkg]; p != nil {
		return p.module
	}
	if n == g.base.Namespace && g.base.Object == 0 {
		return g.base
	}
	return n.Unnamed
}

// Named returns the named modules.
func (g *Graph) Named() []*Module {
	return slices.DeleteFunc(slices.Collect(g.modules.All), func(m *Module) bool { return !m.IsNamed() })
}

// Packages returns the module of each package that is in a named one, whatever its loader.
func (g *Graph) Packages() map[string]*Module {
	g.mu.RLock()
	defer g.mu.RUnlock()
	all := map[string]*Module{}
	for m := range g.modules.All {
		if !m.IsNamed() {
			for name, p := range m.Namespace.packages {
				all[name] = p.module
			}
		}
	}
	return all
}

// Definition describes a named module.
type Definition struct {
	Name, Version, Location string
	Open                    bool
	Packages                []string
}

// Define adds a module, whose object is in a root. It fails if the loader has one of the packages already.
func (g *Graph) Define(n *Namespace, object abi.Offset, d Definition) (*Module, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, pkg := range d.Packages {
		if p := n.packages[pkg]; p != nil {
			//nolint:staticcheck // HotSpot's words
			return nil, fmt.Errorf("Package %s for module %s is already in another module, %s, defined to the class loader",
				classfile.JavaName(pkg), d.Name, p.module.Name)
		}
	}
	m := g.add(n, d.Name)
	m.Object, m.open, m.Version, m.Location = object, d.Open, d.Version, d.Location
	if n.packages == nil {
		n.packages = make(map[string]*namedPackage, len(d.Packages))
	}
	packages := make([]namedPackage, len(d.Packages))
	for i, pkg := range d.Packages {
		packages[i].module, n.packages[pkg] = m, &packages[i]
	}
	return m, nil
}

// AddReads makes one module read another or, if to is nil, every unnamed one.
func (g *Graph) AddReads(from, to *Module) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case to == nil:
		from.readsUnnamed = true
	case !slices.Contains(from.reads, to):
		from.reads = append(from.reads, to)
	}
}

// Audience says who an export is for.
type Audience int

// The audiences.
const (
	ToOne Audience = iota
	ToAll
	ToUnnamed
)

// AddExports exports a package, and reports whether the module has it. to is used only with ToOne.
func (g *Graph) AddExports(from *Module, pkg string, audience Audience, to *Module) bool {
	if !from.IsNamed() || from.open {
		return true
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch p := from.Namespace.packages[pkg]; {
	case p == nil || p.module != from:
		return false
	case audience == ToAll:
		p.toAll = true
	case audience == ToUnnamed:
		p.toUnnamed = true
	case !slices.Contains(p.to, to):
		p.to = append(p.to, to)
	}
	return true
}

// Reads reports whether one module reads another.
func (g *Graph) Reads(from, to *Module) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return !from.IsNamed() || to == g.base || slices.Contains(from.reads, to) || from.readsUnnamed && !to.IsNamed()
}

// Exports reports whether a module exports a package to another.
func (g *Graph) Exports(from *Module, pkg string, to *Module) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if !from.IsNamed() || from.open {
		return true
	}
	p := from.Namespace.packages[pkg]
	return p != nil && (p.toAll || p.toUnnamed && !to.IsNamed() || slices.Contains(p.to, to))
}

// Forget drops the modules of dead loaders, and the edges to them. Nothing else may be using the graph.
func (g *Graph) Forget(isDead func(loader uint32) bool) {
	dead := func(m *Module) bool { return isDead(m.Namespace.Loader) }
	for m := range g.modules.All {
		if dead(m) {
			g.modules.Remove(m.ID)
			continue
		}
		if m.reads = slices.DeleteFunc(m.reads, dead); !m.IsNamed() {
			for _, p := range m.Namespace.packages {
				p.to = slices.DeleteFunc(p.to, dead)
			}
		}
	}
}
