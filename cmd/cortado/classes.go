package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/vm"
)

// classOptions are the options of java that decide what classes link against. inspect and check share them.
type classOptions struct {
	classPath string
	forJava   []string
}

const classOptionsHelp = `  --jdk, --module-path, --add-modules, --add-exports, --add-opens, --enable-preview
                     as for running a program
`

func (o *classOptions) define(flags *flag.FlagSet) {
	for _, name := range []string{"cp", "classpath", "class-path"} {
		flags.StringVar(&o.classPath, name, "", "")
	}
	for name, long := range map[string]string{"jdk": "", "p": "module-path", "module-path": "", "add-modules": "", "add-exports": "", "add-opens": ""} {
		flags.Func(name, "", func(value string) error {
			o.forJava = append(o.forJava, "--"+cmp.Or(long, name)+"="+value)
			return nil
		})
	}
	flags.BoolFunc("enable-preview", "", func(string) error {
		o.forJava = append(o.forJava, "--enable-preview")
		return nil
	})
}

// entries returns the class path, which has java's defaults.
func (o *classOptions) entries() []string {
	return filepath.SplitList(launcher.ExpandClassPath(cmp.Or(o.classPath, os.Getenv("CLASSPATH"), ".")))
}

// onVM boots a VM that has no program, for a tool to load classes in.
func (o *classOptions) onVM(ctx context.Context, config cortado.Config, tool inspect.Tool) error {
	config.OwnsProcess = false // or Run would not return
	configure := tool.Configure
	tool.Configure = func(options *vm.Options) {
		if inspect.KeepOutOfCache(options); configure != nil {
			configure(options)
		}
	}
	return cortado.Run(inspect.WithTool(ctx, tool), config, "java", o.forJava...)
}

// parseMixedFlags is parseFlags where flags may also follow operands, of which there may be any number.
func parseMixedFlags(flags *flag.FlagSet, usage string, arguments []string) (operands []string, err error) {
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
