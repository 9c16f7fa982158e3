package vm

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/adapter"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/callsite"
)

// For a lambda or a pattern switch the library spins a class. It would spin the same one again
// for the same constant over the same classes, so the cache keeps its file.

// savedSite starts the record of a site. The offsets of its operands' classes follow, and then the file.
type savedSite struct{ Index, Classes uint32 }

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
	head := slices.Concat(region.Bytes([]savedSite{{uint32(s.Index), uint32(len(classes))}}))
	for _, c := range classes {
		head = binary.NativeEndian.AppendUint32(head, uint32(c.Self))
	}
	for data := range t.vm.saved.layer.Find(recordSite, siteOwner(s)) {
		if file, same := strings.CutPrefix(region.BytesString(data), string(head)); same && t.mayUseHandles(s) {
			c, err := t.defineNestmate(s.From, region.StringBytes(file))
			if err == nil {
				err = t.Initialise(c)
			}
			return c, binding{}, err
		}
	}
	outer, state := t.spinning, &spinning{host: s.From}
	t.spinning = state
	var target *Method
	var appendix abi.Offset
	t.vm.onlyOnce(func() { target, appendix, err = t.linkThroughLibrary(s.From, s.Index) })
	if t.spinning = outer; err != nil {
		return nil, binding{}, err
	}
	if len(state.spun) != 1 || state.spun[0] == nil || !usable(state.spun[0]) {
		return nil, binding{target, t.heap.Root(appendix)}, nil
	}
	// The labels of a switch are in its class, and those of a generated class are not to be saved.
	if c := state.spun[0]; s.From.HasSavedFile() || !s.HasOperand(classfile.TagString) {
		const cost = 300_000
		record(&t.vm.saved, recordSite, siteOwner(s), 0, cost, append(head, c.File()...)...)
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

// siteOwner spreads the sites of a class over owners that no other class's can have.
func siteOwner(s *callsite.Site) uint32 {
	return uint32(s.From.Self) + uint32(s.Index)%abi.ClassAlignment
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
