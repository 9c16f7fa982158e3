package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm/callsite"
)

// Nearly all dynamic call sites are javac's: lambdas, concatenations, pattern switches and the
// methods of records. Linking one through java.lang.invoke takes a hundred times as long as
// linking a call, and the first takes milliseconds. So those of the usual forms are bound to an
// adapter instead. Any other, and any that may be wrong, is left to the library.

// binding is what a site calls. The appendix is raw.
type binding struct {
	target   *Method
	appendix heap.Ref
}

// linkShortcut binds a site to an adapter, and returns zero if it has none.
func (t *Thread) linkShortcut(from *Class, index classfile.Index, cells abi.Offset) (abi.Offset, error) {
	s := callsite.At(from, index)
	bind := binderFor(s.Kind())
	if bind == nil || t.vm.hasAgents() || !t.vm.options.mayShortenSites() {
		return 0, nil
	}
	defer t.Release(t.Mark())
	defer t.resumeHashing(t.hashApart(from.DeclaredName(), uint32(index)))
	b, err := bind(t, s)
	if b.target == nil || err != nil {
		return 0, err
	}
	root, err := t.newRoot(t.vm.unitOf(from), b.appendix)
	if err == nil {
		err = t.Initialise(b.target.Class())
	}
	if err != nil {
		return 0, err
	}
	return t.bindSite(cells, b.target, root), nil
}

// binderFor returns the function that tries to bind a kind of site, or nil. It leaves the target
// nil for the library to link the site.
func binderFor(kind callsite.Kind) func(*Thread, *callsite.Site) (binding, error) {
	switch kind {
	case callsite.Lambda:
		return (*Thread).bindLambda
	case callsite.TypeSwitch:
		return (*Thread).bindTypeSwitch
	case callsite.Concatenation:
		return (*Thread).bindConcat
	case callsite.RecordMethod:
		return (*Thread).bindRecordMethod
	default:
		return nil
	}
}

// resolveOperands loads what resolving a site would, in that order, but makes no method handles.
// It returns the classes, on which the library's answer depends. No operand is a dynamic constant.
func (t *Thread) resolveOperands(s *callsite.Site) (classes []*Class, err error) {
	// The built-in loaders do not care to be asked for the bootstrap method's classes.
	if !t.vm.DefiningLoader(s.From).unit.permanent {
		_, err = t.appendNamedBy(nil, s.From, s.Bootstrap.Method)
	}
	if err == nil {
		classes, err = t.appendTypes(nil, s.From, s.Descriptor)
	}
	for i := 0; i < s.Bootstrap.Args.Len() && err == nil; i++ {
		classes, err = t.appendNamedBy(classes, s.From, s.Bootstrap.Args.At(i))
	}
	return classes, err
}

// appendNamedBy resolves the classes that a constant names.
func (t *Thread) appendNamedBy(classes []*Class, from *Class, index classfile.Index) ([]*Class, error) {
	switch pool := from.Pool(); pool.Tag(index) {
	case classfile.TagClass:
		c, err := t.ResolveClass(from, index)
		if err != nil {
			return nil, err
		}
		return append(classes, c), nil
	case classfile.TagMethodType:
		return t.appendTypes(classes, from, pool.MethodType(index))
	case classfile.TagMethodHandle:
		_, member := pool.MethodHandle(index)
		holder, _ := pool.Operands(member)
		classes, err := t.appendNamedBy(classes, from, holder)
		if err != nil {
			return nil, err
		}
		return t.appendTypes(classes, from, pool.Descriptor(member))
	default:
		return classes, nil
	}
}

// defineNestmate defines a hidden class that lives as long as a host's loader.
func (t *Thread) defineNestmate(host *Class, file []byte) (*Class, error) {
	return t.Define(ClassSource{
		Data: file, Loader: t.vm.DefiningLoader(host), Origin: host.ExternalName(), Lookup: host, Hidden: true, Nestmate: true, Strong: true,
		ProtectionDomain: t.heap.Load(t.Mirror(host), t.vm.known.mirror.domain),
	})
}
