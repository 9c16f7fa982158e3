package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/inspect/check"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

const checkUsage = `Usage: cortado check [options] -cp <class path> [<main class>...]
       cortado check [options] -jar <jar> [--reachable]

Loads, verifies and links the classes without running them, and reports each
linkage error that awaits: where, and the likely cause. With a main class, it
keeps to the code that can be reached from there. The exit code is 0 if all
links, 1 if there are findings, and 2 if the check could not be done.

  --reachable        keep to what the jar's Main-Class can reach
  --ignore <names>   packages (with those below) or classes whose references,
                     and references to which, are not reported; takes commas
  --places <n>       show at most n places for each error (10; 0 shows all)
  --json             print the result as JSON
` + classOptionsHelp + `
    cortado check -cp 'build/classes:lib/*'
    cortado check -cp 'lib/*' com.example.Main
    cortado check -jar app.jar --ignore org.osgi,javax.servlet
`

type checkCommand struct {
	classOptions
	check.Options
	jar             string
	reachable, json bool
	places          int
}

func runCheck(ctx context.Context, config cortado.Config, arguments []string) (err error) {
	var c checkCommand
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	c.define(flags)
	flags.StringVar(&c.jar, "jar", "", "")
	flags.BoolVar(&c.reachable, "reachable", false, "")
	flags.BoolVar(&c.json, "json", false, "")
	flags.IntVar(&c.places, "places", 10, "")
	flags.Func("ignore", "", appendTo(&c.Ignore))
	switch c.From, err = parseFlags(flags, checkUsage, arguments); {
	case err != nil:
		return err
	case c.jar != "" && c.classPath != "":
		return misuse("check", errors.New("-jar takes the class path from the jar, so -cp has no meaning with it"))
	case len(c.From) > 0 && strings.HasSuffix(c.From[0], ".jar"):
		return misuse("check", fmt.Errorf("put -jar or -cp before %s", c.From[0]))
	}
	result, err := c.run(ctx, config)
	if err == nil {
		err = c.print(result)
	}
	switch {
	case err != nil:
		return toolFailure(err)
	case len(result.Findings) > 0:
		return &cortado.ExitError{Code: 1}
	}
	return nil
}

func (c *checkCommand) run(ctx context.Context, config cortado.Config) (result *check.Result, err error) {
	entries := []string{c.jar}
	if c.jar == "" {
		entries = c.entries()
	}
	path, err := classpath.Open(entries)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, path.Close()) }()
	if len(path.Entries()) == 0 {
		return nil, fmt.Errorf("%s does not exist", strings.Join(path.Absent, " or "))
	}
	if c.jar != "" {
		c.obeyManifest(path.Entries()[0].Manifest)
	}
	if c.reachable && len(c.From) == 0 {
		return nil, errors.New("--reachable needs a main class, or a jar with a Main-Class")
	}
	checker := check.New(path, c.Options)
	err = c.onVM(ctx, config, inspect.Tool{Configure: checker.Configure, Main: func(t *vm.Thread) (err error) {
		result, err = checker.Run(t)
		return err
	}})
	return result, err
}

func (c *checkCommand) obeyManifest(manifest map[string]string) {
	if main := manifest["main-class"]; c.reachable && main != "" {
		c.From = append(c.From, main)
	}
	for _, option := range []string{"add-exports", "add-opens"} {
		for _, pkg := range strings.Fields(manifest[option]) {
			c.forJava = append(c.forJava, "--"+option+"="+pkg+"=ALL-UNNAMED")
		}
	}
}

func (c *checkCommand) print(result *check.Result) error {
	if c.json {
		return report.WriteJSON(os.Stdout, result)
	}
	p := report.NewPrinter(os.Stdout)
	result.Print(p, c.places)
	return p.Flush()
}
