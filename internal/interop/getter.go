package interop

import (
	"context"
	"fmt"
	"math"
	"reflect"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// Taking a thread and giving it back costs several times what a getter does. Package jdbc, which
// calls one for each value of a row, therefore calls many during one [Value.Read].

// Getter is an instance method that takes nothing or an index.
type Getter struct {
	plan  *plan
	class *vm.Class
}

// Getter finds a method, such as "size()" or "get(int)", of the java.lang.Class that v is.
func (v Value) Getter(ctx context.Context, name string) (g Getter, err error) {
	wanted, shapes := parseSelector(name), []shape(nil)
	if wanted.overload == "(int)" {
		shapes = []shape{{goType: reflect.TypeFor[int32]()}}
	}
	err = v.use(ctx, name, func(s *session, mirror vm.Handle) error {
		g.class = s.t.MirroredClass(mirror.Ref())
		g.plan, err = s.resolve(g.class, onReceiver, wanted, shapes)
		return err
	})
	return g, err
}

// Reader calls the getters of an object. Its errors mean nothing until [Value.Read] has returned them.
type Reader struct {
	s      *session
	object vm.Handle
}

// Read runs work, which must not block, and must return at once any error of the Reader's. It may
// make other calls into Java.
func (v Value) Read(work func(Reader) error) error {
	return v.use(context.Background(), "a getter", func(s *session, object vm.Handle) error { return work(Reader{s, object}) })
}

// call passes the index only if the getter takes one.
func (r Reader) call(g Getter, index int) (uint64, error) {
	t, object := r.s.t, r.object.Ref()
	if object != 0 && g.plan.selected.cellsFor(t, object) == 0 && !t.IsInstance(object, g.class) {
		return 0, fmt.Errorf("%s is no %s", typeName(t.ClassOf(object)), typeName(g.class))
	}
	t.Block().Args[0], t.Block().Args[1] = uint64(object), uint64(uint32(index))
	return r.s.dispatch(g.plan)
}

// Int calls a getter of an integer, or of a boolean, which gives 0 or 1.
func (r Reader) Int(g Getter, index int) (int64, error) {
	word, err := r.call(g, index)
	if g.plan.result.Kind != classfile.Long {
		return int64(int32(word)), err
	}
	return int64(word), err
}

// Double calls a getter of a double.
func (r Reader) Double(g Getter, index int) (float64, error) {
	word, err := r.call(g, index)
	return math.Float64frombits(word), err
}

// String calls a getter of a String, and reports whether that was not null.
func (r Reader) String(g Getter, index int) (text string, ok bool, err error) {
	word, err := r.call(g, index)
	return r.s.t.GoString(heap.Ref(word)), heap.Ref(word) != 0, err
}

// Object calls a getter of an object, whose Reader lasts as long as this one.
func (r Reader) Object(g Getter, index int) (Reader, error) {
	word, err := r.call(g, index)
	return Reader{r.s, r.s.t.Hold(heap.Ref(word))}, err
}

// Value returns the object for Go to keep.
func (r Reader) Value() (Value, error) { return r.s.value(classfile.Reference, uint64(r.object.Ref())) }
