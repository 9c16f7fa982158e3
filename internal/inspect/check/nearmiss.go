package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// shortName is a class's name without its package.
func shortName(name string) string { return name[strings.LastIndexAny(name, "/.")+1:] }

// contrast spells two types as briefly as tells them apart.
func contrast(a, b string) (string, string) {
	if a, b = classfile.JavaType(a), classfile.JavaType(b); shortName(a) == shortName(b) {
		return a, b
	}
	return shortName(a), shortName(b)
}

func spellMethod(m *vm.Method) string {
	return classfile.JavaMethod(m.Class().Name(), m.Name(), m.Descriptor())
}

func parameters(descriptor string) string {
	return descriptor[:len(descriptor)-len(classfile.Result(descriptor))]
}

// distance counts the parameters that one descriptor has and the other lacks, and the reverse.
func distance(a, b string) int {
	rest, extra := slices.Collect(classfile.Params(a)), 0
	for parameter := range classfile.Params(b) {
		if i := slices.Index(rest, parameter); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		} else {
			extra++
		}
	}
	return len(rest) + extra
}

// namesakes returns the methods that a class has by a name, the nearest to a descriptor first.
func namesakes(class *vm.Class, wanted member) (found []*vm.Method) {
	for super := range supertypes(class) {
		for i := range super.Methods() {
			if m := &super.Methods()[i]; m.Name() == wanted.name && (super == class || !m.IsConstructor()) {
				found = append(found, m)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *vm.Method) int {
		return distance(a.Descriptor(), wanted.descriptor) - distance(b.Descriptor(), wanted.descriptor)
	})
	return found
}

func methodHint(named *vm.Class, wanted member) string {
	if !wanted.isMethod() {
		return ""
	}
	found := namesakes(named, wanted)
	if i := slices.IndexFunc(found, func(m *vm.Method) bool { return parameters(m.Descriptor()) == parameters(wanted.descriptor) }); i >= 0 {
		now, then := contrast(classfile.Result(found[i].Descriptor()), classfile.Result(wanted.descriptor))
		return fmt.Sprintf("the method now returns %s, the caller was compiled against %s", now, then)
	}
	if len(found) > 0 {
		kind := "method of that name"
		if found[0].IsConstructor() {
			kind = "constructor"
		}
		return fmt.Sprintf("the nearest %s now takes (%s), the caller was compiled against (%s)", kind,
			classfile.JavaParams(found[0].Descriptor()), classfile.JavaParams(wanted.descriptor))
	}
	for i := range named.Methods() {
		if m := &named.Methods()[i]; m.Descriptor() == wanted.descriptor && isAlike(m.Name(), wanted.name) {
			return fmt.Sprintf("it may have been renamed to %s", m.Name())
		}
	}
	return fmt.Sprintf("%s has no method of that name any more", shortName(named.Name()))
}

func fieldHint(named *vm.Class, wanted member) string {
	if wanted.descriptor == "" || wanted.isMethod() {
		return ""
	}
	for super := range supertypes(named) {
		if f := super.FieldNamed(wanted.name); f != nil {
			now, then := contrast(f.Descriptor(), wanted.descriptor)
			return fmt.Sprintf("the field is now of type %s, the caller was compiled against %s", now, then)
		}
	}
	for i := range named.Fields() {
		if f := &named.Fields()[i]; f.Descriptor() == wanted.descriptor && isAlike(f.Name(), wanted.name) {
			return fmt.Sprintf("it may have been renamed to %s", f.Name())
		}
	}
	return fmt.Sprintf("%s has no field of that name any more", shortName(named.Name()))
}

// isAlike reports whether one name is the other but for case, or for a word added at an end.
func isAlike(a, b string) bool {
	if a, b = strings.ToLower(a), strings.ToLower(b); len(a) > len(b) {
		a, b = b, a
	}
	const shortestClue = 4
	return a == b || len(a) >= shortestClue && (strings.HasPrefix(b, a) || strings.HasSuffix(b, a))
}

// changedMemberHint is for a member that exists, but not as the reference expects.
func changedMemberHint(p problem, named *vm.Class) string {
	signature, kind := methodarea.Sign(p.member.name, p.member.descriptor), "field"
	var access classfile.Access
	if m := named.LookupMethod(signature); m != nil {
		kind, access = "method", m.Access
	} else if f := named.LookupField(signature); f != nil {
		access = f.Access
	}
	now := ""
	switch has := func(words string) bool { return strings.Contains(p.message, words) }; {
	case has("static field") && !has("Update to"), has("static method"):
		if now = "static"; !access.Has(classfile.AccStatic) {
			now = "an instance " + kind
		}
	case has("Methodref constant"), has("was expected"):
		if kind, now = "type "+shortName(named.Name()), "a class"; named.IsInterface() {
			now = "an interface"
		}
	case has("Update to"):
		now = "final"
	case !has("tried to access"):
		return ""
	case access.Has(classfile.AccPrivate):
		now = "private"
	case access.Has(classfile.AccProtected):
		now = "protected"
	default:
		now = "package-private"
	}
	return fmt.Sprintf("the %s is now %s, the caller was compiled when it was not", kind, now)
}

func abstractHint(receiver *vm.Class, resolved *vm.Method) string {
	for _, m := range namesakes(receiver, member{resolved.Name(), resolved.Descriptor()}) {
		if !m.IsAbstract() && !m.Class().IsInterface() {
			return fmt.Sprintf("%s has '%s' instead, as an older %s asked for", shortName(receiver.Name()),
				classfile.JavaMethod("", m.Name(), m.Descriptor()), shortName(resolved.Class().Name()))
		}
	}
	return fmt.Sprintf("%s has gained the abstract method %s since its implementation was compiled", shortName(resolved.Class().Name()), resolved.Name())
}
