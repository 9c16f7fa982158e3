package amd64

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// The condition codes that package asm has no name for.
const (
	parity   = 0xA
	noParity = 0xB
	always   = 0xFF
)

// conditionCodes omits the two conditions that need a pair of flags.
var conditionCodes = [...]byte{
	asm.Equal: 0x4, asm.NotEqual: 0x5,
	asm.Less: 0xC, asm.GreaterEqual: 0xD, asm.Greater: 0xF, asm.LessEqual: 0xE,
	asm.Below: 0x2, asm.AboveEqual: 0x3, asm.Above: 0x7, asm.BelowEqual: 0x6,
	asm.Overflow: 0x0, asm.NoOverflow: 0x1, asm.Negative: 0x8, asm.NotNegative: 0x9,
	asm.Carry: 0x2, asm.NoCarry: 0x3,
}

func (a *Assembler) jump(code byte, target asm.Label) {
	shortOpcode := 0x70 | code
	if code == always {
		shortOpcode = 0xEB
	}
	end := int32(len(a.code)) + 2
	switch position := a.labels[target]; {
	case position == unboundNear:
		a.fixups = append(a.fixups, fixup{at: end - 1, origin: end, label: target, short: true})
		a.emit2(shortOpcode, 0)
	case position >= 0 && fitsByte(position-end):
		a.emit2(shortOpcode, byte(position-end))
	case code == always:
		a.emit(0xE9)
		a.emitDistance(target, 0)
	default:
		a.emit2(0x0F, 0x80|code)
		a.emitDistance(target, 0)
	}
}

// Jump implements [asm.Control].
func (a *Assembler) Jump(target asm.Label) { a.jump(always, target) }

// JumpIf implements [asm.Control].
func (a *Assembler) JumpIf(cond asm.Cond, target asm.Label) {
	switch cond {
	case asm.OrderedEqual:
		unordered := a.NewNearLabel()
		a.jump(parity, unordered)
		a.JumpIf(asm.Equal, target)
		a.Bind(unordered)
	case asm.UnorderedOrNotEqual:
		a.JumpIf(asm.NotEqual, target)
		a.jump(parity, target)
	default:
		a.jump(conditionCodes[cond], target)
	}
}

// Branch implements [asm.Control].
func (a *Assembler) Branch(cond asm.Cond, w asm.Width, x, y asm.Operand, target asm.Label) {
	a.Compare(w, x, y)
	a.jump(conditionCodes[cond], target)
}

// JumpTable implements [asm.Control].
func (a *Assembler) JumpTable(index, temp asm.Reg, targets []asm.Label) {
	table, start := a.NewLabel(), len(a.tablePool)
	a.tablePool = append(a.tablePool, targets...)
	a.tables = append(a.tables, pooled{table, start, len(a.tablePool)})
	a.LoadAddress(asm.W64, temp, asm.AtLabel(table))
	a.MoveSigned(asm.W64, asm.W32, index, asm.M(asm.Indexed(temp, index, 4, 0)))
	a.Binary(asm.Add, asm.W64, temp, temp, asm.R(index))
	a.JumpIndirect(asm.R(temp))
}

// JumpIndirect implements [asm.Control].
func (a *Assembler) JumpIndirect(target asm.Operand) { a.encode(0xFF, 4, target) }

// CallIndirect implements [asm.Control].
func (a *Assembler) CallIndirect(target asm.Operand) { a.encode(0xFF, 2, target) }

// JumpOffset implements [asm.Control].
func (a *Assembler) JumpOffset(target abi.Offset) {
	a.emit(0xE9)
	a.emitRelocation(target)
}

// JumpOffsetIf implements [asm.Control].
func (a *Assembler) JumpOffsetIf(cond asm.Cond, target abi.Offset) {
	a.emit2(0x0F, 0x80|conditionCodes[cond])
	a.emitRelocation(target)
}

// CallOffset implements [asm.Control].
func (a *Assembler) CallOffset(target abi.Offset) {
	a.emit(0xE8)
	a.emitRelocation(target)
}

// Call implements [asm.Control].
func (a *Assembler) Call(target asm.Label) {
	a.emit(0xE8)
	a.emitDistance(target, 0)
}

// Return implements [asm.Control].
func (a *Assembler) Return() { a.emit(0xC3) }

// Trap implements [asm.Control].
func (a *Assembler) Trap() { a.emit2(0x0F, 0x0B) }
