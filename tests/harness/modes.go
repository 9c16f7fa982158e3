package harness

import (
	"slices"
	"strings"
)

// Mode is a way of running Cortado that must not change what a program does.
type Mode struct {
	Name    string
	Options []string
}

// Modes returns the default mode, then those that strain one part of the VM.
func Modes() []Mode {
	return []Mode{
		{Name: "default"},
		{Name: "gc-stress", Options: []string{"-Xcortado:gc-stress"}},
		{Name: "random-exits", Options: []string{"-Xcortado:eager", "-Xcortado:random-exits", "-Xcortado:basic-cpu"}},
	}
}

// Options returns a mode's options for this case. A line such as
// "// gc-stress: -Xcortado:gc-stress=5000" in its main file adds to those of that mode.
func (c *Case) Options(mode Mode) []string {
	return slices.Concat(mode.Options, strings.Fields(c.directive(mode.Name)))
}
