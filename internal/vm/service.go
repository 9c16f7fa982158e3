package vm

import (
	"fmt"
	"syscall"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/stacks"
)

// serve handles one exit of generated code to Go.
func (t *Thread) serve() {
	t.vm.world.order.pass()
	mark := t.Mark()
	var result uint64
	var err error
	if t.vm.tools.time.Load() != nil {
		result, err = t.serveSampled()
	} else if t.block.Service == abi.ServiceNative {
		result, err = t.callNative()
	} else {
		result, err = t.slowPath()
	}
	if err != nil {
		t.unwind(err)
	} else if t.block.ResumePC == 0 {
		t.block.Result = result
	}
	if len(t.cancel.contexts) > 0 {
		t.hastenPoll()
	}
	t.Release(mark)
	t.vm.world.order.pass()
}

func refWord(ref heap.Ref, err error) (uint64, error) { return uint64(ref), err }

func (t *Thread) slowPath() (uint64, error) {
	first, second := t.block.Operands[0], t.block.Operands[1]
	class := func(operand uint64) *Class { return t.vm.area.Class(abi.Offset(operand)) }
	switch service := t.block.Service; service {
	case abi.ServicePoll:
		return 0, t.servePoll()
	case abi.ServicePrepare:
		return 0, t.prepareCallee()
	case abi.ServiceLink:
		return t.linkInstruction(t.topFrame())
	case abi.ServiceNew:
		return refWord(t.allocate(class(first), uint64(class(first).Size)))
	case abi.ServiceNewArray:
		return refWord(t.NewArrayOfClass(class(first), int(int32(second))))
	case abi.ServiceNewMultiArray:
		lengths := make([]int32, uint32(second))
		for i := range lengths {
			lengths[i] = int32(t.block.Args[i])
		}
		return refWord(t.NewMultiArray(class(first), lengths))
	case abi.ServiceRegisterFinalizer:
		return 0, t.registerFinalizer(heap.Ref(first))
	case abi.ServiceMonitorEnter:
		return 0, t.MonitorEnter(heap.Ref(first))
	case abi.ServiceMonitorExit:
		return 0, t.MonitorExit(heap.Ref(first))
	case abi.ServiceMonitorWake:
		t.wakeSuccessor(heap.Ref(first))
		return 0, nil
	case abi.ServiceStackOverflow:
		return 0, t.throwStackOverflow()
	case abi.ServiceThrow:
		if heap.Ref(first) != 0 {
			return 0, t.ThrowObject(heap.Ref(first))
		}
		return 0, t.Throw(NullPointerException, "")
	case abi.ServiceThrowNull:
		return 0, t.Throw(NullPointerException, "")
	case abi.ServiceThrowIndex:
		return 0, t.Throwf(ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", int32(first), int32(second))
	case abi.ServiceThrowDivide:
		return 0, t.Throw(ArithmeticException, "/ by zero")
	case abi.ServiceThrowCast:
		return 0, t.throwCast(class(first), class(second))
	case abi.ServiceThrowStore:
		return 0, t.Throw(ArrayStoreException, class(first).ExternalName())
	case abi.ServiceThrowNotImplemented:
		return 0, t.ThrowNotImplemented(class(first), class(second))
	case abi.ServiceDeoptimise, abi.ServiceInvalidated:
		return 0, t.deoptimise(service)
	case abi.ServiceStep:
		return 0, t.serveStep()
	case abi.ServiceForeign:
		return t.serveForeign()
	case abi.ServiceFault:
		return 0, t.serveFault(syscall.Signal(first), uintptr(second))
	default:
		panic(fmt.Sprintf("vm: no service %d", service))
	}
}

// servePoll runs when fuel is spent, a method has become warmer, or the stack is full.
// The stub has marked the thread stopped.
func (t *Thread) servePoll() error {
	t.enter()
	if err := t.Poll(); err != nil {
		return err
	}
	if err := t.cancelAtPoll(); err != nil {
		return err
	}
	if t.block.SP+wordSize < t.block.StackLimit && !t.mayUseReservedStack() {
		return t.throwStackOverflow()
	}
	if f := t.topFrame(); f.blob.Kind != code.Optimised {
		return t.baselinePolled(f)
	}
	return nil
}

// mayUseReservedStack reports whether the thread is in a critical section that can still finish.
func (t *Thread) mayUseReservedStack() bool {
	const deepestSection = 16 // frames
	depth := 0
	for f := range t.Frames {
		if depth++; depth > deepestSection || t.block.SP < t.block.StackLimit-stacks.Reserved {
			break
		}
		// A section is entered only with the reserve whole, so its own prologue does not count.
		if depth > 1 && f.Method.Traits.Has(methodarea.ReservedStack) {
			return true
		}
	}
	return false
}
