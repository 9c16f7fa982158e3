package amd64

import "github.com/cortadovm/cortado/internal/asm"

// HasCiphers implements [asm.Target].
func (a *Assembler) HasCiphers() bool { return a.aes }

// AESRound implements [asm.Ciphers].
func (a *Assembler) AESRound(inverse, last bool, dst, state asm.Reg, key asm.Operand) {
	op := packed38 | 0xDC
	if inverse {
		op += 2
	}
	if last {
		op++
	}
	a.vex(op, dst, state, key)
}

// CarrylessMultiply implements [asm.Ciphers].
func (a *Assembler) CarrylessMultiply(dst, x asm.Reg, xLane int, y asm.Operand, yLane int) {
	a.vexImm8(packed3A|0x44, dst, x, y, byte(xLane|yLane<<4))
}

// Shuffle implements [asm.Ciphers].
func (a *Assembler) Shuffle(w asm.Width, dst, src asm.Reg, order asm.Operand) {
	a.vex(shuffleBytes|length(w), dst, src, order)
}
