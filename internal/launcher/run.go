package launcher

import (
	"errors"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/signals"
	"github.com/cortadovm/cortado/internal/vm"
)

// The class library has the launcher's texts and checks.
const (
	helper       = "sun/launcher/LauncherHelper"
	versionProps = "java/lang/VersionProps"
)

// ErrReported is a failure that has been explained to the user.
var ErrReported = errors.New("the command failed")

// Run carries out the command on the main thread of a VM that was made with
// its Options. An exception from the program is left pending.
func (c *Command) Run(t *vm.Thread) error {
	if c.ShowSettings != "" && c.Query != FullVersion {
		if err := c.showSettings(t); err != nil {
			return err
		}
	}
	if c.ShowVersion && (c.Query == NoQuery || c.Query == Usage || c.Query == Help || c.Query == ExtraHelp) {
		if err := c.answer(t, Version); err != nil {
			return err
		}
	}
	if c.Query == NoQuery {
		return c.runProgram(t)
	}
	if err := c.answer(t, c.Query); err != nil || !c.Failed {
		return err
	}
	return ErrReported
}

func callHelper(t *vm.Thread, name, descriptor string, arguments ...vm.Value) error {
	_, err := t.CallStatic(helper, name, descriptor, arguments...)
	return err
}

func (c *Command) answer(t *vm.Thread, query Query) error {
	toStderr := vm.Bool(!c.ToStdout)
	switch query {
	case Usage:
		return callHelper(t, "printConciseUsageMessage", "(Z)V", toStderr)
	case Help:
		if err := callHelper(t, "initHelpMessage", "(Ljava/lang/String;)V", vm.Object(0)); err != nil {
			return err
		}
		return callHelper(t, "printHelpMessage", "(Z)V", toStderr)
	case ExtraHelp:
		return callHelper(t, "printXUsageMessage", "(Z)V", toStderr)
	case Version:
		_, err := t.CallStatic(versionProps, "print", "(Z)V", toStderr)
		return err
	case FullVersion:
		return c.printFullVersion(t)
	case ListModules:
		return callHelper(t, "listModules", "()V")
	case ResolvedModules:
		return callHelper(t, "showResolvedModules", "()V")
	case DescribeModule:
		name, err := platformString(t, c.Described)
		if err != nil {
			return err
		}
		return callHelper(t, "describeModule", "(Ljava/lang/String;)V", vm.Object(name))
	}
	return nil // modules are validated as the VM boots
}

func (c *Command) printFullVersion(t *vm.Thread) error {
	class, err := t.InitialisedBootClass(versionProps)
	if err != nil {
		return err
	}
	name := t.GoString(vm.GetStatic[heap.Ref](t, class, "launcher_name"))
	version := t.GoString(vm.GetStatic[heap.Ref](t, class, "java_runtime_version"))
	if c.ToStdout {
		t.VM().Printf(1, "%s %s\n", name, version)
	} else {
		t.VM().Printf(2, "%s full version \"%s\"\n", name, version)
	}
	return nil
}

func (c *Command) showSettings(t *vm.Thread) error {
	option, err := platformString(t, c.ShowSettings)
	if err != nil {
		return err
	}
	// Zero stands for a size that the command line left to the VM.
	given := func(prefix string, size uint64) vm.Value {
		for _, option := range c.Options {
			if strings.HasPrefix(option, prefix) {
				return vm.Long(int64(size))
			}
		}
		return vm.Long(0)
	}
	options := t.VM().Options()
	return callHelper(t, "showSettings", "(ZLjava/lang/String;JJJ)V", vm.Bool(true), vm.Object(option),
		given("-Xms", options.Heap.Initial), given("-Xmx", options.Heap.Max), given("-Xss", options.StackSize))
}

func (c *Command) runProgram(t *vm.Thread) error {
	name, err := platformString(t, c.Main)
	if err != nil {
		return err
	}
	// This explains what is wrong with the main class and exits, if anything is.
	mirror, err := t.CallStatic(helper, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", vm.Bool(true), vm.Int(int32(c.Mode)), vm.Object(name))
	if err != nil || c.DryRun {
		return err
	}
	main := mainMethod{class: t.MirroredClass(mirror.Ref())}
	checked, err := t.InitialisedBootClass(helper)
	if err != nil {
		return err
	}
	main.isStatic, main.takesArguments = vm.GetStatic[bool](t, checked, "isStaticMain"), !vm.GetStatic[bool](t, checked, "noArgMain")
	signals.Await(t)
	return main.invoke(t, c.Arguments, platformString)
}

// platformString decodes an argument of the process by the locale's character set.
func platformString(t *vm.Thread, text string) (heap.Ref, error) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 }) {
		return t.NewString(text)
	}
	bytes, err := t.NewBytes([]byte(text))
	if err != nil {
		return 0, err
	}
	decoded, err := t.CallStatic(helper, "makePlatformString", "(Z[B)Ljava/lang/String;", vm.Bool(true), vm.Object(bytes))
	return decoded.Ref(), err
}
