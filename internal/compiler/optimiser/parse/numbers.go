package parse

import (
	"math"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// machineOp adds an operation if the machine has it, and returns nil if not.
func (p *Parser) machineOp(op ir.Op, aux int64, t ir.Type, args ...*ir.Value) *ir.Value {
	if machine, _ := ir.MachineOp(op, aux); !p.target.Supports(machine) {
		return nil
	}
	v := p.NewValue(op, t, args...)
	v.Aux = aux
	return p.Add(v)
}

func (p *Parser) mathIntrinsic(name string, args []*ir.Value) *ir.Value {
	op, aux := ir.OpRound, ir.RoundToEven
	switch name {
	case "sqrt":
		op = ir.OpSqrt
	case "abs":
		op = ir.OpAbs
	case "min":
		op = ir.OpMin
	case "max":
		op = ir.OpMax
	case "fma":
		op = ir.OpMulAdd
	case "multiplyHigh":
		op = ir.OpMulHigh
	case "unsignedMultiplyHigh":
		op = ir.OpUnsignedMulHigh
	case "floor":
		aux = ir.RoundDown
	case "ceil":
		aux = ir.RoundUp
	case "rint":
	case "round": // a double has room for the sum with any float that has a fraction
		if args[0].Type != ir.Float || !p.target.Supports(asm.Floor) {
			return nil
		}
		sum := p.Binary(ir.OpAdd, p.Convert(args[0], ir.Double), p.FloatConst(ir.Double, 0.5))
		return p.Convert(p.machineOp(op, int64(ir.RoundDown), ir.Double, sum), ir.Int)
	case "addExact":
		return p.exactly(ir.OpAdd, args[0], args[1])
	case "subtractExact":
		return p.exactly(ir.OpSub, args[0], args[1])
	case "multiplyExact":
		return p.exactly(ir.OpMul, args[0], p.Convert(args[1], args[0].Type))
	default:
		return nil
	}
	return p.machineOp(op, int64(aux), args[0].Type, args...)
}

// exactly adds an operation that must not overflow, or returns nil if it has done.
func (p *Parser) exactly(op ir.Op, a, b *ir.Value) *ir.Value {
	if !p.mayAssumeUsual() {
		return nil
	}
	overflows := p.NewValue(ir.OpOverflows, ir.Int, a, b)
	overflows.Aux = int64(op)
	p.guard(ir.Equal, p.Add(overflows), p.Int(0), abi.TrapIntrinsic)
	return p.Binary(op, a, b)
}

func (p *Parser) numberIntrinsic(target *facts.Method, name string, args []*ir.Value) *ir.Value {
	if !target.IsStatic() || len(args) == 0 || args[0].Type == ir.Ref {
		return nil
	}
	x, y, result := args[0], args[len(args)-1], ir.StorageOf(byte(target.Result))
	switch name {
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		return p.Op(ir.OpBitcast, result.Type(), x)
	case "compress":
		return p.machineOp(ir.OpCompress, 0, x.Type, x, y)
	case "expand":
		return p.machineOp(ir.OpExpand, 0, x.Type, x, y)
	case "float16ToFloat":
		return p.machineOp(ir.OpFromHalf, 0, ir.Float, p.Op(ir.OpBitcast, ir.Float, x))
	case "floatToFloat16":
		if half := p.machineOp(ir.OpToHalf, 0, ir.Float, x); half != nil {
			return p.Narrow(p.Op(ir.OpBitcast, ir.Int, half), ir.Int16)
		}
	case "bitCount":
		return p.machineOp(ir.OpPopCount, 0, ir.Int, x)
	case "numberOfLeadingZeros":
		return p.Op(ir.OpLeadingZeros, ir.Int, x)
	case "numberOfTrailingZeros":
		return p.Op(ir.OpTrailingZeros, ir.Int, x)
	case "rotateLeft":
		return p.Binary(ir.OpRotateLeft, x, y)
	case "rotateRight":
		return p.Binary(ir.OpRotateLeft, x, p.Op(ir.OpNeg, ir.Int, y))
	case "reverseBytes":
		swapped := p.Op(ir.OpByteSwap, x.Type, x)
		switch result {
		case ir.Int16:
			return p.With(ir.OpSar, swapped, 16)
		case ir.Uint16:
			return p.With(ir.OpShr, swapped, 16)
		}
		return swapped
	case "divideUnsigned", "remainderUnsigned":
		if !p.mayAssumeUsual() {
			return nil
		}
		if p.guard(ir.NotEqual, y, p.Const(y.Type, 0), abi.TrapIntrinsic); name == "divideUnsigned" {
			return p.Binary(ir.OpUnsignedDiv, x, y)
		}
		return p.Binary(ir.OpUnsignedRem, x, y)
	case "valueOf":
		if x.Type.IsInteger() {
			return p.box(target.Class(), x)
		}
	}
	return nil
}

// box is valueOf, as one operation, so that unboxing undoes it whether or not the cache had the value.
func (p *Parser) box(class *facts.Class, x *ir.Value) *ir.Value {
	holder := p.facts.Named(class, class.Name()+"$"+class.Name()[len("java/lang/"):]+"Cache")
	if holder == nil {
		return nil
	}
	found, ok := p.facts.StaticValue(holder.FieldNamed("cache"))
	if !ok || found.Class == 0 {
		return nil
	}
	cache, field := p.constant(found), class.FieldNamed("value")
	box := ir.Box{
		Field: ir.Field{Offset: int32(field.Offset), Storage: ir.StorageOf(byte(field.Kind))},
		Size:  int32(class.Size), Alias: ir.Alias(field.Self), Cached: ir.Range{Low: math.MinInt8},
	}
	if field.Kind == classfile.Char {
		box.Cached.Low = 0
	}
	box.Cached.High = box.Cached.Low + p.lengthOf(cache).Aux - 1
	state := p.exactState()
	v := p.NewValue(ir.OpBox, ir.Ref, x, cache)
	v.Aux, p.Boxes = int64(len(p.Boxes)), append(p.Boxes, box)
	v.Class, v.Flags, v.State = class.Self, ir.Exact|ir.NonNull, state
	return p.Add(v)
}
