// Package parse turns bytecode into a graph, inlining and folding as it goes.
//
// It visits a method's blocks in reverse postorder with an abstract frame of SSA values. What
// the profile never saw becomes a guard or an exit to baseline code. A guard deoptimises to the
// checkpoint: the earliest state since which nothing visible has happened, so that many share one.
//
// A path that ends, or cannot be taken, goes on in a block that is not part of the graph until
// the instruction is over. So code that adds values need not ask whether it is still reachable.
package parse

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/verify"
)

// NoOSR is the OSR entry of a compilation that starts at the top of its method.
const NoOSR = -1

// Refusal is what the parser panics with when a method is beyond it.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// mostValues is the size at which a compilation is given up.
const mostValues = 120_000

// Request says what to parse.
type Request struct {
	Method *facts.Method
	OSR    int // the bci of a loop header, or NoOSR
	// Cautious keeps the branches that the profile has not seen, for a method that keeps finding new ones.
	Cautious bool
	// RandomExits, if it is not zero, seeds guards that fail now and then for no reason.
	RandomExits uint32
	// Log, if set, is told of each decision about inlining.
	Log func(depth int, callee *facts.Method, decision string)
}

// Parser builds one graph at a time.
type Parser struct {
	*fold.Folder
	// OSRSlots lists the places in the baseline frame of the values that OSR code starts with.
	OSRSlots []int32
	// Bytes counts the bytecode parsed, inlined methods included.
	Bytes int

	facts   *facts.Recorder
	target  asm.Target
	request Request
	bodies  map[abi.Offset]*body

	*scope
	progress
	limbo  *ir.Block
	scopes ir.Pool[scope]
	edges  ir.Pool[edge]
	queues ir.Pool[queue]
	paths  ir.Pool[path]
}

// scope is one activation of a method: the compiled one, or an inlined one.
type scope struct {
	*body
	frame
	outer  *scope
	caller *ir.State // the outer scope's, during the call
	depth  int       // not counting the methods that must be inlined
	level  int

	graph   *graph
	queues  []queue // by node
	node    *node
	bci     int
	before  int // the stack's depth at the start of the instruction
	returns []path
}

// progress is what a path knows of itself, besides its frame.
type progress struct {
	checkpointed *ir.State
	since        int32   // values with this ID or more were made after the checkpoint
	frequency    float32 // for each entry to the compiled method
}

// New returns a parser that builds through a folder.
func New(folder *fold.Folder, recorder *facts.Recorder, target asm.Target) *Parser {
	return &Parser{Folder: folder, facts: recorder, target: target, bodies: map[abi.Offset]*body{}}
}

// Run fills an empty function. It may panic with a [Refusal].
func (p *Parser) Run(f *ir.Func, request Request) {
	if len(p.bodies) > keptBodies {
		p.Forget()
	}
	p.scopes.Reset()
	p.edges.Reset()
	p.queues.Reset()
	p.paths.Reset()
	p.Reset(f, p.facts)
	p.request, p.scope, p.progress, p.limbo = request, nil, progress{frequency: 1}, f.NewBlock()
	p.OSRSlots, p.Bytes = p.OSRSlots[:0], 0
	p.Enter(f.Entry)

	body := p.bodyOf(request.Method)
	if body.class.Super() == nil && request.Method.IsConstructor() {
		panic(Refusal("it does more than its bytecode says"))
	}
	graph := body.graph
	if request.OSR != NoOSR {
		graph = newGraph(&body.code, request.OSR)
	}
	if graph == nil {
		panic(Refusal("its loops are too tangled, or the entry is in none"))
	}
	p.openScope(body, graph)
	if request.OSR != NoOSR {
		p.enterByOSR()
	} else {
		p.enterByCall()
	}
	p.parseBlocks()
}

func (p *Parser) openScope(b *body, g *graph) {
	s := p.scopes.New()
	s.body, s.graph, s.outer, s.queues = b, g, p.scope, p.queues.Slice(len(g.nodes))
	s.locals, s.values = b.code.MaxLocals, p.ValueList(b.code.MaxLocals+b.code.MaxStack)
	s.top = s.locals
	p.scope = s
	p.Bytes += len(b.code.Bytecode)
}

func (p *Parser) enterByCall() {
	var args []*ir.Value
	add := func(t ir.Type) *ir.Value {
		param := p.NewValue(ir.OpParam, t)
		param.Aux = int64(len(args))
		args = append(args, p.Add(param))
		return param
	}
	if !p.method.IsStatic() {
		this := add(ir.Ref)
		if this.Flags = ir.NonNull; !p.class.IsInterface() {
			this.Class = p.class.Original().Self
		}
	}
	for descriptor := range classfile.Params(p.method.Descriptor()) {
		p.declare(add(typeOf(descriptor)), descriptor)
	}
	p.receive(args)
	poll := p.NewValue(ir.OpEntryPoll, ir.Void)
	poll.State = p.stateAt(0, p.top, abi.ResumeAtEntry)
	p.Add(poll)
}

// receive puts arguments in the new scope's locals, and takes a synchronized method's lock.
func (p *Parser) receive(args []*ir.Value) {
	local := 0
	for _, arg := range args {
		p.values[local] = arg
		local += slotsOf(arg.Type)
	}
	if !p.method.IsSynchronized() {
		return
	}
	if p.method.IsStatic() {
		p.lock(p.mirrorOf(p.Class(p.class.Original().Self)), 0, abi.ResumeAtEntry)
	} else {
		p.lock(args[0], 0, abi.ResumeAtEntry)
	}
}

func (p *Parser) enterByOSR() {
	p.bci = p.request.OSR
	layout := code.FrameLayout{Locals: p.locals, Stack: p.code.MaxStack, Synchronized: p.method.IsSynchronized()}
	take := func(place int32, t ir.Type) *ir.Value {
		if len(p.OSRSlots) == abi.MaxArgs {
			panic(Refusal("too many live locals"))
		}
		v := p.NewValue(ir.OpOSRSlot, t)
		v.Aux, p.OSRSlots = int64(len(p.OSRSlots)), append(p.OSRSlots, place)
		return p.Add(v)
	}
	method := verify.Method{Pool: p.pool, Code: p.code, Descriptor: p.method.Descriptor(), Static: p.method.IsStatic()}
	if verify.MapReferences(method).At(p.bci).Depth != 0 {
		panic(Refusal("the operand stack is not empty at the loop"))
	}
	for local := range p.locals {
		if t := p.typeOfLocal(local); t != ir.Void {
			p.values[local] = take(layout.Slot(local), t)
		}
	}
	if layout.Synchronized {
		p.locks = append(p.locks, take(code.LockedObject, ir.Ref))
	}
}

// typeOfLocal returns the type that a local is next read as after the OSR entry, or Void.
func (p *Parser) typeOfLocal(local int) ir.Type {
	seen := make([]bool, len(p.graph.nodes))
	var search func(n *node) ir.Type
	search = func(n *node) ir.Type {
		if seen[n.index] || !p.live.IsLive(n.start, local) {
			return ir.Void
		}
		seen[n.index] = true
		assigned := false
		for bci := n.start; bci < n.end && !assigned; {
			in := classfile.Decode(p.code.Bytecode, bci)
			if in.Op.Has(classfile.FlagLoads) && in.Local() == local {
				return typeOfKind(in.Op.Kind())
			}
			assigned = in.Op.Has(classfile.FlagStores) && uint(local-in.Local()) < uint(in.Op.Kind().Slots())
			bci += int(in.Length)
		}
		for _, succ := range n.succs {
			if assigned && !p.isHandler(succ.start) {
				continue
			}
			if t := search(succ); t != ir.Void {
				return t
			}
		}
		return ir.Void
	}
	return search(p.graph.nodes[0])
}

// parseBlocks parses the current scope, from the current path and frame.
func (p *Parser) parseBlocks() {
	p.enqueue(p.graph.nodes[0])
	for _, n := range p.graph.nodes {
		if !p.merge(n) {
			continue
		}
		if p.ValueCount > mostValues {
			panic(Refusal("too large"))
		}
		for p.bci < n.end && p.IsReachable() {
			in := classfile.Decode(p.code.Bytecode, p.bci)
			p.before = p.top
			if p.request.RandomExits != 0 {
				p.exitAtRandom()
			}
			p.instruction(in)
			p.bci += int(in.Length)
		}
		if p.IsReachable() {
			p.jump(n.successor(n.end))
		}
	}
	for _, l := range p.graph.loops {
		p.closeLoop(l)
	}
}

// exitAtRandom sometimes adds a guard on the fuel that was left at the last exit to Go.
func (p *Parser) exitAtRandom() {
	p.request.RandomExits = p.request.RandomExits*1664525 + 1013904223 | 1
	if random := int64(p.request.RandomExits >> 8); random%8 == 0 {
		fuel := p.NewValue(ir.OpThreadLoad, ir.Int)
		fuel.Aux = int64(abi.ThreadFuelLeft)
		mixed := p.With(ir.OpAnd, p.With(ir.OpAdd, p.Add(fuel), random>>3), 63)
		if random&8 == 0 {
			p.checkpointed = nil
		}
		p.guard(ir.NotEqual, mixed, p.Int(0), abi.TrapRandom)
	}
}

func (p *Parser) refuse(format string, args ...any) {
	panic(Refusal(fmt.Sprintf("%s at %d: ", p.method, p.bci) + fmt.Sprintf(format, args...)))
}
