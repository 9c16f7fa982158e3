package parse

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/verify"
)

// body is what follows from a method's bytecode alone. It is kept from one compilation to the next.
type body struct {
	method *facts.Method
	class  *facts.Class
	pool   classfile.Pool
	code   classfile.Code
	live   *verify.Liveness
	sites  []profile.Site
	graph  *graph // nil if the method cannot be compiled
}

// keptBodies bounds the memory that analysed methods take.
const keptBodies = 1500

func (p *Parser) bodyOf(m *facts.Method) *body {
	b := p.bodies[m.Self]
	if b == nil {
		b = &body{method: m, class: m.Class(), pool: m.Class().Pool(), code: m.Code()}
		b.live, b.sites = verify.LiveLocals(b.code), slices.Collect(profile.Sites(&b.pool, b.code.Bytecode))
		b.graph = newGraph(&b.code, NoOSR)
		p.bodies[m.Self] = b
	}
	return b
}

// Forget drops what the parser keeps about methods, some of which have been unloaded.
func (p *Parser) Forget() { clear(p.bodies) }

// cellsAt returns the place in the profile of an instruction that has cells.
func (b *body) cellsAt(bci int) abi.Offset {
	i, _ := slices.BinarySearchFunc(b.sites, bci, func(s profile.Site, bci int) int { return s.BCI - bci })
	return b.sites[i].At
}

// cells returns the cells of an instruction, which are zero if the method has never run.
func cells[T any](p *Parser, b *body, bci int) (copied T) {
	if view := facts.Cells[T](p.facts, b.method, b.cellsAt(bci)); view != nil {
		copied = *view
	}
	return copied
}

// assignsOnce reports whether the method has one putfield of a constant, outside any loop.
func (b *body) assignsOnce(index classfile.Index) bool {
	count := 0
	for bci := 0; bci < len(b.code.Bytecode); {
		in := classfile.Decode(b.code.Bytecode, bci)
		if in.Op == classfile.OpPutfield && in.Index() == index {
			count++
		}
		bci += int(in.Length)
	}
	return count == 1 && b.graph != nil && len(b.graph.loops) == 0
}
