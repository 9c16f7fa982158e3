package vm

import (
	"fmt"
	"strings"
	"syscall"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/region"
)

// serveFault handles a bad memory access by generated code. SIGBUS in one of Unsafe's routines
// is a mapped file that has been cut short. Any other is a wild address or a bug, after
// which nothing can be trusted.
func (t *Thread) serveFault(signal syscall.Signal, address uintptr) error {
	pc := *region.Absolute[uintptr](t.block.SP)
	blob := t.vm.code.Find(pc)
	if signal == syscall.SIGBUS && blob != nil && blob.Kind == code.Optimised && blob.PointAt(pc) != nil {
		return t.deoptimise(abi.ServiceDeoptimise) // baseline code does Unsafe's access again, through a routine
	}
	place, callers := fmt.Sprintf("%#x, outside any method", pc), t.block.SP+wordSize
	if blob != nil {
		place = fmt.Sprintf("byte %#x of %v", pc-blob.Entry(), t.vm.area.Method(blob.Method))
		callers += uintptr(blob.FrameSize)
	}
	t.block.SP, t.native = callers, nil
	if signal == syscall.SIGBUS && blob != nil && blob.Kind == code.Routine {
		return t.Throw(InternalError, "a fault occurred in an unsafe memory access operation")
	}
	panic(fmt.Sprintf("vm: %v on address %#x (base %#x) at %s%s", signal, address, t.vm.space.Base(), place, t.describeCallers()))
}

// describeCallers lists frames for as long as a damaged stack can be walked.
func (t *Thread) describeCallers() (text string) {
	const most = 50
	var lines strings.Builder
	defer func() {
		if problem := recover(); problem != nil {
			fmt.Fprintf(&lines, "\n\t(%v)", problem)
		}
		text = lines.String()
	}()
	count := 0
	for f := range t.Frames {
		if count++; count > most {
			break
		}
		fmt.Fprintf(&lines, "\n\tcalled from %v at bci %d", f.Method, f.BCI)
	}
	return text
}
