package parse

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

// edge is a path that waits, with its frame, at the start of a block of bytecode.
type edge struct {
	path
	frame frame
}

// queue is what waits at a block of bytecode.
type queue struct {
	edges []edge
	// Once a loop's header has been parsed, the edges are back edges.
	header *ir.Block
	frame  frame // at the top of the loop
}

// enqueue ends the current path at the start of a block.
func (p *Parser) enqueue(to *node) {
	if p.IsReachable() {
		q := &p.scope.queues[to.index]
		q.edges = p.edges.Append(q.edges, edge{p.suspend(nil), p.cloneFrame()})
		p.abandon()
	}
}

// jump is enqueue, but goes past a test whose outcome would be lost where paths meet.
func (p *Parser) jump(to *node) {
	if p.IsReachable() && (len(to.preds) < 2 || to.heads != nil || !p.thread(to, to.start, nil)) {
		p.enqueue(to)
	}
}

// thread looks a few simple instructions ahead of a bci, with a value pushed. If it finds a return, or
// a branch whose way is known, it takes the current path there and reports true.
func (p *Parser) thread(n *node, bci int, pushed *ir.Value) bool {
	const reach = 8
	saved, savedNode, savedBCI := p.frame, p.node, p.bci
	defer func() { p.frame, p.node, p.bci = saved, savedNode, savedBCI }()
	p.frame = p.cloneFrame()
	p.push(pushed)
	for range reach {
		if bci == n.end {
			if n = n.successor(bci); n.heads != nil {
				return false
			}
		}
		in := classfile.Decode(p.code.Bytecode, bci)
		p.node, p.bci = n, bci
		switch op := in.Op; {
		case op <= classfile.OpSipush, op.Has(classfile.FlagShuffles), op.Has(classfile.FlagLoads|classfile.FlagStores) && op != classfile.OpIinc:
			p.instruction(in)
			bci += int(in.Length)
		case op == classfile.OpGoto && in.Target() > bci:
			if n, bci = n.successor(in.Target()), in.Target(); n.heads != nil {
				return false
			}
		case op.Has(classfile.FlagReturns) && len(p.locks) == 0:
			p.instruction(in)
			return true
		case op.Has(classfile.FlagSwitches) && p.values[p.top-1].IsConst():
			p.instruction(in)
			return true
		case isConditional(op):
			target := in.Target()
			switch p.Decide(p.Canonical(p.popCondition(op))) {
			case fold.Sometimes:
				return false
			case fold.Never:
				target = n.end
			}
			p.jump(n.successor(target))
			return true
		default:
			return false
		}
	}
	return false
}

// proceed finishes the current instruction, which has left several paths with a result each.
func (p *Parser) proceed(t ir.Type, paths ...path) {
	paths = slices.DeleteFunc(paths, func(other path) bool { return other.block == nil })
	if len(paths) > 1 {
		next := p.bci + classfile.LengthAt(p.code.Bytecode, p.bci)
		for i := range paths {
			if p.resume(paths[i]); p.thread(p.node, next, paths[i].value) {
				paths[i].block = nil
			}
		}
	}
	p.push(p.join(t, paths...))
}

// merge starts on a block of bytecode, and reports whether anything leads to it.
func (p *Parser) merge(n *node) bool {
	q := &p.scope.queues[n.index]
	if len(q.edges) == 0 {
		return false
	}
	p.node, p.bci = n, n.start
	p.mergeEdges(q.edges)
	if q.edges = nil; n.heads != nil {
		p.openLoop(n.heads, q)
	}
	return true
}

func (p *Parser) isLive(slot int) bool { return slot >= p.locals || p.live.IsLive(p.bci, slot) }

func (p *Parser) mergeEdges(edges []edge) {
	if p.frame = edges[0].frame; len(edges) == 1 {
		p.resume(edges[0].path)
		return
	}
	block := p.NewBlock()
	for slot, v := range p.values[:p.top] {
		same, usable := true, v != nil && p.isLive(slot)
		for _, e := range edges[1:] {
			other := e.frame.values[slot]
			same, usable = same && other == v, usable && other != nil && other.Type == v.Type
		}
		if !usable {
			p.values[slot] = nil
		} else if !same {
			phi := p.NewPhi(block, v.Type)
			for _, e := range edges {
				p.addIncoming(phi, e.frame.values[slot])
			}
			p.values[slot] = phi
		}
	}
	for i, e := range edges {
		p.requireLocks(e.frame.locks)
		p.arrive(block, e.path, i == 0)
	}
	p.Enter(block)
}

func (p *Parser) addIncoming(phi, v *ir.Value) {
	if v.Op == ir.OpVirtual {
		p.refuse("unconstructed objects merge")
	}
	p.AddArg(phi, v)
}

func (p *Parser) requireLocks(locks []*ir.Value) {
	if !slices.Equal(locks, p.locks) {
		p.refuse("locks differ between paths")
	}
}

func (p *Parser) openLoop(l *loop, q *queue) {
	entry := p.NewValue(ir.OpLoopEntry, ir.Void)
	entry.State, entry.Origin = p.stateAt(p.bci, p.top, abi.ResumeBefore), p.origin(abi.TrapLoop)
	entry.Aux = int64(p.traps(abi.TrapLoop))
	p.Add(entry)
	q.header = p.NewBlock()
	p.Goto(p.Block, q.header)
	for slot, v := range p.values[:p.top] {
		switch {
		case v == nil || !p.isLive(slot):
			p.values[slot] = nil
		case v.Op != ir.OpVirtual && (slot >= p.locals || l.assigned[slot]):
			p.values[slot] = p.NewPhi(q.header, v.Type, v)
		}
	}
	q.frame = p.cloneFrame()
	p.EnterLoop(q.header, ir.AllAliases)
	p.checkpointed = nil
	p.frequency *= min(p.estimateTrips(l), ir.MostTrips)
}

func (p *Parser) closeLoop(l *loop) {
	q := &p.scope.queues[l.header.index]
	if len(q.edges) == 0 {
		return
	}
	p.bci = l.header.start
	p.mergeEdges(q.edges)
	p.requireLocks(q.frame.locks)
	poll := p.NewValue(ir.OpPoll, ir.Void)
	poll.State, poll.Aux = p.stateAt(p.bci, p.top, abi.ResumeBefore), 1
	p.Add(poll)
	for slot, v := range q.frame.values[:p.top] {
		switch next := p.values[slot]; {
		case v == nil:
		case v.Op == ir.OpPhi && v.Block == q.header && next == nil: // the second half of a wide value, in fact
			p.AddArg(v, v)
		case v.Op == ir.OpPhi && v.Block == q.header:
			if next.Type != v.Type {
				next = v
			}
			p.addIncoming(v, next)
		case v.Op == ir.OpVirtual && next != v:
			p.refuse("an unconstructed object goes round a loop")
		}
	}
	p.Goto(p.Block, q.header)
	p.abandon()
}

// exitsTaken returns how often the profile saw a loop left by a branch.
func (p *Parser) exitsTaken(l *loop) (taken float32) {
	for _, n := range l.exits {
		counts := cells[profile.BranchSite](p, p.body, n.last)
		if l.contains(n.successor(n.end)) {
			taken += float32(counts.Taken())
		} else {
			taken += float32(counts.FellThrough)
		}
	}
	return taken
}

// estimateTrips compares a loop's first exit test with its exits.
func (p *Parser) estimateTrips(l *loop) float32 {
	const usual = 8
	if len(l.exits) == 0 {
		return usual
	}
	tests := float32(cells[profile.BranchSite](p, p.body, l.exits[0].last).Executed)
	return max(1, tests/max(1, p.exitsTaken(l)))
}
