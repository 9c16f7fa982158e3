package versions

import (
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// ForbiddenChange says, in HotSpot's words and order, what a file would change in a class that
// redefinition cannot. It is empty if the file can be a version of the class.
func ForbiddenChange(c *methodarea.Class, file *classfile.File) string {
	switch {
	case !sameSupertypes(c, file):
		return "change superclass or interfaces"
	case c.Access != file.Access:
		return "change the class modifiers"
	case !slices.Equal(fixedAttributes(c.Pool(), c.Attributes), fixedAttributes(file.Pool, file.Attributes)):
		return "change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute"
	case !slices.EqualFunc(c.Fields(), file.Fields, func(f methodarea.Field, m classfile.Member) bool {
		own := &c.Fields()[f.Index] // a copy cannot find its class
		return own.Access == m.Access && own.Name() == file.Pool.UTF8(m.Name) && own.Descriptor() == file.Pool.UTF8(m.Descriptor)
	}):
		return "change the schema (add/remove fields)"
	}
	for _, declared := range file.Methods {
		switch m := c.DeclaredMethod(methodarea.Sign(file.Pool.UTF8(declared.Name), file.Pool.UTF8(declared.Descriptor))); {
		case m == nil:
			return "add a method"
		case (m.Access^declared.Access)&^classfile.AccNative != 0:
			return "change method modifiers"
		}
	}
	if len(file.Methods) < len(c.Methods()) {
		return "delete a method"
	}
	return ""
}

func sameSupertypes(c *methodarea.Class, file *classfile.File) bool {
	if super := c.Super(); super == nil && file.Super != 0 || super != nil && super.Name() != file.SuperName() {
		return false
	}
	return slices.EqualFunc(slices.Collect(c.Interfaces()), file.Interfaces, func(super *methodarea.Class, named classfile.Index) bool {
		return super.Name() == file.Pool.ClassName(named)
	})
}

// fixedAttributes spells out the attributes that access control and records rest on. Lists of classes are sets.
func fixedAttributes(pool classfile.Pool, attributes classfile.Attributes) (words []string) {
	addClasses := func(title string, list classfile.IndexList) {
		start := len(words)
		for index := range list.All() {
			words = append(words, title+pool.ClassName(index))
		}
		slices.Sort(words[start:])
	}
	if host := pool.NestHost(attributes); host != 0 {
		words = append(words, "host "+pool.ClassName(host))
	}
	addClasses("member ", pool.NestMembers(attributes))
	permitted, _ := pool.PermittedSubclasses(attributes)
	addClasses("permits ", permitted)
	components, isRecord := pool.Record(attributes)
	if isRecord {
		words = append(words, "record")
	}
	for _, component := range components {
		words = append(words, pool.UTF8(component.Name), pool.UTF8(component.Descriptor))
	}
	return words
}
