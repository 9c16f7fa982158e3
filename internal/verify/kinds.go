package verify

import (
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// KindsAt returns what each slot of a frame holds before a reachable instruction of valid code
// without subroutines: the method's locals, then the operand stack. A slot that holds nothing
// usable, or the second half of a value, is Void.
func KindsAt(method Method, bci int) []cf.Kind {
	m := &machine{}
	m.start("", method)
	f := infer(m, newGraph(method.Code))
	at := slices.IndexFunc(f.blocks, func(b block) bool { return int(b.start) <= bci && bci < int(b.end) })
	m.enter(&f.nodes[at].entry)
	for m.bci = int(f.blocks[at].start); m.bci < bci; {
		in := cf.Decode(method.Code.Bytecode, m.bci)
		m.step(in)
		m.bci += int(in.Length)
	}
	kinds := make([]cf.Kind, 0, method.Code.MaxLocals+len(m.stack))
	for i := range method.Code.MaxLocals {
		kinds = append(kinds, m.local(i).kind())
	}
	for _, t := range m.stack {
		kinds = append(kinds, t.kind())
	}
	return kinds
}

func (t vtype) kind() cf.Kind {
	if t.isReference() {
		return cf.Reference
	}
	for _, kind := range [...]cf.Kind{cf.Int, cf.Float, cf.Long, cf.Double} {
		if t == primitiveType(kind) {
			return kind
		}
	}
	return cf.Void
}
