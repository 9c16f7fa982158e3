package linker

import (
	"errors"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/native"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

// call is a call of a JNI function. Its arguments count from the JNIEnv*, as zero.
type call struct {
	*carrier
	frame *abi.CFrame
	// pending is the exception that C code had not cleared. It is put aside while Java code may run.
	pending vm.Handle
}

// function serves a call. Its result goes to C even if it throws.
type function func(call) (uint64, error)

// functionTable has a function for each of glue.Functions that generated code does not always finish by itself.
func functionTable() []function {
	byName := map[string]function{
		glue.Detach: call.detach, glue.Crash: call.crash,
		"RegisterNatives": call.registerNatives, "UnregisterNatives": call.unregisterNatives,
	}
	classFunctions(byName)
	methodFunctions(byName)
	objectFunctions(byName)
	referenceFunctions(byName)
	stringFunctions(byName)
	helperFunctions(byName)
	var table []function
	for _, name := range glue.Functions() {
		table = append(table, byName[name])
	}
	return table
}

const throwable = "java/lang/Throwable"

func (c call) serve(f function) (uint64, error) {
	c.pending, c.env.Pending, c.frame.Outcome = c.t.Hold(c.env.Pending), 0, glue.ReturnValue
	frames := c.t.CFrames()
	result, err := f(c)
	if err != nil {
		if err = c.t.RaiseForC(err, frames); !errors.Is(err, vm.ErrThrown) {
			return 0, err
		}
		c.pending.Set(c.t.Catch())
	}
	c.env.Pending = c.pending.Ref()
	return result, nil
}

func status(code int32) uint64 { return uint64(uint32(code)) }

// statusOf returns the status of a function that fails by throwing.
func statusOf(err error) (uint64, error) {
	if err != nil {
		return status(glue.Failed), err
	}
	return glue.OK, nil
}

func boolean(b bool) (uint64, error) { return native.BoolWord(b), nil }

// object returns a local reference.
func (c call) object(ref heap.Ref, err error) (uint64, error) {
	if err != nil {
		return 0, err
	}
	c.frame.Outcome = glue.ReturnObject
	return uint64(ref), nil
}

// mirror returns a local reference to a class, which may be nil.
func (c call) mirror(class *vm.Class, err error) (uint64, error) {
	if class == nil || err != nil {
		return 0, err
	}
	return c.object(c.t.Mirror(class), nil)
}

// resolve returns the object of any kind of jobject.
func resolve(handle uint64) heap.Ref {
	if handle == 0 {
		return 0
	}
	return *region.Absolute[heap.Ref](uintptr(handle))
}

func (c call) word(i int) uint64     { return c.frame.Ints[i] }
func (c call) int(i int) int32       { return int32(c.word(i)) }
func (c call) pointer(i int) uintptr { return uintptr(c.word(i)) }
func (c call) ref(i int) heap.Ref    { return resolve(c.word(i)) }

// class returns the class of a jclass that is not null.
func (c call) class(i int) *vm.Class { return c.t.MirroredClass(c.ref(i)) }

// text returns a copy of a C string.
func (c call) text(i int) string { return strings.Clone(cString(c.pointer(i))) }
