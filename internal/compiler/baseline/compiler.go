// Package baseline compiles bytecode to machine code in one pass, in place of an interpreter.
//
// The code speculates on nothing and depends only on the method's class and its supertypes,
// so it never becomes invalid. Whatever else an instruction needs it finds in a link cell,
// which abi.ServiceLink fills on first use. As it runs it fills the method's profile.
//
// The compiler tracks no types, only where each operand stack slot is (see stack.go). Locals
// are always in the frame. Every place that can leave for Go is recorded as a code.Site,
// from which the VM finds the references with the help of the bytecode.
package baseline

import (
	"cmp"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Variant is a kind of baseline code. All variants of a method share its frame layout and profile.
type Variant uint8

// The variants.
const (
	Ordinary Variant = iota
	// Resumable code can be entered before any instruction and after any call.
	Resumable
	// Step is Resumable code that calls abi.ServiceStep before each instruction.
	Step
)

// usualExpansion is a little more than the bytes of code that a byte of bytecode becomes.
const usualExpansion = 12

// Compiler compiles one method at a time, and reuses its memory for the next.
type Compiler struct {
	*emit.Emitter
	stubs   *stubs.Table
	library *abi.Library
	floats  [2]asm.Reg
	place   func(abi.Offset)

	method *methodarea.Method
	class  *methodarea.Class
	pool   classfile.Pool
	body   classfile.Code
	frame  code.FrameLayout
	survey

	variant Variant
	profile abi.Offset
	bci     int
	operands
	params    []classfile.Kind
	targets   []asm.Label
	slowPaths []slowPath
	sites     []code.Site
	entries   []code.EntryPoint
	draft     code.Draft
}

// New returns a compiler that has an assembler to itself. It reads library as it compiles,
// so the VM may fill that in bit by bit while it boots.
func New(assembler asm.Assembler, table *stubs.Table, library *abi.Library) *Compiler {
	c := &Compiler{Emitter: emit.New(assembler), stubs: table, library: library}
	c.floats[0] = c.Regs.Vector.First()
	c.floats[1] = (c.Regs.Vector &^ asm.SetOf(c.floats[0])).First()
	c.place = func(at abi.Offset) { assembler.Link(at) }
	return c
}

// Begin takes up a method, and returns the bytes of profile cells that it needs. Its
// bytecode must be verifiable, and without subroutines.
func (c *Compiler) Begin(method *methodarea.Method) (profileSize uint32) {
	c.method, c.class, c.body = method, method.Class(), method.Code()
	c.pool = c.class.Pool()
	c.frame = code.FrameLayout{Locals: c.body.MaxLocals, Stack: c.body.MaxStack, Synchronized: method.IsSynchronized()}
	c.scan()
	return uint32(c.profileSize)
}

// Compile compiles the method given to Begin, once, for profile cells at an Offset. The draft
// is good until the next Begin.
func (c *Compiler) Compile(profile abi.Offset, variant Variant) *code.Draft {
	c.Reset()
	c.variant, c.profile = variant, profile
	// Growing by steps through a large initialiser would touch several times the memory.
	size := len(c.body.Bytecode)
	c.Reserve(size * usualExpansion)
	c.slowPaths, c.sites, c.entries = emptied(c.slowPaths, size/4), emptied(c.sites, size/2), c.entries[:0]

	c.prologue()
	c.compileFrom(0)
	c.compileHandlers()
	c.emitSlowPaths()
	c.Finish()

	slices.SortFunc(c.entries, func(a, b code.EntryPoint) int {
		return cmp.Or(cmp.Compare(a.BCI, b.BCI), cmp.Compare(a.Kind, b.Kind))
	})
	c.draft = code.Draft{
		Kind: code.Baseline, Method: c.method.Self, FrameSize: c.frame.Size(),
		Profile: profile, ProfileSize: uint32(c.profileSize),
		Code: c.Link(abi.CodeStart), Place: c.place,
	}
	if variant != Ordinary {
		c.draft.Kind = code.Resumable
	}
	c.draft.Tables[code.SiteTable] = code.TableBytes(c.sites)
	c.draft.Tables[code.EntryTable] = code.TableBytes(c.entries)
	return &c.draft
}

// instruction compiles the instruction at c.bci.
func (c *Compiler) instruction(in classfile.Instruction) {
	switch op := in.Op; {
	case op == classfile.OpNop:
	case op <= classfile.OpSipush:
		c.literal(op.Kind(), in.Value())
	case op <= classfile.OpLdc2W:
		c.loadConstant(in.Index())
	case op <= classfile.OpAload3:
		c.loadLocal(op.Kind(), in.Local())
	case op <= classfile.OpSaload:
		c.loadElement(op.Kind())
	case op <= classfile.OpAstore3:
		c.storeLocal(op.Kind(), in.Local())
	case op <= classfile.OpSastore:
		c.storeElement(op.Kind())
	case op <= classfile.OpSwap:
		c.shuffle(op.Info())
	case op <= classfile.OpLxor:
		c.arithmetic(op)
	case op == classfile.OpIinc:
		c.increment(in.Local(), int32(in.Value()))
	case op <= classfile.OpI2s:
		c.convert(classfile.Kind(op.Info().Pops[0]), op.Kind())
	case op <= classfile.OpDcmpg:
		c.compare(op)
	case op <= classfile.OpIfAcmpne, op == classfile.OpIfnull, op == classfile.OpIfnonnull:
		c.branch(op, in.Target())
	case op >= classfile.OpIreturn && op <= classfile.OpReturn:
		c.epilogue(op.Kind())
	case op >= classfile.OpGetstatic && op <= classfile.OpPutfield:
		c.accessField(op, in.Index())
	case op >= classfile.OpInvokevirtual && op <= classfile.OpInvokedynamic:
		c.invoke(op, in.Index())
	default:
		c.otherInstruction(in)
	}
}

func (c *Compiler) otherInstruction(in classfile.Instruction) {
	switch in.Op {
	case classfile.OpGoto, classfile.OpGotoW:
		c.sendHome(c.depth)
		c.Jump(c.labelOf(in.Target()))
	case classfile.OpTableswitch, classfile.OpLookupswitch:
		c.switchOn(classfile.ReadSwitch(c.body.Bytecode, c.bci))
	case classfile.OpNew:
		c.newInstance(in.Index())
	case classfile.OpNewarray:
		c.Move(asm.W32, c.Regs.Result, emit.OffsetImm(c.library.PrimitiveArrays[in.Value()]))
		c.newArray()
	case classfile.OpAnewarray:
		c.Load(asm.W32, c.Regs.Result, c.linkCell(in.Index(), abi.ClassLinkArray))
		c.newArray()
	case classfile.OpMultianewarray:
		c.newMultiArray(in.Index(), in.Value())
	case classfile.OpArraylength:
		c.arrayLength()
	case classfile.OpAthrow:
		c.copyTo(asm.W32, c.Regs.Result, c.depth-1)
		c.callStub(c.service(abi.ServiceThrow), 0)
	case classfile.OpCheckcast:
		c.typeTest(c.stubs.Instructions.CheckCast, in.Index())
	case classfile.OpInstanceof:
		c.typeTest(c.stubs.Instructions.InstanceOf, in.Index())
		c.depth--
		c.pushRegister(classfile.Int, c.Regs.Result)
	case classfile.OpMonitorenter:
		c.monitor(c.stubs.Plain.Lock)
	case classfile.OpMonitorexit:
		c.monitor(c.stubs.Plain.Unlock)
	default:
		panic("baseline: " + c.method.String() + " still has " + in.Op.String())
	}
}
