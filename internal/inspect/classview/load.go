package classview

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

// Subject is a class to show: by its name alone, or with a file.
type Subject struct {
	name, origin string
	data         []byte
}

// NewSubject takes the name of a class or of a class file. For a file, it also returns the
// folder where the classes beside it are, or "".
func NewSubject(operand string) (s Subject, root string, err error) {
	if info, err := os.Stat(operand); !strings.HasSuffix(operand, ".class") && (err != nil || info.IsDir()) {
		return Subject{name: strings.ReplaceAll(operand, ".", "/")}, "", nil
	}
	data, err := classpath.ReadFile(operand)
	if err != nil {
		return s, "", err
	}
	file, err := parse(data, operand)
	if err != nil {
		return s, "", err
	}
	absolute, err := filepath.Abs(operand)
	if root, ok := strings.CutSuffix(absolute, "/"+file.Name()+".class"); ok {
		return Subject{file.Name(), operand, data}, root + "/", err
	}
	return Subject{file.Name(), operand, data}, "", err
}

func parse(data []byte, origin string) (*classfile.File, error) {
	file, err := classfile.Parse(data, classfile.Options{Preview: true})
	if err != nil {
		return nil, fmt.Errorf("%s does not hold a class: %w", origin, err)
	}
	return file, nil
}

// Show describes each subject, on the main thread of a VM that has loaded nothing but the JDK.
// It links them, and initialises none.
func Show(t *vm.Thread, path *classpath.Path, subjects []Subject, show func(*Class) error) error {
	files := map[string]Subject{}
	for _, s := range slices.Backward(subjects) {
		if s.data != nil {
			files[s.name] = s
		}
	}
	loader, err := classpath.Install(t, func(name string) (vm.ClassSource, error) {
		if s, ok := files[name]; ok {
			return vm.ClassSource{Data: s.data, Origin: s.origin}, nil
		}
		return path.Source(name)
	})
	for i := 0; i < len(subjects) && err == nil; i++ {
		var c *Class
		if c, err = subjects[i].describe(t, loader, path); err == nil {
			t.Blocking(func() { err = show(c) })
		}
	}
	return err
}

func (s Subject) describe(t *vm.Thread, loader *vm.Loader, path *classpath.Path) (*Class, error) {
	class, failure := t.FindClass(loader, s.name)
	if class != nil && class.IsArray() {
		return nil, fmt.Errorf("%s is an array class, which has no class file", s.name)
	}
	if class != nil {
		failure = t.Link(class)
	}
	// The frames of a failure are the tool's own.
	problem := ""
	if t.Threw(failure, "java/lang/Throwable") {
		problem = t.Summarise(t.Catch())
	}
	if s.data == nil {
		if err := s.find(t.VM(), class, path); err != nil {
			return nil, err
		}
	}
	file, err := parse(s.data, s.origin)
	if err != nil {
		return nil, err
	}
	c, err := Describe(file, s.origin)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.origin, err)
	case class != nil && bytes.Equal(class.File(), s.data):
		c.AddStructure(t, class)
	case problem == "":
		problem = "a module of the JDK, or an earlier file, has this class's name or package"
	}
	c.Error = report.Text(strings.TrimSpace(problem))
	return c, nil
}

// find gets the file of a class that was given by name, and may have failed to load.
func (s *Subject) find(machine *vm.VM, class *vm.Class, path *classpath.Path) error {
	if class != nil && machine.ModuleOfClass(class).IsNamed() {
		s.data, s.origin = bytes.Clone(class.File()), machine.ModuleOfClass(class).Location
		return nil
	}
	source, err := path.Source(s.name)
	if s.data, s.origin = source.Data, source.Origin; s.data != nil || err != nil {
		return err
	}
	if data, module, err := machine.Image().Class(s.name); err == nil && data != nil {
		return fmt.Errorf("%s is in the module %s, which is not loaded by default; add --add-modules %[2]s", classfile.JavaName(s.name), module)
	}
	return errors.New("there is no class or file " + classfile.JavaName(s.name) + " in the JDK or on the class path; a nested class is written Outer$Inner")
}
