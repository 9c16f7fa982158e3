package verify_test

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/verify"
)

// loader is a class loader over the JDK's image and some classes of its own.
type loader struct {
	image   *jimage.Image
	own     map[string][]byte
	ids     map[string]verify.ClassID
	classes []loadedClass // by ID
	self    verify.ClassID
	asked   []string // what the verifier has loaded
}

type loadedClass struct {
	*cf.File
	super verify.ClassID
}

func newLoader(t testing.TB) *loader {
	return (&loader{image: jdktest.Image(t), own: map[string][]byte{}}).fresh()
}

// addClasses makes the classes in a folder loadable.
func (l *loader) addClasses(t testing.TB, dir string) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.class"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		l.own[strings.TrimSuffix(filepath.Base(path), ".class")] = readFile(t, path)
	}
}

// fresh returns a loader that finds the same classes, and has loaded none.
func (l *loader) fresh() *loader {
	return &loader{image: l.image, own: l.own, ids: map[string]verify.ClassID{}, classes: make([]loadedClass, 1)}
}

// verify defines a class, in place of any other of its name, and verifies it.
func (l *loader) verify(file *cf.File) error {
	l.self, l.asked = l.ids[file.Name()], l.asked[:0]
	if l.self == 0 || !bytes.Equal(l.classes[l.self].Data, file.Data) {
		var err error
		if l.self, err = l.define(file); err != nil {
			return err
		}
	}
	return verify.Class(file, l)
}

func (l *loader) find(name string) (verify.ClassID, error) {
	if id, ok := l.ids[name]; ok {
		return id, nil
	}
	data, ok := l.own[name]
	if !ok {
		var err error
		if data, _, err = l.image.Class(name); err != nil {
			return 0, &cf.Error{Class: cf.NoClassDefFoundError, Message: name}
		}
	}
	file, err := cf.Parse(data, cf.Options{Name: name, Trusted: true})
	if err != nil {
		return 0, err
	}
	return l.define(file)
}

func (l *loader) define(file *cf.File) (id verify.ClassID, err error) {
	for _, i := range file.Interfaces {
		if _, err := l.find(file.Pool.ClassName(i)); err != nil {
			return 0, err
		}
	}
	class := loadedClass{File: file}
	if file.Super != 0 {
		if class.super, err = l.find(file.SuperName()); err != nil {
			return 0, err
		}
	}
	id = verify.ClassID(len(l.classes))
	l.ids[file.Name()], l.classes = id, append(l.classes, class)
	return id, nil
}

func (l *loader) Load(name string) (verify.ClassID, error) {
	l.asked = append(l.asked, name)
	return l.find(name)
}

func (l *loader) Self() verify.ClassID                  { return l.self }
func (l *loader) Name(c verify.ClassID) string          { return l.classes[c].Name() }
func (l *loader) Super(c verify.ClassID) verify.ClassID { return l.classes[c].super }
func (l *loader) IsInterface(c verify.ClassID) bool {
	return l.classes[c].Access.Has(cf.AccInterface)
}

func (l *loader) Declared(c verify.ClassID, name, descriptor string) (cf.Access, bool) {
	class := l.classes[c]
	members := class.Fields
	if descriptor[0] == '(' {
		members = class.Methods
	}
	for _, m := range members {
		if class.Pool.UTF8(m.Name) == name && class.Pool.UTF8(m.Descriptor) == descriptor {
			return m.Access, true
		}
	}
	return 0, false
}

func (l *loader) SamePackage(c verify.ClassID) bool {
	return path.Dir(l.Name(c)) == path.Dir(l.Name(l.self))
}

// imageClasses parses the classes of one module of the image, or of all if module is "".
func (l *loader) imageClasses(t testing.TB, module string) []*cf.File {
	var files []*cf.File
	for r := range l.image.Resources() {
		if !r.IsClass() || r.Name() == "module-info.class" || module != "" && r.Module() != module {
			continue
		}
		data, err := l.image.Read(r)
		if err != nil {
			t.Fatal(err)
		}
		file, err := cf.Parse(data, cf.Options{Preview: true})
		if err != nil {
			t.Fatalf("%s: %v", r.Name(), err)
		}
		files = append(files, file)
	}
	if len(files) < 1000 {
		t.Fatalf("found only %d classes in the image", len(files))
	}
	return files
}

func methodsOf(file *cf.File) []verify.Method {
	var methods []verify.Method
	for _, m := range file.Methods {
		if m.Code != 0 {
			methods = append(methods, verify.Method{
				Pool:       file.Pool,
				Code:       cf.ReadCode(file.Data, m.Code),
				Descriptor: file.Pool.UTF8(m.Descriptor),
				Static:     m.Access.Has(cf.AccStatic),
			})
		}
	}
	return methods
}
