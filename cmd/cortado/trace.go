package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/inspect/trace"
)

const traceUsage = `Usage: cortado trace [options] <arguments of java>

Runs a program and reports, on standard error, each of its classes being loaded,
verified, prepared, resolved, initialised and unloaded, with collections,
finalisation, compilations and deoptimisations. These options come first:

  --all              the JDK's classes too
  --only <names>     only these packages (with those below) or classes; takes commas
  --step <Class.method>
                     record each instruction of a method, and of the program's
                     methods that it calls, with locals, operands and frames
  --steps <n>        stop recording after n steps (1000; at most 100000)
  --json             report as JSON, a line for each event
  --output <file>    report to a file
  --chrome <file>    write the Chrome trace format, for Perfetto, instead
  --html <file>      write a page with a timeline and a stepper, instead

    cortado trace Hello
    cortado trace --step Hello.main --html hello.html Hello
    cortado trace --all --chrome start.json -jar app.jar
`

const defaultSteps, mostSteps = 1000, 100_000

type traceCommand struct {
	trace.Options
	json                 bool
	output, chrome, html string
}

func runTrace(ctx context.Context, config cortado.Config, arguments []string) error {
	var c traceCommand
	flags := flag.NewFlagSet("trace", flag.ContinueOnError)
	flags.BoolVar(&c.All, "all", false, "")
	flags.Func("only", "", appendTo(&c.Only))
	flags.Func("step", "", appendTo(&c.Step))
	flags.IntVar(&c.MostSteps, "steps", defaultSteps, "")
	flags.BoolVar(&c.json, "json", false, "")
	flags.StringVar(&c.output, "output", "", "")
	flags.StringVar(&c.chrome, "chrome", "", "")
	flags.StringVar(&c.html, "html", "", "")
	own, forJava := splitAtJava(flags, arguments)
	switch _, err := parseFlags(flags, traceUsage, own); {
	case err != nil:
		return err
	case len(forJava) == 0:
		return misuse("trace", errors.New("name a program to run"))
	case c.MostSteps < 1 || c.MostSteps > mostSteps:
		return misuse("trace", fmt.Errorf("--steps takes a number from 1 to %d", mostSteps))
	case slices.ContainsFunc(c.Step, func(name string) bool { return !strings.Contains(strings.Trim(name, "."), ".") }):
		return misuse("trace", errors.New("--step takes a class and a method, as in Hello.main"))
	}
	sinks, err := c.sinks()
	if err != nil {
		return toolFailure(err)
	}
	tracer := trace.New(c.Options, sinks...)
	err = cortado.Run(inspect.WithTool(ctx, inspect.Tool{Configure: tracer.Configure}), config, "java", forJava...)
	return errors.Join(err, tracer.Close()) // there was no VM, or the process would have ended with it
}

// splitAtJava returns the leading arguments that are a subcommand's flags with their values, and the rest.
func splitAtJava(flags *flag.FlagSet, arguments []string) (own, rest []string) {
	if len(arguments) > 0 && slices.Contains([]string{"--help", "-help", "-h"}, arguments[0]) {
		return arguments[:1], nil
	}
	end := 0
	for end < len(arguments) {
		name, _, hasValue := strings.Cut(strings.TrimPrefix(arguments[end], "--"), "=")
		known := flags.Lookup(name)
		if known == nil || !strings.HasPrefix(arguments[end], "--") {
			break
		}
		if end++; !hasValue && known.DefValue != "false" { // not a switch
			end = min(end+1, len(arguments))
		}
	}
	return arguments[:end], arguments[end:]
}

func (c *traceCommand) sinks() (sinks []trace.Sink, err error) {
	lines := trace.Text
	if c.json {
		lines = trace.JSON
	}
	if c.output == "" && (c.json || c.chrome == "" && c.html == "") {
		sinks = append(sinks, lines(os.Stderr))
	}
	for _, wanted := range []struct {
		option, path string
		sink         func(*os.File) trace.Sink
	}{
		{"--output", c.output, lines},
		{"--chrome", c.chrome, trace.Chrome},
		{"--html", c.html, trace.Page},
	} {
		if wanted.path != "" {
			file, err := report.Create(wanted.option, wanted.path)
			if err != nil {
				return nil, err
			}
			sinks = append(sinks, wanted.sink(file))
		}
	}
	return sinks, nil
}
