package baseline

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// A class's own members, named through this_class, need no linking when none of its checks
// could fail. Their link cells then stay empty, however often the instruction runs.
//
// A running static method shows that its class is initialised, or being initialised by this
// thread. An instance method does not: the object may have escaped from the initialiser.

// firstWithStrictFinals is the class file version from which only initialisers assign final fields.
const firstWithStrictFinals = 53

// ownField returns the field that an instruction may access directly, or nil.
func (c *Compiler) ownField(index classfile.Index, static, put bool) *methodarea.Field {
	if class, _ := c.pool.Operands(index); class != c.class.This || static && !c.method.IsStatic() {
		return nil
	}
	_, name, descriptor := c.pool.MemberRef(index)
	field := c.class.DeclaredField(methodarea.Sign(name, descriptor))
	if field == nil || field.IsStatic() != static {
		return nil
	}
	if put && field.IsFinal() && c.class.Major >= firstWithStrictFinals {
		if name := c.method.Name(); static && name != "<clinit>" || !static && name != "<init>" {
			return nil
		}
	}
	return field
}

// ownMethod returns the method that invokestatic or invokespecial may call directly, or nil.
func (c *Compiler) ownMethod(index classfile.Index, static bool) *methodarea.Method {
	if class, _ := c.pool.Operands(index); class != c.class.This || static && !c.method.IsStatic() {
		return nil
	}
	if (c.pool.Tag(index) == classfile.TagInterfaceMethodref) != c.class.IsInterface() {
		return nil
	}
	_, name, descriptor := c.pool.MemberRef(index)
	method := c.class.DeclaredMethod(methodarea.Sign(name, descriptor))
	if method == nil || method.IsStatic() != static || method.IsAbstract() {
		return nil
	}
	return method
}

// ownInstance reports whether new may make an instance of a Class constant directly.
func (c *Compiler) ownInstance(index classfile.Index) bool {
	return index == c.class.This && c.method.IsStatic() && !c.class.IsAbstract()
}
