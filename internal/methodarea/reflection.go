package methodarea

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// These answer the class library's questions about classes and fields.

// HasFile reports whether c comes from a class file, as arrays and primitive types do not.
func (c *Class) HasFile() bool { return !c.IsArray() && !c.IsPrimitive() }

// Modifiers returns what Class.getModifiers does. Those of a nested class are in its
// InnerClasses attribute.
func (c *Class) Modifiers() classfile.Access {
	const visibility = classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate
	const meaningful = 0x7fff &^ classfile.AccSuper
	switch {
	case c.IsArray():
		return c.Element().Modifiers()&visibility | classfile.AccAbstract | classfile.AccFinal
	case c.IsPrimitive():
		return c.Access
	}
	if entry, ok := c.OwnInnerClassEntry(); ok {
		return entry.Access & meaningful
	}
	return c.Access & meaningful
}

// OwnInnerClassEntry returns what a class's InnerClasses attribute says of the class itself.
func (c *Class) OwnInnerClassEntry() (classfile.InnerClass, bool) {
	if c.HasFile() {
		pool := c.Pool()
		for entry := range pool.InnerClasses(c.Attributes) {
			if entry.Inner != 0 && pool.ClassName(entry.Inner) == c.Name() {
				return entry, true
			}
		}
	}
	return classfile.InnerClass{}, false
}

// LibraryField returns a field that the VM relies on a class of the library to declare or inherit.
func (c *Class) LibraryField(name string) *Field {
	f := c.FieldNamed(name)
	if f == nil {
		panic(fmt.Sprintf("methodarea: the class library's %s has no field %s", c.Name(), name))
	}
	return f
}

// UnsafeOffset is where Unsafe finds a field: from its object or, if it is static, from abi.StaticsAnchor.
func (f *Field) UnsafeOffset() int64 {
	if f.IsStatic() {
		return int64(f.Offset) - abi.StaticsAnchor
	}
	return int64(f.Offset)
}
