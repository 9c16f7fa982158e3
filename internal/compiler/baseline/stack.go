package baseline

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
)

// place says where the value of an operand stack slot is. Registers and frame slots hold
// values as the calling convention passes them, so they can be copied without their types.
type place uint8

const (
	atHome     place = iota // in the slot's own place in the frame
	inRegister              // in the argument register with the slot's number
	// The rest are virtual: no code has been emitted for them.
	isConstant
	inLocal    // a copy of a local that has not been written since
	secondHalf // of a long or double
)

// trackedSlots is the width of code.Site.Virtual. Deeper slots are always at home.
const trackedSlots = 16

// value describes an operand stack slot.
type value struct {
	place   place
	notNull bool
	local   uint16
	// bits is a constant's bits; for any other value, a length that it is known to have.
	bits uint64
}

// operands is the compiler's picture of the frame. Each block starts with all at home.
type operands struct {
	depth         int
	values        [trackedSlots]value
	notNullLocals uint64
}

func (c *Compiler) resetStack(depth int) {
	c.depth, c.notNullLocals = depth, c.neverNull
	clear(c.values[:min(depth, trackedSlots)])
}

func (c *Compiler) value(slot int) value {
	if slot >= trackedSlots {
		return value{}
	}
	return c.values[slot]
}

func (c *Compiler) home(slot int) asm.Mem { return asm.At(c.Regs.SP, c.frame.Operand(slot)) }

func (c *Compiler) local(index int) asm.Mem { return asm.At(c.Regs.SP, c.frame.Slot(index)) }

// widthOf returns the width of a value of a kind in a register.
func widthOf(kind classfile.Kind) asm.Width {
	if kind.Slots() == 2 {
		return asm.W64
	}
	return asm.W32
}

// workRegister returns the register in which to compute a slot. Neighbouring slots get
// different ones. Beyond the argument registers it is a temp, which stubs destroy.
func (c *Compiler) workRegister(slot int) asm.Reg {
	if slot < abi.RegisterArgs {
		return c.Regs.Args[slot]
	}
	return c.Regs.Temps[slot%len(c.Regs.Temps)]
}

// locate returns a slot's value as an operand. A wide constant is loaded into spare.
func (c *Compiler) locate(w asm.Width, slot int, spare asm.Reg) asm.Operand {
	switch v := c.value(slot); v.place {
	case inRegister:
		return asm.R(c.Regs.Args[slot])
	case inLocal:
		return asm.M(c.local(int(v.local)))
	case isConstant:
		if w < asm.W64 || int64(v.bits) == int64(int32(v.bits)) {
			return asm.Imm(int32(v.bits))
		}
		c.Const(spare, v.bits)
		return asm.R(spare)
	}
	return asm.M(c.home(slot))
}

// operand returns a slot's value as a register, an immediate or memory.
func (c *Compiler) operand(w asm.Width, slot int) asm.Operand {
	return c.locate(w, slot, c.workRegister(slot))
}

// copyTo puts a slot's value in a general register.
func (c *Compiler) copyTo(w asm.Width, dst asm.Reg, slot int) {
	if v := c.value(slot); v.place == isConstant {
		c.Const(dst, v.bits)
	} else if src := c.locate(w, slot, dst); src != asm.R(dst) {
		c.Move(w, dst, src)
	}
}

// register returns a slot's work register, with the value in it. The slot's place does not
// change, so unless that is the register, a collection does not update it.
func (c *Compiler) register(w asm.Width, slot int) asm.Reg {
	r := c.workRegister(slot)
	c.copyTo(w, r, slot)
	return r
}

// storable returns a slot's value as a register or an immediate, using spare if it must.
func (c *Compiler) storable(w asm.Width, slot int, spare asm.Reg) asm.Operand {
	src := c.locate(w, slot, spare)
	if src.IsMem() {
		c.Move(max(w, asm.W32), spare, src)
		return asm.R(spare)
	}
	return src
}

// storeWord copies a slot to a word of memory. It may destroy the Scratch register.
func (c *Compiler) storeWord(dst asm.Mem, slot int) {
	c.Store(asm.W64, dst, c.storable(asm.W64, slot, c.Regs.Scratch))
}

// sendHome puts the slots below a depth at home. It may destroy the Scratch register.
func (c *Compiler) sendHome(depth int) {
	for slot := range min(depth, trackedSlots) {
		c.sendSlotHome(slot)
	}
}

func (c *Compiler) sendSlotHome(slot int) {
	v := &c.values[slot]
	if v.place != atHome && v.place != secondHalf {
		c.storeWord(c.home(slot), slot)
		if v.place == isConstant {
			v.bits = 0
		}
		v.place = atHome
	}
}

// spillRegisters puts at home those slots below a depth that are in registers.
func (c *Compiler) spillRegisters(depth int) {
	for slot := range min(depth, abi.RegisterArgs) {
		if c.values[slot].place == inRegister {
			c.sendSlotHome(slot)
		}
	}
}

// pushVirtual pushes one slot that needs no code unless it is too deep to track.
func (c *Compiler) pushVirtual(v value) {
	if c.depth < trackedSlots {
		c.values[c.depth] = v
	} else {
		c.storeUntracked(v)
	}
	c.depth++
}

func (c *Compiler) storeUntracked(v value) {
	switch v.place {
	case isConstant:
		c.Const(c.Regs.Scratch, v.bits)
	case inLocal:
		c.Load(asm.W64, c.Regs.Scratch, c.local(int(v.local)))
	default:
		return // half of a long or double
	}
	c.Store(asm.W64, c.home(c.depth), asm.R(c.Regs.Scratch))
}

// pushComputed pushes one slot from a general register, with what is known of its value.
func (c *Compiler) pushComputed(w asm.Width, src asm.Reg, v value) {
	slot := c.depth
	c.depth++
	if v.place = inRegister; slot >= abi.RegisterArgs {
		v.place = atHome
		c.Store(asm.W64, c.home(slot), asm.R(src))
	} else if dst := c.Regs.Args[slot]; dst != src {
		c.Move(w, dst, asm.R(src))
	}
	if slot < trackedSlots {
		c.values[slot] = v
	}
}

func (c *Compiler) finishPush(kind classfile.Kind) {
	if kind.Slots() == 2 {
		if c.depth < trackedSlots {
			c.values[c.depth] = value{place: secondHalf}
		}
		c.depth++
	}
}

func (c *Compiler) pushRegister(kind classfile.Kind, src asm.Reg) {
	c.pushComputed(widthOf(kind), src, value{})
	c.finishPush(kind)
}

func (c *Compiler) pushConstant(kind classfile.Kind, bits uint64) {
	c.pushVirtual(value{place: isConstant, bits: bits})
	c.finishPush(kind)
}

func (c *Compiler) loadLocal(kind classfile.Kind, index int) {
	c.pushVirtual(value{place: inLocal, local: uint16(index)})
	c.finishPush(kind)
}

// releaseLocals gives their own copy to the slots that stand for locals about to be written.
func (c *Compiler) releaseLocals(first, count int) {
	for slot := range min(c.depth, trackedSlots) {
		v := &c.values[slot]
		switch {
		case v.place != inLocal || int(v.local) < first || int(v.local) >= first+count:
		case slot < abi.RegisterArgs:
			c.register(asm.W64, slot)
			v.place = inRegister
		default:
			c.sendSlotHome(slot)
		}
	}
	c.notNullLocals &^= (1<<count - 1) << first
}

func (c *Compiler) storeLocal(kind classfile.Kind, index int) {
	c.depth -= kind.Slots()
	notNull := c.isNotNull(c.depth)
	c.releaseLocals(index, kind.Slots())
	c.storeWord(c.local(index), c.depth)
	if notNull {
		c.notNullLocals |= 1 << index
	}
}

// increment writes the whole slot, since a later load of all of it could not be forwarded
// from a store of half.
func (c *Compiler) increment(index int, by int32) {
	c.releaseLocals(index, 1)
	sum := c.Regs.Result
	c.Load(asm.W32, sum, c.local(index))
	c.Binary(asm.Add, asm.W32, sum, sum, asm.Imm(by))
	c.Store(asm.W64, c.local(index), asm.R(sum))
}

func (c *Compiler) isNotNull(slot int) bool {
	v := c.value(slot)
	return v.notNull || v.place == inLocal && c.notNullLocals>>v.local&1 != 0
}

// noteNotNull remembers, for the rest of the block, that a slot has passed a null check.
func (c *Compiler) noteNotNull(slot int) {
	if v := c.value(slot); v.place == inLocal {
		c.notNullLocals |= 1 << v.local
	}
}

// shuffle compiles pop, dup, swap and their kin.
func (c *Compiler) shuffle(info *classfile.OpcodeInfo) {
	base := c.depth - len(info.Pops)
	kept := 0
	for kept < min(len(info.Pops), len(info.Pushes)) && info.Pops[kept] == info.Pushes[kept] {
		kept++
	}
	var popped [4]value
	var held [4]asm.Reg
	for i := range min(len(info.Pops), len(info.Pushes)) {
		if popped[i] = c.value(base + i); popped[i].place == inRegister && i < kept {
			held[i] = c.Regs.Args[base+i]
		} else if popped[i].place <= inRegister {
			held[i] = c.Regs.Temps[i]
			c.copyTo(asm.W64, held[i], base+i)
		}
	}
	c.depth = base + kept
	for _, name := range []byte(info.Pushes[kept:]) {
		if i := name - 'a'; popped[i].place > inRegister {
			c.pushVirtual(popped[i])
		} else {
			c.pushComputed(asm.W64, held[i], popped[i])
		}
	}
}
