package main

import (
	"cmp"
	"context"
	"flag"
	"os"
	"path/filepath"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/inspect"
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
