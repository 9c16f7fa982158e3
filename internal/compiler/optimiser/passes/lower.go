package passes

import (
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// lower fits accesses to the machine's address modes, and drops the work that a new object does not need.
func (p *Pipeline) lower() {
	p.marks = ir.Zeroed(p.marks, int(p.f.ValueCount))
	for _, b := range p.f.Blocks {
		b.Remove(func(v *ir.Value) bool { return v.Op == ir.OpLoopEntry })
		for _, v := range b.Values {
			if v.Op == ir.OpGuard {
				p.marks[v.Args[0].ID] = tested
			}
		}
	}
	for _, b := range p.f.Blocks {
		var last *ir.Value
		for _, v := range b.Values {
			if v.Op.IsAccess() && v.Index() != nil {
				p.foldDisplacement(v, last)
				if !v.Is(ir.Unchecked) && v.Aux == abi.ArrayData {
					last = v.Index()
				}
			}
		}
	}
	for _, loop := range p.f.Loops {
		p.decodeArrays(loop)
	}
	p.trimInitialisation()
	p.dropEntryPoll()
	p.f.RemoveDeadValues()
	p.fuse()
	p.f.RemoveDeadValues()
	p.finished("lower")
}

// foldDisplacement is given an earlier index, if there is one, which cannot be negative.
func (p *Pipeline) foldDisplacement(access, earlier *ir.Value) {
	sum := access.Index()
	index, n := sum.Offset()
	displacement := access.Aux + n<<access.Shift
	// An int is kept zero-extended. The sum is not negative, or it would not be used.
	if n != 0 && p.marks[sum.ID] == 0 && max(n, -n) < 1<<24 && max(displacement, -displacement) < math.MaxInt32/2 &&
		(index.Type == ir.Long || n < 0 || index.Range.Low >= 0 || index == earlier) {
		access.Aux, access.Args[len(access.Args)-1] = displacement, index
	}
}

// decodeArrays works out, before a loop, the addresses of the arrays that it indexes.
func (p *Pipeline) decodeArrays(loop *ir.Loop) {
	const rare = 0.1
	threshold := rare * loop.Header.Frequency
	var accesses []*ir.Value
	for _, b := range loop.Blocks {
		if b.Frequency < threshold {
			continue
		}
		for _, v := range b.Values {
			if v.Op.IsCall() {
				return
			}
			if v.Op.IsAccess() && v.Index() != nil && b.Loop == loop && v.Args[0].Type == ir.Ref && isInvariant(loop, v.Args[0]) {
				accesses = append(accesses, v)
			}
		}
	}
	decoded := map[*ir.Value]*ir.Value{}
	for _, v := range accesses {
		array := v.Args[0]
		if decoded[array] == nil {
			decoded[array] = p.add(loop.Preheader(), ir.OpDecode, ir.Pointer, array)
		}
		v.Args[0] = decoded[array]
	}
}

// dropEntryPoll spares a method that calls nothing: it can neither recurse nor run for long between its loops' polls.
func (p *Pipeline) dropEntryPoll() {
	for _, b := range p.f.Blocks {
		if slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.OpCall }) {
			return
		}
	}
	p.f.Entry.Remove(func(v *ir.Value) bool { return v.Op == ir.OpEntryPoll })
}

// newest is the object allocated last, while no collection can have happened since.
type newest struct {
	object  *ir.Value
	written uint64 // a bit for each byte after the header
}

// trimInitialisation removes card marks and stores of zero on the newest object.
func (p *Pipeline) trimInitialisation() {
	atExit := make([]newest, len(p.f.Blocks))
	for _, b := range p.f.Blocks {
		var n newest
		for i, pred := range b.Preds {
			if other := atExit[pred.Index]; i == 0 || other.object == n.object {
				n = newest{other.object, n.written | other.written}
			} else {
				n.object = nil
			}
		}
		b.Remove(n.visit)
		atExit[b.Index] = n
	}
}

// visit reports whether v is a store that changes nothing.
func (n *newest) visit(v *ir.Value) bool {
	switch {
	case v.IsAllocation():
		*n = newest{object: v}
	case v.Op.IsSafepoint():
		n.object = nil
	case v.Op == ir.OpStore && v.Args[0] == n.object:
		v.Flags |= ir.NoBarrier
		if at := v.Aux - abi.HeaderSize; v.Index() == nil && !v.Is(ir.Unchecked|ir.Volatile) && at < 64 {
			if v.Args[1].IsConstOf(0) && n.written>>at&1 == 0 {
				return true
			}
			n.written |= 1 << at
			return false
		}
		fallthrough
	case v.Writes() != 0:
		n.written = math.MaxUint64
	}
	return false
}
