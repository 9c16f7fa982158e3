package vm

import (
	"strings"

	"github.com/cortadovm/cortado/internal/agentjar"
	machine "github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/gclog"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

// Options configure a VM. JDKHome and Natives are required.
type Options struct {
	JDKHome string
	// Natives finds a native method by its JVM name, such as java/lang/Object.hashCode()I.
	Natives func(name string) Native
	// Host is closed with the VM. The default has the process's environment and streams.
	Host *host.Host

	// Cache, if set, has what earlier runs did, and gets what this one does.
	Cache Cache

	// ExplainAbsence, if set, returns what to add to the error for a class that was not found.
	ExplainAbsence func(class string) string

	// Properties are system properties, module options included. A later one wins.
	Properties []Property
	// Arguments are the JVM options as the management interface reports them.
	Arguments []string
	// BootClassPath is searched by the bootstrap loader after the module image.
	BootClassPath []string
	// Agents start, in order, at the end of the boot.
	Agents        []agentjar.Agent
	DynamicAgents DynamicAgents
	DisableAttach bool

	Heap      heap.Config
	StackSize uint64 // as -Xss
	// MaxMetaspace bounds the method area in bytes; zero leaves it unbounded.
	MaxMetaspace uint64

	Assertions                       []Assertion
	SystemAssertions, UserAssertions bool
	Verify                           VerifyMode
	Preview                          bool
	DisableFinalization              bool
	DisableExplicitGC                bool
	ExitOnOutOfMemory                bool
	VerboseClass, VerboseGC          bool
	GCLogs                           []gclog.Config

	// Processors is what Runtime.availableProcessors returns; zero asks the system.
	Processors int
	// HandleSignals lets the program handle the process's signals, as a command does.
	HandleSignals bool

	Optimiser OptimiserOptions
	// LibraryLinkage has java.lang.invoke link every call site, as the oracle of the shortcuts.
	LibraryLinkage bool
	Reports        Reports
	Hooks          Hooks
	// BasicCPU generates code without the optional instructions, such as AVX2.
	BasicCPU bool

	// Exit, if set, is called with the world stopped when the program halts. A command
	// ends the process there, and so need not wait for the VM's threads.
	Exit func(code int)
}

// Reports are the profiles, dumps and histograms that the command line asks for. The VM only
// keeps them, for the tools that write them.
type Reports struct {
	CPUProfile, MemoryProfile string
	HeapDumpPath              string
	HeapDumpOnOutOfMemory     bool
	Histogram                 bool // at the first OutOfMemoryError and at the end
	HistogramOnQuit           bool // after the thread dump of SIGQUIT
}

// Property is a system property.
type Property struct{ Key, Value string }

// Assertion switches assertions for a class or, if Name ends in "...", for a package tree.
type Assertion struct {
	Name   string
	Enable bool
}

// VerifyMode says which classes are verified.
type VerifyMode uint8

// The modes of verification.
const (
	VerifyRemote VerifyMode = iota // all but those of the JDK's image
	VerifyAll
	VerifyNone
)

const (
	defaultStackSize   = 1 << 20
	defaultHeapPercent = 25
)

func (o *Options) applyDefaults() {
	if o.Hooks.Stepper != nil {
		o.Cache, o.Optimiser.Off = nil, true
	}
	if o.Host == nil {
		o.Host = host.New(host.Config{})
	}
	if o.Heap.Max == 0 {
		o.Heap.Max = heap.DefaultMax(defaultHeapPercent)
	}
	if o.StackSize == 0 {
		o.StackSize = defaultStackSize
	}
}

// Property returns the value that the options give a system property.
func (o *Options) Property(key string) (value string, found bool) {
	for _, p := range o.Properties {
		if p.Key == key {
			value, found = p.Value, true
		}
	}
	return value, found
}

// frameSizeAllowance scales -Xss. A deep recursion is compiled by HotSpot on its way
// down, so that its frames can be smaller than our baseline ones.
const frameSizeAllowance = 2

// patches yields each module of --patch-module, with its list of folders and jars.
func (o *Options) patches(yield func(module, list string) bool) {
	for _, p := range o.Properties {
		if module, list, ok := strings.Cut(p.Value, "="); ok && strings.HasPrefix(p.Key, "jdk.module.patch.") && !yield(module, list) {
			return
		}
	}
}

func (o *Options) patchesBase() bool {
	for module := range o.patches {
		if module == modules.Base {
			return true
		}
	}
	return false
}

// CPU returns the processor that code is generated for.
func (o *Options) CPU() (cpu machine.CPU) {
	if !o.BasicCPU {
		cpu = machine.Detect()
	}
	return cpu
}
