#include "funcdata.h"
#include "go_asm.h"

// The stubs expect the thread block in R15.
//
// func call(block *abi.Thread, enter, resume uintptr, serve func())
TEXT ·call(SB), 0, $8-32
	NO_LOCAL_POINTERS
	MOVQ block+0(FP), R15
	MOVQ enter+8(FP), AX
	CALL AX

	// Every switch to Go's stack continues here.
	CMPL AX, $const_Finished
	JEQ  finished
	MOVQ serve+24(FP), AX
	MOVQ AX, 0(SP)
	CALL ·runService(SB)
	MOVQ block+0(FP), R15
	MOVQ resume+16(FP), AX
	JMP  AX

finished:
	RET
