// Package zip has the natives of java.util.zip. Compressed bytes differ from zlib's, as the
// format allows.
package zip

import (
	"hash/crc32"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/inflate"
	"github.com/cortadovm/cortado/internal/native"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// initIDs has nothing to prepare: fields are found by name when they are used.
//
//java:static java/util/zip/Inflater.initIDs()V
func initIDs() {}

// buffer is part of a byte[] or of off-heap memory. The library has checked its bounds.
type buffer struct {
	inHeap bool
	array  vm.Handle
	start  int64 // an index or an address
	length int32
}

func inArray(t *vm.Thread, array heap.Ref, offset, length int32) buffer {
	return buffer{inHeap: true, array: t.Hold(array), start: int64(offset), length: length}
}

func atAddress(address int64, length int32) buffer { return buffer{start: address, length: length} }

// bytes returns a view that is good until objects move.
func (b buffer) bytes(t *vm.Thread) []byte {
	if b.inHeap {
		return vm.Elements[byte](t, b.array.Ref())[b.start:][:b.length]
	}
	return posix.Bytes(b.start, b.length)
}

// progress packs the result of a call to inflate or deflate.
func progress(read, written int, finished, needsDictionary bool) int64 {
	return int64(uint64(read) | uint64(written)<<31 | native.BoolWord(finished)<<62 | native.BoolWord(needsDictionary)<<63)
}

// streamOf returns the inflater or deflater with an id. The library never uses one that it has ended.
func streamOf[T any](t *vm.Thread, id int64) *T { return host.Object[T](t.VM().Host(), id) }

//java:static java/util/zip/CRC32.update(II)I
func crcOfByte(crc, b int32) int32 { return int32(^(crc32.IEEETable[byte(^crc^b)] ^ ^uint32(crc)>>8)) }

//java:static java/util/zip/CRC32.updateBytes0(I[BII)I
func crcOfArray(t *vm.Thread, crc int32, array heap.Ref, offset, length int32) int32 {
	return int32(crc32.Update(uint32(crc), crc32.IEEETable, vm.Elements[byte](t, array)[offset:][:length]))
}

//java:static java/util/zip/CRC32.updateByteBuffer0(IJII)I
func crcOfMemory(crc int32, address int64, offset, length int32) int32 {
	return int32(crc32.Update(uint32(crc), crc32.IEEETable, posix.Bytes(address+int64(offset), length)))
}

//java:static java/util/zip/Adler32.update(II)I
func adlerOfByte(adler, b int32) int32 { return int32(inflate.Adler32(uint32(adler), []byte{byte(b)})) }

//java:static java/util/zip/Adler32.updateBytes(I[BII)I
func adlerOfArray(t *vm.Thread, adler int32, array heap.Ref, offset, length int32) int32 {
	return int32(inflate.Adler32(uint32(adler), vm.Elements[byte](t, array)[offset:][:length]))
}

//java:static java/util/zip/Adler32.updateByteBuffer(IJII)I
func adlerOfMemory(adler int32, address int64, offset, length int32) int32 {
	return int32(inflate.Adler32(uint32(adler), posix.Bytes(address+int64(offset), length)))
}
