package verify

import (
	"fmt"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// flow infers the frame at the start of every reachable block (JVMS 4.10.2).
type flow struct {
	*machine
	*graph
	// nodes holds the blocks in order, then the copies of them in subroutines.
	nodes    []node
	calls    *subroutines // nil if there are none
	covering []cf.Handler // of the block being run
	slots    []vtype      // unused room for frames
}

// node is a block in one call context.
type node struct {
	entry            frame
	block, context   int32
	reached, changed bool
	hasHeight        bool
	height           int32 // of the operand stack
	returnsTo        int32 // the node after a final ret
}

// verifyByInference verifies a method that has no stack map.
func (m *machine) verifyByInference() {
	instructions := m.markInstructions()
	for m.bci = 0; m.bci < len(m.marks) && !m.failed(); {
		in := cf.Decode(m.Code.Bytecode, m.bci)
		m.checkOperands(in)
		m.checkTargetsAndLocal(in)
		m.bci += int(in.Length)
	}
	m.bci = 0
	m.checkHandlerTable()
	if m.failed() {
		return
	}
	f := infer(m, newGraph(m.Code))
	if f.calls != nil && !m.failed() {
		body := f.inline()
		if body == nil {
			m.reject("", subroutinesTooLarge)
		}
		instructions = cf.MaxCodeLength
	}
	m.requireMappable(instructions, len(f.nodes))
}

func (m *machine) checkTargetsAndLocal(in cf.Instruction) {
	fault := "Illegal target of jump or branch"
	if in.Op.Has(cf.FlagSwitches) {
		fault = "Illegal default target in switch"
	}
	for target := range jumpTargets(m.Code.Bytecode, m.bci, in) {
		if !m.isInstruction(target) {
			m.reject("", fault)
		}
		fault = "Illegal branch in tableswitch"
	}
	usesLocal := in.Op.Has(cf.FlagLoads|cf.FlagStores) || in.Op == cf.OpRet
	if usesLocal && in.Local()+max(1, in.Op.Kind().Slots()) > m.Code.MaxLocals {
		m.reject("", "Illegal local variable number")
	}
}

// infer runs m, which has just started a method, until no frame changes.
func infer(m *machine, g *graph) *flow {
	f := &flow{machine: m, graph: g, nodes: make([]node, len(g.blocks))}
	for i := range f.nodes {
		f.nodes[i].block = int32(i)
	}
	if g.hasSubroutines {
		f.calls = findSubroutines(m, g)
	}
	f.merge(0, &m.frame)
	if m.types == nil && !g.jumps && g.code.Handlers.Len() == 0 {
		return f // most methods: only the first block is reachable, and only from the start
	}
	for again := true; again && !f.stopped(); {
		again = false
		for i := 0; i < len(f.nodes) && !f.stopped(); i++ {
			if f.nodes[i].changed {
				f.nodes[i].changed, again = false, true
				f.run(i)
			}
		}
		m.spend(len(f.nodes))
	}
	return f
}

func (f *flow) stopped() bool { return f.failed() || f.calls != nil && f.calls.tooLarge() }

// run interprets a node, and merges the outcome into those that follow it.
func (f *flow) run(i int) {
	b, context := f.blocks[f.nodes[i].block], f.nodes[i].context
	f.bci = int(b.start)
	f.enter(&f.nodes[i].entry)
	f.covering = f.covering[:0]
	for h := range f.handlers(b) {
		f.covering = append(f.covering, h)
	}
	f.spend(f.Code.Handlers.Len() + int(b.end-b.start))
	var in cf.Instruction
	for bci := int(b.start); bci < int(b.end); bci += int(in.Length) {
		f.bci, in = bci, cf.Decode(f.Code.Bytecode, bci)
		pending := f.thisPending
		f.mergeIntoHandlers(context, pending)
		f.step(in)
		if in.Op == cf.OpInvokespecial {
			// See typeChecker.stepCovered.
			f.mergeIntoHandlers(context, pending)
		}
		if f.failed() {
			return
		}
	}
	switch {
	case isCall(in.Op):
		f.call(context, in.Target())
	case in.Op == cf.OpRet:
		f.ret(i, in.Local())
	default:
		if !in.Op.Has(cf.FlagStops) {
			f.continueAt(int(b.end), context)
		}
		for target := range jumpTargets(f.Code.Bytecode, f.bci, in) {
			f.continueAt(target, context)
		}
	}
}

func (f *flow) mergeIntoHandlers(context int32, thisPending bool) {
	if !f.localsChanged {
		return
	}
	f.localsChanged = false
	for _, h := range f.covering {
		f.spend(handlerWork)
		if f.Code.MaxStack == 0 {
			f.reject("", "Stack size too large")
		}
		f.merge(f.nodeAt(h.Target, context), &frame{f.locals, []vtype{f.types.caught(h)}, thisPending})
	}
}

// continueAt passes the current frame to the block at bci, and returns its node.
func (f *flow) continueAt(bci int, context int32) int {
	if bci == len(f.Code.Bytecode) {
		f.reject("", "Falling off the end of the code")
		return 0
	}
	i := f.nodeAt(bci, context)
	f.merge(i, &f.frame)
	return i
}

// nodeAt returns the node that a jump from the given context to bci reaches.
func (f *flow) nodeAt(bci int, context int32) int {
	if context == methodBody {
		return int(f.blockAt[bci])
	}
	return f.copyOf(int32(f.blockAt[bci]), context)
}

// merge widens a node's entry frame to cover another.
func (f *flow) merge(i int, from *frame) {
	f.spend(1 + len(from.locals) + len(from.stack))
	if f.failed() {
		return
	}
	n := &f.nodes[i]
	to := &n.entry
	// All the copies of a block have one height, which the original's node keeps.
	first := &f.nodes[n.block]
	if !first.hasHeight {
		first.height, first.hasHeight = int32(len(from.stack)), true
	}
	if len(from.stack) != int(first.height) {
		f.reject("", fmt.Sprintf("Inconsistent stack height %d != %d", len(from.stack), first.height))
		return
	}
	if !n.reached {
		*to = frame{f.save(from.locals), f.save(from.stack), from.thisPending}
		n.reached, n.changed = true, true
		return
	}
	if len(from.locals) < len(to.locals) {
		to.locals, n.changed = to.locals[:len(from.locals)], true
	}
	if from.thisPending && !to.thisPending {
		to.thisPending, n.changed = true, true
	}
	for slot, old := range to.stack {
		if joined := f.types.join(old, from.stack[slot]); joined != old {
			to.stack[slot], n.changed = joined, true
			if joined == top {
				f.reject("", "Mismatched stack types")
			}
		}
	}
	for slot, old := range to.locals {
		if added := from.locals[slot]; added != old {
			if joined := f.types.join(old, added); joined != old {
				to.locals[slot], n.changed = joined, true
			}
		}
	}
	for last := len(to.locals) - 1; last >= 0 && to.locals[last] == top; last-- {
		to.locals = to.locals[:last]
	}
}

// save returns a lasting copy of some slots.
func (f *flow) save(slots []vtype) []vtype {
	n := len(slots)
	f.keep(n)
	if n > len(f.slots) {
		f.slots = make([]vtype, max(n, min(len(f.blocks)*(n+2), 4096)))
	}
	saved := f.slots[:n:n]
	f.slots = f.slots[n:]
	copy(saved, slots)
	return saved
}
