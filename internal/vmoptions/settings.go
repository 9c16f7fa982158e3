// Package vmoptions interprets the options that a JVM takes, as opposed to
// those of the launcher: -D, -X, -XX, assertions and the module options in
// their --name=value form. Messages are worded as HotSpot's.
package vmoptions

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// Settings is what a list of options asks for.
type Settings struct {
	// VM lacks only what does not come from options, such as the JDK and the host.
	VM vm.Options
	// NoSignals is set by -Xrs.
	NoSignals bool
	// Warnings are about options that have no effect.
	Warnings []string
}

// Error reports an option that cannot be used.
type Error struct {
	Message string
	// Conflict means that each option is well formed, but no VM can start with them.
	// HotSpot reports that as a failed initialisation, on standard output.
	Conflict bool
	// Cause, if there is one, goes to standard error first.
	Cause error
}

func (e *Error) Error() string { return e.Message }

func invalid(parts ...string) error { return &Error{Message: strings.Join(parts, "")} }

// unsupported refuses an option that HotSpot has and Cortado lacks.
func unsupported(option string) error {
	return invalid("Cortado does not support the option ", option)
}

type parser struct {
	Settings
	tolerant        bool // -XX:+IgnoreUnrecognizedVMOptions
	quiet           bool // -XX:-PrintWarnings
	ramPercentage   float64
	ram             uint64
	maxDirectMemory string
	repeats         [len(repeatedModuleOptions)]int
}

// Parse interprets options in order: a later one overrides an earlier.
func Parse(options []string) (*Settings, error) {
	options, err := expandFiles(options)
	if err != nil {
		return nil, err
	}
	var p parser
	for _, option := range options {
		if on, ok := switchOf(option, "IgnoreUnrecognizedVMOptions"); ok {
			p.tolerant = on
		}
	}
	for _, option := range options {
		if err := p.parse(option); err != nil {
			return nil, err
		}
		if !isLauncherProperty(option) {
			p.VM.Arguments = append(p.VM.Arguments, option)
		}
	}
	if err := p.sizeHeap(); err != nil {
		return nil, err
	}
	p.addInstrumentModule()
	if p.maxDirectMemory != "" {
		p.setProperty(directMemoryProperty, p.maxDirectMemory)
	}
	if p.quiet {
		p.Warnings = nil
	}
	return &p.Settings, nil
}

// isLauncherProperty tells the options that RuntimeMXBean.getInputArguments leaves out.
func isLauncherProperty(option string) bool {
	return strings.HasPrefix(option, "-Djava.class.path") || strings.HasPrefix(option, "-Dsun.java.command") ||
		strings.HasPrefix(option, "-Dsun.java.launcher")
}

func (p *parser) warn(message string) {
	if !slices.Contains(p.Warnings, message) {
		p.Warnings = append(p.Warnings, message)
	}
}

func (p *parser) unrecognised(parts ...string) error {
	if p.tolerant {
		return nil
	}
	return invalid(parts...)
}

// lacking refuses an option by name, unless the user asked that unknown ones be passed over.
func (p *parser) lacking(option string) error {
	if p.tolerant {
		p.warn("Ignoring unsupported option " + option)
		return nil
	}
	return unsupported(option)
}

const smallestHeap = 2 << 20

func (p *parser) sizeHeap() error {
	sizes := &p.VM.Heap
	switch {
	case sizes.Max != 0 && sizes.Max < smallestHeap:
		return &Error{Message: "Too small maximum heap", Conflict: true}
	case sizes.Max != 0 && sizes.Initial > sizes.Max:
		return &Error{Message: "Initial heap size set to a larger value than the maximum heap size", Conflict: true}
	case sizes.Max != 0:
		return nil
	}
	percentage := p.ramPercentage
	if percentage == 0 {
		percentage = defaultRAMPercentage
	}
	if p.ram != 0 {
		sizes.Max = uint64(float64(p.ram) * percentage / 100)
	} else {
		sizes.Max = heap.DefaultMax(percentage)
	}
	sizes.Max = max(sizes.Max, sizes.Initial, smallestHeap)
	return nil
}

const defaultRAMPercentage = 25
