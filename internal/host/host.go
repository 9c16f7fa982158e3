// Package host holds what one VM has from the operating system: its environment, standard
// streams, descriptors, mappings and off-heap memory. All of it goes when the VM closes,
// and no VM can reach another's descriptors.
//
// No call waits in the kernel for another party. Sockets and pipes are always in
// non-blocking mode, and a call that Java wants to block parks its goroutine in Go's own
// poller. So a waiting thread takes no OS thread, and can be woken by [Host.Signal] or by
// the end of the VM. At most it lingers in the kernel for a moment first. Errors are [unix.Errno] values unless they come from a caller's stream.
package host

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Config says what a VM sees of the world. Each nil field stands for the process's own.
type Config struct {
	Env            []string // NAME=value
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// OwnsProcess says that the process exists only to run this VM, so closing a standard
	// stream in Java closes the process's own, as whoever is at its other end expects.
	OwnsProcess bool
}

// Host is one VM's share of the operating system. It is safe for concurrent use.
type Host struct {
	config      Config
	descriptors descriptorTable
	poller      poller
	alarm       alarm
	memory      Memory
	objects     objectTable
	threads     threadBudget
	output      sync.Mutex // orders writes to Stdout and Stderr, which may be one writer
	pumps       sync.WaitGroup
	sharesWithC atomic.Bool
}

// New makes a host. It asks nothing of the operating system until that is needed.
func New(config Config) *Host {
	if config.Env == nil {
		config.Env = os.Environ()
	}
	h := &Host{config: config}
	h.threads.freed, h.threads.virtual = make(chan struct{}, 1), make(chan struct{}, maxVirtualCalls)
	return h
}

// Prepare takes what a VM must not find missing later, when its program has used up a limit.
func (h *Host) Prepare() error {
	if err := h.poller.open(); err != nil {
		return fmt.Errorf("make a poller: %w", err)
	}
	return h.secureThreads()
}

// Close releases everything. Threads that wait are woken, but none may use the VM's
// off-heap memory any longer.
func (h *Host) Close() error {
	h.poller.close()
	h.alarm.close()
	h.descriptors.closeAll()
	h.pumps.Wait()
	h.objects.clear()
	return h.memory.close()
}

// Memory returns the VM's off-heap memory.
func (h *Host) Memory() *Memory { return &h.memory }

// Environ returns the environment as NAME=value entries, which the caller must not change.
func (h *Host) Environ() []string { return h.config.Env }

// LookupEnv returns an environment variable. Of several entries the last counts, so that
// appending to os.Environ() overrides.
func (h *Host) LookupEnv(name string) (value string, found bool) {
	for _, entry := range slices.Backward(h.config.Env) {
		if rest, ok := strings.CutPrefix(entry, name); ok && strings.HasPrefix(rest, "=") {
			return rest[1:], true
		}
	}
	return "", false
}

// Getenv returns an environment variable, or "" if it is not set.
func (h *Host) Getenv(name string) string {
	value, _ := h.LookupEnv(name)
	return value
}
