package threaddump

import (
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// monitorsOf deals a thread's lock stack out to its frames, of which the first shown are listed.
// The stack does not say who entered what, but the bytecode says how many each frame holds.
func monitorsOf(t, other *vm.Thread, shown int) (monitors []Monitor) {
	locks := other.LockStack()
	if len(locks) == 0 {
		return nil
	}
	frames := slices.Collect(other.Frames)
	depth := 0
	for _, f := range frames {
		if !f.Method.Traits.Has(methodarea.Hidden) {
			depth++
		}
	}
	add := func(count, depth int) {
		if depth >= shown {
			depth = -1
		}
		for ; count > 0 && len(locks) > 0; count, locks = count-1, locks[1:] {
			monitors = append(monitors, Monitor{t.Hold(locks[0].Object), depth, other.HoldsLock(locks[0].Object)})
		}
	}
	// Outermost first, because only the innermost frame can still be waiting for one of its monitors.
	held := map[vm.Frame]int{}
	for _, f := range slices.Backward(frames) {
		if !f.Method.Traits.Has(methodarea.Hidden) {
			depth--
		}
		count, known := held[f]
		if !known {
			count = monitorsHeldAt(f)
			held[f] = count
		}
		add(count, depth)
	}
	add(len(locks), -1)
	slices.Reverse(monitors)
	return monitors
}

// monitorsHeldAt returns how many monitor entries a frame has made and not exited.
func monitorsHeldAt(f vm.Frame) (count int) {
	if f.Method.IsSynchronized() {
		count++
	}
	if f.Method.HasCode() {
		count += nestingAt(f.Method.Code(), f.BCI)
	}
	return count
}

// nestingAt follows the code to an instruction, and counts the monitors on the way. Compilers
// give every path the same count.
func nestingAt(code classfile.Code, goal int) int {
	type point struct{ bci, nesting int }
	seen, work := make([]bool, len(code.Bytecode)), []point{{}}
	for len(work) > 0 {
		p := work[len(work)-1]
		work = work[:len(work)-1]
		if p.bci == goal {
			return max(p.nesting, 0)
		}
		if p.bci >= len(seen) || seen[p.bci] {
			continue
		}
		seen[p.bci] = true
		// Only the innermost handler: an outer one is reached through the exit that it makes.
		for i := range code.Handlers.Len() {
			if handler := code.Handlers.At(i); handler.Covers(p.bci) {
				if work = append(work, point{handler.Target, p.nesting}); handler.CatchType == 0 {
					break
				}
			}
		}
		in := classfile.Decode(code.Bytecode, p.bci)
		switch {
		case in.Op == classfile.OpMonitorenter:
			p.nesting++
		case in.Op == classfile.OpMonitorexit:
			p.nesting--
		case in.Op.Has(classfile.FlagSwitches):
			table := classfile.ReadSwitch(code.Bytecode, p.bci)
			work = append(work, point{table.Default, p.nesting})
			for i := range table.Len() {
				_, target := table.Case(i)
				work = append(work, point{target, p.nesting})
			}
		case in.Op.Has(classfile.FlagBranches):
			work = append(work, point{in.Target(), p.nesting})
		}
		if !in.Op.Has(classfile.FlagStops) {
			work = append(work, point{p.bci + int(in.Length), p.nesting})
		}
	}
	return 0
}
