package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// An invokedynamic or a call of a signature polymorphic method is linked by the library's
// java.lang.invoke, which answers with an adapter to call and an appendix to pass it.

// MemberMethod returns the method of a resolved MemberName.
func (t *Thread) MemberMethod(member heap.Ref) *Method {
	return t.vm.area.Method(*t.MemberTarget(member))
}

// MemberTarget views the offset of a MemberName's method or field structure. It is zero
// until the member is resolved.
func (t *Thread) MemberTarget(member heap.Ref) *abi.Offset {
	return heap.Field[abi.Offset](t.heap, member, t.vm.library.MemberTarget)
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
		site.Target.Store(adapter.Cells)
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
	if link.Appendix.Load() == 0 {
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
		link.Resolved.Store(adapter.Self)
		link.Appendix.Store(appendix)
	}
	return nil
}
