// Package profile samples Java stacks by processor time and by allocation, and writes them
// in the format of `go tool pprof`.
package profile

import (
	"encoding/binary"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// deepest is the most frames that a sample keeps, the innermost first.
const deepest = 512

type function struct{ name, descriptor, file string }

type location struct {
	function
	line int
}

type sampleKey struct {
	locations string // varints
	label     string
}

type sample struct {
	sampleKey
	values [4]float64
}

// stacks sums values by stack. Frames get their names as they are seen, since their classes may be unloaded.
type stacks struct {
	started   time.Time
	labelName string

	mu        sync.Mutex
	samples   []*sample
	byKey     map[sampleKey]*sample
	locations []location
	numbers   map[location]uint64 // one more than the position in locations
	byFrame   map[vm.Frame]uint64
	unloaded  int64 // classes, when byFrame was last emptied
	buffer    []byte
}

func newStacks(labelName string) *stacks {
	return &stacks{
		started: time.Now(), labelName: labelName,
		byKey: map[sampleKey]*sample{}, numbers: map[location]uint64{}, byFrame: map[vm.Frame]uint64{},
	}
}

// at returns the sample for a thread's stack, below a native method or an activity if one is given.
// The caller holds mu.
func (s *stacks) at(t *vm.Thread, label string, native *vm.Method, activity string) *sample {
	if unloaded := t.VM().ClassCounts().Unloaded; unloaded != s.unloaded {
		s.unloaded = unloaded
		clear(s.byFrame)
	}
	stack := s.buffer[:0]
	if native != nil {
		stack = binary.AppendUvarint(stack, s.numberOfFrame(vm.Frame{Method: native, BCI: vm.NativeBCI}))
	} else if activity != "" {
		stack = binary.AppendUvarint(stack, s.numberOf(location{function: function{name: "[" + activity + "]"}}))
	}
	depth := 0
	for f := range t.Frames {
		if f.Method.Traits.Has(methodarea.Hidden) {
			continue
		}
		stack = binary.AppendUvarint(stack, s.numberOfFrame(f))
		if depth++; depth == deepest {
			break
		}
	}
	if len(stack) == 0 {
		stack = binary.AppendUvarint(stack, s.numberOf(location{function: function{name: "[the VM]"}}))
	}
	s.buffer = stack
	found := s.byKey[sampleKey{string(stack), label}]
	if found == nil {
		found = &sample{sampleKey: sampleKey{string(stack), strings.Clone(label)}}
		s.byKey[found.sampleKey], s.samples = found, append(s.samples, found)
	}
	return found
}

func (s *stacks) numberOfFrame(f vm.Frame) uint64 {
	if s.byFrame[f] == 0 {
		c := f.Method.Class()
		l := location{function{name: report.Printable(c.ExternalName() + "." + f.Method.Name()), descriptor: report.Printable(f.Method.Descriptor())}, 0}
		if file, ok := c.Pool().SourceFile(c.Attributes); ok {
			l.file = report.Printable(path.Join(c.Package(), file))
		}
		if f.BCI != vm.NativeBCI {
			l.line = max(f.Method.Line(f.BCI), 0)
		}
		s.byFrame[f] = s.numberOf(l)
	}
	return s.byFrame[f]
}

func (s *stacks) numberOf(l location) uint64 {
	if s.numbers[l] == 0 {
		s.locations = append(s.locations, l)
		s.numbers[l] = uint64(len(s.locations))
	}
	return s.numbers[l]
}
