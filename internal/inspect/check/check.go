// Package check foresees linkage errors. It has the VM load, verify and link the classes of a
// class path, and resolve each of their instructions, while running none of their code.
package check

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

// Options say what to check.
type Options struct {
	// From, if it has any classes, keeps the check to the code that they can reach.
	From []string
	// Ignore has packages, each with those below it, and classes. Neither their references nor
	// references to them are reported.
	Ignore []string
}

// Checker checks one class path on one VM.
type Checker struct {
	path    *classpath.Path
	options Options
	machine *vm.VM
	loader  *vm.Loader
	hints   *explainer

	mu         sync.Mutex
	findings   map[findingKey]*Finding
	trusted    map[assignment][]vm.Frame
	misplaced  []classpath.Class
	unreadable error
}

// New returns a checker, whose Configure must see the options of the VM that it runs on.
func New(path *classpath.Path, options Options) *Checker {
	return &Checker{path: path, options: options, findings: map[findingKey]*Finding{}, trusted: map[assignment][]vm.Frame{}}
}

// Configure adds the checker's hook.
func (c *Checker) Configure(options *vm.Options) { options.Hooks.Trusting = c.noteTrust }

// Run does the check, on the main thread of a VM that has loaded nothing but the JDK.
func (c *Checker) Run(t *vm.Thread) (result *Result, err error) {
	c.machine = t.VM()
	if c.loader, err = classpath.Install(t, c.source); err != nil {
		return nil, err
	}
	c.hints = &explainer{path: c.path, machine: c.machine, loader: c.loader, listFolders: true}
	s := &scanner{Checker: c, t: t}
	if len(c.options.From) > 0 {
		err = s.scanReachable()
	} else {
		err = s.scanAll()
	}
	if err == nil {
		s.checkSelections()
		s.checkTrust()
	}
	if err = cmp.Or(err, c.unreadable, s.failure); err != nil {
		return nil, err
	}
	return c.result(len(s.classes), s.references), nil
}

// source keeps a failure to read, which says nothing about linking, apart from the findings.
func (c *Checker) source(name string) (vm.ClassSource, error) {
	source, err := c.path.Source(name)
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.unreadable == nil {
			c.unreadable = err
		}
	}
	return source, err
}

// isOwn reports whether a class comes from the class path.
func (c *Checker) isOwn(class *vm.Class) bool {
	return !class.IsArray() && c.machine.DefiningLoader(class) == c.loader && !c.machine.ModuleOfClass(class).IsNamed()
}

func (c *Checker) ignores(class string) bool {
	return classpath.IsAmong(elementName(class), c.options.Ignore)
}

// elementName returns the name of a class, or of an array class's element.
func elementName(class string) string {
	if dimensions := classfile.Dimensions(class); dimensions > 0 {
		return classfile.ClassNameOf(class[dimensions:])
	}
	return class
}

func (c *Checker) warnings() (warnings []report.Text) {
	for _, name := range c.path.Absent {
		warnings = append(warnings, report.Textf("%s is on the class path but does not exist", name))
	}
	if len(c.misplaced) > 0 {
		first := slices.MinFunc(c.misplaced, func(a, b classpath.Class) int { return strings.Compare(a.Name, b.Name) })
		warnings = append(warnings, report.Textf("passed over %s that no loader would find, in a folder that is not the package: %s.class in %s is one",
			report.Count(len(c.misplaced), "class"), first.Name, first.Entry.Name))
	}
	return warnings
}
