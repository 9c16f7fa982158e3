package interop

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

type classKey string

// class finds a type on the class path by its name in source or its binary name.
func (s *session) class(name string) (*vm.Class, error) {
	return remember(s.env, classKey(name), func() (*vm.Class, error) {
		if component, ok := strings.CutSuffix(name, "[]"); ok {
			c, err := s.class(component)
			if err != nil {
				return nil, err
			}
			return s.t.ArrayOf(c)
		}
		for _, kind := range []classfile.Kind("ZBCSIJFD") {
			if name == kind.String() {
				return s.env.vm.PrimitiveClass(kind), nil
			}
		}
		if name == "" || strings.ContainsAny(name, "/[;") {
			return nil, fmt.Errorf("%q is not a class name such as java.util.Map", name)
		}
		return s.load(strings.ReplaceAll(name, ".", "/"))
	})
}

// load takes the last parts of a name for nested classes if there is no such package.
func (s *session) load(name string) (*vm.Class, error) {
	t, loader := s.t, s.env.systemLoader.Load()
	c, err := t.FindClass(loader, name)
	if c != nil || err != nil && !t.Threw(err, vm.ClassNotFoundException) {
		return c, err
	}
	notFound := t.Hold(t.Catch())
	for nested := name; strings.Contains(nested, "/"); {
		last := strings.LastIndexByte(nested, '/')
		nested = nested[:last] + "$" + nested[last+1:]
		if c, err = t.FindClass(loader, nested); c != nil || err != nil && !t.Threw(err, vm.ClassNotFoundException) {
			return c, err
		}
		t.Catch()
	}
	if notFound.Ref() == 0 {
		return nil, t.Throw(vm.ClassNotFoundException, classfile.JavaName(name))
	}
	return nil, t.ThrowObject(notFound.Ref())
}

// split resolves the class of a name such as java.lang.Math.max(int, int).
func (s *session) split(name string) (c *vm.Class, member string, err error) {
	qualified, _, _ := strings.Cut(name, "(")
	dot := strings.LastIndexByte(qualified, '.')
	if dot < 0 {
		return nil, "", fmt.Errorf("%q is not a class and a member, such as java.lang.Math.max", name)
	}
	c, err = s.class(name[:dot])
	return c, name[dot+1:], err
}

// selector names the overloads of a method, or one of them.
type selector struct {
	name string
	// overload is empty, or "(int, String)" as in source, or a descriptor.
	overload string
}

const constructorName = "<init>"

func parseSelector(text string) selector {
	at := strings.IndexByte(text, '(')
	if at < 0 {
		at = len(text)
	}
	return selector{strings.TrimSpace(text[:at]), strings.TrimSpace(text[at:])}
}

func (sel selector) matches(m *vm.Method) bool {
	if m.Name() != sel.name {
		return false
	}
	list, inSource := strings.CutSuffix(sel.overload, ")")
	if !inSource {
		return sel.overload == "" || sel.overload == m.Descriptor()
	}
	asSource := strings.NewReplacer("...", "[]", "$", ".", " ", "")
	split := func(list string) []string { return strings.Split(asSource.Replace(list), ",") }
	return slices.EqualFunc(split(classfile.JavaParams(m.Descriptor())), split(list[1:]), func(declared, given string) bool {
		return declared == given || strings.HasSuffix(declared, "."+given)
	})
}

// eachVisible yields the types whose members Go may use on a class, nearest first, and
// whether it may use only their public ones. Go is like code in the package of any class
// on the class path, and like any class-path code to a module.
func (s *session) eachVisible(c *vm.Class, yield func(declarer *vm.Class, onlyPublic bool)) {
	visit := func(declarer *vm.Class, inherited bool) bool {
		inModule := s.env.vm.ModuleOfClass(declarer).IsNamed()
		visible := inherited || !inModule || s.env.vm.IsExported(declarer)
		if visible {
			yield(declarer, inModule)
		}
		return visible
	}
	for declarer, inherited := c, false; declarer != nil; declarer = declarer.Super() {
		inherited = visit(declarer, inherited)
	}
	for declarer := range c.AllInterfaces() {
		visit(declarer, false)
	}
}

func isAllowed(access classfile.Access, onlyPublic bool) bool {
	return access.Has(classfile.AccPublic) || !onlyPublic && !access.Has(classfile.AccPrivate)
}

// methodsOf returns the methods and constructors that Go may call, without overridden ones.
func (s *session) methodsOf(c *vm.Class) (methods []*vm.Method) {
	seen := map[string]bool{}
	s.eachVisible(c, func(declarer *vm.Class, onlyPublic bool) {
		for i := range declarer.Methods() {
			m := &declarer.Methods()[i]
			isInherited := !m.IsConstructor() && (!m.IsStatic() || !declarer.IsInterface())
			if !isAllowed(m.Access, onlyPublic) || m.Access.Has(classfile.AccSynthetic) || m.Name() == "<clinit>" ||
				m.Traits.Has(methodarea.SignaturePolymorphic) || declarer != c && !isInherited {
				continue
			}
			if key := m.Name() + strings.TrimSuffix(m.Descriptor(), classfile.Result(m.Descriptor())); !seen[key] {
				seen[key], methods = true, append(methods, m)
			}
		}
	})
	return methods
}

// typesOf loads the types of a method's parameters, after that of its receiver if asked, and of its result.
func (s *session) typesOf(m *vm.Method, withReceiver bool) (params []*vm.Class, result *vm.Class, err error) {
	loader := s.env.vm.DefiningLoader(m.Class())
	if withReceiver {
		params = append(params, m.Class())
	}
	for descriptor := range classfile.Params(m.Descriptor()) {
		c, err := s.t.LoadType(loader, descriptor)
		if err != nil {
			return nil, nil, err
		}
		params = append(params, c)
	}
	result, err = s.t.LoadType(loader, classfile.Result(m.Descriptor()))
	return params, result, err
}

// methodName spells a method as a selector may name it.
func methodName(m *vm.Method) string {
	name, params := typeName(m.Class()), classfile.JavaParams(m.Descriptor())
	if !m.IsConstructor() {
		name += "." + m.Name()
	}
	if m.Access.Has(classfile.AccVarargs) {
		params = strings.TrimSuffix(params, "[]") + "..."
	}
	return name + "(" + params + ")"
}

const nameOne = "; name one by its parameter types"

func listMethods(methods []*vm.Method) string {
	var lines []string
	for _, m := range methods {
		lines = append(lines, "\n\t"+methodName(m))
	}
	if slices.Sort(lines); lines == nil {
		return ""
	}
	return "; the candidates are:" + strings.Join(lines, "")
}

// noSuchMember lists the names that there are.
func noSuchMember(c *vm.Class, what, name string, names []string) error {
	text := fmt.Sprintf("%s has no accessible %s %s", typeName(c), what, name)
	if slices.Sort(names); len(names) > 0 {
		text += "; it has " + strings.Join(slices.Compact(names), ", ")
	}
	return errors.New(text)
}
