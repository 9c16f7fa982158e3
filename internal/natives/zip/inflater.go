package zip

import (
	"sync"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/inflate"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// decoderPool spares programs that make an Inflater for each message from clearing a window.
type decoderPool struct{ sync.Pool }

//java:static java/util/zip/Inflater.init(Z)J
func newInflater(t *vm.Thread, raw bool) (int64, error) {
	decoder, _ := vm.State[decoderPool](t.VM()).Get().(*inflate.Decoder)
	if decoder == nil {
		if !region.GoHeapHasRoom() {
			return 0, t.Throw(vm.OutOfMemoryError, "no address space is left for an Inflater")
		}
		decoder = new(inflate.Decoder)
	}
	decoder.Reset(raw)
	return t.VM().Host().AddObject(decoder), nil
}

//java:static java/util/zip/Inflater.reset(J)V
func resetInflater(t *vm.Thread, id int64) {
	decoder := streamOf[inflate.Decoder](t, id)
	decoder.Reset(decoder.IsRaw())
}

//java:static java/util/zip/Inflater.end(J)V
func endInflater(t *vm.Thread, id int64) {
	vm.State[decoderPool](t.VM()).Put(host.RemoveObject[inflate.Decoder](t.VM().Host(), id))
}

//java:static java/util/zip/Inflater.getAdler(J)I
func inflaterChecksum(t *vm.Thread, id int64) int32 {
	return int32(streamOf[inflate.Decoder](t, id).Checksum())
}

func checkDictionary(t *vm.Thread, accepted bool) error {
	if !accepted {
		return t.Throw(vm.IllegalArgumentException, "")
	}
	return nil
}

//java:static java/util/zip/Inflater.setDictionary(J[BII)V
func inflaterDictionaryInArray(t *vm.Thread, id int64, array heap.Ref, offset, length int32) error {
	return checkDictionary(t, streamOf[inflate.Decoder](t, id).SetDictionary(inArray(t, array, offset, length).bytes(t)))
}

//java:static java/util/zip/Inflater.setDictionaryBuffer(JJI)V
func inflaterDictionaryInMemory(t *vm.Thread, id, address int64, length int32) error {
	return checkDictionary(t, streamOf[inflate.Decoder](t, id).SetDictionary(posix.Bytes(address, length)))
}

func runInflater(t *vm.Thread, this heap.Ref, id int64, input, output buffer) (int64, error) {
	// The decoder works in the heap, so it stops for a collection after this much output.
	const stride = 256 << 10
	decoder, inflater := streamOf[inflate.Decoder](t, id), t.Hold(this)
	for read, written := 0, 0; ; {
		room := output.bytes(t)[written:min(written+stride, int(output.length))]
		made, used, status, err := decoder.Inflate(room, input.bytes(t)[read:])
		read, written = read+used, written+made
		if err != nil {
			vm.Set(t, inflater.Ref(), "inputConsumed", int32(read))
			vm.Set(t, inflater.Ref(), "outputConsumed", int32(written))
			return 0, t.Throw("java/util/zip/DataFormatException", err.Error())
		}
		if made < stride || status != inflate.Unfinished {
			return progress(read, written, status == inflate.Finished, status == inflate.NeedsDictionary), nil
		}
		if err := t.Poll(); err != nil {
			return 0, err
		}
	}
}

//java:native java/util/zip/Inflater.inflateBytesBytes(J[BII[BII)J
func inflateArrayToArray(t *vm.Thread, this heap.Ref, id int64, in heap.Ref, inAt, inLength int32, out heap.Ref, outAt, outLength int32) (int64, error) {
	return runInflater(t, this, id, inArray(t, in, inAt, inLength), inArray(t, out, outAt, outLength))
}

//java:native java/util/zip/Inflater.inflateBytesBuffer(J[BIIJI)J
func inflateArrayToMemory(t *vm.Thread, this heap.Ref, id int64, in heap.Ref, inAt, inLength int32, out int64, outLength int32) (int64, error) {
	return runInflater(t, this, id, inArray(t, in, inAt, inLength), atAddress(out, outLength))
}

//java:native java/util/zip/Inflater.inflateBufferBytes(JJI[BII)J
func inflateMemoryToArray(t *vm.Thread, this heap.Ref, id, in int64, inLength int32, out heap.Ref, outAt, outLength int32) (int64, error) {
	return runInflater(t, this, id, atAddress(in, inLength), inArray(t, out, outAt, outLength))
}

//java:native java/util/zip/Inflater.inflateBufferBuffer(JJIJI)J
func inflateMemoryToMemory(t *vm.Thread, this heap.Ref, id, in int64, inLength int32, out int64, outLength int32) (int64, error) {
	return runInflater(t, this, id, atAddress(in, inLength), atAddress(out, outLength))
}
