package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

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

// parseFlags reads a subcommand's flags, which must leave the given number of
// operands. Its error is for the subcommand to return: all has been printed.
func parseFlags(flags *flag.FlagSet, usage string, arguments []string, operands int) error {
	flags.Usage = func() {}
	err := flags.Parse(arguments)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(usage)
		return &cortado.ExitError{Code: 0}
	}
	if err != nil || flags.NArg() != operands {
		fmt.Fprint(os.Stderr, usage)
		return &cortado.ExitError{Code: 2}
	}
	return nil
}

// helpStream returns where java prints its help, if the arguments ask for that.
func helpStream(arguments []string) (*os.File, bool) {
	if len(arguments) == 0 {
		return os.Stderr, true
	}
	if arguments[0] == "--help" {
		return os.Stdout, true
	}
	return os.Stderr, slices.Contains([]string{"-help", "-h", "-?"}, arguments[0])
}

// printAdditions follows java's help with what Cortado adds.
func printAdditions(stream *os.File) {
	text := "\nCortado also takes:\n" +
		"    --jdk <folder>  the JDK 25 whose class library to run on\n" +
		"    --cpuprofile <file>, --memprofile <file>\n" +
		"                    write a profile of Java code for go tool pprof\n" +
		"    --histogram     count the objects of each class when the program ends\n" +
		"and, as its first argument (each has --help):\n"
	for _, command := range subcommands {
		text += fmt.Sprintf("    %-15s %s\n", command.name, command.summary)
	}
	_, _ = fmt.Fprint(stream, text)
}
