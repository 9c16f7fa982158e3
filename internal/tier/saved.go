package tier

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser"
)

// Memory is what earlier runs have left for this one, and this one leaves for later ones.
type Memory interface {
	// Versions returns a method's saved code, the newest first.
	Versions(m *facts.Method) []*code.Blob
	// CanTest reports whether the structures that a saved fact names may be read.
	CanTest(f *facts.Fact) bool
	// Adopting is told of saved code whose facts hold, before its roots are filled.
	Adopting(blob *code.Blob)
	// Refuted is told of a saved fact that is false in this run.
	Refuted(all []facts.Fact, i int)
	Compiled(blob *code.Blob)

	// Traps returns the count that Trapped was given in an earlier run, or zero.
	Traps(m *facts.Method, bci int, reason abi.Trap) int
	Trapped(m *facts.Method, bci int, reason abi.Trap, count int)

	facts.History
}

// offer is code that is waiting for its facts to come true.
type offer struct {
	blob  *code.Blob
	entry int
	held  int // the facts before this one have been seen to hold
	saved bool
}

func newOffer(blob *code.Blob, saved bool) offer {
	o := offer{blob: blob, entry: optimiser.NoOSR, saved: saved}
	if osr, isOSR := blob.OSR(); isOSR {
		o.entry = osr.BCI
	}
	return o
}

// Resolver makes a pending fact true, if the program cannot tell. It moves no objects.
type Resolver func(f *facts.Fact) bool

// TakeOffers installs code whose facts have come true: for calls of a method, and for the loop
// header at a bci. It returns the code for that loop, if there is any. The caller must be able
// to test facts.
func (m *Manager) TakeOffers(structure *facts.Method, loop int, resolve Resolver) (osr *code.Blob) {
	m.mu.Lock()
	defer m.mu.Unlock()
	record := m.methodOf(structure)
	if !record.recalled {
		record.recalled = true
		for _, blob := range m.config.Memory.Versions(structure) {
			record.offers = append(record.offers, newOffer(blob, true))
		}
	}
	for i := 0; i < len(record.offers); i++ {
		o := &record.offers[i]
		wanted := o.entry == optimiser.NoOSR && record.code == nil || o.entry == loop && loop != optimiser.NoOSR && record.loopAt(loop) == nil
		if wanted && m.accept(o, resolve) != facts.Pending {
			record.offers = slices.Delete(record.offers, i, i+1)
			i--
		}
	}
	return record.loopAt(loop)
}

func (record *method) loopAt(bci int) *code.Blob {
	if i := slices.IndexFunc(record.loops, func(c *compiled) bool { return c.entry == bci }); i >= 0 {
		return record.loops[i].blob
	}
	return nil
}

func (m *Manager) accept(o *offer, resolve Resolver) facts.Verdict {
	verdict := m.advance(o, resolve)
	if verdict == facts.Holds {
		if o.saved {
			m.config.Memory.Adopting(o.blob)
			o.saved = false
		}
		verdict, o.held = m.adopt(o.blob)
	}
	method := m.config.World.Area.Method(o.blob.Method)
	switch {
	case verdict == facts.Holds:
		m.log("adopted %s at %d after %d carries", method, o.entry, method.State().Carries)
	case verdict == facts.False && o.held < len(FactsOf(o.blob)):
		m.log("passed over %s at %d: not %v", method, o.entry, FactsOf(o.blob)[o.held])
	}
	return verdict
}

// advance tests an offer's facts from the one that was pending.
func (m *Manager) advance(o *offer, resolve Resolver) facts.Verdict {
	for all := FactsOf(o.blob); o.held < len(all); o.held++ {
		f := &all[o.held]
		if o.saved && !m.config.Memory.CanTest(f) {
			return facts.False
		}
		verdict := m.config.World.Check(all, o.held)
		if verdict == facts.Pending && resolve(f) {
			verdict = m.config.World.Check(all, o.held)
		}
		if verdict == facts.False && o.saved {
			m.config.Memory.Refuted(all, o.held)
		}
		if verdict != facts.Holds {
			return verdict
		}
	}
	return facts.Holds
}

// hasSuccessor reports whether other code is ready to take the place of some that has deoptimised.
func (record *method) hasSuccessor(c *compiled) bool {
	return slices.ContainsFunc(record.offers, func(o offer) bool { return o.entry == c.entry })
}
