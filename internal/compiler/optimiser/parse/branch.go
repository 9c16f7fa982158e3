package parse

import (
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

// matureCount is how often a branch must have run for a way that it never took to be left out.
const matureCount = 12

// popCondition returns the condition on which a branch jumps.
func (p *Parser) popCondition(op classfile.Opcode) (cond ir.Cond, a, b *ir.Value) {
	conds := [...]ir.Cond{ir.Equal, ir.NotEqual, ir.Less, ir.GreaterEqual, ir.Greater, ir.LessEqual}
	switch {
	case op >= classfile.OpIfnull:
		return conds[op-classfile.OpIfnull], p.pop(), p.Null()
	case op <= classfile.OpIfle:
		return conds[op-classfile.OpIfeq], p.pop(), p.Int(0)
	}
	cond, b = conds[(op-classfile.OpIfeq)%6], p.pop()
	if a = p.pop(); a.Type != ir.Ref {
		return cond, a, b
	}
	if x, y := p.knownClassOfMirror(a), p.knownClassOfMirror(b); x != nil && y != nil {
		return cond, x, y
	}
	if a.Op == ir.OpObject && b.Op == ir.OpObject {
		return cond, p.truth(p.facts.AreSame(int(a.Aux), int(b.Aux))), p.Int(1)
	}
	if a.Op == ir.OpVirtual || b.Op == ir.OpVirtual {
		p.refuse("an unconstructed object is compared")
	}
	return cond, a, b
}

func (p *Parser) truth(holds bool) *ir.Value {
	if holds {
		return p.Int(1)
	}
	return p.Int(0)
}

func (p *Parser) mayPrune(executed uint64) bool {
	return executed >= matureCount && !p.request.Cautious && p.traps(abi.TrapUnreached) == 0
}

func (p *Parser) branch(in classfile.Instruction) {
	cond, a, b := p.Canonical(p.popCondition(in.Op))
	counts := cells[profile.BranchSite](p, p.body, p.bci)
	likely, unlikely := p.node.successor(in.Target()), p.node.successor(p.node.end)
	often, seldom := counts.Taken(), counts.FellThrough
	if often < seldom {
		cond, likely, unlikely, often, seldom = cond.Negate(a.Type), unlikely, likely, seldom, often
	}
	pruned := seldom == 0 && p.Decide(cond, a, b) == fold.Sometimes && p.mayPrune(uint64(often))
	// A loop keeps as a branch its first test, or all if it has not ended yet, so that it can be counted.
	if l := p.node.loop; pruned && (l == nil || l.contains(unlikely) || !a.Type.IsInteger() || p.exitsTaken(l) > 0 && p.node != l.exits[0]) {
		p.guard(cond, a, b, abi.TrapUnreached)
		p.jump(likely)
		return
	}
	const prior = 0.5
	chance := (float32(seldom) + prior) / (float32(often) + float32(seldom) + 2*prior)
	// Frequencies stop growing with a loop's length, so its exits must grow likelier, or all that follows would seem cold.
	if l := p.node.loop; l != nil && !pruned && !l.contains(unlikely) && l.contains(likely) {
		chance = max(chance, min(chance*p.estimateTrips(l)/ir.MostTrips, prior))
	}
	otherwise := p.fork(cond, a, b, 1-max(chance, 1e-6))
	p.jump(likely)
	if p.resume(otherwise); pruned {
		p.deoptimise(abi.TrapUnreached)
	}
	p.jump(unlikely)
}

// keys is a run of a switch's keys that have one target, or -1 for none that has been seen.
type keys struct {
	ir.Range
	target int
	count  float32
}

const unseen = -1

func (p *Parser) switchOn() {
	key, table := p.pop(), classfile.ReadSwitch(p.code.Bytecode, p.bci)
	counts := make([]uint32, table.Len()+1)
	total := uint64(0)
	for i := range counts {
		if count := facts.Cells[uint32](p.facts, p.method, p.cellsAt(p.bci)+abi.Offset(i*profile.CounterSize)); count != nil {
			counts[i] = *count
			total += uint64(*count)
		}
	}
	prune, possible := !key.IsConst() && p.mayPrune(total), p.RangeOf(key)
	var runs []keys
	add := func(low, high int64, target int, count uint32) {
		if count == 0 && prune {
			target = unseen
		}
		run := keys{ir.Range{Low: low, High: high}.Intersect(possible), target, float32(count) + 0.1}
		switch last := len(runs) - 1; {
		case run.Low > run.High:
		case last >= 0 && runs[last].target == target:
			runs[last].High, runs[last].count = run.High, runs[last].count+run.count
		default:
			runs = append(runs, run)
		}
	}
	// The default's count is shared among the gaps, without rounding to zero.
	next, gapCount := int64(math.MinInt32), (counts[table.Len()]+1)/2
	if !table.Dense {
		gapCount = (counts[table.Len()] + uint32(table.Len())) / uint32(table.Len()+1)
	}
	for i := range table.Len() {
		match, target := table.Case(i)
		add(next, int64(match)-1, table.Default, gapCount)
		add(int64(match), int64(match), target, counts[i])
		next = int64(match) + 1
	}
	add(next, math.MaxInt32, table.Default, gapCount)
	if slices.ContainsFunc(runs, func(run keys) bool { return run.target == unseen }) {
		p.checkpoint()
	}
	p.choose(key, runs)
}

func weightOf(runs []keys) (weight float32) {
	for _, run := range runs {
		weight += run.count
	}
	return weight
}

// choose sends the current path to the target of the run that has the key.
func (p *Parser) choose(key *ir.Value, runs []keys) {
	const dominant, fewestInTable, sparsest = 0.55, 14, 12
	total, last := weightOf(runs), len(runs)-1
	hottest := 0
	for i, run := range runs {
		if run.count > runs[hottest].count {
			hottest = i
		}
	}
	switch hot := runs[hottest]; {
	case last == 0 && hot.target == unseen:
		p.deoptimise(abi.TrapUnreached)
	case last == 0:
		p.jump(p.node.successor(hot.target))
	case hot.Low == hot.High && hot.count > dominant*total && hottest > 0 && hottest < last:
		otherwise := p.fork(ir.Equal, key, p.Int(hot.Low), hot.count/total)
		p.choose(key, runs[hottest:hottest+1])
		rest := slices.Delete(slices.Clone(runs), hottest, hottest+1)
		if rest[hottest-1].High = hot.High; rest[hottest-1].target == rest[hottest].target {
			rest[hottest].Low, rest[hottest].count = rest[hottest-1].Low, rest[hottest].count+rest[hottest-1].count
			rest = slices.Delete(rest, hottest-1, hottest)
		}
		if p.resume(otherwise) {
			p.choose(key, rest)
		}
	case len(runs) >= fewestInTable && runs[last].Low-runs[1].Low <= sparsest*int64(len(runs)):
		inside := runs[1:last]
		index := p.With(ir.OpAdd, key, -runs[1].Low)
		otherwise := p.fork(ir.Below, index, p.Int(runs[last].Low-runs[1].Low), weightOf(inside)/total)
		p.jumpThroughTable(index, inside)
		outside := []keys{runs[0], runs[last]}
		if runs[0].target == runs[last].target {
			outside = outside[:1]
		}
		if p.resume(otherwise) {
			p.choose(key, outside)
		}
	default:
		split, below := 1, runs[0].count
		for ; split < last && below+runs[split].count/2 < total/2; split++ {
			below += runs[split].count
		}
		otherwise := p.fork(ir.Less, key, p.Int(runs[split].Low), below/total)
		if p.IsReachable() {
			p.choose(key, runs[:split])
		}
		if p.resume(otherwise) {
			p.choose(key, runs[split:])
		}
	}
}

func (p *Parser) jumpThroughTable(index *ir.Value, runs []keys) {
	var targets []keys
	var table []int32
	for _, run := range runs {
		i := slices.IndexFunc(targets, func(other keys) bool { return other.target == run.target })
		if i < 0 {
			i, targets = len(targets), append(targets, keys{target: run.target})
		}
		targets[i].count += run.count
		table = append(table, slices.Repeat([]int32{int32(i)}, int(run.High-run.Low+1))...)
	}
	if !p.IsReachable() {
		return
	}
	from, progress, total := p.Block, p.progress, weightOf(targets)
	control := p.NewValue(ir.OpSwitch, ir.Void, index)
	control.Aux, p.Tables = int64(len(p.Tables)), append(p.Tables, table)
	p.End(from, control)
	for i, target := range targets {
		p.Enter(p.Successor(from, target.count/total))
		p.progress = progress
		p.frequency *= target.count / total
		p.choose(index, targets[i:i+1])
	}
}
