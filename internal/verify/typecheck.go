package verify

import (
	"fmt"
	"sort"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// typeChecker verifies a method in one pass against its stack map (JVMS 4.10.1).
type typeChecker struct {
	*machine
	reader stackMapReader
	frames []declaredFrame
}

func (c *typeChecker) check(m *machine) {
	c.machine = m
	instructions := m.markInstructions()
	if m.failed() {
		return
	}
	m.checkHandlerTable()
	m.checkLocalVariableTable()
	c.frames = c.reader.read(m)

	code, hasHandlers := m.Code.Bytecode, m.Code.Handlers.Len() != 0
	upcoming, fallsIn, branches := c.frames, true, 0
	for m.bci = 0; m.bci < len(code) && !m.failed(); {
		if len(upcoming) != 0 && upcoming[0].bci == m.bci {
			if fallsIn {
				c.match(&m.frame, &upcoming[0], "Instruction type does not match stack map")
			}
			m.enter(&upcoming[0].frame)
			upcoming = upcoming[1:]
		} else if !fallsIn {
			m.reject("Expecting a stack map frame", "")
		}
		in := cf.Decode(code, m.bci)
		m.checkOperands(in)
		if m.failed() {
			return
		}
		if hasHandlers {
			c.stepCovered(in)
		} else {
			m.step(in)
		}
		if in.Op.Has(cf.FlagBranches | cf.FlagSwitches | cf.FlagStops) {
			c.checkJumps(in)
			branches++
		}
		fallsIn = !in.Op.Has(cf.FlagStops)
		if m.bci += int(in.Length); fallsIn && !hasHandlers && !m.failed() {
			end := len(code)
			if len(upcoming) != 0 {
				end = min(end, upcoming[0].bci)
			}
			m.stepPlainly(end)
		}
	}
	if fallsIn {
		m.reject("Control flow falls through code end", "")
	}
	m.requireMappable(instructions, min(instructions, 1+branches+len(c.frames)+2*m.Code.Handlers.Len()))
}

// stepCovered is step for a method with exception handlers.
func (c *typeChecker) stepCovered(in cf.Instruction) {
	pending := c.thisPending
	if c.localsChanged || c.marks[c.bci]&markHandlerStart != 0 {
		c.checkHandlers(pending)
		c.localsChanged = false
	}
	c.step(in)
	if in.Op == cf.OpInvokespecial && c.localsChanged {
		// A constructor that throws leaves its object neither usable nor fit to
		// construct again, so handlers must accept the frames before and after it.
		c.checkHandlers(pending)
	}
}

func (c *typeChecker) checkHandlers(thisPending bool) {
	c.spend(c.Code.Handlers.Len())
	for i := 0; i < c.Code.Handlers.Len() && !c.failed(); i++ {
		if h := c.Code.Handlers.At(i); h.Covers(c.bci) {
			c.spend(handlerWork)
			thrown := frame{c.locals, []vtype{c.types.caught(h)}, thisPending}
			c.matchAt(&thrown, h.Target, "Stack map does not match the one at exception handler %d")
		}
	}
}

func (c *typeChecker) checkJumps(in cf.Instruction) {
	if isSubroutineOp(in.Op) {
		c.reject(fmt.Sprintf("Bad instruction: %02x", uint8(in.Op)), "")
		return
	}
	for target := range jumpTargets(c.Code.Bytecode, c.bci, in) {
		if offset := target - c.bci; max(offset, -offset) > cf.MaxCodeLength {
			c.reject(fmt.Sprintf("Illegal target of jump or branch (bci %d + offset %d)", c.bci, offset), "")
		}
		if c.failed() {
			return
		}
		c.matchAt(&c.frame, target, "Inconsistent stackmap frames at branch target %d")
	}
}

// matchAt checks a transfer of control to target. The fault's %d stands for target.
func (c *typeChecker) matchAt(from *frame, target int, fault string) {
	i := sort.Search(len(c.frames), func(i int) bool { return c.frames[i].bci >= target })
	if i == len(c.frames) || c.frames[i].bci != target {
		c.reject(fmt.Sprintf("Expecting a stackmap frame at branch target %d", target), "")
	} else if reason := c.difference(from, &c.frames[i].frame); reason != "" {
		c.report(cf.VerifyError, fmt.Sprintf(fault, target), "", reason)
	}
}

func (c *typeChecker) match(from *frame, to *declaredFrame, fault string) {
	if reason := c.difference(from, &to.frame); reason != "" {
		c.report(cf.VerifyError, fault, "", reason)
	}
}

// difference says why one frame is not assignable to another, or is "" if it is.
func (c *typeChecker) difference(from, to *frame) string {
	if len(from.stack) != len(to.stack) {
		return "Current frame's stack size doesn't match stackmap."
	}
	c.spend(len(to.locals) + len(to.stack))
	for i, want := range to.locals {
		if got := from.local(i); got != want && !c.types.assignable(got, want) {
			return c.slotDifference("locals", i, got, want)
		}
	}
	for i, want := range to.stack {
		if got := from.stack[i]; got != want && !c.types.assignable(got, want) {
			return c.slotDifference("stack", i, got, want)
		}
	}
	if from.thisPending && !to.thisPending {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}

func (c *typeChecker) slotDifference(part string, i int, got, want vtype) string {
	return fmt.Sprintf("Type %s (current frame, %s[%d]) is not assignable to %s (stack map, %[2]s[%[3]d])",
		c.types.spell(got), part, i, c.types.spell(want))
}
