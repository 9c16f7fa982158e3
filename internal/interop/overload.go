package interop

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// form is a way to call a method.
type form uint8

const (
	asStatic      form = iota
	asConstructor      // returns the new object
	onReceiver         // the receiver is apart from the arguments
	// asExpression is Java's Class::name: a static method, or one whose receiver is the first argument.
	asExpression
)

func (f form) allows(m *vm.Method) bool {
	return m.IsConstructor() == (f == asConstructor) && (f != asStatic || m.IsStatic())
}

func (f form) String() string {
	return [...]string{"static method", "constructor", "method", "method"}[f]
}

// plan is how to call a method on arguments of some shapes.
type plan struct {
	method *vm.Method
	shapes []shape
	// params has the type that each argument converts to, and ways the conversion.
	params []*vm.Class
	ways   []way
	// gathered is the component type of the array that takes the arguments from fixed on, or nil.
	gathered *vm.Class
	fixed    int
	result   *vm.Class
	tier     cost

	static        *vm.Class // of a static method
	isConstructor bool
	selected      inlineCache
}

// resolve chooses among the overloads of a class.
func (s *session) resolve(c *vm.Class, how form, wanted selector, shapes []shape) (*plan, error) {
	var named []*vm.Method
	var names []string
	var plans []*plan
	var whyNot []string
	for _, m := range s.methodsOf(c) {
		if !how.allows(m) {
			continue
		}
		if names = append(names, m.Name()); m.Name() != wanted.name {
			continue
		}
		if named = append(named, m); !wanted.matches(m) {
			continue
		}
		p, reason, err := s.planFor(c, m, how == asExpression && !m.IsStatic(), shapes)
		switch {
		case s.t.Threw(err, vm.NoClassDefFoundError): // an overload for a library that is absent
			whyNot = append(whyNot, "; "+methodName(m)+" needs the missing class "+s.t.GoString(s.ask(s.t.Catch(), "getMessage", "()Ljava/lang/String;")))
		case err != nil:
			return nil, err
		case p != nil:
			plans = append(plans, p)
		case reason != "":
			whyNot = append(whyNot, "; "+reason)
		}
	}
	if len(named) == 0 {
		return nil, noSuchMember(c, how.String(), strings.TrimPrefix(wanted.name, constructorName), names)
	}
	best := bestPlans(plans)
	if len(best) == 1 {
		p := best[0]
		if p.isConstructor = how == asConstructor; p.method.IsStatic() {
			p.static = p.method.Class()
		}
		return p, s.provideCaller(p.method)
	}
	call := strings.TrimSuffix(typeName(c)+"."+wanted.name, "."+constructorName) + wanted.overload
	given := strings.Trim(strings.ReplaceAll(fmt.Sprintf("%q", shapes), `" "`, ", "), `[]"`)
	if len(best) == 0 {
		return nil, fmt.Errorf("%s does not take (%s)%s%s", call, given, strings.Join(whyNot, ""), listMethods(named))
	}
	named = named[:0]
	for _, p := range best {
		named = append(named, p.method)
	}
	return nil, errors.New(call + " is ambiguous for (" + given + ")" + nameOne + listMethods(named))
}

// provideCaller lets a method that looks at its caller find a class on the class path.
func (s *session) provideCaller(m *vm.Method) error {
	if !m.Traits.Has(methodarea.CallerSensitive) || s.t.OutermostCaller() != 0 {
		return nil
	}
	caller, err := s.definePeerClass("Go", s.env.vm.ObjectClass(), nil)
	if err == nil {
		s.env.vm.SetOutermostCaller(caller)
	}
	return err
}

// planFor returns the cheaper of calling a method as it is and gathering its variable arguments, or nil.
func (s *session) planFor(c *vm.Class, m *vm.Method, withReceiver bool, shapes []shape) (best *plan, whyNot string, err error) {
	count, variable := classfile.ParamCount(m.Descriptor()), m.Access.Has(classfile.AccVarargs) && strings.Contains(m.Descriptor(), "[")
	if withReceiver {
		count++
	}
	if len(shapes) != count && (!variable || len(shapes) < count-1) {
		return nil, "", nil
	}
	declared, result, err := s.typesOf(m, withReceiver)
	if err != nil {
		return nil, "", err
	}
	if withReceiver {
		declared[0] = c
	}
	if m.IsConstructor() {
		result = c
	}
	var attempts []*plan
	if len(shapes) == count {
		attempts = append(attempts, &plan{params: declared, fixed: count})
	}
	if variable && declared[count-1].IsArray() {
		component := declared[count-1].ComponentType()
		params := slices.Concat(declared[:count-1], slices.Repeat([]*vm.Class{component}, len(shapes)-count+1))
		attempts = append(attempts, &plan{params: params, fixed: count - 1, gathered: component, tier: spread})
	}
	for _, p := range attempts {
		p.method, p.shapes, p.result = m, slices.Clone(shapes), result
		for i, param := range p.params {
			w, err := s.wayOf(shapes[i], param)
			if err != nil {
				return nil, "", err
			} else if !w.exists() {
				whyNot = w.whyNot
				break
			}
			p.ways, p.tier = append(p.ways, w), max(p.tier, w.cost/tierSize*tierSize)
		}
		if len(p.ways) == len(shapes) && (best == nil || p.tier < best.tier) {
			best = p
		}
	}
	return best, whyNot, nil
}

// bestPlans returns those that no other is better than.
func bestPlans(plans []*plan) (best []*plan) {
	for _, p := range plans {
		if !slices.ContainsFunc(plans, func(other *plan) bool { return other.isAsGoodAs(p) && !p.isAsGoodAs(other) }) {
			best = append(best, p)
		}
	}
	return best
}

// isAsGoodAs is JLS 15.12.2.5, with the costs of conversions in place of subtyping where they differ.
func (p *plan) isAsGoodAs(other *plan) bool {
	if p.tier != other.tier {
		return p.tier < other.tier
	}
	if (p.gathered == nil) != (other.gathered == nil) {
		return p.gathered == nil
	}
	for i, w := range p.ways {
		if rival := other.ways[i].cost; w.cost > rival || w.cost == rival && !p.params[i].IsSubtypeOf(other.params[i]) {
			return false
		}
	}
	return len(p.params) > p.fixed || p.gathered == nil || p.gathered.IsSubtypeOf(other.gathered) || !other.gathered.IsSubtypeOf(p.gathered)
}
