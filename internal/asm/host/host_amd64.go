// Package host picks the assembler for the machine that Cortado runs on.
package host

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/asm/amd64"
)

// CPU is the set of optional instructions that code may use. Code can be shared only
// between equal CPUs. The zero CPU uses none, and runs on any machine of the architecture.
type CPU amd64.Level

// Detect asks the processor what it has. Under a hypervisor that takes some
// microseconds, so keep the answer.
func Detect() CPU { return CPU(amd64.Detect()) }

// NewAssembler returns an assembler for the CPU.
func (c CPU) NewAssembler() asm.Assembler { return amd64.New(amd64.Level(c)) }
