package linker

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/bridge"
)

// aborted is the exit code that a shell reports for HotSpot's abort.
const aborted = 128 + int(unix.SIGABRT)

// fatal ends the VM, as FatalError does.
func (c call) fatal(message string) error {
	c.vm.Printf(1, "FATAL ERROR in native method: %s%s\n", message, c.t.DescribeStack())
	if exit := c.vm.Options().Exit; exit != nil {
		exit(aborted) // without C's exit handlers, and without adding to the cache
	}
	return c.t.Halt(aborted)
}

// catchCrashes has a crash in C reported with its Java frames. Go would list its goroutines.
func (p *process) catchCrashes() (err error) {
	const lastDisposition = 1 // SIG_IGN, which like SIG_DFL is no function
	for _, signal := range []unix.Signal{unix.SIGILL, unix.SIGABRT, unix.SIGBUS, unix.SIGFPE, unix.SIGSEGV} {
		previous := &p.otherHandlers[signal]
		if err = errors.Join(err, bridge.Intercept(signal, p.glue.OnSignal, previous)); *previous <= lastDisposition {
			err = errors.Join(err, bridge.Intercept(signal, *previous, new(uintptr)))
		}
	}
	return err
}

// crash ends the process: C code may have damaged any memory, and holds its locks for ever.
func (c call) crash() (uint64, error) {
	signal := unix.Signal(c.int(1))
	cause := unix.SignalName(signal)
	if signal == unix.SIGSEGV || signal == unix.SIGBUS {
		cause += fmt.Sprintf(" on address %#x", c.pointer(3))
	}
	report := fmt.Sprintf("Native code has crashed: %s at %s, in thread %q%s\n", cause, c.locate(c.pointer(2)), c.t.Name(), c.t.DescribeStack())
	if exit := c.vm.Options().Exit; exit != nil {
		c.vm.Printf(2, "%s", report)
		exit(aborted)
	}
	go panic(report) // where the host cannot recover it
	stopForGood()
	return 0, nil
}

// locate names the file that has an instruction. It asks Linux, as the dynamic linker may be locked.
func (c call) locate(pc uintptr) string {
	if c.vm.Code().Find(pc) != nil {
		return "a function of JNI that was given a bad argument"
	}
	mappings, _ := os.ReadFile("/proc/self/maps") // without it, the address will have to do
	for line := range strings.Lines(string(mappings)) {
		var start, end, offset uintptr
		var skipped string
		_, err := fmt.Sscanf(line, "%x-%x %s %x", &start, &end, &skipped, &offset)
		if _, file, named := strings.Cut(line, " /"); err == nil && named && pc >= start && pc < end {
			return fmt.Sprintf("/%s+%#x", strings.TrimSuffix(file, "\n"), pc-start+offset)
		}
	}
	return "0x" + strconv.FormatUint(uint64(pc), 16)
}
