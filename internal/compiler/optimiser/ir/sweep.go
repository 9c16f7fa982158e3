package ir

import "slices"

// NewWalk starts a walk in which [Func.FirstVisit] reports each state once.
func (f *Func) NewWalk() { f.epoch++ }

// FirstVisit reports whether s is a state that the current walk has not seen before.
func (f *Func) FirstVisit(s *State) bool {
	if s == nil || s.mark == f.epoch {
		return false
	}
	s.mark = f.epoch
	return true
}

// RemoveDeadValues drops the values that no effect depends on, follows every forwarding
// pointer, and counts uses.
func (f *Func) RemoveDeadValues() {
	f.NewWalk()
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.forward == nil && v.HasEffect() {
				f.keep(v)
			}
		}
		f.keep(b.Control)
	}
	for len(f.work) > 0 {
		v := f.work[len(f.work)-1]
		f.work = f.work[:len(f.work)-1]
		f.keepAll(v.Args)
		for _, arg := range v.Args {
			arg.Uses++
		}
		for s := v.State; f.FirstVisit(s); s = s.Outer {
			f.keepAll(s.Values)
		}
		for _, object := range v.Objects {
			f.keepAll(object.Values)
		}
	}
	isDead := func(v *Value) bool { return v.mark != f.epoch }
	for _, b := range f.Blocks {
		b.Phis = slices.DeleteFunc(b.Phis, isDead)
		b.Remove(isDead)
	}
}

func (f *Func) keep(v *Value) {
	if v.mark != f.epoch {
		v.mark, v.Uses = f.epoch, 0
		f.work = append(f.work, v)
	}
}

func (f *Func) keepAll(values []*Value) {
	for i, v := range values {
		if v == nil {
			continue
		}
		if v.forward != nil {
			v = v.Current()
			values[i] = v
		}
		f.keep(v)
	}
}

// SoleInput returns the one value, other than itself, that a phi merges, or nil.
func (v *Value) SoleInput() *Value {
	var sole *Value
	for _, arg := range v.Args {
		if arg = arg.Current(); arg != v && arg != sole {
			if sole != nil {
				return nil
			}
			sole = arg
		}
	}
	return sole
}

// RemoveTrivialPhis replaces each phi that merges one value only.
func (f *Func) RemoveTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			if b.RemoveTrivialPhis() {
				changed = len(f.Loops) > 0
			}
		}
	}
}

// RemoveTrivialPhis replaces b's phis that merge one value only, and reports whether there were any.
func (b *Block) RemoveTrivialPhis() bool {
	before := len(b.Phis)
	b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
		if phi.forward == nil {
			phi.forward = phi.SoleInput()
		}
		return phi.forward != nil
	})
	return len(b.Phis) != before
}

// EachStateValue calls visit for every value that deoptimising at v would read, some more than once.
func (v *Value) EachStateValue(visit func(*Value)) {
	for s := v.State; s != nil; s = s.Outer {
		for _, value := range s.Values {
			if value != nil {
				visit(value)
			}
		}
	}
	for _, object := range v.Objects {
		for _, value := range object.Values {
			visit(value)
		}
	}
}
