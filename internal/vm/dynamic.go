package vm

import (
	"iter"
	"strings"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// The library's java.lang.invoke does the linking of JVMS 5.4.3.5 and 5.4.3.6. The VM
// resolves the constants that it needs, calls it, and keeps what it answers.

const handleNatives = "java/lang/invoke/MethodHandleNatives"

// MemberMethod returns the method of a resolved MemberName.
func (t *Thread) MemberMethod(member heap.Ref) *Method {
	return t.vm.area.Method(*t.MemberTarget(member))
}

// MemberTarget views the offset of a MemberName's method or field structure. It is zero
// until the member is resolved.
func (t *Thread) MemberTarget(member heap.Ref) *abi.Offset {
	return heap.Field[abi.Offset](t.heap, member, t.vm.library.MemberTarget)
}

// Constant resolves a loadable constant of from, as ldc does.
func (t *Thread) Constant(from *Class, index classfile.Index) (Value, error) {
	pool := from.Pool()
	if v, ok := numericConstant(pool, index); ok {
		return v, nil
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

func (t *Thread) mirrorOf(c *Class, err error) (heap.Ref, error) {
	if err != nil {
		return 0, err
	}
	return t.Mirror(c), nil
}

// accessibleType resolves a field descriptor, or V, for code in from.
func (t *Thread) accessibleType(from *Class, descriptor string) (*Class, error) {
	c, err := t.LoadType(t.vm.DefiningLoader(from), descriptor)
	if err != nil {
		return nil, err
	}
	return c, t.CheckClassAccess(from, c)
}

// typesIn yields a method descriptor's parameters and then its result, or a field descriptor itself.
func typesIn(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if descriptor[0] != '(' {
			yield(descriptor)
			return
		}
		for parameter := range classfile.Params(descriptor) {
			if !yield(parameter) {
				return
			}
		}
		yield(classfile.Result(descriptor))
	}
}

// MethodType resolves a method descriptor for code in from.
func (t *Thread) MethodType(from *Class, descriptor string) (heap.Ref, error) {
	var types []*Class
	for part := range typesIn(descriptor) {
		c, err := t.accessibleType(from, part)
		if err != nil {
			return 0, err
		}
		types = append(types, c)
	}
	last := len(types) - 1
	parameters, err := t.NewArrayWith(t.vm.known.class, last, func(i int) (heap.Ref, error) { return t.Mirror(types[i]), nil })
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

// callLinker calls a library method that returns an adapter and, through its last
// parameter, an appendix. It returns the adapter and the root of the appendix; the next
// root holds the adapter's MemberName, which keeps its class loaded.
func (t *Thread) callLinker(from *Class, name, descriptor string, args []Value) (*Method, abi.Offset, error) {
	defer t.Release(t.Mark())
	box := t.Hold(0)
	if err := t.keeping(args, func() error {
		array, err := t.NewArray(t.vm.known.object, 1)
		box.Set(array)
		return err
	}); err != nil {
		return nil, 0, err
	}
	member, err := t.CallStatic(handleNatives, name, descriptor, append(args, Object(box.Ref()))...)
	if err != nil {
		return nil, 0, err
	}
	roots, err := t.vm.unitOf(from).arena.Allocate(methodarea.Roots, 2*abi.RefSize)
	if err != nil {
		return nil, 0, err
	}
	t.heap.SetRoot(roots, t.Element(box.Ref(), 0))
	t.heap.SetRoot(roots+abi.RefSize, member.Ref())
	adapter := t.MemberMethod(member.Ref())
	return adapter, roots, t.Initialise(adapter.Class())
}

// bindSite fills a call site, unless another thread has, and returns its target.
func (t *Thread) bindSite(cells abi.Offset, adapter *Method, appendix abi.Offset) abi.Offset {
	site := region.At[abi.DynamicSite](t.vm.space, cells)
	t.vm.linkage.mu.Lock()
	defer t.vm.linkage.mu.Unlock()
	if site.Target == 0 {
		site.Appendix = appendix
		storeCell(&site.Target, adapter.Cells)
	}
	return site.Target
}

func (t *Thread) linkDynamicCall(from *Class, index classfile.Index, cells abi.Offset) (target abi.Offset, err error) {
	err = t.repeatingFailure(from, uint32(cells), func() (err error) {
		if target, err = t.linkShortcut(from, index, cells); target != 0 || err != nil {
			return err
		}
		adapter, appendix, err := t.linkThroughLibrary(from, index)
		if err == nil {
			target = t.bindSite(cells, adapter, appendix)
		}
		return err
	})
	return target, err
}

// linkThroughLibrary runs a call site's bootstrap method. Its results are callLinker's.
func (t *Thread) linkThroughLibrary(from *Class, index classfile.Index) (*Method, abi.Offset, error) {
	args, err := t.bootstrapCall(from, index)
	if err != nil {
		return nil, 0, err
	}
	return t.callLinker(from, "linkCallSite", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"+
		"Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", args)
}

// linkPolymorphicCall links a call of a signature polymorphic method. The sites that
// share a constant share its adapter.
func (t *Thread) linkPolymorphicCall(from *Class, index classfile.Index, cells abi.Offset) (abi.Offset, error) {
	link := from.MethodLink(index)
	if loadCell(&link.Appendix) == 0 {
		if err := t.linkPolymorphicConstant(from, index); err != nil {
			return 0, err
		}
	}
	return t.bindSite(cells, t.vm.area.Method(link.Resolved), link.Appendix), nil
}

func (t *Thread) linkPolymorphicConstant(from *Class, index classfile.Index) error {
	defer t.Release(t.Mark())
	m, _, err := t.ResolveMethod(from, index)
	if err != nil {
		return err
	}
	_, name, descriptor := from.Pool().MemberRef(index)
	text, callType, err := t.nameAndType(from, name, descriptor)
	if err != nil {
		return err
	}
	adapter, appendix, err := t.callLinker(from, "linkMethod", "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+
		"Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", []Value{
		Object(t.Mirror(from)), Int(int32(classfile.RefInvokeVirtual)), Object(t.Mirror(m.Class())), Object(text.Ref()), Object(callType.Ref()),
	})
	if err != nil {
		return err
	}
	t.vm.linkage.mu.Lock()
	defer t.vm.linkage.mu.Unlock()
	if link := from.MethodLink(index); link.Appendix == 0 {
		storeCell(&link.Resolved, adapter.Self)
		storeCell(&link.Appendix, appendix)
	}
	return nil
}
