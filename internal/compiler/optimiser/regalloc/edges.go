package regalloc

import (
	"cmp"
	"slices"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// enter decides what the registers hold at the start of a block.
func (a *Allocator) enter(b *ir.Block) {
	for r := range a.used.All {
		a.release(r)
	}
	a.locked = 0
	info := &a.blocks[b.Index]
	switch {
	case len(b.Preds) == 0:
		return
	case len(b.Preds) == 1:
		for _, held := range a.blocks[b.Preds[0].Index].atExit {
			if a.isLiveIn(held.Value) {
				a.assign(held.Value, held.Reg, held.Clean)
			}
		}
		return
	case b.IsHeader():
		a.enterLoop(b)
		info.pinned = a.used
	default:
		a.enterJoin(b)
	}
	info.atEntry = a.snapshot()
	first := info.start
	for _, pred := range b.Preds {
		if pred.Index < b.Index {
			first = min(first, a.blocks[pred.Index].end)
			a.connect(pred, b)
		}
	}
	for _, phi := range b.Phis {
		a.info[phi.ID].start = first
	}
}

func (a *Allocator) isLiveIn(v *ir.Value) bool {
	return v.IsFloating() || a.blocks[a.block.Index].liveIn.has(a.info[v.ID].number)
}

// find returns where a value is at the end of a block.
func (a *Allocator) find(v *ir.Value, b *ir.Block) Held {
	for _, held := range a.blocks[b.Index].atExit {
		if held.Value == v {
			return held
		}
	}
	return Held{v, asm.NoReg, true}
}

func (a *Allocator) enterJoin(b *ir.Block) {
	const most = 0.85
	likeliest := slices.MaxFunc(b.Preds, func(p, q *ir.Block) int { return cmp.Compare(p.Frequency, q.Frequency) })
	for _, held := range a.blocks[likeliest.Index].atExit {
		if !a.isLiveIn(held.Value) {
			continue
		}
		share, clean := float32(0), true
		for _, pred := range b.Preds {
			there := a.find(held.Value, pred)
			clean = clean && there.Clean
			if there.Reg != asm.NoReg {
				share += pred.Frequency
			}
		}
		if a.isUsedSoon(held.Value) || share >= most*b.Frequency && !held.Value.IsFloating() &&
			(share >= b.Frequency*0.999 || !held.Clean || a.distance(held.Value) < outOfLoop) {
			a.assign(held.Value, held.Reg, clean)
		}
	}
	edge := b.PredIndex(likeliest)
	var homeless []*ir.Value
	for _, phi := range b.Phis {
		source := a.find(phi.Args[edge], likeliest).Reg
		switch soon := a.isUsedSoon(phi); {
		case !soon && (source == asm.NoReg || a.distance(phi) == never || a.blocks[b.Index].nextCall <= a.blocks[b.Index].end):
			a.needSlot(phi)
		case source != asm.NoReg && !a.used.Has(source):
			a.assign(phi, source, false)
		default:
			homeless = append(homeless, phi)
		}
	}
	for _, phi := range homeless {
		class := a.classOf(phi)
		if class&^a.used == 0 {
			r := a.victim(class)
			if other := a.values[r]; other.Op == ir.OpPhi && other.Block == b || a.distance(other) <= a.distance(phi) {
				a.needSlot(phi)
				continue
			}
			a.release(r)
		}
		a.assign(phi, a.take(class, a.preference(phi)), false)
	}
}

// candidate is a value that might be in a register at the top of a loop.
type candidate struct {
	value, source *ir.Value
	weight        float32
}

// spareRegisters are left for what a loop computes on the way.
const spareRegisters = 2

func (a *Allocator) enterLoop(header *ir.Block) {
	loop, preheader := header.Loop, header.Preds[0]
	end := a.blocks[loop.Blocks[len(loop.Blocks)-1].Index].end
	hasCalls := a.blocks[header.Index].nextCall <= end
	candidates := a.loopCandidates(loop, min(end, a.blocks[header.Index].nextCall))
	if !hasCalls {
		for _, held := range a.blocks[preheader.Index].atExit {
			if v := held.Value; !v.IsFloating() && a.isLiveIn(v) && a.distance(v) < never &&
				!slices.ContainsFunc(candidates, func(c candidate) bool { return c.value == v }) {
				candidates = append(candidates, candidate{v, v, 0})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.weight, x.weight) })
	var counts [2]int
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		class, count, spare := a.classOf(c.value), &counts[0], spareRegisters
		if class == a.convention.Vector {
			count = &counts[1]
		}
		if c.weight == 0 {
			spare *= 2
		}
		if *count >= class.Len()-spare && c.value.Type != ir.Vector {
			return true
		}
		*count++
		return false
	})
	// First those that can stay where they are, then the phis that can, then the rest.
	for round := range 3 {
		for _, c := range candidates {
			held := a.find(c.source, preheader)
			isPhi := c.value != c.source
			switch {
			case a.info[c.value.ID].reg != asm.NoReg:
			case round == 2:
				a.assign(c.value, a.take(a.classOf(c.value), a.preference(c.value)), held.Clean && !isPhi)
			case held.Reg != asm.NoReg && !a.used.Has(held.Reg) && isPhi == (round == 1):
				a.assign(c.value, held.Reg, held.Clean && !isPhi)
			}
		}
	}
	for _, c := range candidates {
		a.info[c.value.ID].hint = a.info[c.value.ID].reg
	}
	for _, phi := range header.Phis {
		if a.info[phi.ID].reg == asm.NoReg {
			a.needSlot(phi)
		}
	}
}

// loopCandidates weighs the values from outside a loop, and its phis, by their uses up to a position.
func (a *Allocator) loopCandidates(loop *ir.Loop, end int32) []candidate {
	const rare = 0.1
	var candidates []candidate
	consider := func(v, source *ir.Value) {
		weight := float32(0)
		for i := a.upcoming(v); i != 0 && a.uses[i].position <= end; i = a.uses[i].next {
			if u := &a.uses[i]; u.inRegister || v != source {
				weight += min(u.frequency, loop.Header.Frequency)
			}
		}
		switch {
		case v.Type == ir.Vector:
			weight = loop.Header.Frequency * outOfLoop
		case v != source: // in its slot, it costs a store as well
			weight *= 2
		case v.IsFloating():
			weight /= 2
		}
		if weight >= rare*loop.Header.Frequency {
			candidates = append(candidates, candidate{v, source, weight})
		}
	}
	for _, phi := range loop.Header.Phis {
		consider(phi, phi.Args[0])
	}
	liveIn := a.blocks[loop.Header.Index].liveIn
	for n := 1; n < len(a.numbered); n++ {
		if liveIn[n>>6] == 0 {
			n |= 63
		} else if liveIn.has(int32(n)) {
			consider(a.numbered[n], a.numbered[n])
		}
	}
	if loop.IsLeaf {
		for _, b := range loop.Blocks {
			for _, v := range b.Values {
				for _, arg := range v.Args {
					if arg.IsFloating() && !slices.ContainsFunc(candidates, func(c candidate) bool { return c.value == arg }) {
						consider(arg, arg)
					}
				}
			}
		}
	}
	return candidates
}

// connect adds the steps that turn what a block ends with into what its successor expects.
func (a *Allocator) connect(from, to *ir.Block) {
	steps, edge, entry := a.steps[:0], to.PredIndex(from), a.blocks[to.Index].atEntry
	isPhi := func(v *ir.Value) bool { return v.Op == ir.OpPhi && v.Block == to }
	wanted := func(v *ir.Value) Held {
		if i := slices.IndexFunc(entry, func(h Held) bool { return h.Value == v }); i >= 0 {
			return entry[i]
		}
		return Held{v, asm.NoReg, true}
	}
	var busy asm.RegSet
	for _, held := range a.blocks[from.Index].atExit {
		busy |= 1 << held.Reg
		if v := held.Value; !held.Clean && a.blocks[to.Index].liveIn.has(a.info[v.ID].number) && wanted(v).Clean {
			steps = a.spill(steps, v, held.Reg, from)
		}
	}
	a.moves = a.moves[:0]
	for _, held := range entry {
		busy |= 1 << held.Reg
		if !isPhi(held.Value) {
			a.moves = append(a.moves, move{value: held.Value, from: a.find(held.Value, from).Reg, to: held.Reg})
		}
	}
	for _, phi := range to.Phis {
		arg := phi.Args[edge]
		a.moves = append(a.moves, move{value: arg, from: a.find(arg, from).Reg, owner: phi, to: wanted(phi).Reg})
		a.info[arg.ID].end = max(a.info[arg.ID].end, a.blocks[from.Index].end)
	}
	a.steps = a.resolve(steps, a.convention.Vector&^busy)
	a.Code[from.Index].Edge = a.stepPool.Clone(a.steps)
}

// move is one of a set of copies that happen at once. Without a register, the source is
// the value's slot and the destination the owner's.
type move struct {
	value, owner *ir.Value
	from, to     asm.Reg
}

// overwrites reports whether m's destination is n's source.
func (m *move) overwrites(n *move) bool {
	return m.to == n.from && (m.to != asm.NoReg || m.owner == n.value)
}

// resolve appends a.moves to steps, in an order in which each source is read before it is lost.
func (a *Allocator) resolve(steps []Step, freeVectors asm.RegSet) []Step {
	moves := slices.DeleteFunc(a.moves, func(m move) bool { return m.overwrites(&m) })
	for len(moves) > 0 {
		progress := false
		for i := 0; i < len(moves); {
			m := moves[i]
			if slices.ContainsFunc(moves, func(n move) bool { return m.overwrites(&n) }) {
				i++
				continue
			}
			steps = append(steps, Step{Kind: Move, Value: m.value, Owner: m.owner, From: m.from, To: m.to})
			moves, progress = slices.Delete(moves, i, i+1), true
		}
		if progress {
			continue
		}
		// Only cycles are left, in each of which every place is the source of one move.
		m, temp := &moves[0], a.convention.Scratch
		if m.value.Type == ir.Vector {
			temp = freeVectors.First()
		}
		steps = append(steps, Step{Kind: Move, Value: m.value, From: m.from, To: temp})
		m.from = temp
	}
	return steps
}
