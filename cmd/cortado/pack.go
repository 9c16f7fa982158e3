package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/pack"
	"github.com/cortadovm/cortado/internal/vmoptions"
)

const packFlags = `
    -o <file>               the file to write
    --add-modules <list>    JDK modules that the program uses without naming them, or ALL-SYSTEM
    --omit-modules <list>   JDK modules to leave out, with those that require them
    --libc yes|no           whether native libraries can be loaded, which needs glibc;
                            by default, only if the program seems to load any
    --jdk <folder>          the JDK 25 to take them from
`

const runtimeUsage = `Usage: cortado runtime -o <zip> [flags] [<jar or folder>...]

Writes the JDK modules and data files that a class path needs, for a Go program to
embed as Config.Runtime.
` + packFlags + `
    cortado runtime -o jre.zip app.jar
`

const bundleUsage = `Usage: cortado bundle -o <executable> [flags] [JVM options] -jar <jar> [arguments]
       cortado bundle -o <executable> [flags] [JVM options] -cp <path> <class> [arguments]
       cortado bundle -o <executable> [flags] [JVM options] -p <path> -m <module> [arguments]

Writes one executable that runs the program with no Java installed. Its own arguments
follow those given here. Put -- before any that look like these flags:
` + packFlags + `
    cortado bundle -o app -Xmx1g -jar app.jar
`

// readPackFlags takes the flags from anywhere before a --, and returns the other arguments.
func readPackFlags(config cortado.Config, usage string, arguments []string) (r pack.Request, rest []string, err error) {
	misuse := func(format string, args ...any) error {
		fmt.Fprintf(os.Stderr, "Error: %s\n\n%s", fmt.Sprintf(format, args...), usage)
		return &cortado.ExitError{Code: 2}
	}
	for i := 0; i < len(arguments); i++ {
		name, value, hasValue := strings.Cut(arguments[i], "=")
		if name == "--" {
			rest = append(rest, arguments[i+1:]...)
			break
		} else if name == "--help" || name == "-h" || name == "-help" {
			fmt.Print(usage)
			return r, nil, &cortado.ExitError{Code: 0}
		} else if !slices.Contains([]string{"-o", "--add-modules", "--omit-modules", "--libc", "--jdk"}, name) {
			rest = append(rest, arguments[i])
			continue
		}
		if !hasValue && i+1 < len(arguments) {
			i, value = i+1, arguments[i+1]
		}
		switch {
		case value == "":
			return r, nil, misuse("%s needs a value", name)
		case name == "-o" && r.Output != "":
			return r, nil, misuse("-o is given twice")
		case name == "-o":
			r.Output = value
		case name == "--add-modules":
			r.Add = append(r.Add, strings.Split(value, ",")...)
		case name == "--omit-modules":
			r.Omit = append(r.Omit, strings.Split(value, ",")...)
		case name == "--libc" && value == "yes":
			r.C = pack.WithC
		case name == "--libc" && value == "no":
			r.C = pack.WithoutC
		case name == "--libc":
			return r, nil, misuse("--libc takes yes or no")
		default:
			config.JDK = value
		}
	}
	if r.Output == "" {
		return r, nil, misuse("name the file to write with -o")
	}
	library, err := jdk.Find(config.JDK)
	r.JDK = library.Original()
	return r, rest, err
}

func makeRuntime(_ context.Context, config cortado.Config, arguments []string) error {
	r, operands, err := readPackFlags(config, runtimeUsage, arguments)
	if err != nil {
		return err
	}
	var classPath []string
	for _, operand := range operands {
		if strings.HasPrefix(operand, "-") {
			fmt.Fprintf(os.Stderr, "Error: unknown flag %q\n\n%s", operand, runtimeUsage)
			return &cortado.ExitError{Code: 2}
		}
		classPath = append(classPath, filepath.SplitList(launcher.ExpandClassPath(operand))...)
	}
	return withProgress(r, func(r pack.Request) (pack.Result, error) { return pack.Runtime(r, classPath) })
}

func makeBundle(_ context.Context, config cortado.Config, arguments []string) error {
	r, rest, err := readPackFlags(config, bundleUsage, arguments)
	if err != nil {
		return err
	}
	// Modules that are not resolved by default must also be named to the VM.
	r.Add = slices.DeleteFunc(r.Add, func(module string) bool {
		isOwn := module == "ALL-MODULE-PATH" || slices.ContainsFunc(rest, isModulePath) && !strings.HasPrefix(module, "java.") && !strings.HasPrefix(module, "jdk.")
		if isOwn || strings.HasPrefix(module, "jdk.incubator.") {
			rest = slices.Insert(rest, 0, "--add-modules="+module)
		}
		return isOwn
	})
	// Nothing is taken from the environment, and the working directory only if it is named.
	command, err := launcher.Parse("java", rest, launcher.Environment{
		LookupEnv: func(string) (string, bool) { return "", false }, Stderr: os.Stderr, HasClassPath: true,
	})
	if err == nil {
		_, err = vmoptions.Parse(command.Options)
	}
	if err != nil {
		return err
	}
	return withProgress(r, func(r pack.Request) (pack.Result, error) { return pack.Bundle(r, command) })
}

func isModulePath(argument string) bool {
	return argument == "-p" || strings.HasPrefix(argument, "--module-path")
}

// withProgress shows one line that changes on a terminal, and elsewhere a line for each step.
func withProgress(r pack.Request, write func(pack.Request) (pack.Result, error)) error {
	const eraseLine = "\r\x1b[K"
	_, notTerminal := unix.IoctlGetTermios(unix.Stderr, unix.TCGETS)
	lastStep, lastPercent := "", 0
	r.Progress = func(step string, percent int) {
		if notTerminal == nil && (step != lastStep || percent != lastPercent) {
			fmt.Fprintf(os.Stderr, "%s%s: %d%%", eraseLine, step, percent)
		} else if step != lastStep {
			fmt.Fprintln(os.Stderr, step)
		}
		lastStep, lastPercent = step, percent
	}
	result, err := write(r)
	if notTerminal == nil {
		fmt.Fprint(os.Stderr, eraseLine)
	}
	if err != nil {
		return err
	}
	info, err := os.Stat(r.Output)
	if err == nil {
		fmt.Printf("Wrote %s, %.1f MB, with %s\n", r.Output, float64(info.Size())/(1<<20), strings.Join(result.Modules, ", "))
	}
	if result.CannotDraw {
		fmt.Println("If the program draws or reads images, it also needs --libc=yes.")
	}
	if result.WhyLibc != "" {
		fmt.Printf("It needs glibc: %s.\n", result.WhyLibc)
	}
	return err
}
