package parse

import (
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
)

// graph is the control flow of bytecode.
type graph struct {
	nodes []*node // in reverse postorder
	loops []*loop // inner loops before outer ones
}

// node is a basic block of bytecode, all of which has the same handlers.
type node struct {
	start, last, end int // last is the bci of its last instruction
	index            int
	succs, preds     []*node // handlers included
	heads, loop      *loop   // the loop that starts here, and the innermost that contains it
	visited          bool
}

type loop struct {
	header   *node
	outer    *loop
	assigned []bool // by local
	exits    []*node
}

// successor returns the successor that starts at a bci.
func (n *node) successor(bci int) *node {
	for _, succ := range n.succs {
		if succ.start == bci {
			return succ
		}
	}
	panic("parse: a jump has no edge")
}

func (l *loop) contains(n *node) bool {
	for inner := n.loop; inner != nil; inner = inner.outer {
		if inner == l {
			return true
		}
	}
	return false
}

// newGraph returns the graph of code that starts at an OSR entry, or at the top. It returns nil
// if its loops are too tangled, or if the entry is not the header of a loop.
func newGraph(code *classfile.Code, osr int) *graph {
	g := order(code, splitBlocks(code))
	if g == nil || osr == NoOSR {
		return g
	}
	i := slices.IndexFunc(g.nodes, func(n *node) bool { return n.start == osr && n.loop != nil })
	if i < 0 {
		return nil
	}
	return order(code, peel(g.nodes[i]))
}

// eachTarget visits the places other than the next instruction that an instruction may go to.
func eachTarget(bytecode []byte, bci int, in classfile.Instruction, visit func(int)) {
	if in.Op.Has(classfile.FlagBranches) {
		visit(in.Target())
	} else if in.Op.Has(classfile.FlagSwitches) {
		table := classfile.ReadSwitch(bytecode, bci)
		visit(table.Default)
		for i := range table.Len() {
			_, target := table.Case(i)
			visit(target)
		}
	}
}

// splitBlocks returns the first block.
func splitBlocks(code *classfile.Code) *node {
	bytecode := code.Bytecode
	starts := make([]*node, len(bytecode)+1)
	mark := func(bci int) {
		if starts[bci] == nil {
			starts[bci] = &node{start: bci}
		}
	}
	mark(0)
	for i := range code.Handlers.Len() {
		h := code.Handlers.At(i)
		mark(h.Start)
		mark(h.End)
		mark(h.Target)
	}
	for bci := 0; bci < len(bytecode); {
		in := classfile.Decode(bytecode, bci)
		eachTarget(bytecode, bci, in, mark)
		if bci += int(in.Length); in.Op.Has(classfile.FlagBranches | classfile.FlagStops) {
			mark(bci)
		}
	}
	var n *node
	link := func(bci int) {
		if !slices.Contains(n.succs, starts[bci]) {
			n.succs = append(n.succs, starts[bci])
		}
	}
	for bci := 0; bci < len(bytecode); {
		if starts[bci] != nil {
			n = starts[bci]
		}
		in := classfile.Decode(bytecode, bci)
		n.last, n.end = bci, bci+int(in.Length)
		if bci = n.end; starts[bci] == nil {
			continue
		}
		for i := range code.Handlers.Len() {
			if h := code.Handlers.At(i); h.Covers(n.start) {
				link(h.Target)
			}
		}
		eachTarget(bytecode, n.last, in, link)
		if !in.Op.Has(classfile.FlagStops) && bci < len(bytecode) {
			link(bci)
		}
	}
	return starts[0]
}

// peel copies what is left of the current iteration of each loop around an OSR entry, so that
// every loop in the copy is entered by its header.
func peel(entry *node) *node {
	var around []*loop
	for l := entry.loop; l != nil; l = l.outer {
		around = slices.Insert(around, 0, l)
	}
	// open counts the loops around the entry that a copy is in, but did not enter by their headers.
	type key struct{ index, open int }
	copies := map[key]*node{}
	var duplicate func(n *node, open int) *node
	duplicate = func(n *node, open int) *node {
		for open > 0 && (!around[open-1].contains(n) || around[open-1].header == n) {
			open--
		}
		c := copies[key{n.index, open}]
		if c == nil {
			c = &node{start: n.start, last: n.last, end: n.end}
			copies[key{n.index, open}] = c
			for _, succ := range n.succs {
				c.succs = append(c.succs, duplicate(succ, open))
			}
		}
		return c
	}
	return duplicate(entry, len(around))
}
