package main

import (
	"context"

	"github.com/cortadovm/cortado"
)

// subcommand is something other than running a program. It counts only as the first argument.
type subcommand struct {
	name, summary string
	run           func(ctx context.Context, config cortado.Config, arguments []string) error
}

var subcommands = [...]subcommand{
	{"bundle", "write a program as one executable that needs no Java", makeBundle},
	{"cache", "list, explain or clean what is kept between runs", runCache},
	{"inspect", "show a class's constant pool, structure and bytecode", runInspect},
	{"check", "foresee the linkage errors of a class path, without running it", runCheck},
	{"trace", "run a program and follow its classes, or step through a method", runTrace},
	{"home", "make a folder that serves as JAVA_HOME and runs on Cortado", makeHome},
	{"runtime", "write the parts of the JDK that a Go program must embed", makeRuntime},
}

func findSubcommand(name string) (subcommand, bool) {
	for _, command := range subcommands {
		if command.name == name {
			return command, true
		}
	}
	return subcommand{}, false
}
