package interop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/cortadovm/cortado/internal/vm"
)

// Bind makes a Go func the body of a native method.
func (e *Env) Bind(ctx context.Context, name string, function any) error {
	body := reflect.ValueOf(function)
	if body.Kind() != reflect.Func || body.IsNil() {
		return fmt.Errorf("bind %s: %T is not a func, or is nil", name, function)
	}
	return e.do(ctx, func(s *session) error {
		sig, err := signatureOf(body.Type(), false)
		if err != nil {
			return err
		}
		class, member, err := s.split(name)
		if err != nil {
			return err
		}
		m, c, err := s.nativeFor(sig, class, parseSelector(member))
		if err != nil {
			return explain(err, "bind %s", name)
		}
		to, skipped := c.targetOf(body), int(m.ArgWords)-len(c.params)
		e.vm.BindNative(m, func(t *vm.Thread, args []uint64) (uint64, error) { return c.run(e, t, &to, args[skipped:]) })
		return nil
	})
}

// nativeFor picks the native method that a signature suits best.
func (s *session) nativeFor(sig signature, class *vm.Class, wanted selector) (*vm.Method, *callback, error) {
	if class.Trusted {
		return nil, nil, errors.New("the class library's native methods are the VM's own")
	}
	var natives, best []*vm.Method
	var chosen *callback
	var least cost
	whyNot := "there is no such native method"
	for i := range class.Methods() {
		m := &class.Methods()[i]
		if !m.IsNative() {
			continue
		}
		if natives = append(natives, m); !wanted.matches(m) {
			continue
		}
		c, reason, err := s.callbackFor(sig, m, !m.IsStatic() && len(sig.params) == int(m.ArgWords))
		if whyNot = cmp.Or(reason, whyNot); err != nil {
			return nil, nil, err
		} else if c == nil {
			continue
		}
		switch price := s.distance(c); {
		case chosen == nil || price < least:
			chosen, least, best = c, price, []*vm.Method{m}
		case price == least:
			best = append(best, m)
		}
	}
	switch len(best) {
	case 0:
		return nil, nil, errors.New(whyNot + listMethods(natives))
	case 1:
		return best[0], chosen, nil
	}
	return nil, nil, errors.New("it is ambiguous" + nameOne + listMethods(best))
}

// distance is how far a callback's Go types are from the method's.
func (s *session) distance(c *callback) cost {
	total := c.cost
	for i, class := range c.params {
		if w, err := s.wayOf(shape{goType: c.signature.params[i]}, class); err == nil && w.exists() {
			total += w.cost
		} else {
			total += stretched + tierSize
		}
	}
	return total
}
