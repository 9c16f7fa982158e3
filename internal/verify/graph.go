package verify

import (
	"iter"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// graph divides code that meets the static constraints into basic blocks. A
// handler covers all of a block or none of it.
type graph struct {
	code           cf.Code
	blocks         []block
	blockAt        []uint16 // by the bci of a block's start
	jumps          bool     // some instruction has a target
	hasSubroutines bool
}

type block struct {
	start, last, end int32 // last is the bci of the final instruction
}

func isCall(op cf.Opcode) bool         { return op == cf.OpJsr || op == cf.OpJsrW }
func isSubroutineOp(op cf.Opcode) bool { return isCall(op) || op == cf.OpRet }

// jumpTargets yields the targets that are written in an instruction, a switch's default first.
func jumpTargets(code []byte, bci int, in cf.Instruction) iter.Seq[int] {
	return func(yield func(int) bool) {
		switch {
		case in.Op.Has(cf.FlagBranches):
			yield(in.Target())
		case in.Op.Has(cf.FlagSwitches):
			s := cf.ReadSwitch(code, bci)
			for i, target := 0, s.Default; yield(target) && i < s.Len(); i++ {
				_, target = s.Case(i)
			}
		}
	}
}

func newGraph(code cf.Code) *graph {
	bytecode := code.Bytecode
	g := &graph{code: code, blockAt: make([]uint16, len(bytecode)+1)}
	// At first blockAt only marks the starts.
	const starts = 1
	count := 1
	split := func(bci int) {
		count += starts - int(g.blockAt[bci])
		g.blockAt[bci] = starts
	}
	for i := range code.Handlers.Len() {
		h := code.Handlers.At(i)
		split(h.Start)
		split(h.End)
		split(h.Target)
	}
	for bci := 0; bci < len(bytecode); {
		in := cf.Decode(bytecode, bci)
		if in.Op.Has(cf.FlagBranches | cf.FlagStops) {
			for target := range jumpTargets(bytecode, bci, in) {
				split(target)
				g.jumps = true
			}
			split(bci + int(in.Length))
			g.hasSubroutines = g.hasSubroutines || isSubroutineOp(in.Op)
		}
		bci += int(in.Length)
	}
	g.blocks = make([]block, 0, count)
	for bci := 0; bci < len(bytecode); {
		if bci == 0 || g.blockAt[bci] == starts {
			g.blockAt[bci] = uint16(len(g.blocks))
			g.blocks = append(g.blocks, block{start: int32(bci)})
		}
		b := &g.blocks[len(g.blocks)-1]
		b.last = int32(bci)
		bci += instructionLength(bytecode, bci)
		b.end = int32(bci)
	}
	return g
}

func instructionLength(code []byte, bci int) int {
	if length := cf.Opcode(code[bci]).Info().Length; length != 0 {
		return int(length)
	}
	return cf.LengthAt(code, bci)
}

// successors yields the blocks that may follow b when nothing is thrown. Both
// the subroutine and the next instruction follow a jsr, and nothing follows a ret.
func (g *graph) successors(b block) iter.Seq[int] {
	return func(yield func(int) bool) {
		in := cf.Decode(g.code.Bytecode, int(b.last))
		for target := range jumpTargets(g.code.Bytecode, int(b.last), in) {
			if !yield(int(g.blockAt[target])) {
				return
			}
		}
		if (!in.Op.Has(cf.FlagStops) || isCall(in.Op)) && int(b.end) < len(g.code.Bytecode) {
			yield(int(g.blockAt[b.end]))
		}
	}
}

// handlers yields the handlers that cover b.
func (g *graph) handlers(b block) iter.Seq[cf.Handler] {
	return func(yield func(cf.Handler) bool) {
		for i := range g.code.Handlers.Len() {
			if h := g.code.Handlers.At(i); h.Covers(int(b.start)) && !yield(h) {
				return
			}
		}
	}
}
