package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Check verifies the invariants of an analysed function.
func (f *Func) Check() error {
	c := checker{position: make([]int, f.ValueCount)}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			c.position[phi.ID] = 1
		}
		for i, v := range b.Values {
			c.position[v.ID] = 2 + i
		}
	}
	for _, b := range f.Blocks {
		if err := c.block(f, b); err != nil {
			return fmt.Errorf("b%d: %w", b.ID, err)
		}
	}
	return nil
}

type checker struct {
	position []int // of each value in its block, or zero if it is in none
}

func (c *checker) block(f *Func, b *Block) error {
	if err := checkEdges(f, b); err != nil {
		return err
	}
	for _, phi := range b.Phis {
		if phi.Op != OpPhi || phi.Block != b || len(phi.Args) != len(b.Preds) {
			return fmt.Errorf("%s: not a phi of this block", phi)
		}
		for i, arg := range phi.Args {
			if arg.Type != phi.Type || arg.Current().Op == OpVirtual || !c.available(arg, b.Preds[i], len(c.position)) {
				return fmt.Errorf("%s: argument %d has the wrong type or place", phi, i)
			}
		}
	}
	for i, v := range append(slices.Clip(b.Values), b.Control) {
		if v.Block != b || v.Op == OpPhi || v.IsFloating() || v.Op.IsControl() != (v == b.Control) {
			return fmt.Errorf("%s: out of place", v)
		}
		if err := errors.Join(c.uses(v, 2+i), checkTypes(v)); err != nil {
			return fmt.Errorf("%s: %w", v, err)
		}
	}
	return nil
}

func checkEdges(f *Func, b *Block) error {
	if b.Control == nil {
		return errors.New("no control value")
	}
	want := 0
	switch b.Control.Op {
	case OpGoto:
		want = 1
	case OpCatch:
		if len(b.Values) == 0 || !b.Values[len(b.Values)-1].Op.IsCall() {
			return errors.New("catch follows no call")
		}
		want = 2
	case OpIf:
		want = 2
	case OpSwitch:
		want = max(1, len(b.Succs))
	}
	if len(b.Succs) != want {
		return fmt.Errorf("%s has %d successors", b.Control.Op, len(b.Succs))
	}
	for _, succ := range b.Succs {
		if !slices.Contains(succ.Preds, b) || b.Control.Op != OpGoto && len(succ.Preds) != 1 {
			return fmt.Errorf("edge to b%d is one-sided or critical", succ.ID)
		}
	}
	for i, pred := range b.Preds {
		if int(pred.Index) >= len(f.Blocks) || f.Blocks[pred.Index] != pred || !slices.Contains(pred.Succs, b) {
			return fmt.Errorf("edge from b%d is one-sided", pred.ID)
		}
		if pred.Index >= b.Index && (i != 1 || !b.IsHeader() || !b.Dominates(pred)) {
			return fmt.Errorf("edge from b%d goes back, but not from a latch", pred.ID)
		}
	}
	return nil
}

func (c *checker) available(v *Value, in *Block, before int) bool {
	switch v = v.Current(); {
	case v.IsFloating():
		return true
	case c.position[v.ID] == 0:
		return false
	case v.Block == in:
		return c.position[v.ID] < before
	}
	return v.Block.Dominates(in)
}

func (c *checker) uses(v *Value, position int) (err error) {
	for _, arg := range v.Args {
		if arg.Type == Void || arg.Current().Op == OpVirtual || !c.available(arg, v.Block, position) {
			return fmt.Errorf("%s is not available", arg.Name())
		}
	}
	if v.State == nil && (v.Op.IsSafepoint() || v.Op == OpGuard || v.Op == OpDeoptimise) {
		return errors.New("no state")
	}
	v.EachStateValue(func(value *Value) {
		value = value.Current()
		described := func(o Object) bool { return o.Virtual == value }
		if !c.available(value, v.Block, position) || value.Op == OpVirtual && !value.Is(Blank) && !slices.ContainsFunc(v.Objects, described) {
			err = fmt.Errorf("%s, in the state, is not available", value.Name())
		}
	})
	return err
}

func checkTypes(v *Value) error {
	ok := true
	switch op := v.Op; {
	case v.Form != FormPlain:
	case op.IsShift():
		ok = v.Args[0].Type == v.Type && v.Args[1].Type == Int
	case op >= OpAdd && op <= OpMax:
		ok = v.Args[0].Type == v.Type && v.Args[1].Type == v.Type
	case op == OpCompare || op == OpTest || op == OpIf || op == OpGuard:
		ok = v.Args[0].Type == v.Args[1].Type
	case op == OpSelect:
		ok = v.Args[0].Type == v.Args[1].Type && v.Args[2].Type == v.Type && v.Args[3].Type == v.Type
	case op == OpLength || op == OpClassOf || op == OpDecode || op == OpLock || op == OpUnlock:
		ok = v.Args[0].Type == Ref
	case op == OpLoad:
		ok = v.Type == v.Storage.Type() || v.Type == Vector
	case op == OpStore:
		ok = v.Args[1].Type == v.Storage.Type() || v.Args[1].Type == Vector
	}
	if !ok {
		return errors.New("wrong types")
	}
	return nil
}
