package interop

import (
	"math/big"
	"reflect"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// isLibraryType reports whether a Go type converts by what it means, and not by its kind.
func isLibraryType(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[time.Time](), reflect.TypeFor[time.Duration](), reflect.TypeFor[big.Int](), reflect.TypeFor[big.Rat]():
		return true
	}
	return false
}

func (s *session) libraryWay(from shape, to *vm.Class) (way, error) {
	switch from.goType {
	case reflect.TypeFor[time.Time]():
		return s.timeWay(to)
	case reflect.TypeFor[time.Duration]():
		return s.classWay(to, []string{"java/time/Duration"}, func(x *script, _ string, v reflect.Value) result {
			return x.static("java/time/Duration", "ofNanos", "(J)Ljava/time/Duration;", vm.Long(v.Int()))
		})
	case reflect.TypeFor[big.Int]():
		return s.classWay(to, []string{bigInteger, bigDecimal}, func(x *script, class string, v reflect.Value) result {
			n, _ := reflect.TypeAssert[big.Int](v)
			return newBig(x, new(big.Rat).SetInt(&n), class)
		})
	}
	return s.classWay(to, []string{bigDecimal, bigInteger}, func(x *script, class string, v reflect.Value) result {
		n, _ := reflect.TypeAssert[big.Rat](v)
		return newBig(x, &n, class)
	})
}

// classWay makes an instance of the first of some classes that suits a type.
func (s *session) classWay(to *vm.Class, classes []string, build func(x *script, class string, v reflect.Value) result) (way, error) {
	for i, name := range classes {
		c, err := s.t.BootClass(name)
		if err != nil {
			return way{}, err
		}
		if c.IsSubtypeOf(to) {
			price := direct
			if i > 0 {
				price = wrapped + cost(i)
			}
			return way{cost: price, convert: func(s *session, v reflect.Value) (vm.Value, error) {
				x := script{t: s.t}
				return x.returns(build(&x, name, v))
			}}, nil
		}
	}
	return way{}, nil
}

func (s *session) libraryToGo(object heap.Ref, into reflect.Value) (ok bool, err error) {
	x, c := script{t: s.t}, s.t.ClassOf(object)
	source := x.hold(object, nil)
	var n *big.Rat
	switch {
	case into.Type() == reflect.TypeFor[time.Time]():
		moment, ok := s.timeOf(&x, source)
		into.Set(reflect.ValueOf(moment))
		return ok, x.err
	case into.Type() == reflect.TypeFor[time.Duration]():
		if c.Name() != "java/time/Duration" {
			return false, nil
		}
		into.SetInt(x.call(source, "toNanos", "()J").Long())
		return true, x.err
	case s.isA(c, bigInteger):
		n = new(big.Rat).SetInt(readBigInteger(&x, source))
	case s.isA(c, bigDecimal):
		n = readBigDecimal(&x, source)
	}
	if n == nil || x.err != nil {
		return false, x.err
	}
	return true, storeBig(n, into)
}
