package vm

import (
	"strings"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// The library's java.lang.invoke makes the objects of JVMS 5.4.3.5 and 5.4.3.6. The VM
// resolves the constants that it needs, calls it, and keeps what it answers.

const handleNatives = "java/lang/invoke/MethodHandleNatives"

// Constant resolves a loadable constant of from, as ldc does.
func (t *Thread) Constant(from *Class, index classfile.Index) (Value, error) {
	pool := from.Pool()
	if bits, isNumber := pool.NumberBits(index); isNumber {
		return Value{word: bits}, nil
	}
	tag, root := pool.Tag(index), from.Link(index).Root
	if tag == classfile.TagDynamic {
		return t.dynamicConstant(from, index)
	}
	if object := t.heap.Root(root); object != 0 {
		return Object(object), nil
	}
	var object heap.Ref
	var err error
	switch tag {
	case classfile.TagString:
		object, err = t.InternName(pool.StringValue(index))
	case classfile.TagClass:
		object, err = t.mirrorOf(t.ResolveClass(from, index))
	default:
		err = t.repeatingFailure(from, uint32(index), func() (err error) {
			if tag == classfile.TagMethodType {
				object, err = t.MethodType(from, pool.MethodType(index))
			} else {
				object, err = t.methodHandle(from, index)
			}
			return err
		})
	}
	if err != nil {
		return Value{}, err
	}
	// Of racing threads, the first one's object stands.
	atomic.CompareAndSwapUint32(region.At[uint32](t.vm.space, root), 0, uint32(object))
	t.heap.MarkCards(uint64(root), abi.RefSize)
	return Object(t.heap.Root(root)), nil
}

// accessibleType resolves a field descriptor, or V, for code in from.
func (t *Thread) accessibleType(from *Class, descriptor string) (*Class, error) {
	c, err := t.LoadType(t.vm.DefiningLoader(from), descriptor)
	if err != nil {
		return nil, err
	}
	return c, t.checkClassAccess(from, c)
}

// appendTypes resolves each type in a descriptor, for code in from.
func (t *Thread) appendTypes(types []*Class, from *Class, descriptor string) ([]*Class, error) {
	for part := range classfile.Types(descriptor) {
		c, err := t.accessibleType(from, part)
		if err != nil {
			return nil, err
		}
		types = append(types, c)
	}
	return types, nil
}

// MethodType resolves a method descriptor for code in from.
func (t *Thread) MethodType(from *Class, descriptor string) (heap.Ref, error) {
	types, err := t.appendTypes(nil, from, descriptor)
	if err != nil {
		return 0, err
	}
	last := len(types) - 1
	parameters, err := t.Mirrors(types[:last])
	if err != nil {
		return 0, err
	}
	result, err := t.CallStatic(handleNatives, "findMethodHandleType",
		"(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;", Object(t.Mirror(types[last])), Object(parameters))
	return result.Ref(), err
}

// nameAndType returns handles on a member's name and on its MethodType or Class.
func (t *Thread) nameAndType(from *Class, name, descriptor string) (text, memberType Handle, err error) {
	var object heap.Ref
	if descriptor[0] == '(' {
		object, err = t.MethodType(from, descriptor)
	} else {
		object, err = t.mirrorOf(t.accessibleType(from, descriptor))
	}
	if err != nil {
		return text, memberType, err
	}
	memberType = t.Hold(object)
	object, err = t.InternName(name)
	return t.Hold(object), memberType, err
}

func (t *Thread) methodHandle(from *Class, index classfile.Index) (heap.Ref, error) {
	defer t.Release(t.Mark())
	kind, member := from.Pool().MethodHandle(index)
	classIndex, name, descriptor := from.Pool().MemberRef(member)
	named, err := t.ResolveClass(from, classIndex)
	if err != nil {
		return 0, err
	}
	if tag := from.Pool().Tag(member); tag != classfile.TagFieldref && tag != methodTag(named) {
		spell := func(tag classfile.Tag) string { return "CONSTANT_" + strings.TrimSuffix(tag.String(), "ref") + "Ref" }
		return 0, t.Throwf(IncompatibleClassChangeError, "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is %s and should be %s",
			named.Name(), classfile.JavaMethod("", name, descriptor), index, spell(tag), spell(methodTag(named)))
	}
	text, memberType, err := t.nameAndType(from, name, descriptor)
	if err == nil {
		err = t.resolveHandleTarget(from, named, kind, member)
	}
	if err != nil {
		return 0, err
	}
	handle, err := t.CallStatic(handleNatives, "linkMethodHandleConstant",
		"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;",
		Object(t.Mirror(from)), Int(int32(kind)), Object(t.Mirror(named)), Object(text.Ref()), Object(memberType.Ref()))
	return handle.Ref(), err
}

// resolveHandleTarget resolves a handle's method as its instruction would (JVMS 5.4.3.5).
// The library does so again, but would turn these errors into others.
func (t *Thread) resolveHandleTarget(from, named *Class, kind classfile.RefKind, member classfile.Index) error {
	op := kind.Opcode()
	if !op.Has(classfile.FlagInvokes) {
		return nil
	}
	_, name, descriptor := from.Pool().MemberRef(member)
	m, err := t.LinkMethod(from, named, methodarea.Sign(name, descriptor))
	if err == nil {
		err = t.CheckStatic(op, named, m)
	}
	if err == nil && op == classfile.OpInvokespecial {
		_, err = t.SelectSpecial(from, named, m)
	}
	return err
}

// bootstrapCall resolves what a Dynamic or InvokeDynamic constant says, and returns the
// leading arguments of the library's link methods. The values are raw when it returns.
func (t *Thread) bootstrapCall(from *Class, index classfile.Index) ([]Value, error) {
	defer t.Release(t.Mark())
	pool := from.Pool()
	number, name, descriptor := pool.Dynamic(index)
	bootstrap := pool.Bootstrap(from.Attributes, number)
	resolved, err := t.Constant(from, bootstrap.Method)
	if err != nil {
		return nil, err
	}
	method := t.Hold(resolved.Ref())
	text, siteType, err := t.nameAndType(from, name, descriptor)
	if err != nil {
		return nil, err
	}
	arguments, err := t.NewArrayWith(t.vm.known.object, bootstrap.Args.Len(), func(i int) (heap.Ref, error) {
		v, err := t.Constant(from, bootstrap.Args.At(i))
		if err != nil {
			return 0, err
		}
		return t.Box(pool.ConstantKind(bootstrap.Args.At(i)), v)
	})
	return []Value{Object(t.Mirror(from)), Object(method.Ref()), Object(text.Ref()), Object(siteType.Ref()), Object(arguments)}, err
}

// maxConstantNesting bounds dynamic constants that are arguments of one another. A cycle
// ends in StackOverflowError (JVMS 5.4.3.6), and uses no Java stack on its way.
const maxConstantNesting = 2000

func (t *Thread) dynamicConstant(from *Class, index classfile.Index) (Value, error) {
	_, _, descriptor := from.Pool().Dynamic(index)
	kind, link, root := classfile.KindOf(descriptor), from.ValueLink(index), from.Link(index).Root
	if atomic.LoadUint32(&link.Resolved) == 0 {
		if t.constantNesting == maxConstantNesting {
			return Value{}, t.throwStackOverflow()
		}
		t.constantNesting++
		err := t.repeatingFailure(from, uint32(index), func() error { return t.computeConstant(from, index) })
		if t.constantNesting--; err != nil {
			return Value{}, err
		}
	}
	if kind == 'L' {
		return Object(t.heap.Root(root)), nil
	}
	return Word(kind, link.Bits), nil
}

func (t *Thread) computeConstant(from *Class, index classfile.Index) error {
	args, err := t.bootstrapCall(from, index)
	if err != nil {
		return err
	}
	object, err := t.CallStatic(handleNatives, "linkDynamicConstant",
		"(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", args...)
	if err != nil {
		return err
	}
	t.vm.linkage.mu.Lock()
	defer t.vm.linkage.mu.Unlock()
	if link := from.ValueLink(index); link.Resolved == 0 {
		_, unboxed := t.Unbox(object.Ref())
		link.Bits = unboxed.word
		t.heap.SetRoot(from.Link(index).Root, object.Ref())
		atomic.StoreUint32(&link.Resolved, 1)
	}
	return nil
}
