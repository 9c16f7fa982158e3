package interop

import (
	"context"
	"fmt"
	"reflect"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/gocall"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// signature is a Go func type that may stand for a Java method, in either direction:
//
//	func([receiver,] [context.Context,] parameters...) ([result,] [error])
type signature struct {
	goType reflect.Type
	// first is the index of the first parameter that Java has too.
	first                 int
	params                []reflect.Type
	result                reflect.Type // nil if there is none
	takesContext, mayFail bool
}

func signatureOf(function reflect.Type, hasReceiver bool) (signature, error) {
	sig := signature{goType: function}
	if function.Kind() != reflect.Func {
		return sig, fmt.Errorf("%s is not a func", function)
	}
	if hasReceiver {
		sig.first++
	}
	if sig.takesContext = function.NumIn() > sig.first && function.In(sig.first) == reflect.TypeFor[context.Context](); sig.takesContext {
		sig.first++
	}
	for i := sig.first; i < function.NumIn(); i++ {
		sig.params = append(sig.params, function.In(i))
	}
	results := function.NumOut()
	if sig.mayFail = results > 0 && function.Out(results-1) == reflect.TypeFor[error](); sig.mayFail {
		results--
	}
	if results > 1 {
		return sig, fmt.Errorf("%s has more results than a value and an error", function)
	} else if results == 1 {
		sig.result = function.Out(0)
	}
	return sig, nil
}

// lane is how a value crosses between a register of Go's and a Java type, without reflection.
type lane struct {
	slot    gocall.Slot
	traffic traffic
	goType  reflect.Type
	class   *vm.Class
	kind    classfile.Kind // of the class
	// shared is the numbers whose bits are the same on both sides. It spares most of them [scalar.as].
	shared bitRange
}

type traffic uint8

const (
	closedLane traffic = iota
	primitives         // a Go number and a Java primitive
	boxes              // a Go number and an object
	texts
	optionalTexts // *string, which is how Go takes a string that may be null
	byteArrays
	values
)

// laneOf returns a closed lane for types that need reflection.
func (s *session) laneOf(slot gocall.Slot, goType reflect.Type, class *vm.Class) lane {
	l, object := lane{slot: slot, goType: goType, class: class, kind: class.Kind, shared: noBits}, s.env.vm.ObjectClass()
	switch kind := goType.Kind(); {
	case goType == s.env.valueType:
		l.traffic = values
	case goType.NumMethod() > 0 && (isLibraryType(goType) || !class.IsPrimitive()): // it may implement the class
	case isScalar(kind) && class.IsPrimitive():
		l.traffic, l.shared = primitives, sharedBits(kind, goKinds[class.Kind])
	case isScalar(kind):
		l.traffic = boxes
	case kind == reflect.String && s.env.vm.StringClass().IsSubtypeOf(class):
		l.traffic = texts
	case goType == reflect.TypeFor[*string]() && s.env.vm.StringClass().IsSubtypeOf(class):
		l.traffic = optionalTexts
	case kind == reflect.Slice && goType.Elem().Kind() == reflect.Uint8 && (class.Name() == "[B" || class == object):
		l.traffic = byteArrays
	}
	return l
}

// toJava converts what the lane's register holds.
func (l *lane) toJava(s *session, r *gocall.Registers) (vm.Value, error) {
	switch l.traffic {
	case primitives, boxes:
		bits := r.Bits(l.slot)
		if l.shared.has(bits) {
			return vm.Long(int64(wordOfBits(l.kind, bits))), nil
		}
		return s.scalarToJava(scalar{l.slot.Kind, bits}, javaKinds[l.slot.Kind], l.class)
	case texts:
		return s.newString(r.String(l.slot))
	case optionalTexts:
		if text := gocall.Pointer[string](r, l.slot); text != nil {
			return s.newString(*text)
		}
		return vm.Object(0), nil
	case byteArrays:
		array, err := s.t.NewBytes(r.Bytes(l.slot))
		return vm.Object(array), err
	default:
		h, word := gocall.Pair[handle](r, l.slot)
		return s.pass(Value{h, word}, l.class)
	}
}

// toGo puts a value of the lane's class in its register.
func (l *lane) toGo(s *session, r *gocall.Registers, word uint64) error {
	kind, object := l.kind, heap.Ref(word)
	switch l.traffic {
	case boxes:
		var unboxed vm.Value
		if kind, unboxed = s.t.Unbox(object); kind == classfile.Reference {
			break
		}
		word = unboxed.Word()
		fallthrough
	case primitives:
		n := scalarOfWord(kind, word)
		bits, ok := n.bits, l.shared.has(n.bits)
		if !ok {
			bits, ok = n.as(l.slot.Kind)
		}
		if r.SetBits(l.slot, bits); !ok {
			return n.misfit(l.goType)
		}
		return nil
	case texts:
		if object != 0 && s.t.ClassOf(object) == s.env.vm.StringClass() {
			r.SetString(l.slot, s.t.GoString(object))
			return nil
		}
	case optionalTexts:
		if object != 0 && s.t.ClassOf(object) == s.env.vm.StringClass() {
			r.SetPointer(l.slot, reflect.ValueOf(new(s.t.GoString(object))))
			return nil
		}
	case byteArrays:
		if object != 0 && s.t.ClassOf(object).Name() == "[B" {
			r.SetBytes(l.slot, s.goBytes(object))
			return nil
		}
	default:
		v, err := s.value(kind, word)
		gocall.SetPair(r, l.slot, v.handle, v.word)
		return err
	}
	unusual := reflect.New(l.goType).Elem()
	err := s.toGo(kind, word, unusual)
	l.set(r, unusual)
	return err
}

func (l *lane) set(r *gocall.Registers, v reflect.Value) {
	switch l.traffic {
	case primitives, boxes:
		r.SetBits(l.slot, scalarOf(v).bits)
	case texts:
		r.SetString(l.slot, v.String())
	case optionalTexts:
		r.SetPointer(l.slot, v)
	case byteArrays:
		r.SetBytes(l.slot, v.Bytes())
	default:
		gocall.SetPair[handle](r, l.slot, nil, 0) // only ever the zero Value
	}
}

// lanes is the way of a call whose every value has an open lane.
type lanes struct {
	layout                 *gocall.Layout
	params                 []lane
	result                 lane
	contextSlot, errorSlot gocall.Slot
}

// lanesOf returns nil if a call between a signature and Java's types needs reflection.
func (s *session) lanesOf(sig signature, params []*vm.Class, result *vm.Class) *lanes {
	all := &lanes{layout: gocall.LayoutOf(sig.goType)}
	if all.layout == nil {
		return nil
	}
	if sig.takesContext {
		all.contextSlot = all.layout.In[sig.first-1]
	}
	if sig.mayFail {
		all.errorSlot = all.layout.Out[len(all.layout.Out)-1]
	}
	for i, class := range params {
		all.params = append(all.params, s.laneOf(all.layout.In[sig.first+i], sig.params[i], class))
		if all.params[i].traffic == closedLane {
			return nil
		}
	}
	if sig.result != nil {
		if all.result = s.laneOf(all.layout.Out[0], sig.result, result); all.result.traffic == closedLane {
			return nil
		}
	}
	return all
}
