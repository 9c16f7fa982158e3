package codegen

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/regalloc"
)

func machineCond(cond ir.Cond) asm.Cond {
	signed := [...]asm.Cond{
		ir.Less: asm.Less, ir.Equal: asm.Equal, ir.LessEqual: asm.LessEqual,
		ir.Greater: asm.Greater, ir.NotEqual: asm.NotEqual, ir.GreaterEqual: asm.GreaterEqual,
	}[cond&ir.Ordered]
	if cond&ir.Unsigned != 0 && signed >= asm.Less {
		return signed - asm.Less + asm.Below
	}
	return signed
}

// compare sets the machine's condition from a step's first two arguments, and returns what to test.
func (g *Generator) compare(s *regalloc.Step) asm.Cond {
	v := s.Value
	cond, w := machineCond(v.Cond), v.Args[0].Width()
	switch {
	case v.Form == ir.FormLength:
		g.Compare(asm.W32, asm.M(g.Field(s.Args[1], abi.ArrayLength)), g.arg(s, 0))
		return cond.Swap()
	case v.Form == ir.FormClass:
		g.LoadClass(g.Regs.Result, s.Args[0])
		g.Compare(asm.W32, asm.R(g.Regs.Result), g.arg(s, 1))
	case v.Form == ir.FormOverflow || v.Op == ir.OpOverflows:
		op, _ := ir.MachineOp(ir.Op(v.Aux), 0)
		if g.BinaryFlags(op, w, g.Regs.Result, s.Args[0], g.arg(s, 1)); v.Cond == ir.Equal {
			return asm.NoOverflow
		}
		return asm.Overflow
	case v.Form == ir.FormMask:
		g.Test(w, g.arg(s, 0), g.arg(s, 1))
	case v.Args[0].Type.IsFloating():
		return g.CompareFloat(cond, v.Cond&ir.Unordered != 0, w, s.Args[0], g.arg(s, 1))
	default:
		g.Compare(w, g.arg(s, 0), g.arg(s, 1))
	}
	return cond
}

func (g *Generator) knownClass(class abi.Offset) emit.KnownClass {
	c := g.facts.Class(class)
	return emit.KnownClass{Self: class, CheckOffset: c.CheckOffset, Hash: c.Hash}
}

// checkSubtype jumps unless a class is a subtype of the step's second argument.
func (g *Generator) checkSubtype(class asm.Reg, s *regalloc.Step, no asm.Label) {
	if super := s.Value.Args[1]; super.IsConst() {
		g.CheckKnownSubtype(class, g.knownClass(abi.Offset(super.Aux)), g.Regs.Result, g.Regs.Scratch, no)
	} else {
		g.CheckSubtype(class, s.Args[1], g.Regs.Result, g.Regs.Scratch, no)
	}
}

func (g *Generator) branchUnless(s *regalloc.Step, target asm.Label) { g.branch(s, false, target) }

// branch jumps if a test has the given outcome.
func (g *Generator) branch(s *regalloc.Step, outcome bool, target asm.Label) {
	v, class := s.Value, s.Args[0]
	if v.Form < ir.FormSubtype {
		cond := g.compare(s)
		if !outcome {
			cond = cond.Negate()
		}
		g.JumpIf(cond, target)
		return
	}
	if v.Form == ir.FormInstance {
		class = g.Regs.Result
		g.LoadClass(class, s.Args[0])
	}
	if outcome == (v.Cond == ir.Equal) {
		g.checkSubtype(class, s, target)
		return
	}
	no := g.NewNearLabel()
	g.checkSubtype(class, s, no)
	g.Jump(target)
	g.Bind(no)
}

func (g *Generator) jump(to *ir.Block) {
	if g.targets[to.Index] != g.next {
		g.Jump(g.labelOf(to))
	}
}

func (g *Generator) control(s *regalloc.Step) {
	switch v, succs := s.Value, g.block.Succs; v.Op {
	case ir.OpGoto, ir.OpCatch:
		g.jump(succs[0])
	case ir.OpIf:
		yes, no := succs[0], succs[1]
		if g.targets[yes.Index] == g.next || g.targets[no.Index] != g.next && no.Chance > yes.Chance {
			g.branch(s, false, g.labelOf(no))
			g.jump(yes)
		} else {
			g.branch(s, true, g.labelOf(yes))
			g.jump(no)
		}
	case ir.OpSwitch:
		table := g.f.Tables[v.Aux]
		labels := make([]asm.Label, len(table))
		for i, succ := range table {
			labels[i] = g.labelOf(succs[succ])
		}
		g.load(g.Regs.Result, v.Args[0], s.Args[0])
		g.JumpTable(g.Regs.Result, g.Regs.Scratch, labels)
	case ir.OpReturn:
		if len(v.Args) > 0 {
			g.load(g.Regs.Result, v.Args[0], s.Args[0])
		}
		g.GrowStack(-g.FrameSize)
		g.Return()
	case ir.OpDeoptimise:
		g.serve(s, abi.ServiceDeoptimise)
	default:
		g.Trap()
	}
}

func (g *Generator) call(s *regalloc.Step) {
	v, cells, class := s.Value, g.Regs.Result, g.Regs.Scratch
	if v.Op == ir.OpService {
		g.serve(s, abi.Service(v.Aux))
	} else {
		switch how := g.f.Calls[v.Aux]; {
		case how.Dispatch == abi.DispatchDirect && how.Method != 0:
			g.Move(asm.W32, cells, emit.OffsetImm(how.Cells))
		case how.Dispatch == abi.DispatchDirect:
		case how.Method == 0:
			g.LoadClass(class, g.Regs.Args[0])
			g.CallOffset(g.stubs.Plain.Select)
			g.addPoint(s)
		case how.Dispatch == abi.DispatchVirtual:
			g.LoadClass(cells, g.Regs.Args[0])
			g.SelectSlot(cells, cells, g.facts.Method(how.Method).Slot)
		default:
			g.BranchIfZero(cells, g.slow(s, false))
			g.SelectSlot(cells, cells, g.facts.Method(how.Method).Slot)
		}
		g.CallCells()
		g.addPoint(s)
	}
	if s.To != asm.NoReg {
		g.load(s.To, v, g.Regs.Result)
	}
}
