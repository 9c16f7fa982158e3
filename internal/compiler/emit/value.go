package emit

import (
	"math/bits"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
)

// StoredWidth returns the width of a field or an array element.
func StoredWidth(kind classfile.Kind) asm.Width {
	return asm.Width(bits.TrailingZeros(uint(kind.Size())))
}

// Extend reads a value of a kind, from memory or the low bits of a register, into a
// register in the form that it has on the operand stack.
func (e *Emitter) Extend(kind classfile.Kind, dst asm.Reg, src asm.Operand) {
	if kind == classfile.Byte || kind == classfile.Short {
		e.MoveSigned(asm.W32, StoredWidth(kind), dst, src)
	} else {
		e.Move(StoredWidth(kind), dst, src)
	}
}
