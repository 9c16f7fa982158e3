package verify

import cf "github.com/cortadovm/cortado/internal/classfile"

// subroutines tracks the chains of jsr instructions that a method's blocks run under.
//
// Control can leave a subroutine without a ret, by a jump or an exception. A
// block is outside a subroutine if some path reaches it that is not within a call
// of that subroutine, and to arrive at such a block ends the call.
type subroutines struct {
	numbers  map[int]int // by the bci of a subroutine's start
	outside  bitTable    // by block, the numbers of the subroutines it is outside
	contexts []callContext
	callAt   map[placed]int32 // a jsr's bci, in a context, to the context that it opens
	copies   map[placed]int   // a block, in a context, to its node
	retOf    map[int]int      // a subroutine's number to the bci of its only ret
	size     int              // bytes of code copied
}

// callContext is one call of a subroutine, within the calls that led to it.
type callContext struct {
	caller     int32
	subroutine int
	resume     int // the bci after the jsr
}

// methodBody is the context outside all subroutines.
const methodBody = 0

type placed struct{ what, context int32 }

const subroutinesTooLarge = "Method is longer than 65535 bytes once its subroutines are inlined"

func (s *subroutines) tooLarge() bool { return s.size > cf.MaxCodeLength }

func findSubroutines(m *machine, g *graph) *subroutines {
	s := &subroutines{
		numbers: map[int]int{}, contexts: make([]callContext, 1),
		callAt: map[placed]int32{}, copies: map[placed]int{}, retOf: map[int]int{},
	}
	for _, b := range g.blocks {
		if in := cf.Decode(g.code.Bytecode, int(b.last)); isCall(in.Op) {
			if _, known := s.numbers[in.Target()]; !known {
				s.numbers[in.Target()] = len(s.numbers)
			}
		}
	}
	s.outside = newBitTable(len(g.blocks), len(s.numbers))
	for number := range len(s.numbers) {
		s.outside.row(0).add(number)
	}
	inCall := make(bitset, s.outside.width)
	for changed := true; changed && !m.failed(); {
		changed = false
		for i := 0; i < len(g.blocks) && !m.failed(); i++ {
			b, outside := g.blocks[i], s.outside.row(i)
			pass := func(to int, set bitset) {
				changed = s.outside.row(to).addAll(set) || changed
				m.spend(len(set))
			}
			m.spend(1 + g.code.Handlers.Len())
			for h := range g.handlers(b) {
				pass(int(g.blockAt[h.Target]), outside)
			}
			in := cf.Decode(g.code.Bytecode, int(b.last))
			entering := isCall(in.Op)
			for next := range g.successors(b) {
				if entering {
					copy(inCall, outside)
					inCall.remove(s.numbers[in.Target()])
					pass(next, inCall)
					entering = false
				} else {
					pass(next, outside)
				}
			}
		}
	}
	return s
}

// copyOf returns the node for a block that is reached from the given context.
func (f *flow) copyOf(block, context int32) int {
	s := f.calls
	for context != methodBody && s.outside.row(int(block)).has(s.contexts[context].subroutine) {
		context = s.contexts[context].caller
		f.spend(1)
	}
	if context == methodBody {
		return int(block)
	}
	i, ok := s.copies[placed{block, context}]
	if !ok {
		i = len(f.nodes)
		s.copies[placed{block, context}] = i
		f.nodes = append(f.nodes, node{block: block, context: context})
		s.size += int(f.blocks[block].end - f.blocks[block].start)
	}
	return i
}

// call applies the jsr at f.bci.
func (f *flow) call(caller int32, target int) {
	s := f.calls
	site := placed{int32(f.bci), caller}
	context, ok := s.callAt[site]
	if !ok {
		for c := caller; c != methodBody; c = s.contexts[c].caller {
			if s.contexts[c].subroutine == s.numbers[target] {
				f.reject("", "Recursive call to jsr entry")
			}
			f.spend(1)
		}
		context = int32(len(s.contexts))
		s.callAt[site] = context
		s.contexts = append(s.contexts, callContext{caller, s.numbers[target], f.bci + instructionLength(f.Code.Bytecode, f.bci)})
	}
	f.push(tagged(tagReturnAddress, int(context)))
	f.continueAt(target, context)
}

// ret applies the ret that ends a node. It may end several nested calls at once.
func (f *flow) ret(i, local int) {
	s, address := f.calls, f.local(local)
	if address.tag() != tagReturnAddress {
		f.badLocal(local, tagReturnAddress)
		return
	}
	call := s.contexts[address.payload()]
	if only, ok := s.retOf[call.subroutine]; ok && only != f.bci {
		f.reject("", "Multiple returns to single jsr")
	}
	s.retOf[call.subroutine] = f.bci
	for c := f.nodes[i].context; int(c) != address.payload(); c = s.contexts[c].caller {
		if c == methodBody {
			f.reject("", "Illegal return from subroutine")
			return
		}
		f.spend(1)
	}
	next := f.continueAt(call.resume, call.caller)
	f.nodes[i].returnsTo = int32(next)
}
