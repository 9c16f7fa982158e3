package reflect

import (
	"errors"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/lang/Class.getGenericSignature0()Ljava/lang/String;
func getGenericSignature(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	if c := described(t, this); c != nil {
		return genericSignature(t, c, c.Attributes)
	}
	return 0, nil
}

func classAttribute(t *vm.Thread, mirror heap.Ref, name string) (heap.Ref, error) {
	if c := described(t, mirror); c != nil {
		return attributeBytes(t, c, c.Attributes, name)
	}
	return 0, nil
}

//java:native java/lang/Class.getRawAnnotations()[B
func getRawAnnotations(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	return classAttribute(t, this, classfile.AttrRuntimeVisibleAnnotations)
}

//java:native java/lang/Class.getRawTypeAnnotations()[B
func getRawTypeAnnotations(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	return classAttribute(t, this, classfile.AttrRuntimeVisibleTypeAnnotations)
}

//java:native java/lang/Class.getClassFileVersion0()I
func getClassFileVersion(t *vm.Thread, this heap.Ref) int32 {
	if c := t.MirroredClass(this).Latest(); c.HasFile() {
		return int32(c.Minor)<<16 | int32(c.Major)
	}
	return classfile.NewestMajor
}

//java:native java/lang/Class.getClassAccessFlagsRaw0()I
//java:static jdk/internal/reflect/Reflection.getClassAccessFlags(Ljava/lang/Class;)I
func getClassAccessFlags(t *vm.Thread, class heap.Ref) int32 {
	return int32(t.MirroredClass(class).Access)
}

func isRecord(c *vm.Class) bool {
	if !c.HasFile() || !c.Access.Has(classfile.AccFinal) || c.Super().Name() != "java/lang/Record" {
		return false
	}
	_, ok := c.Attribute(classfile.AttrRecord)
	return ok
}

//java:native java/lang/Class.isRecord0()Z
func classIsRecord(t *vm.Thread, this heap.Ref) bool { return isRecord(t.MirroredClass(this)) }

//java:native java/lang/Class.getEnclosingMethod0()[Ljava/lang/Object;
func getEnclosingMethod(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	c := described(t, this)
	if c == nil {
		return 0, nil
	}
	outerIndex, method, ok := c.Pool().EnclosingMethod(c.Attributes)
	if !ok {
		return 0, nil
	}
	outer, err := t.ResolveClass(c, outerIndex)
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(t.VM().ObjectClass(), 3, func(i int) (heap.Ref, error) {
		if i == 0 {
			return t.Mirror(outer), nil
		} else if method == 0 {
			return 0, nil
		}
		name, descriptor := c.Pool().NameAndType(method)
		return t.InternName([]string{name, descriptor}[i-1])
	})
}

// checkNesting throws unless outer's InnerClasses attribute lists inner too, as a member if it claims to be one.
func checkNesting(t *vm.Thread, outer, inner *vm.Class, member bool) error {
	if outer = outer.Latest(); outer.HasFile() {
		pool := outer.Pool()
		for entry := range pool.InnerClasses(outer.Attributes) {
			if entry.Inner == 0 || pool.ClassName(entry.Inner) != inner.Name() || (entry.Outer != 0) != member ||
				member && pool.ClassName(entry.Outer) != outer.Name() {
				continue
			}
			if listed, err := t.ResolveClass(outer, entry.Inner); err != nil || listed == inner.Original() {
				return err
			}
		}
	}
	return t.Throwf(vm.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute", outer.ExternalName(), inner.ExternalName())
}

//java:native java/lang/Class.getDeclaringClass0()Ljava/lang/Class;
func getDeclaringClass(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	c := described(t, this)
	if c == nil {
		return 0, nil
	}
	entry, ok := c.OwnInnerClassEntry()
	if !ok {
		return 0, nil
	}
	index, member := entry.Outer, entry.Outer != 0
	if !member {
		if index, _, ok = c.Pool().EnclosingMethod(c.Attributes); !ok {
			return 0, nil
		}
	}
	outer, err := t.ResolveClass(c, index)
	if err == nil {
		err = checkNesting(t, outer, c, member)
	}
	if err != nil || !member {
		return 0, err
	}
	return t.Mirror(outer), nil
}

//java:native java/lang/Class.getSimpleBinaryName0()Ljava/lang/String;
func getSimpleBinaryName(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	if c := described(t, this); c != nil {
		if entry, ok := c.OwnInnerClassEntry(); ok && entry.Name != 0 {
			return t.InternName(c.Pool().UTF8(entry.Name))
		}
	}
	return 0, nil
}

//java:native java/lang/Class.getDeclaredClasses0()[Ljava/lang/Class;
func getDeclaredClasses(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	var members []*vm.Class
	if c := described(t, this); c != nil {
		pool := c.Pool()
		for entry := range pool.InnerClasses(c.Attributes) {
			if entry.Inner == 0 || entry.Outer == 0 || pool.ClassName(entry.Outer) != c.Name() {
				continue
			}
			inner, err := t.ResolveClass(c, entry.Inner)
			if err != nil {
				return 0, err
			}
			members = append(members, inner)
		}
	}
	return t.Mirrors(members)
}

//java:native java/lang/Class.getNestHost0()Ljava/lang/Class;
func getNestHost(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	host, err := t.NestHost(declared(t, this))
	if err != nil {
		return 0, err
	}
	return t.Mirror(host), nil
}

// loadable resolves the classes that c lists, and passes over those that fail to load.
func loadable(t *vm.Thread, c *vm.Class, list classfile.IndexList) (classes []*vm.Class, err error) {
	for index := range list.All() {
		listed, err := t.ResolveClass(c, index)
		switch {
		case err == nil && listed.HasFile():
			classes = append(classes, listed)
		case errors.Is(err, vm.ErrHalted) || err != nil && t.Threw(err, "java/lang/VirtualMachineError"):
			return nil, err
		case err != nil:
			t.Catch()
		}
	}
	return classes, nil
}

//java:native java/lang/Class.getNestMembers0()[Ljava/lang/Class;
func getNestMembers(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	host, err := t.NestHost(declared(t, this))
	if err != nil {
		return 0, err
	}
	listed, err := loadable(t, host, host.Pool().NestMembers(host.Attributes))
	if err != nil {
		return 0, err
	}
	members := []*vm.Class{host}
	for _, c := range listed {
		if own, err := t.NestHost(c); err != nil {
			return 0, err
		} else if own == host {
			members = append(members, c)
		}
	}
	return t.Mirrors(members)
}

//java:native java/lang/Class.getPermittedSubclasses0()[Ljava/lang/Class;
func getPermittedSubclasses(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	c := declared(t, this)
	list, sealed := c.Pool().PermittedSubclasses(c.Attributes)
	if !sealed {
		return 0, nil
	}
	permitted, err := loadable(t, c, list)
	if err != nil {
		return 0, err
	}
	return t.Mirrors(permitted)
}
