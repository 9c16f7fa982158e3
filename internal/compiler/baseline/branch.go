package baseline

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

func (c *Compiler) branch(op classfile.Opcode, target int) {
	// The opcodes list the comparisons in the order of the conditions.
	cond, operandCount := asm.Cond(op-classfile.OpIfeq)%6, len(op.Info().Pops)
	if op >= classfile.OpIfnull {
		cond = asm.Cond(op - classfile.OpIfnull)
	}
	c.depth -= operandCount
	c.sendHome(c.depth)
	counters := c.Global(c.cells())
	c.Increment(counters.Plus(profile.BranchExecuted))

	a, b := c.operand(asm.W32, c.depth), asm.Imm(0)
	if operandCount == 2 {
		b = c.operand(asm.W32, c.depth+1)
	}
	if a.IsImm() || a.IsMem() && b.IsMem() {
		a = asm.R(c.register(asm.W32, c.depth))
	}
	c.Branch(cond, asm.W32, a, b, c.labelOf(target))
	c.Increment(counters.Plus(profile.BranchFellThrough))
	if op == classfile.OpIfnull {
		c.noteNotNull(c.depth)
	}
}

func (c *Compiler) switchOn(table classfile.Switch) {
	c.depth--
	c.sendHome(c.depth)
	c.copyTo(asm.W32, c.Regs.Result, c.depth)
	if table.Dense {
		c.jumpThroughTable(table)
		return
	}
	noMatch := c.NewLabel()
	c.search(&table, 0, table.Len(), noMatch)
	c.Bind(noMatch)
	c.takeCase(table.Len(), table.Default)
}

// jumpThroughTable treats the default as one more case, to which it clamps the key.
func (c *Compiler) jumpThroughTable(table classfile.Switch) {
	key, limit := c.Regs.Result, c.Regs.Scratch
	c.targets = c.targets[:0]
	for i := range table.Len() {
		_, target := table.Case(i)
		c.targets = append(c.targets, c.labelOf(target))
	}
	c.targets = append(c.targets, c.labelOf(table.Default))
	if low, _ := table.Case(0); low != 0 {
		c.Binary(asm.Sub, asm.W32, key, key, asm.Imm(low))
	}
	c.Const(limit, uint64(table.Len()))
	c.Binary(asm.MinUnsigned, asm.W32, key, key, asm.R(limit))
	c.Increment(asm.Indexed(c.Regs.Base, key, profile.CounterSize, int32(c.cells())))
	c.JumpTable(key, limit, c.targets)
}

// search finds the key in Result among the cases from low up to high. Without a match it
// falls through, or jumps to noMatch.
func (c *Compiler) search(table *classfile.Switch, low, high int, noMatch asm.Label) {
	const linear = 4
	key := asm.R(c.Regs.Result)
	if high-low > linear {
		middle, upper := (low+high)/2, c.NewLabel()
		pivot, _ := table.Case(middle)
		c.Branch(asm.GreaterEqual, asm.W32, key, asm.Imm(pivot), upper)
		c.search(table, low, middle, noMatch)
		c.Jump(noMatch)
		c.Bind(upper)
		c.search(table, middle, high, noMatch)
		return
	}
	for i := low; i < high; i++ {
		match, target := table.Case(i)
		next := c.NewNearLabel()
		c.Branch(asm.NotEqual, asm.W32, key, asm.Imm(match), next)
		c.takeCase(i, target)
		c.Bind(next)
	}
}

func (c *Compiler) takeCase(number, target int) {
	c.Increment(c.Global(c.cells()).Plus(int32(number) * profile.CounterSize))
	c.Jump(c.labelOf(target))
}
