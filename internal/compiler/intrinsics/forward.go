package intrinsics

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Forward returns a routine for a redefined method that sends its calls on to another. The draft
// is good until the next.
func (g *Generator) Forward(from, to *methodarea.Method) *code.Draft {
	g.Reset()
	g.Move(asm.W32, g.result, emit.OffsetImm(to.Cells))
	g.JumpCells()
	g.Finish()
	return &code.Draft{
		Kind: code.Routine, Method: from.Self,
		Code: g.Link(abi.CodeStart), Place: func(at abi.Offset) { g.Link(at) },
	}
}
