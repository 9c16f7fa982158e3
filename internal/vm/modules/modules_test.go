package modules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
)

const loaders, modulesEach, packagesEach = 3, 4, 3

func newGraph() (*Graph, []*Namespace) {
	g, namespaces := new(Graph), make([]*Namespace, loaders)
	for i := range namespaces {
		namespaces[i] = g.NewNamespace(uint32(i))
	}
	return g, namespaces
}

func packagesOf(module string) (packages []string) {
	for i := range packagesEach {
		packages = append(packages, fmt.Sprint(module, "/p", i))
	}
	return packages
}

// randomGraph gives each module an object whose number modulo loaders is its loader.
func randomGraph(t *testing.T, random *rand.Rand) *Graph {
	g, namespaces := newGraph()
	for i := range loaders * modulesEach {
		d := Definition{Name: fmt.Sprint("m", i), Version: fmt.Sprint(i), Open: random.IntN(5) == 0}
		if i == 0 {
			d.Name = Base
		}
		d.Packages = packagesOf(d.Name)
		if _, err := g.Define(namespaces[i%loaders], abi.Offset(loaders+i), d); err != nil {
			t.Fatal(err)
		}
	}
	named := g.Named()
	pick := func() *Module { return named[random.IntN(len(named))] }
	for range 30 {
		g.AddReads(pick(), []*Module{nil, pick(), pick(), pick()}[random.IntN(4)])
		if from := pick(); !g.AddExports(from, packagesOf(from.Name)[random.IntN(packagesEach)], Audience(random.IntN(3)), pick()) {
			t.Fatalf("%s lacks its own package", from.Name)
		}
	}
	return g
}

// answers lists what a graph says of the modules whose loaders are below a number.
func answers(g *Graph, below uint32) (lines []string) {
	all := slices.DeleteFunc(slices.Collect(g.modules.All), func(m *Module) bool { return m.Namespace.Loader >= below })
	for _, from := range all {
		for _, to := range all {
			line := fmt.Sprint(from.Name, from.Version, from.Object, to.Name, g.Reads(from, to))
			for _, pkg := range packagesOf(from.Name) {
				line += fmt.Sprint(g.Of(from.Namespace, pkg).Name, g.Exports(from, pkg, to))
			}
			lines = append(lines, line)
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestARestoredGraphAnswersAsTheOriginal(t *testing.T) {
	for seed := range uint64(20) {
		original := randomGraph(t, rand.New(rand.NewPCG(seed, 0)))
		var places []abi.Ref
		for _, m := range original.Named() {
			places = append(places, abi.Ref(m.Object))
		}
		restored, namespaces := newGraph()
		_, err := restored.Restore(Encode(original.Named(), places), func(object abi.Ref) (*Namespace, abi.Offset, error) {
			return namespaces[object%loaders], abi.Offset(object), nil
		})
		if err != nil || !slices.Equal(answers(restored, loaders), answers(original, loaders)) {
			t.Errorf("seed %d: the answers differ, or %v", seed, err)
		}
	}
}

func TestForgettingALoaderLeavesNoEdgeToItAndSparesTheRest(t *testing.T) {
	const last = loaders - 1
	g := randomGraph(t, rand.New(rand.NewPCG(1, 0)))
	before, isGone := answers(g, last), func(m *Module) bool { return m.Namespace.Loader == last }
	g.Forget(func(loader uint32) bool { return loader == last })
	if !slices.Equal(answers(g, loaders), before) {
		t.Error("the answers differ")
	}
	for name, m := range g.Packages() {
		if slices.ContainsFunc(slices.Concat(m.reads, m.Namespace.packages[name].to), isGone) {
			t.Errorf("%s has an edge to the dead loader", name)
		}
	}
}

func TestALoaderHasEachPackageOnce(t *testing.T) {
	g, namespaces := newGraph()
	for i, loader := range []int{1, 2, 1} {
		_, err := g.Define(namespaces[loader], 1, Definition{Name: fmt.Sprint("m", i), Packages: []string{"a/b"}})
		if refused := err != nil && strings.Contains(err.Error(), "Package a.b for module m2 is already in another module, m0,"); refused != (i == 2) {
			t.Errorf("module %d: %v", i, err)
		}
	}
}
