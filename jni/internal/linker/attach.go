package linker

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

// attachArguments is JavaVMAttachArgs.
type attachArguments struct {
	version     int32
	name, group uintptr
}

// attach is glue.Host.Attach.
func (p *process) attach(first uintptr) (last uintptr) {
	frame := region.Absolute[abi.CFrame](first)
	err := vm.ErrHalted
	if l := p.linkerAt(uintptr(frame.Ints[0])); l != nil {
		if last, err = l.runAttached(frame); err == nil {
			region.Absolute[abi.CFrame](last).Result[0] = glue.OK
			return last
		}
	}
	if frame.Outcome == glue.AttachForUpcall {
		if err != vm.ErrHalted { //nolint:errorlint // never wrapped
			fmt.Fprintln(os.Stderr, "Cortado cannot attach a thread for an upcall, and stops it:", err)
		}
		stopForGood()
	}
	frame.Result[0] = status(glue.Failed)
	return first
}

// stopForGood is for C code that needs a VM that has ended. Its frames cannot be unwound.
func stopForGood() {
	for {
		time.Sleep(time.Hour)
	}
}

// runAttached returns the frame of the call that detached the thread.
func (l *linker) runAttached(frame *abi.CFrame) (uintptr, error) {
	name, group := "", l.vm.MainGroup
	explicit := frame.Outcome != glue.AttachForUpcall
	if args := region.Absolute[attachArguments](uintptr(frame.Ints[2])); explicit && args != nil && isSupported(args.version) {
		if name = strings.Clone(cString(args.name)); args.group != 0 {
			group = func() heap.Ref { return resolve(uint64(args.group)) }
		}
	}
	c, err := l.newCarrier(false, false)
	if err != nil {
		return 0, err
	}
	t, err := l.vm.AttachTo(group, name, frame.Outcome != glue.AttachUser)
	if err != nil {
		c.Release(false)
		return 0, err
	}
	c.begin(t)
	c.env.SP, frame.Outer, c.env.Locals.Base = region.AddressOf(frame), 0, abi.EnvLocals
	if explicit {
		*region.Absolute[uintptr](uintptr(frame.Ints[1])) = region.AddressOf(c.env)
	}

	_, err = t.CallCells(l.attached)
	// If the VM has ended, only a thread that was on its way out can go on.
	last, isLeaving := c.env.SP, err == nil || isDetaching(t, c.env)
	if pending := c.env.Pending; err == nil && pending != 0 {
		c.env.Pending, err = 0, t.ThrowObject(pending)
	}
	t.Detach(err)
	if !isLeaving {
		stopForGood()
	}
	return last, nil
}

// detach is DetachCurrentThread, which only a thread that C started may call, and not from a native method.
func (c call) detach() (uint64, error) {
	if c.frame.Outer != 0 {
		return status(glue.Failed), nil
	}
	c.t.ReturnToGo()
	return glue.OK, nil
}

// isDetaching reports whether the last thing that a thread asked of Go was a detach that would succeed.
func isDetaching(t *vm.Thread, env *abi.Env) bool {
	block := t.Block()
	return block.Service == abi.ServiceForeign && block.Operands[0] == uint64(slices.Index(glue.Functions(), glue.Detach)) &&
		region.Absolute[abi.CFrame](env.SP).Outer == 0
}
