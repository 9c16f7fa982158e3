package verify

import cf "github.com/cortadovm/cortado/internal/classfile"

// source is a stack slot, as the instruction that pushed it. Stacks share their lower slots.
type source struct {
	bci   int
	below *source
}

const severalSources = -1

// sourceState is what is known before an instruction.
type sourceState struct {
	stack   *source
	written uint64 // the locals that have been stored to
	reached bool
}

func (s sourceState) wrote(local int) bool { return local >= 64 || s.written>>local&1 != 0 }

// traceSources finds where each instruction's operands come from. Like HotSpot,
// whose messages it must match, it sweeps the code only until every instruction
// has been reached, and not to a fixed point.
func traceSources(m Method) []sourceState {
	code := m.Code.Bytecode
	states := make([]sourceState, len(code)+1)
	states[0].reached = true
	for i := range m.Code.Handlers.Len() {
		target := m.Code.Handlers.At(i).Target
		states[target] = sourceState{stack: &source{bci: severalSources}, reached: true}
	}
	for missed, progressed := true, true; missed && progressed; {
		missed, progressed = false, false
		pass := func(to int, s sourceState) {
			if old := states[to]; old.reached {
				s.stack, s.written = joinSources(old.stack, s.stack), old.written|s.written
			} else {
				progressed = true
			}
			states[to] = s
		}
		for bci := 0; bci < len(code); bci += instructionLength(code, bci) {
			if !states[bci].reached {
				missed = true
				continue
			}
			in := cf.Decode(code, bci)
			after := states[bci].after(m.Pool, bci, in)
			if next := bci + int(in.Length); isCall(in.Op) {
				pass(next, states[bci])
			} else if !in.Op.Has(cf.FlagStops) {
				pass(next, after)
			}
			for target := range jumpTargets(code, bci, in) {
				pass(target, after)
			}
		}
	}
	return states
}

func (s sourceState) after(pool cf.Pool, bci int, in cf.Instruction) sourceState {
	if in.Op == cf.OpCheckcast {
		return s
	}
	if in.Op.Has(cf.FlagStores) && in.Op != cf.OpIinc {
		s.written |= (1<<in.Op.Kind().Slots() - 1) << in.Local()
	}
	pops, pushes := pool.StackEffect(in)
	var taken [4]int
	for i := pops - 1; i >= 0 && s.stack != nil; i-- {
		taken[i%len(taken)], s.stack = s.stack.bci, s.stack.below
	}
	for i := range pushes {
		from := bci
		if in.Op.Has(cf.FlagShuffles) {
			from = taken[in.Op.Info().Pushes[i]-'a']
		}
		s.stack = &source{from, s.stack}
	}
	return s
}

func joinSources(a, b *source) *source {
	if a == b || a == nil || b == nil {
		return a
	}
	below := joinSources(a.below, b.below)
	switch {
	case a.bci != b.bci && a.bci != severalSources:
		return &source{severalSources, below}
	case below != a.below:
		return &source{a.bci, below}
	}
	return a
}
