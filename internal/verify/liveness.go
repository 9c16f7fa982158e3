package verify

import (
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// Liveness says which locals may be read before they are next written, on any
// path, exceptions included. It never changes, so goroutines may share it.
type Liveness struct {
	sets  bitTable
	rowAt []uint16 // by bci
}

// IsLive reports whether a local is live before the instruction at bci. Both
// slots of a long or double are live together.
func (l *Liveness) IsLive(bci, local int) bool { return l.sets.row(int(l.rowAt[bci])).has(local) }

// LiveLocals analyses valid code that has no subroutines.
func LiveLocals(code cf.Code) *Liveness {
	g := newGraph(code)
	l := &Liveness{rowAt: make([]uint16, len(code.Bytecode))}
	// Within a block, the set changes only at a use of a local, so instructions
	// share the row of the next one. Those after the last use have a row too.
	type use struct {
		local, slots int32
		reads        bool
	}
	uses := make([]use, 0, len(code.Bytecode)/2+len(g.blocks)) // by row
	firstRow := make([]int32, len(g.blocks)+1)
	locals := 0
	for i, b := range g.blocks {
		endsInUse := false
		for bci := int(b.start); bci < int(b.end); {
			in := cf.Decode(code.Bytecode, bci)
			l.rowAt[bci] = uint16(len(uses))
			if endsInUse = in.Op.Has(cf.FlagLoads | cf.FlagStores); endsInUse {
				slots := in.Op.Kind().Slots()
				uses = append(uses, use{int32(in.Local()), int32(slots), in.Op.Has(cf.FlagLoads)})
				locals = max(locals, in.Local()+slots)
			}
			bci += int(in.Length)
		}
		if !endsInUse {
			uses = append(uses, use{})
		}
		firstRow[i+1] = int32(len(uses))
	}

	l.sets = newBitTable(len(uses), locals)
	live, caught := make(bitset, l.sets.width), make(bitset, l.sets.width)
	atStart := func(block int) bitset { return l.sets.row(int(firstRow[block])) }
	for changed := true; changed; {
		changed = false
		for i, b := range slices.Backward(g.blocks) {
			clear(live)
			clear(caught)
			for next := range g.successors(b) {
				live.addAll(atStart(next))
			}
			for h := range g.handlers(b) {
				caught.addAll(atStart(int(g.blockAt[h.Target])))
			}
			for row := firstRow[i+1] - 1; row >= firstRow[i]; row-- {
				for u, slot := uses[row], int32(0); slot < u.slots; slot++ {
					if u.reads {
						live.add(int(u.local + slot))
					} else {
						live.remove(int(u.local + slot))
					}
				}
				live.addAll(caught)
				changed = l.sets.row(int(row)).addAll(live) || changed
			}
		}
	}
	return l
}
