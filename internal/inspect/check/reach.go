package check

import (
	"fmt"
	"iter"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// reach finds the methods that can run, by rapid type analysis: a virtual call reaches the
// methods that it selects in the classes that reachable code instantiates. The JDK's code is
// not followed, and is taken to call every method that overrides one of its own.
type reach struct {
	*scanner
	queue        []*vm.Method
	reached      map[*vm.Method]bool
	called       map[*vm.Method]bool
	usable       map[*vm.Class]bool // false if it fails verification
	initialised  map[*vm.Class]bool
	instantiated map[*vm.Class]bool
	instances    map[*vm.Class][]*vm.Class // by supertype
	mentioned    map[*vm.Class]bool
}

func (s *scanner) scanReachable() error {
	r := &reach{
		scanner: s, reached: map[*vm.Method]bool{}, called: map[*vm.Method]bool{}, usable: map[*vm.Class]bool{},
		initialised: map[*vm.Class]bool{}, instantiated: map[*vm.Class]bool{}, instances: map[*vm.Class][]*vm.Class{},
		mentioned: map[*vm.Class]bool{},
	}
	s.reach = r
	for _, root := range s.options.From {
		name := strings.ReplaceAll(root, ".", "/")
		if len(s.path.Copies(name)) == 0 {
			return fmt.Errorf("there is no class %s on the class path", root)
		}
		if class := r.load(name); class != nil {
			r.start(class)
		}
	}
	for ; len(r.queue) > 0 && s.failure == nil; r.queue = r.queue[1:] {
		s.scanMethod(r.queue[0])
	}
	return nil
}

func (r *reach) load(name string) *vm.Class {
	class, err := r.t.FindClass(r.loader, name)
	if err != nil {
		r.reportClass(name, Loading, err)
	}
	return class
}

// start enters a class as the launcher would or, if it has no main method, by every method.
func (r *reach) start(class *vm.Class) {
	r.initialise(class)
	for _, descriptor := range [...]string{"([Ljava/lang/String;)V", "()V"} {
		if main := class.LookupMethod(methodarea.Sign("main", descriptor)); main != nil {
			if r.method(main); !main.IsStatic() {
				r.construct(class)
			}
			return
		}
	}
	r.instantiate(class)
	for i := range class.Methods() {
		r.method(&class.Methods()[i])
	}
}

func (r *reach) follow(op classfile.Opcode, target vm.Target) {
	switch op {
	case classfile.OpNew:
		r.instantiate(target.Named)
	case classfile.OpGetstatic, classfile.OpPutstatic:
		r.initialise(target.Field.Class())
	case classfile.OpInvokestatic:
		r.initialise(target.Method.Class())
		r.method(target.Method)
	case classfile.OpInvokespecial:
		r.method(target.Method)
	case classfile.OpInvokevirtual, classfile.OpInvokeinterface:
		r.call(target.Method)
	case classfile.OpLdc:
		r.mention(target.Named)
	default:
	}
}

func (r *reach) isUsable(class *vm.Class) bool {
	usable, known := r.usable[class]
	if !known {
		usable = r.isOwn(class) && r.link(class)
		r.usable[class] = usable
	}
	return usable
}

func (r *reach) method(m *vm.Method) {
	if m != nil && !r.reached[m] && r.isUsable(m.Class()) {
		r.reached[m], r.queue = true, append(r.queue, m)
	}
}

func (r *reach) initialise(class *vm.Class) {
	if r.initialised[class] || !r.isUsable(class) {
		return
	}
	r.initialised[class] = true
	r.method(class.DeclaredMethod(methodarea.Sign("<clinit>", "()V")))
	for super := range supertypes(class) {
		if !class.IsInterface() && (!super.IsInterface() || super.HasDefaults) { // JVMS 5.5, step 7
			r.initialise(super)
		}
	}
}

// instantiate takes an interface for a lambda that implements it.
func (r *reach) instantiate(class *vm.Class) {
	if r.instantiated[class] || !r.isUsable(class) {
		return
	}
	r.instantiated[class] = true
	r.initialise(class)
	for super := range supertypes(class) {
		r.instances[super] = append(r.instances[super], class)
		own := r.isOwn(super)
		for i := range super.Methods() {
			if m := &super.Methods()[i]; m.Dispatch != abi.DispatchDirect && (r.called[m] || !own) {
				r.method(selected(class, m))
			}
		}
	}
}

func (r *reach) construct(class *vm.Class) {
	r.instantiate(class)
	r.method(class.DeclaredMethod(methodarea.Sign("<init>", "()V")))
}

func (r *reach) call(resolved *vm.Method) {
	if r.called[resolved] {
		return
	}
	r.called[resolved] = true
	r.method(resolved) // reflection may have made the receiver
	for _, class := range r.instances[resolved.Class()] {
		r.method(selected(class, resolved))
	}
}

// mention takes a class literal for the argument of ServiceLoader.load, if the class has providers.
func (r *reach) mention(service *vm.Class) {
	if r.mentioned[service] {
		return
	}
	r.mentioned[service] = true
	for _, name := range r.path.Providers(service.Name()) {
		if provider := r.load(name); provider != nil {
			r.construct(provider)
		}
	}
}

func selected(receiver *vm.Class, resolved *vm.Method) *vm.Method {
	if receiver.IsInterface() {
		return receiver.LookupMethod(resolved.Signature())
	}
	return receiver.Select(resolved)
}

// supertypes yields a class, its superclasses and all its interfaces.
func supertypes(class *vm.Class) iter.Seq[*vm.Class] {
	return func(yield func(*vm.Class) bool) {
		for super := class; super != nil; super = super.Super() {
			if !yield(super) {
				return
			}
		}
		class.AllInterfaces()(yield)
	}
}
