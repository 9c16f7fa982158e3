package passes

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// compute is Java's meaning of an integer operation, on values that are kept sign-extended.
func compute(v *ir.Value, args []int64) int64 {
	a, b, width := args[0], args[len(args)-1], v.Args[0].Type.Bits()
	count, unsigned := b&(width-1), uint64(a)<<(64-width)>>(64-width)
	truth := func(holds bool) int64 { return map[bool]int64{true: 1}[holds] }
	switch v.Op {
	case ir.OpAdd:
		return a + b<<v.Shift
	case ir.OpSub:
		return a - b
	case ir.OpMul:
		return a * b
	case ir.OpDiv:
		return a / b
	case ir.OpRem:
		return a % b
	case ir.OpMulHigh:
		high, _ := bits.Mul64(uint64(a), uint64(b))
		return int64(high) - a>>63&b - b>>63&a
	case ir.OpAnd:
		return a & b
	case ir.OpOr:
		return a | b
	case ir.OpXor:
		return a ^ b
	case ir.OpShl:
		return a << count
	case ir.OpSar:
		return a >> count
	case ir.OpShr:
		return int64(unsigned >> count)
	case ir.OpRotateLeft:
		return int64(unsigned<<count | unsigned>>(width-count))
	case ir.OpMin:
		return min(a, b)
	case ir.OpMax:
		return max(a, b)
	case ir.OpNeg:
		return -a
	case ir.OpAbs:
		return max(a, -a)
	case ir.OpNarrow:
		return v.Storage.Narrow(a)
	case ir.OpZeroExtend:
		return int64(unsigned)
	case ir.OpConvert:
		return a
	case ir.OpTest:
		return truth(v.Cond&outcome(v.Cond, a, b) != 0)
	}
	panic(v.String())
}

func outcome(cond ir.Cond, a, b int64) ir.Cond {
	switch {
	case a == b:
		return ir.Equal
	case cond&ir.Unsigned == 0 && a < b, cond&ir.Unsigned != 0 && uint64(a) < uint64(b):
		return ir.Less
	}
	return ir.Greater
}

// expression builds random operations through a folder, and knows what each gives for one input.
type expression struct {
	*fold.Folder
	random *rand.Rand
	values []*ir.Value
	known  map[*ir.Value]int64
}

func (e *expression) number() int64 {
	edges := [...]int64{0, 1, 2, 7, 16, 24, 255, 65535, math.MaxInt32, math.MaxUint32, math.MaxInt64, e.random.Int64() >> e.random.IntN(64)}
	return (edges[e.random.IntN(len(edges))] + e.random.Int64N(4)/3) * (1 - e.random.Int64N(4)/3*2)
}

func (e *expression) operand(t ir.Type) *ir.Value {
	if v := e.values[max(e.random.IntN(len(e.values)), e.random.IntN(len(e.values)))]; v.Type == t && e.random.IntN(3) > 0 {
		return v
	}
	v := e.Const(t, e.number())
	e.known[v] = v.Aux
	return v
}

func (e *expression) operation() *ir.Value {
	ops := [...]ir.Op{
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpShr, ir.OpSar,
		ir.OpMin, ir.OpMax, ir.OpNeg, ir.OpAbs, ir.OpNarrow, ir.OpConvert, ir.OpTest,
	}
	op, a := ops[e.random.IntN(len(ops))], e.values[e.random.IntN(len(e.values))]
	v := e.NewValue(op, a.Type, a, e.operand(a.Type))
	switch {
	case op.IsShift():
		v.Args[1] = e.operand(ir.Int)
	case op == ir.OpNeg || op == ir.OpAbs:
		v = e.NewValue(op, a.Type, a)
	case op == ir.OpNarrow && a.Type == ir.Int:
		v = e.NewValue(op, ir.Int, a)
		v.Storage = ir.Int8 + ir.Storage(e.random.IntN(4))
	case op == ir.OpNarrow || op == ir.OpConvert:
		v = e.NewValue(ir.OpConvert, ir.Int+ir.Long-a.Type, a)
	case op == ir.OpTest:
		v = e.NewValue(op, ir.Int, v.Args...)
		v.Cond = ir.Cond(1+e.random.IntN(6)) | ir.Unsigned*ir.Cond(e.random.IntN(2))
	case (op == ir.OpDiv || op == ir.OpRem) && e.known[v.Args[1]] == 0:
		v.Op = ir.OpAdd
	}
	return v
}

func evaluate(v *ir.Value, known map[*ir.Value]int64) int64 {
	args := make([]int64, len(v.Args))
	for i, arg := range v.Args {
		if args[i] = known[arg]; arg.IsConst() {
			args[i] = arg.Aux
		}
	}
	return v.Type.Wrap(compute(v, args))
}

// checkArithmetic requires a function to give the same result after folding and lowering, and the
// ranges that the folder infers from true conditions to hold the true values.
func checkArithmetic(t *testing.T, seed uint64) {
	f := new(ir.Func)
	f.Reset()
	e := expression{Folder: new(fold.Folder), random: rand.New(rand.NewPCG(seed, 0)), known: map[*ir.Value]int64{}}
	e.Reset(f, nil)
	e.Enter(f.Entry)
	inputs := map[*ir.Value]int64{}
	for _, kind := range [...]ir.Type{ir.Int, ir.Int, ir.Long} {
		v := e.Add(f.NewValue(ir.OpParam, kind))
		inputs[v] = kind.Wrap(e.number())
		e.values, e.known[v] = append(e.values, v), inputs[v]
	}
	result, want := f.Const(ir.Long, 0), int64(0)
	for range 30 {
		v := e.operation()
		text, value := v.String(), evaluate(v, e.known)
		if v.Op == ir.OpTest && value == 1 {
			e.Assume(e.Canonical(v.Cond, v.Args[0], v.Args[1]))
		}
		v = e.Add(v)
		if r := e.RangeOf(v); value < r.Low || value > r.High {
			t.Fatalf("seed %d: %s is %d, outside %v", seed, text, value, r)
		}
		e.values, e.known[v] = append(e.values, v), value
		result, want = e.Binary(ir.OpAdd, e.With(ir.OpMul, result, 31), e.Convert(v, ir.Long)), want*31+value
	}
	f.End(f.Entry, f.NewValue(ir.OpReturn, ir.Void, result))
	p := Pipeline{Folder: e.Folder, After: func(pass string) {
		if err := f.Check(); err != nil {
			t.Fatalf("seed %d: after %s: %v", seed, pass, err)
		}
	}}
	p.Run(f)
	for _, v := range f.Entry.Values {
		if v.Op != ir.OpParam {
			inputs[v] = evaluate(v, inputs)
		}
	}
	if got := evaluate(f.NewValue(ir.OpConvert, ir.Long, f.Entry.Control.Args[0]), inputs); got != want {
		t.Fatalf("seed %d: got %d, want %d, from\n%s", seed, got, want, f)
	}
}

func TestArithmeticKeepsItsMeaning(t *testing.T) {
	for seed := range uint64(5000) {
		checkArithmetic(t, seed)
	}
}

func FuzzArithmetic(f *testing.F) {
	f.Add(uint64(1))
	f.Fuzz(checkArithmetic)
}
