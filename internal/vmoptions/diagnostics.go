package vmoptions

import (
	"strconv"
	"strings"
)

// defaultGCStress keeps real programs to seconds, with hundreds of collections while the VM boots.
const defaultGCStress = 20

// parseDiagnostic handles the text after -Xcortado:, which is NAME or NAME=VALUE.
func (p *parser) parseDiagnostic(text string) error {
	name, value, hasValue := strings.Cut(text, "=")
	ok := !hasValue
	// count reads a positive number, which may be left out.
	count := func(fallback int) int {
		if !hasValue {
			return fallback
		}
		number, err := strconv.Atoi(value)
		ok = err == nil && number > 0
		return number
	}
	switch name {
	case "gc-stress":
		p.VM.Heap.Stress = count(defaultGCStress)
	case "library-linkage":
		p.VM.LibraryLinkage = true
	case "verify-heap":
		p.VM.Heap.Verify = true
	case "basic-cpu":
		p.VM.BasicCPU = true
	case "eager":
		ok = ok || value == "all"
		p.VM.Optimiser.Eager, p.VM.Optimiser.EagerLibrary, p.VM.Optimiser.Check = true, hasValue, true
	case "random-exits":
		p.VM.Optimiser.RandomExits, p.VM.Optimiser.Check = true, true
	case "check-optimiser":
		p.VM.Optimiser.Check = true
	case "log-optimiser":
		p.VM.Optimiser.Log = true
	case "dump":
		p.VM.Optimiser.Dump, ok = value, value != ""
	case "perf-map":
		p.VM.Optimiser.PerfMap = true
	default:
		return invalid("Unrecognized option: -Xcortado:", text)
	}
	if !ok {
		return invalid("Improperly specified option: -Xcortado:", text)
	}
	return nil
}
