package interop

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// sequenceWay converts a slice or an array to a Java array or collection.
func (s *session) sequenceWay(from shape, to *vm.Class) (way, error) {
	object, element := s.env.vm.ObjectClass(), shape{goType: from.goType.Elem(), wide: from.wide}
	if to.IsArray() {
		return s.arrayWay(element, to.ComponentType())
	}
	if element.goType.Kind() == reflect.Uint8 && to == object {
		return s.arrayWay(element, s.env.vm.PrimitiveClass(classfile.Byte))
	}
	constructor, place, err := s.container(to, "java/util/Collection", "java/util/ArrayList", "java/util/LinkedHashSet", "java/util/LinkedList", "java/util/TreeSet")
	if constructor == nil {
		return way{}, err
	}
	array, err := s.arrayWay(element, object)
	if !array.exists() {
		return array, err
	}
	return way{cost: wrapped + 2 + place, convert: func(s *session, v reflect.Value) (vm.Value, error) {
		elements, err := array.convert(s, v)
		if err != nil {
			return elements, err
		}
		x := script{t: s.t}
		list := x.static("java/util/Arrays", "asList", "([Ljava/lang/Object;)Ljava/util/List;", elements)
		collection := x.instantiate(constructor)
		x.call(collection, "addAll", "(Ljava/util/Collection;)Z", list.arg())
		return x.returns(collection)
	}}, nil
}

// container returns the constructor of the first of the usual classes that suits a type, or
// else the type's own if it is of the same family.
func (s *session) container(to *vm.Class, family string, usual ...string) (constructor *vm.Method, place cost, err error) {
	noArguments := methodarea.Sign("<init>", "()V")
	for i, name := range usual {
		if c, err := s.t.BootClass(name); err != nil {
			return nil, 0, err
		} else if c.IsSubtypeOf(to) && (i == 0 || s.isA(to, family)) {
			return c.DeclaredMethod(noArguments), cost(i), nil
		}
	}
	if own := to.DeclaredMethod(noArguments); own != nil && own.IsPublic() && !to.IsAbstract() && s.isA(to, family) {
		return own, cost(len(usual)), nil
	}
	return nil, 0, nil
}

func (s *session) arrayWay(element shape, component *vm.Class) (way, error) {
	w, err := s.wayOf(element, component)
	if !w.exists() {
		return w, err
	}
	return way{cost: w.cost, convert: func(s *session, v reflect.Value) (vm.Value, error) {
		array, err := s.newArray(component, v.Len(), func(i int) (vm.Value, error) { return w.convert(s, v.Index(i)) }, v)
		return vm.Object(array), err
	}}, nil
}

// newArray makes an array of n elements. If source is a slice of the same bits, they are copied at once.
func (s *session) newArray(component *vm.Class, n int, element func(i int) (vm.Value, error), source reflect.Value) (heap.Ref, error) {
	t := s.t
	array, err := t.NewArray(component, n)
	if err != nil || n == 0 {
		return array, err
	}
	if source.Kind() == reflect.Slice && sameBits(source.Type().Elem().Kind(), component.Kind) {
		copy(s.arrayBytes(array, component.Kind), sliceBytes(source))
		runtime.KeepAlive(source)
		return array, nil
	}
	held := t.Hold(array)
	err = s.each(n, func(i int) error {
		v, err := element(i)
		if err == nil {
			t.Store(component.Kind, s.elementAt(held.Ref(), component.Kind, i), v)
		}
		return err
	})
	return held.Ref(), err
}

// each runs a step for each element of something, and says which one fails.
func (s *session) each(n int, step func(i int) error) error {
	const stride = 1024
	mark := s.t.Mark()
	for i := range n {
		if err := step(i); err != nil {
			return explain(err, "element %d", i)
		}
		if s.t.Release(mark); i%stride == stride-1 {
			if err := cmp.Or(s.t.Poll(), s.ctxErr()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *session) ctxErr() error {
	if s.ctx == nil {
		return nil
	}
	return s.ctx.Err()
}

// explain says where a conversion failed. The VM's own errors stay bare.
func explain(err error, format string, args ...any) error {
	if err == nil || errors.Is(err, vm.ErrThrown) || errors.Is(err, vm.ErrHalted) || errors.Is(err, errTooDeep) {
		return err
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}

// sameBits reports whether Go and Java keep elements of these kinds alike.
func sameBits(goKind reflect.Kind, kind classfile.Kind) bool {
	return kind != classfile.Reference && goKind == goKinds[kind] ||
		kind == classfile.Byte && goKind == reflect.Uint8 || kind == classfile.Long && goKind == reflect.Int
}

func sliceBytes(slice reflect.Value) []byte {
	return region.AbsoluteSlice[byte](slice.Pointer(), slice.Len()*int(slice.Type().Elem().Size()))
}

// elementAt returns the distance of an element from the base.
func (s *session) elementAt(array heap.Ref, kind classfile.Kind, i int) uint64 {
	return array.Distance() + abi.ArrayData + uint64(i*kind.Size())
}

// arrayBytes views a primitive array until objects next move.
func (s *session) arrayBytes(array heap.Ref, kind classfile.Kind) []byte {
	return region.Slice[byte](s.env.vm.Space(), s.elementAt(array, kind, 0), s.t.Length(array)*kind.Size())
}

func (s *session) mapWay(from shape, to *vm.Class) (way, error) {
	constructor, place, err := s.container(to, "java/util/Map", "java/util/LinkedHashMap", "java/util/TreeMap", "java/util/concurrent/ConcurrentHashMap")
	if constructor == nil {
		return way{}, err
	}
	var ways [2]way
	for i, part := range [...]reflect.Type{from.goType.Key(), from.goType.Elem()} {
		if ways[i], err = s.wayOf(shape{goType: part}, s.env.vm.ObjectClass()); !ways[i].exists() {
			return ways[i], err
		}
	}
	return way{cost: wrapped + 2 + place, convert: func(s *session, v reflect.Value) (vm.Value, error) {
		x, entries := script{t: s.t}, sortedEntries(v)
		table := x.instantiate(constructor)
		err := cmp.Or(x.err, s.each(len(entries), func(i int) error {
			var parts [2]result
			for j := 0; j < len(parts) && x.err == nil; j++ {
				part, err := ways[j].convert(s, entries[i][j])
				parts[j] = x.hold(part.Ref(), err)
			}
			if x.err == nil {
				x.call(table, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", parts[0].arg(), parts[1].arg())
			}
			return x.err
		}))
		return table.arg(), err
	}}, nil
}

// sortedEntries orders a map by its keys if they are strings or integers, so that Java sees
// the same order in every run.
func sortedEntries(table reflect.Value) [][2]reflect.Value {
	entries := make([][2]reflect.Value, 0, table.Len())
	for key, value := range table.Seq2() {
		entries = append(entries, [2]reflect.Value{key, value})
	}
	switch kind := table.Type().Key().Kind(); {
	case kind == reflect.String:
		slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return cmp.Compare(a[0].String(), b[0].String()) })
	case isSigned(kind):
		slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return cmp.Compare(a[0].Int(), b[0].Int()) })
	}
	return entries
}

// elementsOf returns an array with the elements of an array or an Iterable, or null.
func (s *session) elementsOf(object heap.Ref) (result, error) {
	x := script{t: s.t}
	source := x.hold(object, nil)
	switch c := s.t.ClassOf(object); {
	case c.IsArray():
		return source, nil
	case s.isA(c, "java/util/Collection"):
	case s.isA(c, "java/lang/Iterable"):
		iterator := x.call(source, "iterator", "()Ljava/util/Iterator;")
		source = x.construct("java/util/ArrayList", "()V")
		for mark := s.t.Mark(); x.call(iterator, "hasNext", "()Z").Bool(); s.t.Release(mark) {
			next := x.call(iterator, "next", "()Ljava/lang/Object;")
			x.call(source, "add", "(Ljava/lang/Object;)Z", next.arg())
		}
	default:
		return x.hold(0, nil), nil
	}
	return x.call(source, "toArray", "()[Ljava/lang/Object;"), x.err
}

// toSequence fills a Go slice or array.
func (s *session) toSequence(object heap.Ref, into reflect.Value) (ok bool, err error) {
	array, err := s.elementsOf(object)
	if err != nil || array.ref() == 0 {
		return false, err
	}
	n, kind := s.t.Length(array.ref()), s.t.ClassOf(array.ref()).ComponentType().Kind
	switch {
	case into.Kind() == reflect.Array && into.Len() != n:
		return true, fmt.Errorf("%d elements do not convert to %s", n, into.Type())
	case into.Kind() == reflect.Array:
	case kind == classfile.Byte && into.Type().Elem().Kind() == reflect.Uint8:
		into.SetBytes(s.goBytes(array.ref()))
		return true, nil
	default:
		into.Set(reflect.MakeSlice(into.Type(), n, n))
	}
	return true, s.copyElements(array.held, into)
}

// goBytes copies a byte[]. Appending spares Go the clearing of the memory.
func (s *session) goBytes(array heap.Ref) []byte {
	return append([]byte{}, vm.Elements[byte](s.t, array)...)
}

// copyElements sets each element of a Go slice or array from a Java array of the same length.
func (s *session) copyElements(array vm.Handle, into reflect.Value) error {
	kind := s.t.ClassOf(array.Ref()).ComponentType().Kind
	if into.Kind() == reflect.Slice && sameBits(into.Type().Elem().Kind(), kind) {
		copy(sliceBytes(into), s.arrayBytes(array.Ref(), kind))
		runtime.KeepAlive(into)
		return nil
	}
	return s.each(into.Len(), func(i int) error {
		return s.toGo(kind, s.t.Load(kind, s.elementAt(array.Ref(), kind, i)).Word(), into.Index(i))
	})
}

func (s *session) toMap(object heap.Ref, into reflect.Value) (ok bool, err error) {
	if !s.isA(s.t.ClassOf(object), "java/util/Map") {
		return false, nil
	}
	x := script{t: s.t}
	entries := x.call(x.call(x.hold(object, nil), "entrySet", "()Ljava/util/Set;"), "toArray", "()[Ljava/lang/Object;")
	if x.err != nil {
		return true, x.err
	}
	n := s.t.Length(entries.ref())
	into.Set(reflect.MakeMapWithSize(into.Type(), n))
	parts := [...]reflect.Value{reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()}
	return true, s.each(n, func(i int) error {
		entry := x.hold(s.t.Element(entries.ref(), i), nil)
		for j, getter := range [...]string{"getKey", "getValue"} {
			if part := x.call(entry, getter, "()Ljava/lang/Object;"); x.err == nil {
				x.err = s.toGo(classfile.Reference, uint64(part.ref()), parts[j])
			}
		}
		switch {
		case x.err != nil:
			return x.err
		case !parts[0].Comparable():
			return fmt.Errorf("%T cannot be the key of a Go map", parts[0].Interface())
		}
		if into.SetMapIndex(parts[0], parts[1]); into.Len() != i+1 {
			return fmt.Errorf("two keys convert to %v", parts[0])
		}
		return nil
	})
}
