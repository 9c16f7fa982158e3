package fold

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// Verdict says when a condition holds.
type Verdict uint8

// The verdicts.
const (
	Sometimes Verdict = iota
	Always
	Never
)

type knowledgeKind uint8

const (
	knownRelation knowledgeKind = iota // the value compares with other as cond says
	knownRange
	knownClass
	knownExactClass
	likelyClass     // only a hint
	knownFinalField // the object's field at bounds.Low holds other for good
)

// knowledge is something that is true of a value from a point in a block onwards.
type knowledge struct {
	next   *knowledge
	block  *ir.Block
	other  *ir.Value
	bounds ir.Range
	class  abi.Offset
	kind   knowledgeKind
	cond   ir.Cond
}

// longestSearch bounds the work for a value that many branches test.
const longestSearch = 48

// about yields what is known of v in the current block, the latest first.
func (f *Folder) about(v *ir.Value) func(yield func(*knowledge) bool) {
	return func(yield func(*knowledge) bool) {
		if int(v.ID) >= len(f.known) {
			return
		}
		for k, n := f.known[v.ID], 0; k != nil && n < longestSearch; k, n = k.next, n+1 {
			if f.dominates(k.block) && !yield(k) {
				return
			}
		}
	}
}

func (f *Folder) learn(v *ir.Value, kind knowledgeKind) *knowledge {
	k := f.notes.New()
	if v.IsConst() {
		return k
	}
	for int(v.ID) >= len(f.known) {
		f.known = append(f.known, nil)
	}
	k.next, k.block, k.kind = f.known[v.ID], f.Block, kind
	f.known[v.ID] = k
	return k
}

func (f *Folder) learnRange(v *ir.Value, r ir.Range) { f.learn(v, knownRange).bounds = r }

// Canonical rewrites a condition to test the values that it is really about.
func (f *Folder) Canonical(cond ir.Cond, a, b *ir.Value) (ir.Cond, *ir.Value, *ir.Value) {
	if a.IsConst() && !b.IsConst() {
		cond, a, b = cond.Swap(), b, a
	}
	if b.IsConstOf(0) && a.Type.IsInteger() && (cond == ir.Equal || cond == ir.NotEqual) {
		if dividend, divisor, ok := withConstant(a, ir.OpRem); ok && isPowerOfTwo(divisor) {
			return cond, f.With(ir.OpAnd, dividend, divisor-1), b
		}
	}
	if !b.IsConst() || a.Type != ir.Int {
		return cond, a, b
	}
	holds := func(n int64) bool { return cond&compareConstants(cond, ir.Int, n, b.Aux) != 0 }
	switch {
	case a.Op == ir.OpTest && holds(1) != holds(0):
		if holds(1) {
			return a.Cond, a.Args[0].Current(), a.Args[1].Current()
		}
		return a.Cond.Negate(a.Args[0].Type), a.Args[0].Current(), a.Args[1].Current()
	case a.Op == ir.OpCompare && b.Aux == 0 && cond&ir.Unsigned == 0:
		if a.Args[0].Type.IsFloating() && holds(a.Aux) {
			cond |= ir.Unordered
		}
		return f.Canonical(cond, a.Args[0].Current(), a.Args[1].Current())
	case a.Op == ir.OpIsSubtype && holds(1) != holds(0):
		if holds(1) {
			return ir.NotEqual, a, f.Int(0)
		}
		return ir.Equal, a, f.Int(0)
	}
	return cond, a, b
}

// compareConstants returns the outcome of comparing two integers in the manner of cond.
func compareConstants(cond ir.Cond, t ir.Type, a, b int64) ir.Cond {
	switch {
	case a == b:
		return ir.Equal
	case cond&ir.Unsigned != 0 && t.Wrap(a^b) < 0:
		a, b = b, a
	}
	if a < b {
		return ir.Less
	}
	return ir.Greater
}

// Decide says whether a canonical condition holds in the current block.
func (f *Folder) Decide(cond ir.Cond, a, b *ir.Value) Verdict {
	var possible ir.Cond
	switch {
	case a.Type.IsFloating():
		possible = f.floatOutcomes(a, b)
	case a == b:
		possible = ir.Equal
	case a.Type == ir.Ref:
		possible = f.referenceOutcomes(a, b)
	default:
		possible = f.integerOutcomes(cond&ir.Unsigned != 0, a, b)
	}
	switch {
	case possible&^cond == 0:
		return Always
	case possible&cond == 0:
		return Never
	}
	return Sometimes
}

// related returns the outcomes that earlier tests of the same two values have left possible.
func (f *Folder) related(a, b *ir.Value) (signed, unsigned ir.Cond) {
	signed, unsigned = a.Type.Outcomes(), ir.Ordered
	for k := range f.about(a) {
		switch {
		case k.kind != knownRelation || k.other != b:
		case k.cond&ir.Unsigned != 0:
			unsigned &= k.cond
		default:
			signed &= k.cond
		}
	}
	return signed, unsigned
}

func (f *Folder) floatOutcomes(a, b *ir.Value) ir.Cond {
	if !a.IsConst() || !b.IsConst() {
		possible, _ := f.related(a, b)
		return possible
	}
	switch x, y := a.Float(), b.Float(); {
	case x < y:
		return ir.Less
	case x > y:
		return ir.Greater
	case x == y:
		return ir.Equal
	}
	return ir.Unordered
}

func (f *Folder) referenceOutcomes(a, b *ir.Value) ir.Cond {
	if b.IsConst() && a.Is(ir.NonNull) || areDistinct(a, b) {
		return ir.NotEqual
	}
	possible, _ := f.related(a, b)
	return possible
}

// areDistinct reports whether two different values are sure to be different objects.
func areDistinct(a, b *ir.Value) bool {
	isOlder := func(v *ir.Value) bool { return v.IsAllocation() || v.Op == ir.OpParam || v.Op == ir.OpObject }
	return a.IsAllocation() && isOlder(b) || b.IsAllocation() && isOlder(a)
}

func (f *Folder) integerOutcomes(isUnsigned bool, a, b *ir.Value) ir.Cond {
	signed, unsigned := f.related(a, b)
	x, y := f.RangeOf(a), f.RangeOf(b)
	if x.Low >= y.High {
		signed &^= ir.Less
	}
	if x.High <= y.Low {
		signed &^= ir.Greater
	}
	if x.High < y.Low || x.Low > y.High || unsigned&ir.Equal == 0 {
		signed &^= ir.Equal
	}
	if !b.IsConst() {
		signed &= f.offsetOutcomes(a, b) & f.offsetOutcomes(b, a).Swap()
	} else if a.Op == ir.OpClassOf && !f.mayHaveClass(a.Args[0].Current(), abi.Offset(b.Aux)) {
		signed &^= ir.Equal
	}
	switch {
	case signed == ir.Equal || unsigned == ir.Equal:
		return ir.Equal
	case x.Low >= 0 && y.Low >= 0 || x.High < 0 && y.High < 0:
		return signed & unsigned
	case !isUnsigned:
		return signed
	case x.Low >= 0 && y.High < 0 || x.Low >= 0 && signed == ir.Less:
		return ir.Less
	case x.High < 0 && y.Low >= 0:
		return ir.Greater
	}
	return unsigned & (signed | ir.NotEqual)
}

// offsetOutcomes compares a, if it is another value plus a constant, through that value.
func (f *Folder) offsetOutcomes(a, b *ir.Value) ir.Cond {
	base, offset := a.Offset()
	if offset == 0 || !a.Is(ir.NoWrap) {
		return ir.Ordered
	}
	possible := ir.Equal
	if base != b {
		possible, _ = f.related(base, b)
	}
	if offset > 0 {
		return offsetDown(possible.Swap(), offset).Swap()
	}
	return offsetDown(possible, -offset)
}

// offsetDown returns how x-n compares with y, given how x does.
func offsetDown(possible ir.Cond, n int64) ir.Cond {
	if n > 0 && possible&ir.Greater == 0 {
		return ir.Less
	}
	return ir.Ordered
}

// Assume records that a canonical condition holds from here on.
func (f *Folder) Assume(cond ir.Cond, a, b *ir.Value) {
	if !a.Type.IsInteger() {
		f.relate(cond, a, b)
		return
	}
	x, y := f.RangeOf(a), f.RangeOf(b)
	if cond&ir.Unsigned != 0 {
		f.relate(cond, a, b)
		// What is below a number that is not negative is not negative either.
		switch {
		case cond&ir.Greater == 0 && y.Low >= 0:
			x.Low = max(x.Low, 0)
		case cond&ir.Less == 0 && x.Low >= 0:
			y.Low = max(y.Low, 0)
		default:
			return
		}
		cond &^= ir.Unsigned
	}
	if !b.IsConst() || cond == ir.NotEqual {
		f.relate(cond, a, b)
	}
	f.learnRange(a, constrain(x, cond, y))
	f.learnRange(b, constrain(y, cond.Swap(), x))
	switch {
	case a.Op == ir.OpClassOf && cond == ir.Equal && b.IsConst():
		f.learn(a.Args[0].Current(), knownExactClass).class = abi.Offset(b.Aux)
	case a.Op == ir.OpIsSubtype && cond == ir.NotEqual && b.IsConstOf(0):
		if class, super := a.Args[0].Current(), a.Args[1].Current(); class.Op == ir.OpClassOf && super.IsConst() {
			f.AssumeInstance(class.Args[0].Current(), abi.Offset(super.Aux))
		}
	}
}

func (f *Folder) relate(cond ir.Cond, a, b *ir.Value) {
	k := f.learn(a, knownRelation)
	k.cond, k.other = cond, b
	if !b.IsConst() {
		k = f.learn(b, knownRelation)
		k.cond, k.other = cond.Swap(), a
	}
}

// constrain returns the part of x that can compare with something in y as cond says.
func constrain(x ir.Range, cond ir.Cond, y ir.Range) ir.Range {
	if cond&ir.Greater == 0 {
		x.High = min(x.High, y.High)
	}
	if cond&ir.Less == 0 {
		x.Low = max(x.Low, y.Low)
	}
	if cond&ir.Equal == 0 && x.Low < x.High {
		single := y.Low == y.High
		if x.High == y.High && (single || cond == ir.Less) {
			x.High--
		} else if x.Low == y.Low && (single || cond == ir.Greater) {
			x.Low++
		}
	}
	return x
}
