package io

import (
	"cmp"
	"math/bits"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// FileInputStream, FileOutputStream and RandomAccessFile each keep a FileDescriptor in a
// field named fd, and so share their natives.

// largestTransfer bounds the buffer between a Java array, which may move, and the kernel.
const largestTransfer = 1 << 20

type bufferPool struct{ sync.Pool }

// takeBuffer returns a buffer for a transfer of n bytes, or the first part of it.
func takeBuffer(t *vm.Thread, n int) (*bufferPool, *[]byte) {
	pool := vm.State[bufferPool](t.VM())
	buffer, _ := pool.Get().(*[]byte)
	if n = min(n, largestTransfer); buffer == nil || len(*buffer) < n {
		buffer = new(make([]byte, 1<<bits.Len(uint(n-1))))
	}
	return pool, buffer
}

// numberOf returns the number of a stream's descriptor.
func numberOf(t *vm.Thread, stream heap.Ref) (int32, error) {
	number := posix.Number(t, vm.Get[heap.Ref](t, stream, "fd"))
	if number == -1 {
		return -1, t.Throw(vm.IOException, "Stream Closed")
	}
	return number, nil
}

// query makes system calls on a stream's descriptor, and throws IOException if they fail.
func query[T any](t *vm.Thread, stream heap.Ref, calls func(fd int) (T, error)) (result T, err error) {
	number, err := numberOf(t, stream)
	if err != nil {
		return result, err
	}
	result, err = posix.Query(t, number, calls)
	return result, posix.ThrowIO(t, err)
}

func openStream(t *vm.Thread, stream, name heap.Ref, flags int) error {
	descriptor, heldName := t.Hold(vm.Get[heap.Ref](t, stream, "fd")), t.Hold(name)
	path, err := posix.Encode(t, name)
	if err != nil {
		return err
	}
	number, fileType, err := posix.Open(t, unix.AT_FDCWD, path, flags, 0o666)
	if err == nil && fileType == unix.S_IFDIR {
		err = cmp.Or(posix.Close(t, number), error(unix.EISDIR))
	}
	if err != nil {
		return t.Throwf("java/io/FileNotFoundException", "%s (%s)", t.GoString(heldName.Ref()), posix.Message(err))
	}
	posix.SetNumber(t, descriptor.Ref(), number)
	vm.Set(t, descriptor.Ref(), "append", flags&unix.O_APPEND != 0)
	return nil
}

func checkRange(t *vm.Thread, array heap.Ref, offset, length int32) error {
	if array.IsNull() {
		return t.Throw(vm.NullPointerException, "")
	}
	if offset < 0 || length < 0 || int(length) > t.Length(array)-int(offset) {
		return t.Throw(vm.IndexOutOfBoundsException, "")
	}
	return nil
}

// read also says whether the descriptor is a file, whose reads come short only at its end.
func read(t *vm.Thread, stream heap.Ref, buffer []byte) (n int, isFile bool, err error) {
	number, err := numberOf(t, stream)
	if err != nil {
		return 0, false, err
	}
	caller := posix.Uninterruptible(t)
	n, err = posix.Use(t, number, func(d *host.Descriptor) (int, error) {
		isFile = d.Kind() == host.File
		return d.Read(caller, buffer)
	})
	return n, isFile, posix.ThrowIO(t, err)
}

func write(t *vm.Thread, stream heap.Ref, data []byte) error {
	number, err := numberOf(t, stream)
	if err != nil {
		return err
	}
	caller := posix.Uninterruptible(t)
	for n := 0; len(data) > 0 && err == nil; data = data[n:] {
		n, err = posix.Use(t, number, func(d *host.Descriptor) (int, error) { return d.Write(caller, data) })
	}
	return posix.ThrowIO(t, err)
}

//java:native java/io/FileInputStream.read0()I
//java:native java/io/RandomAccessFile.read0()I
func readByte(t *vm.Thread, this heap.Ref) (int32, error) {
	var buffer [1]byte
	if n, _, err := read(t, this, buffer[:]); n == 0 {
		return posix.EOF, err
	}
	return int32(buffer[0]), nil
}

//java:native java/io/FileInputStream.readBytes([BII)I
//java:native java/io/RandomAccessFile.readBytes0([BII)I
func readBytes(t *vm.Thread, this, b heap.Ref, offset, length int32) (int32, error) {
	if err := checkRange(t, b, offset, length); err != nil || length == 0 {
		return 0, err
	}
	stream, array := t.Hold(this), t.Hold(b)
	pool, buffer := takeBuffer(t, int(length))
	defer pool.Put(buffer)
	done := 0
	for done < int(length) {
		part := (*buffer)[:min(int(length)-done, len(*buffer))]
		n, isFile, err := read(t, stream.Ref(), part)
		if err != nil {
			return 0, err
		}
		done += copy(vm.Elements[byte](t, array.Ref())[int(offset)+done:], part[:n])
		if n < len(part) || !isFile {
			break
		}
	}
	if done == 0 {
		return posix.EOF, nil
	}
	return int32(done), nil
}

//java:native java/io/RandomAccessFile.write0(I)V
func writeByte(t *vm.Thread, this heap.Ref, b int32) error { return write(t, this, []byte{byte(b)}) }

//java:native java/io/RandomAccessFile.writeBytes0([BII)V
func writeBytes(t *vm.Thread, this, b heap.Ref, offset, length int32) error {
	if err := checkRange(t, b, offset, length); err != nil || length == 0 {
		return err
	}
	stream, array := t.Hold(this), t.Hold(b)
	pool, buffer := takeBuffer(t, int(length))
	defer pool.Put(buffer)
	for at, end := int(offset), int(offset+length); at < end; {
		n := copy(*buffer, vm.Elements[byte](t, array.Ref())[at:end])
		if err := write(t, stream.Ref(), (*buffer)[:n]); err != nil {
			return err
		}
		at += n
	}
	return nil
}

//java:native java/io/FileInputStream.length0()J
//java:native java/io/RandomAccessFile.length0()J
func length(t *vm.Thread, this heap.Ref) (int64, error) { return query(t, this, posix.Size) }

//java:native java/io/FileInputStream.position0()J
//java:native java/io/RandomAccessFile.getFilePointer()J
func position(t *vm.Thread, this heap.Ref) (int64, error) { return seek(t, this, 0, unix.SEEK_CUR) }

func seek(t *vm.Thread, stream heap.Ref, offset int64, whence int) (int64, error) {
	return query(t, stream, func(fd int) (int64, error) { return unix.Seek(fd, offset, whence) })
}
