package main

import (
	"context"
	"os"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/cache"
	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/natives"
	"github.com/cortadovm/cortado/internal/unpack"
	"github.com/cortadovm/cortado/internal/vm"
)

// runBundle runs the program that this executable carries, if it carries one.
func runBundle(ctx context.Context, arguments []string) (isBundle bool, err error) {
	bundle, err := unpack.OwnBundle(func() string { return cache.Folder(os.Getenv) })
	if bundle == nil {
		return err != nil, err
	}
	if bundle.IsStatic {
		natives.EnableC(nil)
	}
	// -jar would leave only that jar on the class path.
	ctx = inspect.WithTool(ctx, inspect.Tool{Configure: func(options *vm.Options) {
		options.Properties = append(options.Properties, vm.Property{Key: "java.class.path", Value: bundle.ClassPath})
	}})
	return true, cortado.Run(ctx, cortado.Config{JDK: bundle.JDK, OwnsProcess: true}, "java", append(bundle.Arguments, arguments...)...)
}
