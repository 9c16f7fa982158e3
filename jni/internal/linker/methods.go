package linker

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

func methodFunctions(add map[string]function) {
	for suffix, form := range map[string]argumentForm{"": variadic, "V": listed, "A": inArray} {
		add["NewObject"+suffix] = func(c call) (uint64, error) { return c.construct(c.class(1), c.method(2), source{form, 3}) }
		for _, t := range glue.Types() {
			name, wantsObject := t.Name+"Method"+suffix, t.Kind == 'L'
			add["Call"+name] = func(c call) (uint64, error) { return c.callVirtual(1, c.method(2), source{form, 3}, wantsObject) }
			add["CallNonvirtual"+name] = func(c call) (uint64, error) { return c.invoke(c.method(3), c.ref(1), source{form, 4}, wantsObject) }
			add["CallStatic"+name] = func(c call) (uint64, error) { return c.invoke(c.method(2), 0, source{form, 3}, wantsObject) }
		}
	}
}

// invoke calls exactly m. C code that asks for the wrong type of result gets no false reference.
func (c call) invoke(m *vm.Method, receiver heap.Ref, args source, wantsObject bool) (uint64, error) {
	if m == nil {
		return 0, c.fatal("a method was called with a null jmethodID")
	}
	words := c.t.Block().Args[:0]
	if !m.IsStatic() {
		if receiver == 0 {
			return 0, c.t.Throw(vm.NullPointerException, "")
		}
		words = append(words, uint64(receiver))
	}
	if len(words) < int(m.ArgWords) {
		var reader arguments
		reader.open(c.frame, args)
		for parameter := range classfile.Params(m.Descriptor()) {
			words = append(words, reader.next(classfile.KindOf(parameter)))
		}
	}
	result, err := c.t.CallWords(m)
	switch {
	case !wantsObject:
		return result, err
	case m.Result == classfile.Reference:
		return c.object(heap.Ref(result), err)
	}
	return 0, err
}

// callVirtual dispatches on one of the call's arguments.
func (c call) callVirtual(receiver int, m *vm.Method, args source, wantsObject bool) (uint64, error) {
	if object := c.ref(receiver); object != 0 && m != nil {
		var err error
		if m, err = c.t.Select(c.t.ClassOf(object), m); err != nil {
			return 0, err
		}
	}
	return c.invoke(m, c.ref(receiver), args, wantsObject)
}

func (c call) allocate(class *vm.Class) (heap.Ref, error) {
	if class.IsAbstract() || class.IsArray() || class.IsPrimitive() {
		return 0, c.t.Throw("java/lang/InstantiationException", class.ExternalName())
	} else if class == c.vm.ClassClass() {
		return 0, c.t.Throw("java/lang/IllegalAccessException", class.ExternalName())
	}
	return c.t.New(class)
}

func (c call) construct(class *vm.Class, constructor *vm.Method, args source) (uint64, error) {
	object, err := c.allocate(class)
	if err != nil {
		return 0, err
	}
	held := c.t.Hold(object)
	_, err = c.invoke(constructor, object, args, false)
	return c.object(held.Ref(), err)
}
