package amd64

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// The positions of labels that are not bound yet.
const (
	unbound     = -1
	unboundNear = -2
)

// fixup is a field that will hold a label's distance from origin.
type fixup struct {
	at, origin int32
	label      asm.Label
	short      bool
}

// relocation is a 32-bit field that will hold the distance from its end to installed code.
type relocation struct {
	at     int32
	target abi.Offset
}

// pooled is a literal or a jump table, as a range of its pool.
type pooled struct {
	label      asm.Label
	start, end int
}

// buffer implements [asm.Buffer].
type buffer struct {
	code        []byte
	labels      []int32
	fixups      []fixup
	relocations []relocation

	literals    []pooled
	literalPool []byte
	tables      []pooled
	tablePool   []asm.Label
}

func (b *buffer) Reset() {
	b.code, b.fixups, b.relocations = b.code[:0], b.fixups[:0], b.relocations[:0]
	b.labels = append(b.labels[:0], unbound)
	b.literals, b.literalPool = b.literals[:0], b.literalPool[:0]
	b.tables, b.tablePool = b.tables[:0], b.tablePool[:0]
}

func (b *buffer) Reserve(size int) {
	if size <= cap(b.code) {
		return
	}
	size *= 2 // room that is never touched takes no memory
	b.code, b.fixups, b.relocations = make([]byte, 0, size), make([]fixup, 0, size/16), make([]relocation, 0, size/16)
	b.labels = append(make([]int32, 0, size/8), b.labels...)
}

func (b *buffer) Position() int { return len(b.code) }

func (b *buffer) NewLabel() asm.Label {
	b.labels = append(b.labels, unbound)
	return asm.Label(len(b.labels) - 1)
}

func (b *buffer) NewLabels(n int) asm.Label {
	first := asm.Label(len(b.labels))
	for range n {
		b.labels = append(b.labels, unbound)
	}
	return first
}

func (b *buffer) NewNearLabel() asm.Label {
	b.labels = append(b.labels, unboundNear)
	return asm.Label(len(b.labels) - 1)
}

func (b *buffer) Bind(label asm.Label) {
	if label == 0 || b.labels[label] >= 0 {
		panic(fmt.Sprintf("amd64: label %d cannot be bound again", label))
	}
	b.labels[label] = int32(len(b.code))
}

func (b *buffer) PositionOf(label asm.Label) int { return int(max(b.labels[label], unbound)) }

// nops has the recommended no-operation of each length.
var nops = [...]string{
	1: "\x90",
	2: "\x66\x90",
	3: "\x0f\x1f\x00",
	4: "\x0f\x1f\x40\x00",
	5: "\x0f\x1f\x44\x00\x00",
	6: "\x66\x0f\x1f\x44\x00\x00",
	7: "\x0f\x1f\x80\x00\x00\x00\x00",
	8: "\x0f\x1f\x84\x00\x00\x00\x00\x00",
	9: "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func (b *buffer) Align(boundary int) {
	for padding := -len(b.code) & (boundary - 1); padding > 0; padding -= len(nops) - 1 {
		b.code = append(b.code, nops[min(padding, len(nops)-1)]...)
	}
}

func (b *buffer) Literal(data []byte) asm.Mem {
	// Sharing only with recent literals keeps a method full of constants linear.
	const window = 32
	for _, l := range b.literals[max(0, len(b.literals)-window):] {
		if bytes.Equal(b.literalPool[l.start:l.end], data) {
			return asm.AtLabel(l.label)
		}
	}
	label, start := b.NewLabel(), len(b.literalPool)
	b.literalPool = append(b.literalPool, data...)
	b.literals = append(b.literals, pooled{label, start, len(b.literalPool)})
	return asm.AtLabel(label)
}

// repeated returns a literal of size bytes that is filled with a 64-bit pattern.
func (b *buffer) repeated(pattern uint64, size int32) asm.Mem {
	var data [32]byte
	for i := 0; i < len(data); i += 8 {
		binary.LittleEndian.PutUint64(data[i:], pattern)
	}
	return b.Literal(data[:size])
}

func (b *buffer) Finish() int {
	for _, table := range b.tables {
		b.Align(4)
		b.Bind(table.label)
		origin := int32(len(b.code))
		for _, target := range b.tablePool[table.start:table.end] {
			b.fixups = append(b.fixups, fixup{at: int32(len(b.code)), origin: origin, label: target})
			b.emit32(0)
		}
	}
	for _, l := range b.literals {
		size := l.end - l.start
		b.Align(min(size&-size, 32))
		b.Bind(l.label)
		b.code = append(b.code, b.literalPool[l.start:l.end]...)
	}
	for _, f := range b.fixups {
		b.resolve(f)
	}
	b.tables, b.literals, b.fixups = b.tables[:0], b.literals[:0], b.fixups[:0]
	return len(b.code)
}

func (b *buffer) resolve(f fixup) {
	target := b.labels[f.label]
	distance := target - f.origin
	switch {
	case target < 0:
		panic(fmt.Sprintf("amd64: label %d is used but not bound", f.label))
	case !f.short:
		binary.LittleEndian.PutUint32(b.code[f.at:], uint32(distance))
	case fitsByte(distance):
		b.code[f.at] = byte(distance)
	default:
		panic(fmt.Sprintf("amd64: near label %d is %d bytes away", f.label, distance))
	}
}

func (b *buffer) Link(at abi.Offset) []byte {
	for _, r := range b.relocations {
		binary.LittleEndian.PutUint32(b.code[r.at:], uint32(r.target-at)-uint32(r.at+4))
	}
	return b.code
}

func (b *buffer) emit(x byte) { b.code = append(b.code, x) }

func (b *buffer) emit2(x, y byte) { b.code = append(b.code, x, y) }

func (b *buffer) emit32(v int32) { b.code = binary.LittleEndian.AppendUint32(b.code, uint32(v)) }

// emitDistance emits the distance to a label from the end of the instruction, which has
// trailing bytes after this field.
func (b *buffer) emitDistance(label asm.Label, trailing int32) {
	at := int32(len(b.code))
	b.fixups = append(b.fixups, fixup{at: at, origin: at + 4 + trailing, label: label})
	b.emit32(0)
}

func (b *buffer) emitRelocation(target abi.Offset) {
	b.relocations = append(b.relocations, relocation{int32(len(b.code)), target})
	b.emit32(0)
}

func fitsByte(v int32) bool { return v == int32(int8(v)) }
