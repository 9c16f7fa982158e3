package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/native"
)

// area is the natives of one package.
type area struct {
	name      string
	functions []*function
	methods   map[string]method
}

// method is a Java method and the function that serves it, which is nil if it is unsupported.
type method struct {
	native.Declaration
	function *function
}

// function is the signature of a native, with types as they are spelled in Go.
type function struct {
	name        string
	takesThread bool
	parameters  []string
	result      string // empty for void
	fails       bool
}

func parseArea(dir string) (*area, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	a := &area{methods: map[string]method{}}
	positions := token.NewFileSet()
	var problems []error
	for _, path := range paths {
		if filepath.Base(path) == outputName || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		problems = append(problems, a.addFile(positions, file)...)
	}
	if a.name == "" {
		return nil, fmt.Errorf("no Go files in %s", dir)
	}
	return a, errors.Join(problems...)
}

func (a *area) addFile(positions *token.FileSet, file *ast.File) (problems []error) {
	a.name = file.Name.Name
	documented := map[*ast.CommentGroup]*function{}
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Doc != nil && f.Recv == nil {
			documented[f.Doc] = signatureOf(f)
		}
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			directive, ok := strings.CutPrefix(comment.Text, "//java:")
			if !ok {
				continue
			}
			if err := a.addDirective(directive, documented[group]); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", positions.Position(comment.Pos()), err))
			}
		}
	}
	return problems
}

func (a *area) addDirective(directive string, f *function) error {
	verb, rest, _ := strings.Cut(directive, " ")
	name, reason, _ := strings.Cut(strings.TrimSpace(rest), " ")
	if _, seen := a.methods[name]; seen {
		return fmt.Errorf("%s is declared twice", name)
	}
	m := method{Declaration: native.Declaration{Name: name, Static: verb == "static"}}
	switch verb {
	case "unsupported":
		if reason == "" {
			return fmt.Errorf("%s needs a reason", name)
		}
		m.Unsupported = reason
	case "native", "static":
		if f == nil {
			return fmt.Errorf("%s is not above a function", name)
		}
		if err := f.check(m.Declaration); err != nil {
			return err
		}
		m.function = f
		if !slices.Contains(a.functions, f) {
			a.functions = append(a.functions, f)
		}
	default:
		return fmt.Errorf("unknown directive //java:%s", verb)
	}
	a.methods[name] = m
	return nil
}

func (a *area) sortedMethods() []method {
	return slices.SortedFunc(maps.Values(a.methods), func(x, y method) int { return strings.Compare(x.Name, y.Name) })
}

func signatureOf(declaration *ast.FuncDecl) *function {
	f := &function{name: declaration.Name.Name, parameters: typesOf(declaration.Type.Params)}
	if len(f.parameters) > 0 && f.parameters[0] == "*vm.Thread" {
		f.takesThread, f.parameters = true, f.parameters[1:]
	}
	results := typesOf(declaration.Type.Results)
	if last := len(results) - 1; last >= 0 && results[last] == "error" {
		f.fails, results = true, results[:last]
	}
	f.result = strings.Join(results, ", ")
	return f
}

func typesOf(fields *ast.FieldList) (names []string) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		for range max(len(field.Names), 1) {
			names = append(names, types.ExprString(field.Type))
		}
	}
	return names
}

// check compares the function's types with a method's descriptor.
func (f *function) check(d native.Declaration) error {
	parameters, result, ok := goSignature(d.Name)
	if !ok {
		return fmt.Errorf("%q is not of the form class.method(parameters)result", d.Name)
	}
	if !d.Static {
		parameters = slices.Insert(parameters, 0, refType)
	}
	if len(f.parameters) > 0 && !slices.Equal(f.parameters, parameters) {
		return fmt.Errorf("%s takes %v, but %s passes %v", f.name, f.parameters, d.Name, parameters)
	}
	if f.result != result {
		return fmt.Errorf("%s returns [%s], but %s needs [%s]", f.name, f.result, d.Name, result)
	}
	return nil
}

const refType = "heap.Ref"

// goSignature returns the Go types for the descriptor in a method's JVM name.
func goSignature(name string) (parameters []string, result string, ok bool) {
	qualified, descriptor, _ := strings.Cut(name, "(")
	list, returned, closed := strings.Cut(descriptor, ")")
	if !closed || strings.Count(qualified, ".") != 1 || strings.Contains(descriptor, ".") {
		return nil, "", false
	}
	for list != "" {
		var parameter string
		if parameter, list = cutType(list); parameter == "" {
			return nil, "", false
		}
		parameters = append(parameters, parameter)
	}
	if returned == "V" {
		return parameters, "", true
	}
	result, rest := cutType(returned)
	return parameters, result, result != "" && rest == ""
}

var primitiveTypes = map[byte]string{
	'Z': "bool", 'B': "int8", 'C': "uint16", 'S': "int16",
	'I': "int32", 'J': "int64", 'F': "float32", 'D': "float64",
}

// cutType takes one field type off a descriptor. The Go type is empty if it is malformed.
func cutType(descriptor string) (goType, rest string) {
	element := strings.TrimLeft(descriptor, "[")
	if element == "" {
		return "", ""
	}
	if element[0] == 'L' {
		if _, rest, ok := strings.Cut(element, ";"); ok {
			return refType, rest
		}
		return "", ""
	}
	goType = primitiveTypes[element[0]]
	if goType != "" && element != descriptor {
		goType = refType
	}
	return goType, element[1:]
}
