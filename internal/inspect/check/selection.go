package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// The errors here depend on the receiver, so resolving an instruction does not show them.

// gap is a method that a receiver has no single body for.
type gap struct {
	receiver *vm.Class // for a lambda, its interface
	lambda   *vm.Frame
}

// lambda is a place that makes a lambda which leaves a method of its interface abstract.
type lambda struct {
	gap
	method *vm.Method
}

func (s *scanner) noteLambda(at vm.Frame, index classfile.Index, bootstrap classfile.Bootstrap) {
	pool := at.Method.Class().Pool()
	_, factory := pool.MethodHandle(bootstrap.Method)
	_, name, descriptor := pool.Dynamic(index)
	if class, _ := pool.Operands(factory); pool.Tag(index) != classfile.TagInvokeDynamic || pool.ClassName(class) != "java/lang/invoke/LambdaMetafactory" {
		return
	}
	made := s.machine.FindLoaded(s.loader, classfile.ClassNameOf(classfile.Result(descriptor)))
	if made == nil {
		return
	}
	if s.reach != nil {
		s.reach.instantiate(made)
	}
	// Among the arguments are the descriptors of the method and of its bridges.
	implements := func(m *vm.Method) bool {
		for argument := range bootstrap.Args.All() {
			if pool.Tag(argument) == classfile.TagMethodType && m.Name() == name && pool.MethodType(argument) == m.Descriptor() {
				return true
			}
		}
		inherited := made.Super().DeclaredMethod(m.Signature())
		return inherited != nil && inherited.IsPublic() || !made.LookupMethod(m.Signature()).IsAbstract()
	}
	if !made.IsInterface() {
		s.report(problem{class: vm.IncompatibleClassChangeError, message: made.ExternalName() + " is not an interface", about: made.Name()}, s.siteAt(at))
		return
	}
	for super := range supertypes(made) {
		for i := range super.Methods() {
			if m := &super.Methods()[i]; m.IsAbstract() && !implements(m) {
				s.lambdas = append(s.lambdas, lambda{gap{made, &at}, m})
			}
		}
	}
}

// receivers yields the classes that may have instances.
func (s *scanner) receivers(yield func(*vm.Class) bool) {
	for _, class := range s.classes {
		if !class.IsAbstract() && (s.reach == nil || s.reach.instantiated[class]) && !yield(class) {
			return
		}
	}
}

// checkSelections reports the calls that select no method, or an abstract one, on some receiver.
func (s *scanner) checkSelections() {
	gaps := map[methodarea.Signature][]gap{}
	add := func(g gap, m *vm.Method) {
		known := gaps[m.Signature()]
		if len(known) > 0 && known[len(known)-1] == g {
			return
		}
		gaps[m.Signature()] = append(known, g)
		// The core library's interfaces hardly ever grow, and it calls all their methods.
		if s.machine.ModuleOfClass(m.Class()).Name == "java.base" {
			site := s.siteOfClass(g.receiver.Name(), CalledByJDK)
			if g.lambda != nil {
				site = s.siteAt(*g.lambda)
			}
			s.reportGap(g, m, site)
		}
	}
	for _, l := range s.lambdas {
		add(l.gap, l.method)
	}
	for class := range s.receivers {
		if isPartialByDesign(class) {
			continue
		}
		for super := range supertypes(class) {
			for i := 0; i < len(super.Methods()) && (super.IsAbstract() || super == class); i++ {
				if m := &super.Methods()[i]; m.Dispatch != abi.DispatchDirect && (class.Select(m) == nil || class.Select(m).IsAbstract()) {
					add(gap{receiver: class}, m)
				}
			}
		}
	}
	if len(gaps) == 0 {
		return
	}
	area := s.machine.Area()
	for _, c := range s.calls {
		resolved := area.Method(c.resolved)
		for _, g := range gaps[resolved.Signature()] {
			if g.receiver.IsSubtypeOf(area.Class(c.named)) {
				s.reportGap(g, resolved, s.siteAt(vm.Frame{Method: area.Method(c.caller), BCI: int(c.bci)}))
			}
		}
	}
}

// isPartialByDesign reports whether a class is from a language that lets it implement only part
// of an interface. The compilers of the others do not, so that a gap shows a change.
func isPartialByDesign(class *vm.Class) bool {
	source, _ := class.Pool().SourceFile(class.Attributes)
	return strings.HasSuffix(source, ".clj") || strings.HasSuffix(source, ".cljc")
}

func (s *scanner) reportGap(g gap, resolved *vm.Method, site Site) {
	p := problem{about: g.receiver.Name(), involved: []string{resolved.Class().Name()}}
	if s.ignores(resolved.Class().Name()) {
		return
	}
	if g.lambda != nil {
		p.about, p.class = g.lambda.Method.Class().Name(), vm.AbstractMethodError
		p.message = fmt.Sprintf("The lambda at %v does not implement '%s'", *g.lambda, spellMethod(resolved))
	} else if _, err := s.t.Select(g.receiver, resolved); err == nil || !s.catch(&p, err) {
		return
	}
	if p.class == vm.AbstractMethodError {
		p.hint = abstractHint(g.receiver, resolved)
	}
	s.report(p, site)
}

// assignment is a use of one type as an interface.
type assignment struct{ from, to string }

func (c *Checker) noteTrust(at vm.Frame, from, to string) {
	if c.loader == nil || strings.HasPrefix(from, "java/") {
		return
	}
	if known := c.machine.FindLoaded(c.loader, from); known != nil {
		if wanted := c.machine.FindLoaded(c.loader, to); !c.isOwn(known) || wanted == nil || known.IsSubtypeOf(wanted) {
			return
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := assignment{from, to}
	c.trusted[key] = append(c.trusted[key], at)
}

// checkTrust reports values that verification took for interfaces that they cannot implement. A
// compiler may give a value any of its supertypes, so one subtype that does implement it is an excuse.
func (s *scanner) checkTrust() {
	for a, places := range s.trusted {
		from, to := s.machine.FindLoaded(s.loader, a.from), s.machine.FindLoaded(s.loader, a.to)
		if from == nil || to == nil || !s.isOwn(from) || from.IsSubtypeOf(to) {
			continue
		}
		possible, excused := false, false
		for class := range s.receivers {
			if class.IsSubtypeOf(from) {
				possible, excused = true, excused || class.IsSubtypeOf(to)
			}
		}
		p := problem{about: a.from, involved: []string{a.to}}
		if !possible || excused || s.ignores(a.to) || !s.catch(&p, s.t.ThrowNotImplemented(from, to)) {
			continue
		}
		p.hint = fmt.Sprintf("%s no longer implements %s, the caller was compiled when it did", shortName(from.Name()), shortName(to.Name()))
		for _, at := range slices.Compact(places) {
			if (s.reach == nil || s.reach.reached[at.Method]) && s.isOwn(at.Method.Class()) {
				s.report(p, s.siteOfDeclared(at))
			}
		}
	}
}
