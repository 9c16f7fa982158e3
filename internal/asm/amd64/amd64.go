// Package amd64 encodes the operations of package asm for x86-64.
package amd64

import "github.com/cortadovm/cortado/internal/asm"

// Level is a set of instructions. The first two are named as in the x86-64 psABI.
type Level uint8

// The levels.
const (
	V1    Level = iota // SSE2
	V3                 // also AVX2, BMI2, F16C, FMA, LZCNT and POPCNT
	V3AES              // also AES-NI and PCLMULQDQ
)

// The general registers.
const (
	RAX asm.Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// The vector registers that the assembler keeps for itself.
const (
	vectorTemp  = asm.FirstVector + 15
	vectorTemp2 = asm.FirstVector + 14
)

// Assembler implements [asm.Assembler].
type Assembler struct {
	buffer
	v3, aes    bool
	convention asm.Convention
}

var _ asm.Assembler = (*Assembler)(nil)

// New returns an assembler that uses the instructions of a level.
func New(level Level) *Assembler {
	// RAX and RDX are the scratch pair because division, wide multiplication and
	// compare-and-swap need exactly those.
	a := &Assembler{v3: level >= V3, aes: level >= V3AES, convention: asm.Convention{
		Base: R14, Thread: R15, Fuel: R13, SP: RSP,
		Result: RAX, Scratch: RDX,
		Args:    [...]asm.Reg{RSI, RDI, RCX, RBX, R8, R9},
		CArgs:   [...]asm.Reg{RDI, RSI},
		Temps:   [...]asm.Reg{RBP, R10, R11, R12},
		General: asm.SetOf(RSI, RDI, RCX, RBX, R8, R9, RBP, R10, R11, R12),
		Vector:  1<<vectorTemp2 - 1<<asm.FirstVector,
	}}
	a.Reset()
	return a
}

// Convention implements [asm.Target].
func (a *Assembler) Convention() *asm.Convention { return &a.convention }

// Supports implements [asm.Target].
func (a *Assembler) Supports(op asm.Op) bool {
	switch op {
	case asm.Compress, asm.Expand, asm.PopCount, asm.Floor, asm.Ceil, asm.RoundEven, asm.FromHalf, asm.ToHalf, asm.FusedMulAdd:
		return a.v3
	}
	return true
}

// Clobbers implements [asm.Target].
func (a *Assembler) Clobbers(op asm.Op) asm.RegSet {
	if op >= asm.Div && op <= asm.MulHighUnsigned {
		return 1<<RAX | 1<<RDX
	}
	return 0
}

// VectorWidth implements [asm.Target].
func (a *Assembler) VectorWidth() asm.Width {
	if a.v3 {
		return asm.W256
	}
	return asm.W128
}

// HasVectors implements [asm.Target].
func (a *Assembler) HasVectors() bool { return a.v3 }
