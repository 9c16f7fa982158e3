package verify

import cf "github.com/cortadovm/cortado/internal/classfile"

// About half of all instructions, and nearly all in the largest methods, only move values of
// one slot between the stack and the locals or compute with them. This is their fast path.

type plainKind uint8

const (
	notPlain     plainKind = iota
	plainPush              // a constant
	plainLoad              // of a local
	plainStore             // to a local that has that type already
	plainUnary             // whose result has its operand's type
	plainBinary            // likewise
	plainDup               // of a reference
	plainElement           // a store to an array
)

// plainOp is an opcode's row. Its type is an int, a float or, for any reference, null.
type plainOp struct {
	kind   plainKind
	length uint8
	local  int8 // negative if it is an operand
	array  cf.Kind
	of     vtype
}

var plainOps = func() (table [256]plainOp) {
	for i := range table {
		op := cf.Opcode(i)
		info := op.Info()
		row := plainOp{length: info.Length, local: info.Implicit, array: info.Kind, of: primitiveType(info.Kind)}
		if info.Form == cf.FormLocal {
			row.local = -1
		}
		switch isNumber := row.of == intType || row.of == floatType; {
		case op == cf.OpDup:
			row.kind = plainDup
		case op.Has(cf.FlagLoads) && info.Kind == cf.Reference:
			row.kind, row.of = plainLoad, null
		case !isNumber || op == cf.OpIinc:
		case op <= cf.OpSipush:
			row.kind = plainPush
		case op.Has(cf.FlagLoads):
			row.kind = plainLoad
		case op.Has(cf.FlagStores):
			row.kind = plainStore
		case cf.OpIastore <= op && op <= cf.OpSastore:
			row.kind = plainElement
		case op == cf.OpIneg || op == cf.OpFneg || cf.OpI2b <= op && op <= cf.OpI2s:
			row.kind = plainUnary
		case cf.OpIadd <= op && op <= cf.OpLxor:
			row.kind = plainBinary
		}
		table[i] = row
	}
	return table
}()

// stepPlainly does as step would to the instructions from m.bci on, up to end or the first that
// is not plain or might be at fault. It changes no local.
func (m *machine) stepPlainly(end int) {
	code, locals, bci := m.Code.Bytecode[:end], m.locals, m.bci
	stack, depth := m.stack[:min(cap(m.stack), m.Code.MaxStack)], len(m.stack)
	deepest := depth
run:
	for bci < len(code) {
		op := plainOps[code[bci]]
		local := int(op.local)
		if local < 0 {
			local = int(m.Code.Bytecode[bci+1])
		}
		switch {
		case op.kind == plainLoad && depth < len(stack) && local < len(locals) &&
			(locals[local] == op.of || op.of == null && locals[local].isReference()):
			stack[depth] = locals[local]
			depth++
		case op.kind == plainPush && depth < len(stack):
			stack[depth] = op.of
			depth++
		case op.kind == notPlain || depth == 0:
			break run
		case op.kind == plainBinary && depth >= 2 && stack[depth-1] == op.of && stack[depth-2] == op.of,
			op.kind == plainStore && stack[depth-1] == op.of && local < len(locals) && locals[local] == op.of:
			depth--
		case op.kind == plainDup && depth < len(stack) && stack[depth-1].isReference():
			stack[depth] = stack[depth-1]
			depth++
		case op.kind == plainElement && depth >= 3 &&
			stack[depth-1] == op.of && stack[depth-2] == intType && stack[depth-3] == primitiveArray(op.array, 1):
			depth -= 3
		case op.kind != plainUnary || stack[depth-1] != op.of:
			break run
		}
		bci, deepest = bci+int(op.length), max(deepest, depth)
	}
	m.bci, m.stack = bci, stack[:depth]
	m.usage.widest = max(m.usage.widest, len(locals)+deepest)
}
