package vm

import (
	"errors"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/adapter"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Nearly all dynamic call sites are javac's: lambdas, concatenations, pattern switches and the
// methods of records. Linking one through java.lang.invoke takes a hundred times as long as
// linking a call, and the first takes milliseconds. So those of the usual forms are bound to an
// adapter instead. Any other, and any that may be wrong, is left to the library.

// callSite is an invokedynamic constant.
type callSite struct {
	from             *Class
	index            classfile.Index
	name, descriptor string
	bootstrap        classfile.Bootstrap
}

func callSiteOf(from *Class, index classfile.Index) *callSite {
	number, name, descriptor := from.Pool().Dynamic(index)
	return &callSite{from, index, name, descriptor, from.Pool().Bootstrap(from.Attributes, number)}
}

// binding is what a site calls. The appendix is raw.
type binding struct {
	target   *Method
	appendix heap.Ref
}

const bootstrapPrefix = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"

// shortcutFor returns the function that tries to bind a site, or nil. It leaves the target nil
// for the library to link the site.
func (vm *VM) shortcutFor(s *callSite) func(*Thread, *callSite) (binding, error) {
	pool := s.from.Pool()
	kind, member := pool.MethodHandle(s.bootstrap.Method)
	if kind != classfile.RefInvokeStatic || pool.Tag(member) != classfile.TagMethodref || !vm.mayShortenSites() {
		return nil
	}
	const site, sited = "Ljava/lang/invoke/MethodType;", ")Ljava/lang/invoke/CallSite;"
	class, name, descriptor := pool.MemberRef(member)
	switch pool.ClassName(class) + "." + name + descriptor {
	case "java/lang/invoke/LambdaMetafactory.metafactory" + bootstrapPrefix + site + site + "Ljava/lang/invoke/MethodHandle;" + site + sited,
		"java/lang/invoke/LambdaMetafactory.altMetafactory" + bootstrapPrefix + site + "[Ljava/lang/Object;" + sited:
		return (*Thread).bindLambda
	case "java/lang/runtime/SwitchBootstraps.typeSwitch" + bootstrapPrefix + site + "[Ljava/lang/Object;" + sited:
		return (*Thread).bindTypeSwitch
	case "java/lang/invoke/StringConcatFactory.makeConcatWithConstants" + bootstrapPrefix + site + "Ljava/lang/String;[Ljava/lang/Object;" + sited:
		return (*Thread).bindConcat
	case "java/lang/runtime/ObjectMethods.bootstrap" + bootstrapPrefix +
		"Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;":
		return (*Thread).bindRecordMethod
	}
	return nil
}

// mayShortenSites reports whether nothing has asked to see or to change how the library links.
func (vm *VM) mayShortenSites() bool {
	tunesLinkage := func(p Property) bool {
		return strings.HasPrefix(p.Key, "java.lang.invoke.") || strings.HasPrefix(p.Key, "jdk.invoke.") ||
			strings.HasPrefix(p.Key, "jdk.internal.lambda.")
	}
	o := &vm.options
	return !o.LibraryLinkage && !vm.hasAgents() && !o.patchesBase() && !slices.ContainsFunc(o.Properties, tunesLinkage)
}

// linkShortcut binds a site to an adapter, and returns zero if it has none.
func (t *Thread) linkShortcut(from *Class, index classfile.Index, cells abi.Offset) (abi.Offset, error) {
	defer t.Release(t.Mark())
	s := callSiteOf(from, index)
	shortcut := t.vm.shortcutFor(s)
	if shortcut == nil {
		return 0, nil
	}
	defer t.resumeHashing(t.hashApart(from.DeclaredName(), uint32(index)))
	b, err := shortcut(t, s)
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

// resolveOperands loads what resolving a site would, in that order, but makes no method handles.
// It returns the classes, on which the library's answer depends. No operand is a dynamic constant.
func (t *Thread) resolveOperands(s *callSite) (classes []abi.Offset, err error) {
	loadTypes := func(descriptor string) {
		for part := range classfile.Types(descriptor) {
			var c *Class
			if c, err = t.accessibleType(s.from, part); err != nil {
				return
			}
			classes = append(classes, c.Self)
		}
	}
	pool := s.from.Pool()
	resolve := func(index classfile.Index) {
		named := index
		switch pool.Tag(index) {
		case classfile.TagMethodType:
			loadTypes(pool.MethodType(index))
			return
		case classfile.TagMethodHandle:
			_, member := pool.MethodHandle(index)
			named, _ = pool.Operands(member)
			defer func() {
				if err == nil {
					loadTypes(pool.Descriptor(member))
				}
			}()
		case classfile.TagClass:
		default:
			return
		}
		var c *Class
		if c, err = t.ResolveClass(s.from, named); err == nil {
			classes = append(classes, c.Self)
		}
	}
	// The built-in loaders do not care to be asked for the bootstrap method's classes.
	if !t.vm.DefiningLoader(s.from).unit.permanent {
		resolve(s.bootstrap.Method)
	}
	if classes = nil; err == nil {
		loadTypes(s.descriptor)
	}
	for i := 0; i < s.bootstrap.Args.Len() && err == nil; i++ {
		resolve(s.bootstrap.Args.At(i))
	}
	return classes, err
}

func (s *callSite) hasOperand(tag classfile.Tag) bool {
	for index := range s.bootstrap.Args.All() {
		if s.from.Pool().Tag(index) == tag {
			return true
		}
	}
	return false
}

// defineNestmate defines a hidden class that lives as long as a host's loader.
func (t *Thread) defineNestmate(host *Class, file []byte) (*Class, error) {
	return t.Define(ClassSource{
		Data: file, Loader: t.vm.DefiningLoader(host), Origin: host.ExternalName(), Lookup: host, Hidden: true, Nestmate: true, Strong: true,
		ProtectionDomain: t.heap.Load(t.Mirror(host), t.vm.known.mirror.domain),
	})
}

// defineAdapter returns the method of a new adapter. The classes that it names are the given
// ones, which may be hidden, or else the bootstrap loader's.
func (t *Thread) defineAdapter(host *Class, file []byte, named ...*Class) (*Method, error) {
	c, err := t.defineNestmate(host, file)
	if err != nil {
		return nil, err
	}
	c.State().Verified = true
	pool := c.Pool()
	for i := range classfile.Index(pool.Len()) {
		if pool.Tag(i) != classfile.TagClass || i == c.This {
			continue
		}
		var target *Class
		if at := slices.IndexFunc(named, func(c *Class) bool { return c.Name() == pool.ClassName(i) }); at >= 0 {
			target = named[at]
		} else if target, err = t.BootClass(pool.ClassName(i)); err != nil {
			return nil, err
		}
		c.ClassLink(i).Resolved = target.Self
	}
	t.vm.loaders.mu.Lock()
	defer t.vm.loaders.mu.Unlock()
	for _, other := range named {
		err = errors.Join(err, t.keepAlive(t.vm.unitOf(c), other))
	}
	return &c.Methods()[0], err
}

// concatenator returns the adapter for a shape of concatenation.
func (t *Thread) concatenator(shape string) (*Method, error) {
	if m, known := t.vm.linkage.concatenators.Load(shape); known {
		return m.(*Method), nil
	}
	made, err := t.defineAdapter(t.vm.known.string, adapter.Concat(shape))
	if err != nil {
		return nil, err
	}
	m, _ := t.vm.linkage.concatenators.LoadOrStore(shape, made)
	return m.(*Method), nil
}

func (t *Thread) bindWithPieces(target *Method, pieces []string) (binding, error) {
	array, err := t.NewArrayWith(t.vm.known.string, len(pieces), func(i int) (heap.Ref, error) { return t.NewName(pieces[i]) })
	if err != nil {
		return binding{}, err
	}
	appendix, err := t.Construct(adapter.Pieces, "([Ljava/lang/String;)V", Object(array))
	return binding{target, appendix}, err
}

func (t *Thread) bindConcat(s *callSite) (binding, error) {
	var texts []string
	for index := range s.bootstrap.Args.All() {
		if s.from.Pool().Tag(index) != classfile.TagString {
			return binding{}, nil
		}
		texts = append(texts, s.from.Pool().StringValue(index))
	}
	if len(texts) == 0 || classfile.Result(s.descriptor) != "Ljava/lang/String;" || classfile.ParamSlots(s.descriptor) > adapter.MostConcatSlots {
		return binding{}, nil
	}
	types := slices.Collect(classfile.Params(s.descriptor))
	pieces, ok := adapter.SplitRecipe(texts[0], len(types), texts[1:])
	if !ok {
		return binding{}, nil
	}
	if _, err := t.resolveOperands(s); err != nil {
		return binding{}, err
	}
	target, err := t.concatenator(adapter.ConcatShape(types))
	if err != nil {
		return binding{}, err
	}
	return t.bindWithPieces(target, pieces)
}

// asRecord returns what a site of ObjectMethods.bootstrap works on, if that is its own class and fields.
func (s *callSite) asRecord() (r adapter.Record, names []string, ok bool) {
	pool, operands, slots := s.from.Pool(), s.bootstrap.Args, 0
	if operands.Len() < 2 || operands.At(0) != s.from.This || pool.Tag(operands.At(1)) != classfile.TagString || s.from.IsHidden() {
		return r, nil, false
	}
	r.Class = s.from.Name()
	for i := 2; i < operands.Len(); i++ {
		if pool.Tag(operands.At(i)) != classfile.TagMethodHandle {
			return r, nil, false
		}
		kind, member := pool.MethodHandle(operands.At(i))
		class, name, descriptor := pool.MemberRef(member)
		f := s.from.DeclaredField(methodarea.Sign(name, descriptor))
		if kind != classfile.RefGetField || class != s.from.This || f == nil || f.IsStatic() {
			return r, nil, false
		}
		r.Components, slots = append(r.Components, adapter.Component{Name: name, Descriptor: descriptor}), slots+f.Kind.Slots()
	}
	if list := pool.StringValue(operands.At(1)); list != "" {
		names = strings.Split(list, ";")
	}
	// The library would take a control character for part of a recipe.
	plain := !strings.ContainsAny(pool.StringValue(operands.At(1))+r.Class, "\x01\x02")
	return r, names, plain && len(names) == len(r.Components) && !slices.Contains(names, "") && slots <= adapter.MostConcatSlots
}

func (t *Thread) bindRecordMethod(s *callSite) (b binding, err error) {
	r, names, ok := s.asRecord()
	form := s.name + strings.Replace(s.descriptor, "(L"+r.Class+";", "(this ", 1)
	const equals, hashCode, toString = "equals(this Ljava/lang/Object;)Z", "hashCode(this )I", "toString(this )Ljava/lang/String;"
	if !ok || form != equals && form != hashCode && form != toString {
		return b, nil
	}
	if _, err := t.resolveOperands(s); err != nil {
		return b, err
	}
	switch form {
	case equals:
		b.target, err = t.defineAdapter(s.from, r.Equals(), s.from)
	case hashCode:
		b.target, err = t.defineAdapter(s.from, r.HashCode(), s.from)
	default:
		return t.bindRecordText(s.from, r, names)
	}
	return b, err
}

func (t *Thread) bindRecordText(c *Class, r adapter.Record, names []string) (binding, error) {
	concat, err := t.concatenator(r.Shape())
	if err != nil {
		return binding{}, err
	}
	target, err := t.defineAdapter(c, r.ToString(concat.Class().Name()), c, concat.Class())
	if err != nil {
		return binding{}, err
	}
	simpleName, err := t.CallMethod(t.Mirror(c), "getSimpleName", "()Ljava/lang/String;")
	if err != nil {
		return binding{}, err
	}
	return t.bindWithPieces(target, adapter.RecordPieces(t.GoName(simpleName.Ref()), names))
}
