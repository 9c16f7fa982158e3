package code

import (
	"encoding/binary"

	"github.com/cortadovm/cortado/internal/abi"
)

// The tables of Optimised blobs. None holds an absolute address.
const (
	PointTable  = 0 // of Point, sorted by PC
	StreamTable = 1 // of bytes: what points refer to, as unsigned varints
	FactTable   = 2 // of facts.Fact
	OSRTable    = 3 // see [Blob.OSR]
)

// Point describes an optimised frame where it calls a method or a stub, or may fault.
type Point struct {
	PC uint32 // the return address, from the first instruction
	// Scope is the innermost method's record in the stream. Traced, unless zero, lists the
	// references in the frame. Objects, unless zero, lists the virtual objects.
	Scope, Traced, Objects uint32
	Landing                uint32 // where an exception goes on, or zero

	// The speculation that failed, if this is an exit to baseline code.
	Method abi.Offset
	BCI    uint16
	Reason abi.Trap

	Flags PointFlags
}

// PointFlags are properties of a [Point].
type PointFlags uint8

// The flags.
const (
	ReturnsRef PointFlags = 1 << iota // the call's result is a reference
	Unguarded                         // no method in the frame has a handler for it, or holds a lock
)

// PointAt returns the point with a return address, or nil.
func (b *Blob) PointAt(pc uintptr) *Point {
	// Every stack walk spends its time here, and slices.BinarySearchFunc takes five times as long.
	points, wanted := Table[Point](b, PointTable), uint32(pc-b.Entry())
	for len(points) > 1 {
		if half := len(points) / 2; points[half].PC <= wanted {
			points = points[half:]
		} else {
			points = points[:half]
		}
	}
	if len(points) == 0 || points[0].PC != wanted {
		return nil
	}
	return &points[0]
}

// Content says what a [Location] holds.
type Content uint8

// The contents.
const (
	Word32 Content = iota
	Word64
	Reference
	Address // of an object's header, or zero
)

// Place says where a [Location] is.
type Place uint8

// The places, with the meaning of Location.Index.
const (
	Nowhere    Place = iota // a dead slot
	InRegister              // its number; a slow-path stub has saved it
	InSlot                  // its distance from the stack pointer, in slots
	InRoot                  // its Offset
	Constant                // the bits
	Virtual                 // the number of a VirtualObject
)

// Location says how to find a value.
type Location struct {
	Place   Place
	Content Content
	Index   uint64
}

// Writer builds a stream. Position zero means nothing, so it must be Reset before use.
type Writer struct{ Bytes []byte }

// Reset empties the stream.
func (w *Writer) Reset() { w.Bytes = append(w.Bytes[:0], 0) }

// Position returns where the next thing will go.
func (w *Writer) Position() uint32 { return uint32(len(w.Bytes)) }

// Number appends a number.
func (w *Writer) Number(n uint64) { w.Bytes = binary.AppendUvarint(w.Bytes, n) }

// Location appends a location, in one byte if it is Nowhere.
func (w *Writer) Location(l Location) {
	if w.Bytes = append(w.Bytes, byte(l.Place)<<2|byte(l.Content)); l.Place != Nowhere {
		w.Number(l.Index)
	}
}

// Reader reads what a [Writer] wrote.
type Reader []byte

// ReaderAt starts at a position in a blob's stream.
func (b *Blob) ReaderAt(position uint32) Reader { return Table[byte](b, StreamTable)[position:] }

// Number reads a number.
func (r *Reader) Number() (n uint64) {
	n, *r = r.next()
	return n
}

// next is binary.Uvarint for bytes that are known to be good, which is small enough to be inlined.
func (r Reader) next() (n uint64, rest Reader) {
	for i := 0; ; i++ {
		if n |= uint64(r[i]&0x7F) << (7 * i & 63); r[i] < 0x80 {
			return n, r[i+1:]
		}
	}
}

// Location reads a location.
func (r *Reader) Location() Location {
	l := Location{Place: Place((*r)[0] >> 2), Content: Content((*r)[0] & 3)}
	if *r = (*r)[1:]; l.Place != Nowhere {
		l.Index = r.Number()
	}
	return l
}

// Scope is the baseline frame that stands for one method in an optimised frame. The locations
// of its locals, its operand stack and its locked objects follow it in the stream.
type Scope struct {
	Outer                uint32 // the caller's record, or zero
	Method               abi.Offset
	BCI                  int
	Resume               abi.Resume
	Locals, Stack, Locks int
}

// Scope appends a scope.
func (w *Writer) Scope(s Scope) {
	for _, n := range [...]int{int(s.Outer), int(s.Method), s.BCI, int(s.Resume), s.Locals, s.Stack, s.Locks} {
		w.Number(uint64(n))
	}
}

// Scope reads a scope.
func (r *Reader) Scope() Scope {
	return Scope{
		uint32(r.Number()), abi.Offset(r.Number()), int(r.Number()), abi.Resume(r.Number()),
		int(r.Number()), int(r.Number()), int(r.Number()),
	}
}

// Scopes yields a point's scopes, innermost first, each with a reader of its locations.
func (b *Blob) Scopes(p *Point) func(yield func(Scope, Reader) bool) {
	return func(yield func(Scope, Reader) bool) {
		for at := p.Scope; at != 0; {
			r := b.ReaderAt(at)
			scope := r.Scope()
			if at = scope.Outer; !yield(scope, r) {
				return
			}
		}
	}
}

// Activations yields only the methods and the bytecode indices of a point's scopes.
func (b *Blob) Activations(p *Point, yield func(method abi.Offset, bci int) bool) (wantsMore bool) {
	stream := b.ReaderAt(0)
	for at := uint64(p.Scope); at != 0; {
		outer, r := stream[at:].next()
		method, r := r.next()
		bci, _ := r.next()
		if at = outer; !yield(abi.Offset(method), int(bci)) {
			return false
		}
	}
	return true
}

// VirtualObject is an object that deoptimisation must make. A point's objects are a count, and then
// each of them followed by its fields.
type VirtualObject struct {
	Number uint64
	Class  abi.Offset
	Length int // of an array
	Fields int
	// Cache, unless zero, is the root of an array of boxes, whose first has the value Lowest.
	// The object is one of those if its only field is in range.
	Cache  abi.Offset
	Lowest int32
}

// VirtualField is a field or an element of a [VirtualObject].
type VirtualField struct {
	Offset uint32
	Shift  uint8 // log2 of its size
	Value  Location
}

// Object appends a virtual object.
func (w *Writer) Object(o VirtualObject) {
	for _, n := range [...]uint64{o.Number, uint64(o.Class), uint64(o.Length), uint64(o.Fields), uint64(o.Cache), uint64(uint32(-o.Lowest))} {
		w.Number(n)
	}
}

// Object reads a virtual object.
func (r *Reader) Object() VirtualObject {
	return VirtualObject{r.Number(), abi.Offset(r.Number()), int(r.Number()), int(r.Number()), abi.Offset(r.Number()), -int32(r.Number())}
}

// Field appends a field.
func (w *Writer) Field(f VirtualField) {
	w.Number(uint64(f.Offset)<<2 | uint64(f.Shift))
	w.Location(f.Value)
}

// Field reads a field.
func (r *Reader) Field() VirtualField {
	n := r.Number()
	return VirtualField{uint32(n >> 2), uint8(n & 3), r.Location()}
}

// OSR says how a baseline frame is replaced. Its values go in the thread's Args, in the order of Slots.
type OSR struct {
	BCI   int
	Stack uintptr // that the code needs, as the VM must check
	Slots []int32 // distances from the baseline frame's stack pointer
}

// Table returns the contents of an OSRTable.
func (o OSR) Table() []byte {
	return TableBytes(append([]int32{int32(o.BCI), int32(o.Stack)}, o.Slots...))
}

// OSR returns how a blob is entered, if that is from a loop.
func (b *Blob) OSR() (OSR, bool) {
	table := Table[int32](b, OSRTable)
	if len(table) == 0 {
		return OSR{}, false
	}
	return OSR{int(table[0]), uintptr(table[1]), table[2:]}, true
}
