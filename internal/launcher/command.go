// Package launcher is the `java` command: [Parse] reads its command line, and
// [Command.Run] does what that asks for on a VM's main thread. Options meant
// for the VM are only collected here; package vmoptions interprets them.
package launcher

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cortadovm/cortado/internal/vmoptions"
)

// Mode says how the main class is named. The numbers are those of sun.launcher.LauncherHelper.
type Mode int32

// The modes.
const (
	NoProgram Mode = iota
	Class
	Jar
	Module
	Source
)

// Query is something to print in place of running a program.
type Query int

// The queries.
const (
	NoQuery Query = iota
	Usage         // the short help, for a command line that names no program
	Help
	ExtraHelp
	Version
	FullVersion
	ListModules
	ResolvedModules
	DescribeModule
	ValidateModules
)

// Command is a parsed command line.
type Command struct {
	JDK     string   // from --jdk
	Options []string // for the VM
	// OriginalJDK asks that java.home be a real JDK, and not a folder made by `cortado home`.
	OriginalJDK bool

	Mode      Mode
	Main      string // a class, a jar or module[/class]
	Arguments []string
	DryRun    bool

	Query        Query
	Described    string // the module of DescribeModule
	ShowVersion  bool
	ShowSettings string // the whole -XshowSettings option
	ToStdout     bool   // help and version were asked for in the two-dash form
	Failed       bool   // the help follows a mistake
}

// UsageError is a mistake in the command line, found before there is a VM.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usageError(format string, arguments ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, arguments...)}
}

// Environment is what a command line is read in.
type Environment struct {
	LookupEnv func(name string) (string, bool)
	Stderr    io.Writer // for notes and warnings
	// HasClassPath says that the VM has a class path already, in place of CLASSPATH and the default.
	HasClassPath bool
}

func (env Environment) note(format string, arguments ...any) {
	_, _ = fmt.Fprintf(env.Stderr, format+"\n", arguments...)
}

// Parse reads the arguments of `java` or of another of the JDK's [Tools].
func Parse(tool string, arguments []string, env Environment) (*Command, error) {
	p := parser{env: env, hasClassPath: env.HasClassPath}
	var err error
	if tool == "java" {
		arguments, err = p.prepareJava(arguments)
	} else {
		arguments, err = p.prepareTool(tool, arguments)
	}
	if err != nil {
		return nil, err
	}
	if err := p.parse(arguments); err != nil {
		return nil, err
	}
	before, err := env.vmVariable("JAVA_TOOL_OPTIONS")
	if err != nil {
		return nil, err
	}
	after, err := env.vmVariable("_JAVA_OPTIONS")
	if err != nil {
		return nil, err
	}
	p.Options = append(append(before, p.Options...), after...)
	return &p.Command, nil
}

func (p *parser) prepareJava(arguments []string) ([]string, error) {
	if path, ok := p.env.LookupEnv("CLASSPATH"); ok && !p.hasClassPath {
		p.setClassPath(path)
	}
	var expanded expander
	if text, ok := p.env.LookupEnv(launcherVariable); ok {
		p.env.note("NOTE: Picked up %s: %s", launcherVariable, text)
		if err := expanded.addVariable(text); err != nil {
			return nil, err
		}
	}
	for _, argument := range arguments {
		if err := expanded.add(argument); err != nil {
			return nil, err
		}
	}
	return expanded.arguments, nil
}

// vmVariable returns the VM options in an environment variable.
func (env Environment) vmVariable(name string) ([]string, error) {
	text, ok := env.LookupEnv(name)
	if !ok {
		return nil, nil
	}
	env.note("Picked up %s: %s", name, text)
	options, ok := vmoptions.Split(text)
	if !ok {
		return nil, &vmoptions.Error{Message: "Unmatched quote in " + name}
	}
	return options, nil
}

type parser struct {
	Command
	env          Environment
	hasClassPath bool
	finished     bool // the remaining arguments do not matter
}

func (p *parser) setClassPath(path string) {
	p.hasClassPath = true
	p.Options = append(p.Options, "-Djava.class.path="+ExpandClassPath(path))
}

func (p *parser) parse(arguments []string) (err error) {
	named := false // -m names the program, and so ends the options
	for len(arguments) > 0 && strings.HasPrefix(arguments[0], "-") && !named && !p.finished {
		if arguments, err = p.parseOption(arguments[0], arguments[1:]); err != nil {
			return err
		}
		named = p.Main != ""
	}
	if !named && !p.finished && len(arguments) > 0 {
		p.Main, arguments, named = arguments[0], arguments[1:], true
	}
	if named {
		p.Arguments = arguments
		if err := p.selectProgram(); err != nil {
			return err
		}
	} else if p.Mode = NoProgram; p.Query == NoQuery {
		p.Query, p.Failed = Usage, true
	}
	p.Options = append(p.Options, "-Dsun.java.launcher=SUN_STANDARD")
	return nil
}

const sourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"

func (p *parser) selectProgram() error {
	if p.Mode == NoProgram {
		if p.Mode = Class; isSourceFile(p.Main) {
			p.Mode = Source
		}
		if !p.hasClassPath {
			p.setClassPath(".")
		}
	}
	switch p.Mode {
	case Jar:
		if err := checkJar(p.Main); err != nil {
			return err
		}
		p.setClassPath(p.Main)
	case Module:
		module, _, _ := strings.Cut(p.Main, "/")
		p.Options = append(p.Options, "-Djdk.module.main="+module)
	case Source:
		p.Options = append(p.Options, "-Dsun.java.launcher.mode=source", "--add-modules=ALL-DEFAULT")
		p.Main, p.Arguments = sourceLauncher, append([]string{p.Main}, p.Arguments...)
	}
	p.Options = append(p.Options, "-Dsun.java.command="+strings.Join(append([]string{p.Main}, p.Arguments...), " "))
	return nil
}

func isSourceFile(name string) bool {
	if !strings.HasSuffix(name, ".java") {
		return false
	}
	_, err := os.Stat(name)
	return err == nil
}
