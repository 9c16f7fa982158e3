package harness

import (
	"slices"
	"strings"
)

// Mode is a way of running Cortado that must not change what a program does.
type Mode struct {
	Name    string
	Options []string
	// Later are the modes of further runs, on the cache that this one started to fill.
	Later []Mode
}

// Modes returns the default mode, then those that strain one part of the VM.
func Modes() []Mode {
	plain, stress := Mode{Name: "default"}, Mode{Name: "gc-stress", Options: []string{"-Xcortado:gc-stress"}}
	return []Mode{
		// The second run adopts optimised code, and the third starts with the classes that both used.
		{Name: plain.Name, Later: []Mode{plain, plain, stress}},
		stress,
		{Name: "random-exits", Options: []string{"-Xcortado:eager", "-Xcortado:random-exits", "-Xcortado:basic-cpu"}},
	}
}

// Options returns a mode's options for this case. A line such as
// "// gc-stress: -Xcortado:gc-stress=5000" in its main file adds to those of that mode.
func (c *Case) Options(mode Mode) []string {
	return slices.Concat(mode.Options, strings.Fields(c.directive(mode.Name)))
}
