package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/launcher/javahome"
)

const homeUsage = `Usage: cortado home [--jdk <folder>] <new folder>

Makes a folder that serves as JAVA_HOME. Its bin/java, javac, jar and other tools
run on Cortado, and so do the JVMs that they start. Run it again on the same
folder after upgrading Cortado.

    cortado home ~/cortado-home
    JAVA_HOME=~/cortado-home mvn package
`

func makeHome(_ context.Context, config cortado.Config, arguments []string) error {
	flags := flag.NewFlagSet("home", flag.ContinueOnError)
	flags.StringVar(&config.JDK, "jdk", config.JDK, "")
	operands, err := parseFlags(flags, homeUsage, arguments)
	if err != nil {
		return err
	} else if len(operands) != 1 {
		return misuse("home", errors.New("name one folder"))
	}
	library, err := jdk.Find(config.JDK)
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	folder, err := filepath.Abs(operands[0])
	if err != nil {
		return err
	}
	if err := javahome.Make(folder, library, executable); err != nil {
		return err
	}
	fmt.Printf("Made %s on the class library of %s. Set JAVA_HOME to it.\n", folder, library.Original().Home)
	return nil
}
