// Package ir is the optimiser's intermediate representation: a control-flow graph of
// basic blocks, each a list of SSA values in the order in which they run.
//
// The graph always keeps three shapes. A block with several successors is the only
// predecessor of each. A loop header has two predecessors, the entry and then the
// latch. And no loop is entered other than through its header.
//
// A check is an [OpGuard] or a branch, and nothing ties it to the accesses that it
// protects: a pass that moves an access must not move it above a test of its operands.
//
// Values have no lists of their uses. [Value.ReplaceWith] leaves a forwarding pointer
// that passes follow as they come to each use.
package ir

import (
	"math"

	"github.com/cortadovm/cortado/internal/abi"
)

// Flags are properties of a value.
type Flags uint16

// The flags.
const (
	NonNull   Flags = 1 << iota
	Exact           // if not null, the object's class is Class itself
	NoWrap          // the addition is known not to overflow
	Volatile        // the access synchronises with other threads
	Fleeting        // the load must be done afresh each time, but orders nothing
	Steady          // the fleeting load may be done anywhere in its loop, and changes only at safepoints
	Final           // the store gives a field the value that it keeps for good
	Stable          // the load is of an array whose elements, once set, do not change
	Unchecked       // the access is Unsafe's, or the lock is in no state, so it must stay as it is
	NoBarrier       // the reference store needs no card mark
	Blank           // the virtual object is not yet constructed, so all its fields are zero
	Boxed           // the virtual object is an [OpBox], whose arguments are its values
)

// Form says how lowering has merged into a value the operation that gave one of its arguments.
type Form uint8

// The forms. All but the last are of an [OpIf] or an [OpGuard], with arguments a and b.
const (
	FormPlain    Form = iota
	FormLength        // compares a with the length of b
	FormClass         // compares the class of a with b
	FormMask          // compares a&b with zero
	FormOverflow      // the operation in Aux wraps; with Equal, does not
	FormSubtype       // a is a subtype of b; with Equal, is not
	FormInstance      // the same of the class of a, where b is a constant that needs no search
	FormScaled        // an [OpAdd] of a and b<<Shift
)

// Value is an operation and its result.
type Value struct {
	ID      int32
	Op      Op
	Type    Type
	Cond    Cond
	Storage Storage
	Flags   Flags
	Form    Form
	Shift   uint8
	Lanes   uint8      // log2 of a vector's lanes
	Class   abi.Offset // a class or interface of which a reference is an instance, or zero
	Alias   Alias
	Uses    int32 // as an argument; see [Func.RemoveDeadValues]
	Aux     int64
	Range   Range // of an integer, at the place where the value stands
	Origin  Origin

	Args    []*Value
	Block   *Block
	State   *State
	Objects []Object // the virtual objects that State can reach

	forward *Value
	mark    uint32
}

// Origin is the instruction and the speculation to blame when a guard fails.
type Origin struct {
	Method abi.Offset
	BCI    uint16
	Reason abi.Trap
}

// State describes the baseline frame that would stand in for the optimised one.
type State struct {
	Outer  *State // of the method that this one is inlined into
	Method abi.Offset
	BCI    uint16
	Resume abi.Resume
	// Guarded says that this frame or an outer one has a handler for the place, or holds a lock.
	Guarded bool
	// Values has the local variables, the operand stack, then the locked objects. Dead
	// slots and the second halves of wide values are nil.
	Values        []*Value
	Locals, Stack uint16
	ID            int32

	mark uint32
}

// Locks returns the objects that the frame has locked, the first locked first.
func (s *State) Locks() []*Value { return s.Values[s.Locals+s.Stack:] }

// Object gives the fields of a virtual object at one place in the code.
type Object struct {
	Virtual *Value
	Fields  []Field
	Values  []*Value
}

// Field is a place in an object.
type Field struct {
	Offset  int32
	Storage Storage
}

// Box describes the objects that a valueOf method gives.
type Box struct {
	Field  Field
	Size   int32
	Alias  Alias
	Cached Range // the values that have an object in the cache array
}

// Call describes how an [OpCall] finds its target.
type Call struct {
	Dispatch abi.Dispatch
	Cells    abi.Offset // of the callee, for a direct call
	Method   abi.Offset // the resolved method, if that is a constant
}

// EndsInTarget reports whether the call's last argument is no parameter. With a Method it is then
// an [OpTable]. Without, it is the callee's cells for a direct call, and the resolved method for any other.
func (c Call) EndsInTarget() bool { return c.Method == 0 || c.Dispatch == abi.DispatchInterface }

// ReplaceWith makes every use of v a use of w. The caller takes v out of its block.
func (v *Value) ReplaceWith(w *Value) { v.forward = w }

// IsReplaced reports whether ReplaceWith was called.
func (v *Value) IsReplaced() bool { return v.forward != nil }

// Current returns what v has been replaced with, or v.
func (v *Value) Current() *Value {
	for v.forward != nil {
		v = v.forward
	}
	return v
}

// UpdateArgs follows the forwarding pointers of v's arguments.
func (v *Value) UpdateArgs() {
	for i, arg := range v.Args {
		if arg.forward != nil {
			v.Args[i] = arg.Current()
		}
	}
}

// Is reports whether v has a flag.
func (v *Value) Is(flag Flags) bool { return v.Flags&flag != 0 }

// IsConst reports whether v is a number or null.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// IsConstOf reports whether v is the constant with the given bits.
func (v *Value) IsConstOf(bits int64) bool { return v.Op == OpConst && v.Aux == bits }

// IsFloating reports whether v stands in no block, because it can be had anywhere.
func (v *Value) IsFloating() bool { return v.Op == OpConst || v.Op == OpObject || v.Op == OpVirtual }

// IsAllocation reports whether v is an object that no earlier value can be.
func (v *Value) IsAllocation() bool { return v.Op == OpNew || v.Op == OpNewArray }

// IsExtension reports whether v is a long made from an int.
func (v *Value) IsExtension() bool {
	return v.Op == OpZeroExtend || v.Op == OpConvert && v.Type == Long && v.Args[0].Type == Int
}

// Float returns the number of a floating-point constant.
func (v *Value) Float() float64 {
	if v.Type == Float {
		return float64(math.Float32frombits(uint32(v.Aux)))
	}
	return math.Float64frombits(uint64(v.Aux))
}

// Operands returns how many arguments of an access come before its index.
func (v *Value) Operands() int {
	switch v.Op {
	case OpLoad:
		return 1
	case OpCompareExchange:
		return 3
	}
	return 2
}

// Index returns the index of an access, or nil.
func (v *Value) Index() *Value {
	if n := v.Operands(); len(v.Args) > n {
		return v.Args[n]
	}
	return nil
}

// HasEffect reports whether v must run even if its result is unused.
func (v *Value) HasEffect() bool {
	return v.Is(Volatile) || opTable[v.Op].traits&effect != 0
}

// Writes returns the memory that may read differently after v.
func (v *Value) Writes() AliasSet {
	switch {
	case v.Is(Volatile):
		return AllAliases
	case v.Op == OpStore:
		return v.Alias.Set()
	case opTable[v.Op].traits&clobbers != 0:
		return AllAliases
	}
	return 0
}

// Forget drops what was learnt about v from its place in the graph, before it is moved.
func (v *Value) Forget() {
	v.Flags &^= NoWrap
	if v.Type.IsInteger() {
		v.Range = v.Type.Range()
	}
}

// Offset splits an integer into another and a constant that is added to it.
func (v *Value) Offset() (*Value, int64) {
	if v.Op == OpAdd && v.Type.IsInteger() && v.Args[1].IsConst() {
		return v.Args[0].Current(), v.Args[1].Aux
	}
	return v, 0
}
