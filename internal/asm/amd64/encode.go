package amd64

import (
	"encoding/binary"
	"math/bits"

	"github.com/cortadovm/cortado/internal/asm"
)

// opcode is an instruction's opcode byte with everything that selects it.
type opcode uint32

const (
	// The opcode map and the mandatory prefix are numbered as in a VEX prefix.
	map0F   opcode = 1 << 8
	map0F38 opcode = 2 << 8
	map0F3A opcode = 3 << 8
	mapMask opcode = 3 << 8

	pre66   opcode = 1 << 10
	preF3   opcode = 2 << 10
	preF2   opcode = 3 << 10
	preMask opcode = 3 << 10

	wide     opcode = 1 << 12 // REX.W or VEX.W
	long     opcode = 1 << 13 // VEX.L
	byteReg  opcode = 1 << 14 // the reg field names a byte register
	byteRM   opcode = 1 << 15 // the r/m field does
	immShift        = 16      // the size of the immediate that the caller will append
	imm8     opcode = 1 << immShift
	imm16    opcode = 2 << immShift
	imm32    opcode = 4 << immShift

	packed66 = pre66 | map0F
)

// sized adapts an integer opcode to a width. Its byte form must be one less.
func sized(op opcode, w asm.Width) opcode {
	switch w {
	case asm.W32:
		return op
	case asm.W64:
		return op | wide
	case asm.W16:
		return op | pre66
	}
	return op - 1 | byteReg | byteRM
}

// extensionBits returns the R, X and B bits of a REX prefix.
func extensionBits(reg asm.Reg, rm asm.Operand) byte {
	m := rm.Mem()
	rex := byte(reg & 8 >> 1)
	if m.Base < asm.CodeBase {
		rex |= byte(m.Base & 8 >> 3)
	}
	if m.Scale != 0 {
		rex |= byte(m.Index & 8 >> 2)
	}
	return rex
}

// encode emits an instruction with a ModRM byte. reg may be an opcode extension.
func (b *buffer) encode(op opcode, reg asm.Reg, rm asm.Operand) {
	code := b.code
	if op&preMask != 0 {
		code = append(code, "\x00\x66\xf3\xf2"[op>>10&3])
	}
	rex := extensionBits(reg, rm) | byte(op&wide>>9)
	// Without a prefix, byte registers 4 to 7 would be AH to BH.
	if rex != 0 || op&byteReg != 0 && reg >= 4 || op&byteRM != 0 && rm.IsReg() && rm.Reg() >= 4 {
		code = append(code, 0x40|rex)
	}
	if op&mapMask != 0 {
		code = append(code, [...]string{"", "\x0f", "\x0f\x38", "\x0f\x3a"}[op>>8&3]...)
	}
	if rm.IsReg() {
		b.code = append(code, byte(op), direct|byte(reg&7<<3|rm.Reg()&7))
	} else {
		b.address(code, op, reg, rm)
	}
}

// vex emits an instruction with a VEX prefix. second is zero if the instruction has none.
func (b *buffer) vex(op opcode, reg, second asm.Reg, rm asm.Operand) {
	code, rex := b.code, extensionBits(reg, rm)
	last := byte(^second&15)<<3 | byte(op&long>>11) | byte(op>>10&3)
	if rex&3 == 0 && op&(wide|mapMask) == map0F {
		code = append(code, 0xC5, ^rex&4<<5|last)
	} else {
		code = append(code, 0xC4, ^rex<<5|byte(op>>8&3), byte(op&wide>>5)|last)
	}
	if rm.IsReg() {
		b.code = append(code, byte(op), direct|byte(reg&7<<3|rm.Reg()&7))
	} else {
		b.address(code, op, reg, rm)
	}
}

// Values of the fields of ModRM and SIB bytes.
const (
	hasSIB, noBase        = 4, 5
	disp8, disp32, direct = 0x40, 0x80, 0xC0
)

// address ends the code with the opcode byte, ModRM, SIB and displacement of a memory operand.
func (b *buffer) address(code []byte, op opcode, reg asm.Reg, rm asm.Operand) {
	if !rm.IsMem() {
		panic("amd64: the operation takes no immediate")
	}
	m := rm.Mem()
	modrm, base, sib, dispSize := byte(reg&7<<3), byte(m.Base&7), byte(RSP<<3), 0
	if m.Scale != 0 {
		sib = byte(bits.TrailingZeros8(m.Scale))<<6 | byte(m.Index&7<<3)
	}
	switch {
	case m.Base == asm.CodeBase:
		b.code = append(code, byte(op), modrm|noBase)
		b.emitDistance(asm.Label(m.Disp), int32(op>>immShift))
		return
	case m.Base == asm.NoReg:
		base, dispSize = noBase, 4
	case !fitsByte(m.Disp):
		modrm, dispSize = modrm|disp32, 4
	case m.Disp != 0 || base == noBase:
		modrm, dispSize = modrm|disp8, 1
	}
	if m.Scale != 0 || base == hasSIB {
		code = append(code, byte(op), modrm|hasSIB, sib|base)
	} else {
		code = append(code, byte(op), modrm|base)
	}
	b.code = binary.LittleEndian.AppendUint32(code, uint32(m.Disp))[:len(code)+dispSize]
}

// encodeImm emits an instruction that has an opcode extension and a full-size immediate.
func (b *buffer) encodeImm(op opcode, w asm.Width, extension asm.Reg, rm asm.Operand, value int32) {
	op = sized(op, w) &^ byteReg
	switch w {
	case asm.W8:
		b.encodeImm8(op, extension, rm, byte(value))
	case asm.W16:
		b.encode(op|imm16, extension, rm)
		b.emit2(byte(value), byte(value>>8))
	default:
		b.encode(op|imm32, extension, rm)
		b.emit32(value)
	}
}

func (b *buffer) encodeImm8(op opcode, reg asm.Reg, rm asm.Operand, value byte) {
	b.encode(op|imm8, reg, rm)
	b.emit(value)
}

func (b *buffer) vexImm8(op opcode, reg, second asm.Reg, rm asm.Operand, value byte) {
	b.vex(op|imm8, reg, second, rm)
	b.emit(value)
}

// encodeShort emits an instruction whose register is part of its opcode byte.
func (b *buffer) encodeShort(op opcode, reg asm.Reg) {
	if rex := byte(reg>>3) | byte(op&wide>>9); rex != 0 {
		b.emit(0x40 | rex)
	}
	if op&mapMask != 0 {
		b.emit(0x0F)
	}
	b.emit(byte(op) | byte(reg&7))
}
