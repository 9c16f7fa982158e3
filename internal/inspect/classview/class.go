// Package classview describes a class as the VM has it: its constant pool, its code, and the
// structure that loading and linking make of it.
package classview

import (
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/report"
)

// Class is all that is shown of a class.
type Class struct {
	Name       report.Text   `json:"name"`
	Kind       string        `json:"kind"`
	Modifiers  []string      `json:"modifiers"`
	Origin     report.Text   `json:"origin"`
	SourceFile report.Text   `json:"sourceFile,omitempty"`
	FileSize   int           `json:"fileSize"`
	Major      uint16        `json:"major"`
	Minor      uint16        `json:"minor"`
	Super      report.Text   `json:"super,omitempty"`
	Interfaces []report.Text `json:"interfaces,omitempty"`
	Pool       Pool          `json:"pool"`
	Fields     []Field       `json:"fields"`
	Methods    []Method      `json:"methods"`
	// Structure is absent if the class cannot be loaded. Error says why, or why it cannot be linked.
	Structure *Structure  `json:"structure,omitempty"`
	Error     report.Text `json:"error,omitempty"`
}

// Field is a declared field.
type Field struct {
	Name       report.Text `json:"name"`
	Descriptor report.Text `json:"descriptor"`
	Type       report.Text `json:"type"`
	Modifiers  []string    `json:"modifiers"`
	// Constant is what a static field starts as.
	Constant classfile.Index `json:"constant,omitempty"`
}

// Method is a declared method.
type Method struct {
	Name       report.Text `json:"name"`
	Descriptor report.Text `json:"descriptor"`
	Signature  report.Text `json:"signature"`
	Modifiers  []string    `json:"modifiers"`
	// Dispatch says how calls find it, once the class is loaded.
	Dispatch string `json:"dispatch,omitempty"`
	Code     *Code  `json:"code,omitempty"`
}

type modifier struct {
	flag classfile.Access
	word string
}

var (
	commonModifiers = [...]modifier{
		{classfile.AccPublic, "public"}, {classfile.AccProtected, "protected"}, {classfile.AccPrivate, "private"},
		{classfile.AccAbstract, "abstract"}, {classfile.AccStatic, "static"}, {classfile.AccFinal, "final"}, {classfile.AccSynthetic, "synthetic"},
	}
	fieldModifiers  = [...]modifier{{classfile.AccTransient, "transient"}, {classfile.AccVolatile, "volatile"}}
	methodModifiers = [...]modifier{{classfile.AccSynchronized, "synchronized"}, {classfile.AccNative, "native"}, {classfile.AccBridge, "bridge"}}
)

func modifiers(access classfile.Access, more ...modifier) []string {
	words := []string{}
	for _, m := range append(commonModifiers[:], more...) {
		if access.Has(m.flag) {
			words = append(words, m.word)
		}
	}
	return words
}

// Describe returns what a class file alone tells. The result shares the file's bytes.
func Describe(file *classfile.File, origin string) (*Class, error) {
	pool := file.Pool
	source, _ := pool.SourceFile(file.Attributes)
	c := &Class{
		Name: javaName(file.Name()), Kind: "class", Modifiers: modifiers(file.Access), Origin: report.Text(origin),
		SourceFile: report.Text(source), FileSize: len(file.Data), Major: file.Major, Minor: file.Minor,
		Super: javaName(file.SuperName()), Pool: describePool(file), Fields: []Field{}, Methods: []Method{},
	}
	if file.Access.Has(classfile.AccInterface) {
		c.Kind, c.Modifiers = "interface", modifiers(file.Access&^classfile.AccAbstract)
	}
	for _, index := range file.Interfaces {
		c.Interfaces = append(c.Interfaces, javaName(pool.ClassName(index)))
	}
	for _, f := range file.Fields {
		descriptor := pool.UTF8(f.Descriptor)
		field := Field{report.Text(pool.UTF8(f.Name)), clip(descriptor), clip(classfile.JavaType(descriptor)), modifiers(f.Access, fieldModifiers[:]...), 0}
		if f.Access.Has(classfile.AccStatic) {
			field.Constant = pool.ConstantValue(f.Attributes)
		}
		c.Fields = append(c.Fields, field)
	}
	costs := newCosts(&c.Pool)
	for _, m := range file.Methods {
		name, descriptor := pool.UTF8(m.Name), pool.UTF8(m.Descriptor)
		method := Method{
			Name: clip(name), Descriptor: clip(descriptor), Signature: clip(classfile.JavaMethod("", name, descriptor)),
			Modifiers: modifiers(m.Access, methodModifiers[:]...),
		}
		if m.Code != 0 {
			method.Code = DescribeCode(pool, classfile.ReadCode(file.Data, m.Code))
			if err := costs.count(method.Code); err != nil {
				return nil, err
			}
		}
		c.Methods = append(c.Methods, method)
	}
	return c, nil
}

func javaName(internal string) report.Text { return clip(classfile.JavaName(internal)) }

// clip shortens text that is derived from Utf8 constants, since any number of places may
// repeat one of 64 KB. The constant itself is always whole.
func clip(s string) report.Text { return clipTo(s, 1000) }

func clipTo(s string, most int) report.Text {
	if len(s) <= most {
		return report.Text(s)
	}
	for most > 0 && !utf8.RuneStart(s[most]) {
		most--
	}
	return report.Text(s[:most] + "…")
}
