package harness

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
	}
}
