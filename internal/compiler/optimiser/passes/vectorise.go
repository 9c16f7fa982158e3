package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

const (
	// mostVectors bounds the vectors that are live at once, since they cannot be spilled.
	mostVectors = 12
	// wideCopies is how many vectors a pass takes at a time in a long loop.
	wideCopies = 4
	// alignedVectors is the length, in vectors, from which a loop repays aligning.
	alignedVectors = 48
)

// vectoriser is the stripBody that gives each of a run of iterations a lane.
type vectoriser struct {
	*Pipeline
	c      *counted
	copies int
	lanes  uint8      // log2 of their number
	narrow ir.Storage // the lane for ints, if only their low bits matter

	order      []*ir.Value // what becomes a vector, stores one or exits on one, in the order of the loop
	wanted     map[*ir.Value]bool
	indices    map[*ir.Value]*linear // of the accesses
	reductions map[*ir.Value]ir.Op   // of the phis
	invariants []*ir.Value
	vectors    map[*ir.Value]*ir.Value

	// faulting is the first access that may fault, if any, and retry a copy with the state to go back to if one does.
	faulting, retry *ir.Value
	stores          int
	direction       int64 // in which all the accesses go through memory
	exits           bool
}

// vectorise reports whether it put vector loops before c.
func (p *Pipeline) vectorise(c *counted, poll *ir.Value) bool {
	if !p.Target.HasVectors() {
		return false
	}
	v := &vectoriser{
		Pipeline: p, c: c, wanted: map[*ir.Value]bool{}, indices: map[*ir.Value]*linear{}, reductions: map[*ir.Value]ir.Op{},
	}
	if !v.plan() || c.Trips < float32(int(2)<<v.lanes) {
		return false
	}
	limit, ok := v.addOverlapTests()
	if !ok {
		return false
	}
	if c.Trips >= float32(min(int(alignedVectors)<<v.lanes, ir.MostTrips*3/4)) {
		v.alignStores(limit)
	}
	if c.Trips >= float32(int(2*wideCopies)<<v.lanes) && len(v.order) <= unrolledSize/wideCopies {
		v.copies = wideCopies
		p.addStrips(c, limit, poll, v)
		poll = nil
	}
	v.copies = 1
	p.addStrips(c, limit, poll, v)
	return true
}

// plan reports whether all that the loop does can be done in lanes.
func (v *vectoriser) plan() bool {
	var values []*ir.Value
	for _, b := range v.c.Blocks {
		if len(b.Preds) > 1 && b != v.c.Header {
			return false
		}
		if values = append(values, b.Values...); v.c.isSideExit(b) {
			values, v.exits = append(values, b.Control), true
		}
	}
	if v.exits && len(v.c.Header.Phis) > 1 {
		return false
	}
	for _, phi := range v.c.Header.Phis {
		if phi != v.c.phi && !v.planReduction(phi, values) {
			return false
		}
	}
	for _, value := range values {
		// What must be kept alive is so until the original loop.
		omitted := value.Op == ir.OpPoll || value.Op == ir.OpKeepAlive && isInvariant(v.c.Loop, value.Args[0]) || slices.Contains(v.c.gates, value)
		if value.HasEffect() && !omitted && (value.Op != ir.OpStore && value.Op != ir.OpIf || !v.want(value)) {
			return false
		}
	}
	v.order = slices.DeleteFunc(values, func(value *ir.Value) bool { return !v.wanted[value] })
	if len(v.indices) == 0 || !v.planFaults() {
		return false
	}
	v.chooseLanes()
	return !slices.ContainsFunc(v.order, v.isUnsupported) && v.pressure() <= mostVectors
}

// want marks a value, and what it is made from, to become vectors.
func (v *vectoriser) want(value *ir.Value) bool {
	if v.wanted[value] {
		return true
	}
	v.wanted[value] = true
	switch {
	case value.Type == ir.Ref:
		return false
	case isInvariant(v.c.Loop, value):
		v.invariants = append(v.invariants, value)
		return true
	case value.Op == ir.OpPhi:
		return true
	case value.Op.IsAccess():
		return v.planAccess(value) && (value.Op == ir.OpLoad || v.want(value.Args[1]))
	case value.Op == ir.OpTest:
		v.want(v.f.Int(0))
		v.want(v.f.Int(1))
	case value.Op.IsShift():
		return isInvariant(v.c.Loop, value.Args[1]) && v.want(value.Args[0])
	}
	for _, arg := range value.Args {
		if !v.want(arg) {
			return false
		}
	}
	return value.Op.IsPure() || value.Op == ir.OpIf
}

// pressure returns a bound on the vectors that are live at once.
func (v *vectoriser) pressure() int {
	live, most := map[*ir.Value]bool{}, 0
	for _, value := range slices.Backward(v.order) {
		delete(live, value)
		for _, arg := range value.Args {
			if v.wanted[arg] && !isInvariant(v.c.Loop, arg) {
				live[arg] = true
			}
		}
		most = max(most, len(live))
	}
	return most + 1 + len(v.invariants) + len(v.c.Header.Phis) - 1
}

func (v *vectoriser) iterations() int64 { return int64(v.copies) << v.lanes }

func (v *vectoriser) addVector(b *ir.Block, op ir.Op, lane ir.Storage, args ...*ir.Value) *ir.Value {
	vector := v.add(b, op, ir.Vector, args...)
	vector.Storage, vector.Lanes = lane, v.lanes
	return vector
}

func (v *vectoriser) relane(b *ir.Block, vector *ir.Value, lane ir.Storage) *ir.Value {
	if vector.Storage.Lane() == lane.Lane() {
		return vector
	}
	return v.addVector(b, ir.OpRelane, lane, vector)
}

func (v *vectoriser) begin(b *ir.Block, values []*ir.Value) []*ir.Value {
	v.vectors = map[*ir.Value]*ir.Value{}
	for _, invariant := range v.invariants {
		v.vectors[invariant] = v.addVector(b, ir.OpBroadcast, v.laneOf(invariant), invariant)
	}
	if v.stores == 0 {
		v.setRetry(b, values...)
	}
	return v.startTotals(b, values)
}

func (v *vectoriser) pass(b *ir.Block, phis []*ir.Value, exits *[]arrival) (*ir.Block, []*ir.Value) {
	next, counter := v.f.CloneList(phis), phis[slices.Index(v.c.Header.Phis, v.c.phi)]
	for n := range int64(v.copies) {
		for i, phi := range v.c.Header.Phis {
			v.vectors[phi] = next[i]
		}
		first := v.addWith(b, ir.OpAdd, counter, n<<v.lanes*v.c.stride)
		if v.stores > 0 {
			v.setRetry(b, first)
		}
		skip := n << v.lanes // the lanes always go up through memory
		if v.direction < 0 {
			skip = 1 - (n+1)<<v.lanes
		}
		if v.wanted[v.c.phi] {
			v.vectors[v.c.phi] = v.addVector(b, ir.OpBroadcast, ir.Int32, v.addWith(b, ir.OpAdd, counter, skip*v.direction*v.c.stride))
			v.vectors[v.c.phi].Aux = v.direction * v.c.stride
		}
		for _, value := range v.order {
			if value.Op == ir.OpIf {
				b = v.addExit(b, value, first, exits)
			} else {
				v.vectors[value] = v.translate(b, value, counter, skip)
			}
		}
		for i, phi := range v.c.Header.Phis {
			next[i] = v.vectors[phi.Args[1]]
		}
	}
	next[slices.Index(v.c.Header.Phis, v.c.phi)] = v.addWith(b, ir.OpAdd, counter, v.iterations()*v.c.stride)
	return b, next
}

// translate appends the vector form of a value, whose first lane is skip elements above that of the counter's iteration.
func (v *vectoriser) translate(b *ir.Block, value, counter *ir.Value, skip int64) *ir.Value {
	lane, source := v.laneOf(value), v.vectors[value.Args[0]]
	switch value.Op {
	case ir.OpLoad, ir.OpStore:
		return v.relane(b, v.addAccess(b, value, counter, skip), lane)
	case ir.OpNarrow:
		return v.relane(b, v.relane(b, source, value.Storage), lane)
	case ir.OpSelect:
		return v.addChoice(b, value, value.Args[2], value.Args[3])
	case ir.OpTest:
		return v.addChoice(b, value, v.f.Int(1), v.f.Int(0))
	case ir.OpConvert:
		return v.relane(b, source, lane)
	case ir.OpZeroExtend:
		vector := v.addVector(b, ir.OpRelane, lane, source)
		vector.Aux = 1
		return vector
	}
	if value.Op.IsShift() {
		shift := func(op ir.Op, count *ir.Value) *ir.Value {
			return v.addVector(b, op, lane, source, v.addWith(b, ir.OpAnd, count, value.Type.Bits()-1))
		}
		if count := value.Args[1]; value.Op == ir.OpRotateLeft {
			return v.addVector(b, ir.OpOr, lane, shift(ir.OpShl, count), shift(ir.OpShr, v.add(b, ir.OpNeg, ir.Int, count)))
		}
		return shift(value.Op, value.Args[1])
	}
	vector := v.addVector(b, value.Op, lane, value.Args...)
	vector.Aux = value.Aux
	for i, arg := range value.Args {
		vector.Args[i] = v.vectors[arg]
	}
	return vector
}
