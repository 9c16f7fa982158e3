// Command gen writes natives_gen.go for the package in the current directory, from the
// directives that package native describes.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const outputName = "natives_gen.go"

func main() {
	if err := run("."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(dir string) error {
	source, err := generate(dir)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, outputName), source, 0o644)
}

func generate(dir string) ([]byte, error) {
	area, err := parseArea(dir)
	if err != nil {
		return nil, err
	}
	return area.source()
}
