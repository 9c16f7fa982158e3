package zip

import (
	"github.com/klauspost/compress/flate"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

type deflater struct {
	encoder
	scratch []byte // input, copied out of the heap so that collections need not wait for it
}

// flateLevel converts a level and a strategy. Filtering has no counterpart.
func flateLevel(level, strategy int32) int {
	const defaultLevel, huffmanOnly = 6, 2
	switch {
	case strategy == huffmanOnly && level != flate.NoCompression:
		return flate.HuffmanOnly
	case level == flate.DefaultCompression:
		return defaultLevel
	}
	return int(level)
}

//java:static java/util/zip/Deflater.init(IIZ)J
func newDeflater(t *vm.Thread, level, strategy int32, raw bool) (int64, error) {
	if level < flate.DefaultCompression || level > flate.BestCompression {
		return 0, t.Throw(vm.IllegalArgumentException, "")
	}
	if !region.GoHeapHasRoom() {
		return 0, t.Throw(vm.OutOfMemoryError, "no address space is left for a Deflater")
	}
	d := &deflater{encoder: encoder{pool: vm.State[writerPool](t.VM()), raw: raw, level: flateLevel(level, strategy)}}
	d.reset()
	return t.VM().Host().AddObject(d), nil
}

//java:static java/util/zip/Deflater.reset(J)V
func resetDeflater(t *vm.Thread, id int64) { streamOf[deflater](t, id).reset() }

//java:static java/util/zip/Deflater.end(J)V
func endDeflater(t *vm.Thread, id int64) {
	host.RemoveObject[deflater](t.VM().Host(), id).dropSegment()
}

//java:static java/util/zip/Deflater.getAdler(J)I
func deflaterChecksum(t *vm.Thread, id int64) int32 { return int32(streamOf[deflater](t, id).checksum) }

//java:static java/util/zip/Deflater.setDictionary(J[BII)V
func deflaterDictionaryInArray(t *vm.Thread, id int64, array heap.Ref, offset, length int32) error {
	return checkDictionary(t, streamOf[deflater](t, id).setDictionary(inArray(t, array, offset, length).bytes(t)))
}

//java:static java/util/zip/Deflater.setDictionaryBuffer(JJI)V
func deflaterDictionaryInMemory(t *vm.Thread, id, address int64, length int32) error {
	return checkDictionary(t, streamOf[deflater](t, id).setDictionary(posix.Bytes(address, length)))
}

// runDeflater takes input only while all output so far has found room, which bounds its memory.
// If the low bit of settings is set, the next two are a new strategy and the rest a new level.
func runDeflater(t *vm.Thread, id int64, input, output buffer, flush, settings int32) int64 {
	const stride = 64 << 10
	d := streamOf[deflater](t, id)
	if settings&1 != 0 {
		d.setLevel(flateLevel(settings>>3, settings>>1&3))
	}
	read, written := 0, 0
	for flushed := false; ; {
		written += copy(output.bytes(t)[written:], d.output.Next(int(output.length)-written))
		if written == int(output.length) || flushed || d.isClosed() {
			return progress(read, written, d.isClosed() && d.output.Len() == 0, false)
		}
		d.scratch = append(d.scratch[:0], input.bytes(t)[read:min(read+stride, int(input.length))]...)
		read += len(d.scratch)
		flushed = read == int(input.length)
		t.Blocking(func() {
			if len(d.scratch) > 0 {
				d.write(d.scratch)
			}
			if flushed {
				d.flush(flush)
			}
		})
	}
}

//java:native java/util/zip/Deflater.deflateBytesBytes(J[BII[BIIII)J
func deflateArrayToArray(t *vm.Thread, _ heap.Ref, id int64, in heap.Ref, inAt, inLength int32, out heap.Ref, outAt, outLength, flush, settings int32) int64 {
	return runDeflater(t, id, inArray(t, in, inAt, inLength), inArray(t, out, outAt, outLength), flush, settings)
}

//java:native java/util/zip/Deflater.deflateBytesBuffer(J[BIIJIII)J
func deflateArrayToMemory(t *vm.Thread, _ heap.Ref, id int64, in heap.Ref, inAt, inLength int32, out int64, outLength, flush, settings int32) int64 {
	return runDeflater(t, id, inArray(t, in, inAt, inLength), atAddress(out, outLength), flush, settings)
}

//java:native java/util/zip/Deflater.deflateBufferBytes(JJI[BIIII)J
func deflateMemoryToArray(t *vm.Thread, _ heap.Ref, id, in int64, inLength int32, out heap.Ref, outAt, outLength, flush, settings int32) int64 {
	return runDeflater(t, id, atAddress(in, inLength), inArray(t, out, outAt, outLength), flush, settings)
}

//java:native java/util/zip/Deflater.deflateBufferBuffer(JJIJIII)J
func deflateMemoryToMemory(t *vm.Thread, _ heap.Ref, id, in int64, inLength int32, out int64, outLength, flush, settings int32) int64 {
	return runDeflater(t, id, atAddress(in, inLength), atAddress(out, outLength), flush, settings)
}
