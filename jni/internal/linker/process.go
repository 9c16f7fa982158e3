package linker

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/jni/internal/glue"
	"github.com/cortadovm/cortado/jni/internal/standin"
)

// process is what VMs must share, because the dynamic linker and C's threads do.
type process struct {
	symbols       map[string]uintptr // of the C library
	libc          glue.Libc
	glue          *glue.Process
	invocation    *[8]uintptr
	functions     []function
	otherHandlers *[unix.SIGSEGV + 1]uintptr

	mu       sync.Mutex
	linkers  []*linker // of the VMs that have not ended, oldest first
	newestVM *uintptr
	owners   map[string]*glue.JavaVM // of the JNI libraries ever loaded, by path
	// desktop is the VM that has the libraries of java.desktop.
	desktop atomic.Pointer[glue.JavaVM]
}

var shared struct {
	once    sync.Once
	process process
	err     error
}

func theProcess() (*process, error) {
	shared.once.Do(func() { shared.err = shared.process.open() })
	return &shared.process, shared.err
}

var errNoMemory = errors.New("out of native memory")

func (p *process) open() (err error) {
	p.symbols, p.owners, p.functions = map[string]uintptr{}, map[string]*glue.JavaVM{}, functionTable()
	for _, name := range []string{
		"malloc", "calloc", "free", "memmove", "munmap", "fflush", "setlocale", "__cxa_finalize", "__errno_location",
		"dlopen", "dlclose", "dlerror", "fprintf", "snprintf", "vfprintf", "vsnprintf",
		"pthread_key_create", "pthread_getspecific", "pthread_setspecific", "pthread_self",
		"pthread_getattr_np", "pthread_attr_getstack", "pthread_attr_destroy",
	} {
		if p.symbols[name], err = purego.Dlsym(purego.RTLD_DEFAULT, name); err != nil {
			return err
		}
	}
	p.invocation, p.newestVM = allocate[[8]uintptr](p), allocate[uintptr](p)
	p.otherHandlers = allocate[[unix.SIGSEGV + 1]uintptr](p)
	if err := p.generate(); err != nil {
		return err
	}
	*p.invocation = p.glue.Invocation
	return errors.Join(p.catchCrashes(), p.loadStandIns())
}

// generate makes the shared glue, which starts with the destructor of the key that it uses.
func (p *process) generate() error {
	const size = 2 * region.PageSize
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return err
	}
	s, address := p.symbols, region.AddressOf(&memory[0])
	needs := glue.Host{
		Attach: purego.NewCallback(p.attach), NewestVM: region.AddressOf(p.newestVM), OtherHandlers: region.AddressOf(p.otherHandlers),
		Libc: glue.Libc{
			Malloc: s["malloc"], Free: s["free"], Memmove: s["memmove"], Munmap: s["munmap"],
			GetSpecific: s["pthread_getspecific"], SetSpecific: s["pthread_setspecific"],
		},
	}
	key := allocate[uint32](p)
	if status := int32(p.callDirectly("pthread_key_create", region.AddressOf(key), address)); status != 0 {
		return fmt.Errorf("create a thread key: %w", unix.Errno(status))
	}
	needs.Libc.EnvKey = *key
	var code []byte
	p.libc = needs.Libc
	p.glue, code = glue.NewProcess(host.Detect().NewAssembler(), needs, address)
	copy(memory[:len(code)], code)
	return unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC)
}

// loadStandIns keeps HotSpot's own libraries out of the process, whichever library names them.
func (p *process) loadStandIns() error {
	formatting := map[string]uintptr{}
	for _, name := range []string{"fprintf", "snprintf", "vfprintf", "vsnprintf"} {
		formatting["jio_"+name] = p.symbols[name]
	}
	for name, symbols := range map[string]map[string]uintptr{"libjvm.so": p.glue.VMSymbols, "libjava.so": p.glue.JavaSymbols} {
		maps.Copy(symbols, formatting)
		path, err := fileInMemory(name, standin.Library{Name: name, Version: "SUNWprivate_1.1", Symbols: symbols}.Bytes())
		if err == nil {
			_, err = purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_GLOBAL)
		}
		if err != nil {
			return fmt.Errorf("stand in for %s: %w", name, err)
		}
	}
	return nil
}

// fileInMemory returns the path of a file that lasts as long as the process. The dynamic linker
// knows libraries by path, so its number must not be used again.
func fileInMemory(name string, contents []byte) (string, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	for err == nil && len(contents) > 0 {
		var n int
		n, err = unix.Write(fd, contents)
		contents = contents[max(n, 0):]
	}
	return fmt.Sprint("/proc/self/fd/", fd), err
}

// callDirectly calls a function of the C library that is quick and calls nothing of ours.
// Pointers must not be to Go's memory.
func (p *process) callDirectly(name string, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(p.symbols[name], args...)
	return result
}

// allocate returns a small zero value in C's heap.
func allocate[T any](p *process) *T {
	address := p.callDirectly("calloc", 1, uintptr(region.SizeOf[T]()))
	if address == 0 {
		panic(errNoMemory)
	}
	return region.Absolute[T](address)
}

// terminated returns memory from malloc that has a copy of data and a zero byte, or null.
func (p *process) terminated(data []byte) uintptr {
	address := p.callDirectly("malloc", uintptr(len(data)+1))
	if address != 0 {
		memory := region.AbsoluteSlice[byte](address, len(data)+1)
		clear(memory[copy(memory, data):])
	}
	return address
}

// cString views a C string. Null is empty.
func cString(address uintptr) string {
	if address == 0 {
		return ""
	}
	length := 0
	for *region.Absolute[byte](address + uintptr(length)) != 0 {
		length++
	}
	return region.BytesString(region.AbsoluteSlice[byte](address, length))
}

// useLocale gives C code the environment's locale, as the java command does.
func (p *process) useLocale() {
	const all = 6 // LC_ALL
	p.callDirectly("setlocale", all, region.AddressOf(allocate[byte](p)))
}

func (p *process) admit(l *linker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.linkers = append(p.linkers, l)
	atomic.StoreUintptr(p.newestVM, region.AddressOf(l.javaVM))
}

func (p *process) dismiss(l *linker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	atomic.StoreUint32(&l.javaVM.Ended, 1)
	p.linkers = slices.DeleteFunc(p.linkers, func(other *linker) bool { return other == l })
	var newest uintptr
	if len(p.linkers) > 0 {
		newest = region.AddressOf(p.linkers[len(p.linkers)-1].javaVM)
	}
	atomic.StoreUintptr(p.newestVM, newest)
}

// linkerAt returns the linker of a JavaVM*, or nil if its VM has ended.
func (p *process) linkerAt(javaVM uintptr) *linker {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, l := range p.linkers {
		if region.AddressOf(l.javaVM) == javaVM {
			return l
		}
	}
	return nil
}
