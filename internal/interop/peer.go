package interop

import (
	"fmt"
	"path"
	"reflect"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/writer"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// peer is the Go side of a Java object of a generated class.
type peer struct {
	value  reflect.Value
	target target // if value is a func
	// err is what an exception carries, or what a reader has yet to report.
	err error
}

// peerField is the one field of a generated class. No Java source can declare it.
const peerField = "go peer"

// nativeMethod is a method of a generated class.
type nativeMethod struct {
	name, descriptor string
	run              vm.Native
}

// definePeerClass generates a class that extends or implements a supertype with natives.
func (s *session) definePeerClass(name string, supertype *vm.Class, methods []nativeMethod) (*vm.Class, error) {
	// A type of the program's own may be visible only in its package and loader.
	loader, folder := s.env.vm.DefiningLoader(supertype), supertype.Package()
	if loader.IsTrusted() || s.env.vm.IsExported(supertype) && loader == s.env.systemLoader.Load() {
		loader, folder = s.env.systemLoader.Load(), "cortado"
	}
	name = path.Join(folder, fmt.Sprintf("%s$%d", name, s.env.generated.Add(1)))
	c, err := s.t.Define(vm.ClassSource{Data: peerClassFile(name, supertype, methods), Name: name, Loader: loader, Origin: vm.NoOrigin})
	if err != nil {
		return nil, err
	}
	for i, m := range methods {
		s.env.vm.BindNative(&c.Methods()[i], m.run)
	}
	return c, s.t.Initialise(c)
}

// peerClassFile needs no code, not even a constructor: Go runs the superclass's itself.
func peerClassFile(name string, supertype *vm.Class, methods []nativeMethod) []byte {
	const java17 = 61
	super := supertype.Name()
	if supertype.IsInterface() {
		super = "java/lang/Object"
	}
	w := writer.New(java17, name, super)
	w.Access |= classfile.AccFinal | classfile.AccSynthetic
	if supertype.IsInterface() {
		w.Interfaces = append(w.Interfaces, w.Class(supertype.Name()))
	}
	w.Field(classfile.AccPrivate|classfile.AccTransient, peerField, "I")
	for _, m := range methods {
		w.Method(classfile.AccPublic|classfile.AccNative, m.name, m.descriptor)
	}
	return w.Bytes()
}

func (s *session) newPeer(c *vm.Class, p *peer) (heap.Ref, error) {
	s.t.MakeRoomForPeer()
	object, err := s.t.New(c)
	if err == nil {
		*heap.Field[uint32](s.t.Heap(), object, c.Fields()[0].Offset) = s.t.AddPeer(object, p)
	}
	return object, err
}

// ownPeer returns the peer of an instance of a generated class. It is nil for one that Java
// allocated itself.
func ownPeer(t *vm.Thread, object heap.Ref) *peer {
	p, _ := t.PeerOf(object, *heap.Field[uint32](t.Heap(), object, t.ClassOf(object).Fields()[0].Offset)).(*peer)
	return p
}

func throwNoPeer(t *vm.Thread) error {
	return t.Throw(vm.IllegalStateException, "this object was not made by Go")
}

// peerOf returns the peer of any object, or nil.
func (s *session) peerOf(object heap.Ref) *peer {
	if fields := s.t.ClassOf(object).Fields(); len(fields) != 1 || fields[0].Name() != peerField || fields[0].IsStatic() {
		return nil
	}
	return ownPeer(s.t, object)
}

// originalOf returns the Go value that an object stands for, if it stands for one.
func (s *session) originalOf(object heap.Ref) reflect.Value {
	if p := s.peerOf(object); p != nil {
		return p.value
	}
	return reflect.Value{}
}

// detached copies a value that may be a variable's, so that it can be kept.
func detached(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return reflect.ValueOf(v.Interface())
	}
	return v
}
