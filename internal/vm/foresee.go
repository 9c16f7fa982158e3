package vm

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/verify"
)

// The functions here link code as running it would, but initialise no class and call no
// bootstrap method, so that a tool can foresee linkage errors.

// Target is what an instruction or a constant refers to. Named is the class that the
// constant names, which is known even if its member fails to resolve.
type Target struct {
	Named  *Class
	Field  *Field
	Method *Method // for invokespecial, the selected one
}

// ResolveInstruction resolves an instruction of a verified method, if it has a constant that
// is not loadable or a call site. Those are for [Thread.CheckConstant].
func (t *Thread) ResolveInstruction(m *Method, in classfile.Instruction) (target Target, err error) {
	from, index := m.Class(), in.Index()
	switch in.Op {
	case classfile.OpGetfield, classfile.OpPutfield, classfile.OpGetstatic, classfile.OpPutstatic:
		target.Field, err = t.resolveFieldAccess(m, in.Op, index)
	case classfile.OpInvokestatic, classfile.OpInvokespecial, classfile.OpInvokevirtual, classfile.OpInvokeinterface:
		var named *Class
		switch target.Method, named, err = t.resolveCall(from, in.Op, index); {
		case err != nil:
		case in.Op == classfile.OpInvokespecial:
			target.Method, err = t.SelectSpecial(from, named, target.Method)
		case target.Method.Traits.Has(methodarea.SignaturePolymorphic):
			err = t.checkDescriptor(from, from.Pool().Descriptor(index))
		}
	default:
		target.Named, err = t.resolveClassUse(from, in.Op, index)
		return target, err
	}
	target.Named = t.namedBy(from, index)
	return target, err
}

// namedBy returns the class of a member reference, if that has been resolved.
func (t *Thread) namedBy(from *Class, member classfile.Index) *Class {
	class, _ := from.Pool().Operands(member)
	return t.vm.area.Class(from.ClassLink(class).Resolved.Load())
}

// CheckConstant resolves the classes and members that a loadable constant or a call site
// names. A dynamic one's bootstrap method and arguments are constants of their own.
func (t *Thread) CheckConstant(from *Class, index classfile.Index) (target Target, err error) {
	switch pool := from.Pool(); pool.Tag(index) {
	case classfile.TagClass:
		target.Named, err = t.ResolveClass(from, index)
	case classfile.TagMethodType:
		err = t.checkDescriptor(from, pool.MethodType(index))
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		err = t.checkDescriptor(from, pool.Descriptor(index))
	case classfile.TagMethodHandle:
		kind, member := pool.MethodHandle(index)
		if pool.Tag(member) == classfile.TagFieldref {
			target.Field, err = t.ResolveField(from, member)
		} else if target.Method, target.Named, err = t.ResolveMethod(from, member); err == nil {
			err = t.resolveHandleTarget(from, target.Named, kind, member)
		}
		if target.Named = t.namedBy(from, member); err == nil {
			err = t.checkDescriptor(from, pool.Descriptor(member))
		}
	default:
	}
	return target, err
}

func (t *Thread) checkDescriptor(from *Class, descriptor string) error {
	var room [8]*Class
	_, err := t.appendTypes(room[:0], from, descriptor)
	return err
}

// ClassFinder stands in for a loader's own search. It returns a source without data if there is no such class.
type ClassFinder func(name string) (ClassSource, error)

// ReplaceSearch makes a loader get its classes from find, apart from those in the packages of
// named modules. No other thread may be using the loader.
func (vm *VM) ReplaceSearch(l *Loader, find ClassFinder) {
	owners := vm.modules.Packages()
	l.search = func(t *Thread, name string) (*Class, error) {
		switch owner := owners[methodarea.PackageOf(name)]; {
		case owner == nil:
		case vm.loaderOfModule(owner).IsBoot():
			c, err := t.FindClass(vm.loaders.boot, name)
			if c == nil || err != nil {
				return nil, err
			}
			return t.recordInitiated(l, c)
		default:
			return t.askLoader(l, name)
		}
		source, err := find(name)
		if source.Data == nil || err != nil {
			return nil, err
		}
		source.Name, source.Loader, source.firstWins = name, l, true
		return t.Define(source)
	}
}

// witness passes on to a hook what the verifier takes on trust.
type witness struct{ *hierarchy }

func (w witness) Trusts(method, bci int, from, to string) {
	w.t.vm.options.Hooks.Trusting(Frame{&w.self.Methods()[method], bci}, from, to)
}

func (h *hierarchy) forVerifier() verify.Hierarchy {
	if h.t.vm.options.Hooks.Trusting != nil {
		return witness{h}
	}
	return h
}
