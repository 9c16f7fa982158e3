#include "go_asm.h"
#include "textflag.h"

// Offsets in Linux's siginfo_t and ucontext_t.
#define INFO_CODE    8
#define INFO_ADDRESS 16
#define SAVED_R14    88
#define SAVED_R15    96
#define SAVED_RDX    136
#define SAVED_RAX    144
#define SAVED_RSP    160
#define SAVED_RIP    168

// handleFault has the C convention: the signal is in DI, its siginfo in SI, the context in DX.
TEXT handleFault<>(SB), NOSPLIT|NOFRAME, $0
	CMPL INFO_CODE(SI), $0
	JLE  forward // sent by a process

	// Generated code has the base in R14, and runs in the code area or has just jumped astray.
	MOVQ  SAVED_R14(DX), R8
	TESTQ R8, R8
	JEQ   forward
	TESTQ $(const_baseAlignment-1), R8
	JNE   forward
	MOVQ  SAVED_RIP(DX), R9
	LEAQ  const_FaultStub(R8), R10
	CMPQ  R9, INFO_ADDRESS(SI)
	JEQ   confirm
	MOVQ  R9, AX
	SUBQ  R10, AX
	CMPQ  AX, $const_codeSize
	JAE   forward

confirm:
	MOVQ SAVED_R15(DX), AX
	CMPQ R8, const_threadBase(AX)
	JNE  forward

	// Return as if the instruction had called the stub.
	SUBQ $8, SAVED_RSP(DX)
	MOVQ SAVED_RSP(DX), AX
	MOVQ R9, (AX)
	MOVQ R10, SAVED_RIP(DX)
	MOVL DI, AX
	MOVQ AX, SAVED_RAX(DX)
	MOVQ INFO_ADDRESS(SI), AX
	MOVQ AX, SAVED_RDX(DX)
	RET

forward:
	MOVL DI, AX
	LEAQ ·previousHandlers(SB), R8
	MOVQ (R8)(AX*8), AX
	JMP  AX

// func faultHandler() uintptr
TEXT ·faultHandler(SB), NOSPLIT, $0-8
	LEAQ handleFault<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
