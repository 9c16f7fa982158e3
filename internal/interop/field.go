package interop

import (
	"context"
	"fmt"
	"reflect"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm"
)

type fieldKey struct {
	class  *vm.Class
	name   string
	static bool
}

func (s *session) field(key fieldKey) (*vm.Field, error) {
	return remember(s.env, key, func() (found *vm.Field, err error) {
		var names []string
		s.eachVisible(key.class, func(declarer *vm.Class, onlyPublic bool) {
			for i := range declarer.Fields() {
				f := &declarer.Fields()[i]
				if !isAllowed(f.Access, onlyPublic) || key.static && !f.IsStatic() {
					continue
				}
				if names = append(names, f.Name()); found == nil && f.Name() == key.name {
					found = f
				}
			}
		})
		if found != nil {
			return found, nil
		} else if key.static {
			return nil, noSuchMember(key.class, "static field", key.name, names)
		}
		return nil, noSuchMember(key.class, "field", key.name, names)
	})
}

// variable is a field of a class or of an object.
type variable struct {
	field  *vm.Field
	object vm.Handle
}

func (s *session) variable(key fieldKey, object vm.Handle) (variable, error) {
	f, err := s.field(key)
	if err == nil && f.IsStatic() {
		err = s.t.Initialise(f.Class())
	}
	return variable{f, object}, err
}

func (s *session) staticVariable(name string) (variable, error) {
	c, member, err := s.split(name)
	if err != nil {
		return variable{}, err
	}
	return s.variable(fieldKey{c, member, true}, vm.Handle{})
}

func (s *session) instanceVariable(object vm.Handle, name string) (variable, error) {
	return s.variable(fieldKey{s.t.ClassOf(object.Ref()), name, false}, object)
}

// distance is where the variable is until objects next move.
func (v variable) distance() uint64 {
	if v.field.IsStatic() {
		return uint64(v.field.Offset)
	}
	return v.object.Ref().Distance() + uint64(v.field.Offset)
}

func (s *session) get(v variable) (Value, error) {
	return s.value(v.field.Kind, s.t.Load(v.field.Kind, v.distance()).Word())
}

// set needs no fence for a volatile field, since the end of the call has one.
func (s *session) set(v variable, value any) error {
	f := v.field
	if f.IsFinal() {
		return fmt.Errorf("%s.%s is final", typeName(f.Class()), f.Name())
	}
	to, err := s.t.LoadType(s.env.vm.DefiningLoader(f.Class()), f.Descriptor())
	if err != nil {
		return err
	}
	converted, err := s.toJava(reflect.ValueOf(value), to)
	if err != nil {
		return explain(err, "set %s.%s", typeName(f.Class()), f.Name())
	}
	s.t.Store(f.Kind, v.distance(), converted)
	return nil
}

// Get reads a static field.
func (e *Env) Get(ctx context.Context, name string) (result Value, err error) {
	err = e.do(ctx, func(s *session) error {
		v, err := s.staticVariable(name)
		if err == nil {
			result, err = s.get(v)
		}
		return err
	})
	return result, err
}

// Set writes a static field.
func (e *Env) Set(ctx context.Context, name string, value any) error {
	return e.do(ctx, func(s *session) error {
		v, err := s.staticVariable(name)
		if err != nil {
			return err
		}
		return s.set(v, value)
	})
}

// Get reads a field of v, or the length of an array.
func (v Value) Get(ctx context.Context, name string) (result Value, err error) {
	err = v.use(ctx, name, func(s *session, object vm.Handle) (err error) {
		if name == "length" && s.t.ClassOf(object.Ref()).IsArray() {
			result, err = s.value(classfile.Int, uint64(s.t.Length(object.Ref())))
			return err
		}
		v, err := s.instanceVariable(object, name)
		if err == nil {
			result, err = s.get(v)
		}
		return err
	})
	return result, err
}

// Set writes a field of v.
func (v Value) Set(ctx context.Context, name string, value any) error {
	return v.use(ctx, name, func(s *session, object vm.Handle) error {
		v, err := s.instanceVariable(object, name)
		if err != nil {
			return err
		}
		return s.set(v, value)
	})
}
