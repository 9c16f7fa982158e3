#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// These move the argument registers to and from the Registers at R12. R13 is the masks.

#define STORE(reg, at) \
	MOVQ reg, (Registers_words+at)(R12) \
	ANDQ at(R13), reg \
	MOVQ reg, (Registers_pointers+at)(R12)

#define LOAD(reg, at) \
	MOVQ (Registers_words+at)(R12), reg \
	ORQ  (Registers_pointers+at)(R12), reg

#define STORE_ALL \
	STORE(AX, 0) \
	STORE(BX, 8) \
	STORE(CX, 16) \
	STORE(DI, 24) \
	STORE(SI, 32) \
	STORE(R8, 40) \
	STORE(R9, 48) \
	STORE(R10, 56) \
	STORE(R11, 64) \
	MOVSD X0, (Registers_floats+0)(R12) \
	MOVSD X1, (Registers_floats+8)(R12) \
	MOVSD X2, (Registers_floats+16)(R12) \
	MOVSD X3, (Registers_floats+24)(R12) \
	MOVSD X4, (Registers_floats+32)(R12) \
	MOVSD X5, (Registers_floats+40)(R12) \
	MOVSD X6, (Registers_floats+48)(R12) \
	MOVSD X7, (Registers_floats+56)(R12)

#define LOAD_ALL \
	LOAD(AX, 0) \
	LOAD(BX, 8) \
	LOAD(CX, 16) \
	LOAD(DI, 24) \
	LOAD(SI, 32) \
	LOAD(R8, 40) \
	LOAD(R9, 48) \
	LOAD(R10, 56) \
	LOAD(R11, 64) \
	MOVSD (Registers_floats+0)(R12), X0 \
	MOVSD (Registers_floats+8)(R12), X1 \
	MOVSD (Registers_floats+16)(R12), X2 \
	MOVSD (Registers_floats+24)(R12), X3 \
	MOVSD (Registers_floats+32)(R12), X4 \
	MOVSD (Registers_floats+40)(R12), X5 \
	MOVSD (Registers_floats+48)(R12), X6 \
	MOVSD (Registers_floats+56)(R12), X7

// Go code calls entry with its arguments in registers and the closure in DX. Growing the
// stack would lose them, so that is left to the body. The frame is the body's argument.
TEXT ·entry(SB), NOSPLIT, $208-0
	NO_LOCAL_POINTERS
	MOVQ SP, R12
	LEAQ closure_pointers(DX), R13
	STORE_ALL
	MOVQ closure_body(DX), DX
	MOVQ (DX), AX
	CALL AX
	MOVQ SP, R12
	LOAD_ALL
	RET

// The frame is where the callee may spill its arguments.
TEXT ·call(SB), 0, $136-24
	NO_LOCAL_POINTERS
	MOVQ  r+8(FP), R12
	LOAD_ALL
	MOVQ  closure+0(FP), DX
	MOVQ  (DX), R12
	MOVQ  (TLS), R14
	XORPS X15, X15
	CALL  R12
	MOVQ  r+8(FP), R12
	MOVQ  pointers+16(FP), R13
	STORE_ALL
	RET

TEXT ·entryAddress(SB), NOSPLIT, $0-8
	LEAQ ·entry(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·Goroutine(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET
