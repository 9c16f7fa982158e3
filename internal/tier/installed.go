package tier

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser"
)

// dependency is a fact of installed code that may turn false.
type dependency struct {
	code *compiled
	fact int
}

// FactsOf returns the facts of an optimised blob.
func FactsOf(blob *code.Blob) []facts.Fact { return code.Table[facts.Fact](blob, code.FactTable) }

// adopt puts an optimised blob into use if all its facts hold, and otherwise returns the first
// that does not. The blob must be registered with the code region. The caller must be able to
// test facts. The method need not have baseline code.
func (m *Manager) adopt(blob *code.Blob) (verdict facts.Verdict, failed int) {
	all := FactsOf(blob)
	if verdict, failed = m.config.World.Bind(all, m.config.Host.SetRoot); verdict != facts.Holds {
		return verdict, failed
	}
	c := &compiled{blob: blob, method: m.methodOf(m.config.World.Area.Method(blob.Method)), entry: optimiser.NoOSR}
	m.compiled[blob] = c
	for i, fact := range all {
		switch fact.Kind {
		case facts.Leaf, facts.Unique:
			m.dependents[fact.Subject] = append(m.dependents[fact.Subject], dependency{c, i})
		case facts.Target:
			m.onTargets = append(m.onTargets, dependency{c, i})
		}
	}
	m.config.Host.Installed(blob)
	if osr, isOSR := blob.OSR(); isOSR {
		c.entry, c.method.loops = osr.BCI, append(c.method.loops, c)
		return facts.Holds, 0
	}
	if c.method.code != nil {
		m.retire(c.method.code)
	}
	c.method.code, c.method.State().Optimised = c, blob.Self
	atomic.StoreUintptr(&c.method.State().Entry, blob.Entry())
	return facts.Holds, 0
}

// retire sends the method back to baseline code, to be compiled again when it has run some more.
func (m *Manager) retire(c *compiled) {
	if c.retired {
		return
	}
	record := c.method
	m.log("discarded %s at %d", record, c.entry)
	c.retired, m.retired = true, append(m.retired, c)
	record.loops = slices.DeleteFunc(record.loops, func(other *compiled) bool { return other == c })
	if cells := record.State(); record.code == c {
		entry := m.config.Code.Address(m.config.Stubs.Prepare)
		if baseline := m.config.Code.At(cells.Baseline); baseline != nil {
			entry = baseline.Entry()
		}
		record.code, cells.Optimised = nil, 0
		atomic.StoreUintptr(&cells.Entry, entry)
	}
	m.coolDown(record)
}

// coolDown gives the profile time to learn what has changed, and more each time.
func (m *Manager) coolDown(record *method) {
	record.discards++
	record.State().Carries = uint32(max(hot-2-record.discards, 2))
}

func (m *Manager) invalidate(c *compiled) {
	if !c.invalid {
		c.invalid = true
		m.retire(c)
		m.unswept.Store(true)
	}
}

// ClassLoaded invalidates the code that a new class proves wrong. No fact may be tested meanwhile.
func (m *Manager) ClassLoaded(c *facts.Class) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for super := c.Super(); super != nil && !c.IsInterface() && len(m.dependents) > 0; super = super.Super() {
		for _, d := range m.dependents[super.Self] {
			if !d.code.invalid && m.config.World.IsBrokenBy(&FactsOf(d.code.blob)[d.fact], c) {
				m.log("%s is loaded", c.Name())
				m.invalidate(d.code)
			}
		}
	}
}

// TargetChanged invalidates the code that has the old target of a call site. No object may move meanwhile.
func (m *Manager) TargetChanged() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, d := range m.onTargets {
		if !d.code.invalid && m.config.World.HasChanged(FactsOf(d.code.blob), d.fact) {
			m.invalidate(d.code)
		}
	}
}

// Unloading invalidates the code that refers to dead classes, and forgets their methods. The world is
// stopped, and the caller must sweep before it starts again.
func (m *Manager) Unloading(dead func(*facts.Class) bool) {
	m.worker.busy.Lock()
	defer m.worker.busy.Unlock()
	m.worker.unloaded = true
	m.mu.Lock()
	defer m.mu.Unlock()
	for blob, c := range m.compiled {
		if !c.invalid && (dead(c.method.Class()) ||
			slices.ContainsFunc(FactsOf(blob), func(f facts.Fact) bool { return m.config.World.Involves(&f, dead) })) {
			m.invalidate(c)
		}
	}
	m.queue = slices.DeleteFunc(m.queue, func(j job) bool { return dead(j.method.Class()) })
	for at, record := range m.methods {
		if dead(record.Class()) {
			delete(m.methods, at)
		}
		// Only saved structures are sure to be there when an offer is next looked at.
		record.offers = slices.DeleteFunc(record.offers, func(o offer) bool {
			if !o.saved {
				m.config.Code.Free(o.blob)
			}
			return !o.saved
		})
	}
}

// MustSweep reports whether frames of invalid code may still be running as if it were not.
func (m *Manager) MustSweep() bool { return m.unswept.Load() }

// ShouldSweep reports whether enough code is waiting to be freed.
func (m *Manager) ShouldSweep() bool {
	const many = 256
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.retired) >= many+len(m.compiled)/4
}

// Sweep frees the retired code that has no frames, with the world stopped. walk must show it the
// blob of each optimised frame, and deoptimise the frame on its return if the answer is true.
func (m *Manager) Sweep(walk func(isInvalid func(*code.Blob) bool)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	running := map[*compiled]bool{}
	walk(func(blob *code.Blob) bool {
		c := m.compiled[blob]
		if c.retired {
			running[c] = true
		}
		return c.invalid
	})
	m.unswept.Store(false)
	var freed []*code.Blob
	isFreed := func(d dependency) bool { return d.code.retired && !running[d.code] }
	for _, c := range m.retired {
		if running[c] {
			continue
		}
		for _, fact := range FactsOf(c.blob) {
			if fact.Root != 0 {
				m.config.Host.SetRoot(fact.Root, 0)
			}
			if fact.Kind == facts.Leaf || fact.Kind == facts.Unique {
				if m.dependents[fact.Subject] = slices.DeleteFunc(m.dependents[fact.Subject], isFreed); len(m.dependents[fact.Subject]) == 0 {
					delete(m.dependents, fact.Subject)
				}
			}
		}
		delete(m.compiled, c.blob)
		freed = append(freed, c.blob)
	}
	m.onTargets, m.retired = slices.DeleteFunc(m.onTargets, isFreed), slices.Collect(maps.Keys(running))
	m.config.Code.Free(freed...)
}
