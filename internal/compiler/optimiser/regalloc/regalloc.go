// Package regalloc gives values their registers and stack slots.
//
// It is a linear scan over the blocks that splits a value's life wherever it must. At each
// point a live value is in at most one register; if it is in none, it is in its slot, or is a
// constant. When registers run out, the value whose next likely use is furthest away leaves.
// A join takes the registers of its likeliest predecessor and a loop those that it uses most,
// so the moves fall on the rare edges. A value that would be stored more often than it is
// defined is stored once, at its definition, instead.
package regalloc

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// StepKind says what a [Step] does.
type StepKind uint8

// The kinds of step. The source of all but Compute is From, or else Value's slot or constant.
const (
	Compute StepKind = iota // Value, from Args, into To
	Move                    // into To, or else into the slot of Owner
	Spill                   // into Value's slot, unless that is done at its definition
	Pass                    // into the thread's argument number Index
)

// Step is one thing for the code generator to emit.
type Step struct {
	Value, Owner *ir.Value
	Site         *Site
	Kind         StepKind
	To, From     asm.Reg
	Temp         asm.Reg
	// Args has asm.NoReg for an argument that is to be read from its slot, or is a constant.
	// A call's arguments have been put in place by earlier steps.
	Args  [4]asm.Reg
	Index int32
}

// Site says where values are when a step leaves the code.
type Site struct {
	Held   []Held
	Traced []*ir.Value // the live references, if objects may move
	// Vectors says that a vector register must be kept.
	Vectors bool
}

// Held is a value in a register.
type Held struct {
	Value *ir.Value
	Reg   asm.Reg
	Clean bool // its slot has it too
}

// Code is a block's steps. Edge comes last, on the way to its only successor.
type Code struct{ Steps, Edge []Step }

// registers is the contents of every register.
type registers struct {
	values      [2 * asm.FirstVector]*ir.Value
	used, clean asm.RegSet
}

// valueInfo is what the allocator keeps for each value.
type valueInfo struct {
	feeds      *ir.Value // the phi that it most often flows into
	spillCost  float32
	spills     int32
	firstUse   int32 // in Allocator.uses; zero for none
	nextUse    int32
	start, end int32 // the positions between which it needs its slot
	slot       int32
	number     int32 // in sets of values, plus one
	reg, hint  asm.Reg
	hasSlot    bool
	eager      bool // it is stored at its definition
}

// Allocator allocates one function at a time, and reuses its memory for the next.
type Allocator struct {
	Code  []Code // by block index
	Slots int

	f          *ir.Func
	convention *asm.Convention
	info       []valueInfo
	blocks     []blockInfo
	liveness
	registers

	block    *ir.Block
	position int32
	locked   asm.RegSet // needed by the current step
	steps    []Step
	slotted  []*ir.Value
	moves    []move

	stepPool ir.Pool[Step]
	sites    ir.Pool[Site]
	held     ir.Pool[Held]
}

// Run allocates a lowered function.
func (a *Allocator) Run(f *ir.Func, convention *asm.Convention) {
	a.f, a.convention, a.slotted = f, convention, a.slotted[:0]
	a.stepPool.Reset()
	a.sites.Reset()
	a.held.Reset()
	a.Code, a.blocks = ir.Zeroed(a.Code, len(f.Blocks)), ir.Zeroed(a.blocks, len(f.Blocks))
	a.info = ir.Zeroed(a.info, int(f.ValueCount))
	for i := range a.info {
		a.info[i].reg, a.info[i].hint = asm.NoReg, asm.NoReg
	}
	a.registers = registers{}
	a.analyse()
	for _, b := range f.Blocks {
		a.block, a.position = b, a.blocks[b.Index].start
		a.enter(b)
		a.steps = a.steps[:0]
		a.findDeaths(b)
		for _, v := range b.Values {
			a.step(v)
		}
		a.step(b.Control)
		a.Code[b.Index].Steps = a.stepPool.Clone(a.steps)
		a.blocks[b.Index].atExit = a.snapshot()
		if len(b.Succs) == 1 && b.Succs[0].Index <= b.Index {
			a.connect(b, b.Succs[0])
		}
	}
	a.assignSlots()
}

// AtEntry returns what the registers hold when a block starts, if it has phis.
func (a *Allocator) AtEntry(b *ir.Block) []Held { return a.blocks[b.Index].atEntry }

func (a *Allocator) step(v *ir.Value) {
	a.position++
	a.locked = 0
	s := Step{Value: v, To: asm.NoReg, From: asm.NoReg, Temp: asm.NoReg}
	if v.Op.IsCall() {
		a.prepareCall(v)
	} else {
		a.prepareArgs(&s)
	}
	first := asm.NoReg
	if len(v.Args) > 0 {
		first = a.info[v.Args[0].ID].reg
	}
	// A slow path needs the state intact, so only other results may take a dying value's register.
	switch {
	case v.State == nil:
		if v.Op == ir.OpReduce {
			s.Temp = a.take(a.convention.Vector, asm.NoReg)
		}
		a.releaseDead(afterStep)
		a.locked = 0
		s.To = a.resultRegister(v, first)
	case v.Op.IsCall():
		s.Site = a.site(v)
		a.releaseDead(afterStep)
		s.To = a.resultRegister(v, asm.NoReg)
	default:
		s.To = a.resultRegister(v, asm.NoReg)
		s.Site = a.site(v)
		a.releaseDead(afterStep)
	}
	a.steps = append(a.steps, s)
	if s.To != asm.NoReg {
		a.assign(v, s.To, false)
		a.info[v.ID].start = a.position
		a.live.add(a.info[v.ID].number)
	}
	for _, arg := range v.Args {
		if r := a.info[arg.ID].reg; arg.IsFloating() && r != asm.NoReg && a.distance(arg) >= outOfLoop {
			a.release(r)
		}
	}
}

func (a *Allocator) prepareArgs(s *Step) {
	v := s.Value
	for _, arg := range v.Args {
		if r := a.info[arg.ID].reg; r != asm.NoReg {
			a.locked |= 1 << r
		}
	}
	for i, arg := range v.Args {
		r := a.info[arg.ID].reg
		switch need := needOf(v, i); {
		case need == immediate:
			r = asm.NoReg
		case r != asm.NoReg:
		case need == register || need == readable && !arg.IsFloating() && a.isWorthLoading(arg):
			r = a.load(arg)
		}
		s.Args[i] = r
	}
}

// isWorthLoading reports whether to bring in a value that could be read from its slot.
func (a *Allocator) isWorthLoading(v *ir.Value) bool {
	return (a.classOf(v)&^a.used).Len() > 1 && a.isUsedSoon(v)
}

func (a *Allocator) load(v *ir.Value) asm.Reg {
	r := a.take(a.classOf(v), a.info[v.ID].hint)
	a.steps = append(a.steps, Step{Kind: Move, Value: v, From: asm.NoReg, To: r})
	a.assign(v, r, true)
	a.locked |= 1 << r
	return r
}

// prepareCall puts the arguments in place, and what outlives the call in its slot.
func (a *Allocator) prepareCall(v *ir.Value) {
	args := v.Args
	a.moves = a.moves[:0]
	targets := a.convention.Args[:]
	if v.Op == ir.OpService {
		targets = []asm.Reg{a.convention.Result, a.convention.Scratch}
	} else if v.Op == ir.OpCall && a.f.Calls[v.Aux].EndsInTarget() {
		cells := args[len(args)-1]
		args, a.moves = args[:len(args)-1], append(a.moves, move{value: cells, from: a.info[cells.ID].reg, to: a.convention.Result})
	}
	for i, arg := range args {
		from := a.info[arg.ID].reg
		if i < len(targets) {
			a.moves = append(a.moves, move{value: arg, from: from, to: targets[i]})
			continue
		}
		if v.Op == ir.OpService {
			i -= len(targets)
		}
		a.steps = append(a.steps, Step{Kind: Pass, Value: arg, From: from, Index: int32(i)})
	}
	a.releaseDead(beforeCall)
	for r := range a.used.All {
		a.evict(r)
	}
	a.steps = a.resolve(a.steps, 0)
}

func (a *Allocator) snapshot() []Held {
	held := a.held.Slice(a.used.Len())[:0]
	for r := range a.used.All {
		held = append(held, Held{a.values[r], r, a.clean.Has(r)})
	}
	return held
}

func (a *Allocator) site(v *ir.Value) *Site {
	site := a.sites.New()
	site.Held, site.Vectors = a.snapshot(), a.used&a.convention.Vector != 0
	if v.Op.IsSafepoint() {
		site.Traced = a.liveReferences()
	}
	return site
}
