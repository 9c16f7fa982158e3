package interop

import (
	"context"
	"errors"
	"runtime"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
)

// Value is a Java value in Go's hands. The zero Value is null.
type Value struct {
	handle *handle
	word   uint64 // of a primitive
}

// handle keeps a Java object alive for as long as Go can reach the handle. Release empties
// its global, which is reused only once the handle is dead, so a stale Value finds null and
// never another object. It is small, because Go's collector is most of what it costs.
type handle struct {
	*brood
	root abi.Offset // of the global
	kind classfile.Kind
}

// Errors for values that cannot be used.
var (
	ErrReleased = errors.New("the Java object has been released")
	ErrForeign  = errors.New("the Java value belongs to another VM")
)

// supply is a session's handles that are ready for use.
type supply struct {
	handles []*handle
	brood   int // the size of the last
}

// value returns a Java value for Go to keep. It moves no objects.
func (s *session) value(kind classfile.Kind, word uint64) (Value, error) {
	if kind == classfile.Void || kind == classfile.Reference && heap.Ref(word) == 0 {
		return Value{}, nil
	} else if kind != classfile.Reference {
		return Value{&s.env.primitives[kind-'B'], word}, nil
	}
	own := &s.supply
	if len(own.handles) == 0 {
		const firstBrood, largestBrood = 4, 64
		own.brood = min(max(2*own.brood, firstBrood), largestBrood)
		var err error
		if own.handles, err = s.env.handles.newBrood(s, own.handles, own.brood); err != nil {
			return Value{}, err
		}
	}
	last := len(own.handles) - 1
	h := own.handles[last]
	own.handles[last], own.handles = nil, own.handles[:last]
	s.t.Heap().SetRoot(h.root, heap.Ref(word))
	return Value{handle: h}, nil
}

// open returns what a Value holds. It moves no objects.
func (s *session) open(v Value) (classfile.Kind, uint64, error) {
	h := v.handle
	switch {
	case h == nil:
		return classfile.Reference, 0, nil
	case h.env != s.env:
		return 0, 0, ErrForeign
	case h.kind != classfile.Reference:
		return h.kind, v.word, nil
	}
	object := s.t.Heap().Root(h.root)
	if runtime.KeepAlive(h); object == 0 {
		return 0, 0, ErrReleased
	}
	return classfile.Reference, uint64(object), nil
}

// IsNull reports whether v is null, or the result of a void method.
func (v Value) IsNull() bool { return v.handle == nil }

// Release lets go of the object at once.
func (v Value) Release() {
	if h := v.handle; h != nil && h.kind == classfile.Reference {
		_ = h.env.do(context.Background(), func(s *session) error { // a VM that has ended holds nothing
			s.t.Heap().SetRoot(h.root, 0)
			runtime.KeepAlive(h)
			return nil
		})
	}
}
