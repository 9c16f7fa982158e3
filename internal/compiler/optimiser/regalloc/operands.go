package regalloc

import "github.com/cortadovm/cortado/internal/compiler/optimiser/ir"

// need is where an operation can take an argument from.
type need uint8

const (
	register  need = iota
	readable       // a register or memory
	immediate      // it is a constant that goes in the instruction
	anywhere       // it is only to be kept alive, or copied
)

// IsSmall reports whether v is a constant that fits in an instruction.
func IsSmall(v *ir.Value) bool {
	return v.IsConst() && (v.Aux == int64(int32(v.Aux)) || v.Type == ir.Float)
}

func needOf(v *ir.Value, i int) need {
	arg := v.Args[i]
	orImmediate := func(otherwise need) need {
		if IsSmall(arg) && !arg.Type.IsFloating() {
			return immediate
		}
		return otherwise
	}
	// A large integer has no form in memory, as the other constants have.
	memory := readable
	if arg.IsConst() && !arg.Type.IsFloating() {
		memory = register
	}
	switch op := v.Op; {
	case op == ir.OpReturn || op == ir.OpKeepAlive || op == ir.OpSwitch || op == ir.OpBox && i == 1:
		return anywhere
	case op == ir.OpStore && i == 1 && IsSmall(arg):
		return immediate
	case op.IsAccess() && i == 0 && arg.Type == ir.Int, op == ir.OpMeta, op == ir.OpNewArray, op.IsShift() && i == 1:
		return orImmediate(register)
	case v.Type == ir.Vector || v.Form == ir.FormScaled:
	case v.Form == ir.FormLength:
		if i == 0 {
			return orImmediate(register)
		}
	case op == ir.OpIsSubtype || v.Form >= ir.FormSubtype:
		if i == 1 {
			return orImmediate(register)
		}
	case op == ir.OpIf || op == ir.OpGuard || op == ir.OpTest || op == ir.OpSelect:
		if i == 1 {
			return orImmediate(memory)
		}
		if i == 0 && v.Form != ir.FormClass && v.Form != ir.FormOverflow && !arg.IsFloating() && !arg.Type.IsFloating() && IsSmall(v.Args[1]) {
			return readable
		}
	case i != 1 || arg.Type.IsFloating() && (op == ir.OpRem || op == ir.OpCompare):
	case op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul || op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor:
		return orImmediate(memory)
	case op >= ir.OpDiv && op <= ir.OpCompare:
		return memory
	}
	return register
}
