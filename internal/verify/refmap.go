package verify

import cf "github.com/cortadovm/cortado/internal/classfile"

// ReferenceMap says which slots of a method's frame hold references before each
// instruction. It never changes, so goroutines may share it.
//
// A local counts for as long as it holds a reference, even if nothing will read
// it again. Programs rely on that: HotSpot drops dead locals only in optimised
// code. So whoever builds a frame from [Liveness] must put null in its dead locals.
type ReferenceMap struct {
	maxLocals int
	entries   []mapEntry // by bci
	words     []uint64
}

type mapEntry struct {
	locals, stack uint32 // positions in words
	localWords    uint16
	depth         uint16
}

// unreached is the position that the entries of unreachable instructions keep.
const unreached = 0

// Frame is the shape of a frame before one instruction. Its slots are the
// method's MaxLocals locals and then the operand stack, bottom first.
type Frame struct {
	Depth         int // slots on the operand stack; longs and doubles take two
	maxLocals     int
	locals, stack bitset
}

// IsRef reports whether a slot holds a reference on every path to the
// instruction. Null and uninitialised objects are references.
func (f Frame) IsRef(slot int) bool {
	if slot < f.maxLocals {
		return f.locals.has(slot)
	}
	return f.stack.has(slot - f.maxLocals)
}

// MapReferences analyses valid code that has no subroutines. It loads no class.
func MapReferences(method Method) *ReferenceMap {
	m := &machine{}
	m.start("", method)
	f := infer(m, newGraph(method.Code))
	code := method.Code.Bytecode
	r := &ReferenceMap{
		maxLocals: method.Code.MaxLocals,
		entries:   make([]mapEntry, len(code)),
		words:     make([]uint64, unreached+1, 2+len(code)/2),
	}
	var e mapEntry
	for i, b := range f.blocks {
		if !f.nodes[i].reached {
			continue
		}
		m.enter(&f.nodes[i].entry)
		for m.bci = int(b.start); m.bci < int(b.end); {
			if m.localsChanged {
				e.locals, e.localWords = r.record(m.locals), uint16(wordsFor(len(m.locals)))
				m.localsChanged = false
			}
			e.stack, e.depth = r.record(m.stack), uint16(len(m.stack))
			r.entries[m.bci] = e
			in := cf.Decode(code, m.bci)
			m.step(in)
			m.bci += int(in.Length)
		}
	}
	return r
}

// record appends the set of slots that are references, and returns its position.
func (r *ReferenceMap) record(slots []vtype) uint32 {
	at := len(r.words)
	r.words = append(r.words, make([]uint64, wordsFor(len(slots)))...)
	for i, t := range slots {
		if t.isReference() {
			bitset(r.words[at:]).add(i)
		}
	}
	return uint32(at)
}

// Reachable reports whether an instruction starts at bci and some path leads to it.
func (r *ReferenceMap) Reachable(bci int) bool { return r.entries[bci].locals != unreached }

// At returns the frame before the instruction at bci. It is empty if that is not reachable.
func (r *ReferenceMap) At(bci int) Frame {
	e := r.entries[bci]
	return Frame{
		Depth:     int(e.depth),
		maxLocals: r.maxLocals,
		locals:    r.words[e.locals:][:e.localWords],
		stack:     r.words[e.stack:][:wordsFor(int(e.depth))],
	}
}
