package baseline

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

// readDescriptor lists a method's parameters in c.params.
func (c *Compiler) readDescriptor(descriptor string, hasReceiver bool) (slots int, result classfile.Kind) {
	c.params = c.params[:0]
	if hasReceiver {
		c.params, slots = append(c.params, classfile.Reference), 1
	}
	at := 1
	for ; descriptor[at] != ')'; at = classfile.FieldEnd(descriptor, at) {
		kind := classfile.KindOf(descriptor[at:])
		c.params, slots = append(c.params, kind), slots+kind.Slots()
	}
	return slots, classfile.KindOf(descriptor[at+1:])
}

// invoke finds the callee's cells while the arguments are still on the stack, where a
// collection can update them, and only then passes them.
func (c *Compiler) invoke(op classfile.Opcode, index classfile.Index) {
	hasReceiver := op != classfile.OpInvokestatic && op != classfile.OpInvokedynamic
	slots, result := c.readDescriptor(c.pool.Descriptor(index), hasReceiver)
	base, hasAppendix := c.depth-slots, false
	switch kind := c.positions[c.bci].cellsKind; {
	case kind == profile.Call:
		c.selectByCache(base)
	case kind == profile.Dynamic:
		if hasAppendix = !c.selectHandleTarget(op, index, base); hasAppendix {
			c.linked(c.Global(c.cells()).Plus(abi.DynamicSiteTarget))
			if hasReceiver {
				c.checkNull(base, c.operand(asm.W32, base))
			}
		}
	case op == classfile.OpInvokestatic:
		c.selectDirect(index, true, abi.MethodLinkStatic)
	case !c.selectSpecial(index, base):
		c.depth = base
		return
	}

	c.spillRegisters(base)
	c.passArguments(base)
	if hasAppendix {
		c.passAppendix()
	}
	c.CallCells()
	c.depth = base
	c.addSite(code.SiteCall)
	if c.variant != Ordinary {
		c.addEntry(code.EntryAfterCall)
	}
	if result != classfile.Void {
		c.pushRegister(result, c.Regs.Result)
	}
}

// passArguments works upwards, which is safe because an argument's register is never
// later than its slot's.
func (c *Compiler) passArguments(slot int) {
	for i, kind := range c.params {
		if i < abi.RegisterArgs {
			c.copyTo(widthOf(kind), c.Regs.Args[i], slot)
		} else {
			c.storeWord(c.Argument(i), slot)
		}
		slot += kind.Slots()
	}
}

func (c *Compiler) passAppendix() {
	root, i := c.Regs.Scratch, len(c.params)
	c.Load(asm.W32, root, c.Global(c.cells()).Plus(abi.DynamicSiteAppendix))
	if i < abi.RegisterArgs {
		c.Load(asm.W32, c.Regs.Args[i], c.Within(root, 0))
		return
	}
	c.Load(asm.W32, root, c.Within(root, 0))
	c.Store(asm.W64, c.Argument(i), asm.R(root))
}

func (c *Compiler) selectDirect(index classfile.Index, static bool, cell int32) {
	if own := c.ownMethod(index, static); own != nil {
		c.Move(asm.W32, c.Regs.Result, emit.OffsetImm(own.Cells))
	} else {
		c.linked(c.linkCell(index, cell))
	}
}

// selectSpecial reports whether a call is needed: Object's constructor is compiled in place,
// except in Resumable code, where every invoke has a return address.
func (c *Compiler) selectSpecial(index classfile.Index, receiver int) bool {
	class, name, descriptor := c.pool.MemberRef(index)
	if name != "<init>" {
		c.selectDirect(index, false, abi.MethodLinkSpecial)
		c.checkNull(receiver, c.operand(asm.W32, receiver))
		return true
	}
	if c.variant != Ordinary || descriptor != "()V" || c.pool.ClassName(class) != "java/lang/Object" {
		c.selectDirect(index, false, abi.MethodLinkSpecial)
		return true
	}
	// The receiver is a plain Object, or an instance of this class.
	if !c.class.Access.Has(classfile.AccFinal) || c.class.Flags&abi.ClassFinalizable != 0 {
		c.registerFinalizer(c.operand(asm.W32, receiver))
	}
	return false
}

// selectByCache tries the first entry of the inline cache. The stub does the rest, and
// handles null too, because a failure to link comes before NullPointerException.
func (c *Compiler) selectByCache(receiver int) {
	site, class := c.Regs.Result, c.Regs.Scratch
	miss := c.slowCall(c.stubs.Instructions.CacheMiss, 0)
	c.LoadAddress(asm.W64, site, c.Global(c.cells()))
	c.copyTo(asm.W32, class, receiver)
	if !c.isNotNull(receiver) {
		c.BranchIfZero(class, miss)
		c.noteNotNull(receiver)
	}
	c.LoadClass(class, class)
	c.Branch(asm.NotEqual, asm.W32, asm.R(class), asm.M(asm.At(site, abi.CallSiteCache)), miss)
	c.Fence(asm.Acquire)
	c.Increment(asm.At(site, abi.CallSiteHits))
	c.Load(asm.W32, c.Regs.Result, asm.At(site, abi.CallSiteCache+4))
	c.rejoin()
}

// selectHandleTarget compiles invokeBasic and the linkTo methods, and reports whether the
// call is one of them. Only their own package has access to them.
func (c *Compiler) selectHandleTarget(op classfile.Opcode, index classfile.Index, base int) bool {
	if op == classfile.OpInvokedynamic || !strings.HasPrefix(c.class.Name(), "java/lang/invoke/") {
		return false
	}
	target, which := c.Regs.Result, profile.PolymorphismOf(&c.pool, index)
	switch which {
	case profile.LinkedByLibrary:
		return false
	case profile.InvokeBasic:
		c.LoadHandleTarget(c.library, target, c.object(base))
		return true
	}
	c.params = c.params[:len(c.params)-1]
	if which == profile.LinkToNative {
		c.Load(asm.W32, target, c.Field(c.object(c.depth-1), abi.DowncallCells))
		return true
	}
	c.LoadMemberTarget(c.library, target, c.object(c.depth-1))
	switch which {
	case profile.LinkToVirtual, profile.LinkToInterface:
		c.LoadClass(c.Regs.Scratch, c.object(base))
		c.callStub(c.stubs.Plain.Select, 0)
		return true
	case profile.LinkToSpecial:
		c.checkNull(base, c.operand(asm.W32, base))
	}
	c.LoadCells(target, target)
	return true
}
