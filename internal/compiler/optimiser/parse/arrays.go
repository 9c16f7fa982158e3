package parse

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

// longestInlineCopy bounds the copies that become loads and stores, which escape analysis can see through.
const longestInlineCopy = 12

func (p *Parser) lengthOf(array *ir.Value) *ir.Value {
	if array.Op == ir.OpObject && p.facts.Class(array.Class).IsArray() {
		if length, ok := p.facts.Member(int(array.Aux), abi.ArrayLength, classfile.Int); ok {
			return p.constant(length)
		}
	}
	return p.Op(ir.OpLength, ir.Int, array)
}

// popElement pops an array and an index, and checks both.
func (p *Parser) popElement() (array, index *ir.Value) {
	index = p.pop()
	array = p.checkNull(p.pop())
	length := p.lengthOf(array)
	p.check(ir.Below, index, length, abi.TrapBounds, func() { p.raise(abi.ServiceThrowIndex, index, length) })
	return array, index
}

// elementAccess takes the array first and the index last.
func (p *Parser) elementAccess(op ir.Op, storage ir.Storage, args ...*ir.Value) *ir.Value {
	v := p.access(op, storage, ir.ElementAlias(storage), abi.ArrayData, args...)
	v.Shift = storage.Shift()
	return v
}

func (p *Parser) loadElement(storage ir.Storage) {
	array, index := p.popElement()
	v := p.elementAccess(ir.OpLoad, storage, array, index)
	class := p.facts.Class(p.TypeOf(array).Class)
	if class == nil || !class.IsArray() || !p.IsReachable() {
		p.push(p.Add(v))
		return
	}
	component := class.ComponentType()
	if array.Is(ir.Stable) && index.IsConst() && index.Aux < 1<<20 {
		if element, ok := p.facts.Member(int(array.Aux), int32(abi.ArrayData+index.Aux<<v.Shift), component.Kind); ok {
			constant := p.constant(element)
			if component.IsArray() {
				constant.Flags |= ir.Stable
			}
			p.push(constant)
			return
		}
	}
	if storage == ir.Reference && component.Super() != nil {
		v.Class = component.Self
	}
	p.push(p.Add(v))
}

func (p *Parser) storeElement(storage ir.Storage) {
	value := p.pop()
	array, index := p.popElement()
	if storage == ir.Reference {
		p.checkStore(array, value)
	} else if storage == ir.Int8 && !p.RangeOf(value).Within(ir.Range{High: 1}) {
		// An array of booleans keeps only the lowest bit (JVMS 6.5, bastore). It is seldom given more.
		booleans := p.Class(p.facts.Library().PrimitiveArrays[classfile.Boolean.NewArrayType()])
		if !p.TypeOf(array).Exact && value.Op != ir.OpLoad && p.traps(abi.TrapClass) == 0 {
			p.guard(ir.NotEqual, p.classOf(array), booleans, abi.TrapClass)
		}
		value = p.Binary(ir.OpAnd, value, p.Select(ir.Equal, p.classOf(array), booleans, p.Int(1), p.Int(-1)))
	}
	p.write(p.elementAccess(ir.OpStore, storage, array, value, index))
}

func (p *Parser) checkStore(array, value *ir.Value) {
	if value.IsConst() || value.Op == ir.OpLoad && value.Args[0] == array && !value.Is(ir.Unchecked) {
		return
	}
	seen := cells[profile.TypeSite](p, p.body, p.bci)
	p.speculateOnClass(array, seen)
	if !p.TypeOf(array).Exact {
		p.sharpen(array)
	}
	class := p.classOf(array)
	var component *ir.Value
	if !class.IsConst() {
		component = p.meta(class, abi.ClassComponent, ir.Int32)
	} else if known := p.facts.Class(abi.Offset(class.Aux)).ComponentType(); known != nil && known.Super() != nil {
		component = p.Class(known.Self)
	} else {
		return
	}
	p.requireInstance(value, component, seen, func(actual *ir.Value) { p.raise(abi.ServiceThrowStore, actual) })
}

// copyShortArray clones an array of a known class and length, such as an enum's values, or returns nil.
func (p *Parser) copyShortArray(array *ir.Value) *ir.Value {
	t := p.TypeOf(array)
	if !t.Exact || !p.facts.Class(t.Class).IsArray() {
		return nil
	}
	length := p.lengthOf(array)
	if !length.IsConst() || length.Aux > longestInlineCopy {
		return nil
	}
	copied := p.newArray(p.facts.Class(t.Class), length)
	p.copyElements(copied.Storage, array, p.Int(0), copied, p.Int(0), length.Aux)
	return copied
}

// copyFewElements parses a System.arraycopy of a small constant count, if the elements are sure to fit.
func (p *Parser) copyFewElements(c *call) bool {
	from, to, count := c.args[0], c.args[2], c.args[4]
	if !count.IsConst() || uint64(count.Aux) > longestInlineCopy || !p.mayAssumeUsual() {
		return false
	}
	p.sharpen(from)
	source, target := p.TypeOf(from), p.TypeOf(to)
	if source.Class == 0 || !target.Exact || !p.facts.Class(target.Class).IsArray() || !p.facts.IsSubtype(source.Class, target.Class) {
		return false
	}
	for _, side := range [...][]*ir.Value{c.args[0:2], c.args[2:4]} {
		array, first := side[0], side[1]
		p.guard(ir.NotEqual, array, p.Null(), abi.TrapIntrinsic)
		p.guard(ir.GreaterEqual, first, p.Int(0), abi.TrapIntrinsic)
		p.guard(ir.LessEqual, first, p.With(ir.OpAdd, p.lengthOf(array), -count.Aux), abi.TrapIntrinsic)
	}
	p.copyElements(ir.StorageOf(byte(p.facts.Class(target.Class).ComponentType().Kind)), from, c.args[1], to, c.args[3], count.Aux)
	p.returned(c, nil)
	return true
}

// copyElements loads them all before it stores any, since the two ranges may overlap.
func (p *Parser) copyElements(storage ir.Storage, from, fromIndex, to, toIndex *ir.Value, count int64) {
	elements := p.ValueList(int(count))
	for i := range elements {
		elements[i] = p.Add(p.elementAccess(ir.OpLoad, storage, from, p.With(ir.OpAdd, fromIndex, int64(i))))
	}
	for i, element := range elements {
		p.write(p.elementAccess(ir.OpStore, storage, to, element, p.With(ir.OpAdd, toIndex, int64(i))))
	}
}
