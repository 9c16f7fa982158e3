package verify

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// InlineSubroutines rewrites verified code so that it has no jsr or ret, by
// giving each call its own copy of the subroutine. If there are none, changed is
// false. Otherwise classfile.ReadCode(body, 0) reads the new code, which has no
// attributes: use [OriginalBCI] and the old code's for lines and names. It fails
// only on code that [Class] refuses.
func InlineSubroutines(pool cf.Pool, code cf.Code) (body []byte, changed bool, err error) {
	if !hasSubroutines(code.Bytecode) {
		return nil, false, nil
	}
	// Parameters hold no return addresses, so their types do not matter.
	m := &machine{}
	m.start("", Method{Pool: pool, Code: code, Descriptor: "()V", Static: true})
	if body = infer(m, newGraph(code)).inline(); body == nil {
		return nil, false, &cf.Error{Class: cf.VerifyError, Message: subroutinesTooLarge}
	}
	return body, true, nil
}

// OriginalBCI returns the bci of the instruction that the one at bci, in a body
// from [InlineSubroutines], was made from.
func OriginalBCI(body []byte, bci int) int {
	// The body ends with a u2 for every byte of its bytecode.
	length := int(binary.BigEndian.Uint32(body[4:]))
	return int(binary.BigEndian.Uint16(body[len(body)-2*(length-bci):]))
}

func hasSubroutines(code []byte) bool {
	for bci := 0; bci < len(code); bci += instructionLength(code, bci) {
		if op := cf.Opcode(code[bci]); isSubroutineOp(op) || op == cf.OpWide && cf.Opcode(code[bci+1]) == cf.OpRet {
			return true
		}
	}
	return false
}

// inliner writes out the nodes of a flow.
type inliner struct {
	*flow
	order   []int  // the reached nodes, as laid out
	spans   []span // by node, from the latest pass
	far     []bool // by node: its jumps need goto_w
	settled bool   // this pass has changed neither spans nor far
	out     []byte
	origins []byte
}

// span is where a node's own instructions are. It leaves out an added goto,
// which handlers must not cover: it runs with the frame after those instructions.
type span struct{ start, end int }

// inline returns the body that InlineSubroutines describes, or nil if it would be too large.
func (f *flow) inline() []byte {
	if f.calls.tooLarge() {
		return nil
	}
	w := &inliner{flow: f, spans: make([]span, len(f.nodes)), far: make([]bool, len(f.nodes))}
	for i, n := range f.nodes {
		if n.reached {
			w.order = append(w.order, i)
		}
	}
	slices.SortFunc(w.order, func(a, b int) int {
		return cmp.Or(cmp.Compare(f.nodes[a].context, f.nodes[b].context), cmp.Compare(f.nodes[a].block, f.nodes[b].block))
	})
	// Jumps use the positions that the previous pass found. They are widened only
	// when those positions have held, and never narrowed, so the passes end.
	for !w.settled {
		for w.pass(false); !w.settled; {
			w.pass(false)
		}
		w.pass(true)
		if len(w.out) > cf.MaxCodeLength || f.failed() {
			return nil
		}
	}
	handlers := w.handlerTable()
	if len(handlers)/8 > math.MaxUint16 {
		return nil
	}
	body := appendU2(nil, f.Code.MaxStack, f.Code.MaxLocals, 0, len(w.out))
	body = appendU2(append(body, w.out...), len(handlers)/8)
	body = appendU2(append(body, handlers...), 0)
	return append(body, w.origins...)
}

func appendU2(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

func appendS4(b []byte, v int) []byte { return binary.BigEndian.AppendUint32(b, uint32(v)) }

// pass writes all the code once. With widen set, it notes the jumps that do not reach.
func (w *inliner) pass(widen bool) {
	w.out, w.origins, w.settled = w.out[:0], w.origins[:0], true
	for position, i := range w.order {
		n, start := w.nodes[i], len(w.out)
		b := w.blocks[n.block]
		jump := func(op cf.Opcode, to int) {
			if !w.jump(op, to, w.far[i]) && widen {
				w.far[i], w.settled = true, false
			}
		}
		var in cf.Instruction
		for bci := int(b.start); bci < int(b.end); bci += int(in.Length) {
			switch in = cf.Decode(w.Code.Bytecode, bci); {
			case isCall(in.Op):
				// The return address is only ever stored or dropped: null will do.
				w.out = append(w.out, byte(cf.OpAconstNull))
				jump(cf.OpGoto, w.nodeAt(in.Target(), w.calls.callAt[placed{int32(bci), n.context}]))
			case in.Op == cf.OpRet:
				jump(cf.OpGoto, int(n.returnsTo))
			case in.Op == cf.OpGotoW:
				jump(cf.OpGoto, w.nodeAt(in.Target(), n.context))
			case in.Op.Has(cf.FlagBranches):
				jump(in.Op, w.nodeAt(in.Target(), n.context))
			case in.Op.Has(cf.FlagSwitches):
				w.writeSwitch(bci, n.context)
			default:
				w.out = append(w.out, w.Code.Bytecode[bci:bci+int(in.Length)]...)
			}
			w.attribute(bci)
		}
		if s := (span{start, len(w.out)}); s != w.spans[i] {
			w.spans[i], w.settled = s, false
		}
		if !in.Op.Has(cf.FlagStops) {
			if next := w.nodeAt(int(b.end), n.context); position+1 == len(w.order) || w.order[position+1] != next {
				jump(cf.OpGoto, next)
				w.attribute(int(b.last))
			}
		}
	}
	w.spend(len(w.out))
}

// attribute records that the bytes just written come from the instruction at bci.
func (w *inliner) attribute(bci int) {
	for len(w.origins) < 2*len(w.out) {
		w.origins = appendU2(w.origins, bci)
	}
}

// jump writes a goto or a conditional branch to a node, and reports whether it reaches.
func (w *inliner) jump(op cf.Opcode, to int, far bool) bool {
	if !far {
		offset := w.spans[to].start - len(w.out)
		w.out = appendU2(append(w.out, byte(op)), offset)
		return offset == int(int16(offset))
	}
	if op != cf.OpGoto {
		const overGotoW = 3 + 5
		w.out = appendU2(append(w.out, byte(negated(op))), overGotoW)
	}
	offset := w.spans[to].start - len(w.out)
	w.out = appendS4(append(w.out, byte(cf.OpGotoW)), offset)
	return true
}

// negated returns the opposite of a conditional branch. Opposites are numbered in pairs.
func negated(op cf.Opcode) cf.Opcode {
	first := cf.OpIfeq
	if op >= cf.OpIfnull {
		first = cf.OpIfnull
	}
	return first + ((op - first) ^ 1)
}

func (w *inliner) writeSwitch(bci int, context int32) {
	s, at := cf.ReadSwitch(w.Code.Bytecode, bci), len(w.out)
	offset := func(target int) int { return w.spans[w.nodeAt(target, context)].start - at }
	w.out = append(w.out, w.Code.Bytecode[bci])
	w.out = append(w.out, make([]byte, -len(w.out)&3)...)
	w.out = appendS4(w.out, offset(s.Default))
	if s.Dense {
		low, _ := s.Case(0)
		w.out = appendS4(appendS4(w.out, int(low)), int(low)+s.Len()-1)
	} else {
		w.out = appendS4(w.out, s.Len())
	}
	for i := range s.Len() {
		key, target := s.Case(i)
		if !s.Dense {
			w.out = appendS4(w.out, int(key))
		}
		w.out = appendS4(w.out, offset(target))
	}
}

// handlerTable gives each original handler, in turn, a row for every run of the nodes that it covers.
func (w *inliner) handlerTable() (table []byte) {
	w.spend(w.Code.Handlers.Len() * len(w.order))
	for i := 0; i < w.Code.Handlers.Len() && len(table)/8 <= math.MaxUint16 && !w.failed(); i++ {
		h := w.Code.Handlers.At(i)
		last := cf.Handler{End: -1}
		for _, n := range w.order {
			if !h.Covers(int(w.blocks[w.nodes[n].block].start)) {
				continue
			}
			row := cf.Handler{Start: w.spans[n].start, End: w.spans[n].end, Target: w.spans[w.nodeAt(h.Target, w.nodes[n].context)].start}
			if row.Start == last.End && row.Target == last.Target {
				row.Start, table = last.Start, table[:len(table)-8]
			}
			table, last = appendU2(table, row.Start, row.End, row.Target, int(h.CatchType)), row
		}
	}
	return table
}
