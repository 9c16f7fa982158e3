package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// fuse merges into tests and additions the operands that the machine can work out on the way.
func (p *Pipeline) fuse() {
	for _, b := range p.f.Blocks {
		p.shareSearches(b)
		for i, v := range b.Values {
			switch {
			case v.Op == ir.OpGuard:
				p.fuseTest(v)
			case v.Op == ir.OpAdd && v.Type.IsInteger():
				fuseScale(v)
			case v.Op == ir.OpNarrow && i > 0 && b.Values[i-1] == v.Args[0]:
				fuseExtension(b.Values[i-1:])
			}
		}
		if b.Control.Op == ir.OpIf {
			p.fuseTest(b.Control)
		}
	}
}

// shareSearches lets the search for an interface's table also serve an earlier cast to that interface.
func (p *Pipeline) shareSearches(b *ir.Block) {
	for i, table := range b.Values {
		if table.Op != ir.OpTable {
			continue
		}
		cast := slices.IndexFunc(b.Values[:i], func(v *ir.Value) bool {
			if v.Op != ir.OpGuard || v.Cond != ir.NotEqual || !v.Args[1].IsConstOf(0) {
				return false
			}
			test := v.Args[0]
			return test.Op == ir.OpIsSubtype && test.Args[0] == table.Args[0] && test.Args[1].IsConstOf(table.Aux)
		})
		if cast >= 0 {
			b.Values[cast].Args[0] = table
			copy(b.Values[cast+1:], b.Values[cast:i])
			b.Values[cast] = table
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
	case a.Op == ir.OpOverflows && againstZero:
		test.Form, test.Aux, test.Args[0], test.Args[1] = ir.FormOverflow, a.Aux, a.Args[0], a.Args[1]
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

// fuseExtension turns a load, and a narrowing that follows it, round: the load extends its value as the
// narrowing did, and the loaded value, which at most a state needs, is narrowed from that.
func fuseExtension(pair []*ir.Value) {
	load, narrow := pair[0], pair[1]
	if !isOnlyFor(load, ir.OpLoad, narrow) || load.Storage.Shift() != narrow.Storage.Shift() || load.Is(ir.Volatile) || load.State != nil {
		return
	}
	narrow.Op, narrow.Args, load.Op, load.Args = load.Op, load.Args, narrow.Op, narrow.Args
	narrow.Aux, narrow.Shift, narrow.Alias = load.Aux, load.Shift, load.Alias
	load.Args[0], load.Aux, load.Shift = narrow, 0, 0
	pair[0], pair[1] = narrow, load
}
