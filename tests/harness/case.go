// Package harness runs the Java programs in tests/cases on Cortado and on
// HotSpot. The tests and the benchmark tool share it. docs/testing.md describes
// how a case is laid out.
package harness

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/jdk"
)

// Case is a program to run: a folder, or a single Java file.
type Case struct {
	Name string
	path string

	jdk   jdk.JDK // the rest is set by Prepare
	build string
}

// Load returns the case at path, or all cases in the folder at path.
func Load(path string) ([]*Case, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if isCase(path) {
		return []*Case{newCase(path)}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var cases []*Case
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if !isCase(child) {
			return nil, fmt.Errorf("%s is not a case: expected a Java file, or a folder with Main.java or cmd", child)
		}
		cases = append(cases, newCase(child))
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s holds no cases", path)
	}
	return cases, nil
}

func newCase(path string) *Case {
	return &Case{Name: strings.TrimSuffix(filepath.Base(path), ".java"), path: path}
}

func isCase(path string) bool {
	return strings.HasSuffix(path, ".java") || exists(filepath.Join(path, "cmd")) || exists(filepath.Join(path, "Main.java"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (c *Case) isSingleFile() bool { return strings.HasSuffix(c.path, ".java") }

// read returns one of a folder's optional files, or "".
func (c *Case) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(c.path, name))
	return string(text)
}

// directive returns the rest of a line such as "// java: -Xmx16m" in the case's main file.
func (c *Case) directive(name string) string {
	source := c.read("Main.java")
	if c.isSingleFile() {
		source = c.read("")
	}
	for line := range strings.Lines(source) {
		if value, ok := strings.CutPrefix(line, "// "+name+":"); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (c *Case) prepareScript() string {
	if script := c.read("prepare"); script != "" {
		return script
	}
	if sources, _ := filepath.Glob(filepath.Join(c.path, "*.java")); len(sources) == 0 && !c.isSingleFile() {
		return ""
	}
	return `"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -nowarn -encoding UTF-8 -d "$BUILD" ` + c.directive("javac") + " *.java"
}

func (c *Case) runScript() string {
	if script := c.read("cmd"); script != "" {
		return script
	}
	main := "Main"
	if c.isSingleFile() {
		main = c.Name
	}
	return "$JAVA " + c.directive("java") + ` -cp "$BUILD" ` + main
}

// copyTo makes a writable copy of the case's files in a new folder.
// Links, by which cases share files, become copies.
func (c *Case) copyTo(folder string) error {
	if c.isSingleFile() {
		return errors.Join(os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, c.Name+".java"), []byte(c.read("")), 0o644))
	}
	if output, err := exec.Command("cp", "--recursive", "--dereference", c.path, folder).CombinedOutput(); err != nil {
		return fmt.Errorf("copy %s: %w\n%s", c.Name, err, output)
	}
	return nil
}

// Prepare builds the case with the JDK's own tools. Builds are kept in the
// user's cache folder, under a digest of what went into them.
func (c *Case) Prepare(ctx context.Context, library jdk.JDK) error {
	c.jdk = library.Original()
	if packages := strings.Fields(c.read("packages")); len(packages) > 0 {
		if exec.CommandContext(ctx, "dpkg", slices.Concat([]string{"--status"}, packages)...).Run() != nil {
			return fmt.Errorf("%s needs the Debian packages %s; `make packages` installs those of a set", c.Name, strings.Join(packages, ", "))
		}
	}
	store, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	digest, err := c.digest()
	if err != nil {
		return err
	}
	store = filepath.Join(store, "cortado-tests")
	if c.build = filepath.Join(store, c.Name+"-"+digest); exists(c.build) {
		return nil
	}
	if err := os.MkdirAll(store, 0o755); err != nil {
		return err
	}
	unfinished, err := os.MkdirTemp(store, "unfinished-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(unfinished) }()
	result, err := c.execute(ctx, c.prepareScript(), "BUILD="+unfinished)
	if err != nil {
		return err
	}
	if result.Code != 0 {
		return fmt.Errorf("%s could not be prepared:\n%s%s", c.Name, result.Stdout, result.Stderr)
	}
	if err := os.Rename(unfinished, c.build); err != nil && !exists(c.build) { // another process may have been faster
		return err
	}
	return nil
}

func (c *Case) digest() (string, error) {
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, c.jdk.Home, c.jdk.Version, c.prepareScript())
	err := filepath.WalkDir(c.path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := os.ReadFile(path)
		_, _ = fmt.Fprintf(digest, "%s %q\n", strings.TrimPrefix(path, c.path), contents)
		return err
	})
	return fmt.Sprintf("%.8x", digest.Sum(nil)), err
}
