package main

import (
	"fmt"
	"os"
	"slices"
)

// helpStream returns where java prints its help, if the arguments ask for that.
func helpStream(arguments []string) (*os.File, bool) {
	if len(arguments) == 0 {
		return os.Stderr, true
	}
	if arguments[0] == "--help" {
		return os.Stdout, true
	}
	return os.Stderr, slices.Contains([]string{"-help", "-h", "-?"}, arguments[0])
}

// printAdditions follows java's help with what Cortado adds.
func printAdditions(stream *os.File) {
	text := "\nCortado also takes:\n" +
		"    --jdk <folder>  the JDK 25 whose class library to run on\n" +
		"    --cpuprofile <file>, --memprofile <file>\n" +
		"                    write a profile of Java code for go tool pprof\n" +
		"    --histogram     count the objects of each class when the program ends\n" +
		"and, as its first argument (each has --help):\n"
	for _, command := range subcommands {
		text += fmt.Sprintf("    %-15s %s\n", command.name, command.summary)
	}
	_, _ = fmt.Fprint(stream, text)
}
