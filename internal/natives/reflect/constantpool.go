package reflect

import (
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// A ConstantPool's constantPoolOop is the mirror of its class.

//java:native java/lang/Class.getConstantPool()Ljdk/internal/reflect/ConstantPool;
func getConstantPool(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	c := declared(t, this)
	if c == nil {
		return 0, nil
	}
	class, err := t.BootClass("jdk/internal/reflect/ConstantPool")
	if err != nil {
		return 0, err
	}
	pool, err := t.New(class)
	if err == nil {
		vm.Set(t, pool, "constantPoolOop", t.Mirror(c))
	}
	return pool, err
}

// checkConstant throws unless a pool has an entry at index, with one of the tags if any are given.
func checkConstant(t *vm.Thread, pool classfile.Pool, index int32, tags ...classfile.Tag) error {
	if index <= 0 || int(index) >= pool.Len() {
		return t.Throw(vm.IllegalArgumentException, "Constant pool index out of bounds")
	}
	if len(tags) > 0 && !slices.Contains(tags, pool.Tag(classfile.Index(index))) {
		return t.Throw(vm.IllegalArgumentException, "Wrong type at constant pool index")
	}
	return nil
}

// readConstant checks an entry of a class's pool, and returns what read makes of it.
func readConstant[T any](t *vm.Thread, class heap.Ref, index int32, read func(*vm.Class, classfile.Index) (T, error), tags ...classfile.Tag) (value T, err error) {
	c, index := t.VM().ReflectedConstant(declared(t, class), index)
	if err := checkConstant(t, c.Pool(), index, tags...); err != nil {
		return value, err
	}
	return read(c, classfile.Index(index))
}

// fromPool adapts a reader of the symbolic pool to readConstant.
func fromPool[T any](read func(classfile.Pool, classfile.Index) T) func(*vm.Class, classfile.Index) (T, error) {
	return func(c *vm.Class, i classfile.Index) (T, error) { return read(c.Pool(), i), nil }
}

func newNames(t *vm.Thread, names ...string) (heap.Ref, error) {
	return t.NewArrayWith(t.VM().StringClass(), len(names), func(i int) (heap.Ref, error) { return t.NewName(names[i]) })
}

//java:native jdk/internal/reflect/ConstantPool.getSize0(Ljava/lang/Object;)I
func getSize(t *vm.Thread, _, class heap.Ref) int32 {
	return int32(t.MirroredClass(class).Pool().Len())
}

//java:native jdk/internal/reflect/ConstantPool.getTagAt0(Ljava/lang/Object;I)B
func getTagAt(t *vm.Thread, _, class heap.Ref, index int32) (int8, error) {
	tag, err := readConstant(t, class, index, fromPool(classfile.Pool.Tag))
	return int8(tag), err
}

//java:native jdk/internal/reflect/ConstantPool.getIntAt0(Ljava/lang/Object;I)I
func getIntAt(t *vm.Thread, _, class heap.Ref, index int32) (int32, error) {
	return readConstant(t, class, index, fromPool(classfile.Pool.Int), classfile.TagInteger)
}

//java:native jdk/internal/reflect/ConstantPool.getLongAt0(Ljava/lang/Object;I)J
func getLongAt(t *vm.Thread, _, class heap.Ref, index int32) (int64, error) {
	return readConstant(t, class, index, fromPool(classfile.Pool.Long), classfile.TagLong)
}

//java:native jdk/internal/reflect/ConstantPool.getFloatAt0(Ljava/lang/Object;I)F
func getFloatAt(t *vm.Thread, _, class heap.Ref, index int32) (float32, error) {
	return readConstant(t, class, index, fromPool(classfile.Pool.Float), classfile.TagFloat)
}

//java:native jdk/internal/reflect/ConstantPool.getDoubleAt0(Ljava/lang/Object;I)D
func getDoubleAt(t *vm.Thread, _, class heap.Ref, index int32) (float64, error) {
	return readConstant(t, class, index, fromPool(classfile.Pool.Double), classfile.TagDouble)
}

//java:native jdk/internal/reflect/ConstantPool.getStringAt0(Ljava/lang/Object;I)Ljava/lang/String;
func getStringAt(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	v, err := readConstant(t, class, index, t.Constant, classfile.TagString)
	return v.Ref(), err
}

//java:native jdk/internal/reflect/ConstantPool.getUTF8At0(Ljava/lang/Object;I)Ljava/lang/String;
func getUTF8At(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return readConstant(t, class, index, func(c *vm.Class, i classfile.Index) (heap.Ref, error) {
		return t.NewName(c.Pool().UTF8(i))
	}, classfile.TagUtf8)
}

//java:native jdk/internal/reflect/ConstantPool.getClassAt0(Ljava/lang/Object;I)Ljava/lang/Class;
func getClassAt(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	v, err := readConstant(t, class, index, t.Constant, classfile.TagClass)
	return v.Ref(), err
}

func isLoaded(t *vm.Thread, from *vm.Class, class classfile.Index) bool {
	return from.ClassLink(class).Resolved != 0 || t.VM().FindLoaded(t.VM().DefiningLoader(from), from.Pool().ClassName(class)) != nil
}

//java:native jdk/internal/reflect/ConstantPool.getClassAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/Class;
func getClassAtIfLoaded(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return readConstant(t, class, index, func(c *vm.Class, i classfile.Index) (heap.Ref, error) {
		if !isLoaded(t, c, i) {
			return 0, nil
		}
		v, err := t.Constant(c, i)
		return v.Ref(), err
	}, classfile.TagClass)
}

//java:native jdk/internal/reflect/ConstantPool.getClassRefIndexAt0(Ljava/lang/Object;I)I
func getClassRefIndexAt(t *vm.Thread, _, class heap.Ref, index int32) (int32, error) {
	return readConstant(t, class, index, func(c *vm.Class, i classfile.Index) (int32, error) {
		named, _ := c.Pool().Operands(i)
		return int32(named), nil
	}, classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref)
}

//java:native jdk/internal/reflect/ConstantPool.getNameAndTypeRefIndexAt0(Ljava/lang/Object;I)I
func getNameAndTypeRefIndexAt(t *vm.Thread, _, class heap.Ref, index int32) (int32, error) {
	return readConstant(t, class, index, func(c *vm.Class, i classfile.Index) (int32, error) {
		_, nameAndType := c.Pool().Operands(i)
		return int32(nameAndType), nil
	}, classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref, classfile.TagInvokeDynamic)
}

//java:native jdk/internal/reflect/ConstantPool.getNameAndTypeRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;
func getNameAndTypeRefInfoAt(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return readConstant(t, class, index, func(c *vm.Class, i classfile.Index) (heap.Ref, error) {
		name, descriptor := c.Pool().NameAndType(i)
		return newNames(t, name, descriptor)
	}, classfile.TagNameAndType)
}

//java:native jdk/internal/reflect/ConstantPool.getMemberRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;
func getMemberRefInfoAt(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return readConstant(t, class, index, func(c *vm.Class, i classfile.Index) (heap.Ref, error) {
		named, name, descriptor := c.Pool().MemberRef(i)
		return newNames(t, c.Pool().ClassName(named), name, descriptor)
	}, classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref)
}

// memberAt returns the reflection object for a member reference. Without load it is null
// unless the member's class is loaded already.
func memberAt(t *vm.Thread, class heap.Ref, index int32, load bool, tags ...classfile.Tag) (heap.Ref, error) {
	return readConstant(t, class, index, func(c *vm.Class, i classfile.Index) (heap.Ref, error) {
		classIndex, name, descriptor := c.Pool().MemberRef(i)
		if !load && !isLoaded(t, c, classIndex) {
			return 0, nil
		}
		named, err := t.ResolveClass(c, classIndex)
		if err != nil {
			return 0, err
		}
		signature := methodarea.Sign(name, descriptor)
		if c.Pool().Tag(i) != classfile.TagFieldref {
			if m := named.LookupMethod(signature); m != nil {
				return NewMethod(t, m)
			}
			return 0, t.Throw("java/lang/RuntimeException", "Unable to look up method in target class")
		}
		f := named.LookupField(signature)
		if f == nil {
			return 0, t.Throw("java/lang/RuntimeException", "Unable to look up field in target class")
		}
		return NewField(t, f)
	}, tags...)
}

//java:native jdk/internal/reflect/ConstantPool.getMethodAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;
func getMethodAt(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return memberAt(t, class, index, true, classfile.TagMethodref, classfile.TagInterfaceMethodref)
}

//java:native jdk/internal/reflect/ConstantPool.getMethodAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;
func getMethodAtIfLoaded(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return memberAt(t, class, index, false, classfile.TagMethodref, classfile.TagInterfaceMethodref)
}

//java:native jdk/internal/reflect/ConstantPool.getFieldAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;
func getFieldAt(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return memberAt(t, class, index, true, classfile.TagFieldref)
}

//java:native jdk/internal/reflect/ConstantPool.getFieldAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;
func getFieldAtIfLoaded(t *vm.Thread, _, class heap.Ref, index int32) (heap.Ref, error) {
	return memberAt(t, class, index, false, classfile.TagFieldref)
}
