// Package inspect attaches tools to a VM. Its subpackages are the tools: classview shows a class,
// check foresees linkage errors, trace follows a run, and profile samples one. All of them read
// the VM's own structures, and run its own parser, verifier and linker.
package inspect

import (
	"context"
	"errors"

	"github.com/cortadovm/cortado/internal/inspect/check"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

// Tool takes part in a run of the java command.
type Tool struct {
	// Configure, if set, changes the options of the VM before that is made.
	Configure func(*vm.Options)
	// Main, if set, runs on the main thread in place of the program.
	Main func(*vm.Thread) error
}

// Run is [vm.VM.Run] for a program, or for the tool's Main. If a linkage error ends the
// program, a hint follows its stack trace.
func (tool Tool) Run(machine *vm.VM, program func(*vm.Thread) error) error {
	if tool.Main != nil {
		return machine.Run(func(t *vm.Thread) error { return t.Describe(tool.Main(t)) })
	}
	var hints []report.Text
	err := machine.Run(func(t *vm.Thread) error {
		err := program(t)
		if errors.Is(err, vm.ErrThrown) {
			hints = check.Hints(t)
		}
		return err
	})
	for _, hint := range hints {
		machine.Printf(2, "Hint: %s\n", report.Printable(string(hint)))
	}
	return err
}

type toolKey struct{}

// WithTool returns a context whose runs have a tool. It keeps the VM's internals out of the public API.
func WithTool(ctx context.Context, tool Tool) context.Context {
	return context.WithValue(ctx, toolKey{}, tool)
}

// ToolOf returns a context's tool, or the zero Tool.
func ToolOf(ctx context.Context) Tool {
	tool, _ := ctx.Value(toolKey{}).(Tool)
	return tool
}

// readOnlyCache gives a quick start to a run that is not the program's own, and keeps nothing of it.
type readOnlyCache struct{ vm.Cache }

func (readOnlyCache) CanSave() bool { return false }

// KeepOutOfCache lets a VM start from the cache without adding to it.
func KeepOutOfCache(options *vm.Options) {
	if options.Cache != nil {
		options.Cache = readOnlyCache{options.Cache}
	}
}
