package baseline

import (
	"math/bits"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

type marks uint8

const (
	blockStart marks = 1 << iota // control can arrive other than from the instruction before
	loopHeader
	compiled
	hasHandlerEntry
)

// position is what is known about one bci.
type position struct {
	cells     abi.Offset // of the instruction, within the profile
	label     asm.Label  // of a block, once a way into it has been compiled
	depth     uint16     // of the operand stack at that label
	cellsKind profile.Kind
}

// survey is what a quick scan tells about a method, and how far compiling it has come.
type survey struct {
	positions   []position
	marks       []marks  // by bci too; apart, since every instruction reads its own
	pending     []uint64 // a bit for each block that is jumped to but not yet compiled
	profileSize abi.Offset
	makesCalls  bool
	// neverNull has the bit of local 0 if that is the receiver throughout.
	neverNull uint64
}

// emptied returns an empty buffer with room for n.
func emptied[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, 0, 2*n)
	}
	return buffer[:0]
}

func zeroed[T any](buffer []T, n int) []T {
	buffer = emptied(buffer, n)[:n]
	clear(buffer)
	return buffer
}

func (c *Compiler) scan() {
	const notable = classfile.FlagBranches | classfile.FlagInvokes
	bytecode := c.body.Bytecode
	c.survey = survey{
		positions: zeroed(c.positions, len(bytecode)), marks: zeroed(c.marks, len(bytecode)),
		pending: zeroed(c.pending, len(bytecode)/64+1),
	}
	if !c.method.IsStatic() {
		c.neverNull = 1
	}
	for bci := 0; bci < len(bytecode); {
		op := classfile.Opcode(bytecode[bci])
		length := op.Length()
		if length == 0 || op.Has(notable) || profile.TestsType(op) || op == classfile.OpAstore0 || op == classfile.OpAstore {
			in := classfile.Decode(bytecode, bci)
			c.scanInstruction(bci, in)
			length = int(in.Length)
		}
		bci += length
	}
	for i := range c.body.Handlers.Len() {
		c.marks[c.body.Handlers.At(i).Target] |= blockStart
	}
}

func (c *Compiler) scanInstruction(bci int, in classfile.Instruction) {
	flags := in.Op.Info().Flags
	if flags&classfile.FlagStores != 0 {
		if in.Local() == 0 {
			c.neverNull = 0
		}
		return
	}
	kind, size := profile.CellsOf(&c.pool, c.body.Bytecode, bci, in)
	c.positions[bci].cellsKind, c.positions[bci].cells = kind, c.profileSize
	c.profileSize += size
	switch {
	case flags&classfile.FlagInvokes != 0:
		c.makesCalls = true
	case flags&classfile.FlagBranches != 0:
		c.markTarget(bci, in.Target())
	case flags&classfile.FlagSwitches != 0:
		table := classfile.ReadSwitch(c.body.Bytecode, bci)
		c.markTarget(bci, table.Default)
		for i := range table.Len() {
			_, target := table.Case(i)
			c.markTarget(bci, target)
		}
	}
}

func (c *Compiler) markTarget(from, to int) {
	c.marks[to] |= blockStart
	if to <= from {
		c.marks[to] |= loopHeader
	}
}

// cells returns the Offset of the current instruction's profile cells.
func (c *Compiler) cells() abi.Offset { return c.profile + c.positions[c.bci].cells }

// labelOf returns the label of a block that the current stack, all at home, flows into.
func (c *Compiler) labelOf(bci int) asm.Label {
	p := &c.positions[bci]
	if p.label == 0 {
		p.label, p.depth = c.NewLabel(), uint16(c.depth)
		c.pending[bci/64] |= 1 << (bci % 64)
	}
	return p.label
}

// compileFrom compiles what is reachable from bci with the current stack. Blocks come in
// bytecode order, except that one waits until a jump to it has shown the depth of its stack.
func (c *Compiler) compileFrom(bci int) {
	for {
		c.compileRun(bci)
		word := slices.IndexFunc(c.pending, func(word uint64) bool { return word != 0 })
		if word < 0 {
			return
		}
		bci = 64*word + bits.TrailingZeros64(c.pending[word])
		c.resetStack(int(c.positions[bci].depth))
	}
}

// compileRun compiles instructions until control cannot fall through.
func (c *Compiler) compileRun(bci int) {
	for {
		c.bci = bci
		if c.marks[bci]&blockStart != 0 && !c.startBlock(c.marks[bci]) {
			return
		}
		c.marks[bci] |= compiled
		if c.variant != Ordinary {
			c.startResumable()
		}
		in := classfile.Decode(c.body.Bytecode, bci)
		stops := in.Op.Has(classfile.FlagStops)
		bci += int(in.Length)
		if c.instruction(in); stops {
			return
		}
	}
}

// startBlock falls into a block, and reports whether that has yet to be compiled.
func (c *Compiler) startBlock(m marks) bool {
	c.sendHome(c.depth)
	label := c.labelOf(c.bci)
	if m&compiled != 0 {
		c.Jump(label)
		return false
	}
	c.pending[c.bci/64] &^= 1 << (c.bci % 64)
	c.resetStack(c.depth)
	c.Bind(label)
	if m&loopHeader != 0 {
		poll := c.slowCall(c.service(abi.ServicePoll), code.SiteBackEdge)
		c.tick(abi.LoopTick, poll)
		c.BurnFuel(1, poll)
		c.rejoin()
	}
	return true
}

// startResumable comes after a loop header's poll, so that a frame that has just been
// deoptimised makes progress before it can be replaced again.
func (c *Compiler) startResumable() {
	c.sendHome(c.depth)
	c.resetStack(c.depth)
	c.addEntry(code.EntryBefore)
	if c.variant == Step {
		c.callStub(c.service(abi.ServiceStep), 0)
	}
}

func (c *Compiler) addEntry(kind code.EntryKind) {
	c.entries = append(c.entries, code.EntryPoint{PC: uint32(c.Position()), BCI: uint16(c.bci), Kind: kind})
}

// compileHandlers compiles the handlers that cover reachable code, which they may extend.
// The others need not make sense in an old class file.
func (c *Compiler) compileHandlers() {
	isCompiled := func(m marks) bool { return m&compiled != 0 }
	for progress := true; progress; {
		progress = false
		for i := range c.body.Handlers.Len() {
			handler := c.body.Handlers.At(i)
			target := &c.marks[handler.Target]
			if *target&hasHandlerEntry != 0 || !slices.ContainsFunc(c.marks[handler.Start:handler.End], isCompiled) {
				continue
			}
			*target |= hasHandlerEntry
			c.bci, progress = handler.Target, true
			c.addEntry(code.EntryHandler)
			c.Store(asm.W64, c.home(0), asm.R(c.Regs.Result))
			c.resetStack(1)
			c.compileFrom(handler.Target)
		}
	}
}
