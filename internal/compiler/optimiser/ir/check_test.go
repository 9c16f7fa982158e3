package ir

import (
	"strings"
	"testing"
)

// nest is two loops, one inside the other, that count in a phi each.
type nest struct {
	*Func
	outer, inner, latch, exit *Block
	sum                       *Value
}

func newNest() nest {
	f := new(Func)
	f.Reset()
	n := nest{Func: f, outer: f.NewBlock(), inner: f.NewBlock()}
	limit := f.Append(f.Entry, f.NewValue(OpParam, Int))
	f.Goto(f.Entry, n.outer)
	i := f.NewPhi(n.outer, Int, f.Int(0))
	body, exit := f.Branch(n.outer, Less, i, limit, 0.9)
	f.Goto(body, n.inner)
	j := f.NewPhi(n.inner, Int, i)
	again, latch := f.Branch(n.inner, Less, j, limit, 0.75)
	n.sum = f.Append(again, f.NewValue(OpAdd, Int, j, f.Int(1)))
	f.AddArg(j, n.sum)
	f.Goto(again, n.inner)
	f.AddArg(i, j)
	f.Goto(latch, n.outer)
	f.End(exit, f.NewValue(OpReturn, Void, i))
	f.Analyse()
	n.latch, n.exit = latch, exit
	return n
}

func TestAnalyseFindsNestedLoops(t *testing.T) {
	n := newNest()
	if len(n.Loops) != 2 || n.Loops[0].Header != n.inner || n.Loops[0].Outer != n.Loops[1] || !n.Loops[0].IsLeaf || n.Loops[1].IsLeaf {
		t.Fatalf("wrong loops in\n%s", n)
	}
	if n.Loops[0].Contains(n.latch) || !n.Loops[1].Contains(n.latch) || n.Loops[1].Contains(n.exit) || n.exit.Idom != n.outer {
		t.Errorf("wrong members or dominators in\n%s", n)
	}
	for b, want := range map[*Block]float32{n.outer: 10, n.inner: 36, n.exit: 1} {
		if b.Frequency < 0.99*want || b.Frequency > 1.01*want {
			t.Errorf("b%d runs %g times, want %g", b.ID, b.Frequency, want)
		}
	}
}

func TestCheckFindsBrokenGraphs(t *testing.T) {
	if err := newNest().Check(); err != nil {
		t.Fatal(err)
	}
	for want, damage := range map[string]func(nest){
		"is not available":    func(n nest) { n.exit.Control.Args[0] = n.sum },
		"wrong types":         func(n nest) { n.sum.Args[1] = n.Const(Long, 1) },
		"not a phi":           func(n nest) { n.AddArg(n.inner.Phis[0], n.sum) },
		"wrong type or place": func(n nest) { n.outer.Phis[0].Args[1] = n.sum },
		"no state":            func(n nest) { n.Append(n.exit, n.NewValue(OpPoll, Void)) },
		"successors":          func(n nest) { n.End(n.latch, n.NewValue(OpReturn, Void)) },
		"out of place":        func(n nest) { n.exit.Control.Block = n.latch },
	} {
		n := newNest()
		damage(n)
		if err := n.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
