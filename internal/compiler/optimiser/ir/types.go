package ir

import "math"

// Type is the machine type of a value.
type Type uint8

// The types. An Int is kept zero-extended, and a Ref compressed. A Pointer is the
// address of an object's header, and the collector updates it.
const (
	Void Type = iota
	Int
	Long
	Float
	Double
	Ref
	Pointer
	Vector
)

func (t Type) String() string {
	return [...]string{"void", "int", "long", "float", "double", "ref", "pointer", "vector"}[t]
}

// IsInteger reports whether t is Int or Long.
func (t Type) IsInteger() bool { return t == Int || t == Long }

// IsFloating reports whether t is Float or Double.
func (t Type) IsFloating() bool { return t == Float || t == Double }

// IsWide reports whether a t takes two slots of a Java frame.
func (t Type) IsWide() bool { return t == Long || t == Double }

// IsTraced reports whether the collector must know of a live t.
func (t Type) IsTraced() bool { return t == Ref || t == Pointer }

// Bits returns the width of an integer type.
func (t Type) Bits() int64 {
	if t == Long {
		return 64
	}
	return 32
}

// Wrap reduces n to what an integer type holds.
func (t Type) Wrap(n int64) int64 {
	if t == Int {
		return int64(int32(n))
	}
	return n
}

// Range returns every value of an integer type.
func (t Type) Range() Range {
	if t == Int {
		return Range{math.MinInt32, math.MaxInt32}
	}
	return Range{math.MinInt64, math.MaxInt64}
}

// Range is the integers from Low to High, inclusive.
type Range struct{ Low, High int64 }

// Within reports whether all of r lies in outer.
func (r Range) Within(outer Range) bool { return r.Low >= outer.Low && r.High <= outer.High }

// Intersect returns what lies in both ranges.
func (r Range) Intersect(s Range) Range { return Range{max(r.Low, s.Low), min(r.High, s.High)} }

// Union returns the least range that holds both.
func (r Range) Union(s Range) Range { return Range{min(r.Low, s.Low), max(r.High, s.High)} }

// Storage is the form that a value has in memory, or in a vector's lane.
type Storage uint8

// The forms.
const (
	NoStorage Storage = iota
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Int64
	Float32
	Float64
	Reference
)

// StorageOf returns the form of a field whose descriptor starts with a character.
func StorageOf(descriptor byte) Storage {
	switch descriptor {
	case 'B':
		return Int8
	case 'Z':
		return Uint8
	case 'S':
		return Int16
	case 'C':
		return Uint16
	case 'I':
		return Int32
	case 'J':
		return Int64
	case 'F':
		return Float32
	case 'D':
		return Float64
	case 'V':
		return NoStorage
	}
	return Reference
}

func (s Storage) String() string {
	return [...]string{"", "i8", "u8", "i16", "u16", "i32", "i64", "f32", "f64", "ref"}[s]
}

// Type returns the type of a value loaded from s.
func (s Storage) Type() Type {
	return [...]Type{Void, Int, Int, Int, Int, Int, Long, Float, Double, Ref}[s]
}

// Shift returns log2 of the size of s.
func (s Storage) Shift() uint8 { return [...]uint8{0, 0, 0, 1, 1, 2, 3, 2, 3, 2}[s] }

// Range returns the integers that s can hold.
func (s Storage) Range() Range {
	switch s {
	case Int8:
		return Range{math.MinInt8, math.MaxInt8}
	case Uint8:
		return Range{0, math.MaxUint8}
	case Int16:
		return Range{math.MinInt16, math.MaxInt16}
	case Uint16:
		return Range{0, math.MaxUint16}
	}
	return s.Type().Range()
}

// Narrow returns what is read back after n is stored in s.
func (s Storage) Narrow(n int64) int64 {
	switch s {
	case Int8:
		return int64(int8(n))
	case Uint8:
		return int64(uint8(n))
	case Int16:
		return int64(int16(n))
	case Uint16:
		return int64(uint16(n))
	}
	return s.Type().Wrap(n)
}

// Cond is the set of outcomes of a comparison for which a condition holds.
type Cond uint8

// The outcomes, and the conditions made of them. Only floating-point values are ever Unordered.
const (
	Less Cond = 1 << iota
	Equal
	Greater
	Unordered
	Unsigned // not an outcome: integers are compared without sign

	Ordered      = Less | Equal | Greater
	NotEqual     = Less | Greater
	LessEqual    = Less | Equal
	GreaterEqual = Greater | Equal
	Below        = Less | Unsigned
	BelowEqual   = LessEqual | Unsigned
)

// Outcomes returns all that a comparison of two values of a type can give.
func (t Type) Outcomes() Cond {
	if t.IsFloating() {
		return Ordered | Unordered
	}
	return Ordered
}

// Negate returns the opposite condition on values of a type.
func (c Cond) Negate(t Type) Cond { return c ^ t.Outcomes() }

// Swap returns the same condition with the operands exchanged.
func (c Cond) Swap() Cond { return c&^NotEqual | c&Less<<2 | c&Greater>>2 }

func (c Cond) String() string {
	name := [...]string{"never", "<", "==", "<=", ">", "!=", ">=", "ordered"}[c&Ordered]
	switch {
	case c&Unsigned != 0:
		return "u" + name
	case c&Unordered != 0:
		return "?" + name
	}
	return name
}

// Alias names the memory that an access may touch. Accesses with different aliases
// never overlap, except as the constants say. A field's alias is the Offset of its structure.
type Alias uint32

// The aliases that are neither a field's nor an array element's.
const (
	AliasBytes Alias = 16 // any primitive array, or memory outside the heap
	AliasAny   Alias = 17
	// AliasInjected is that of the fields that the VM adds to library objects.
	AliasInjected Alias = 18
)

// ElementAlias returns the alias of array elements stored as s.
func ElementAlias(s Storage) Alias { return Alias(s) }

// AliasSet is a set of aliases that may hold more than was put in it.
type AliasSet uint64

// AllAliases holds every alias.
const AllAliases = ^AliasSet(0)

// Set returns the aliases that overlap a.
func (a Alias) Set() AliasSet {
	const fieldBits = 64 - uint32(AliasBytes)
	switch {
	case a < AliasBytes:
		return 1 << a
	case a == AliasBytes:
		return 1<<Reference - 1
	case a == AliasAny:
		return AllAliases
	}
	return 1 << (uint32(AliasBytes) + uint32(a)*0x9e3779b1>>16%fieldBits)
}

// Overlaps reports whether accesses with the two aliases may touch the same memory.
func (a Alias) Overlaps(b Alias) bool {
	if a > AliasAny && b > AliasAny {
		return a == b
	}
	return a.Set()&b.Set() != 0
}
