package fold

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// RefType is what is known of a reference.
type RefType struct {
	Class   abi.Offset // zero if nothing is known
	Exact   bool
	NonNull bool
}

// TypeOf returns what is known of a reference in the current block.
func (f *Folder) TypeOf(v *ir.Value) RefType {
	t := RefType{v.Class, v.Is(ir.Exact), v.Is(ir.NonNull)}
	if t.Exact && t.NonNull {
		return t
	}
	for k := range f.about(v) {
		switch {
		case k.kind == knownRelation:
			t.NonNull = t.NonNull || k.cond == ir.NotEqual && k.other.IsConst()
		case t.Exact:
		case k.kind == knownExactClass:
			t.Class, t.Exact = k.class, true
		case k.kind == knownClass && f.isNarrower(k.class, t.Class):
			t.Class = k.class
		}
	}
	t.Exact = t.Exact || t.Class != 0 && f.classes.IsFinal(t.Class)
	return t
}

func (f *Folder) isNarrower(class, than abi.Offset) bool {
	return than == 0 || f.classes.IsSubtype(class, than) || f.classes.IsInterface(than) && !f.classes.IsInterface(class)
}

// AssumeInstance records that v, unless it is null, is an instance of a class.
func (f *Folder) AssumeInstance(v *ir.Value, class abi.Offset) { f.learn(v, knownClass).class = class }

// SuspectClass notes the one class that a profile has seen v have here.
func (f *Folder) SuspectClass(v *ir.Value, class abi.Offset) {
	if !f.TypeOf(v).Exact && f.SuspectedClass(v) == 0 {
		f.learn(v, likelyClass).class = class
	}
}

// SuspectedClass returns the class that v probably has, or zero.
func (f *Folder) SuspectedClass(v *ir.Value) abi.Offset {
	for k := range f.about(v) {
		if k.kind == likelyClass {
			return k.class
		}
	}
	return 0
}

// IsInstance says whether v, unless it is null, is an instance of a class.
func (f *Folder) IsInstance(v *ir.Value, class abi.Offset) Verdict {
	switch t := f.TypeOf(v); {
	case t.Class == 0:
		return Sometimes
	case f.classes.IsSubtype(t.Class, class):
		return Always
	case t.Exact || f.classes.AreDisjoint(t.Class, class):
		return Never
	}
	for k := range f.about(v) {
		if k.kind == knownClass && f.classes.IsSubtype(k.class, class) {
			return Always
		}
	}
	return Sometimes
}

func (f *Folder) mayHaveClass(v *ir.Value, class abi.Offset) bool {
	known := f.TypeOf(v).Class
	return known == 0 || f.classes.IsSubtype(class, known)
}

// merged is what is known of all of a phi's arguments so far.
type merged struct {
	RefType
	bounds ir.Range
	any    bool // a reference other than null has been seen
}

func (f *Folder) merge(m *merged, t RefType) {
	if m.any {
		t.Exact = t.Exact && m.Exact && t.Class == m.Class
		if t.Class != 0 && m.Class != 0 {
			t.Class = f.classes.CommonSuper(t.Class, m.Class)
		} else {
			t.Class = 0
		}
	}
	t.NonNull = t.NonNull && m.NonNull
	m.RefType, m.any = t, true
}

// refinePhis gives b's phis what is known of each argument at the end of its predecessor.
func (f *Folder) refinePhis(b *ir.Block) {
	if len(b.Phis) == 0 {
		return
	}
	f.merged = ir.Zeroed(f.merged, len(b.Phis))
	for i, pred := range b.Preds {
		f.moveTo(pred)
		for j, phi := range b.Phis {
			f.mergeArgument(&f.merged[j], phi.Args[i].Current(), i == 0)
		}
	}
	for j, phi := range b.Phis {
		f.apply(phi, &f.merged[j])
	}
}

func (f *Folder) mergeArgument(m *merged, arg *ir.Value, first bool) {
	m.NonNull = m.NonNull || first
	switch {
	case arg.Type.IsInteger() && first:
		m.bounds = f.RangeOf(arg)
	case arg.Type.IsInteger():
		m.bounds = m.bounds.Union(f.RangeOf(arg))
	case arg.Type == ir.Ref && arg.IsConst():
		m.NonNull = false
	case arg.Type == ir.Ref:
		f.merge(m, f.TypeOf(arg))
	}
}

func (f *Folder) apply(phi *ir.Value, m *merged) {
	if phi.Type.IsInteger() {
		phi.Range = phi.Range.Intersect(m.bounds)
		return
	}
	if m.NonNull && phi.Type == ir.Ref {
		phi.Flags |= ir.NonNull
	}
	if m.Exact {
		phi.Class, phi.Flags = m.Class, phi.Flags|ir.Exact
	} else if m.Class != 0 && !phi.Is(ir.Exact) && f.isNarrower(m.Class, phi.Class) {
		phi.Class = m.Class
	}
}

// refineLoopPhis relies, for the back edge, on what an earlier walk left in the values.
func (f *Folder) refineLoopPhis(header *ir.Block) {
	f.moveTo(header.Preds[0])
	for _, phi := range header.Phis {
		var m merged
		f.mergeArgument(&m, phi.Args[0].Current(), true)
		first, next := m.bounds, phi.Args[1].Current()
		f.mergeArgument(&m, next, false)
		if next.Op == ir.OpAdd && next.Is(ir.NoWrap) {
			step := next.Args[1].Current()
			if step == phi {
				step = next.Args[0].Current()
			} else if next.Args[0].Current() != phi {
				step = next // of no use
			}
			if step != next && step.Range.Low >= 0 {
				m.bounds.Low = first.Low
			} else if step != next && step.Range.High <= 0 {
				m.bounds.High = first.High
			}
		}
		f.apply(phi, &m)
	}
}
