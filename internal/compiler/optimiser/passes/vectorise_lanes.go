package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// chooseLanes fills a register with the widest type in the loop. Ints count as narrower if only their low bits matter.
func (v *vectoriser) chooseLanes() {
	widest := ir.Int32.Shift()
	for _, value := range v.order {
		widest = max(widest, v.laneOf(value).Shift())
	}
	for _, value := range v.invariants { // which may only be compared
		widest = max(widest, v.laneOf(value).Shift())
	}
	for _, lane := range [...]ir.Storage{ir.Int16, ir.Int8} {
		if len(v.reductions) == 0 && !v.wanted[v.c.phi] && !slices.ContainsFunc(v.order, func(value *ir.Value) bool { return !worksIn(value, lane) }) {
			v.narrow, widest = lane, lane.Shift()
		}
	}
	v.lanes = uint8(v.Target.VectorWidth()) - widest
}

// worksIn reports whether a narrow lane gives the low bits of a value from those of its arguments.
func worksIn(value *ir.Value, lane ir.Storage) bool {
	fits := func(arg int, s ir.Storage) bool { return value.Args[arg].Range.Within(s.Range()) }
	switch op := value.Op; {
	case op.IsAccess() || op == ir.OpNarrow:
		return value.Storage.Shift() <= lane.Shift()
	case value.Args[0].Type != ir.Int:
		return false
	case op == ir.OpMin || op == ir.OpMax || op == ir.OpIf:
		return fits(0, lane) && fits(1, lane)
	case op.IsShift():
		return lane == ir.Int16 && value.Args[1].IsConst() && uint64(value.Args[1].Aux) < 16 &&
			(op == ir.OpShl || op == ir.OpSar && fits(0, ir.Int16) || op == ir.OpShr && fits(0, ir.Uint16))
	case op == ir.OpMul:
		return lane == ir.Int16
	default:
		return op == ir.OpAdd || op == ir.OpSub || op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor || op == ir.OpNeg
	}
}

func (v *vectoriser) laneOf(value *ir.Value) ir.Storage {
	switch {
	case value.Op == ir.OpStore:
		return value.Storage
	case value.Op == ir.OpIf:
		return v.laneOf(value.Args[0])
	case value.Type == ir.Int && v.narrow != ir.NoStorage:
		return v.narrow
	}
	return value.Type.Storage()
}

func (v *vectoriser) isUnsupported(value *ir.Value) bool {
	switch from := value.Args[0].Type; value.Op {
	case ir.OpLoad, ir.OpStore, ir.OpNarrow, ir.OpZeroExtend, ir.OpBitcast:
		return false
	case ir.OpConvert:
		return from != ir.Int && value.Type != ir.Int && from.IsInteger() != value.Type.IsInteger()
	case ir.OpRotateLeft:
		return false
	case ir.OpSelect, ir.OpTest, ir.OpIf:
		return !from.IsInteger() || value.Type.IsFloating() || value.Cond&ir.Unsigned != 0
	}
	op, ok := ir.MachineOp(value.Op, value.Aux)
	return !ok || !v.Target.SupportsVector(op, v.laneOf(value).Lane()) || value.Type != value.Args[0].Type
}
