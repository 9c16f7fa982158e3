package codegen

import (
	"math/bits"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/regalloc"
)

func (g *Generator) binary(s *regalloc.Step) {
	v, a := s.Value, s.Args[0]
	op, _ := ir.MachineOp(v.Op, v.Aux)
	switch t, w := v.Args[0].Type, v.Args[0].Width(); {
	case v.Op == ir.OpCompare && t.IsFloating():
		g.CompareFloatThreeWay(w, s.To, a, s.Args[1], int32(v.Aux))
	case v.Op == ir.OpCompare:
		g.CompareThreeWay(w, s.To, a, g.arg(s, 1))
	case v.Op == ir.OpRem && t.IsFloating():
		g.FloatRemainder(w, s.To, a, s.Args[1])
	case t.IsFloating():
		g.Float(op, w, s.To, a, g.arg(s, 1))
	case v.Form == ir.FormScaled:
		g.LoadAddress(w, s.To, asm.Indexed(a, s.Args[1], 1<<v.Shift, 0))
	case v.Op == ir.OpMul && regalloc.IsSmall(v.Args[1]) && v.Args[1].Aux > 3 && v.Args[1].Aux&(v.Args[1].Aux+1) == 0:
		g.Binary(asm.Shl, w, g.Regs.Result, a, asm.Imm(int32(bits.Len64(uint64(v.Args[1].Aux))))) // a cycle sooner
		g.Binary(asm.Sub, w, g.Regs.Result, g.Regs.Result, asm.R(a))
		g.Move(w, s.To, asm.R(g.Regs.Result))
	case v.Op == ir.OpSub && s.To != a && s.To == s.Args[1]: // shorter than keeping the flags right
		g.Unary(asm.Neg, w, s.To, s.To)
		g.Binary(asm.Add, w, s.To, s.To, asm.R(a))
	default:
		g.Binary(op, w, s.To, a, g.arg(s, 1))
	}
}

func (g *Generator) unary(s *regalloc.Step) {
	v, a := s.Value, s.Args[0]
	op, _ := ir.MachineOp(v.Op, v.Aux)
	switch from, w := v.Args[0].Type, v.Args[0].Width(); {
	case v.Op == ir.OpConvert:
		g.convert(v.Type, from, s.To, a)
	case v.Op == ir.OpNarrow:
		g.extend(v.Storage, s.To, asm.R(a))
	case v.Op == ir.OpZeroExtend || v.Op == ir.OpBitcast:
		g.load(s.To, v.Args[0], a)
	case v.Op == ir.OpMulAdd:
		g.FusedMulAdd(w, s.To, a, s.Args[1], s.Args[2])
	case from.IsFloating():
		g.FloatUnary(op, w, s.To, a)
	case v.Op == ir.OpAbs && s.To == a: // which would otherwise go through memory
		g.Move(w, g.Regs.Result, asm.R(a))
		g.Unary(op, w, s.To, g.Regs.Result)
	default:
		g.Unary(op, w, s.To, a)
	}
}

func (g *Generator) convert(to, from ir.Type, dst, src asm.Reg) {
	switch {
	case to == ir.Int && from == ir.Long:
		g.Move(asm.W32, dst, asm.R(src))
	case to == ir.Long && from == ir.Int:
		g.MoveSigned(asm.W64, asm.W32, dst, asm.R(src))
	case from.IsInteger():
		g.IntToFloat(to.Width(), from.Width(), dst, src)
	case to.IsInteger():
		g.FloatToInt(to.Width(), from.Width(), dst, src)
	default:
		g.FloatToFloat(to.Width(), dst, src)
	}
}

// extend reads a value that is stored as storage.
func (g *Generator) extend(storage ir.Storage, dst asm.Reg, src asm.Operand) {
	if storage < ir.Int32 && storage.IsSigned() {
		g.MoveSigned(asm.W32, storage.Width(), dst, src)
	} else {
		g.Move(storage.Width(), dst, src)
	}
}

func (g *Generator) vector(s *regalloc.Step) {
	v, a := s.Value, s.Args[0]
	op, _ := ir.MachineOp(v.Op, v.Aux)
	switch lane, w := v.Storage.Lane(), v.Width(); {
	case v.Op == ir.OpEndVectors:
		g.EndVectors()
	case v.Op == ir.OpBroadcast:
		if g.Broadcast(lane, w, s.To, asm.R(a)); v.Aux != 0 {
			steps := make([]int32, 1<<v.Lanes)
			for i := range steps {
				steps[i] = int32(i) * int32(v.Aux)
			}
			g.Vector(asm.Add, lane, w, s.To, s.To, asm.M(g.Literal(code.TableBytes(steps))))
		}
	case v.Op == ir.OpReduce:
		op, _ = ir.MachineOp(ir.Op(v.Aux), 0)
		g.Reduce(op, v.Args[0].Storage.Lane(), v.Args[0].Width(), s.To, a, s.Temp)
	case v.Op == ir.OpBitcast:
		g.load(s.To, v, a)
	case v.Op == ir.OpMask && v.Cond == ir.Equal:
		g.Vector(asm.LanesEqual, lane, w, s.To, a, g.arg(s, 1))
	case v.Op == ir.OpMask:
		g.Vector(asm.LanesGreater, lane, w, s.To, a, g.arg(s, 1))
	case v.Op == ir.OpSigns:
		g.ByteSigns(v.Args[0].Width(), s.To, a)
	case v.Op == ir.OpBlend:
		g.Blend(w, s.To, a, s.Args[1], s.Args[2])
	case v.Op == ir.OpRelane:
		g.relane(v, s.To, a)
	case v.Op == ir.OpMulAdd:
		g.VectorFusedMulAdd(lane, w, s.To, a, s.Args[1], s.Args[2])
	case v.Op.IsShift():
		g.VectorShift(op, lane, w, s.To, a, g.arg(s, 1))
	case len(v.Args) == 1:
		g.VectorUnary(op, lane, w, s.To, a)
	default:
		g.Vector(op, lane, w, s.To, a, g.arg(s, 1))
	}
}

func (g *Generator) relane(v *ir.Value, dst, src asm.Reg) {
	from := v.Args[0]
	switch to, w := v.Storage.Lane(), max(v.Width(), from.Width(), asm.W128); {
	case to.IsFloat() || from.Storage.Lane().IsFloat():
		g.VectorConvert(to, from.Storage.Lane(), w, dst, src)
	case v.Width() > from.Width():
		g.Widen(to, from.Storage.Lane(), from.Storage.IsSigned() && v.Aux == 0, w, dst, asm.R(src))
	default:
		g.Narrow(to, from.Storage.Lane(), w, dst, src)
	}
}
