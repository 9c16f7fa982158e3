package emit

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// LoadClass loads the class of an object that is not null. dst may be object.
func (e *Emitter) LoadClass(dst, object asm.Reg) {
	e.Load(asm.W32, dst, e.Field(object, 0))
	e.Binary(asm.And, asm.W32, dst, dst, asm.Imm(-abi.HeaderForwarded)) // shorter than the mask, since the collector's bits are clear
}

// TestClassFlags sets NotZero if a class has any of the flags.
func (e *Emitter) TestClassFlags(class asm.Reg, flags abi.ClassFlags) {
	e.Test(asm.W16, asm.M(e.Within(class, abi.ClassFlagBits)), asm.Imm(int32(flags)))
}

// KnownClass is what a type test needs of a class that is known while compiling: the
// fields of its abi.Class with the same names.
type KnownClass struct {
	Self              abi.Offset
	CheckOffset, Hash uint32
}

// IsPrimary reports whether a test against the class is one comparison, which needs no temps.
func (k KnownClass) IsPrimary() bool { return int32(k.CheckOffset) != abi.ClassSelf }

// CheckKnownSubtype jumps to no unless class is a subtype of target.
func (e *Emitter) CheckKnownSubtype(class asm.Reg, target KnownClass, temp, temp2 asm.Reg, no asm.Label) {
	if target.IsPrimary() {
		e.Branch(asm.NotEqual, asm.W32, asm.M(e.Within(class, int32(target.CheckOffset))), OffsetImm(target.Self), no)
		return
	}
	yes := e.NewNearLabel()
	e.Branch(asm.Equal, asm.W32, asm.R(class), OffsetImm(target.Self), yes)
	e.findSecondary(temp, class, OffsetImm(target.Self), asm.Imm(int32(target.Hash)), temp2, no)
	e.Bind(yes)
}

// CheckSubtype jumps to no unless class is a subtype of target.
func (e *Emitter) CheckSubtype(class, target, temp, temp2 asm.Reg, no asm.Label) {
	yes := e.NewNearLabel()
	e.Load(asm.W32, temp, e.Within(target, abi.ClassCheckOffset))
	e.Binary(asm.Add, asm.W32, temp2, temp, asm.R(class))
	e.Branch(asm.Equal, asm.W32, asm.R(target), asm.M(e.Within(temp2, 0)), yes)
	e.Branch(asm.NotEqual, asm.W32, asm.R(temp), asm.Imm(abi.ClassSelf), no)
	e.findSecondary(temp, class, asm.R(target), asm.M(e.Within(target, abi.ClassHash)), temp2, no)
	e.Bind(yes)
}

// findSecondary leaves in dst the Offset of the abi.Secondary for target.
func (e *Emitter) findSecondary(dst, class asm.Reg, target, hash asm.Operand, probe asm.Reg, missing asm.Label) {
	found := e.NewNearLabel()
	e.probeSecondaries(dst, class, target, hash, probe, found)
	e.Jump(missing)
	e.Bind(found)
}

// probeSecondaries jumps with target's abi.Secondary in dst, or falls through with an empty one.
func (e *Emitter) probeSecondaries(dst, class asm.Reg, target, hash asm.Operand, probe asm.Reg, found asm.Label) {
	again := e.NewLabel()
	e.Move(asm.W32, probe, hash)
	e.Bind(again)
	e.Binary(asm.And, asm.W32, probe, probe, asm.M(e.Within(class, abi.ClassSecondaryMask)))
	e.Binary(asm.Add, asm.W32, dst, probe, asm.M(e.Within(class, abi.ClassSecondaries)))
	e.Branch(asm.Equal, asm.W32, asm.M(e.Within(dst, 0)), target, found)
	e.Binary(asm.Add, asm.W32, probe, probe, asm.Imm(abi.SecondarySize))
	e.Branch(asm.NotEqual, asm.W32, asm.M(e.Within(dst, 0)), asm.Imm(0), again)
}
