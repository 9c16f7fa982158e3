// Package stubs generates the routines that all compiled code shares: the switches between
// Go and Java, the slow paths, and the bodies of baseline code's larger instructions.
//
// Below, Result and Scratch are the two scratch registers of the asm.Convention.
package stubs

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// Table says where the stubs are. It is the same in every run on the same CPU.
type Table struct {
	Enter, Return, Resume abi.Offset // see bridge.Entries

	// These stand in for a method, as its Entry or by a jump with the arguments intact.
	Native, Prepare, StackOverflow abi.Offset
	// Invalidated stands in for a return address. It leaves alone the registers that a
	// slow-path stub saved below that address.
	Invalidated abi.Offset

	// Plain slow paths destroy the vector registers, and Vector ones keep them.
	Plain, Vector SlowPaths

	Instructions Instructions
}

// SlowPaths are called from a recorded site, and destroy only Result and Scratch.
type SlowPaths struct {
	// Service has the stub of each slow-path service.
	Service [abi.ServiceCount]abi.Offset
	// Lock and Unlock do all of monitorenter and monitorexit, on the object in Result,
	// which is not null.
	Lock, Unlock abi.Offset
	// Select takes a resolved method in Result and a receiver's class in Scratch, and
	// returns the selected method's cells.
	Select abi.Offset
}

// Instructions are for baseline code. Besides Result and Scratch they destroy the Temps
// and the vector registers. Where they take the contents of a link cell, zero makes them
// link the site's instruction first.
type Instructions struct {
	// CacheMiss takes the address of an abi.CallSite in Result and the receiver's class, or
	// zero for null, in Scratch. It returns the cells to call.
	CacheMiss abi.Offset
	// New takes a link cell's class in Result, and NewArray also a length in Scratch.
	New, NewArray abi.Offset
	// CheckCast and InstanceOf take the Offset of a profile.TypeSite in Result, the value in
	// Scratch and a link cell's class in the first of the Temps. CheckStore takes the array there.
	CheckCast, InstanceOf, CheckStore abi.Offset
}

// Entries returns what the bridge needs, for an address space at base.
func (t *Table) Entries(base uintptr) bridge.Entries {
	return bridge.Entries{Enter: base + uintptr(t.Enter), Resume: base + uintptr(t.Resume), Return: base + uintptr(t.Return)}
}

// What a stub keeps below the return address that Thread.SP points at, in Go: the general
// registers, the stub's own continuation, and the vector registers.
const (
	savedSize        = 8 * abi.SavedRegisters
	continuationSlot = savedSize + 8
	vectorSlot       = 32
)

// SavedAt returns where a slow-path stub keeps a register, relative to Thread.SP.
func SavedAt(r asm.Reg) int32 {
	if r.IsVector() {
		return -continuationSlot - vectorSlot*int32(r-asm.FirstVector+1)
	}
	return -savedSize + 8*int32(r)
}

type generator struct {
	*emit.Emitter
	table *Table
	exit  asm.Label
}

// Generate returns the stubs, which must be installed at abi.CodeStart. The bytes are the
// assembler's, and good until its next use.
func Generate(assembler asm.Assembler) ([]byte, *Table) {
	assembler.Reset()
	g := generator{Emitter: emit.New(assembler), table: new(Table)}
	fault := g.NewLabel()
	g.Jump(fault) // at bridge.FaultStub
	g.transitions()
	g.callServices()
	g.slowPaths(&g.table.Plain, 0)
	g.slowPaths(&g.table.Vector, g.Regs.Vector)
	g.instructions()
	g.Bind(fault)
	g.JumpOffset(g.table.Vector.Service[abi.ServiceFault])
	g.Finish()
	return g.Link(abi.CodeStart), g.table
}

func (g *generator) here() abi.Offset { return abi.CodeStart + abi.Offset(g.Position()) }

// begin starts a stub that is often run.
func (g *generator) begin() abi.Offset {
	g.Align(16)
	return g.here()
}

// label returns a label bound at the current position.
func (g *generator) label() asm.Label {
	label := g.NewLabel()
	g.Bind(label)
	return label
}
