package passes

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// fuse merges into tests and additions the operands that the machine can work out on the way.
func (p *Pipeline) fuse() {
	for _, b := range p.f.Blocks {
		for _, v := range b.Values {
			switch {
			case v.Op == ir.OpGuard:
				p.fuseTest(v)
			case v.Op == ir.OpAdd && v.Type.IsInteger():
				fuseScale(v)
			}
		}
		if b.Control.Op == ir.OpIf {
			p.fuseTest(b.Control)
		}
	}
}

// isOnlyFor reports whether v is an operation whose one use is nearby.
func isOnlyFor(v *ir.Value, op ir.Op, user *ir.Value) bool {
	return v.Op == op && v.Uses == 1 && v.Block == user.Block
}

func (p *Pipeline) fuseTest(test *ir.Value) {
	a, b := test.Args[0], test.Args[1]
	againstZero := b.IsConstOf(0) && (test.Cond == ir.Equal || test.Cond == ir.NotEqual)
	switch {
	case a.Op == ir.OpIsSubtype && againstZero:
		class, super := a.Args[0], a.Args[1]
		test.Form, test.Args[0], test.Args[1] = ir.FormSubtype, class, super
		if super.IsConst() && p.Classes.IsPrimary(abi.Offset(super.Aux)) && isOnlyFor(class, ir.OpClassOf, test) {
			test.Form, test.Args[0] = ir.FormInstance, class.Args[0]
		}
	case isOnlyFor(a, ir.OpAnd, test) && againstZero:
		test.Form, test.Args[0], test.Args[1] = ir.FormMask, a.Args[0], a.Args[1]
	case isOnlyFor(a, ir.OpClassOf, test):
		test.Form, test.Args[0] = ir.FormClass, a.Args[0]
	case isOnlyFor(b, ir.OpLength, test):
		test.Form, test.Args[1] = ir.FormLength, b.Args[0]
	case isOnlyFor(a, ir.OpLength, test):
		test.Form, test.Cond, test.Args[0], test.Args[1] = ir.FormLength, test.Cond.Swap(), b, a.Args[0]
	}
}

func fuseScale(sum *ir.Value) {
	const longestScale = 3
	for i, arg := range sum.Args {
		if other := sum.Args[1-i]; isOnlyFor(arg, ir.OpShl, sum) && !other.IsConst() &&
			arg.Args[1].IsConst() && uint64(arg.Args[1].Aux) <= longestScale {
			sum.Form, sum.Shift, sum.Args[0], sum.Args[1] = ir.FormScaled, uint8(arg.Args[1].Aux), other, arg.Args[0]
			return
		}
	}
}
