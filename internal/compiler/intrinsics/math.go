package intrinsics

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

func mathRoutine(name string, target asm.Target) builder {
	op := asm.Sqrt
	switch name {
	case "sqrt":
	case "floor":
		op = asm.Floor
	case "ceil":
		op = asm.Ceil
	case "rint":
		op = asm.RoundEven
	case "fma":
		op = asm.FusedMulAdd
	default:
		if target.Supports(asm.FusedMulAdd) {
			return elementaryRoutine(name)
		}
		return nil
	}
	if !target.Supports(op) {
		return nil
	}
	return func(g *Generator) { g.instruction(op) }
}

// instruction is a function that the processor has.
func (g *Generator) instruction(op asm.Op) {
	w := emit.StoredWidth(g.method.Result)
	for i := range g.method.ArgWords {
		g.Move(w, g.v[i], asm.R(g.p[i]))
	}
	if op == asm.FusedMulAdd {
		g.FusedMulAdd(w, g.v[0], g.v[0], g.v[1], g.v[2])
	} else {
		g.FloatUnary(op, w, g.v[0], g.v[0])
	}
	g.returnFloat(w, g.v[0])
}

func (g *Generator) returnFloat(w asm.Width, value asm.Reg) {
	g.Move(w, g.result, asm.R(value))
	g.Return()
}
