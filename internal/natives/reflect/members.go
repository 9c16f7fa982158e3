package reflect

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

const (
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"
	fieldClass       = "java/lang/reflect/Field"
)

// draft is a reflection object whose fields are being filled. After a failure its methods do nothing.
type draft struct {
	t          *vm.Thread
	holder     *vm.Class
	attributes classfile.Attributes
	object     vm.Handle
	err        error
}

// newDraft starts an instance of class that describes a member of holder.
func newDraft(t *vm.Thread, class, holder *vm.Class, attributes classfile.Attributes) draft {
	object, err := t.New(class)
	d := draft{t, holder, attributes, t.Hold(object), err}
	d.set("clazz", func() (heap.Ref, error) { return t.Mirror(holder), nil })
	d.set("signature", func() (heap.Ref, error) { return genericSignature(t, holder, attributes) })
	d.setBytes("annotations", classfile.AttrRuntimeVisibleAnnotations)
	return d
}

func (d *draft) set(field string, produce func() (heap.Ref, error)) {
	if d.err != nil {
		return
	}
	var value heap.Ref
	if value, d.err = produce(); d.err == nil && value != 0 {
		vm.Set(d.t, d.object.Ref(), field, value)
	}
}

func (d *draft) setBytes(field, attribute string) {
	d.set(field, func() (heap.Ref, error) { return attributeBytes(d.t, d.holder, d.attributes, attribute) })
}

func (d *draft) setName(name string) {
	d.set("name", func() (heap.Ref, error) { return d.t.InternName(name) })
}

func (d *draft) setType(field, descriptor string) {
	d.set(field, func() (heap.Ref, error) { return d.typeMirror(descriptor) })
}

func (d *draft) setSlot(index uint16, access classfile.Access) {
	if d.err == nil {
		vm.Set(d.t, d.object.Ref(), "slot", int32(index))
		vm.Set(d.t, d.object.Ref(), "modifiers", int32(access))
	}
}

func (d *draft) typeMirror(descriptor string) (heap.Ref, error) {
	c, err := d.t.LoadType(d.t.VM().DefiningLoader(d.holder), descriptor)
	if err != nil {
		return 0, err
	}
	return d.t.Mirror(c), nil
}

// newExecutable returns a Method or a Constructor, as class says.
func newExecutable(t *vm.Thread, class *vm.Class, m *vm.Method) (heap.Ref, error) {
	holder, descriptor := m.Class(), m.Descriptor()
	d := newDraft(t, class, holder, m.Attributes)
	d.setSlot(m.Index, m.Access)
	d.set("parameterTypes", func() (heap.Ref, error) {
		at := 1
		return t.NewArrayWith(t.VM().ClassClass(), classfile.ParamCount(descriptor), func(int) (heap.Ref, error) {
			start := at
			at = classfile.FieldEnd(descriptor, start)
			return d.typeMirror(descriptor[start:at])
		})
	})
	if !m.IsConstructor() {
		d.setType("returnType", classfile.Result(descriptor))
		d.setName(m.Name())
		d.setBytes("annotationDefault", classfile.AttrAnnotationDefault)
	}
	d.set("exceptionTypes", func() (heap.Ref, error) {
		thrown := holder.Pool().Exceptions(m.Attributes)
		return t.NewArrayWith(t.VM().ClassClass(), thrown.Len(), func(i int) (heap.Ref, error) {
			c, err := t.LoadClass(t.VM().DefiningLoader(holder), holder.Pool().ClassName(thrown.At(i)))
			if err != nil {
				return 0, err
			}
			return t.Mirror(c), nil
		})
	})
	d.setBytes("parameterAnnotations", classfile.AttrRuntimeVisibleParameterAnnotations)
	d.presetAccessor(m)
	return d.object.Ref(), d.err
}

// NewMethod returns a new Method or Constructor.
func NewMethod(t *vm.Thread, m *vm.Method) (heap.Ref, error) {
	name := methodClass
	if m.IsConstructor() {
		name = constructorClass
	}
	class, err := t.BootClass(name)
	if err != nil {
		return 0, err
	}
	return newExecutable(t, class, m)
}

// NewField returns a new Field.
func NewField(t *vm.Thread, f *vm.Field) (heap.Ref, error) {
	class, err := t.BootClass(fieldClass)
	if err != nil {
		return 0, err
	}
	return newField(t, class, f)
}

func newField(t *vm.Thread, class *vm.Class, f *vm.Field) (heap.Ref, error) {
	d := newDraft(t, class, f.Class(), f.Attributes)
	d.setSlot(f.Index, f.Access)
	d.setName(f.Name())
	d.setType("type", f.Descriptor())
	if d.err == nil {
		vm.Set(t, d.object.Ref(), "trustedFinal", IsTrustedFinal(f))
	}
	return d.object.Ref(), d.err
}

// describeAll links c, if there is one, and returns an array with an instance of the named class for each member.
func describeAll[M any](t *vm.Thread, c *vm.Class, className string, members []M,
	describe func(*vm.Thread, *vm.Class, M) (heap.Ref, error),
) (heap.Ref, error) {
	if c != nil {
		if err := t.Link(c); err != nil {
			return 0, err
		}
	}
	class, err := t.BootClass(className)
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(class, len(members), func(i int) (heap.Ref, error) { return describe(t, class, members[i]) })
}

//java:native java/lang/Class.getDeclaredFields0(Z)[Ljava/lang/reflect/Field;
func getDeclaredFields(t *vm.Thread, this heap.Ref, publicOnly bool) (heap.Ref, error) {
	c := described(t, this)
	var chosen []*vm.Field
	if c != nil {
		for i := range c.Fields() {
			if f := &c.Fields()[i]; f.IsPublic() || !publicOnly {
				chosen = append(chosen, f)
			}
		}
	}
	return describeAll(t, c, fieldClass, chosen, newField)
}

func declaredExecutables(c *vm.Class, constructors, publicOnly bool) (chosen []*vm.Method) {
	if c != nil {
		for i := range c.Methods() {
			m := &c.Methods()[i]
			if (m.IsPublic() || !publicOnly) && m.IsConstructor() == constructors && m.Name() != "<clinit>" {
				chosen = append(chosen, m)
			}
		}
	}
	return chosen
}

//java:native java/lang/Class.getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;
func getDeclaredMethods(t *vm.Thread, this heap.Ref, publicOnly bool) (heap.Ref, error) {
	c := described(t, this)
	return describeAll(t, c, methodClass, declaredExecutables(c, false, publicOnly), newExecutable)
}

//java:native java/lang/Class.getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;
func getDeclaredConstructors(t *vm.Thread, this heap.Ref, publicOnly bool) (heap.Ref, error) {
	c := described(t, this)
	return describeAll(t, c, constructorClass, declaredExecutables(c, true, publicOnly), newExecutable)
}

//java:native java/lang/Class.getRecordComponents0()[Ljava/lang/reflect/RecordComponent;
func getRecordComponents(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	c := described(t, this)
	if c == nil {
		return 0, nil
	}
	pool := c.Pool()
	components, ok := pool.Record(c.Attributes)
	if !ok {
		return 0, nil
	}
	return describeAll(t, c, "java/lang/reflect/RecordComponent", components,
		func(t *vm.Thread, class *vm.Class, component classfile.RecordComponent) (heap.Ref, error) {
			name, descriptor := pool.UTF8(component.Name), pool.UTF8(component.Descriptor)
			d := newDraft(t, class, c, component.Attributes)
			d.setName(name)
			d.setType("type", descriptor)
			d.setBytes("typeAnnotations", classfile.AttrRuntimeVisibleTypeAnnotations)
			if accessor := c.DeclaredMethod(methodarea.Sign(name, "()"+descriptor)); accessor != nil {
				d.set("accessor", func() (heap.Ref, error) { return NewMethod(t, accessor) })
			}
			return d.object.Ref(), d.err
		})
}

//java:native java/lang/reflect/Executable.getParameters0()[Ljava/lang/reflect/Parameter;
func getParameters(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	executable, m := t.Hold(this), MethodOf(t, this).Latest()
	pool := m.Class().Pool()
	parameters, ok := pool.MethodParameters(m.Attributes)
	if !ok {
		return 0, nil
	}
	class, err := t.BootClass("java/lang/reflect/Parameter")
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(class, len(parameters), func(i int) (name heap.Ref, err error) {
		if index := parameters[i].Name; index != 0 {
			if err := checkConstant(t, pool, int32(index), classfile.TagUtf8); err != nil {
				return 0, err
			}
			if name, err = t.NewName(pool.UTF8(index)); err != nil {
				return 0, err
			}
		}
		return t.Construct(class.Name(), "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
			vm.Object(name), vm.Int(int32(parameters[i].Access)), vm.Object(executable.Ref()), vm.Int(int32(i)))
	})
}

//java:native java/lang/reflect/Executable.getTypeAnnotationBytes0()[B
func executableTypeAnnotations(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	m := MethodOf(t, t.Hold(this).Ref()).Latest()
	return attributeBytes(t, m.Class(), m.Attributes, classfile.AttrRuntimeVisibleTypeAnnotations)
}

//java:native java/lang/reflect/Field.getTypeAnnotationBytes0()[B
func fieldTypeAnnotations(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	f := FieldOf(t, t.Hold(this).Ref())
	f = &f.Class().Latest().Fields()[f.Index]
	return attributeBytes(t, f.Class(), f.Attributes, classfile.AttrRuntimeVisibleTypeAnnotations)
}
