// Package codegen turns an allocated function into machine code, and describes its frames.
//
// An optimised frame is only the slots of spilled values. The two scratch registers are never
// allocated, so any step may destroy them.
package codegen

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/regalloc"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
)

// uncheckedFrame is the most that a frame may take, before or after deoptimisation, without
// a check of its own. It lies within abi.StackSlack.
const uncheckedFrame = 3 << 10

// Failure is what the generator panics with when the VM has no room for what the code needs.
type Failure string

func (f Failure) Error() string { return string(f) }

// Generator emits one function at a time, and reuses its memory for the next.
type Generator struct {
	*emit.Emitter
	// Points and Stream are the finished code's tables.
	Points    []code.Point
	Stream    code.Writer
	FrameSize int32
	// StackNeeded is the most that the frame takes, before or after deoptimisation.
	StackNeeded int32
	// Trace, if set, is told of each step as it is emitted.
	Trace func(position int, step *regalloc.Step)

	stubs *stubs.Table
	facts *facts.Recorder
	f     *ir.Func
	alloc *regalloc.Allocator

	order     []*ir.Block
	targets   []*ir.Block // by block index: where a jump to it really goes
	labels    asm.Label
	block     *ir.Block
	next      *ir.Block // in the code
	slowPaths []slowPath
	landings  []landing
	describer
}

// slowPath is code that is kept out of line, after all the blocks.
type slowPath struct {
	start, back asm.Label
	step        *regalloc.Step
	block       *ir.Block
	wake        bool // of an unlock that has released its monitor
}

type landing struct {
	point int
	block *ir.Block
}

// New returns a generator that has an assembler to itself.
func New(assembler asm.Assembler, table *stubs.Table, recorder *facts.Recorder) *Generator {
	return &Generator{Emitter: emit.New(assembler), stubs: table, facts: recorder}
}

// Run emits a function. With isOSR, the VM enters it and checks the stack.
func (g *Generator) Run(f *ir.Func, alloc *regalloc.Allocator, isOSR bool) {
	g.Reset()
	g.f, g.alloc, g.FrameSize = f, alloc, int32(alloc.Slots*code.SlotSize)
	g.Points, g.slowPaths, g.landings = g.Points[:0], g.slowPaths[:0], g.landings[:0]
	g.resetDescriptions()
	g.labels = g.NewLabels(len(f.Blocks))
	g.layOut()

	if g.StackNeeded = max(g.FrameSize, g.deoptimisedSize()); g.StackNeeded > uncheckedFrame && !isOSR {
		g.LoadAddress(asm.W64, g.Regs.Scratch, asm.At(g.Regs.SP, -g.StackNeeded))
		g.Compare(asm.W64, asm.R(g.Regs.Scratch), asm.M(g.ThreadField(abi.ThreadStackLimit)))
		g.JumpOffsetIf(asm.Below, g.stubs.StackOverflow)
	}
	g.GrowStack(g.FrameSize)
	for i, b := range g.order {
		if g.block, g.next = b, nil; i+1 < len(g.order) {
			g.next = g.order[i+1]
		}
		g.emitBlock(b, i > 0 && b.Loop != nil && !b.Loop.Contains(g.order[i-1]))
	}
	for i := 0; i < len(g.slowPaths); i++ {
		g.emitSlowPath(g.slowPaths[i])
	}
	g.Trap() // the last return address must lie within the code
	for _, l := range g.landings {
		g.Points[l.point].Landing = uint32(g.PositionOf(g.labelOf(l.block)))
	}
	g.Finish()
}

// deoptimisedSize returns the most stack that the baseline frames for any state would take.
func (g *Generator) deoptimisedSize() (most int32) {
	sizes := make([]int32, g.f.StateCount)
	var sizeOf func(s *ir.State) int32
	sizeOf = func(s *ir.State) int32 {
		if s == nil {
			return 0
		}
		if sizes[s.ID] == 0 {
			const extraSlots = 2 // a return address and a locked object
			sizes[s.ID] = sizeOf(s.Outer) + int32(int(s.Locals)+g.facts.Method(s.Method).Code().MaxStack+extraSlots)*code.SlotSize
		}
		return sizes[s.ID]
	}
	for _, b := range g.f.Blocks {
		for _, v := range b.Values {
			most = max(most, sizeOf(v.State))
		}
		most = max(most, sizeOf(b.Control.State))
	}
	return most
}

func (g *Generator) labelOf(b *ir.Block) asm.Label {
	return g.labels + asm.Label(g.targets[b.Index].Index)
}

func (g *Generator) emitBlock(b *ir.Block, startsLoop bool) {
	const worthAligning, boundary = 4, 32
	if startsLoop && b.Loop.IsLeaf && b.Loop.Trips >= worthAligning && b.Frequency >= 1 {
		g.Align(boundary)
	}
	g.Bind(g.labelOf(b))
	for _, held := range g.alloc.AtEntry(b) {
		if g.isEagerPhi(held.Value, b) {
			g.Store(held.Value.Width(), g.slot(held.Value), asm.R(held.Reg))
		}
	}
	steps := g.alloc.Code[b.Index].Steps
	last := len(steps) - 1
	for _, list := range [...][]regalloc.Step{steps[:last], g.alloc.Code[b.Index].Edge, steps[last:]} {
		for i := range list {
			g.emitStep(&list[i])
		}
	}
}

func (g *Generator) isEagerPhi(v *ir.Value, in *ir.Block) bool {
	return v.Op == ir.OpPhi && v.Block == in && g.alloc.IsEager(v)
}

// isEmpty reports whether a block is nothing but a jump.
func (g *Generator) isEmpty(b *ir.Block) bool {
	emits := func(s regalloc.Step) bool {
		return s.Value != b.Control && (s.Kind != regalloc.Spill || !g.alloc.IsEager(s.Value))
	}
	steps := &g.alloc.Code[b.Index]
	return b.Control.Op == ir.OpGoto && b != g.f.Entry && !slices.ContainsFunc(steps.Steps, emits) && !slices.ContainsFunc(steps.Edge, emits) &&
		!slices.ContainsFunc(g.alloc.AtEntry(b), func(held regalloc.Held) bool { return g.isEagerPhi(held.Value, b) })
}

func (g *Generator) emitStep(s *regalloc.Step) {
	v := s.Value
	if s.Kind == regalloc.Spill && g.alloc.IsEager(v) {
		return
	}
	if g.Trace != nil {
		g.Trace(g.Position(), s)
	}
	switch {
	case s.Kind == regalloc.Spill:
		g.Store(v.Width(), g.slot(v), asm.R(s.From))
	case s.Kind == regalloc.Pass: // as a whole word
		g.load(g.Regs.Result, v, s.From)
		g.Store(asm.W64, g.Argument(int(s.Index)), asm.R(g.Regs.Result))
	case s.Kind == regalloc.Move && s.To != asm.NoReg:
		g.load(s.To, v, s.From)
	case s.Kind == regalloc.Move && s.From != asm.NoReg:
		g.Store(v.Width(), g.slot(s.Owner), asm.R(s.From))
	case s.Kind == regalloc.Move && regalloc.IsSmall(v):
		g.Store(v.Width(), g.slot(s.Owner), asm.Imm(int32(v.Aux)))
	case s.Kind == regalloc.Move:
		g.load(g.Regs.Result, v, asm.NoReg)
		g.Store(v.Width(), g.slot(s.Owner), asm.R(g.Regs.Result))
	default:
		if g.compute(s); s.To != asm.NoReg && g.alloc.IsEager(v) {
			g.Store(v.Width(), g.slot(v), asm.R(s.To))
		}
	}
}

func (g *Generator) slot(v *ir.Value) asm.Mem {
	return asm.At(g.Regs.SP, g.alloc.Slot(v)*code.SlotSize)
}

func (g *Generator) rootOf(object *ir.Value) abi.Offset {
	root := g.facts.Root(int(object.Aux))
	if root == 0 {
		panic(Failure("no room for a root"))
	}
	return root
}

// load copies a value into a register of either class, from a register or from wherever else it is.
func (g *Generator) load(dst asm.Reg, v *ir.Value, from asm.Reg) {
	switch {
	case from == dst:
	case from == asm.NoReg && v.IsConst() && v.Width() == asm.W32:
		g.Const(dst, uint64(uint32(v.Aux)))
	case from == asm.NoReg && v.IsConst():
		g.Const(dst, uint64(v.Aux))
	default:
		g.Move(v.Width(), dst, g.source(v, from))
	}
}

// source returns a value as an operand. A large integer constant must be in a register.
func (g *Generator) source(v *ir.Value, r asm.Reg) asm.Operand {
	switch {
	case r != asm.NoReg:
		return asm.R(r)
	case v.Op == ir.OpObject:
		return asm.M(g.Global(g.rootOf(v)))
	case !v.IsConst():
		return asm.M(g.slot(v))
	case v.Type.IsFloating():
		return asm.M(g.Literal(code.TableBytes([]int64{v.Aux})))
	}
	return asm.Imm(int32(v.Aux))
}

func (g *Generator) arg(s *regalloc.Step, i int) asm.Operand {
	return g.source(s.Value.Args[i], s.Args[i])
}

func (g *Generator) compute(s *regalloc.Step) {
	switch v := s.Value; {
	case v.Op.IsAccess():
		g.access(s)
	case v.Type == ir.Vector || v.Op >= ir.OpBroadcast && v.Op <= ir.OpEndVectors:
		g.vector(s)
	case v.Op >= ir.OpAdd && v.Op <= ir.OpCompare:
		g.binary(s)
	case v.Op >= ir.OpNeg && v.Op <= ir.OpMulAdd:
		g.unary(s)
	case v.Op.IsControl():
		g.control(s)
	case v.Op.IsCall():
		g.call(s)
	case v.Op.IsSafepoint():
		g.safepoint(s)
	default:
		g.other(s)
	}
}

func (g *Generator) other(s *regalloc.Step) {
	switch v := s.Value; v.Op {
	case ir.OpParam, ir.OpOSRSlot:
		if v.Op == ir.OpParam && v.Aux < abi.RegisterArgs {
			g.load(s.To, v, g.Regs.Args[v.Aux])
		} else {
			g.Load(v.Width(), s.To, g.Argument(int(v.Aux)))
		}
	case ir.OpCaught:
		g.load(s.To, v, g.Regs.Result)
	case ir.OpTest, ir.OpOverflows:
		g.SetIf(g.compare(s), s.To)
	case ir.OpSelect:
		g.Select(g.compare(s), v.Width(), s.To, s.Args[2], s.Args[3])
	case ir.OpGuard:
		g.branchUnless(s, g.slow(s, false))
	case ir.OpLength:
		g.Load(asm.W32, s.To, g.Field(s.Args[0], abi.ArrayLength))
	case ir.OpClassOf:
		g.LoadClass(s.To, s.Args[0])
	case ir.OpIsSubtype:
		no, done := g.NewLabel(), g.NewNearLabel()
		g.checkSubtype(s.Args[0], s, no)
		g.Const(s.To, 1)
		g.Jump(done)
		g.Bind(no)
		g.Const(s.To, 0)
		g.Bind(done)
	case ir.OpTable:
		g.FindTable(g.Regs.Result, s.Args[0], g.knownClass(abi.Offset(v.Aux)), g.Regs.Scratch)
		g.load(s.To, v, g.Regs.Result)
	case ir.OpMeta:
		g.extend(v.Storage, s.To, asm.M(g.within(s, int32(v.Aux))))
	case ir.OpDecode:
		g.LoadAddress(asm.W64, s.To, g.Field(s.Args[0], 0))
	case ir.OpDecodeOrZero:
		g.LoadAddress(asm.W64, g.Regs.Scratch, g.Field(s.Args[0], 0))
		g.Compare(asm.W32, asm.R(s.Args[0]), asm.Imm(0))
		g.Select(asm.Equal, asm.W64, s.To, s.Args[0], g.Regs.Scratch)
	case ir.OpThreadLoad:
		g.Load(v.Width(), s.To, g.ThreadField(int32(v.Aux)))
	case ir.OpFence:
		if v.Is(ir.Volatile) {
			g.Fence(asm.Full)
		} else {
			g.Fence(asm.Acquire)
			g.Fence(asm.Release)
		}
	case ir.OpSpinWait:
		g.SpinHint()
	case ir.OpKeepAlive:
	default:
		panic("codegen: " + v.String())
	}
}
