package regalloc

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// set is a set of values, by number. Constants have number zero, and are never looked for.
type set []uint64

func (s set) add(n int32)      { s[n>>6] |= 1 << (n & 63) }
func (s set) remove(n int32)   { s[n>>6] &^= 1 << (n & 63) }
func (s set) has(n int32) bool { return s[n>>6]>>(n&63)&1 != 0 }

func (s set) addAll(t set) {
	for i, word := range t {
		s[i] |= word
	}
}

type blockInfo struct {
	start, end      int32 // positions
	nextCall        int32 // the position of the first call on the likely path from the start
	liveIn, liveOut set   // without the block's phis, and with their arguments
	atEntry, atExit []Held
	pinned          asm.RegSet // of a loop header: the registers of atEntry
}

// use is a place where a value is an argument.
type use struct {
	position, next int32
	frequency      float32
	inRegister     bool // it cannot be read from its slot at no cost
}

// death says that a value is not needed after a point in the current block.
type death struct {
	value *ir.Value
	when  int32 // twice the position, plus a phase
}

// The phases of a step.
const (
	beforeCall = iota
	afterStep
)

type liveness struct {
	numbered             []*ir.Value
	words                []uint64
	live, unused, traced set
	uses                 []use
	deaths               []death // the last first
}

// Distances to uses.
const (
	outOfLoop = 1 << 24
	never     = 1 << 40
)

func (a *Allocator) analyse() {
	a.numberValues()
	size := len(a.numbered)/64 + 1
	a.words = ir.Zeroed(a.words, size*(2*len(a.blocks)+3))
	free := a.words
	newSet := func() (s set) {
		s, free = free[:size], free[size:]
		return s
	}
	a.live, a.unused, a.traced = newSet(), newSet(), newSet()
	for n, v := range a.numbered {
		if n > 0 && v.Type.IsTraced() {
			a.traced.add(int32(n))
		}
	}
	for i := range a.blocks {
		a.blocks[i].liveIn, a.blocks[i].liveOut = newSet(), newSet()
	}
	a.uses = append(a.uses[:0], use{})
	for _, b := range slices.Backward(a.f.Blocks) {
		a.scan(b)
	}
	// What is live into a loop is live all through it.
	for _, loop := range slices.Backward(a.f.Loops) {
		through := a.blocks[loop.Header.Index].liveIn
		for _, b := range loop.Blocks {
			a.blocks[b.Index].liveIn.addAll(through)
			a.blocks[b.Index].liveOut.addAll(through)
		}
	}
}

func (a *Allocator) numberValues() {
	a.numbered = append(a.numbered[:0], nil)
	position := int32(0)
	for _, b := range a.f.Blocks {
		for _, list := range [...][]*ir.Value{b.Phis, b.Values} {
			for _, v := range list {
				if v.Type != ir.Void {
					a.info[v.ID].number, a.numbered = int32(len(a.numbered)), append(a.numbered, v)
				}
			}
		}
		a.blocks[b.Index].start = position
		position += int32(len(b.Values)) + 2
		a.blocks[b.Index].end = position - 1
	}
}

// scan finds what is live around a block, given its successors but for back edges, and notes its uses.
func (a *Allocator) scan(b *ir.Block) {
	info := &a.blocks[b.Index]
	info.nextCall = math.MaxInt32
	var likeliest float32
	for _, succ := range b.Succs {
		if succ.Index > b.Index {
			info.liveOut.addAll(a.blocks[succ.Index].liveIn)
			if succ.Frequency >= likeliest {
				info.nextCall, likeliest = a.blocks[succ.Index].nextCall, succ.Frequency
			}
		}
		if len(succ.Phis) > 0 {
			a.scanEdge(b, succ)
		}
	}
	live := info.liveIn
	copy(live, info.liveOut)
	a.f.NewWalk()
	for i := len(b.Values); i >= 0; i-- {
		v, position := b.Control, info.start+int32(i)+1
		if i < len(b.Values) {
			v = b.Values[i]
		}
		live.remove(a.info[v.ID].number)
		if v.State != nil {
			a.eachNewStateValue(v, func(value *ir.Value) { live.add(a.info[value.ID].number) })
		}
		isCall := v.Op.IsCall()
		if isCall {
			info.nextCall = position
		}
		for j, arg := range v.Args {
			live.add(a.info[arg.ID].number)
			if isCall {
				a.addUse(arg, position, b, false)
				if j < abi.RegisterArgs && v.Op != ir.OpService && !arg.Type.IsFloating() && arg.Block == b {
					a.info[arg.ID].hint = a.convention.Args[j]
				}
			} else if need := needOf(v, j); need == register || need == readable && !arg.IsFloating() {
				a.addUse(arg, position, b, true)
			}
		}
	}
	for _, phi := range b.Phis {
		live.remove(a.info[phi.ID].number)
	}
	live.remove(0)
}

func (a *Allocator) scanEdge(b, succ *ir.Block) {
	info, i := &a.blocks[b.Index], succ.PredIndex(b)
	for _, phi := range succ.Phis {
		arg := phi.Args[i]
		if arg.IsFloating() {
			continue
		}
		info.liveOut.add(a.info[arg.ID].number)
		if phi.Uses > 0 {
			a.addUse(arg, info.end, b, false)
		}
		if old := a.info[arg.ID].feeds; arg != phi && (old == nil || old.Block.Frequency <= succ.Frequency) {
			a.info[arg.ID].feeds = phi
		}
	}
}

func (a *Allocator) addUse(v *ir.Value, position int32, b *ir.Block, inRegister bool) {
	info := &a.info[v.ID]
	a.uses = append(a.uses, use{position, info.firstUse, b.Frequency, inRegister})
	info.firstUse = int32(len(a.uses) - 1)
	info.nextUse = info.firstUse
}

// eachNewStateValue leaves out the frames that the current walk has seen.
func (a *Allocator) eachNewStateValue(v *ir.Value, visit func(*ir.Value)) {
	for s := v.State; a.f.FirstVisit(s); s = s.Outer {
		for _, value := range s.Values {
			if value != nil {
				visit(value)
			}
		}
	}
	for _, object := range v.Objects {
		for _, value := range object.Values {
			visit(value)
		}
	}
}

// findDeaths lists the last uses in a block, and leaves in live what is live after its phis.
func (a *Allocator) findDeaths(b *ir.Block) {
	info := &a.blocks[b.Index]
	copy(a.live, info.liveOut)
	a.live.add(0)
	a.deaths = a.deaths[:0]
	a.f.NewWalk()
	when := int32(0)
	note := func(v *ir.Value) {
		if n := a.info[v.ID].number; !a.live.has(n) {
			a.live.add(n)
			a.deaths = append(a.deaths, death{v, when})
		}
	}
	for i := len(b.Values); i >= 0; i-- {
		v, position := b.Control, info.start+int32(i)+1
		if i < len(b.Values) {
			v = b.Values[i]
		}
		if n := a.info[v.ID].number; n != 0 {
			if !a.live.has(n) {
				a.unused.add(n)
			}
			a.live.remove(n)
		}
		when = 2*position + afterStep
		if v.State != nil {
			a.eachNewStateValue(v, note)
		}
		when = 2*position + beforeCall
		for _, arg := range v.Args {
			note(arg)
		}
	}
}

func (a *Allocator) releaseDead(phase int32) {
	for n := len(a.deaths); n > 0 && a.deaths[n-1].when <= 2*a.position+phase; n-- {
		info := &a.info[a.deaths[n-1].value.ID]
		if info.reg != asm.NoReg {
			a.release(info.reg)
		}
		info.end = a.position
		a.live.remove(info.number)
		a.deaths = a.deaths[:n-1]
	}
}

func (a *Allocator) liveReferences() []*ir.Value {
	count := 0
	for i, word := range a.live {
		count += bits.OnesCount64(word & a.traced[i])
	}
	values := a.f.ValueList(count)[:0]
	for i, word := range a.live {
		for word &= a.traced[i]; word != 0; word &= word - 1 {
			values = append(values, a.numbered[64*i+bits.TrailingZeros64(word)])
		}
	}
	return values
}

// upcoming returns the first of v's uses after the current position.
func (a *Allocator) upcoming(v *ir.Value) int32 {
	info := &a.info[v.ID]
	for info.nextUse != 0 && a.uses[info.nextUse].position <= a.position {
		info.nextUse = a.uses[info.nextUse].next
	}
	return info.nextUse
}

// distance estimates how long it will be until v is next used on a likely path.
func (a *Allocator) distance(v *ir.Value) int64 {
	const examined = 16
	loopStart, loopEnd := int32(0), int32(math.MaxInt32)
	loop, likely := a.block.Loop, a.block.Frequency/8
	if loop != nil {
		loopStart, loopEnd = a.blocks[loop.Header.Index].start, a.blocks[loop.Blocks[len(loop.Blocks)-1].Index].end
	}
	unlikely := int64(never)
	for i, n := a.upcoming(v), 0; i != 0 && n < examined; i, n = a.uses[i].next, n+1 {
		u := &a.uses[i]
		if u.position <= loopEnd && u.frequency >= likely {
			return int64(u.position - a.position)
		}
		unlikely = min(unlikely, outOfLoop+int64(u.position-a.position))
	}
	if loop != nil && !loop.Contains(v.Block) {
		for i, n := a.info[v.ID].firstUse, 0; i != 0 && a.uses[i].position <= a.position && n < 8*examined; i, n = a.uses[i].next, n+1 {
			if u := &a.uses[i]; u.position >= loopStart && u.frequency >= likely {
				return int64(loopEnd - a.position + u.position - loopStart)
			}
		}
	}
	return unlikely
}

// isUsedSoon reports whether v is likely to be used again before a call empties the registers.
func (a *Allocator) isUsedSoon(v *ir.Value) bool {
	distance, call := a.distance(v), a.blocks[a.block.Index].nextCall
	if call <= a.position { // the block's next call is not recorded
		const guess = 6
		return distance <= guess
	}
	return distance < outOfLoop && distance <= int64(call-a.position)
}
