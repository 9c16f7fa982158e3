package glue

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// call generates a routine with Java's convention that calls C. Its frame has the references
// among the arguments, whose addresses are their jobjects, then the other arguments and the
// outer frame of local references.
type call struct {
	*Generator
	Signature
	method *vm.Method // nil for a downcall
	cell   abi.Offset // has the method's function

	slots      []int32 // of the parameters
	references int32   // bytes
	// A synchronized method keeps these across its monitor's slow paths.
	monitor, returned, thrown int32
	outerLocals               int32
	size                      int32
}

// NativeMethod returns the code of a native method whose JNI function's address is in a cell.
func (g *Generator) NativeMethod(m *vm.Method, cell abi.Offset) *code.Draft {
	c := call{Generator: g, Signature: signatureOf(m), method: m, cell: cell}
	c.generate()
	draft := g.draft(m.Self, c.size, code.ForeignFrame{References: uint32(c.references / 8)})
	draft.Profile = cell
	return draft
}

// Downcall returns code that calls the function that its Target parameter names.
func (g *Generator) Downcall(s Signature) *code.Draft {
	c := call{Generator: g, Signature: s}
	c.generate()
	return g.draft(0, c.size, code.ForeignFrame{References: uint32(c.references / 8)})
}

func (c *call) isSynchronized() bool { return c.method != nil && c.method.IsSynchronized() }

func (c *call) layOut() {
	word := func() int32 {
		c.size += 8
		return c.size - 8
	}
	c.slots = make([]int32, len(c.Parameters))
	place := func(references bool) {
		for i, p := range c.Parameters {
			if (p.Kind == classfile.Reference) == references {
				c.slots[i] = word()
			}
		}
	}
	place(true)
	if c.isSynchronized() {
		c.monitor, c.returned, c.thrown = word(), word(), word()
	}
	c.references = c.size
	place(false)
	c.outerLocals = c.size
	c.size += int32(region.SizeOf[abi.LocalFrame]())
}

func (c *call) generate() {
	c.Reset()
	c.layOut()
	site, overflow, throw := c.NewLabel(), c.NewLabel(), c.NewLabel()
	c.GrowStack(c.size)
	c.spill()
	if c.isSynchronized() {
		c.Load(asm.W32, result, asm.At(sp, c.slots[0]))
		c.Store(asm.W32, asm.At(sp, c.monitor), asm.R(result))
		c.Store(asm.W32, asm.At(sp, c.returned), asm.Imm(0))
		c.Store(asm.W32, asm.At(sp, c.thrown), asm.Imm(0))
		c.CallOffset(c.target.SlowPaths.Lock)
	}
	c.leaveScheduler()
	c.Load(asm.W64, temp1, asm.At(env, abi.EnvSP))
	c.Branch(asm.Below, asm.W64, asm.R(temp1), asm.M(asm.At(env, abi.EnvSPLimit)), overflow)
	c.pushLocals()
	c.noteSite(site)

	c.move(frame, sp)
	c.LoadAddress(asm.W64, sp, asm.At(temp1, -c.stackBytes()))
	c.passArguments()
	if !c.Critical {
		c.stop()
	}
	if c.method != nil {
		c.CallIndirect(asm.M(c.Global(c.cell)))
	} else {
		c.CallIndirect(asm.M(asm.At(frame, c.slots[c.find(Target)])))
	}
	c.Bind(site)
	c.move(sp, frame)
	c.keepResult()
	if !c.Critical {
		c.runOnJavaStack()
	}
	c.finish(throw)

	c.Bind(throw)
	c.CallOffset(c.target.SlowPaths.Service[abi.ServiceThrow])
	c.Bind(overflow)
	if c.isSynchronized() {
		c.unlock()
	}
	c.serve(OpOverflow)
	c.Trap()
}

func (c *call) spill() {
	first := 0
	if c.method != nil && c.method.IsStatic() {
		first = 1
		c.Load(asm.W32, result, c.Global(c.method.Class().Mirror))
		c.Store(asm.W64, asm.At(sp, c.slots[0]), asm.R(result))
	}
	for i, slot := range c.slots[first:] {
		source := result
		if i < abi.RegisterArgs {
			source = c.Regs.Args[i]
		} else {
			c.Load(asm.W64, source, c.Argument(i))
		}
		c.Store(asm.W64, asm.At(sp, slot), asm.R(source))
	}
}

// pushLocals starts a frame of local references. An abi.LocalFrame is two words, Top first.
func (c *call) pushLocals() {
	c.Load(asm.W64, result, asm.At(env, abi.EnvLocalsTop))
	c.Load(asm.W64, temp0, asm.At(env, abi.EnvLocalsFree))
	c.Store(asm.W64, asm.At(sp, c.outerLocals), asm.R(result))
	c.Store(asm.W64, asm.At(sp, c.outerLocals+8), asm.R(temp0))
	c.Store(asm.W32, asm.At(env, abi.EnvLocalsBase), asm.R(result))
	c.Store(asm.W64, asm.At(env, abi.EnvLocalsFree), asm.Imm(0))
}

func (c *call) popLocals() {
	c.Load(asm.W64, temp0, asm.At(sp, c.outerLocals))
	c.Load(asm.W64, temp1, asm.At(sp, c.outerLocals+8))
	c.Store(asm.W64, asm.At(env, abi.EnvLocalsTop), asm.R(temp0))
	c.Store(asm.W64, asm.At(env, abi.EnvLocalsFree), asm.R(temp1))
}

func (c *call) stackBytes() int32 {
	var end uint32
	for _, p := range c.Parameters {
		if p.Role == OnStack {
			end = max(end, uint32(p.Offset)+8)
		}
	}
	return int32(region.AlignUp(end, stackAlignment))
}

func (c *call) passArguments() {
	if c.method != nil {
		c.move(arg0, env)
	}
	for i, p := range c.Parameters {
		switch p.Role {
		case InRegister:
			c.loadArgument(p.Register, i)
		case OnStack:
			c.loadArgument(temp0, i)
			c.Store(asm.W64, asm.At(sp, p.Offset), asm.R(temp0))
		default:
		}
	}
}

// loadArgument loads a parameter as C takes it. It destroys temp1.
func (c *call) loadArgument(dst asm.Reg, i int) {
	slot := asm.At(frame, c.slots[i])
	switch {
	case c.Parameters[i].Kind != classfile.Reference:
		c.Load(asm.W64, dst, slot)
	case c.method != nil && i == 0:
		c.LoadAddress(asm.W64, dst, slot)
	case c.method != nil:
		c.Load(asm.W32, dst, slot)
		c.LoadAddress(asm.W64, temp1, slot)
		c.Compare(asm.W32, asm.R(dst), asm.Imm(0))
		c.Select(asm.NotEqual, asm.W64, dst, temp1, dst)
	default:
		c.Load(asm.W32, dst, slot)
		c.LoadAddress(asm.W64, temp1, c.Field(dst, 0))
		c.Compare(asm.W32, asm.R(dst), asm.Imm(0))
		c.Select(asm.NotEqual, asm.W64, dst, temp1, dst)
		c.Binary(asm.Add, asm.W64, dst, dst, asm.M(asm.At(frame, c.slots[i+1])))
	}
}

// keepResult stores what goes to memory, and leaves a plain result in kept, in Java's form.
func (c *call) keepResult() {
	if buffer := c.find(ReturnBuffer); buffer >= 0 {
		c.loadArgument(temp0, buffer)
		c.eachReturned(func(r asm.Reg, offset int32, w asm.Width) { c.Store(w, asm.At(temp0, offset), asm.R(r)) })
	}
	if state := c.find(CapturedState); state >= 0 {
		c.loadArgument(temp0, state)
		c.Load(asm.W64, temp1, asm.At(env, abi.EnvErrno))
		c.Load(asm.W32, temp1, asm.At(temp1, 0))
		c.Store(asm.W32, asm.At(temp0, 0), asm.R(temp1))
	}
	switch c.Result {
	case classfile.Void:
	case classfile.Boolean:
		c.Compare(asm.W8, asm.R(result), asm.Imm(0))
		c.SetIf(asm.NotEqual, kept)
	case classfile.Reference:
		c.move(kept, result)
	case classfile.Float, classfile.Double:
		c.Extend(c.Result, kept, asm.R(floatResult))
	default:
		c.Extend(c.Result, kept, asm.R(result))
	}
}

// finish returns, or jumps to throw with the exception that C code has left pending.
func (c *call) finish(throw asm.Label) {
	c.Load(asm.W32, result, asm.At(env, abi.EnvPending))
	c.Store(asm.W64, asm.At(env, abi.EnvPending), asm.Imm(0)) // and Idle
	if c.Result == classfile.Reference {
		// With an exception, C code may return any bits.
		failed := c.NewNearLabel()
		c.BranchIfNotZero(result, failed)
		c.resolve(kept, kept)
		if c.isSynchronized() {
			c.Store(asm.W32, asm.At(sp, c.returned), asm.R(kept))
		}
		c.Bind(failed)
	}
	c.popLocals()
	if c.isSynchronized() {
		c.Store(asm.W32, asm.At(sp, c.thrown), asm.R(result))
		c.unlock()
		c.Load(asm.W32, result, asm.At(sp, c.thrown))
		if c.Result == classfile.Reference {
			c.Load(asm.W32, kept, asm.At(sp, c.returned))
		}
	}
	c.BranchIfNotZero(result, throw)
	c.move(result, kept)
	c.GrowStack(-c.size)
	c.Return()
}

func (c *call) unlock() {
	c.Load(asm.W32, result, asm.At(sp, c.monitor))
	c.CallOffset(c.target.SlowPaths.Unlock)
}
