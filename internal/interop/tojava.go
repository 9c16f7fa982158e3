package interop

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// shape is all of an argument that decides which overload it suits. That of nil is zero.
type shape struct {
	goType reflect.Type
	class  *vm.Class // of a Value; nil if only its Go type is known
	// wide marks an int, or a slice of them, that is beyond 32 bits. It stands for a long.
	wide bool
}

func (sh shape) String() string {
	switch {
	case sh.class != nil:
		return typeName(sh.class)
	case sh.goType == nil:
		return "nil"
	}
	return sh.goType.String()
}

func isWide(n int64) bool { return n != int64(int32(n)) }

func (s *session) shapeOf(v reflect.Value) (shape, error) {
	if !v.IsValid() {
		return shape{}, nil
	}
	sh := shape{goType: v.Type()}
	switch v.Kind() {
	case reflect.Int:
		sh.wide = isWide(v.Int())
	case reflect.Slice, reflect.Array:
		for i := 0; sh.goType.Elem().Kind() == reflect.Int && i < v.Len() && !sh.wide; i++ {
			sh.wide = isWide(v.Index(i).Int())
		}
	case reflect.Struct:
		if sh.goType != s.env.valueType {
			break
		}
		switch kind, word, err := s.open(s.env.facade.Unwrap(v)); {
		case err != nil || kind == classfile.Reference && word == 0:
			return shape{}, err
		case kind == classfile.Reference:
			sh.class = s.t.ClassOf(heap.Ref(word))
		default:
			sh.class = s.env.vm.PrimitiveClass(kind)
		}
	default:
	}
	return sh, nil
}

// cost ranks conversions. Like Java's phases (JLS 15.12.2), a tier is tried only if no
// overload suits in the one before. Within a tier, the units break ties.
type cost int

const (
	tierSize       = 16
	direct    cost = 0            // as Java converts without boxing
	wrapped   cost = tierSize     // boxing, and making a collection of a slice
	spread    cost = 2 * tierSize // gathering variable arguments
	stretched cost = 3 * tierSize // what Java would need a cast or a call for, and the value may not allow
)

// way is a conversion from one shape to one Java type.
type way struct {
	cost    cost
	convert func(s *session, v reflect.Value) (vm.Value, error)
	// whyNot explains the lack of a conversion, if there is something to say.
	whyNot string
}

func (w way) exists() bool { return w.convert != nil }

type wayKey struct {
	from shape
	to   *vm.Class
}

// deepestNesting of slices, maps and pointers is what stops a value that contains itself.
const deepestNesting = 200

var errTooDeep = fmt.Errorf("the value is nested more than %d deep, or contains itself", deepestNesting)

// wayOf returns the cheapest conversion, which may not exist. It may load classes.
func (s *session) wayOf(from shape, to *vm.Class) (way, error) {
	return remember(s.env, wayKey{from, to}, func() (way, error) {
		if s.depth++; s.depth > deepestNesting {
			return way{}, errTooDeep
		}
		defer func() { s.depth-- }()
		return s.findWay(from, to)
	})
}

func (s *session) findWay(from shape, to *vm.Class) (best way, err error) {
	switch {
	case from.goType == nil && to.IsPrimitive():
		return way{}, nil
	case from.goType == nil:
		return way{convert: func(*session, reflect.Value) (vm.Value, error) { return vm.Object(0), nil }}, nil
	case from.class != nil:
		return s.valueWay(from.class, to)
	case from.goType.Kind() == reflect.Interface || from.goType == s.env.valueType:
		return s.dynamicWay(to), nil
	}
	rules := []func(*session, shape, *vm.Class) (way, error){(*session).libraryWay}
	if !isLibraryType(from.goType) {
		rules = []func(*session, shape, *vm.Class) (way, error){(*session).kindWay, (*session).streamWay, (*session).errorWay, (*session).implementWay}
	}
	for _, rule := range rules {
		w, err := rule(s, from, to)
		if err != nil {
			return way{}, err
		}
		if w.exists() && (!best.exists() || w.cost < best.cost) || !best.exists() && best.whyNot == "" {
			best = w
		}
	}
	if kinds := []reflect.Kind{reflect.Pointer, reflect.Func}; best.exists() && slices.Contains(kinds, from.goType.Kind()) {
		best.convert = orNull(best.convert, to)
	}
	return best, nil
}

func orNull(convert func(*session, reflect.Value) (vm.Value, error), to *vm.Class) func(*session, reflect.Value) (vm.Value, error) {
	return func(s *session, v reflect.Value) (vm.Value, error) {
		if v.IsNil() {
			return s.toJava(reflect.Value{}, to)
		}
		return convert(s, v)
	}
}

// toJava converts a value whose shape was not known beforehand.
func (s *session) toJava(v reflect.Value, to *vm.Class) (vm.Value, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	from, err := s.shapeOf(v)
	if err != nil {
		return vm.Value{}, err
	}
	w, err := s.wayOf(from, to)
	if err != nil {
		return vm.Value{}, err
	} else if !w.exists() {
		return vm.Value{}, errors.New(strings.TrimSuffix(fmt.Sprintf("%s does not convert to %s: %s", from, typeName(to), w.whyNot), ": "))
	}
	if s.depth++; s.depth > deepestNesting {
		return vm.Value{}, errTooDeep
	}
	converted, err := w.convert(s, v)
	s.depth--
	return converted, err
}

// dynamicWay is for a Go type that may hold anything.
func (s *session) dynamicWay(to *vm.Class) way {
	w := way{cost: direct + 1, convert: func(s *session, v reflect.Value) (vm.Value, error) { return s.toJava(v, to) }}
	if to.IsPrimitive() {
		w.cost = stretched
	} else if to == s.env.vm.ObjectClass() {
		w.cost = direct
	}
	return w
}

// valueWay is for a Value of a class.
func (s *session) valueWay(class, to *vm.Class) (way, error) {
	w, kind, extra := way{}, class.Kind, direct
	if !class.IsPrimitive() && !class.IsSubtypeOf(to) {
		if kind, extra = boxedKind(class), wrapped; kind == classfile.Reference {
			return w, nil
		}
	}
	if kind != classfile.Reference {
		price, ok, err := s.scalarCost(kind, to)
		if !ok {
			return w, err
		}
		w.cost = max(price, extra+price%tierSize)
	}
	w.convert = func(s *session, v reflect.Value) (vm.Value, error) { return s.pass(s.env.facade.Unwrap(v), to) }
	return w, nil
}

// pass converts a Value.
func (s *session) pass(v Value, to *vm.Class) (vm.Value, error) {
	kind, word, err := s.open(v)
	if err != nil {
		return vm.Value{}, err
	}
	if kind == classfile.Reference {
		object := heap.Ref(word)
		if !to.IsPrimitive() && (object == 0 || s.t.IsInstance(object, to)) {
			return vm.Object(object), nil
		}
		var unboxed vm.Value
		if kind, unboxed = s.t.Unbox(object); kind == classfile.Reference {
			return vm.Value{}, fmt.Errorf("%s does not convert to %s", s.describe(kind, word), typeName(to))
		}
		word = unboxed.Word()
	}
	return s.scalarToJava(scalarOfWord(kind, word), kind, to)
}

// kindWay converts by a Go type's kind.
func (s *session) kindWay(from shape, to *vm.Class) (way, error) {
	switch kind := from.goType.Kind(); {
	case isScalar(kind):
		return s.scalarWay(from, to)
	case kind == reflect.String:
		return s.stringWay(to), nil
	case kind == reflect.Slice || kind == reflect.Array:
		return s.sequenceWay(from, to)
	case kind == reflect.Map:
		return s.mapWay(from, to)
	case kind == reflect.Func:
		return s.funcWay(from, to)
	case kind == reflect.Pointer:
		w, err := s.wayOf(shape{goType: from.goType.Elem()}, to)
		if convert := w.convert; convert != nil {
			// A value's methods are reached through the pointer, and not through a copy.
			w.cost, w.convert = w.cost+1, func(s *session, v reflect.Value) (vm.Value, error) { return convert(s, v.Elem()) }
		}
		return w, err
	}
	return way{}, nil
}

func (s *session) scalarWay(from shape, to *vm.Class) (way, error) {
	natural := javaKinds[from.goType.Kind()]
	if from.wide {
		natural = classfile.Long
	}
	price, ok, err := s.scalarCost(natural, to)
	if !ok {
		return way{}, err
	}
	return way{cost: price, convert: func(s *session, v reflect.Value) (vm.Value, error) {
		return s.scalarToJava(scalarOf(v), natural, to)
	}}, nil
}

// preferences lists, best first, the primitives that each widens to and then, after a space,
// those that may happen to hold its value. Double precedes float, which loses more.
var preferences = [...]string{
	'Z': "Z ", 'B': "BSIJDF C", 'S': "SIJDF BC", 'C': "CIJDF SB", 'I': "IJDF SBC", 'J': "JDF ISBC", 'F': "FD JISB", 'D': "D FJISB",
}

func (s *session) scalarCost(natural classfile.Kind, to *vm.Class) (price cost, ok bool, err error) {
	order := preferences[natural]
	if to.IsPrimitive() {
		place := strings.IndexByte(order, byte(to.Kind))
		if place > strings.IndexByte(order, ' ') {
			return stretched + cost(place), true, nil
		}
		return direct + cost(place), place >= 0, nil
	}
	box, err := s.t.BootClass(boxNames[natural])
	switch {
	case err != nil:
		return 0, false, err
	case box.IsSubtypeOf(to):
		return wrapped, true, nil
	case boxedKind(to) != classfile.Reference:
		place := strings.IndexByte(order, byte(boxedKind(to)))
		return stretched + cost(len(order)+place), place >= 0, nil
	}
	return stretched + tierSize - 1, natural != classfile.Boolean && isBig(to), nil
}

// scalarToJava converts a number whose natural box, if that is wanted, is of a kind.
func (s *session) scalarToJava(n scalar, natural classfile.Kind, to *vm.Class) (vm.Value, error) {
	if to.IsPrimitive() {
		word, err := n.word(to.Kind)
		return vm.Word(to.Kind, word), err
	}
	if isBig(to) {
		return s.scalarToBig(n, to)
	}
	if n.kind == reflect.Int && isWide(int64(n.bits)) {
		natural = classfile.Long
	}
	if kind := boxedKind(to); kind != classfile.Reference {
		natural = kind
	}
	word, err := n.word(natural)
	if err != nil {
		return vm.Value{}, err
	}
	boxed, err := s.box(natural, word)
	if err == nil && !s.t.IsInstance(boxed.Ref(), to) {
		err = fmt.Errorf("%s does not convert to %s", natural, typeName(to))
	}
	return boxed, err
}

var errNotUTF8 = errors.New("the string is not UTF-8; pass binary data as []byte")

func (s *session) newString(text string) (vm.Value, error) {
	object, valid, err := s.t.NewCheckedString(text)
	if err == nil && !valid {
		err = errNotUTF8
	}
	return vm.Object(object), err
}

func (s *session) stringWay(to *vm.Class) way {
	switch {
	case s.env.vm.StringClass().IsSubtypeOf(to):
		return way{convert: func(s *session, v reflect.Value) (vm.Value, error) { return s.newString(v.String()) }}
	case to.Name() == "[C":
		return way{cost: stretched + 1, convert: func(s *session, v reflect.Value) (vm.Value, error) {
			x := script{t: s.t}
			text, err := s.newString(v.String())
			return x.returns(x.call(x.hold(text.Ref(), err), "toCharArray", "()[C"))
		}}
	case to.Kind == classfile.Char || boxedKind(to) == classfile.Char:
		return way{cost: stretched, convert: func(s *session, v reflect.Value) (vm.Value, error) {
			units := utf16.Encode([]rune(v.String()))
			if len(units) != 1 || string(rune(units[0])) != v.String() {
				return vm.Value{}, fmt.Errorf("%q is not one char", v.String())
			}
			return s.scalarToJava(scalar{reflect.Uint16, uint64(units[0])}, classfile.Char, to)
		}}
	case !to.IsArray() && to.Access.Has(classfile.AccEnum):
		return way{cost: stretched, convert: func(s *session, v reflect.Value) (vm.Value, error) {
			name, err := s.newString(v.String())
			if err != nil {
				return name, err
			}
			return s.t.CallStatic("java/lang/Enum", "valueOf", "(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Enum;", vm.Object(s.t.Mirror(to)), name)
		}}
	}
	return way{}
}
