package check

import (
	"cmp"
	"errors"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm"
)

// scanner is one thread's part of a check.
type scanner struct {
	*Checker
	t     *vm.Thread
	reach *reach // nil if all is checked

	classes    []*vm.Class // that were verified
	calls      []call
	lambdas    []lambda
	references int
	failure    error // ends the check
}

// call is an instruction that selects its method by the receiver. There are very many, so it is small.
type call struct {
	caller, named, resolved abi.Offset
	bci                     uint16
}

func (s *scanner) merge(other *scanner) {
	s.classes, s.calls, s.lambdas = append(s.classes, other.classes...), append(s.calls, other.calls...), append(s.lambdas, other.lambdas...)
	s.references, s.failure = s.references+other.references, cmp.Or(s.failure, other.failure)
}

// link reports whether a class's code is verified, and so may be looked at.
func (s *scanner) link(class *vm.Class) bool {
	if err := s.t.Link(class); err != nil {
		s.reportClass(class.Name(), Verifying, err)
		return false
	}
	s.classes = append(s.classes, class)
	return true
}

func (s *scanner) scanMethod(m *vm.Method) {
	if !m.HasCode() {
		return
	}
	s.failure = cmp.Or(s.failure, s.t.Poll())
	body := m.Code()
	for bci := 0; bci < len(body.Bytecode); {
		info := classfile.Opcode(body.Bytecode[bci]).Info()
		length := int(info.Length)
		if length == 0 || info.Form.HasConstant() {
			in := classfile.Decode(body.Bytecode, bci)
			if length = int(in.Length); info.Form.HasConstant() {
				s.scanInstruction(vm.Frame{Method: m, BCI: bci}, in)
			}
		}
		bci += length
	}
	for i := range body.Handlers.Len() {
		if handler := body.Handlers.At(i); handler.CatchType != 0 {
			s.scanConstant(vm.Frame{Method: m, BCI: handler.Target}, handler.CatchType, nil)
		}
	}
}

func (s *scanner) scanInstruction(at vm.Frame, in classfile.Instruction) {
	switch in.Op {
	case classfile.OpLdc, classfile.OpLdcW, classfile.OpLdc2W, classfile.OpInvokedynamic:
		s.scanConstant(at, in.Index(), nil)
	default:
		s.references++
		switch target, err := s.t.ResolveInstruction(at.Method, in); {
		case err == nil:
			s.follow(at, in.Op, target)
		case at.Method.Access.Has(classfile.AccBridge) && at.Method.Class().IsAbstract() && s.t.Threw(err, vm.AbstractMethodError):
			// javac writes such bridges. A subclass that implements the method has its own.
			s.discard(err)
		default:
			s.reportReference(at, in.Index(), err)
		}
	}
}

// scanConstant checks a loadable constant or a call site. seen has the dynamic constants that this
// instruction has led to so far: they may share arguments, or form a cycle.
func (s *scanner) scanConstant(at vm.Frame, index classfile.Index, seen map[classfile.Index]bool) {
	from := at.Method.Class()
	pool := from.Pool()
	tag := pool.Tag(index)
	if tag != classfile.TagClass && tag < classfile.TagMethodHandle || seen[index] {
		return // a number or a string
	}
	s.references++
	target, err := s.t.CheckConstant(from, index)
	if err != nil {
		s.reportReference(at, index, err)
		return
	}
	switch tag {
	case classfile.TagClass:
		s.follow(at, classfile.OpLdc, target)
	case classfile.TagMethodHandle:
		kind, _ := pool.MethodHandle(index)
		if kind == classfile.RefNewInvokeSpecial {
			s.follow(at, classfile.OpNew, target)
		}
		s.follow(at, kind.Opcode(), target)
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		if tag == classfile.TagDynamic {
			if seen == nil {
				seen = map[classfile.Index]bool{}
			}
			seen[index] = true
		}
		number, _, _ := pool.Dynamic(index)
		bootstrap := pool.Bootstrap(from.Attributes, number)
		s.scanConstant(at, bootstrap.Method, seen)
		for argument := range bootstrap.Args.All() {
			s.scanConstant(at, argument, seen)
		}
		s.noteLambda(at, index, bootstrap)
	default:
	}
}

// follow takes note of a reference that resolves.
func (s *scanner) follow(at vm.Frame, op classfile.Opcode, target vm.Target) {
	if (op == classfile.OpInvokevirtual || op == classfile.OpInvokeinterface) && target.Method.Dispatch != abi.DispatchDirect {
		s.calls = append(s.calls, call{at.Method.Self, target.Named.Self, target.Method.Self, uint16(at.BCI)})
	}
	if s.reach != nil {
		s.reach.follow(op, target)
	}
}

// discard drops an error that is not worth reporting.
func (s *scanner) discard(err error) {
	if errors.Is(err, vm.ErrHalted) {
		s.failure = err
	}
	s.t.Catch()
}
