package passes

import (
	"cmp"
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// placeOf returns the argument of an access that says where it goes: its index, or else its address.
func placeOf(access *ir.Value) int {
	if access.Index() == nil {
		return 0
	}
	return access.Operands()
}

// planAccess reports whether an access moves by one element in each iteration, the same way as the others.
func (v *vectoriser) planAccess(access *ir.Value) bool {
	place, base := new(linear), access.Args[0]
	v.indices[access] = place
	if access.Index() == nil && base.Type != ir.Long || access.Index() != nil && (base.Type != ir.Ref || !isInvariant(v.c.Loop, base)) {
		return false
	}
	// An int that is never negative cannot wrap from one iteration to the next, and nor can the counter.
	mayWrap := func(extension *ir.Value) bool {
		return !extension.Range.Within(ir.Range{High: math.MaxInt32}) && (extension.Op != ir.OpConvert || extension.Args[0] != v.c.phi)
	}
	// Past an exit, only a checked access is sure to have memory.
	if access.Is(ir.Volatile) || v.exits && access.Is(ir.Unchecked) ||
		!place.add(v.c, access.Args[placeOf(access)], 1) || slices.ContainsFunc(place.extensions, mayWrap) {
		return false
	}
	moved := place.scale * v.c.stride << access.Shift
	if v.direction == 0 {
		v.direction = int64(cmp.Compare(moved, 0))
	}
	return moved != 0 && moved == v.direction<<access.Storage.Shift()
}

// planFaults reports whether, after a fault outside the heap, baseline code can do again what the vectors were
// doing. Without stores it goes back to the start of the strip, and with one to the start of the vector.
func (v *vectoriser) planFaults() bool {
	for _, value := range v.order {
		if value.Op == ir.OpStore {
			v.stores++
		}
		if value.State != nil && v.faulting == nil {
			v.faulting = value
		}
	}
	phis := v.c.Header.Phis
	return v.faulting == nil || (v.stores == 0 || v.stores == 1 && len(phis) == 1) && v.c.stateFollows(v.faulting, phis...)
}

// setRetry makes the accesses that follow go back, if they fault, to where the loop's phis had some values.
func (v *vectoriser) setRetry(b *ir.Block, values ...*ir.Value) {
	if v.faulting != nil {
		copier := v.newCopier()
		for i, phi := range v.c.Header.Phis {
			copier.set(phi, values[i])
		}
		v.retry = copier.copySite(b, v.c.Loop, v.faulting)
	}
}

// addAccess appends the vector form of an access, skip elements above that of the counter's iteration.
func (v *vectoriser) addAccess(b *ir.Block, scalar, counter *ir.Value, skip int64) *ir.Value {
	access := v.f.CloneValue(scalar)
	access.Args[placeOf(scalar)] = v.addAt(b, v.c, scalar.Args[placeOf(scalar)], counter)
	if scalar.Op == ir.OpLoad {
		access.Type, access.Lanes = ir.Vector, v.lanes
	} else {
		access.Args[1] = v.relane(b, v.vectors[scalar.Args[1]], scalar.Storage)
	}
	// Unchecked keeps the folder from taking the access for one of a single element.
	access.Flags, access.Aux = ir.Unchecked, scalar.Aux+skip<<scalar.Storage.Shift()
	if scalar.State != nil {
		access.State, access.Objects = v.retry.State, v.retry.Objects
	}
	return v.f.Append(b, access)
}

// addFirstByte appends where an access goes in the first iteration: an address, or a distance into its object.
func (v *vectoriser) addFirstByte(access *ir.Value) *ir.Value {
	b := v.c.Preheader()
	place := v.addLong(b, v.addAt(b, v.c, access.Args[placeOf(access)], v.c.phi.Args[0].Current()))
	return v.addWith(b, ir.OpAdd, v.addWith(b, ir.OpMul, place, 1<<access.Shift), access.Aux)
}

// alignStores runs single iterations until the first store is aligned. That is only for speed, so the array may move.
func (v *vectoriser) alignStores(limit *ir.Value) {
	i := slices.IndexFunc(v.order, func(value *ir.Value) bool { return value.Op == ir.OpStore })
	if i < 0 || v.direction < 0 || v.c.stride < 0 {
		return
	}
	store, b := v.order[i], v.c.Preheader()
	shift := store.Storage.Shift()
	if shift+v.lanes != uint8(v.Target.VectorWidth()) || shift == 0 {
		return
	}
	address := v.add(b, ir.OpConvert, ir.Int, v.addFirstByte(store))
	if base := store.Args[0]; base.Type == ir.Ref {
		address = v.add(b, ir.OpAdd, ir.Int, address, v.addWith(b, ir.OpShl, v.add(b, ir.OpBitcast, ir.Int, base), abi.RefShift))
	}
	count := v.addWith(b, ir.OpAnd, v.add(b, ir.OpNeg, ir.Int, v.addWith(b, ir.OpShr, address, int64(shift))), 1<<v.lanes-1)
	single, loop := *v.c, *v.c.Loop
	single.Loop, loop.Trips = &loop, 1
	end := v.add(b, ir.OpMin, ir.Int, limit, v.add(b, ir.OpAdd, ir.Int, v.c.phi.Args[0].Current(), v.addWith(b, ir.OpMul, count, v.c.stride)))
	v.addStrips(&single, end, nil, &unroller{Pipeline: v.Pipeline, c: v.c, copies: 1})
}

// addOverlapTests returns the limit for the vector loops, which leaves them nothing to do if an
// access would touch what an earlier one in the body touches in a later lane.
func (v *vectoriser) addOverlapTests() (limit *ir.Value, ok bool) {
	b, limit, behind := v.c.Preheader(), v.c.limit, v.f.Int(math.MinInt32)
	if v.c.stride < 0 {
		behind = v.f.Int(math.MaxInt32)
	}
	for i, first := range v.order {
		for _, second := range v.order[i+1:] {
			if !first.Op.IsAccess() || !second.Op.IsAccess() || first.Op == ir.OpLoad && second.Op == ir.OpLoad ||
				!first.Alias.Overlaps(second.Alias) || first.Args[0].Type != second.Args[0].Type {
				continue
			}
			if first.Storage.Shift() != second.Storage.Shift() {
				return nil, false
			}
			size, inObjects := int64(1)<<(v.lanes+first.Storage.Shift()), first.Args[0].Type == ir.Ref
			if ahead, known := v.knownLead(first, second); known && (ahead <= 0 || ahead >= size) {
				continue
			} else if known && (!inObjects || first.Args[0] == second.Args[0]) {
				return nil, false
			}
			ahead := v.addWith(b, ir.OpMul, v.add(b, ir.OpSub, ir.Long, v.addFirstByte(second), v.addFirstByte(first)), v.direction)
			if inObjects {
				ahead = v.addSelect(b, ir.Equal, first.Args[0], second.Args[0], ahead, v.f.Const(ir.Long, 0))
			}
			limit = v.addSelect(b, ir.Below, v.addWith(b, ir.OpAdd, ahead, -1), v.f.Const(ir.Long, size-1), behind, limit)
		}
	}
	return limit, true
}

// knownLead returns how many bytes further on the second access goes than the first, if that is a constant.
func (v *vectoriser) knownLead(first, second *ir.Value) (ahead int64, known bool) {
	const farthest = 1 << 30 // beyond which an int may have wrapped
	x, y := v.indices[first], v.indices[second]
	ahead = (y.constant-x.constant)<<first.Shift + second.Aux - first.Aux
	return ahead * v.direction, x.terms == y.terms && first.Shift == second.Shift && -farthest < ahead && ahead < farthest
}
