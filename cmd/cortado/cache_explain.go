package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/cortadovm/cortado/internal/cache"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/internal/vmoptions"
)

func (c *cacheCommand) explain() error {
	options, err := c.optionsOfCommandLine()
	if err != nil {
		return err
	}
	entry := options.Cache.(*cache.Entry)
	c.Line(report.Plain, "Folder: %s", entry.Folder)
	c.Line(report.Plain, "Entry:  %s", entry.Application)
	prospect, err := entry.Foresee(uint64(options.CPU()))
	if err != nil {
		c.refuseFolder(err)
		return nil
	}
	switch {
	case c.explainFiles("its own entry", prospect.Own):
	case len(prospect.Related) > 0 && c.explainFiles("the same program's latest entry", prospect.Related):
	case c.explainFiles("the class library's entry", prospect.Boot):
	default:
		c.Line(report.Notable, "It starts from nothing.")
	}
	if prospect.Unwritable != nil {
		c.Line(report.Notable, "It adds nothing, as the folder cannot be written: %v.", prospect.Unwritable)
	}
	for _, restriction := range options.CacheRestrictions() {
		c.Line(report.Notable, "%s.", restriction)
	}
	return nil
}

// explainFiles reports whether one of the files with a title would be used.
func (c *cacheCommand) explainFiles(what string, files []cache.File) bool {
	if i := slices.IndexFunc(files, func(f cache.File) bool { return f.Unusable == nil }); i >= 0 {
		file := files[i]
		c.Line(report.Good, "It starts from %s: %s, %s, %s.", what, file.Name, megabytes(file.Size), report.Count(file.Saves, "save"))
		return true
	}
	if len(files) == 0 {
		c.Line(report.Plain, "It does not find %s: no run has saved one, or it was removed.", what)
	}
	for _, file := range files {
		c.Line(report.Notable, "It passes over %s, %s: %v.", what, file.Name, file.Unusable)
	}
	return false
}

// optionsOfCommandLine reads the arguments of java, or a tool's name and its arguments.
func (c *cacheCommand) optionsOfCommandLine() (*vm.Options, error) {
	name, arguments := "java", c.commandLine
	if first := arguments[0]; first == "java" || launcher.IsTool(first) {
		name, arguments = first, arguments[1:]
	}
	command, err := launcher.Parse(name, arguments, launcher.Environment{LookupEnv: os.LookupEnv, Stderr: os.Stderr})
	if err != nil {
		return nil, err
	}
	settings, err := vmoptions.Parse(command.Options)
	if err != nil {
		return nil, err
	}
	library, err := jdk.Find(cmp.Or(command.JDK, c.jdk))
	if err != nil {
		return nil, err
	}
	settings.VM.JDKHome = library.Home
	return &settings.VM, settings.UseCache(os.Getenv)
}
