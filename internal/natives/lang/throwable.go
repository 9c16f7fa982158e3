package lang

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/verify"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/lang/Throwable.fillInStackTrace(I)Ljava/lang/Throwable;
func fillInStackTrace(t *vm.Thread, this heap.Ref, _ int32) (heap.Ref, error) {
	held := t.Hold(this)
	err := t.FillInStackTrace(this)
	return held.Ref(), err
}

//java:static java/lang/StackTraceElement.initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V
func initStackTraceElements(t *vm.Thread, elements, backtrace heap.Ref, _ int32) error {
	held, frames := t.Hold(elements), t.BacktraceFrames(t.Hold(backtrace).Ref())
	if len(frames) != t.Length(elements) {
		return t.Throw(vm.IndexOutOfBoundsException, "")
	}
	for i, f := range frames {
		if err := fillStackTraceElement(t, t.Element(held.Ref(), i), f); err != nil {
			return err
		}
	}
	return nil
}

// NewStackTrace returns a StackTraceElement[] of frames whose classes the caller keeps loaded.
func NewStackTrace(t *vm.Thread, frames []vm.Frame) (heap.Ref, error) {
	c, err := t.BootClass("java/lang/StackTraceElement")
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(c, len(frames), func(i int) (heap.Ref, error) {
		element, err := t.New(c)
		if err != nil {
			return 0, err
		}
		held := t.Hold(element)
		err = fillStackTraceElement(t, element, frames[i])
		return held.Ref(), err
	})
}

// nativeLine is the line number of a native method's frame.
const nativeLine = -2

// fillStackTraceElement describes a frame in a StackTraceElement.
func fillStackTraceElement(t *vm.Thread, element heap.Ref, f vm.Frame) error {
	defer t.Release(t.Mark())
	held, c := t.Hold(element), f.Method.Class()
	line := int32(nativeLine)
	if !f.Method.IsNative() {
		line = int32(f.Method.Line(f.BCI))
	}
	vm.Set(t, element, "lineNumber", line)
	vm.Set(t, element, "declaringClassObject", t.Mirror(c))
	if loader := t.LoaderObject(t.VM().DefiningLoader(c)); !loader.IsNull() {
		vm.Set(t, element, "classLoaderName", vm.Get[heap.Ref](t, loader, "name"))
	}
	name, err := className(t, c)
	if err != nil {
		return err
	}
	vm.Set(t, held.Ref(), "declaringClass", name)
	file, _ := c.Pool().SourceFile(c.Attributes)
	module := t.VM().ModuleOfClass(c)
	for _, field := range [...]struct{ name, text string }{
		{"methodName", f.Method.Name()}, {"fileName", file}, {"moduleName", module.Name}, {"moduleVersion", module.Version},
	} {
		if field.text == "" {
			continue
		}
		text, err := t.InternName(field.text)
		if err != nil {
			return err
		}
		vm.Set(t, held.Ref(), field.name, text)
	}
	return nil
}

//java:native java/lang/NullPointerException.getExtendedNPEMessage()Ljava/lang/String;
func describeNull(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	f, known := t.Origin(this)
	if !known || f.Method.IsNative() {
		return 0, nil
	}
	m := f.Method
	message, ok := verify.DescribeNull(
		verify.Method{Pool: m.Class().Pool(), Code: m.DeclaredCode(), Descriptor: m.Descriptor(), Static: m.IsStatic()},
		m.DeclaredIndex(f.BCI))
	if !ok {
		return 0, nil
	}
	return t.NewName(message)
}
