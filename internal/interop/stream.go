package interop

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

const (
	inputStream  = "java/io/InputStream"
	outputStream = "java/io/OutputStream"
	// chunkSize bounds what crosses in one step.
	chunkSize = 64 << 10
)

type streamKey string

// streamWay makes a stream of an io.Reader or an io.Writer.
func (s *session) streamWay(from shape, to *vm.Class) (way, error) {
	reads, writes := from.goType.Implements(reflect.TypeFor[io.Reader]()), from.goType.Implements(reflect.TypeFor[io.Writer]())
	var name string
	var methods []nativeMethod
	switch e, isObject := s.env, to == s.env.vm.ObjectClass(); {
	case reads && (to.Name() == inputStream || isObject && !writes):
		name, methods = inputStream, []nativeMethod{{"read", "()I", e.onStream(readByte)}, {"read", "([BII)I", e.onStream(readBytes)}}
	case writes && (to.Name() == outputStream || isObject && !reads):
		name, methods = outputStream, []nativeMethod{
			{"write", "(I)V", e.onStream(writeByte)}, {"write", "([BII)V", e.onStream(writeBytes)}, {"flush", "()V", e.onStream(flush)},
		}
	default:
		return way{}, nil
	}
	return way{cost: direct + 2, convert: func(s *session, v reflect.Value) (vm.Value, error) {
		if stream, ok := reflect.TypeAssert[interface{ javaObject() Value }](v); ok && stream.javaObject().handle.env == s.env {
			return s.pass(stream.javaObject(), to)
		}
		c, err := remember(s.env, streamKey(name), func() (*vm.Class, error) {
			super, err := s.t.BootClass(name)
			if err != nil {
				return nil, err
			}
			return s.definePeerClass("GoStream", super, methods)
		})
		if err != nil {
			return vm.Value{}, err
		}
		object, err := s.newPeer(c, &peer{value: detached(v)})
		return vm.Object(object), err
	}}, nil
}

// streamCall is a call of a stream's native, with a buffer outside the Java heap.
type streamCall struct {
	*session
	peer   *peer
	args   []uint64
	buffer []byte
}

func (e *Env) onStream(method func(c streamCall) (int, error)) vm.Native {
	return func(t *vm.Thread, args []uint64) (uint64, error) {
		p := ownPeer(t, heap.Ref(args[0]))
		if p == nil {
			return 0, throwNoPeer(t)
		}
		s, fresh := e.enter(t)
		defer s.leave(fresh)
		// Taking the buffer keeps it from a call that the stream makes in turn.
		buffer := s.scratch
		if s.scratch = nil; buffer == nil {
			buffer = make([]byte, chunkSize)
		}
		n, err := method(streamCall{s, p, args, buffer})
		if s.scratch = buffer; err != nil {
			return 0, s.throw(err, streamCarrier)
		}
		return uint64(uint32(n)), nil
	}
}

// span returns the array, the offset and the length that a method was given.
func (c streamCall) span() (array vm.Handle, offset, length int, err error) {
	array, offset, length = c.t.Hold(heap.Ref(c.args[1])), int(int32(c.args[2])), int(int32(c.args[3]))
	if array.Ref() == 0 {
		err = c.t.Throw(vm.NullPointerException, "")
	} else if size := c.t.Length(array.Ref()); offset < 0 || length < 0 || offset+length > size {
		err = c.t.Throwf(vm.IndexOutOfBoundsException, "Range [%d, %[1]d + %d) out of bounds for length %d", offset, length, size)
	}
	return array, offset, length, err
}

// read returns at least one byte, or -1 at the end.
func (c streamCall) read(buffer []byte) (n int, err error) {
	const mostEmptyReads = 100 // as in package bufio
	reader, _ := reflect.TypeAssert[io.Reader](c.peer.value)
	err, c.peer.err = c.peer.err, nil
	for tries := 0; n == 0 && err == nil; tries++ {
		if tries == mostEmptyReads {
			return 0, io.ErrNoProgress
		}
		err = c.inGo(func() (err error) {
			count, err := reader.Read(buffer)
			n = len(buffer[:count:len(buffer)]) // panics, where that is caught, if the count is wrong
			return err
		})
	}
	switch {
	case n > 0:
		c.peer.err = err
		return n, nil
	case err == io.EOF:
		return -1, nil
	}
	return 0, err
}

func readByte(c streamCall) (int, error) {
	if n, err := c.read(c.buffer[:1]); n <= 0 {
		return n, err
	}
	return int(c.buffer[0]), nil
}

func readBytes(c streamCall) (int, error) {
	array, offset, length, err := c.span()
	if err != nil || length == 0 {
		return 0, err
	}
	n, err := c.read(c.buffer[:min(length, chunkSize)])
	copy(vm.Elements[byte](c.t, array.Ref())[offset:], c.buffer[:max(n, 0)])
	return n, err
}

func (c streamCall) write(data []byte) error {
	writer, _ := reflect.TypeAssert[io.Writer](c.peer.value)
	return c.inGo(func() error {
		n, err := writer.Write(data)
		if err == nil && n < len(data) {
			return io.ErrShortWrite
		}
		return err
	})
}

func writeByte(c streamCall) (int, error) { return 0, c.write(append(c.buffer[:0], byte(c.args[1]))) }

func writeBytes(c streamCall) (int, error) {
	array, offset, length, err := c.span()
	for end := offset + length; offset < end && err == nil; {
		n := copy(c.buffer, vm.Elements[byte](c.t, array.Ref())[offset:end])
		offset, err = offset+n, c.write(c.buffer[:n])
	}
	return 0, err
}

func flush(c streamCall) (int, error) {
	if flusher, ok := reflect.TypeAssert[interface{ Flush() error }](c.peer.value); ok {
		return 0, c.inGo(flusher.Flush)
	}
	return 0, nil
}

// streamOf returns an io.Reader or an io.Writer for a Java stream, and nil for any other object.
func (s *session) streamOf(object heap.Ref) (io.Closer, error) {
	reads, writes := s.isA(s.t.ClassOf(object), inputStream), s.isA(s.t.ClassOf(object), outputStream)
	if !reads && !writes {
		return nil, nil
	}
	v, err := s.value(classfile.Reference, uint64(object))
	if err != nil {
		return nil, err
	} else if reads {
		return javaReader{javaStream{v}}, nil
	}
	return javaWriter{javaStream{v}}, nil
}

type (
	javaStream struct{ object Value }
	javaReader struct{ javaStream }
	javaWriter struct{ javaStream }
)

func (j javaStream) javaObject() Value { return j.object }

func (j javaStream) use(steps func(x *script, stream result)) error {
	return j.object.handle.env.do(context.Background(), func(s *session) error {
		x := script{t: s.t}
		_, word, err := s.open(j.object)
		steps(&x, x.hold(heap.Ref(word), err))
		return x.err
	})
}

func (j javaStream) Close() error {
	return j.use(func(x *script, stream result) { x.call(stream, "close", "()V") })
}

func (j javaReader) Read(buffer []byte) (n int, err error) {
	err = j.use(func(x *script, stream result) {
		size := min(len(buffer), chunkSize)
		array := x.hold(x.t.NewArray(x.t.VM().PrimitiveClass(classfile.Byte), size))
		switch n = int(x.call(stream, "read", "([BII)I", array.arg(), vm.Int(0), vm.Int(int32(size))).Int()); {
		case n < 0:
			n, x.err = 0, io.EOF
		case n > size:
			n, x.err = 0, errors.New("the InputStream claims to have read more than it was asked for")
		case n > 0:
			copy(buffer[:n], vm.Elements[byte](x.t, array.ref()))
		}
	})
	return n, err
}

func (j javaWriter) Write(data []byte) (n int, err error) {
	for chunk := range slices.Chunk(data, chunkSize) {
		if err := j.use(func(x *script, stream result) {
			array := x.hold(x.t.NewBytes(chunk))
			x.call(stream, "write", "([BII)V", array.arg(), vm.Int(0), vm.Int(int32(len(chunk))))
		}); err != nil {
			return n, err
		}
		n += len(chunk)
	}
	return n, nil
}

func (j javaWriter) Flush() error {
	return j.use(func(x *script, stream result) { x.call(stream, "flush", "()V") })
}
