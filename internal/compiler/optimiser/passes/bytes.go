package passes

import (
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// piece is an access of an array's byte, which is the number'th least significant of an integer.
type piece struct {
	access *ir.Value
	whole  *ir.Value // the integer, of a store
	number int64
	signed bool // of a load that keeps its sign
}

// place splits where a piece is into an index, which may be nil, and a constant.
func (p piece) place() (index *ir.Value, offset int64) {
	if index = p.access.Index(); index != nil {
		index, offset = index.Offset()
	}
	return index, offset + p.access.Aux
}

func isByteAccess(v *ir.Value, op ir.Op) bool {
	return v.Op == op && v.Storage == ir.Int8 && v.Alias == ir.ElementAlias(ir.Int8) && v.Flags&(ir.Unchecked|ir.Volatile) == 0
}

// combineBytes gives one wide access to code that takes an integer apart into an array's bytes, or puts one together.
func (p *Pipeline) combineBytes() (changed bool) {
	var loads []*ir.Value // since the last write
	var stores []piece    // since the last effect of another kind, or load
	for _, b := range p.f.Blocks {
		if !slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return isByteAccess(v, ir.OpLoad) || isByteAccess(v, ir.OpStore) }) {
			continue
		}
		values := b.Values
		b.Values, loads, stores = p.f.ValueList(len(values))[:0], loads[:0], stores[:0]
		for _, v := range values {
			if !v.Op.IsPure() && !isByteAccess(v, ir.OpStore) || len(stores) == 8 {
				changed, stores = p.combineStores(b, stores) || changed, stores[:0]
			}
			switch p.f.Append(b, v); {
			case isByteAccess(v, ir.OpLoad):
				loads = append(loads, v)
			case isByteAccess(v, ir.OpStore):
				loads, stores = loads[:0], append(stores, storedPiece(v))
			case v.Writes() != 0:
				loads = loads[:0]
			case len(loads) > 1:
				changed = p.combineLoads(b, v, loads) || changed
			}
		}
		changed = p.combineStores(b, stores) || changed
	}
	if changed {
		p.tidy("bytes")
	}
	return changed
}

// arrange reports whether pieces are neighbours, both in an array and in an integer, and in what
// order. If so it sorts them by their places.
func arrange(pieces []piece) (bigEndian, ok bool) {
	if n := len(pieces); n != 2 && n != 4 && n != 8 {
		return false, false
	}
	sorted := slices.SortedFunc(slices.Values(pieces), func(a, b piece) int {
		_, x := a.place()
		_, y := b.place()
		return int(x - y)
	})
	first, step := sorted[0], sorted[1].number-sorted[0].number
	index, start := first.place()
	for i, other := range sorted {
		if otherIndex, offset := other.place(); otherIndex != index || offset != start+int64(i) || step*step != 1 ||
			other.access.Args[0] != first.access.Args[0] || other.whole != first.whole || other.number != first.number+step*int64(i) {
			return false, false
		}
	}
	copy(pieces, sorted)
	return step < 0, true
}

// widened returns an access, in no block, of all of some arranged pieces.
func (p *Pipeline) widened(pieces []piece) *ir.Value {
	wide := p.f.CloneValue(pieces[0].access)
	wide.Storage, wide.Flags = [...]ir.Storage{2: ir.Uint16, 4: ir.Int32, 8: ir.Int64}[len(pieces)], ir.Unchecked
	return wide
}

// addSwap appends the reversal of the bytes that a storage holds.
func (p *Pipeline) addSwap(b *ir.Block, v *ir.Value, s ir.Storage) *ir.Value {
	if v = p.add(b, ir.OpByteSwap, v.Type, v); s == ir.Uint16 {
		return p.add(b, ir.OpShr, ir.Int, v, p.f.Int(16))
	}
	return v
}

func storedPiece(store *ir.Value) piece {
	v := store.Args[1]
	if v.Op == ir.OpConvert && v.Args[0].Type == ir.Long {
		v = v.Args[0]
	}
	if (v.Op == ir.OpSar || v.Op == ir.OpShr) && v.Args[1].IsConst() && v.Args[1].Aux%8 == 0 {
		return piece{access: store, whole: v.Args[0], number: v.Args[1].Aux % v.Type.Bits() / 8}
	}
	return piece{access: store, whole: v}
}

// combineStores is given the last stores in a block. If it replaces some, it moves them all to the end, in order.
func (p *Pipeline) combineStores(b *ir.Block, stores []piece) (changed bool) {
	for len(stores) > 0 {
		count, bigEndian := 8, false
		for ok := false; count > 1; count /= 2 {
			if bigEndian, ok = arrange(stores[:min(count, len(stores))]); ok {
				count = min(count, len(stores))
				break
			}
		}
		pieces := stores[:count]
		if stores, changed = stores[count:], changed || count > 1; !changed {
			continue
		}
		b.Remove(func(v *ir.Value) bool {
			return slices.ContainsFunc(pieces, func(p piece) bool { return p.access == v })
		})
		store := pieces[0].access
		if count > 1 {
			store = p.widened(pieces)
			v := pieces[0].whole
			v = p.add(b, ir.OpShr, v.Type, v, p.f.Int(8*min(pieces[0].number, pieces[count-1].number)))
			if v.Type != store.Storage.Type() {
				v = p.add(b, ir.OpConvert, ir.Int, v)
			}
			if store.Args[1] = v; bigEndian {
				store.Args[1] = p.addSwap(b, v, store.Storage)
			}
		}
		p.f.Append(b, store)
	}
	return changed
}

// loadedPieces appends the terms of a sum of shifted bytes. It returns nil if v is anything else.
func loadedPieces(pieces []piece, v *ir.Value, depth int) []piece {
	if (v.Op == ir.OpOr || v.Op == ir.OpAdd) && depth > 0 {
		if pieces = loadedPieces(pieces, v.Args[0], depth-1); pieces == nil {
			return nil
		}
		return loadedPieces(pieces, v.Args[1], depth-1)
	}
	found := piece{signed: true}
	if v.Op == ir.OpShl && v.Args[1].IsConst() && v.Args[1].Aux%8 == 0 {
		found.number, v = v.Args[1].Aux%v.Type.Bits()/8, v.Args[0]
	}
	if v.Op == ir.OpAnd && v.Args[1].IsConstOf(math.MaxUint8) {
		found.signed, v = false, v.Args[0]
	}
	if v.IsExtension() && (v.Op == ir.OpConvert || v.Args[0].Range.Low >= 0) {
		v = v.Args[0]
	}
	if v.Op == ir.OpNarrow && v.Storage == ir.Uint8 {
		found.signed, v = false, v.Args[0]
	}
	if found.access = v; !isByteAccess(v, ir.OpLoad) || len(pieces) == 8 {
		return nil
	}
	return append(pieces, found)
}

// combineLoads replaces the last value of a block, if it is made of some loads that would still give the same.
func (p *Pipeline) combineLoads(b *ir.Block, sum *ir.Value, current []*ir.Value) bool {
	pieces := loadedPieces(nil, sum, 7)
	top, signed := int64(len(pieces)-1), false
	for _, piece := range pieces {
		if piece.number > top || piece.signed && piece.number != top || !slices.Contains(current, piece.access) {
			return false
		}
		signed = signed || piece.signed
	}
	bigEndian, ok := arrange(pieces)
	if !ok {
		return false
	}
	v := p.f.Append(b, p.widened(pieces))
	storage := v.Storage
	v.Type = storage.Type()
	if v.Range = storage.Range(); bigEndian {
		v = p.addSwap(b, v, storage)
	}
	if signed && storage == ir.Uint16 {
		v = p.add(b, ir.OpNarrow, ir.Int, v)
		v.Storage = ir.Int16
	}
	if v.Type != sum.Type && signed {
		v = p.addLong(b, v)
	} else if v.Type != sum.Type {
		v = p.add(b, ir.OpZeroExtend, ir.Long, v)
	}
	sum.ReplaceWith(v)
	return true
}
