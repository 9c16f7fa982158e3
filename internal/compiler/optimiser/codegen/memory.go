package codegen

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/regalloc"
)

// within returns an address relative to a step's first argument, which is an Offset.
func (g *Generator) within(s *regalloc.Step, field int32) asm.Mem {
	if s.Args[0] == asm.NoReg {
		return g.Global(abi.Offset(s.Value.Args[0].Aux)).Plus(field)
	}
	return g.Within(s.Args[0], field)
}

// address returns where an access goes. It may use Scratch.
func (g *Generator) address(s *regalloc.Step) asm.Mem {
	v, base := s.Value, s.Args[0]
	at := asm.At(base, int32(v.Aux))
	switch isRef := v.Args[0].Type == ir.Ref; {
	case v.Args[0].Type == ir.Int:
		return g.within(s, at.Disp)
	case v.Index() == nil && isRef:
		return g.Field(base, at.Disp)
	case v.Index() == nil:
		return at
	case isRef:
		at.Base = g.Regs.Scratch
		g.LoadAddress(asm.W64, at.Base, g.Field(base, 0))
	}
	at.Index, at.Scale = s.Args[len(v.Args)-1], 1<<v.Shift
	return at
}

func (g *Generator) access(s *regalloc.Step) {
	v, at, result := s.Value, g.address(s), g.Regs.Result
	w := v.Storage.Width()
	if v.Op > ir.OpStore {
		g.load(result, v.Args[1], s.Args[1])
	} else if v.Op == ir.OpStore && v.Is(ir.Volatile) {
		g.Fence(asm.Release)
	}
	if v.State != nil {
		g.addPoint(s) // at the instruction that may fault
	}
	switch v.Op {
	case ir.OpLoad:
		if v.Type == ir.Vector {
			g.Load(v.Width(), s.To, at)
		} else if s.To != asm.NoReg {
			g.extend(v.Storage, s.To, asm.M(at))
		} else {
			g.Load(w, result, at)
		}
		if v.Is(ir.Volatile) {
			g.Fence(asm.Acquire)
		}
		return
	case ir.OpStore:
		g.store(s, at)
		return
	case ir.OpExchange:
		g.Exchange(w, at, result)
	case ir.OpFetchAdd:
		g.FetchAdd(w, at, result)
	default:
		g.CompareAndSwap(w, at, s.Args[2])
	}
	if v.Storage == ir.Reference {
		g.markCard(s, at)
	}
	if s.To != asm.NoReg {
		g.extend(v.Storage, s.To, asm.R(result))
	}
}

func (g *Generator) store(s *regalloc.Step, at asm.Mem) {
	v, value := s.Value, s.Value.Args[1]
	switch {
	case s.Args[1] == asm.NoReg:
		g.Store(v.Storage.Width(), at, asm.Imm(int32(value.Aux)))
	case value.Type == ir.Vector:
		g.Store(value.Width(), at, asm.R(s.Args[1]))
	default:
		g.Store(v.Storage.Width(), at, asm.R(s.Args[1]))
	}
	if v.Storage == ir.Reference && !value.IsConst() && !v.Is(ir.NoBarrier) {
		g.markCard(s, at)
	}
	if v.Is(ir.Volatile) {
		g.Fence(asm.Full)
	}
}

func (g *Generator) markCard(s *regalloc.Step, at asm.Mem) {
	switch v := s.Value; {
	case v.Args[0].Type == ir.Int:
		g.MarkRootCard(abi.Offset(at.Disp))
	case v.Args[0].Type == ir.Ref && v.Index() == nil:
		g.MarkFieldCard(s.Args[0], at.Disp, g.Regs.Scratch)
	default:
		g.MarkAddressCard(at, g.Regs.Scratch)
	}
}
