package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/cache"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/unpack"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/internal/vmoptions"
)

const cacheUsage = `Usage: cortado cache [list] [--jdk <folder>]
       cortado cache explain <the arguments of java>
       cortado cache clean [--unusable] [--jdk <folder>]

The cache keeps classes and compiled code between runs.

  list      shows each entry, and why this build and JDK cannot use it, if so
  explain   says what a command line would find in the cache, without running it
  clean     removes every entry, or with --unusable those that list objects to

  CORTADO_CACHE         the folder, or off (default ~/.cache/cortado)
  CORTADO_CACHE_LIMIT   its largest size, such as 500m (default 1g)

    cortado cache explain -jar app.jar
    cortado cache explain javac Main.java
`

func runCache(_ context.Context, config cortado.Config, arguments []string) error {
	action := "list"
	if len(arguments) > 0 && !strings.HasPrefix(arguments[0], "-") {
		action, arguments = arguments[0], arguments[1:]
	}
	c := cacheCommand{Printer: report.NewPrinter(os.Stdout), folder: cache.Folder(os.Getenv), jdk: config.JDK}
	flags := flag.NewFlagSet("cache", flag.ContinueOnError)
	flags.StringVar(&c.jdk, "jdk", c.jdk, "")
	var run func() error
	switch action {
	case "list":
		run = c.list
	case "clean":
		run = c.clean
		flags.BoolVar(&c.onlyUnusable, "unusable", false, "")
	case "explain":
		if len(arguments) == 0 {
			return misuse("cache", errors.New("explain needs a command line"))
		}
		if run, c.commandLine = c.explain, arguments; arguments[0] != "--help" {
			arguments = nil
		}
	default:
		return misuse("cache", fmt.Errorf("there is no action %q", action))
	}
	switch operands, err := parseFlags(flags, cacheUsage, arguments); {
	case err != nil:
		return err
	case len(operands) > 0:
		return misuse("cache", fmt.Errorf("%s does not take %q", action, operands[0]))
	case os.Getenv("CORTADO_CACHE") == "off":
		c.Line(report.Notable, "There is no cache: CORTADO_CACHE is off.")
	case c.folder == "":
		c.Line(report.Notable, "There is no cache: none of CORTADO_CACHE, XDG_CACHE_HOME and HOME names a folder.")
	default:
		if err := run(); err != nil {
			return toolFailure(errors.Join(err, c.Flush()))
		}
	}
	return c.Flush()
}

type cacheCommand struct {
	*report.Printer
	folder, jdk  string
	onlyUnusable bool
	commandLine  []string
}

// survey returns the cache's files as a run with no options would find them.
func (c *cacheCommand) survey() ([]cache.File, error) {
	library, err := jdk.Find(c.jdk)
	if err != nil {
		return nil, err
	}
	run, err := cache.Identify(library.Home, uint64(new(vm.Options).CPU()))
	if err != nil {
		return nil, err
	}
	return cache.Survey(c.folder, run.Identity)
}

func (c *cacheCommand) list() error {
	limit, err := vmoptions.CacheLimit(os.Getenv)
	if err != nil {
		return err
	}
	files, err := c.survey()
	if err != nil {
		return err
	}
	c.Line(report.Plain, "%s: %s, %s of %s", c.folder, report.Count(len(files), "file"), megabytes(totalSize(files)), megabytes(limit))
	if size := unpack.Size(c.folder); size > 0 {
		c.Line(report.Plain, "Unpacked runtimes and programs take %s more.", megabytes(size))
	}
	if err := cache.CheckFolder(c.folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.refuseFolder(err)
	}
	if len(files) > 0 {
		c.End()
		c.Line(report.Heading, "%10s  %-16s  %5s  %s", "size", "last used", "saves", "for")
	}
	for _, file := range files {
		c.Line(report.Plain, "%10s  %s  %5d  %s", megabytes(file.Size), minute(file.LastUse), file.Saves, shortTitle(file))
		if file.Unusable != nil {
			c.Line(report.Notable, "%37snot used: %v", "", file.Unusable)
		}
	}
	return nil
}

func (c *cacheCommand) refuseFolder(reason error) {
	c.Line(report.Bad, "The folder is not used: %v.", reason)
	if errors.Is(reason, cache.ErrNotPrivate) {
		c.Line(report.Plain, "It must belong to you or to root, and be writable by its owner alone (chmod go-w).")
	}
}

func (c *cacheCommand) clean() error {
	survey := c.survey
	if !c.onlyUnusable {
		survey = func() ([]cache.File, error) { return cache.List(c.folder) } // needs no JDK
	}
	files, err := survey()
	var removed []cache.File
	for _, file := range files {
		if c.onlyUnusable && file.Unusable == nil {
			continue
		}
		if failure := cache.Remove(c.folder, file.Name); failure != nil {
			err = errors.Join(err, failure)
		} else {
			removed = append(removed, file)
		}
	}
	if size := unpack.Size(c.folder); size > 0 && !c.onlyUnusable {
		err = errors.Join(err, unpack.Trim(c.folder, 0))
		c.Line(report.Plain, "Removed %s of unpacked runtimes and programs.", megabytes(size-unpack.Size(c.folder)))
	}
	c.Line(report.Plain, "Removed %s, %s, from %s.", report.Count(len(removed), "file"), megabytes(totalSize(removed)), c.folder)
	return err
}

func totalSize(files []cache.File) (bytes int64) {
	for _, file := range files {
		bytes += file.Size
	}
	return bytes
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20)) }

func minute(t time.Time) string { return t.Format("2006-01-02 15:04") }

// shortTitle keeps a class path of hundreds of jars to a line or two.
func shortTitle(file cache.File) string {
	const longest = 120
	title := []rune(cmp.Or(file.Title, file.Name))
	if len(title) > longest {
		return string(title[:longest]) + "..."
	}
	return string(title)
}
