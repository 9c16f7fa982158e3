//go:build !cgo

#include "textflag.h"

#define LEAKED_BLOCKS 16

GLOBL leaked<>(SB), NOPTR, $4

// purego_free has the C convention. A race on the count only leaks another block.
TEXT purego_free(SB), NOSPLIT|NOFRAME, $0
	CMPL leaked<>(SB), $LEAKED_BLOCKS
	JAE  free
	INCL leaked<>(SB)
	RET

free:
	JMP cortado_free(SB)
