package glue

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/asm/amd64"
)

// The registers of the C convention. Its result register is also Java's.
const (
	arg0, arg1, arg2 = amd64.RDI, amd64.RSI, amd64.RDX
	arg3, arg4, arg5 = amd64.RCX, amd64.R8, amd64.R9
	result           = amd64.RAX
	floatResult      = asm.FirstVector
	temp0, temp1     = amd64.R10, amd64.R11
	sp               = amd64.RSP
	goFramePointer   = amd64.RBP

	floatArgs      = 8
	stackAlignment = 16
)

// Both C functions and slow paths keep these, and Java's base, thread and fuel.
const env, frame, kept = amd64.R12, amd64.RBX, amd64.RBP

func intArgs() [6]asm.Reg { return [...]asm.Reg{arg0, arg1, arg2, arg3, arg4, arg5} }

func keptByC() [6]asm.Reg {
	return [...]asm.Reg{amd64.RBX, amd64.RBP, amd64.R12, amd64.R13, amd64.R14, amd64.R15}
}
