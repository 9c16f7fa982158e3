package inspect

import (
	"errors"

	"github.com/cortadovm/cortado/internal/inspect/profile"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/natives/heapdump"
	"github.com/cortadovm/cortado/internal/vm"
)

// ArrangeReports adds the hooks that write the profiles, dumps and histograms that options ask for.
func ArrangeReports(options *vm.Options) {
	wanted, hooks := options.Reports, &options.Hooks
	if wanted.CPUProfile != "" {
		hooks.Starting = append(hooks.Starting, profileTo("--cpuprofile", wanted.CPUProfile, profile.StartCPU))
	}
	if wanted.MemoryProfile != "" {
		hooks.Starting = append(hooks.Starting, profileTo("--memprofile", wanted.MemoryProfile, profile.StartMemory))
	}
	if wanted.HeapDumpOnOutOfMemory {
		hooks.OutOfMemory = append(hooks.OutOfMemory, heapdump.OnOutOfMemory)
	}
	if wanted.Histogram {
		hooks.OutOfMemory = append(hooks.OutOfMemory, func(t *vm.Thread, _ string) { printHistogram(t) })
		hooks.Starting = append(hooks.Starting, func(machine *vm.VM) error {
			machine.AtEnd(printHistogram)
			return nil
		})
	}
}

func printHistogram(t *vm.Thread) {
	if t != nil {
		t.VM().Printf(2, "%s", heapdump.FormatHistogram(heapdump.Histogram(t, true)))
	}
}

func profileTo(option, path string, start func(*vm.VM) (profile.Stop, error)) func(*vm.VM) error {
	return func(machine *vm.VM) error {
		stop, err := start(machine)
		if err != nil {
			return err
		}
		file, err := report.Create(option, path)
		if err != nil {
			return err
		}
		machine.AtEnd(func(t *vm.Thread) {
			if err := errors.Join(stop(t, file), file.Close()); err != nil {
				machine.Printf(2, "Error: %s: %v\n", option, err)
			}
		})
		return nil
	}
}
