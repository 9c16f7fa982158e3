package baseline

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
)

// smallFrame is the most that is built before the stack is checked, within abi.StackSlack.
const smallFrame = 1 << 10

func (c *Compiler) prologue() {
	c.bci = 0
	c.resetStack(0)
	size := int32(c.frame.Size())
	if size > smallFrame {
		c.checkLargeFrame(size)
	}
	c.GrowStack(size)
	c.storeParameters()

	poll := c.slowCall(c.service(abi.ServicePoll), code.SitePrologue)
	c.tick(abi.CallTick, poll)
	// A method without calls can neither recurse nor run for long between its loops' polls.
	// Class initialisers start one another without any call.
	if c.makesCalls || c.method.IsStatic() && c.method.Name() == "<clinit>" {
		c.CheckStack(c.Regs.SP, poll)
		c.BurnFuel(1, poll)
	}
	c.rejoin()

	if c.frame.Synchronized {
		c.loadMonitorObject()
		c.callStub(c.stubs.Plain.Lock, code.SitePrologue)
		c.loadMonitorObject() // it may have moved while the thread was blocked
		c.Store(asm.W64, asm.At(c.Regs.SP, code.LockedObject), asm.R(c.Regs.Result))
	}
}

func (c *Compiler) checkLargeFrame(size int32) {
	c.LoadAddress(asm.W64, c.Regs.Scratch, asm.At(c.Regs.SP, -size))
	c.Compare(asm.W64, asm.R(c.Regs.Scratch), asm.M(c.ThreadField(abi.ThreadStackLimit)))
	c.JumpOffsetIf(asm.Below, c.stubs.StackOverflow)
}

func (c *Compiler) storeParameters() {
	c.readDescriptor(c.method.Descriptor(), !c.method.IsStatic())
	local := 0
	for i, kind := range c.params {
		src := c.Regs.Scratch
		if i < abi.RegisterArgs {
			src = c.Regs.Args[i]
		} else {
			c.Load(asm.W64, src, c.Argument(i))
		}
		c.Store(asm.W64, c.local(local), asm.R(src))
		local += kind.Slots()
	}
}

// tick counts towards optimising the method, and jumps when the count carries.
func (c *Compiler) tick(step int32, poll asm.Label) {
	c.Modify(asm.Add, asm.W32, c.Global(c.method.Cells).Plus(abi.MethodCellsTicks), asm.Imm(step))
	c.JumpIf(asm.Carry, poll)
}

func (c *Compiler) loadMonitorObject() {
	if c.method.IsStatic() {
		c.Load(asm.W32, c.Regs.Result, c.Global(c.class.Mirror))
	} else {
		c.Load(asm.W32, c.Regs.Result, c.local(0))
	}
}

// epilogue compiles a return of a value of a kind, as it is on the stack.
func (c *Compiler) epilogue(kind classfile.Kind) {
	result := c.Regs.Result
	if c.class.Super() == nil && c.method.IsConstructor() {
		c.registerFinalizer(asm.M(c.local(0)))
	}
	if c.frame.Synchronized {
		c.Load(asm.W32, result, asm.At(c.Regs.SP, code.LockedObject))
		c.callStub(c.stubs.Plain.Unlock, code.SiteEpilogue)
	}
	if kind != classfile.Void {
		slot := c.depth - kind.Slots()
		c.copyTo(widthOf(kind), result, slot)
		if v := c.value(slot); v.place != isConstant || v.bits > 1 {
			c.narrow(c.method.Result, result)
		}
	}
	c.GrowStack(-int32(c.frame.Size()))
	c.Return()
}

// registerFinalizer does the work of Object's constructor (JLS 12.6.1).
func (c *Compiler) registerFinalizer(object asm.Operand) {
	class := c.Regs.Result
	c.Move(asm.W32, class, object)
	c.LoadClass(class, class)
	c.TestClassFlags(class, abi.ClassFinalizable)
	c.JumpIf(asm.NotZero, c.slowCall(c.service(abi.ServiceRegisterFinalizer), 0, object))
	c.rejoin()
}
