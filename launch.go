package cortado

import (
	"context"
	"errors"
	"fmt"

	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/internal/vmoptions"
)

// Run does what one of the JDK's commands would do with the given arguments,
// in a VM of its own. The name is "java", or that of a tool such as "javac" or "jar":
//
//	err := cortado.Run(ctx, cortado.Config{}, "java", "-jar", "app.jar")
//
// The arguments override the configuration. Run waits for the program's
// non-daemon threads and shutdown hooks. What the command would print, such as
// an uncaught exception or a mistake in the arguments, goes to the standard
// streams, and an exit code other than 0 is returned as an [*ExitError].
func Run(ctx context.Context, config Config, name string, args ...string) error {
	command, err := launcher.Parse(name, args, launcher.Environment{LookupEnv: config.lookupEnv, Stderr: config.stderr(), HasClassPath: len(config.ClassPath) > 0 || config.ClassFS != nil})
	if err != nil {
		return config.report(err)
	}
	if command.JDK != "" {
		config.JDK = command.JDK
	}
	if command.OriginalJDK && config.Runtime == nil {
		library, err := jdk.Find(config.JDK)
		if err != nil {
			return err
		}
		config.JDK = library.Original().Home
	}
	machine, err := config.newMachine(command.Options, inspect.ToolOf(ctx))
	if err != nil {
		return config.report(err)
	}
	v := wrap(machine)
	err = v.during(ctx, func() error { return config.report(launch(machine, command, inspect.ToolOf(ctx))) })
	if closeErr := v.Close(); err == nil {
		err = closeErr
	}
	return err
}

func launch(machine *vm.VM, command *launcher.Command, tool inspect.Tool) error {
	code := 0
	switch err := tool.Run(machine, command.Run); {
	case errors.Is(err, vm.ErrThrown), errors.Is(err, launcher.ErrReported):
		code = 1
	case err != nil && !errors.Is(err, vm.ErrHalted):
		return err
	}
	if code = machine.Shutdown(code); code != 0 {
		return &ExitError{Code: code}
	}
	return nil
}

const failedStart = "Error occurred during initialization of VM\n%v\n"

// report prints a failure to start as java does. Other errors pass through.
func (c *Config) report(err error) error {
	option, isOption := errors.AsType[*vmoptions.Error](err)
	boot, isBoot := errors.AsType[*vm.BootError](err)
	switch _, isUsage := errors.AsType[*launcher.UsageError](err); {
	case isUsage:
		_, _ = fmt.Fprintln(c.stderr(), "Error:", err)
	case errors.Is(err, vm.ErrBootLayer): // the class library has printed why
	case isBoot:
		_, _ = fmt.Fprintf(c.stdout(), failedStart, boot.Cause)
	case isOption && option.Conflict:
		if option.Cause != nil {
			_, _ = fmt.Fprintln(c.stderr(), option.Cause)
		}
		_, _ = fmt.Fprintf(c.stdout(), failedStart, err)
	case isOption:
		_, _ = fmt.Fprintf(c.stderr(), "%v\nError: Could not create the Java Virtual Machine.\nError: A fatal exception has occurred. Program will exit.\n", err)
	default:
		return err
	}
	return &ExitError{Code: 1}
}
