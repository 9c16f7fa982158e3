package amd64

import "github.com/cortadovm/cortado/internal/asm"

// Move implements [asm.Moves].
func (a *Assembler) Move(w asm.Width, dst asm.Reg, src asm.Operand) {
	switch {
	case dst.IsVector():
		a.moveToVector(w, dst, src)
	case src.IsImm():
		if w == asm.W64 && src.Imm() < 0 {
			a.encodeImm(0xC7, w, 0, asm.R(dst), src.Imm())
			return
		}
		a.encodeShort(0xB8, dst)
		a.emit32(src.Imm() & int32(uint64(1)<<(8<<w)-1))
	case src.IsReg() && src.Reg().IsVector():
		a.sse(sized(packed66|0x7E, max(w, asm.W32)), src.Reg(), asm.R(dst))
		if w < asm.W32 {
			a.Move(w, dst, asm.R(dst))
		}
	case w == asm.W32:
		a.encode(0x8B, dst, src)
	case w == asm.W64:
		if src != asm.R(dst) {
			a.encode(wide|0x8B, dst, src)
		}
	case w == asm.W16:
		a.encode(map0F|0xB7, dst, src)
	default:
		a.encode(map0F|byteRM|0xB6, dst, src)
	}
}

// copy is a move that does nothing if the value is in place.
func (a *Assembler) copy(w asm.Width, dst, src asm.Reg) {
	if dst != src {
		a.Move(w, dst, asm.R(src))
	}
}

func (a *Assembler) moveToVector(w asm.Width, dst asm.Reg, src asm.Operand) {
	switch {
	case src.IsMem():
		a.sse(vectorLoad(w), dst, src)
	case src.IsImm() || !src.Reg().IsVector():
		a.sse(sized(packed66|0x6E, max(w, asm.W32)), dst, src)
	case src.Reg() != dst:
		a.sse(map0F|0x28|length(w), dst, src)
	}
}

// vectorLoad returns movss, movsd or movups. The store is the next opcode.
func vectorLoad(w asm.Width) opcode {
	if w < asm.W32 {
		panic("amd64: vector registers move at least 32 bits")
	}
	if w <= asm.W64 {
		return scalar(0x10, w)
	}
	return map0F | 0x10 | length(w)
}

// MoveSigned implements [asm.Moves].
func (a *Assembler) MoveSigned(to, from asm.Width, dst asm.Reg, src asm.Operand) {
	switch from {
	case to:
		a.Move(to, dst, src)
	case asm.W8:
		a.encode(sized(map0F|byteRM|0xBE, to), dst, src)
	case asm.W16:
		a.encode(sized(map0F|0xBF, to), dst, src)
	default:
		a.encode(wide|0x63, dst, src)
	}
}

// Const implements [asm.Moves].
func (a *Assembler) Const(dst asm.Reg, bits uint64) {
	switch {
	case dst.IsVector() && bits == 0:
		a.VectorZero(dst)
	case dst.IsVector():
		a.Load(asm.W64, dst, a.repeated(bits, 8))
	case bits == 0:
		a.encode(0x33, dst, asm.R(dst))
	case bits>>32 == 0:
		a.encodeShort(0xB8, dst)
		a.emit32(int32(bits))
	case int64(bits) == int64(int32(bits)):
		a.Move(asm.W64, dst, asm.Imm(int32(bits)))
	default:
		a.encodeShort(wide|0xB8, dst)
		a.emit32(int32(bits))
		a.emit32(int32(bits >> 32))
	}
}

// Load implements [asm.Moves].
func (a *Assembler) Load(w asm.Width, dst asm.Reg, src asm.Mem) { a.Move(w, dst, asm.M(src)) }

// Store implements [asm.Moves].
func (a *Assembler) Store(w asm.Width, dst asm.Mem, src asm.Operand) {
	switch {
	case src.IsMem():
		panic("amd64: a store takes no memory source")
	case src.IsImm():
		a.encodeImm(0xC7, w, 0, asm.M(dst), src.Imm())
	case src.Reg().IsVector():
		a.sse(vectorLoad(w)+1, src.Reg(), asm.M(dst))
	default:
		a.encode(sized(0x89, w), src.Reg(), asm.M(dst))
	}
}

// LoadAddress implements [asm.Moves].
func (a *Assembler) LoadAddress(w asm.Width, dst asm.Reg, src asm.Mem) {
	a.encode(sized(0x8D, w), dst, asm.M(src))
}

// Swap implements [asm.Moves].
func (a *Assembler) Swap(x, y asm.Reg) { a.encode(wide|0x87, x, asm.R(y)) }

// Push implements [asm.Moves].
func (a *Assembler) Push(src asm.Operand) {
	if src.IsReg() {
		a.encodeShort(0x50, src.Reg())
	} else {
		a.encode(0xFF, 6, src)
	}
}

// Pop implements [asm.Moves].
func (a *Assembler) Pop(dst asm.Operand) {
	if dst.IsReg() {
		a.encodeShort(0x58, dst.Reg())
	} else {
		a.encode(0x8F, 0, dst)
	}
}
