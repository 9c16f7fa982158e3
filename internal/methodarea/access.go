package methodarea

import "github.com/cortadovm/cortado/internal/classfile"

// These are the rules of access that need neither loading nor the module graph.

// CanAccessUnlessPrivate is JVMS 5.4.4 for code in c, and a member of holder that it names through
// named. Nestmates may also access each other's private members.
func (c *Class) CanAccessUnlessPrivate(named, holder *Class, access classfile.Access) bool {
	return access.Has(classfile.AccPublic) || c.SamePackage(holder) ||
		access.Has(classfile.AccProtected) && !c.IsInterface() && c.IsSubtypeOf(holder) &&
			(access.Has(classfile.AccStatic) || named.IsSubtypeOf(c) || c.IsSubtypeOf(named))
}

// Hosts reports whether c accepts a class that claims it as its nest host.
func (c *Class) Hosts(member *Class) bool {
	return !c.IsArray() && c.SamePackage(member) && c.Lists(c.Pool().NestMembers(c.Attributes), member)
}

// Lists reports whether a list of Class constants in c's pool names another class.
func (c *Class) Lists(constants classfile.IndexList, other *Class) bool {
	pool := c.Pool()
	for index := range constants.All() {
		if pool.ClassName(index) == other.Name() {
			return true
		}
	}
	return false
}
