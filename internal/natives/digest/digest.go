// Package digest replaces the inner loops of the library's message digests and of CRC32C,
// which are bytecode, with Go's, which use the processor's instructions for them. The
// library checks the bounds first.
package digest

import (
	"hash/crc32"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// compressBlocks takes in each block that starts at or before last, and returns where it stopped.
//
//java:native sun/security/provider/DigestBase.implCompressMultiBlock0([BII)I
func compressBlocks(t *vm.Thread, this, data heap.Ref, offset, last int32) (int32, error) {
	blockSize := vm.Get[int32](t, this, "blockSize")
	end := offset + (last-offset+blockSize)/blockSize*blockSize
	if a, ok := algorithmOf(t.ClassOf(this)); ok {
		return end, compressArray(t, a, this, vm.Elements[byte](t, data)[offset:end])
	}
	digest, array := t.Hold(this), t.Hold(data)
	for ; offset < end; offset += blockSize {
		if _, err := t.CallMethod(digest.Ref(), "implCompress", "([BI)V", vm.Object(array.Ref()), vm.Int(offset)); err != nil {
			return 0, err
		}
	}
	return end, nil
}

//java:native sun/security/provider/MD5.implCompress0([BI)V
//java:native sun/security/provider/SHA.implCompress0([BI)V
//java:native sun/security/provider/SHA2.implCompress0([BI)V
//java:native sun/security/provider/SHA5.implCompress0([BI)V
func compressBlock(t *vm.Thread, this, data heap.Ref, offset int32) error {
	a, _ := algorithmOf(t.ClassOf(this))
	return compressArray(t, a, this, vm.Elements[byte](t, data)[offset:][:a.blockSize()])
}

func algorithmOf(class *vm.Class) (algorithm, bool) {
	for ; class != nil; class = class.Super() {
		switch class.Name() {
		case "sun/security/provider/MD5":
			return md5Algorithm, true
		case "sun/security/provider/SHA":
			return sha1Algorithm, true
		case "sun/security/provider/SHA2":
			return sha256Algorithm, true
		case "sun/security/provider/SHA5":
			return sha512Algorithm, true
		}
	}
	return 0, false
}

func compressArray(t *vm.Thread, a algorithm, digest heap.Ref, blocks []byte) error {
	engines, state := vm.State[engines](t.VM()), vm.Get[heap.Ref](t, digest, "state")
	if a == sha512Algorithm {
		return compress(engines, a, vm.Elements[int64](t, state), blocks)
	}
	return compress(engines, a, vm.Elements[int32](t, state), blocks)
}

// The library keeps the CRC inverted, and Go inverts it on the way in and out.
func castagnoli(crc int32, data []byte) int32 {
	return int32(^crc32.Update(^uint32(crc), crc32.MakeTable(crc32.Castagnoli), data))
}

//java:static java/util/zip/CRC32C.updateBytes(I[BII)I
func crcOfArray(t *vm.Thread, crc int32, array heap.Ref, start, end int32) int32 {
	return castagnoli(crc, vm.Elements[byte](t, array)[start:end])
}

//java:static java/util/zip/CRC32C.updateDirectByteBuffer(IJII)I
func crcOfMemory(crc int32, address int64, start, end int32) int32 {
	return castagnoli(crc, posix.Bytes(address+int64(start), end-start))
}
