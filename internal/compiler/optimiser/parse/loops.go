package parse

import (
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
)

// order sorts the blocks and finds the loops, each of which it leaves with one way in.
func order(code *classfile.Code, entry *node) *graph {
	const mostGrowth, mostRounds = 4, 32
	g := sortNodes(entry)
	for round, most := 0, mostGrowth*len(g.nodes); round < mostRounds && len(g.nodes) <= most; round++ {
		tangled := g.findLoops(code)
		if tangled == nil {
			for _, n := range g.nodes {
				noteInLoops(code, n)
			}
			return g
		}
		g.copySideEntries(tangled)
		for _, n := range g.nodes {
			*n = node{start: n.start, last: n.last, end: n.end, succs: n.succs}
		}
		g = sortNodes(entry)
	}
	return nil
}

func sortNodes(entry *node) *graph {
	g := new(graph)
	var visit func(n *node)
	visit = func(n *node) {
		n.visited = true
		for _, succ := range n.succs {
			if succ.preds = append(succ.preds, n); !succ.visited {
				visit(succ)
			}
		}
		g.nodes = append(g.nodes, n)
	}
	visit(entry)
	slices.Reverse(g.nodes)
	for i, n := range g.nodes {
		n.index = i
	}
	return g
}

// findLoops stops at the first loop that can be entered past its header, and returns that header.
func (g *graph) findLoops(code *classfile.Code) (tangled *node) {
	for _, n := range slices.Backward(g.nodes) {
		for _, pred := range n.preds {
			if pred.index < n.index {
				continue
			}
			if n.heads == nil {
				n.heads = &loop{header: n, assigned: make([]bool, code.MaxLocals)}
				n.loop, g.loops = n.heads, append(g.loops, n.heads)
			}
			if !n.heads.claim(pred) {
				return n
			}
		}
	}
	return nil
}

// copySideEntries gives the jumps into the middle of a loop, such as resume a Kotlin coroutine, their own
// copy of the way from there to its header.
func (g *graph) copySideEntries(header *node) {
	flood := func(marks []bool, from *node, next func(*node) []*node) {
		for work := []*node{from}; len(work) > 0; {
			n := work[len(work)-1]
			if work = work[:len(work)-1]; n.index > header.index && !marks[n.index] {
				marks[n.index], work = true, append(work, next(n)...)
			}
		}
	}
	after, before := make([]bool, len(g.nodes)), make([]bool, len(g.nodes))
	for _, n := range header.succs {
		flood(after, n, func(n *node) []*node { return n.succs })
	}
	for _, n := range header.preds {
		flood(before, n, func(n *node) []*node { return n.preds })
	}
	isInside := func(n *node) bool { return after[n.index] && before[n.index] }
	copies := make([]*node, len(g.nodes))
	var redirect func(from *node)
	redirect = func(from *node) {
		for i, n := range from.succs {
			if !isInside(n) {
				continue
			}
			if copies[n.index] == nil {
				copies[n.index] = &node{start: n.start, last: n.last, end: n.end, succs: slices.Clone(n.succs)}
				redirect(copies[n.index])
			}
			from.succs[i] = copies[n.index]
		}
	}
	for _, n := range g.nodes {
		if n != header && !isInside(n) {
			redirect(n)
		}
	}
}

// claim adds the blocks from the header to n, and reports whether there is no other way to n.
func (l *loop) claim(n *node) bool {
	if n.index < l.header.index {
		return false
	}
	if n.loop == nil {
		n.loop = l
	} else {
		inner := n.loop
		for inner.outer != nil {
			inner = inner.outer
		}
		if inner == l {
			return true
		}
		inner.outer, n = l, inner.header
	}
	for _, pred := range n.preds {
		if !l.claim(pred) {
			return false
		}
	}
	return true
}

// noteInLoops tells the loops around a block what it assigns, and whether it may branch out of them.
func noteInLoops(code *classfile.Code, n *node) {
	for bci := n.start; n.loop != nil && bci < n.end; {
		in := classfile.Decode(code.Bytecode, bci)
		for l := n.loop; l != nil; l = l.outer {
			if in.Op.Has(classfile.FlagStores) {
				l.assigned[in.Local()] = true
			}
			if isConditional(in.Op) && l.contains(n.successor(in.Target())) != l.contains(n.successor(n.end)) {
				l.exits = append(l.exits, n)
			}
		}
		bci += int(in.Length)
	}
}

func isConditional(op classfile.Opcode) bool {
	return op.Has(classfile.FlagBranches) && !op.Has(classfile.FlagStops)
}
