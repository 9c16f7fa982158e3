// Package tier decides when methods are optimised, compiles them in the background, and keeps
// track of the code: what it depends on, how its speculations fare, and when it can be freed.
//
// Code is installed, then discarded when it keeps deoptimising: no new call enters it, but running
// frames go on. It becomes invalid when one of its facts turns false: running frames must then
// be deoptimised too, which the VM sees to with [Manager.Sweep].
package tier

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
)

// Options configure the second tier.
type Options struct {
	// Off leaves every method in baseline code.
	Off bool
	// Eager optimises a method as soon as it has run a little, and waits for the code. The
	// bootstrap loader's methods need some hundreds of calls, unless EagerLibrary is set too.
	Eager, EagerLibrary bool
	// RandomExits makes code deoptimise now and then for no reason.
	RandomExits bool
	// Check verifies the graph after each pass, and makes any bug in the optimiser fatal.
	Check bool
	// Log reports each compilation and deoptimisation.
	Log bool
	// Dump prints the graphs and the code of the methods whose JVM names contain it.
	Dump string
	// PerfMap names all code in /tmp/perf-PID.map, for perf.
	PerfMap bool
}

// Host is the VM, as a [Manager] sees it.
type Host interface {
	// Hold runs a short function while facts may be tested. Its caller is not a running Java thread.
	Hold(func())
	// NewRoot returns a root that lives as long as a method's class, or zero if there is no room.
	NewRoot(m *facts.Method) abi.Offset
	SetRoot(root abi.Offset, object abi.Ref)
	// Installed is told of each new blob.
	Installed(blob *code.Blob)
	// CountCompilation is told when a compilation began, as it ends.
	CountCompilation(start time.Time)
}

// Config is what a [Manager] works with.
type Config struct {
	Options
	Host         Host
	Memory       Memory
	World        *facts.World
	Code         *code.Region
	Stubs        *stubs.Table
	NewAssembler func() asm.Assembler
	Output       io.Writer // for Log and Dump
}

// Manager is the second tier of one VM.
type Manager struct {
	config Config

	// mu guards what follows. It is a leaf, which running Java threads take.
	mu         sync.Mutex
	methods    map[abi.Offset]*method
	compiled   map[*code.Blob]*compiled
	dependents map[abi.Offset][]dependency // by the class whose subtypes matter
	onTargets  []dependency                // on call sites
	retired    []*compiled                 // discarded or invalid, but not yet freed
	queue      []job
	closed     bool

	unswept atomic.Bool // some invalid code may have frames that do not know
	worker  worker
}

// method is what the manager remembers of a method that has been hot, or has had a trap.
type method struct {
	*facts.Method
	code     *compiled
	loops    []*compiled // OSR code
	offers   []offer
	recalled bool // its saved code is among the offers
	traps    []trap
	queued   [2]bool // by isLoop
	refused  []int   // the entries that cannot be compiled
	discards int
	// loopWait counts the warm polls in loops that have no code since the last was compiled.
	loopWait int
}

// compiled is an installed blob.
type compiled struct {
	blob    *code.Blob
	method  *method
	entry   int // the bci for OSR, or optimiser.NoOSR
	exits   int
	blamed  []trap
	retired bool
	invalid bool
}

// New returns a manager, which starts no goroutine until a method is hot.
func New(config Config) *Manager {
	return &Manager{
		config: config, methods: map[abi.Offset]*method{}, compiled: map[*code.Blob]*compiled{},
		dependents: map[abi.Offset][]dependency{},
	}
}

// Close waits for the compilation in progress, and starts no other.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed, m.queue = true, nil
	m.mu.Unlock()
	m.worker.running.Wait()
}

func (m *Manager) methodOf(structure *facts.Method) *method {
	record := m.methods[structure.Self]
	if record == nil {
		record = &method{Method: structure}
		m.methods[structure.Self] = record
	}
	return record
}

func (m *Manager) log(format string, args ...any) {
	if m.config.Log {
		_, _ = fmt.Fprintf(m.config.Output, "[optimiser] "+format+"\n", args...)
	}
}

func isLoop(entry int) int {
	if entry == optimiser.NoOSR {
		return 0
	}
	return 1
}
