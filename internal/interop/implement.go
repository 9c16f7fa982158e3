package interop

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// overridable returns the methods of an interface that a class may implement, and those of
// them that it must. Object provides the ones that it declares.
func (s *session) overridable(c *vm.Class) (all, abstract []*vm.Method) {
	for _, declarer := range slices.AppendSeq([]*vm.Class{c}, c.AllInterfaces()) {
		for i := range declarer.Methods() {
			m := &declarer.Methods()[i]
			if m.IsStatic() || m.IsPrivate() || c.LookupMethod(m.Signature()) != m {
				continue
			}
			if own := s.env.vm.ObjectClass().DeclaredMethod(m.Signature()); own != nil && own.IsPublic() {
				continue
			}
			if all = append(all, m); m.IsAbstract() {
				abstract = append(abstract, m)
			}
		}
	}
	return all, abstract
}

// functionalMethods returns the abstract methods of a functional interface: one, or several
// that generics make the same. It returns nothing for any other type.
func (s *session) functionalMethods(c *vm.Class) []*vm.Method {
	if !c.IsInterface() {
		return nil
	}
	_, abstract := s.overridable(c)
	for _, m := range abstract {
		if m.Name() != abstract[0].Name() || m.ArgWords != abstract[0].ArgWords || m != abstract[0] && m.Class() == abstract[0].Class() {
			return nil
		}
	}
	return abstract
}

// peerWay makes instances of a class that is generated when the first is needed.
func peerWay(to *vm.Class, price cost, methods []nativeMethod, peerOf func(v reflect.Value) *peer) way {
	var generated atomic.Pointer[vm.Class] // lives as long as the interface, and so as long as this way
	return way{cost: price, convert: func(s *session, v reflect.Value) (vm.Value, error) {
		c := generated.Load()
		if c == nil {
			var err error
			if c, err = s.definePeerClass("Go"+to.Name()[strings.LastIndexAny(to.Name(), "/$")+1:], to, methods); err != nil {
				return vm.Value{}, err
			}
			generated.Store(c)
		}
		object, err := s.newPeer(c, peerOf(detached(v)))
		return vm.Object(object), err
	}}
}

// funcWay makes a func an instance of a functional interface.
func (s *session) funcWay(from shape, to *vm.Class) (way, error) {
	sig, err := signatureOf(from.goType, false)
	if err != nil {
		return way{whyNot: err.Error()}, nil
	}
	var methods []nativeMethod
	var first *callback
	for _, m := range s.functionalMethods(to) {
		c, whyNot, err := s.callbackFor(sig, m, false)
		if c == nil {
			return way{whyNot: whyNot}, err
		}
		if first == nil {
			first = c
		} else if first.lanes == nil {
			c.lanes = nil // the peer will not be ready for them
		}
		e := s.env
		methods = append(methods, nativeMethod{m.Name(), m.Descriptor(), func(t *vm.Thread, args []uint64) (uint64, error) {
			if p := ownPeer(t, heap.Ref(args[0])); p != nil {
				return c.run(e, t, &p.target, args[1:])
			}
			return 0, throwNoPeer(t)
		}})
	}
	if first == nil {
		return way{}, nil
	}
	// A func is never worse than boxing: the ranking only chooses among interfaces.
	price := min(s.distance(first)/tierSize*2+min(first.cost%tierSize, 1), tierSize-1)
	return peerWay(to, price, methods, func(v reflect.Value) *peer { return &peer{value: v, target: first.targetOf(v)} }), nil
}

// goName is the Go method that stands for a Java one.
func goName(javaName string) string {
	initial, size := utf8.DecodeRuneInString(javaName)
	return string(unicode.ToUpper(initial)) + javaName[size:]
}

// implementWay makes a Go value an instance of an interface whose methods it has.
func (s *session) implementWay(from shape, to *vm.Class) (way, error) {
	if !to.IsInterface() || from.goType.NumMethod() == 0 {
		return way{}, nil
	}
	all, _ := s.overridable(to)
	var methods []nativeMethod
	var faults []string
	for _, m := range all {
		native, whyNot, err := s.methodFor(from.goType, goName(m.Name()), m)
		switch {
		case err != nil:
			return way{}, err
		case native != nil:
			methods = append(methods, nativeMethod{m.Name(), m.Descriptor(), native})
		case m.IsAbstract():
			faults = append(faults, whyNot)
		}
	}
	if len(faults) > 0 || len(methods) == 0 {
		return way{whyNot: strings.Join(faults, "; ")}, nil
	}
	toString := s.env.vm.ObjectClass().DeclaredMethod(methodarea.Sign("toString", "()Ljava/lang/String;"))
	native, _, err := s.methodFor(from.goType, "String", toString)
	if err != nil {
		return way{}, err
	} else if native != nil {
		methods = append(methods, nativeMethod{toString.Name(), toString.Descriptor(), native})
	}
	return peerWay(to, direct, methods, func(v reflect.Value) *peer { return &peer{value: v} }), nil
}

// methodFor returns a native that calls a Go type's method, or says why it cannot stand for m.
func (s *session) methodFor(goType reflect.Type, name string, m *vm.Method) (native vm.Native, whyNot string, err error) {
	method, ok := goType.MethodByName(name)
	if !ok {
		return nil, fmt.Sprintf("it has no method %s for %s", name, methodName(m)), nil
	}
	sig, err := signatureOf(method.Type, true)
	if err != nil {
		return nil, err.Error(), nil
	}
	c, whyNot, err := s.callbackFor(sig, m, false)
	if c == nil {
		return nil, whyNot, err
	}
	if goType.Kind() != reflect.Pointer {
		c.lanes = nil
	}
	e, unbound := s.env, c.targetOf(method.Func)
	return func(t *vm.Thread, args []uint64) (uint64, error) {
		p, to := ownPeer(t, heap.Ref(args[0])), unbound
		if p == nil {
			return 0, throwNoPeer(t)
		}
		to.receiver = p.value
		return c.run(e, t, &to, args[1:])
	}, "", nil
}

// Convert returns a Go value as an instance of a Java type.
func (e *Env) Convert(ctx context.Context, class string, value any) (result Value, err error) {
	err = e.do(ctx, func(s *session) error {
		to, err := s.class(class)
		if err != nil {
			return err
		}
		converted, err := s.toJava(reflect.ValueOf(value), to)
		if err == nil {
			result, err = s.value(to.Kind, converted.Word())
		}
		return err
	})
	return result, err
}
