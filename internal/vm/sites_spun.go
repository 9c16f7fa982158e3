package vm

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/adapter"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/callsite"
)

// For a lambda or a pattern switch the library spins a class. The site is bound to
// that class directly, and later runs define it from the cache without asking the library.

// spinning is a site that the library is linking.
type spinning struct {
	host *Class
	spun []*Class // nil for one that cannot be defined from its file alone
}

// noteSpun is told of each class that is defined.
func (t *Thread) noteSpun(c *Class, source *ClassSource, hasData bool) {
	if s := t.spinning; s != nil && source.Hidden && source.Lookup == s.host && source.Nestmate && source.Strong {
		if hasData {
			c = nil
		}
		s.spun = append(s.spun, c)
	}
}

// spunClass returns a new class for a site, initialised. If it has had the library link the
// site and that did not go as expected, it returns the library's binding instead.
func (t *Thread) spunClass(s *callsite.Site, usable func(*Class) bool) (*Class, binding, error) {
	if s.HasOperand(classfile.TagDynamic) {
		return nil, binding{}, nil
	}
	classes, err := t.resolveOperands(s)
	if err != nil {
		return nil, binding{}, err
	}
	if file := t.vm.saved.SpunClass(s.From, s.Index, classes); file != nil && t.mayUseHandles(s) {
		c, err := t.defineNestmate(s.From, file)
		if err == nil {
			err = t.Initialise(c)
		}
		return c, binding{}, err
	}
	outer, state := t.spinning, &spinning{host: s.From}
	t.spinning = state
	var target *Method
	var appendix abi.Offset
	t.vm.saved.OnlyOnce(func() { target, appendix, err = t.linkThroughLibrary(s.From, s.Index) })
	if t.spinning = outer; err != nil {
		return nil, binding{}, err
	}
	if len(state.spun) != 1 || state.spun[0] == nil || !usable(state.spun[0]) {
		return nil, binding{target, t.heap.Root(appendix)}, nil
	}
	// The labels of a switch are in its class, and those of a generated class are not to be saved.
	if c := state.spun[0]; s.From.HasSavedFile() || !s.HasOperand(classfile.TagString) {
		t.vm.saved.RecordSpunClass(s.From, s.Index, classes, c.File())
	}
	return state.spun[0], binding{}, nil
}

// mayUseHandles reports whether the methods among a site's operands pass their access checks, which
// depend on more than their classes. If not, the error is the library's to report.
func (t *Thread) mayUseHandles(s *callsite.Site) bool {
	for index := range s.Bootstrap.Args.All() {
		if s.From.Pool().Tag(index) != classfile.TagMethodHandle {
			continue
		}
		_, member := s.From.Pool().MethodHandle(index)
		if _, _, err := t.ResolveMethod(s.From, member); err != nil {
			t.Catch()
			return false
		}
	}
	return true
}

func (t *Thread) bindLambda(s *callsite.Site) (binding, error) {
	constructor := s.Descriptor[:len(s.Descriptor)-len(classfile.Result(s.Descriptor))] + "V"
	c, b, err := t.spunClass(s, func(c *Class) bool { return c.DeclaredMethod(methodarea.Sign("<init>", constructor)) != nil })
	if c == nil || err != nil {
		return b, err
	}
	if constructor != "()V" {
		b.target, err = t.defineAdapter(s.From, adapter.Factory(c.DeclaredName()+"$$Factory", c.Name(), constructor), c)
		return b, err
	}
	// One instance serves, and the site need only return it.
	objects, err := t.BootClass("java/util/Objects")
	if err == nil {
		b.target, err = t.FindMethod(objects, "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;")
	}
	if err == nil {
		b.appendix, err = t.New(c)
	}
	return b, err
}

func (t *Thread) bindTypeSwitch(s *callsite.Site) (binding, error) {
	if !strings.HasPrefix(s.Descriptor, "(L") {
		return binding{}, nil
	}
	plain := methodarea.Sign("typeSwitch", "(Ljava/lang/Object;I)I")
	c, b, err := t.spunClass(s, func(c *Class) bool { return c.DeclaredMethod(plain) != nil })
	if c != nil && err == nil {
		b.target = c.DeclaredMethod(plain)
	}
	return b, err
}
