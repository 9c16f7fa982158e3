// Package callsite recognises the dynamic call sites that javac makes: lambdas, pattern switches,
// concatenations and the methods of records. It only reads class structures. A site that may be
// wrong is not recognised, so that its error is the class library's to report.
package callsite

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/adapter"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Site is an InvokeDynamic constant.
type Site struct {
	From             *methodarea.Class
	Index            classfile.Index
	Name, Descriptor string
	Bootstrap        classfile.Bootstrap
}

// At returns the site at an index of a class's pool.
func At(from *methodarea.Class, index classfile.Index) *Site {
	number, name, descriptor := from.Pool().Dynamic(index)
	return &Site{from, index, name, descriptor, from.Pool().Bootstrap(from.Attributes, number)}
}

// Kind tells the bootstrap methods of the Java language apart.
type Kind int

// The kinds of site.
const (
	Other Kind = iota
	Lambda
	TypeSwitch
	Concatenation
	RecordMethod
)

// Kind returns what the site's bootstrap method is for.
func (s *Site) Kind() Kind {
	pool := s.From.Pool()
	kind, member := pool.MethodHandle(s.Bootstrap.Method)
	if kind != classfile.RefInvokeStatic || pool.Tag(member) != classfile.TagMethodref {
		return Other
	}
	const (
		named      = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
		methodType = "Ljava/lang/invoke/MethodType;"
		handle     = "Ljava/lang/invoke/MethodHandle;"
		rest       = "[Ljava/lang/Object;"
		site       = ")Ljava/lang/invoke/CallSite;"
	)
	class, name, descriptor := pool.MemberRef(member)
	switch pool.ClassName(class) + "." + name + descriptor {
	case "java/lang/invoke/LambdaMetafactory.metafactory" + named + methodType + methodType + handle + methodType + site,
		"java/lang/invoke/LambdaMetafactory.altMetafactory" + named + methodType + rest + site:
		return Lambda
	case "java/lang/runtime/SwitchBootstraps.typeSwitch" + named + methodType + rest + site:
		return TypeSwitch
	case "java/lang/invoke/StringConcatFactory.makeConcatWithConstants" + named + methodType + "Ljava/lang/String;" + rest + site:
		return Concatenation
	case "java/lang/runtime/ObjectMethods.bootstrap" + named +
		"Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[" + handle + ")Ljava/lang/Object;":
		return RecordMethod
	}
	return Other
}

// HasOperand reports whether one of the bootstrap method's arguments is a constant of some kind.
func (s *Site) HasOperand(tag classfile.Tag) bool {
	for index := range s.Bootstrap.Args.All() {
		if s.From.Pool().Tag(index) == tag {
			return true
		}
	}
	return false
}

// AsConcatenation returns the shape of a Concatenation's values, and the texts around them.
func (s *Site) AsConcatenation() (shape string, pieces []string, ok bool) {
	var texts []string
	for index := range s.Bootstrap.Args.All() {
		if s.From.Pool().Tag(index) != classfile.TagString {
			return "", nil, false
		}
		texts = append(texts, s.From.Pool().StringValue(index))
	}
	if len(texts) == 0 || classfile.Result(s.Descriptor) != "Ljava/lang/String;" || classfile.ParamSlots(s.Descriptor) > adapter.MostConcatSlots {
		return "", nil, false
	}
	types := slices.Collect(classfile.Params(s.Descriptor))
	pieces, ok = adapter.SplitRecipe(texts[0], len(types), texts[1:])
	return adapter.ConcatShape(types), pieces, ok
}

// AsRecord returns the fields that a RecordMethod works on, and the names that it shows. They must
// be its own class's, and the method equals, hashCode or toString, with the usual types.
func (s *Site) AsRecord() (r adapter.Record, names []string, ok bool) {
	pool, operands, slots := s.From.Pool(), s.Bootstrap.Args, 0
	if operands.Len() < 2 || operands.At(0) != s.From.This || pool.Tag(operands.At(1)) != classfile.TagString ||
		s.From.IsHidden() || !s.isObjectMethod() {
		return r, nil, false
	}
	r.Class = s.From.Name()
	for i := 2; i < operands.Len(); i++ {
		if pool.Tag(operands.At(i)) != classfile.TagMethodHandle {
			return r, nil, false
		}
		kind, member := pool.MethodHandle(operands.At(i))
		class, name, descriptor := pool.MemberRef(member)
		f := s.From.DeclaredField(methodarea.Sign(name, descriptor))
		if kind != classfile.RefGetField || class != s.From.This || f == nil || f.IsStatic() {
			return r, nil, false
		}
		r.Components, slots = append(r.Components, adapter.Component{Name: name, Descriptor: descriptor}), slots+f.Kind.Slots()
	}
	list := pool.StringValue(operands.At(1))
	if list != "" {
		names = strings.Split(list, ";")
	}
	// The library would take a control character for part of a recipe.
	plain := !strings.ContainsAny(list+r.Class, "\x01\x02")
	return r, names, plain && len(names) == len(r.Components) && !slices.Contains(names, "") && slots <= adapter.MostConcatSlots
}

func (s *Site) isObjectMethod() bool {
	rest, takesThis := strings.CutPrefix(s.Descriptor, "(L"+s.From.Name()+";")
	switch s.Name + "(" + rest {
	case "equals(Ljava/lang/Object;)Z", "hashCode()I", "toString()Ljava/lang/String;":
		return takesThis
	}
	return false
}
