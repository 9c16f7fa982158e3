package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/classview"
	"github.com/cortadovm/cortado/internal/inspect/page"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

const inspectUsage = `Usage: cortado inspect [options] [-cp <class path>] <class or class file>...
       cortado inspect [options] <jar or folder>

Shows a class as the VM has it once it is loaded and linked, without running it:
the constant pool as trees, the layout of an instance, the dispatch tables, and
the bytecode with the constants that each line costs. For a jar or a folder, it
ranks the classes by how near they are to a limit of the class file format.

  --pool, --structure, --code
                     show only these parts
  --method <names>   show only the code of these methods; takes commas
  --top <n>          rank n classes (20; 0 ranks all)
  --json             print all of it as JSON, a line for each class
  --html <file>      write one class as a page to explore
` + classOptionsHelp + `
    cortado inspect Hello.class
    cortado inspect --structure java.util.HashMap
    cortado inspect -cp app.jar --html main.html com.example.Main
    cortado inspect app.jar
`

type inspectCommand struct {
	classOptions
	classview.Sections
	json bool
	html string
	top  int
}

func runInspect(ctx context.Context, config cortado.Config, arguments []string) error {
	var c inspectCommand
	flags := flag.NewFlagSet("inspect", flag.ContinueOnError)
	c.define(flags)
	flags.BoolVar(&c.Pool, "pool", false, "")
	flags.BoolVar(&c.Structure, "structure", false, "")
	flags.BoolVar(&c.Code, "code", false, "")
	flags.Func("method", "", appendTo(&c.Methods))
	flags.BoolVar(&c.json, "json", false, "")
	flags.StringVar(&c.html, "html", "", "")
	flags.IntVar(&c.top, "top", 20, "")
	operands, err := parseFlags(flags, inspectUsage, arguments)
	if c.Code = c.Code || len(c.Methods) > 0; !c.Pool && !c.Structure && !c.Code {
		c.Pool, c.Structure, c.Code = true, true, true
	}
	switch ranks := slices.ContainsFunc(operands, isCollection); {
	case err != nil:
		return err
	case len(operands) == 0:
		return misuse("inspect", errors.New("name a class, a class file or a jar"))
	case c.html != "" && (ranks || len(operands) > 1):
		return misuse("inspect", errors.New("--html takes one class; give a jar with -cp"))
	case ranks && len(operands) > 1:
		return misuse("inspect", errors.New("a jar or a folder is ranked alone; to show classes in it, give it with -cp"))
	case ranks:
		err = c.rank(operands[0])
	default:
		err = c.show(ctx, config, operands)
	}
	if err != nil {
		return toolFailure(err)
	}
	return nil
}

// isCollection tells a jar or a folder from a class.
func isCollection(operand string) bool {
	info, err := os.Stat(operand)
	if err != nil {
		return strings.HasSuffix(operand, ".jar")
	}
	return info.IsDir() || slices.Contains([]string{".jar", ".war", ".ear", ".zip"}, strings.ToLower(filepath.Ext(operand)))
}

func (c *inspectCommand) rank(origin string) error {
	ranking, err := classview.Rank(origin, c.top)
	if err != nil {
		return err
	}
	if c.json {
		return report.WriteJSON(os.Stdout, ranking)
	}
	p := report.NewPrinter(os.Stdout)
	ranking.Print(p)
	return p.Flush()
}

func (c *inspectCommand) show(ctx context.Context, config cortado.Config, operands []string) (err error) {
	var subjects []classview.Subject
	var entries []string
	for _, operand := range operands {
		subject, root, err := classview.NewSubject(operand)
		if err != nil {
			return err
		}
		if subjects = append(subjects, subject); root != "" && !slices.Contains(entries, root) {
			entries = append(entries, root)
		}
	}
	path, err := classpath.Open(append(entries, c.entries()...))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, path.Close()) }()
	for _, absent := range path.Absent {
		fmt.Fprintf(os.Stderr, "Warning: %s is on the class path but does not exist\n", report.Printable(absent))
	}
	p, first := report.NewPrinter(os.Stdout), true
	show := func(class *classview.Class) error {
		switch {
		case c.html != "":
			return writePage(c.html, class)
		case c.json:
			return report.WriteJSON(os.Stdout, class)
		case len(c.Methods) > 0 && !slices.ContainsFunc(class.Methods, func(m classview.Method) bool { return slices.Contains(c.Methods, string(m.Name)) }):
			return fmt.Errorf("%s declares no method %s", class.Name, strings.Join(c.Methods, " or "))
		case !first:
			p.End()
		}
		first = false
		class.Print(p, c.Sections)
		return p.Flush()
	}
	return c.onVM(ctx, config, inspect.Tool{Main: func(t *vm.Thread) error { return classview.Show(t, path, subjects, show) }})
}

func writePage(path string, class *classview.Class) error {
	file, err := report.Create("--html", path)
	if err != nil {
		return err
	}
	return errors.Join(page.Write(file, page.Class, class), file.Close())
}
