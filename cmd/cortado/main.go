// Cortado is a Java virtual machine that takes the command line of `java`.
// docs/command.md is its reference.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/launcher/javahome"
)

func main() {
	bridge.GrowStack()
	tuneGoCollector()
	os.Exit(exitCode(run(context.Background(), filepath.Base(os.Args[0]), os.Args[1:])))
}

// run acts as the command of the given name: java, one of the JDK's tools or, by any other name, cortado.
func run(ctx context.Context, name string, arguments []string) error {
	if err := host.CheckDescriptors(); err != nil {
		return err
	}
	if isBundle, err := runBundle(ctx, arguments); isBundle {
		return err
	}
	config := cortado.Config{JDK: ownHome(), OwnsProcess: true}
	if name == "java" || launcher.IsTool(name) {
		return cortado.Run(ctx, config, name, arguments...)
	}
	if len(arguments) > 0 {
		if command, ok := findSubcommand(arguments[0]); ok {
			return command.run(ctx, config, arguments[1:])
		}
	}
	stream, isHelp := helpStream(arguments)
	if isHelp {
		config.OwnsProcess = false // or Run would not return
		defer printAdditions(stream)
	}
	return cortado.Run(ctx, config, "java", arguments...)
}

// ownHome returns the folder of `cortado home` that this executable is in, if it is in one.
func ownHome() string {
	if executable, err := os.Executable(); err == nil {
		if home, ok := javahome.Of(executable); ok {
			return home
		}
	}
	return ""
}

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*cortado.ExitError](err); ok {
		return exit.Code
	}
	fmt.Fprintln(os.Stderr, "Error:", err)
	return 1
}
