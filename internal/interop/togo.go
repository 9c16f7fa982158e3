package interop

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf16"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// Into converts v and stores it in a Go variable.
func (v Value) Into(into reflect.Value) error {
	switch h := v.handle; {
	case h == nil:
		return nullToGo(into)
	case h.kind != classfile.Reference && isScalar(into.Kind()) && !isLibraryType(into.Type()):
		return scalarOfWord(h.kind, v.word).store(into)
	}
	return v.handle.env.do(context.Background(), func(s *session) error {
		kind, word, err := s.open(v)
		if err != nil {
			return err
		}
		return s.toGo(kind, word, into)
	})
}

func nullToGo(into reflect.Value) error {
	switch into.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func:
	case reflect.Struct:
		if into.CanConvert(reflect.TypeFor[Value]()) {
			break
		}
		fallthrough
	default:
		return fmt.Errorf("null does not convert to %s; use *%[1]s", into.Type())
	}
	into.SetZero()
	return nil
}

// toGo converts a Java value and stores it in a Go variable.
func (s *session) toGo(kind classfile.Kind, word uint64, into reflect.Value) error {
	if kind == classfile.Reference && heap.Ref(word) == 0 {
		return nullToGo(into)
	}
	if kind == classfile.Reference && into.Kind() == reflect.String && s.t.ClassOf(heap.Ref(word)) == s.env.vm.StringClass() {
		into.SetString(s.t.GoString(heap.Ref(word)))
		return nil
	} else if into.Type() == s.env.valueType {
		return s.toValue(kind, word, into)
	}
	if s.depth++; s.depth > deepestNesting {
		return errTooDeep
	}
	defer s.t.Release(s.t.Mark())
	var held vm.Handle
	if kind == classfile.Reference {
		held = s.t.Hold(heap.Ref(word))
	}
	ok, err := s.tryToGo(kind, word, into)
	if s.depth--; ok || err != nil {
		return err
	}
	if kind == classfile.Reference {
		word = uint64(held.Ref())
	}
	return fmt.Errorf("%s does not convert to %s", s.describe(kind, word), into.Type())
}

func (s *session) toValue(kind classfile.Kind, word uint64, into reflect.Value) error {
	v, err := s.value(kind, word)
	if err == nil {
		into.Set(s.env.facade.Wrap(v))
	}
	return err
}

func (s *session) tryToGo(kind classfile.Kind, word uint64, into reflect.Value) (ok bool, err error) {
	object := heap.Ref(word)
	if kind == classfile.Reference {
		if original := s.originalOf(object); original.IsValid() && original.Type().AssignableTo(into.Type()) {
			into.Set(original)
			return true, nil
		}
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		return true, s.toGo(kind, word, into.Elem())
	}
	if kind == classfile.Reference {
		var unboxed vm.Value
		kind, unboxed = s.t.Unbox(object)
		word = unboxed.Word()
	}
	if kind != classfile.Reference {
		return scalarToGo(scalarOfWord(kind, word), into)
	}
	if isLibraryType(into.Type()) || isScalar(into.Kind()) {
		return s.libraryToGo(object, into)
	}
	switch into.Kind() {
	case reflect.String:
		text, ok, err := s.textOf(object)
		into.SetString(text)
		return ok, err
	case reflect.Slice, reflect.Array:
		return s.toSequence(object, into)
	case reflect.Map:
		return s.toMap(object, into)
	case reflect.Func:
		return s.toFunc(object, into)
	case reflect.Interface:
		return s.toInterface(object, into)
	default:
		return false, nil
	}
}

func scalarToGo(n scalar, into reflect.Value) (ok bool, err error) {
	switch kind := into.Kind(); {
	case isLibraryType(into.Type()):
		return scalarToBigGo(n, into)
	case isScalar(kind):
		return true, n.store(into)
	case kind == reflect.String && n.kind == reflect.Uint16 && !utf16.IsSurrogate(rune(n.bits)):
		into.SetString(string(rune(n.bits)))
	case kind == reflect.Interface && into.NumMethod() == 0:
		into.Set(reflect.ValueOf(n.native()))
	default:
		return false, nil
	}
	return true, nil
}

// textOf converts an object that is text: a CharSequence, a char[] or the name of an enum constant.
func (s *session) textOf(object heap.Ref) (text string, ok bool, err error) {
	x := script{t: s.t}
	switch c := s.t.ClassOf(object); {
	case c.Name() == "[C":
		text = string(utf16.Decode(vm.Elements[uint16](s.t, object)))
	case s.isA(c, "java/lang/Enum"):
		text = s.t.GoString(s.t.Heap().Load(object, s.enumNameOffset()))
	case s.isA(c, "java/lang/CharSequence"):
		text = x.text(x.call(x.hold(object, nil), "toString", "()Ljava/lang/String;"))
	default:
		return "", false, nil
	}
	return text, true, x.err
}

// enumNameOffset goes by Enum itself, since enums of the library have fields called name too.
func (s *session) enumNameOffset() uint32 {
	return s.env.vm.FindLoaded(s.env.vm.BootLoader(), "java/lang/Enum").FieldNamed("name").Offset
}

func (s *session) toInterface(object heap.Ref, into reflect.Value) (ok bool, err error) {
	var converted any
	switch c, isAny := s.t.ClassOf(object), into.NumMethod() == 0; {
	case isAny && c == s.env.vm.StringClass():
		converted = s.t.GoString(object)
	case isAny && c.Name() == "[B":
		converted = s.goBytes(object)
	case s.env.valueType.Implements(into.Type()):
		return true, s.toValue(classfile.Reference, uint64(object), into)
	case s.isA(c, "java/lang/Throwable"):
		converted = s.errorOf(object)
	default:
		if converted, err = s.streamOf(object); converted == nil {
			return false, err
		}
	}
	if !reflect.TypeOf(converted).Implements(into.Type()) {
		return false, nil
	}
	into.Set(reflect.ValueOf(converted))
	return true, nil
}

// isA reports whether a class is a subtype of one of the bootstrap loader's. It loads nothing.
func (s *session) isA(c *vm.Class, name string) bool {
	super := s.env.vm.FindLoaded(s.env.vm.BootLoader(), name)
	return super != nil && c.IsSubtypeOf(super)
}

// mayConvert rules out, before there is a value, a conversion to Go that could never work.
func (s *session) mayConvert(from *vm.Class, to reflect.Type) bool {
	for i := 0; to.Kind() == reflect.Pointer && i < deepestNesting; i++ {
		to = to.Elem()
	}
	kind, vague := from.Kind, from.IsInterface() || from == s.env.vm.ObjectClass()
	if kind == classfile.Reference {
		kind = boxedKind(from)
	}
	switch {
	case kind == classfile.Void:
		return false
	case to.Kind() == reflect.Interface || to == s.env.valueType:
		return true
	case kind != classfile.Reference:
		ok, _ := scalarToGo(scalarOfWord(kind, 0), reflect.New(to).Elem())
		return ok && (kind == classfile.Boolean) == (to.Kind() == reflect.Bool)
	case isScalar(to.Kind()) && !isLibraryType(to):
		return vague || s.isA(from, "java/lang/Number")
	case to.Kind() == reflect.String:
		return vague || from.Name() == "[C" || s.isA(from, "java/lang/CharSequence") || s.isA(from, "java/lang/Enum")
	}
	return from != s.env.vm.StringClass()
}

// typeName spells a type as source does. The result does not point into the VM.
func typeName(c *vm.Class) string {
	return strings.Clone(c.Element().ExternalName()) + strings.Repeat("[]", int(c.Dimensions))
}

// describe names the type of a value.
func (s *session) describe(kind classfile.Kind, word uint64) string {
	switch {
	case kind != classfile.Reference:
		return kind.String()
	case heap.Ref(word) == 0:
		return "null"
	}
	return typeName(s.t.ClassOf(heap.Ref(word)))
}
