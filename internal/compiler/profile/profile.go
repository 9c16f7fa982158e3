// Package profile lays out the cells of a method's instructions: the caches and counters
// that baseline code fills and the optimiser reads.
//
// The cells lie in bytecode order from abi.MethodCells.Profile, and the layout depends only
// on the bytecode and its constant pool. Threads update them without locking, so counts
// are approximate, and wrap.
package profile

import (
	"iter"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

// Kind is the type of an instruction's cells.
type Kind uint8

// The kinds of cells.
const (
	None    Kind = iota
	Call         // an abi.CallSite: invokevirtual and invokeinterface
	Dynamic      // an abi.DynamicSite: invokedynamic and signature polymorphic calls
	Branch       // a BranchSite: conditional branches
	Switch       // a uint32 count for each case, in order, and a last one for the default
	Type         // a TypeSite: checkcast, instanceof and aastore
)

// Alignment is the boundary on which a method's cells must start.
const Alignment = 8

// BranchSite counts what a conditional branch did.
type BranchSite struct{ Executed, FellThrough uint32 }

// Taken returns how often the branch jumped.
func (b BranchSite) Taken() uint32 { return b.Executed - min(b.FellThrough, b.Executed) }

// TypeSite records what a type test saw. Its classes are those of the tested objects, or
// for aastore those of the arrays in which an object was stored.
type TypeSite struct {
	Classes     [2]abi.Offset // the first two
	MoreClasses bool
	Null        bool // the tested or stored value was null
	Failed      bool // an object was not of the type
	_           [5]byte
}

// Field offsets for generated code, which a test compares with the structs.
const (
	BranchExecuted    = 0
	BranchFellThrough = 4
	TypeClasses       = 0
	TypeMoreClasses   = 8
	TypeNull          = 9
	TypeFailed        = 10
	CounterSize       = 4
)

// Site is where an instruction's cells are.
type Site struct {
	BCI  int
	Kind Kind
	At   abi.Offset // from the start of the method's cells
}

// CellsOf returns the kind and size of the cells of the instruction in, which is at bci.
func CellsOf(pool *classfile.Pool, code []byte, bci int, in classfile.Instruction) (Kind, abi.Offset) {
	switch op := in.Op; {
	case op >= classfile.OpIfeq && op <= classfile.OpIfAcmpne, op == classfile.OpIfnull, op == classfile.OpIfnonnull:
		return Branch, sizeOf[BranchSite]()
	case op == classfile.OpInvokedynamic,
		(op == classfile.OpInvokevirtual || op == classfile.OpInvokestatic) && PolymorphismOf(pool, in.Index()) != NotPolymorphic:
		return Dynamic, sizeOf[abi.DynamicSite]()
	case op == classfile.OpInvokevirtual, op == classfile.OpInvokeinterface:
		return Call, sizeOf[abi.CallSite]()
	case TestsType(op):
		return Type, sizeOf[TypeSite]()
	case op == classfile.OpTableswitch, op == classfile.OpLookupswitch:
		counters := abi.Offset(classfile.ReadSwitch(code, bci).Len() + 1)
		return Switch, region.AlignUp(counters*CounterSize, Alignment)
	}
	return None, 0
}

// TestsType reports whether an opcode has a [TypeSite].
func TestsType(op classfile.Opcode) bool {
	return op == classfile.OpCheckcast || op == classfile.OpInstanceof || op == classfile.OpAastore
}

func sizeOf[T any]() abi.Offset { return abi.Offset(region.SizeOf[T]()) }

// walk visits the instructions that have cells, and returns where it stopped.
func walk(pool *classfile.Pool, code []byte, visit func(Site) bool) (end abi.Offset) {
	for bci := 0; bci < len(code); {
		in := classfile.Decode(code, bci)
		kind, size := CellsOf(pool, code, bci, in)
		if kind != None && !visit(Site{bci, kind, end}) {
			break
		}
		end += size
		bci += int(in.Length)
	}
	return end
}

// Sites iterates over the instructions that have cells.
func Sites(pool *classfile.Pool, code []byte) iter.Seq[Site] {
	return func(yield func(Site) bool) { walk(pool, code, yield) }
}

// Size returns the bytes of cells that a method needs.
func Size(pool *classfile.Pool, code []byte) uint32 {
	return uint32(walk(pool, code, func(Site) bool { return true }))
}

// ForgetClasses clears the caches and records, in the cells at start, that name a class
// for which dead is true. No thread may be running Java code.
func ForgetClasses(space *region.Region, start abi.Offset, pool *classfile.Pool, code []byte, dead func(class abi.Offset) bool) {
	for site := range Sites(pool, code) {
		switch site.Kind {
		case Call:
			cells := region.At[abi.CallSite](space, start+site.At)
			for i, entry := range cells.Cache {
				if entry != 0 && dead(abi.Offset(entry)) {
					cells.Cache[i], cells.Hits[i] = 0, 0
				}
			}
		case Type:
			cells := region.At[TypeSite](space, start+site.At)
			for i, class := range cells.Classes {
				if class != 0 && dead(class) {
					cells.Classes[i] = 0
				}
			}
		}
	}
}
