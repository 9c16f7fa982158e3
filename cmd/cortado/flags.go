package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/inspect/report"
)

// parseFlags reads a subcommand's flags, which may also follow its operands. Its error is for the
// subcommand to return: all has been printed.
func parseFlags(flags *flag.FlagSet, usage string, arguments []string) (operands []string, err error) {
	flags.SetOutput(io.Discard)
	for err = flags.Parse(arguments); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		operands = append(operands, flags.Arg(0))
	}
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(usage)
		return nil, &cortado.ExitError{Code: 0}
	}
	return operands, misuse(flags.Name(), err)
}

// misuse reports a mistake in a tool's arguments, if there is one.
func misuse(tool string, mistake error) error {
	if mistake == nil {
		return nil
	}
	return toolFailure(fmt.Errorf("%w; see cortado %s --help", mistake, tool))
}

// toolFailure reports why a tool could not do its work. The exit code is not 1, which means findings.
func toolFailure(err error) error {
	if _, reported := errors.AsType[*cortado.ExitError](err); !reported {
		for line := range strings.SplitSeq("Error: "+err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, report.Printable(line))
		}
	}
	return &cortado.ExitError{Code: 2}
}

// appendTo is for a flag that may be repeated, or given a list with commas.
func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
		return nil
	}
}
