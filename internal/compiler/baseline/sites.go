package baseline

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
)

// slowPath is a call of a stub that is kept out of line, after all the blocks.
type slowPath struct {
	start, back asm.Label // back is zero if the stub throws
	stub        abi.Offset
	site        code.Site
	// The first operandCount operands are loaded into Result and Scratch, the second first.
	operandCount uint8
	operands     [2]asm.Operand
}

func (c *Compiler) service(service abi.Service) abi.Offset { return c.stubs.Plain.Service[service] }

// describe fills in a zeroed site from the current state. Records are filled in place,
// since copying one just after its narrow fields were written stalls the processor.
func (c *Compiler) describe(site *code.Site, flags code.SiteFlags) {
	var inRegisters, virtual uint16
	for slot := range min(c.depth, trackedSlots) {
		if place := c.values[slot].place; place == inRegister {
			inRegisters |= 1 << slot
		} else if place != atHome {
			virtual |= 1 << slot
		}
	}
	site.BCI, site.Flags, site.InRegisters, site.Virtual = uint16(c.bci), flags, uint8(inRegisters), virtual
	site.Cells = uint16(min(c.positions[c.bci].cells/4, code.FarCells))
}

// addSite records the call that has just been emitted.
func (c *Compiler) addSite(flags code.SiteFlags) {
	c.sites = append(c.sites, code.Site{})
	site := &c.sites[len(c.sites)-1]
	c.describe(site, flags)
	site.PC = uint32(c.Position())
}

func (c *Compiler) callStub(stub abi.Offset, flags code.SiteFlags) {
	c.CallOffset(stub)
	c.addSite(flags)
}

// slowCall returns a label at which a stub will be called in the current state.
func (c *Compiler) slowCall(stub abi.Offset, flags code.SiteFlags, operands ...asm.Operand) asm.Label {
	c.slowPaths = append(c.slowPaths, slowPath{})
	path := &c.slowPaths[len(c.slowPaths)-1]
	path.start, path.stub, path.operandCount = c.NewLabel(), stub, uint8(len(operands))
	c.describe(&path.site, flags)
	if len(operands) > 0 {
		path.operands = [...]asm.Operand{operands[0], operands[len(operands)-1]}
	}
	return path.start
}

// rejoin makes the last slow call come back here.
func (c *Compiler) rejoin() {
	back := c.NewLabel()
	c.Bind(back)
	c.slowPaths[len(c.slowPaths)-1].back = back
}

func (c *Compiler) emitSlowPaths() {
	for i := range c.slowPaths {
		path := &c.slowPaths[i]
		c.Bind(path.start)
		if path.operandCount > 1 {
			c.Move(asm.W32, c.Regs.Scratch, path.operands[1])
		}
		if path.operandCount > 0 {
			c.Move(asm.W32, c.Regs.Result, path.operands[0])
		}
		c.CallOffset(path.stub)
		c.sites = append(c.sites, path.site)
		c.sites[len(c.sites)-1].PC = uint32(c.Position())
		if path.back != 0 {
			c.Jump(path.back)
		}
	}
	c.Trap() // the last return address must lie within the code
}

func (c *Compiler) linkCell(index classfile.Index, field int32) asm.Mem {
	return c.Global(c.class.Link(index).Cells).Plus(field)
}

// linked loads a link cell into Result, linking the instruction if the cell is empty. That
// may move objects, so it must come before operands are loaded.
func (c *Compiler) linked(cell asm.Mem) {
	c.Load(asm.W32, c.Regs.Result, cell)
	c.BranchIfZero(c.Regs.Result, c.slowCall(c.service(abi.ServiceLink), 0))
	c.rejoin()
	c.Fence(asm.Acquire)
}

// object returns the register of a reference slot that has been checked for null.
func (c *Compiler) object(slot int) asm.Reg {
	r := c.register(asm.W32, slot)
	c.checkNull(slot, asm.R(r))
	return r
}

// checkNull throws if a slot, whose value is also the given operand, is null.
func (c *Compiler) checkNull(slot int, value asm.Operand) {
	if c.isNotNull(slot) {
		return
	}
	if value.IsImm() {
		value = asm.R(c.register(asm.W32, slot))
	}
	c.Branch(asm.Equal, asm.W32, value, asm.Imm(0), c.slowCall(c.service(abi.ServiceThrowNull), 0))
	c.noteNotNull(slot)
}
