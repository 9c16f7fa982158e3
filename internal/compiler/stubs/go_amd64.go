package stubs

import "github.com/cortadovm/cortado/internal/asm/amd64"

// goFramePointer is the one register that Go expects an assembly function's callees to keep.
const goFramePointer = amd64.RBP
