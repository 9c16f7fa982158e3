package linker

import (
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/cgocall"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

// carrier is a Java thread's use of an OS thread and its Env. The Env stays with the OS thread,
// since libraries keep a JNIEnv* in thread-local variables.
type carrier struct {
	*linker
	t   *vm.Thread
	env *abi.Env
	// outer is the OS thread's own Env if that is taken: Go code that Java called has called
	// Java on another thread.
	outer   *abi.Env
	virtual bool

	// Room for converting strings.
	bytes []byte
	chars []uint16
}

const (
	// goShare is the most of a native stack that is left to Go's runtime, and to C code that the host calls.
	goShare = 1 << 20
	// stackReserve is the most of it that a call of C is sure to have.
	stackReserve = 128 << 10
)

// carry locks a thread to its OS thread. It may move objects.
func (l *linker) carry(t *vm.Thread) error {
	if t.IsVirtual() {
		if err := l.admitVirtual(t); err != nil {
			return err
		}
	}
	c, err := l.newCarrier(t.IsVirtual(), t.EndsItsCarrier())
	if err != nil {
		return t.Throwf(vm.OutOfMemoryError, "unable to prepare a thread for native code: %v", err)
	}
	c.begin(t)
	return nil
}

func (l *linker) admitVirtual(t *vm.Thread) (err error) {
	select {
	case l.virtualCarriers <- struct{}{}:
		return nil
	default:
	}
	t.Blocking(func() {
		select {
		case l.virtualCarriers <- struct{}{}:
		case <-l.vm.Done():
			err = vm.ErrHalted
		}
	})
	return err
}

// lockMortalThread is runtime.LockOSThread on any but the process's first thread. Go never ends
// that one, so C's thread-local destructors would not run.
func lockMortalThread() {
	const attempts = 4 // a goroutine that is locked already cannot move
	moved := make(chan struct{})
	defer close(moved)
	runtime.LockOSThread()
	for i := 0; i < attempts && unix.Gettid() == unix.Getpid(); i++ {
		runtime.UnlockOSThread()
		taken := make(chan struct{})
		go func() { // runs next on the same thread, unless another is idle and quicker
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			close(taken)
			<-moved
		}()
		<-taken
		runtime.LockOSThread()
	}
}

func (l *linker) newCarrier(virtual, mortal bool) (c *carrier, err error) {
	if err := l.vm.Host().TakeThread(); err != nil {
		if virtual {
			<-l.virtualCarriers
		}
		return nil, err
	}
	if mortal {
		lockMortalThread()
	} else {
		runtime.LockOSThread()
	}
	var here glue.Whereabouts
	cgocall.Call(l.glue.Locate, &here)
	c = &carrier{linker: l, env: region.Absolute[abi.Env](here.Env), virtual: virtual}
	if here.Env == 0 || c.env.Thread != 0 {
		c.outer = c.env
		if c.env, err = l.newEnv(); err != nil {
			c.unlock(false)
			return nil, err
		}
	}
	if c.outer != nil {
		c.env.SP = c.outer.SP
	} else {
		c.env.SP = (here.SP - min(goShare, (here.SP-c.env.SPLimit)/4)) &^ 15
	}
	return c, nil
}

// newEnv makes an Env, and makes it the calling OS thread's.
func (p *process) newEnv() (*abi.Env, error) {
	type stackQuery struct {
		attributes   [16]uint64 // room for a pthread_attr_t
		bottom, size uintptr
	}
	query := allocate[stackQuery](p)
	attributes := region.AddressOf(&query.attributes)
	defer p.callDirectly("free", attributes)
	if status := int32(p.callDirectly("pthread_getattr_np", p.callDirectly("pthread_self"), attributes)); status != 0 {
		return nil, unix.Errno(status)
	}
	p.callDirectly("pthread_attr_getstack", attributes, region.AddressOf(&query.bottom), region.AddressOf(&query.size))
	p.callDirectly("pthread_attr_destroy", attributes)

	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	env, err := region.Claim(abi.EnvSize, func() (*abi.Env, error) {
		mapping, err := unix.MmapPtr(-1, 0, nil, abi.EnvSize, unix.PROT_READ|unix.PROT_WRITE, flags)
		return (*abi.Env)(mapping), err
	})
	if err != nil {
		return nil, err
	}
	_ = unix.Madvise(region.AbsoluteSlice[byte](region.AddressOf(env), abi.EnvSize), unix.MADV_NOHUGEPAGE) // only a saving
	env.SPLimit, env.Errno = query.bottom+min(stackReserve, query.size/4), p.callDirectly("__errno_location")
	p.setEnv(env)
	return env, nil
}

func (p *process) setEnv(env *abi.Env) {
	p.callDirectly("pthread_setspecific", uintptr(p.libc.EnvKey), region.AddressOf(env))
}

// begin gives the carrier to a running thread.
func (c *carrier) begin(t *vm.Thread) {
	env := c.env
	env.Functions, env.Thread, env.Machine = c.table, region.AddressOf(t.Block()), region.AddressOf(c.javaVM)
	env.Locals, env.Pending, env.PinsEnd = abi.LocalFrame{Top: abi.EnvLocals}, 0, abi.EnvPins
	c.t = t
	t.SetCarrier(c)
}

// Resume implements [vm.Carrier].
func (c *carrier) Resume(at uintptr) (finished bool) {
	c.env.ResumeAt = at
	return cgocall.Call(c.glue.Resume, c.env) == bridge.Finished
}

// Env implements [vm.Carrier].
func (c *carrier) Env() *abi.Env { return c.env }

// envArea views a part of an Env's reservation.
func envArea[T any](env *abi.Env, start, end uint32) []T {
	return region.AbsoluteSlice[T](region.AddressOf(env)+uintptr(start), int((end-start)/region.SizeOf[T]()))
}

// Pins implements [vm.Carrier].
func (c *carrier) Pins() []abi.Pin { return envArea[abi.Pin](c.env, abi.EnvPins, c.env.PinsEnd) }

// VisitRoots implements [vm.Carrier].
func (c *carrier) VisitRoots(visit func(*heap.Ref)) {
	visit(&c.env.Pending)
	locals, pins := envArea[abi.Local](c.env, abi.EnvLocals, c.env.Locals.Top), c.Pins()
	for i := range locals {
		visit(&locals[i].Object)
	}
	for i := range pins {
		visit(&pins[i].Array)
	}
}

// Release implements [vm.Carrier].
func (c *carrier) Release(ending bool) {
	c.keepSpareRoots(0)
	c.env.Thread, c.env.Machine = 0, 0
	if c.outer != nil {
		c.setEnv(c.outer)
		c.callDirectly("munmap", region.AddressOf(c.env), abi.EnvSize)
	}
	c.unlock(ending)
}

func (c *carrier) unlock(ending bool) {
	c.vm.Host().GiveThread()
	if c.virtual {
		<-c.virtualCarriers
	}
	if !ending {
		runtime.UnlockOSThread()
	}
}
