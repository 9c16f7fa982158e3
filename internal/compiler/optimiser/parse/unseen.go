package parse

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// isCaughtAs reports whether what a service throws is an instance of a class. Only the
// bootstrap loader can define these names. Of other services nothing is known.
func isCaughtAs(service abi.Service, class string) (caught, known bool) {
	var own []string
	switch service {
	case abi.ServiceThrowNull:
		own = []string{"java/lang/NullPointerException"}
	case abi.ServiceThrowIndex:
		own = []string{"java/lang/ArrayIndexOutOfBoundsException", "java/lang/IndexOutOfBoundsException"}
	case abi.ServiceThrowDivide:
		own = []string{"java/lang/ArithmeticException"}
	case abi.ServiceThrowCast:
		own = []string{"java/lang/ClassCastException"}
	case abi.ServiceThrowStore:
		own = []string{"java/lang/ArrayStoreException"}
	default:
		return false, false
	}
	return slices.Contains(append(own, "java/lang/RuntimeException", "java/lang/Exception", "java/lang/Throwable"), class), true
}

// throwUnseen ends the path with a jump to the handler of what a service would throw, if that
// handler drops it unread. Nothing can then tell that it was never made, unless an agent has
// changed its constructors.
func (p *Parser) throwUnseen(service abi.Service) bool {
	if p.facts.MayBeRedefined() {
		return false
	}
	s, handler, found := p.handlerOf(service)
	if !found || !p.isEntered(s, handler) || !s.dropsException(handler.Target) {
		return false
	}
	inner, saved := p.scope, s.frame
	p.scope = s
	p.holdOnly(p.Null())
	p.changed()
	p.enqueue(p.node.successor(handler.Target))
	p.scope, s.frame = inner, saved
	return true
}

// handlerOf finds the handler for what a service throws, unless a lock must be released on the way.
func (p *Parser) handlerOf(service abi.Service) (_ *scope, _ classfile.Handler, found bool) {
	for s := p.scope; s != nil; s = s.outer {
		for i := range s.code.Handlers.Len() {
			h := s.code.Handlers.At(i)
			if !h.Covers(s.bci) {
				continue
			}
			name := "java/lang/Throwable"
			if h.CatchType != 0 {
				if p.facts.ResolveClass(s.class, h.CatchType) == nil {
					return nil, h, false
				}
				name = s.pool.ClassName(h.CatchType)
			}
			if caught, known := isCaughtAs(service, name); caught || !known {
				return s, h, caught
			}
		}
		if len(s.locks) > 0 {
			break
		}
	}
	return nil, classfile.Handler{}, false
}

// dropsException reports whether the handler at a bci never reads what it catches.
func (b *body) dropsException(bci int) bool {
	in := classfile.Decode(b.code.Bytecode, bci)
	return in.Op == classfile.OpPop || in.Op.Has(classfile.FlagStores) && in.Op.Kind() == classfile.Reference && !b.live.IsLive(bci+int(in.Length), in.Local())
}
