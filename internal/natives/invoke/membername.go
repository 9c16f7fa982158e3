package invoke

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/natives/reflect"
	"github.com/cortadovm/cortado/internal/vm"
)

// The bits of MemberName.flags above the modifiers.
const (
	isMethod        = 1 << 16
	isConstructor   = 1 << 17
	isField         = 1 << 18
	callerSensitive = 1 << 20
	trustedFinal    = 1 << 21
	hiddenMember    = 1 << 22

	kindShift = 24
	kindMask  = 0xf
)

func referenceKind(flags int32) classfile.RefKind {
	return classfile.RefKind(flags >> kindShift & kindMask)
}

// MethodFlags returns the bits of MemberName.flags that a method has however it is called.
func MethodFlags(m *vm.Method) int32 {
	flags := int32(m.Access) | isMethod
	if m.IsConstructor() {
		flags ^= isMethod | isConstructor
	}
	if m.Traits.Has(methodarea.CallerSensitive) {
		flags |= callerSensitive
	}
	if m.Traits.Has(methodarea.Hidden) || m.Class().IsHidden() {
		flags |= hiddenMember
	}
	return flags
}

func bind(t *vm.Thread, member heap.Ref, holder *vm.Class, target abi.Offset, flags int32, kind classfile.RefKind) {
	vm.Set(t, member, "clazz", t.Mirror(holder))
	vm.Set(t, member, "flags", flags|int32(kind)<<kindShift)
	*t.MemberTarget(member) = target
}

// bindMethod resolves a MemberName to a method that was found through named. Unless the call is
// exact, it dispatches if the method can be overridden.
func bindMethod(t *vm.Thread, member heap.Ref, named *vm.Class, m *vm.Method, exact bool) {
	holder, kind := m.Class(), classfile.RefInvokeVirtual
	switch {
	case m.IsStatic():
		kind = classfile.RefInvokeStatic
	case exact || m.Dispatch == abi.DispatchDirect:
		kind = classfile.RefInvokeSpecial
	case holder.IsInterface() && named.IsInterface():
		kind = classfile.RefInvokeInterface
	case holder.IsInterface():
		holder = named // the library expects a virtual member to belong to a class
	}
	bind(t, member, holder, m.Self, MethodFlags(m), kind)
}

func bindField(t *vm.Thread, member heap.Ref, f *vm.Field, setter bool) {
	flags, kind := int32(f.Access)|isField, classfile.RefGetField
	if reflect.IsTrustedFinal(f) {
		flags |= trustedFinal
	}
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	bind(t, member, f.Class(), f.Self, flags, kind)
}

// initMember leaves the MemberName of a signature polymorphic method empty, as the library expects.
//
//java:static java/lang/invoke/MethodHandleNatives.init(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V
func initMember(t *vm.Thread, member, reflected heap.Ref) {
	if t.ClassOf(reflected).Name() == "java/lang/reflect/Field" {
		bindField(t, member, reflect.FieldOf(t, reflected), false)
	} else if m := reflect.MethodOf(t, reflected); !m.Traits.Has(methodarea.SignaturePolymorphic) {
		bindMethod(t, member, m.Class(), m, false)
	}
}

// expand gives a resolved MemberName the name and the type that it lacks.
//
//java:static java/lang/invoke/MethodHandleNatives.expand(Ljava/lang/invoke/MemberName;)V
func expand(t *vm.Thread, this heap.Ref) error {
	member, target := t.Hold(this), *t.MemberTarget(this)
	if target == 0 {
		return t.Throw(vm.InternalError, "nothing to expand")
	}
	var name string
	var memberType heap.Ref
	if vm.Get[int32](t, this, "flags")&isField != 0 {
		f := t.VM().Area().Field(target)
		c, err := t.LoadType(t.VM().DefiningLoader(f.Class()), f.Descriptor())
		if err != nil {
			return err
		}
		name, memberType = f.Name(), t.Mirror(c)
	} else {
		m := t.VM().Area().Method(target)
		descriptor, err := t.NewName(m.Descriptor())
		if err != nil {
			return err
		}
		name, memberType = m.Name(), descriptor
	}
	if vm.Get[heap.Ref](t, member.Ref(), "type") == 0 {
		vm.Set(t, member.Ref(), "type", memberType)
	}
	text, err := t.InternName(name)
	if err == nil {
		vm.Set(t, member.Ref(), "name", text)
	}
	return err
}

// resolvedField returns the field of a MemberName, which must be resolved and static or not.
func resolvedField(t *vm.Thread, member heap.Ref, static bool) (*vm.Field, error) {
	if member == 0 || *t.MemberTarget(member) == 0 {
		return nil, t.Throw(vm.InternalError, "mname not resolved")
	}
	if vm.Get[int32](t, member, "flags")&isField != 0 {
		if f := t.VM().Area().Field(*t.MemberTarget(member)); f.IsStatic() == static {
			return f, nil
		}
	}
	if static {
		return nil, t.Throw(vm.InternalError, "static field required")
	}
	return nil, t.Throw(vm.InternalError, "non-static field required")
}

func fieldOffset(t *vm.Thread, member heap.Ref, static bool) (int64, error) {
	f, err := resolvedField(t, member, static)
	if err != nil {
		return 0, err
	}
	return f.UnsafeOffset(), nil
}

//java:static java/lang/invoke/MethodHandleNatives.objectFieldOffset(Ljava/lang/invoke/MemberName;)J
func objectFieldOffset(t *vm.Thread, member heap.Ref) (int64, error) {
	return fieldOffset(t, member, false)
}

//java:static java/lang/invoke/MethodHandleNatives.staticFieldOffset(Ljava/lang/invoke/MemberName;)J
func staticFieldOffset(t *vm.Thread, member heap.Ref) (int64, error) {
	return fieldOffset(t, member, true)
}

//java:static java/lang/invoke/MethodHandleNatives.staticFieldBase(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;
func staticFieldBase(t *vm.Thread, member heap.Ref) (heap.Ref, error) {
	_, err := resolvedField(t, member, true)
	return abi.RefAt(abi.StaticsAnchor), err
}

// getMemberVMInfo serves the library's assertions: it returns a field's offset and class, or
// a method's dispatch slot, negative if it has none, and the MemberName itself.
//
//java:static java/lang/invoke/MethodHandleNatives.getMemberVMInfo(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;
func getMemberVMInfo(t *vm.Thread, member heap.Ref) (heap.Ref, error) {
	flags, index, target := vm.Get[int32](t, member, "flags"), int64(-1), t.Hold(member)
	if flags&isField != 0 {
		index = t.VM().Area().Field(*t.MemberTarget(member)).UnsafeOffset()
		target.Set(vm.Get[heap.Ref](t, member, "clazz"))
	} else if kind := referenceKind(flags); kind == classfile.RefInvokeVirtual || kind == classfile.RefInvokeInterface {
		index = int64(t.MemberMethod(member).Slot)
	}
	return t.NewArrayWith(t.VM().ObjectClass(), 2, func(i int) (heap.Ref, error) {
		if i == 0 {
			return t.Box('J', vm.Long(index))
		}
		return target.Ref(), nil
	})
}
