package fold

import (
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// content says that the place which an earlier load or store named still holds a value.
type content struct {
	access, value *ir.Value
}

// rememberedPlaces bounds the work for each access.
const rememberedPlaces = 40

func samePlace(a, b *ir.Value) bool {
	return a.Alias == b.Alias && a.Aux == b.Aux && a.Args[0] == b.Args[0] && a.Storage == b.Storage &&
		a.Index() == b.Index() && a.Shift == b.Shift
}

func mayOverlap(a, b *ir.Value) bool {
	switch {
	case !a.Alias.Overlaps(b.Alias):
		return false
	case a.Is(ir.Unchecked) || b.Is(ir.Unchecked):
		return true
	case a.Args[0] != b.Args[0] && areDistinct(a.Args[0], b.Args[0]):
		return false
	}
	i, j := a.Index(), b.Index()
	if i == nil || j == nil {
		return i != j || a.Aux == b.Aux
	}
	i, m := i.Offset()
	j, n := j.Offset()
	return i != j || m == n
}

func (f *Folder) forgetMemory(writes ir.AliasSet) {
	switch writes {
	case 0:
	case ir.AllAliases:
		f.memory = f.memory[:0]
	default:
		f.memory = slices.DeleteFunc(f.memory, func(c content) bool { return c.access.Alias.Set()&writes != 0 })
	}
}

func (f *Folder) intersectMemory(other []content) {
	f.memory = slices.DeleteFunc(f.memory, func(c content) bool {
		return !slices.ContainsFunc(other, func(d content) bool { return c.value == d.value && samePlace(c.access, d.access) })
	})
}

func (f *Folder) remember(access, value *ir.Value) {
	if len(f.memory) == rememberedPlaces {
		f.memory = slices.Delete(f.memory, 0, rememberedPlaces/4)
	}
	f.memory = append(f.memory, content{access, value})
}

// recall returns the value last seen at the place that an access names, or nil.
func (f *Folder) recall(access *ir.Value) *ir.Value {
	for _, c := range slices.Backward(f.memory) {
		if samePlace(c.access, access) {
			return c.value
		}
	}
	return nil
}

// Content returns what a field or element is known to hold, or nil. The access is in no block.
func (f *Folder) Content(access *ir.Value) *ir.Value {
	foldIndex(access)
	base := access.Args[0]
	switch base.Op {
	case ir.OpBox:
		if f.Boxes[base.Aux].Alias == access.Alias {
			return base.Args[0].Current()
		}
	case ir.OpNew:
		for k := range f.about(base) {
			if k.kind == knownFinalField && k.bounds.Low == int64(access.Alias) {
				return k.other
			}
		}
	}
	return f.recall(access)
}

// foldIndex turns a constant index into a displacement.
func foldIndex(v *ir.Value) {
	const reach = 1 << 26
	if index := v.Index(); index != nil && index.IsConst() && index.Aux >= 0 && index.Aux < reach && v.Aux < reach {
		v.Aux += index.Aux << v.Shift
		v.Args, v.Shift = v.Args[:len(v.Args)-1], 0
	}
}

func (f *Folder) addLoad(v *ir.Value) *ir.Value {
	if v.Type == ir.Vector {
		return f.Append(f.Block, v)
	}
	if known := f.Content(v); known != nil {
		return f.Narrow(known, v.Storage)
	}
	if v.Type.IsInteger() {
		v.Range = v.Range.Intersect(v.Storage.Range())
	}
	f.remember(v, v)
	return f.Append(f.Block, v)
}

func (f *Folder) addStore(v *ir.Value) *ir.Value {
	foldIndex(v)
	value := v.Args[1]
	if value.Op == ir.OpNarrow && value.Storage.Shift() >= v.Storage.Shift() {
		v.Args[1] = value.Args[0].Current() // the store drops the high bits itself
	}
	f.memory = slices.DeleteFunc(f.memory, func(c content) bool { return mayOverlap(c.access, v) })
	if value.Type != ir.Vector {
		f.remember(v, value)
	}
	if v.Is(ir.Final) && v.Args[0].Op == ir.OpNew {
		k := f.learn(v.Args[0], knownFinalField)
		k.bounds.Low, k.other = int64(v.Alias), value
	}
	return f.Append(f.Block, v)
}
