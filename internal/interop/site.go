package interop

import (
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/vm"
)

// site is a name that Go calls, with the plans that its arguments have needed.
type site struct {
	class  *vm.Class
	how    form
	wanted selector
	plans  atomic.Pointer[[]*plan]
}

// siteKey has a class only for a call on a receiver.
type siteKey struct {
	name  string
	class *vm.Class
	how   form
}

// recentSites spares a session most searches of the Env's memo, whose hashing costs a third of a call.
type recentSites struct {
	unloads uint32 // the Env's count when the entries were made
	entries [32]struct {
		key  siteKey
		site *site
	}
}

// site returns the site of a key. It may load classes.
func (s *session) site(key siteKey) (*site, error) {
	if s.recent == nil || s.recent.unloads != s.env.unloads.Load() {
		s.recent = &recentSites{unloads: s.env.unloads.Load()}
	}
	slot := uint(len(key.name))
	if slot > 0 {
		slot += uint(key.name[slot-1])*7 + uint(key.name[slot/2])*3
	}
	if key.class != nil {
		slot += uint(key.class.Self / abi.ClassAlignment)
	}
	entry := &s.recent.entries[slot%uint(len(s.recent.entries))]
	if entry.site == nil || entry.key.class != key.class || entry.key.how != key.how || entry.key.name != key.name {
		found, err := remember(s.env, key, func() (*site, error) { return s.newSite(key) })
		if err != nil {
			return nil, err
		}
		entry.key, entry.site = key, found
	}
	return entry.site, nil
}

func (s *session) newSite(key siteKey) (*site, error) {
	switch key.how {
	case asStatic:
		c, member, err := s.split(key.name)
		return &site{class: c, how: asStatic, wanted: parseSelector(member)}, err
	case asConstructor:
		wanted := parseSelector(key.name)
		c, err := s.class(wanted.name)
		if err == nil && !c.IsArray() {
			err = checkConcrete(c)
		}
		return &site{class: c, how: asConstructor, wanted: selector{constructorName, wanted.overload}}, err
	default:
		return &site{class: key.class, how: key.how, wanted: parseSelector(key.name)}, nil
	}
}

// mostPlans bounds the search at a site that sees arguments of many classes.
const mostPlans = 32

func (s *session) callSite(at *site, args []argument, given []any) (Value, error) {
	var valueRoom [usualArguments]reflect.Value
	var shapeRoom [usualArguments]shape
	values, shapes := valueRoom[:0], shapeRoom[:0]
	for i, arg := range given {
		values = append(values, reflect.ValueOf(arg))
		sh, err := s.shapeOf(values[i])
		if err != nil {
			return Value{}, explain(err, "argument %d of %s", i+1, at.wanted.name)
		}
		shapes = append(shapes, sh)
	}
	p, err := s.planAt(at, shapes)
	if err != nil {
		return Value{}, err
	}
	word, err := s.carryOut(p, args, values)
	if err != nil {
		return Value{}, err
	}
	return s.value(p.result.Kind, word)
}

func (s *session) planAt(at *site, shapes []shape) (*plan, error) {
	var known []*plan
	if plans := at.plans.Load(); plans != nil {
		known = *plans
	}
	for _, p := range known {
		if slices.Equal(p.shapes, shapes) {
			return p, nil
		}
	}
	p, err := s.resolve(at.class, at.how, at.wanted, slices.Clone(shapes))
	if err == nil {
		plans := append([]*plan{p}, known[:min(len(known), mostPlans-1)]...)
		at.plans.Store(&plans)
	}
	return p, err
}
