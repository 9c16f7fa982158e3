package verify

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/classfile"
)

// HotSpot words a fault in one way when it checks types and in another when it
// infers them, so the functions here take both. In code that is known to be
// valid, where types are too coarse to judge, they do nothing.

func (m *machine) failed() bool    { return m.types != nil && m.types.err != nil }
func (m *machine) inferring() bool { return m.types != nil && m.types.inferring }

// reject records a VerifyError at the current instruction.
func (m *machine) reject(checked, inferred string) {
	m.report(classfile.VerifyError, checked, inferred, "")
}

// malformed is reject for a ClassFormatError.
func (m *machine) malformed(checked, inferred string) {
	if m.types != nil && !m.failed() {
		method := classfile.JavaMethod(m.types.file.Name(), m.name, m.Descriptor)
		m.report(classfile.ClassFormatError, checked+" in method '"+method+"'", inferred, "")
	}
}

// mismatch is reject for a value of the wrong type.
func (m *machine) mismatch(checked, inferred string, got, want vtype) {
	if m.types != nil && !m.failed() {
		reason := fmt.Sprintf("Type %s is not assignable to %s", m.types.spell(got), m.types.spell(want))
		m.report(classfile.VerifyError, checked, inferred, reason)
	}
}

func (m *machine) report(errorClass, checked, inferred, reason string) {
	if m.types == nil || m.failed() {
		return
	}
	class, message := m.types.file.Name(), checked
	if m.inferring() {
		message = fmt.Sprintf("(class: %s, method: %s signature: %s) %s", class, m.name, m.Descriptor, inferred)
	}
	message += fmt.Sprintf("\nException Details:\n  Location:\n    %s.%s%s @%d", class, m.name, m.Descriptor, m.bci)
	if m.bci < len(m.Code.Bytecode) {
		message += ": " + classfile.Opcode(m.Code.Bytecode[m.bci]).String()
	}
	if reason != "" {
		message += "\n  Reason:\n    " + reason
	}
	m.types.fail(errorClass, message+"\n")
}

// Analysis takes time and memory in proportion to products such as blocks times
// slots, which a small hostile method can make enormous. These limits, per
// method, are far above what compilers produce.
const (
	maxWork      = 1 << 28 // slots and handlers visited
	maxKeptSlots = 1 << 24 // slots in all the frames kept at once
	maxMapBits   = 1 << 29 // instructions times slots: the size of a ReferenceMap
)

// handlerWork is the cost of following an exception edge, in slots.
const handlerWork = 16

// usage is what a method's analysis has cost so far.
type usage struct {
	work, kept int
	widest     int // the most slots in any frame
}

func (m *machine) spend(work int) {
	if m.usage.work += work; m.usage.work > maxWork {
		m.tooComplex()
	}
}

func (m *machine) keep(slots int) {
	if m.usage.kept += slots; m.usage.kept > maxKeptSlots {
		m.tooComplex()
	}
}

// requireMappable refuses a method that the collector could not afford to map.
func (m *machine) requireMappable(instructions, blocks int) {
	if widest := m.usage.widest; blocks*widest > maxKeptSlots || instructions*widest > maxMapBits {
		m.tooComplex()
	}
	m.spend(blocks * m.Code.Handlers.Len())
}

func (m *machine) tooComplex() {
	const message = "Method is too complex to verify: it has too many branches, handlers and variables together"
	m.reject(message, message)
}
