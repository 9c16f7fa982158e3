package emit

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// CallCells calls the method whose cells are in the result register.
func (e *Emitter) CallCells() { e.CallIndirect(e.entry()) }

// JumpCells is [Emitter.CallCells] as a tail call.
func (e *Emitter) JumpCells() { e.JumpIndirect(e.entry()) }

func (e *Emitter) entry() asm.Operand { return asm.M(e.Within(e.Regs.Result, abi.MethodCellsEntry)) }

// SelectSlot loads the cells in a slot of a class's virtual table, or of an interface table. dst may be table.
func (e *Emitter) SelectSlot(dst, table asm.Reg, slot uint32) {
	e.Load(asm.W32, dst, e.Within(table, int32(slot)))
}

// FindTable loads a class's table for an interface that has methods, or zero if it does not implement it.
func (e *Emitter) FindTable(dst, class asm.Reg, face KnownClass, temp asm.Reg) {
	found := e.NewNearLabel()
	e.probeSecondaries(dst, class, OffsetImm(face.Self), asm.Imm(int32(face.Hash)), temp, found)
	e.Bind(found)
	e.Load(asm.W32, dst, e.Within(dst, abi.SecondaryTable))
}

// SelectMethod loads the cells of the method that a resolved method selects in a class,
// whatever its kind of dispatch (JVMS 5.4.6). At notImplemented, holder has the interface.
func (e *Emitter) SelectMethod(dst, class, method, holder, temp asm.Reg, notImplemented asm.Label) {
	table, direct, done := e.NewNearLabel(), e.NewNearLabel(), e.NewNearLabel()
	e.Move(asm.W32, dst, asm.R(class))
	e.Branch(asm.Equal, asm.W32, asm.M(e.Within(method, abi.MethodDispatch)), asm.Imm(int32(abi.DispatchVirtual)), table)
	e.Branch(asm.Equal, asm.W32, asm.M(e.Within(method, abi.MethodDispatch)), asm.Imm(int32(abi.DispatchDirect)), direct)
	e.Load(asm.W32, holder, e.Within(method, abi.MethodHolder))
	e.findSecondary(dst, class, asm.R(holder), asm.M(e.Within(holder, abi.ClassHash)), temp, notImplemented)
	e.Load(asm.W32, dst, e.Within(dst, abi.SecondaryTable))
	e.Bind(table)
	e.Binary(asm.Add, asm.W32, dst, dst, asm.M(e.Within(method, abi.MethodSlot)))
	e.Load(asm.W32, dst, e.Within(dst, 0))
	e.Jump(done)
	e.Bind(direct)
	e.LoadCells(dst, method)
	e.Bind(done)
}

// LoadCells loads a method's cells. dst may be method.
func (e *Emitter) LoadCells(dst, method asm.Reg) {
	e.Load(asm.W32, dst, e.Within(method, abi.MethodCellsOffset))
}

// LoadMemberTarget loads the method that a MemberName stands for. dst may be member.
func (e *Emitter) LoadMemberTarget(library *abi.Library, dst, member asm.Reg) {
	e.Load(asm.W32, dst, e.Field(member, library.MemberTarget))
}

// LoadHandleTarget loads the cells that invokeBasic calls for a method handle that is not
// null. dst may be handle.
func (e *Emitter) LoadHandleTarget(library *abi.Library, dst, handle asm.Reg) {
	e.Load(asm.W32, dst, e.Field(handle, library.HandleForm))
	e.Load(asm.W32, dst, e.Field(dst, library.FormEntry))
	e.LoadMemberTarget(library, dst, dst)
	e.LoadCells(dst, dst)
}
