package verify

import (
	"math/rand/v2"
	"slices"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

func TestThePlainPathAcceptsOnlyWhatStepDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	choices := []vtype{
		intType, intType, intType, floatType, top, longType, longHigh, null, uninitialisedThis,
		primitiveArray(cf.Int, 1), primitiveArray(cf.Byte, 1), primitiveArray(cf.Float, 1), primitiveArray(cf.Int, 2),
	}
	slots := func() []vtype {
		some := make([]vtype, random.IntN(5), 8)
		for i := range some {
			some[i] = choices[random.IntN(len(choices))]
		}
		return some
	}
	taken := map[cf.Opcode]bool{}
	for range 500_000 {
		op := cf.Opcode(random.IntN(256))
		code := cf.Code{Bytecode: []byte{byte(op), byte(random.IntN(5)), 0, 0, 0}, MaxLocals: 4, MaxStack: 4}
		before := frame{locals: slots(), stack: slots()}
		fast := machine{Method: Method{Code: code}, frame: frame{locals: before.locals, stack: append(make([]vtype, 0, 8), before.stack...)}}
		if fast.stepPlainly(1); fast.bci == 0 {
			continue
		}
		taken[op] = true
		slow := machine{Method: Method{Code: code}, types: &types{}, frame: frame{locals: slices.Clone(before.locals), stack: slices.Clone(before.stack)}}
		in := cf.Decode(code.Bytecode, 0)
		slow.step(in) // which has no class to name, and panics, if it finds a fault
		if op.Has(cf.FlagBranches|cf.FlagStops) || fast.bci != int(in.Length) || slow.localsChanged || !slices.Equal(fast.stack, slow.stack) {
			t.Fatalf("%s on %v gives %v at %d, want %v", op, before, fast.stack, fast.bci, slow.stack)
		}
	}
	for _, op := range []cf.Opcode{cf.OpAload0, cf.OpIstore, cf.OpFmul, cf.OpI2c, cf.OpDup, cf.OpBastore, cf.OpSipush} {
		if !taken[op] {
			t.Errorf("%s never took the plain path", op)
		}
	}
}
