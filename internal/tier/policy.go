package tier

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser"
)

// Heat is measured in carries out of a method's ticks: one is 256 calls or 2048 iterations.
const (
	hot = 12
	// loopPatience is how much longer a loop must run in baseline code, where optimised code is
	// on its way or has just been compiled for another loop.
	loopPatience = 12

	// exitsTolerated is how often code may deoptimise before it is discarded. What happens once in a
	// run is not worth a compilation.
	exitsTolerated = 6
	// cautiousAfter is the number of discards from which a method's unseen branches are compiled.
	cautiousAfter = 6
	// From backOffAfter discards on, each doubles the wait for the next compilation.
	backOffAfter = 12
)

// trap counts the compilations in which a speculation has failed.
type trap struct {
	method abi.Offset
	bci    uint16
	reason abi.Trap
	count  uint8
}

// IsWarm reports whether a method's heat is worth telling [Manager.Warmed] of.
func (o *Options) IsWarm(cells *abi.MethodCells) bool {
	return !o.Off && (cells.Carries >= hot || o.Eager)
}

// Warmed considers a method whose baseline code has counted some more: on entry, or at the loop
// header with the given bci. It returns the code to enter there, if there is any. It asks the
// caller to call wait, unless that is nil, while it is stopped.
func (m *Manager) Warmed(structure *facts.Method, loop int) (osr *code.Blob, wait func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	record, cells := m.methodOf(structure), structure.State()
	osr = record.loopAt(loop)
	if uint64(cells.Carries) < m.threshold(record) {
		return osr, nil
	}
	// A method that is in its first call has no profile of its end, and may never be called again.
	calledAgain := cells.Ticks%abi.LoopTick > 1 || loop == optimiser.NoOSR || m.config.Eager
	if record.code == nil && calledAgain {
		m.enqueue(record, optimiser.NoOSR)
	}
	if osr == nil && loop != optimiser.NoOSR {
		if record.loopWait++; record.loopWait > loopPatience || !calledAgain && len(record.loops) == 0 || m.config.Eager {
			m.enqueue(record, loop)
		}
	}
	if m.config.Eager && len(m.queue) > 0 {
		wait = m.drain
	}
	return osr, wait
}

func (m *Manager) threshold(record *method) uint64 {
	const longest = 24
	if record.discards >= backOffAfter {
		return hot << min(record.discards-backOffAfter+1, longest)
	}
	if m.config.Eager {
		return 0
	}
	return hot
}

// Exited notes that code has left for baseline code because a speculation at an instruction failed.
func (m *Manager) Exited(blob *code.Blob, at *facts.Method, bci int, reason abi.Trap) {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.compiled[blob]
	if c.retired || reason == abi.TrapRandom {
		return
	}
	m.log("exit %s: %s in %s at %d", c.method, reason, at, bci)
	if failed := (trap{method: at.Self, bci: uint16(bci), reason: reason}); !slices.Contains(c.blamed, failed) {
		c.blamed = append(c.blamed, failed)
		m.config.Memory.Trapped(at, bci, reason, m.methodOf(at).count(failed))
	}
	if c.exits++; c.exits > exitsTolerated || c.method.hasSuccessor(c) || reason == abi.TrapLoop || c.entry != optimiser.NoOSR && c.exits > 1 {
		m.retire(c)
	}
}

func (record *method) count(failed trap) int {
	i := slices.IndexFunc(record.traps, func(t trap) bool { return t.bci == failed.bci && t.reason == failed.reason })
	if i < 0 {
		i, record.traps = len(record.traps), append(record.traps, failed)
	}
	record.traps[i].count = min(record.traps[i].count, backOffAfter) + 1
	return int(record.traps[i].count)
}

func (m *Manager) traps(structure *facts.Method, bci int, reason abi.Trap) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	earlier := m.config.Memory.Traps(structure, bci, reason)
	if record := m.methods[structure.Self]; record != nil {
		for _, t := range record.traps {
			if int(t.bci) == bci && t.reason == reason {
				return max(int(t.count), earlier)
			}
		}
	}
	return earlier
}
