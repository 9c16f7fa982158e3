package invoke

import (
	"errors"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// publicLookup is the mode of a lookup that has no caller to constrain.
const publicLookup = 0x20

// descriptorOf returns the descriptor of MemberName.type: a Class, a MethodType or a String.
func descriptorOf(t *vm.Thread, memberType heap.Ref) string {
	switch t.ClassOf(memberType) {
	case t.VM().ClassClass():
		return t.MirroredClass(memberType).Descriptor()
	case t.VM().StringClass():
		return t.GoName(memberType)
	}
	var b strings.Builder
	b.Grow(128)
	b.WriteByte('(')
	for _, parameter := range vm.Elements[heap.Ref](t, vm.Get[heap.Ref](t, memberType, "ptypes")) {
		b.WriteString(t.MirroredClass(parameter).Descriptor())
	}
	b.WriteByte(')')
	b.WriteString(t.MirroredClass(vm.Get[heap.Ref](t, memberType, "rtype")).Descriptor())
	return b.String()
}

// request is a MemberName to resolve.
type request struct {
	member      vm.Handle
	from, named *vm.Class // from is nil if access is not to be checked
	signature   methodarea.Signature
	kind        classfile.RefKind
}

// resolve links a MemberName as the instruction of its reference kind would be linked. If
// it is speculative, a failure is a null result.
//
//java:static java/lang/invoke/MethodHandleNatives.resolve(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;
func resolve(t *vm.Thread, member, caller heap.Ref, mode int32, speculative bool) (heap.Ref, error) {
	if *t.MemberTarget(member) != 0 {
		return member, nil
	}
	class, name, memberType := vm.Get[heap.Ref](t, member, "clazz"), vm.Get[heap.Ref](t, member, "name"), vm.Get[heap.Ref](t, member, "type")
	if class == 0 || name == 0 || memberType == 0 {
		return 0, t.Throw(vm.IllegalArgumentException, "nothing to resolve")
	}
	flags := vm.Get[int32](t, member, "flags")
	r := request{member: t.Hold(member), named: t.MirroredClass(class), kind: referenceKind(flags)}
	r.signature = methodarea.Sign(t.GoName(name), descriptorOf(t, memberType))
	if caller != 0 && mode != publicLookup {
		r.from = t.MirroredClass(t.Hold(caller).Ref())
	}
	// The library probes for pregenerated forms at every link, and most are missing.
	if speculative && flags&isMethod != 0 && !r.named.IsPrimitive() && r.named.LookupMethod(r.signature) == nil {
		return 0, nil
	}
	var err error
	if flags&isField != 0 {
		err = r.resolveField(t)
	} else {
		err = r.resolveMethod(t, flags&isConstructor != 0)
	}
	if speculative && errors.Is(err, vm.ErrThrown) && t.Threw(err, vm.LinkageError) {
		t.Catch()
		return 0, nil
	}
	return r.member.Ref(), err
}

// resolveField leaves access to the library's checks.
func (r *request) resolveField(t *vm.Thread) error {
	if r.named.IsPrimitive() {
		return t.Throw(vm.NoSuchFieldError, "field resolution failed")
	}
	if err := t.Link(r.named); err != nil {
		return err
	}
	f, err := t.LinkField(nil, r.named, r.signature)
	if err == nil {
		bindField(t, r.member.Ref(), f, r.kind >= classfile.RefPutField)
	}
	return err
}

func (r *request) resolveMethod(t *vm.Thread, constructor bool) error {
	if r.named.IsPrimitive() || constructor != (r.signature.Name == "<init>") || r.signature.Name == "<clinit>" {
		return t.Throw(vm.NoSuchMethodError, "method resolution failed")
	}
	if err := t.Link(r.named); err != nil {
		return err
	}
	op := classfile.OpInvokespecial
	switch r.kind {
	case classfile.RefInvokeStatic:
		op = classfile.OpInvokestatic
	case classfile.RefInvokeVirtual:
		if op = classfile.OpInvokevirtual; r.named.IsInterface() {
			return t.Throwf(vm.IncompatibleClassChangeError, "Found interface %s, but class was expected", r.named.ExternalName())
		}
	case classfile.RefInvokeInterface:
		if op = classfile.OpInvokeinterface; !r.named.IsInterface() {
			return t.Throwf(vm.IncompatibleClassChangeError, "Found class %s, but interface was expected", r.named.ExternalName())
		}
	default:
	}
	m, err := t.LinkMethod(r.from, r.named, r.signature)
	if err == nil {
		err = t.CheckStatic(op, r.named, m)
	}
	if err == nil && op == classfile.OpInvokespecial {
		m, err = r.selectSpecial(t, m)
	}
	if err == nil {
		bindMethod(t, r.member.Ref(), r.named, m, op == classfile.OpInvokespecial)
	}
	return err
}

func (r *request) selectSpecial(t *vm.Thread, resolved *vm.Method) (*vm.Method, error) {
	if r.from == nil {
		return t.SelectSpecial(r.named, r.named, resolved)
	}
	if r.named.IsInterface() && r.from != r.named && !slices.Contains(slices.Collect(r.from.Interfaces()), r.named) {
		return nil, t.Throwf(vm.IncompatibleClassChangeError, "Interface method reference: '%s', is in an indirect superinterface of %s",
			classfile.JavaMethod(r.named.ExternalName(), resolved.Name(), resolved.Descriptor()), r.from.ExternalName())
	}
	return t.SelectSpecial(r.from, r.named, resolved)
}
