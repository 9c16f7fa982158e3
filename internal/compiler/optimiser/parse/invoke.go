package parse

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

// call is an invocation whose arguments have been popped.
type call struct {
	args   []*ir.Value
	result string // a descriptor
	paths  []path // the ways in which it returns
}

func (p *Parser) invoke(op classfile.Opcode, index classfile.Index) {
	descriptor := p.pool.Descriptor(index)
	slots, _ := classfile.Shape(descriptor)
	hasReceiver := op != classfile.OpInvokestatic && op != classfile.OpInvokedynamic
	if hasReceiver {
		slots++
	}
	p.top -= slots
	c := call{args: p.ValueList(slots + 1)[:0], result: classfile.Result(descriptor)}
	for _, v := range p.values[p.top:p.before] {
		if v != nil {
			c.args = append(c.args, v)
		}
	}
	polymorphism := profile.NotPolymorphic
	if op == classfile.OpInvokevirtual || op == classfile.OpInvokestatic {
		polymorphism = profile.PolymorphismOf(&p.pool, index)
	}
	switch {
	case polymorphism >= profile.InvokeBasic && strings.HasPrefix(p.class.Name(), "java/lang/invoke/"):
		p.invokeHandle(&c, polymorphism)
	case op == classfile.OpInvokedynamic || polymorphism != profile.NotPolymorphic:
		p.invokeLinked(&c, hasReceiver)
	case op == classfile.OpInvokespecial:
		p.invokeSpecial(&c, index)
	default:
		p.invokeResolved(&c, op, index)
	}
	p.proceed(typeOf(c.result), c.paths...)
}

// returned ends a way through a call.
func (p *Parser) returned(c *call, result *ir.Value) {
	if result != nil && result.Type == ir.Void {
		result = nil
	}
	c.paths = p.paths.Append(c.paths, p.suspend(result))
}

func (p *Parser) invokeSpecial(c *call, index classfile.Index) {
	class, name, descriptor := p.pool.MemberRef(index)
	var target *facts.Method
	if name != "<init>" || descriptor != "()V" || p.pool.ClassName(class) != "java/lang/Object" || !p.facts.IsObjectConstructorEmpty(p.class) {
		if target = p.facts.ResolveSpecial(p.class, index); target == nil {
			p.deoptimise(abi.TrapUnlinked)
			return
		}
	}
	if c.args[0].Op == ir.OpVirtual {
		c.args[0] = p.construct(c.args[0])
	}
	if target == nil {
		p.registerFinalizer(c.args[0])
		p.returned(c, nil)
		return
	}
	p.checkNull(c.args[0])
	p.callKnown(c, target)
}

func (p *Parser) invokeResolved(c *call, op classfile.Opcode, index classfile.Index) {
	resolved, named := p.facts.ResolveMethod(p.class, index)
	static := op == classfile.OpInvokestatic
	switch {
	case resolved == nil || resolved.IsStatic() != static || static && !p.isUsable(resolved.Class()):
		p.deoptimise(abi.TrapUnlinked)
	case static:
		p.callKnown(c, resolved)
	default:
		p.checkNull(c.args[0])
		p.dispatch(c, resolved, named, cells[abi.CallSite](p, p.body, p.bci))
	}
}

// selected returns what a call runs on an instance of a class, or nil if it throws instead.
func selected(class *facts.Class, resolved *facts.Method, named *facts.Class) *facts.Method {
	if !class.IsSubtypeOf(named) {
		return nil
	}
	// An interface method that selects anything but a public one fails in the table.
	if m := class.Select(resolved); m != nil && !m.IsAbstract() {
		return m
	}
	return nil
}

// bind returns the method that a call is sure to run on a receiver, or nil.
func (p *Parser) bind(receiver *ir.Value, resolved *facts.Method, named *facts.Class) *facts.Method {
	t, class := p.TypeOf(receiver), named
	if known := p.facts.Class(t.Class); t.Exact {
		return selected(known, resolved, named)
	} else if known != nil && known.IsSubtypeOf(named) {
		class = known
	}
	switch {
	case class.IsInterface():
		return nil
	case resolved.Dispatch == abi.DispatchDirect:
		return resolved
	}
	if m := selected(class, resolved, named); m != nil && (m.IsFinal() || p.facts.IsFinal(class.Self)) {
		return m
	}
	return p.facts.UniqueMethod(class, resolved)
}

// guess is a receiver's class that the profile saw.
type guess struct {
	class  *facts.Class
	target *facts.Method
	count  float32
}

func (p *Parser) guesses(receiver *ir.Value, resolved *facts.Method, named *facts.Class, site *abi.CallSite) (seen []guess) {
	for i, entry := range site.Cache {
		if entry == 0 || p.Decide(ir.Equal, p.classOf(receiver), p.Class(abi.Offset(entry))) == fold.Never {
			continue
		}
		class := p.facts.Mention(abi.Offset(entry))
		if target := selected(class, resolved, named); target != nil {
			seen = append(seen, guess{class, target, float32(site.Hits[i]) + 1})
		}
	}
	if len(seen) == 2 && seen[1].count > seen[0].count {
		slices.Reverse(seen)
	}
	return seen
}

// dispatch parses a virtual or an interface call on a receiver that is not null.
func (p *Parser) dispatch(c *call, resolved *facts.Method, named *facts.Class, site abi.CallSite) {
	// worthATest is the least share of a crowded site's calls for which a class is singled out.
	const worthATest = 0.3
	receiver := c.args[0]
	if site.Misses > 0 || site.Cache[0] == 0 {
		p.sharpen(receiver)
	}
	if !p.IsReachable() {
		return
	}
	if target := p.bind(receiver, resolved, named); target != nil {
		if site.Cache[0] != 0 && site.Cache[1] == 0 {
			p.SuspectClass(receiver, abi.Offset(site.Cache[0]))
		}
		p.callKnown(c, target)
		return
	}
	// A site that many callers share, or a handle's, tells less than an earlier call on the same object.
	if class := p.SuspectedClass(receiver); class != 0 && (site.Misses > 0 || site.Cache[0] == 0) {
		site = abi.CallSite{Cache: [2]uint64{uint64(class)}, Hits: [2]uint32{100}, Misses: 1}
	}
	seen, left := p.guesses(receiver, resolved, named, &site), float32(site.Misses)
	for _, g := range seen {
		left += g.count
	}
	// After a failure the profile has the new class, so it is worth one more try.
	complete := site.Misses == 0 && p.traps(abi.TrapClass) < 2
	if p.checkpoint(); complete && len(seen) == 2 && seen[0].target == seen[1].target {
		second := p.fork(ir.Equal, p.classOf(receiver), p.Class(seen[0].class.Self), seen[0].count/left)
		first := p.suspend(nil)
		p.resume(second)
		p.guard(ir.Equal, p.classOf(receiver), p.Class(seen[1].class.Self), abi.TrapClass)
		p.join(ir.Void, first, p.suspend(nil))
		p.callKnown(c, seen[0].target)
		return
	}
	if !complete && p.callImplementor(c, resolved, named) {
		return
	}
	for i, g := range seen {
		if complete && i == len(seen)-1 {
			p.guard(ir.Equal, p.classOf(receiver), p.Class(g.class.Self), abi.TrapClass)
			p.callKnown(c, g.target)
			return
		}
		if !complete && g.count < worthATest*left {
			break
		}
		otherwise := p.fork(ir.Equal, p.classOf(receiver), p.Class(g.class.Self), min(g.count/left, 0.999))
		p.callKnown(c, g.target)
		p.resume(otherwise)
		left -= g.count
	}
	p.callThroughTable(c, resolved, named)
}

// callImplementor speculates that an interface has only the one implementor that is loaded so far.
func (p *Parser) callImplementor(c *call, resolved *facts.Method, named *facts.Class) bool {
	if !named.IsInterface() || p.traps(abi.TrapCast) > 0 {
		return false
	}
	class := p.facts.Implementor(named)
	if class == nil || !class.IsPrimary() {
		return false
	}
	target := p.facts.UniqueMethod(class, resolved)
	if target != nil {
		p.guard(ir.NotEqual, p.isSubtype(p.classOf(c.args[0]), p.Class(class.Self)), p.Int(0), abi.TrapCast)
		p.callKnown(c, target)
	}
	return target != nil
}

func (p *Parser) callThroughTable(c *call, resolved *facts.Method, named *facts.Class) {
	// Finding the table of the named interface is itself the test that the receiver implements it.
	if named.IsInterface() && (resolved.Class() != named || resolved.Dispatch != abi.DispatchInterface) {
		class, wanted := p.classOf(c.args[0]), p.Class(named.Self)
		p.check(ir.NotEqual, p.isSubtype(class, wanted), p.Int(0), abi.TrapIntrinsic, func() {
			p.raise(abi.ServiceThrowNotImplemented, class, wanted)
		})
	}
	switch how := (ir.Call{Dispatch: resolved.Dispatch, Method: resolved.Self}); how.Dispatch {
	case abi.DispatchDirect:
		p.callKnown(c, resolved)
	case abi.DispatchInterface:
		// As a value of its own, the search can serve several calls, and leave a loop.
		table := p.NewValue(ir.OpTable, ir.Int, p.classOf(c.args[0]))
		table.Aux = int64(resolved.Holder)
		p.emitCall(c, how, append(c.args, p.Add(table)))
	default:
		p.emitCall(c, how, c.args)
	}
}

// callKnown parses a call of one method, whose receiver is not null.
func (p *Parser) callKnown(c *call, target *facts.Method) {
	if !p.IsReachable() {
		return
	}
	if holder := target.Class(); !target.IsStatic() && !holder.IsInterface() && holder.Super() != nil {
		p.AssumeInstance(c.args[0], holder.Self)
	}
	if target = p.facts.Current(target); !p.intrinsic(c, target) && !p.inline(c, target) {
		p.emitDirectCall(c, target)
	}
}

func (p *Parser) emitDirectCall(c *call, target *facts.Method) {
	p.emitCall(c, ir.Call{Cells: target.Cells, Method: target.Self}, c.args)
}

func (p *Parser) emitCall(c *call, how ir.Call, args []*ir.Value) {
	v := p.NewValue(ir.OpCall, typeOf(c.result), args...)
	v.Aux, v.State = int64(len(p.Calls)), p.stateAt(p.bci, p.top, abi.ResumeAfterCall)
	p.Calls = append(p.Calls, how)
	p.returned(c, p.addCall(p.declare(v, c.result)))
}

// invokeLinked parses a call that the library has linked to a method and an appendix.
func (p *Parser) invokeLinked(c *call, hasReceiver bool) {
	at := p.cellsAt(p.bci)
	target := p.facts.SiteTarget(p.method, at)
	appendix, linked := facts.Constant{}, false
	if target != nil {
		appendix, linked = p.facts.Appendix(p.method, at)
	}
	if !linked {
		p.deoptimise(abi.TrapUnlinked)
		return
	}
	if hasReceiver {
		p.checkNull(c.args[0])
	}
	if len(c.args) < int(target.ArgWords) {
		c.args = append(c.args, p.constant(appendix))
	}
	p.callKnown(c, target)
}

// invokeHandle parses invokeBasic and the linkTo methods.
func (p *Parser) invokeHandle(c *call, which profile.Polymorphism) {
	library, member := p.facts.Library(), c.args[len(c.args)-1]
	if which == profile.LinkToNative {
		c.args = c.args[:len(c.args)-1]
		p.emitCall(c, ir.Call{}, append(c.args, p.loadInjected(p.checkNull(member), abi.DowncallCells)))
		return
	}
	if which == profile.InvokeBasic {
		member = p.follow(p.follow(p.checkNull(c.args[0]), library.HandleForm), library.FormEntry)
	} else {
		c.args = c.args[:len(c.args)-1]
		if p.checkNull(member); which != profile.LinkToStatic {
			p.checkNull(c.args[0])
		}
	}
	var target *facts.Method
	if member.Op == ir.OpObject {
		if at, ok := p.facts.Member(int(member.Aux), library.MemberTarget, classfile.Int); ok {
			target = p.facts.Method(abi.Offset(at.Bits))
			p.facts.Mention(target.Holder)
		}
	}
	switch dispatches := which >= profile.LinkToVirtual; {
	case target != nil && dispatches:
		p.dispatch(c, target, target.Class(), abi.CallSite{})
	case target != nil:
		p.callKnown(c, target)
	case dispatches:
		p.emitCall(c, ir.Call{Dispatch: abi.DispatchVirtual}, append(c.args, p.loadInjected(member, library.MemberTarget)))
	default:
		p.emitCall(c, ir.Call{}, append(c.args, p.meta(p.loadInjected(member, library.MemberTarget), abi.MethodCellsOffset, ir.Int32)))
	}
}

// follow reads a reference on the way from a handle to its code. The library only ever
// replaces those with equivalents, so any value that one has had will do.
func (p *Parser) follow(object *ir.Value, offset int32) *ir.Value {
	if object.Op == ir.OpObject {
		if next, ok := p.facts.Member(int(object.Aux), offset, classfile.Reference); ok {
			return p.constant(next)
		}
	}
	v := p.access(ir.OpLoad, ir.Reference, ir.AliasAny, int64(offset), object)
	v.Flags = ir.NonNull | ir.Unchecked
	return p.Add(v)
}
