package heapdump

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
)

// The tags of HPROF's records.
const (
	tagString    = 0x01
	tagLoadClass = 0x02
	tagFrame     = 0x04
	tagTrace     = 0x05
	tagSegment   = 0x1c
	tagEnd       = 0x2c
)

// The tags of what a segment holds.
const (
	rootUnknown    = 0xff
	rootFrame      = 0x03
	rootClass      = 0x05
	rootThread     = 0x08
	classDump      = 0x20
	instanceDump   = 0x21
	refArrayDump   = 0x22
	primitivesDump = 0x23
)

const (
	idSize = 8
	// segmentSize is when a segment is written out. Its length comes first, so it is buffered.
	segmentSize = 1 << 20
	// largestArray leaves room for the array's header in a segment, whose length has 32 bits.
	largestArray = math.MaxUint32 - 2*segmentSize
)

// typeCode is HPROF's number for a kind. Those of primitives are newarray's.
func typeCode(kind classfile.Kind) byte {
	for code := 4; classfile.NewArrayKind(code) != classfile.Void; code++ {
		if classfile.NewArrayKind(code) == kind {
			return byte(code)
		}
	}
	return 2
}

func valueSize(kind classfile.Kind) int {
	if kind == classfile.Reference {
		return idSize
	}
	return kind.Size()
}

// body is part of a record.
type body []byte

func (b body) u1(v byte) body   { return append(b, v) }
func (b body) u2(v int) body    { return binary.BigEndian.AppendUint16(b, uint16(v)) }
func (b body) u4(v int) body    { return binary.BigEndian.AppendUint32(b, uint32(v)) }
func (b body) id(v uint64) body { return binary.BigEndian.AppendUint64(b, v) }

// ref adds an object's identifier, which is its distance from the VM's base.
func (b body) ref(object heap.Ref) body { return b.id(object.Distance()) }

// values adds variables of a kind, given as they are in memory.
func (b body) values(kind classfile.Kind, memory []byte) body {
	size := kind.Size()
	if size == 1 {
		return append(b, memory...)
	}
	for value := range slices.Chunk(memory, size) {
		switch {
		case kind == classfile.Reference:
			b = b.ref(heap.Ref(binary.NativeEndian.Uint32(value)))
		case size == 2:
			b = b.u2(int(binary.NativeEndian.Uint16(value)))
		case size == 4:
			b = b.u4(int(binary.NativeEndian.Uint32(value)))
		default:
			b = b.id(binary.NativeEndian.Uint64(value))
		}
	}
	return b
}

// records writes an HPROF file. After a failure it writes no more.
type records struct {
	out     io.Writer
	err     error
	strings map[string]uint64
	segment body
}

func (r *records) write(data []byte) {
	if r.err == nil {
		_, r.err = r.out.Write(data)
	}
}

// record writes a record, of which more bytes are to follow.
func (r *records) record(tag byte, b body, more int) {
	r.write(body{tag}.u4(0).u4(len(b) + more))
	r.write(b)
}

// text returns the identifier of a string, whose record it writes if it is new.
func (r *records) text(s string) uint64 {
	if r.strings[s] == 0 {
		r.strings[s] = uint64(len(r.strings) + 1)
		r.record(tagString, append(body{}.id(r.strings[s]), s...), 0)
	}
	return r.strings[s]
}

func (r *records) endSegment(more int) {
	r.record(tagSegment, r.segment, more)
	r.segment = r.segment[:0]
}

// addElements ends an array's dump. A large one is written piece by piece.
func (r *records) addElements(kind classfile.Kind, memory []byte) {
	if len(memory) < segmentSize/4 {
		r.segment = r.segment.values(kind, memory)
		return
	}
	r.endSegment(len(memory) / kind.Size() * valueSize(kind))
	for piece := range slices.Chunk(memory, segmentSize/4) {
		r.write(r.segment.values(kind, piece))
	}
}
