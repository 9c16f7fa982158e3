package glue

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/vm"
)

// Layout is what the table's functions need to know of the class library.
type Layout struct {
	String                        *vm.Class
	StringValue, StringCoder      int32
	DirectBuffer                  *vm.Class // the interface
	BufferAddress, BufferCapacity int32
}

// Table is the code behind a VM's JNIEnv. Positions count from its first instruction.
type Table struct {
	*code.Draft
	// Entries has the position of each of [Functions].
	Entries []int
	// NeedsGo says, for each, whether Go may be asked to serve it.
	NeedsGo []bool
	// Attached is an entry with Java's convention. It returns OK from the call of the Env's
	// abi.CFrame, and so goes on with a thread that C started.
	Attached int
}

// inline generates the functions that need no Go, or not in their common case. They stay on the
// native stack, use only the registers that C lets them destroy, and keep the JNIEnv* in arg0.
type inline struct {
	machine
	Layout
	target vm.ForeignTarget
	table  *Table
	index  int // of the function being generated

	// toGo is a C function that has Go serve the operation in result. Its outcome Continue
	// keeps the integer arguments.
	toGo asm.Label
	// returnLocal returns a local reference to the Ref in result, from a running thread.
	returnLocal asm.Label
	// returnCopy returns memory from malloc with the arg3 bytes at arg4, and a zero byte after them.
	returnCopy asm.Label
	exhausted  asm.Label
}

// Table returns the functions of JNI. The draft's frames are empty.
func (g *Generator) Table(layout Layout) *Table {
	g.Reset()
	names := Functions()
	table := &Table{Entries: make([]int, len(names)), NeedsGo: make([]bool, len(names))}
	emitter := emit.New(g.Assembler)
	emitter.Regs.Base, emitter.Regs.Thread = temp0, temp1
	f := &inline{
		machine: machine{emitter, g.libc}, Layout: layout, target: g.target, table: table,
		toGo: g.NewLabel(), returnLocal: g.NewLabel(), returnCopy: g.NewLabel(), exhausted: g.NewLabel(),
	}
	g.callGo(f)
	f.newLocal()
	f.newCopy()

	builders := map[string]func(){}
	f.referenceFunctions(builders)
	f.objectFunctions(builders)
	f.arrayFunctions(builders)
	f.stringFunctions(builders)
	for f.index = FirstFunction; f.index < len(names); f.index++ {
		build, isInline := builders[names[f.index]]
		if isInline {
			g.Align(16)
		} else {
			build = f.handOver
		}
		table.Entries[f.index] = g.Position()
		build()
	}
	table.Draft = g.draft(0, 0, code.ForeignFrame{Upcall: true})
	return table
}

// callGo generates toGo, and the entry Attached, which shares its way back.
func (g *Generator) callGo(f *inline) {
	site, back, goOn := g.NewLabel(), g.NewLabel(), g.NewLabel()
	f.table.Attached = g.Position()
	g.leaveScheduler()
	g.noteSite(site)
	g.unlinkFrame()
	g.Store(asm.W64, asm.At(sp, abi.CFrameOutcome), asm.Imm(ReturnValue))
	g.Const(result, OK)
	g.Jump(back)
	g.Bind(site)
	g.Trap()

	g.Align(16)
	g.Bind(f.toGo)
	g.pushFrame()
	g.saveFloats()
	g.move(env, arg0)
	g.linkFrame()
	g.exit()
	g.Load(asm.W64, result, g.ThreadField(abi.ThreadResult))
	g.unlinkFrame()
	g.Bind(back)
	for i, r := range intArgs() {
		g.Load(asm.W64, r, frameInt(sp, i))
	}
	g.move(f.Regs.Thread, g.Regs.Thread)
	g.Load(asm.W32, temp0, asm.At(sp, abi.CFrameOutcome))
	g.popFrame()
	for outcome, target := range [...]asm.Label{ReturnObject: f.returnLocal, ReturnCopy: f.returnCopy, Continue: goOn} {
		if outcome != ReturnValue {
			g.Branch(asm.Equal, asm.W32, asm.R(temp0), asm.Imm(int32(outcome)), target)
		}
	}
	f.stop()
	g.move(floatResult, result)
	g.Bind(goOn)
	g.Return()
}

// handOver lets Go serve the function. Its arguments must be as C passed them.
func (f *inline) handOver() {
	f.table.NeedsGo[f.index] = true
	f.Move(asm.W32, result, asm.Imm(int32(f.index)))
	f.Jump(f.toGo)
}

// otherwise binds a label that leads to Go.
func (f *inline) otherwise(label asm.Label) {
	f.Bind(label)
	f.handOver()
}

// ask has Go do an operation in the middle of a function, and leaves the thread running.
func (f *inline) ask(operation int32) {
	f.Move(asm.W32, result, asm.Imm(operation))
	f.Call(f.toGo)
}

func (f *inline) loadBase() { f.Const(f.Regs.Base, uint64(f.target.Base)) }

// enter makes the thread running, and loads the base and the thread.
func (f *inline) enter() {
	running := f.NewNearLabel()
	f.Load(asm.W64, f.Regs.Thread, asm.At(arg0, abi.EnvThread))
	f.run(f.target.Attention)
	f.JumpIf(asm.Equal, running)
	f.ask(OpAwait)
	f.Bind(running)
	f.loadBase()
}

// leave returns to C from a running thread.
func (f *inline) leave() {
	f.stop()
	f.Return()
}

// resolveObject is resolve for a jobject that must not be null.
func (f *inline) resolveObject(dst, handle asm.Reg) { f.Load(asm.W32, dst, asm.At(handle, 0)) }

// aroundLibc keeps arg0, the thread and two more registers across code that calls C. The
// code finds those two at stashed(0) and stashed(1).
func (f *inline) aroundLibc(first, second asm.Reg, calls func()) {
	f.Push(asm.R(arg0))
	f.Push(asm.R(second))
	f.Push(asm.R(first))
	calls()
	f.Pop(asm.R(first))
	f.Pop(asm.R(second))
	f.Pop(asm.R(arg0))
	f.Load(asm.W64, f.Regs.Thread, asm.At(arg0, abi.EnvThread))
}

func stashed(i int32) asm.Mem { return asm.At(sp, 8*i) }

// memmove copies arg2 bytes. Neither address is in arg0.
func (f *inline) memmove(to, from asm.Reg) {
	f.move(arg0, to)
	f.move(arg1, from)
	f.callAddress(f.libc.Memmove)
}

// reportCopy sets a jboolean, unless its address is null.
func (f *inline) reportCopy(address asm.Reg, isCopy int32) {
	done := f.NewNearLabel()
	f.ifNull(asm.Equal, address, done)
	f.Store(asm.W8, asm.At(address, 0), asm.Imm(isCopy))
	f.Bind(done)
}

// newCopy generates returnCopy.
func (f *inline) newCopy() {
	f.Bind(f.returnCopy)
	f.aroundLibc(arg3, arg4, func() {
		failed := f.NewNearLabel()
		f.LoadAddress(asm.W64, arg0, asm.At(arg3, 1))
		f.callAddress(f.libc.Malloc)
		f.ifNull(asm.Equal, result, failed)
		f.Load(asm.W64, arg2, stashed(0))
		f.Load(asm.W64, arg1, stashed(1))
		f.Store(asm.W8, asm.Indexed(result, arg2, 1, 0), asm.Imm(0))
		f.memmove(result, arg1)
		f.Bind(failed)
	})
	f.leave()
}
